"""Poon, Cherry & Toutanova (2009): morphs by contrastive estimation, with two priors on size.

They sample the cuts of all words together. Here each word has its own lattice, and the other
words' expected uses of a morph stand in for the lexicon.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import asdict, dataclass
from typing import ClassVar

import numpy as np

from bluejay.components.glossing.analyses import LONGEST_WORD
from bluejay.components.glossing.raw.cuts import Cut, cuts_of, spelled
from bluejay.data import provenance
from bluejay.data.arrays import Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.morphemes import SURE_OF, Alternative, with_guess
from bluejay.data.record import Record, Training
from bluejay.engine.keys import mixed
from bluejay.engine.segmenter.learning import Schedule, learn
from bluejay.engine.segmenter.model import Traits
from bluejay.engine.segmenter.segmenter import Evidence, Segmenter
from bluejay.engine.segmenter.spans import STEM, Spans
from bluejay.errors import InputError
from bluejay.published.runs import Run
from bluejay.published.settings import TrainSettings

WEIGHTS = {"lexicon_weight": 0.5, "corpus_weight": 30.0}
CONTEXT = 3
"""The letters on each side of a morph that are its context."""
LONGEST_AFFIX = 5
SHORT_STEM = 3.0
"""A stem of one letter adds so much to the size of the corpus, which all but forbids it."""
MOST_WORDS = 50_000
"""So many of the commonest words are learned from."""


@dataclass(frozen=True)
class MorphCues:
    trust: Sequence[float] = tuple(WEIGHTS.values())
    longest: ClassVar = LONGEST_WORD

    def entries(self, spans: Spans) -> Ints:
        """Prefixes, stems and suffixes have a lexicon each."""
        return spans.keys_with_roles

    def evidence(self, spans: Spans, real: Ints) -> Evidence:
        """A morph adds its letters to the lexicon if no other word uses it. The size of the
        corpus is each word's morphs over its letters.
        """
        is_short = (spans.role == STEM) & (spans.length == 1) & ~(spans.is_first & spans.is_last)
        corpus = 1 / spans.strings.letters.lengths[spans.string] + SHORT_STEM * is_short
        return lambda uses, total: [-np.exp(-uses) * spans.length, -corpus]

    def traits(self, spans: Spans) -> Traits:
        before = spans.strings.window(-CONTEXT, -1)[spans.start]
        after = spans.strings.window(1, CONTEXT)[spans.end - 1]
        return Traits([self.entries(spans), mixed(before, after)], [])


@dataclass(frozen=True, eq=False)
class Morphs:
    """The component that cuts words into morphs. It keeps their capitals, and glosses none."""

    kind: ClassVar = "morphs"
    reads: ClassVar = frozenset(["form"])
    writes: ClassVar = frozenset(ANALYSES)

    segmenter: Segmenter
    settings: Mapping[str, object]

    @classmethod
    def train(cls, counts: Mapping[str, int], run: Run, settings: TrainSettings) -> "Morphs":
        """Each distinct word counts once."""
        words = sorted(filter(_is_word, counts), key=lambda word: -counts[word])[:MOST_WORDS]
        if not words:
            raise InputError(f"there is no word to learn from, of 1 to {LONGEST_WORD} letters")
        schedule = Schedule(
            longest_affix=LONGEST_AFFIX,
            recounts=3,
            iterations=run.iterations,
            l2=run.l2,
            contrast=1.0,
            neighborhood=run.neighborhood,
            most_neighbors=6,
            most_contrasted=8000,
            input_cost=run.input_cost,
            alpha=run.alpha,
            beta=run.beta,
        )
        weights = {name: settings.chosen.get(name, usual) for name, usual in WEIGHTS.items()}
        segmenter = learn(spelled(words), MorphCues(tuple(weights.values())), schedule, run.seed)
        return cls(segmenter, asdict(run) | weights)

    @property
    def training(self) -> Training:
        return Training(self.settings, self.segmenter.curve)

    def cuts(self, words: Sequence[str]) -> list[list[Cut]]:
        """The best first. A word with no letter, or too many, has none."""
        found = cuts_of(self.segmenter, filter(_is_word, words))
        return [found.get(word, []) for word in words]

    def alternatives(self, text: LayeredText, most: int) -> list[tuple[Alternative, ...]]:
        """By word, the best first. One that a person has cut has none."""
        forms = text.form.compact()
        ranked = [
            tuple(Alternative(with_guess((), c.morphemes), BLANK, c.probability) for c in cuts)
            for cuts in self.cuts(forms.values)
        ]
        given = provenance.without_guesses(text, ANALYSES).morphemes
        codes = zip(forms.codes.tolist(), given, strict=True)
        return [() if own else ranked[code][:most] for code, own in codes]

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        best = [(*each, Alternative((), BLANK, np.nan))[0] for each in self.alternatives(text, 1)]
        sure = dict.fromkeys(SURE_OF, np.full(len(best), np.nan))
        sure["morphemes"] = np.array([each.probability for each in best])
        analyses = Column.of([each.morphemes for each in best])
        return provenance.with_guessed_analyses(text, analyses, Column.filled(len(best)), sure)

    def record(self) -> Record:
        parts = {"segmenter": self.segmenter.record()}
        return Record(self.kind, {"settings": self.settings}, parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Morphs":
        segmenter = Segmenter.restore(record.parts["segmenter"], MorphCues(), LONGEST_AFFIX)
        return cls(segmenter, dict(record.fields["settings"]))


def _is_word(word: str) -> bool:
    return len(word) <= LONGEST_WORD and any(map(str.isalpha, word)) and len(word.split()) == 1
