"""A learned model that keeps up with edits, until there is time to learn from them in full."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bluejay.components.glossing.component import Glossing
from bluejay.components.lesson import News, Settings
from bluejay.components.syntax.component import TagsAndTrees
from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LABELS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import Alternative
from bluejay.data.notes import acceptable
from bluejay.data.word_tags import with_word_tags
from bluejay.evidence.block import Sources
from bluejay.pipeline.component import Component
from bluejay.pipeline.drafting import Drafter
from bluejay.pipeline.model import Model

MOST_ALTERNATIVES = 10
_RECALLED = ("lemma", "feats")


class QuickLearner:
    """Each `update` starts from the learned components, so nothing drifts, and undo is an edit."""

    def __init__(self, learned: Sequence[Component], settings: Settings, sources: Sources) -> None:
        self._settings, self._sources = settings, sources
        self._glossing = next((c for c in learned if isinstance(c, Glossing)), None)
        self._syntax = next((c for c in learned if isinstance(c, TagsAndTrees)), None)
        self._others = [c for c in learned if c not in (self._glossing, self._syntax)]
        self._updated: dict[type, tuple[Hashable, Lexicon, Component | None]] = {}
        self._recalled: dict[str, dict[tuple[str, str], str]] = {}

    def update(
        self, added: LayeredText, removed: LayeredText, rehearsed: LayeredText, lexicon: Lexicon
    ) -> None:
        """Take all that has changed since the components were learned; see `News`."""
        texts = (
            acceptable(provenance.without_guesses(text, (*LABELS, *ANALYSES)))
            for text in (added, removed, rehearsed)
        )
        added, removed, rehearsed = texts
        self._lexicon = lexicon
        news = News(
            added, removed, rehearsed, lexicon.flattened(), self._settings, self._sources.prior
        )
        if self._settings.layers & Glossing.writes:
            self._update(self._glossing or Glossing(None), news)
        if self._syntax:
            self._update(self._syntax, news)
            layers = self._settings.layers & {*_RECALLED}
            self._recalled = {layer: self._first_examples(added, layer) for layer in layers}

    def draft(self, text: LayeredText) -> tuple[LayeredText, list[tuple[Alternative, ...]]]:
        """With new guesses in the layers that it has learned, and each word's alternatives."""
        alternatives: list[tuple[Alternative, ...]] = [()] * len(text.form)
        text = provenance.without_guesses(provenance.without_word_tags(text), {*self._recalled})
        glossing, syntax = (self._component(kind) for kind in (Glossing, TagsAndTrees))
        if isinstance(glossing, Glossing):
            text, alternatives = glossing.with_alternatives(text, MOST_ALTERNATIVES)
        elif self._glossing:  # its last example is gone
            text = provenance.without_guesses(text, ANALYSES)
        if syntax is None:
            return with_word_tags(text, self._lexicon), alternatives
        layers = self._settings.layers - {*ANALYSES}
        text = Drafter(Model((syntax, *self._others)), layers, self._lexicon, cuts=False)(text)
        words = text.form.combine(text.upos, lambda form, tag: (self._lexicon.key(form), tag))
        for layer, examples in self._recalled.items():
            if (known := words.test(examples.__contains__)).any():
                cells = Column.coded(words.codes, [examples.get(w, BLANK) for w in words.values])
                text = provenance.with_guesses(text, {layer: cells.where(known, text.layer(layer))})
        return text, alternatives

    def _component(self, kind: type) -> Component | None:
        return self._updated[kind][2] if kind in self._updated else None

    def _update(self, learned: Glossing | TagsAndTrees, news: News) -> None:
        """Only from the sentences that changed in the layers that it writes, and only once."""
        added, removed = (_summaries(text, learned.writes) for text in (news.added, news.removed))
        gained, lost = Counter(added) - Counter(removed), Counter(removed) - Counter(added)
        change = frozenset(gained.items()), frozenset(lost.items())
        if self._updated.get(type(learned), ())[:2] == (change, news.lexicon):
            return
        news = replace(
            news,
            added=_among(news.added, added, gained),
            removed=_among(news.removed, removed, lost),
        )
        self._updated[type(learned)] = change, news.lexicon, learned.updated(news)

    def _first_examples(self, added: LayeredText, layer: str) -> dict[tuple[str, str], str]:
        """By word and tag. A word that the layer's component has met is left to that component."""
        assert self._syntax
        given = provenance.status(added, layer) == provenance.GIVEN
        if any(layer in component.writes for component in self._others):
            given &= ~self._syntax.model.words.are_tagged(added.form.values)[added.form.codes]
        cells = (column.take(given) for column in (added.form, added.upos, added.layer(layer)))
        return {
            (self._lexicon.key(form), tag): cell for form, tag, cell in zip(*cells, strict=True)
        }


def _summaries(text: LayeredText, layers: Set[str]) -> list[Hashable]:
    columns: list[Column] = [text.layer(name) for name in ("form", *sorted(layers))]
    spans = pairwise(text.offsets.tolist())
    return [tuple(tuple(column[start:end]) for column in columns) for start, end in spans]


def _among(text: LayeredText, summaries: list[Hashable], wanted: Counter[Hashable]) -> LayeredText:
    left, rows = wanted.copy(), []
    for row, summary in enumerate(summaries):
        left[summary] -= 1
        rows += [row] * (left[summary] >= 0)
    return text.take(np.array(rows, int)).compact()
