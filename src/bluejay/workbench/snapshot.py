"""Questions about the whole project as it is at one moment. None of them holds up an edit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import BLANK
from bluejay.data.lexicon import Lexicon
from bluejay.data.universal_tags import UPOS
from bluejay.pipeline.suggestions import word_types, words_to_tag
from bluejay.workbench.draft import Draft, bare
from bluejay.workbench.outline import Outline

DOUBTFUL = 0.6
"""The confidence below which a guess is marked."""


class Query(NamedTuple):
    text: str = ""
    match: Literal["whole", "part", "start", "end", "lemma"] = "part"
    tag: str = ""
    relation: str = ""
    status: Literal["", "checked", "unchecked", "given", "guessed", "doubtful"] = ""
    doubtful_first: bool = False


class Hit(NamedTuple):
    rank: float
    position: int
    word: int


@dataclass(frozen=True, eq=False)
class Snapshot:
    outline: Outline
    drafts: Sequence[tuple[Draft, Ints]]
    """Each has the position of its sentences in the outline: -1 if outdated or in another."""
    lexicon: Lexicon

    @cached_property
    def _tagged(self) -> list[tuple[Draft, Ints]]:
        return [(draft.with_word_tags(self.lexicon), where) for draft, where in self.drafts]

    @cached_property
    def whole(self) -> Draft:
        """One draft of all the sentences, in their order."""
        positions = np.concatenate([where for _, where in self._tagged])
        rows = np.argsort(positions)[np.count_nonzero(positions < 0) :]
        return Draft.join([draft for draft, _ in self._tagged], rows)

    def most_useful(self, skipped: Collection[int]) -> int | None:
        """The position of the unchecked sentence that should teach the most."""
        usefulness = np.zeros(len(self.outline))
        for draft, where in self.drafts:
            usefulness[where[where >= 0]] = draft.usefulness[where >= 0]
        choices = np.flatnonzero(~self.outline.checked & ~np.isin(self.outline.ids, list(skipped)))
        return int(choices[usefulness[choices].argmax()]) if len(choices) else None

    def search(self, query: Query, limit: int) -> tuple[int, list[Hit]]:
        """The number of hits, and the first of them."""
        total, hits = 0, list[Hit]()
        for draft, where in self._tagged:
            position = where[draft.row_of_word]
            words = np.flatnonzero((position >= 0) & self._matches(draft, position, query))
            total += len(words)
            ranks = position[words].astype(float)
            if query.doubtful_first:
                percents = np.rint(100 * draft.tag_confidence[words]).astype(float)
                ranks += percents * len(self.outline)
            if len(words) > limit:
                early = ranks <= np.partition(ranks, limit)[limit]
                words, ranks = words[early], ranks[early]
            within = words - draft.text.offsets[draft.row_of_word[words]]
            hits += map(Hit, ranks.tolist(), position[words].tolist(), within.tolist())
        return total, sorted(hits)[:limit]

    def _matches(self, draft: Draft, position: Ints, query: Query) -> Bools:
        layers, found = draft.text, np.ones(len(position), bool)
        if text := query.text.strip():
            part = bare(text)
            column, test = {
                "whole": (draft.keys, self.lexicon.key(text).__eq__),
                "lemma": (layers.lemma, lambda lemma: lemma.casefold() == text.casefold()),
                "part": (draft.bare, lambda word: part in word),
                "start": (draft.bare, lambda word: word.startswith(part)),
                "end": (draft.bare, lambda word: word.endswith(part)),
            }[query.match]
            found &= column.test(test)
        if query.tag in UPOS:
            found &= layers.upos.test(query.tag.__eq__)
        elif query.tag:
            found &= layers.xpos.test(self.lexicon.cells(query.tag)[1].__eq__)
        if query.relation:
            found &= layers.deprel.test(lambda r: f"{r}:".startswith(f"{query.relation}:"))
        if query.status:
            checked, guessed = self.outline.checked[position], ~draft.given_tag
            found &= {
                "checked": checked,
                "unchecked": ~checked,
                "given": ~guessed,
                "guessed": guessed,
                "doubtful": guessed & (draft.tag_confidence < DOUBTFUL),
            }[query.status]
        return found

    def words(self, tagged: bool, limit: int) -> list[dict[str, Any]]:
        """The words that were tagged last, or the others with the most expected mistakes."""
        text, keys, everywhere = self.whole.text, self.whole.keys, self.lexicon.everywhere
        if tagged:
            found = word_types(text, keys, list(everywhere)[::-1][:limit])
        else:
            found = words_to_tag(text, keys, self.lexicon, limit)
        return [
            {
                "key": word.key,
                "form": word.form,
                "count": len(word.tokens),
                "guess": None if word.upos == BLANK else {"upos": word.upos, "xpos": word.xpos},
                "confidence": round(word.confidence, 2),
                "tag": everywhere.get(word.key, [None])[0],
                "glosses": self.lexicon.glosses_of(word.form),
            }
            for word in found
        ]
