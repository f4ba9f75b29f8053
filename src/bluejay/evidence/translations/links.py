"""Which words of the translations go with which words of the text, learned with no label.

IBM Model 1 (Brown and others 1993) runs in both directions, and a link counts as far as the two
agree (Liang, Taskar & Klein 2006). It reads several views of a word, such as its stem, and may
learn beside them which kinds of words tend to be linked.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluejay.data.arrays import Floats, Ints, beside, row_of_each, take_rows
from bluejay.data.trees import NONE
from bluejay.engine.keys import Tally, distinct, mixed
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
        """The `words` of a `LinkModel`, with each view on its own and no other cue."""
        return map_threads(
            lambda view: LinkModel.learn(self, [view], Cues(), ITERATIONS).words[0], self.views
        )

    def agreed(self, forward: Floats, backward: Floats, unlinked: float) -> Floats:
        """By pair: the geometric mean of its posteriors in the two directions."""
        into = np.bincount(self.translated, forward) + unlinked
        out_of = np.bincount(self.word, backward) + unlinked
        return np.sqrt(forward * backward / (into[self.translated] * out_of[self.word]))

    def support(self, posteriors: Floats, parents: Ints) -> Floats:
        """By pair: how far the word's neighbors are linked to the other's parent and children."""
        size, moved = len(posteriors), np.flatnonzero(parents[self.translated] != NONE)
        above = moved + (parents - np.arange(len(parents)))[self.translated[moved]]
        related = np.bincount(above, posteriors[moved], size).astype(np.float32)
        related[moved] += posteriors[above]
        left, right = self._in_a_row
        found = np.zeros(size, np.float32)
        found[left] = related[right]
        found[right] += related[left]
        return found

    @cached_property
    def _in_a_row(self) -> tuple[Ints, Ints]:
        """The pairs whose word has a next one, and those of that word with the same other."""
        followed = beside(np.ones(self.sentences[-1], bool), self.sentences, 1, False)
        left = np.flatnonzero(followed[self.word])
        return left, left + np.diff(self.offsets)[self.word[left]]


class Cues(NamedTuple):
    """What guides the links, besides which words occur together."""

    kinds: Sequence[View] = ()
    """Such as a word's ending and the other's tag. It learns which kinds tend to be linked."""
    alike: Floats | float = 0.0
    """By pair: added to the chance that the two translate each other."""
    odds: Floats | float = 1.0
    """By pair."""
    parents: Ints | None = None
    """By word of the translations."""


class _Table:
    """The distinct pairs of a view."""

    def __init__(self, pairs: Pairs, view: View) -> None:
        found = pairs.combined(view)
        first, numbers = distinct(found)
        own, theirs = (distinct(side)[1] for side in view)
        self.keys, self.numbers = found[first], numbers.astype(np.intp)
        self.own = np.bincount(own)[own[pairs.word[first]]]
        self.theirs = np.bincount(theirs)[theirs[pairs.translated[first]]]

    def first_guess(self) -> Floats:
        together = np.minimum(np.bincount(self.numbers), np.minimum(self.own, self.theirs))
        return np.tile(together / (self.own + self.theirs + 1), (2, 1))

    def shares(self, posteriors: Floats) -> Floats:
        counts = np.bincount(self.numbers, posteriors)
        return np.stack([counts / (self.own + 1), counts / (self.theirs + 1), counts])


@dataclass(frozen=True, eq=False)
class LinkModel:
    words: Sequence[Tally]
    """For each view: a pair's share of the word's links and of the other's, and its count."""
    kinds: Sequence[Tally]
    """For each of the cues' kinds: how often a pair of them was linked, and would be by chance."""

    @classmethod
    def learn(cls, pairs: Pairs, views: Sequence[View], cues: Cues, iterations: int) -> "LinkModel":
        tables = map_threads(partial(_Table, pairs), [*views, *cues.kinds])
        words, kinds = tables[: len(views)], tables[len(views) :]
        shares, odds = [table.first_guess() for table in words], cues.odds
        uniform = (
            np.diff(pairs.offsets)[pairs.word] * np.bincount(pairs.translated)[pairs.translated]
        )
        chance = [np.bincount(kind.numbers, uniform**-0.5) for kind in kinds]
        counts = list[Floats]()
        for _ in range(iterations):
            both = [
                [own[side][t.numbers] for own, t in zip(shares, words, strict=True)]
                for side in (0, 1)
            ]
            posteriors = _posteriors(pairs, [sum(side) / len(side) for side in both], cues, odds)
            shares = [table.shares(posteriors) for table in words]
            odds, counts = cues.odds * _context(pairs, posteriors, cues), []
            for kind, expected in zip(kinds, chance, strict=True):
                linked = np.bincount(kind.numbers, posteriors)
                counts.append(
                    np.stack([linked, expected * (linked.sum() / expected.sum())], axis=1)
                )
                odds = odds * _lift(*counts[-1].T)[kind.numbers]
        kept = [own[2] > WEAKEST for own in shares]
        return cls(
            [Tally(t.keys[at], own.T[at]) for t, own, at in zip(words, shares, kept, strict=True)],
            [Tally(kind.keys, own) for kind, own in zip(kinds, counts, strict=True)],
        )

    def posteriors(self, pairs: Pairs, cues: Cues) -> Floats:
        """By pair, of any text of the same languages: the chance that it is a link."""
        both, odds = np.zeros((2, len(pairs.word)), np.float32), cues.odds
        for tally, found in zip(self.words, map(pairs.combined, pairs.views), strict=True):
            both += tally(found, 0), tally(found, 1)
        both /= len(self.words)
        for tally, found in zip(self.kinds, map(pairs.combined, cues.kinds), strict=True):
            odds = odds * _lift(tally(found, 0), tally(found, 1))
        first = _posteriors(pairs, [*both], cues, odds)
        return _posteriors(pairs, [*both], cues, odds * _context(pairs, first, cues))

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


def _posteriors(pairs: Pairs, shares: Sequence[Floats], cues: Cues, odds: Floats | float) -> Floats:
    forward, backward = ((side + cues.alike) * odds for side in shares)
    return pairs.agreed(forward, backward, UNLINKED)


def _context(pairs: Pairs, posteriors: Floats, cues: Cues) -> Floats | float:
    return 1.0 if cues.parents is None else 0.5 + SUPPORT * pairs.support(posteriors, cues.parents)


def _lift(linked: Floats, expected: Floats) -> Floats:
    return ((linked + KIND_COUNT) / (expected + KIND_COUNT)) ** KIND_POWER


def places(offsets: Ints) -> Floats:
    """Each word's place in its sentence, from 0 to 1."""
    row = row_of_each(offsets)
    return ((np.arange(len(row)) - offsets[row] + 0.5) / np.diff(offsets)[row]).astype(np.float32)
