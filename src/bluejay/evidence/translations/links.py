"""Which words of the translations go with which words of the text, learned with no label.

IBM Model 1 (Brown and others 1993) runs in both directions, and a link counts as far as the two
agree (Liang, Taskar & Klein 2006). It reads several views of a word, such as its stem, and may
learn beside them which kinds of words tend to be linked.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bluejay.data.arrays import Floats, Ints, beside, offsets_of, row_of_each, take_rows
from bluejay.data.trees import NONE
from bluejay.engine.keys import Tally, distinct, mixed, totals
from bluejay.threads import map_threads

ITERATIONS = 3
UNLINKED = 0.003
WEAKEST = 0.02
KIND_COUNT, KIND_POWER = 2.0, 0.6
SUPPORT = 2.0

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
        theirs = places(self.translations)[self.translated]
        return np.abs(places(self.sentences)[self.word] - theirs)

    def keys(self, view: int) -> Ints:
        return self.combined(self.views[view])

    def combined(self, view: View) -> Ints:
        """A key for each pair."""
        return mixed(view[0][self.word], view[1][self.translated])

    def learn(self) -> list[Tally]:
        """The `words` of a `LinkModel`, for each view on its own and with no other cue."""
        alone = map_threads(
            lambda view: LinkModel.learn(self, [view], Cues(), ITERATIONS), self.views
        )
        return [model.words[0] for model in alone]

    def agreed(self, forward: Floats, backward: Floats, unlinked: float) -> Floats:
        """By pair: the geometric mean of its posteriors in the two directions."""
        into = (np.bincount(self.translated, forward) + unlinked).astype(forward.dtype)
        out_of = (np.bincount(self.word, backward) + unlinked).astype(forward.dtype)
        return np.sqrt(forward * backward / (into[self.translated] * out_of[self.word]))

    def steps(self, parents: Ints) -> "Steps":
        """Given the parent of each word of the translations."""
        up = np.where(parents == NONE, 0, parents - np.arange(len(parents)))
        followed = beside(np.ones(self.sentences[-1], bool), self.sentences, 1, False)
        onward = np.diff(self.offsets) * followed
        return Steps(_moves(up[self.translated]), _moves(onward[self.word]))


class Steps(NamedTuple):
    """From each pair to that with the other's parent, and to that with the text's next word."""

    parent: csr_array
    following: csr_array

    def support(self, posteriors: Floats) -> Floats:
        """By pair: how far the word's neighbors are linked to the other's parent and children."""
        for step in self:
            posteriors = step @ posteriors + step.T @ posteriors
        return posteriors


class Cues(NamedTuple):
    """What guides the links, besides which words occur together."""

    kinds: Sequence[View] = ()
    """Such as a word's ending and the other's tag. It learns which kinds tend to be linked."""
    alike: Floats | float = 0.0
    """By pair: added to the chance that the two translate each other."""
    odds: Floats | float = 1.0
    """By pair."""
    steps: Steps | None = None

    def posteriors(self, pairs: Pairs, shares: Floats, odds: Floats | float) -> Floats:
        """`shares` has a row for each direction."""
        forward, backward = (shares + self.alike) * (odds * self.odds)
        return pairs.agreed(forward, backward, UNLINKED)

    def context(self, posteriors: Floats) -> Floats | float:
        """By pair: its odds, given the other links."""
        return 0.5 + SUPPORT * self.steps.support(posteriors) if self.steps else 1.0


class _Table(ABC):
    """The distinct pairs of a view."""

    def __init__(self, pairs: Pairs, view: View) -> None:
        found = pairs.combined(view)
        first, numbers = distinct(found)
        self.keys, self.numbers = found[first], numbers.astype(np.intp)
        self.tokens = pairs.word[first], pairs.translated[first]

    def sums(self, by_pair: Floats | None) -> Floats:
        return np.bincount(self.numbers, by_pair).astype(np.float32)

    @abstractmethod
    def update(self, posteriors: Floats) -> None: ...


class _Words(_Table):
    def __init__(self, pairs: Pairs, view: View) -> None:
        super().__init__(pairs, view)
        sizes = (
            totals(side, np.ones(len(side)))[at] for side, at in zip(view, self.tokens, strict=True)
        )
        self.sizes = np.array([*sizes], np.float32)
        self.counts = np.minimum(self.sums(None), self.sizes.min(axis=0))
        self.shares = np.tile(self.counts / (self.sizes.sum(axis=0) + 1), (2, 1))

    def update(self, posteriors: Floats) -> None:
        self.counts = self.sums(posteriors)
        self.shares = self.counts / (self.sizes + 1)

    def tally(self) -> Tally:
        kept = self.counts > WEAKEST
        return Tally(self.keys[kept], np.vstack([self.shares, self.counts]).T[kept])


class _Kinds(_Table):
    def __init__(self, pairs: Pairs, view: View) -> None:
        super().__init__(pairs, view)
        rivals = (
            np.diff(pairs.offsets)[pairs.word] * np.bincount(pairs.translated)[pairs.translated]
        )
        self.linked = self.expected = self.sums(1 / np.sqrt(rivals))

    def update(self, posteriors: Floats) -> None:
        self.linked = self.sums(posteriors)
        self.expected = self.expected / self.expected.sum() * self.linked.sum()

    def tally(self) -> Tally:
        return Tally(self.keys, np.column_stack([self.linked, self.expected]))


@dataclass(frozen=True, eq=False)
class LinkModel:
    words: Sequence[Tally]
    """For each view: a pair's share of the word's links and of the other's, and its count."""
    kinds: Sequence[Tally]
    """For each of the cues' kinds: how often a pair of them was linked, and would be by chance."""

    @classmethod
    def learn(cls, pairs: Pairs, views: Sequence[View], cues: Cues, iterations: int) -> "LinkModel":
        """By EM, in which all views and kinds share one posterior."""
        words = map_threads(partial(_Words, pairs), views)
        kinds = map_threads(partial(_Kinds, pairs), cues.kinds)
        context: Floats | float = 1.0
        for _ in range(iterations):
            odds = context
            for kind in kinds:
                odds = odds * _lift(kind.linked, kind.expected)[kind.numbers]
            shares = np.zeros((2, len(pairs.word)), np.float32)
            for view in words:
                shares += view.shares.take(view.numbers, axis=1)
            posteriors = cues.posteriors(pairs, shares / len(words), odds)
            context = cues.context(posteriors)
            doubles = posteriors.astype(float)  # as bincount takes them
            for table in *words, *kinds:
                table.update(doubles)
        return cls([view.tally() for view in words], [kind.tally() for kind in kinds])

    def posteriors(self, pairs: Pairs, cues: Cues) -> Floats:
        """By pair, of any text of the same languages: the chance that it is a link."""
        shares, odds = np.zeros((2, len(pairs.word)), np.float32), np.ones(len(pairs.word), "f4")
        for tally, found in zip(self.words, map(pairs.combined, pairs.views), strict=True):
            shares += tally(found, 0), tally(found, 1)
        shares /= len(self.words)
        for tally, found in zip(self.kinds, map(pairs.combined, cues.kinds), strict=True):
            odds *= _lift(tally(found, 0), tally(found, 1))
        first = cues.posteriors(pairs, shares, odds)
        return cues.posteriors(pairs, shares, odds * cues.context(first))

    def arrays(self) -> dict[str, NDArray[Any]]:
        named = {f"words {at}": tally for at, tally in enumerate(self.words)}
        named |= {f"kinds {at}": tally for at, tally in enumerate(self.kinds)}
        return {k: v for name, tally in named.items() for k, v in tally.arrays(name).items()}

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]], views: int, kinds: int) -> "LinkModel":
        return cls(
            [Tally.restore(arrays, f"words {at}", 3) for at in range(views)],
            [Tally.restore(arrays, f"kinds {at}", 2) for at in range(kinds)],
        )


def _moves(steps: Ints) -> csr_array:
    """[pair, the pair so many steps on]. A step of 0 leads nowhere."""
    at = np.flatnonzero(steps)
    cells = np.ones(len(at), np.float32), at + steps[at], offsets_of(steps != 0)
    return csr_array(cells, (len(steps),) * 2)


def _lift(linked: Floats, expected: Floats) -> Floats:
    return ((linked + KIND_COUNT) / (expected + KIND_COUNT)) ** KIND_POWER


def places(offsets: Ints) -> Floats:
    """Each word's place in its sentence, from 0 to 1."""
    row = row_of_each(offsets)
    return ((np.arange(len(row)) - offsets[row] + 0.5) / np.diff(offsets)[row]).astype(np.float32)
