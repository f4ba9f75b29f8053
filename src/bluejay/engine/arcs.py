"""A number for every arc that a sentence could have, and the trees that such numbers define."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluejay.data.arrays import Floats, Ints, Tables, offsets_of, take_rows
from bluejay.data.text import Text
from bluejay.engine.dmv import LONGEST_SENTENCE, DependencyModel
from bluejay.engine.kernels.heads import best_trees
from bluejay.engine.kernels.trees import Symbols
from bluejay.engine.lattices.packed import END, Lattices

LOWEST_SCORE = -20.0


@dataclass(frozen=True, eq=False)
class Arcs:
    """The layout of one flat array with a row for each word, and in it a cell for each head.

    Heads are counted from 1 in their sentence, and column 0 is the root.
    """

    offsets: Ints
    """Of the sentences among the words."""

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def sentence_start(self) -> Ints:
        """By word: the first word of its sentence."""
        return np.repeat(self.offsets[:-1], self.lengths)

    @cached_property
    def positions(self) -> Ints:
        """By word: its own column."""
        return np.arange(self.offsets[-1]) - self.sentence_start + 1

    @cached_property
    def rows(self) -> Ints:
        """Where each word's row starts, and where the last one ends."""
        return offsets_of(np.repeat(self.lengths + 1, self.lengths))

    @cached_property
    def lattices(self) -> Lattices:
        """The sentences, with each word as a symbol of its own."""
        return Lattices.of_sentences(Text(np.arange(self.offsets[-1]), self.offsets, ()))

    def spread(self, by_word: NDArray[Any]) -> NDArray[Any]:
        """Each word's value in all of its cells."""
        return np.repeat(by_word, np.diff(self.rows))

    def cells(self, heads: Ints) -> Ints:
        return self.rows[:-1] + heads

    def with_head(self, words: Ints) -> Ints:
        """The cells of all the arcs from these words."""
        sentences = self.offsets.searchsorted(words, side="right") - 1
        children, _ = take_rows(self.offsets, sentences)
        return self.rows[children] + self.positions[words].repeat(self.lengths[sentences])

    def model(self, tags: Ints, count: int) -> DependencyModel:
        """The DMV that reads `lattices` as these tags, and a table named "pair" as these arcs."""
        return DependencyModel(count, symbols=Symbols(tags, self.rows[:-1], self.positions))

    def relative(self, scores: Floats) -> Floats:
        """To the score of each word's best head."""
        return scores - self.spread(np.maximum.reduceat(scores, self.rows[:-1]))

    def factors(self, scores: Floats) -> Floats:
        """exp(score) relative to the word's best head. No arc is ruled out, so a tree exists."""
        scores[self.cells(self.positions)] = -np.inf
        return np.exp(np.maximum(self.relative(scores), LOWEST_SCORE))

    def best_trees(self, scores: Floats) -> Ints:
        """The projective trees with one root and the largest sum of scores."""
        heads, longest = np.empty(len(self.positions), np.int64), int(self.lengths.max())
        best_trees(self.offsets, longest, scores.astype(np.float32, copy=False), heads)
        return heads

    def viterbi(self, model: DependencyModel, factors: Tables) -> Ints:
        _, heads = model.best(factors, self.lattices)
        return heads[self.lattices.symbol != END] + 1


def pieces(offsets: Ints, pauses: Floats | Ints, least_rest: int = 0) -> Ints:
    """Offsets that cut each sentence that is too long, after its strongest late pause."""
    cuts, half = [], LONGEST_SENTENCE // 2
    for sentence in np.flatnonzero(np.diff(offsets) > LONGEST_SENTENCE):
        start, end = offsets[sentence : sentence + 2]
        while end - start > LONGEST_SENTENCE:
            latest = min(start + LONGEST_SENTENCE, end - least_rest)
            latest_first = pauses[start + half : latest][::-1]
            start = latest - latest_first.argmax()
            cuts.append(start)
    return np.union1d(offsets, np.array(cuts, int))


def heads_in_pieces(heads: Ints, offsets: Ints, cut: Ints) -> Ints:
    """A head across a cut becomes unknown."""
    whole, parts = Arcs(offsets), Arcs(cut)
    moved = heads + parts.positions - whole.positions
    within = (moved > 0) & (moved <= parts.lengths.repeat(parts.lengths))
    return np.where(heads <= 0, heads, np.where(within, moved, -1))
