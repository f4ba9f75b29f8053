"""Which words of the translations go with which words of the text, learned with no label.

IBM Model 1 (Brown and others 1993) runs in both directions, and a link counts as far as the two
agree (Liang, Taskar & Klein 2006). That is done for several views of a word, such as its stem.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints, row_of_each, take_rows
from bluejay.engine.keys import Tally, distinct, mixed
from bluejay.threads import map_threads

ITERATIONS = 3
UNLINKED = 0.003
WEAKEST = 0.02

View: TypeAlias = tuple[Ints, Ints]
"""A key for each word of the text, and one for each word of the translations."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each word of a text with each word of its sentence's translation."""

    sentences: Ints
    translations: Ints
    """The offsets of the sentences, and of their translations."""
    views: Sequence[View]

    @cached_property
    def _listed(self) -> tuple[Ints, Ints]:
        return take_rows(self.translations, row_of_each(self.sentences))

    @property
    def offsets(self) -> Ints:
        """Word i has the pairs ``offsets[i]`` to ``offsets[i + 1]``."""
        return self._listed[1]

    @cached_property
    def word(self) -> Ints:
        return row_of_each(self.offsets)

    @property
    def translated(self) -> Ints:
        return self._listed[0]

    @cached_property
    def distance(self) -> Floats:
        """Between their places in their sentences, each from 0 to 1."""
        theirs = _places(self.translations)[self.translated]
        return np.abs(_places(self.sentences)[self.word] - theirs)

    def keys(self, view: int) -> Ints:
        own, theirs = self.views[view]
        return mixed(own[self.word], theirs[self.translated])

    def learn(self) -> list[Tally]:
        """For each view, a pair's share of the word's links and of the other's, and its count."""
        return map_threads(self._learn, range(len(self.views)))

    def _learn(self, view: int) -> Tally:
        found = self.keys(view)
        first, pair = distinct(found)
        own, theirs = (distinct(side)[1] for side in self.views[view])
        sizes = (
            np.bincount(own)[own[self.word[first]]],
            np.bincount(theirs)[theirs[self.translated[first]]],
        )
        counts = np.minimum(np.bincount(pair), np.minimum(*sizes))
        forward = backward = counts / (sizes[0] + sizes[1] + 1)
        for _ in range(ITERATIONS):
            counts = np.bincount(pair, self.agreed(forward[pair], backward[pair], UNLINKED))
            forward, backward = counts / (sizes[0] + 1), counts / (sizes[1] + 1)
        kept = counts > WEAKEST
        return Tally(found[first[kept]], np.stack([forward, backward, counts], axis=1)[kept])

    def agreed(self, forward: Floats, backward: Floats, unlinked: float) -> Floats:
        """By pair: the geometric mean of its posteriors in the two directions."""
        into = np.bincount(self.translated, forward) + unlinked
        out_of = np.bincount(self.word, backward) + unlinked
        return np.sqrt(forward * backward / (into[self.translated] * out_of[self.word]))

    def posteriors(self, learned: Sequence[Tally]) -> Floats:
        """By pair: the mean over the views of the chance that it is a link."""

        def of_view(view: int) -> Floats:
            found = self.keys(view)
            return self.agreed(learned[view](found, 0), learned[view](found, 1), UNLINKED)

        return np.mean(map_threads(of_view, range(len(learned))), axis=0)


def _places(offsets: Ints) -> Floats:
    row = row_of_each(offsets)
    return ((np.arange(len(row)) - offsets[row] + 0.5) / np.diff(offsets)[row]).astype(np.float32)
