"""The sentences that go into the page: all of a small corpus, and a random part of a large one."""

from typing import NamedTuple

import numpy as np

from bluejay.data.column import Column
from bluejay.data.glossed_words import GlossedWord, analysed
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import is_right_to_left
from bluejay.report.tally import ShownLabels, shown

SAMPLE_WORDS = 150_000
LONGEST_PASSAGE = 120


class Passage(NamedTuple):
    """A sentence, or a piece of a very long one."""

    lot: float
    """The passages with the lowest lots are kept."""
    sentence: int
    start: int
    words: list[str]
    tags: list[str]
    sources: list[str]
    percents: list[int]
    heads: list[int]
    """Counted from 1 in the passage. 0 is the root, and -1 unknown or outside the passage."""
    relations: list[str]
    header: Header
    glossed: list[GlossedWord]
    """Empty if none of its words has an analysis."""

    @property
    def right_to_left(self) -> bool:
        return is_right_to_left(self.words)


class Sample:
    def __init__(self) -> None:
        self._passages: list[Passage] = []
        self._random = np.random.default_rng(0)
        self._sentences = 0
        self._highest_lot = 1.0

    def add(
        self, corpus: LayeredText, labels: ShownLabels, glossed: Column[GlossedWord] | None
    ) -> None:
        percents = np.rint(100 * labels.confidence).astype(int)
        arrays = [
            np.array(column.values, object)[column.codes]
            for column in (labels.word, labels.tag, labels.source, corpus.deprel.map(shown))
        ]
        offsets, has_analysis = corpus.offsets.tolist(), analysed(corpus)
        for sentence in range(len(corpus)):
            first, end = offsets[sentence : sentence + 2]
            for start in range(first, end, LONGEST_PASSAGE):
                if (lot := self._random.random()) >= self._highest_lot:
                    continue
                span = slice(start, min(start + LONGEST_PASSAGE, end))
                words, tags, sources, relations = (array[span].tolist() for array in arrays)
                heads = _heads_within(corpus.heads[span].tolist(), start - first)
                place = lot, self._sentences + sentence + 1, start - first
                sure, header = percents[span].tolist(), corpus.headers[sentence]
                lines = glossed[span] if glossed and has_analysis[span].any() else []
                self._passages.append(
                    Passage(*place, words, tags, sources, sure, heads, relations, header, lines)
                )
        self._sentences += len(corpus)
        kept = self.within(SAMPLE_WORDS)
        if len(kept) < len(self._passages):
            self._passages, self._highest_lot = kept, max(passage.lot for passage in kept)

    def within(self, words: int) -> list[Passage]:
        """As many passages as fit in so many words, and at least one, in the corpus's order."""
        drawn = sorted(self._passages, key=lambda passage: passage.lot)
        sizes = np.cumsum([len(passage.words) for passage in drawn])
        kept = drawn[: max(int(np.searchsorted(sizes, words, side="right")), 1)]
        return sorted(kept, key=lambda passage: (passage.sentence, passage.start))


def _heads_within(heads: list[int], skipped: int) -> list[int]:
    return [h - skipped if 0 < h - skipped <= len(heads) else -(h != 0) for h in heads]
