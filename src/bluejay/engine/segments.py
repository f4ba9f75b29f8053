"""The log-linear model of cutting a string: scores for each segment and each pair of classes.

Its tables are "emission", by symbol, and "transition", by class and next class. Each symbol has
one class. The last symbol is `END`, and its class is 0, which also starts each string.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables, offsets_of, row_of_each
from bluejay.data.text import Text
from bluejay.engine.features import Features
from bluejay.engine.kernels import segments
from bluejay.engine.lattices.packed import Lattices, counted_once

LARGEST_SCORE = 30.0
ARCS_FOR_A_STATE = 80


@dataclass(frozen=True, eq=False)
class Segments:
    """Which symbols a string of letters may be. An open symbol, such as a new stem, may be any."""

    spellings: Text
    """The letters of each of the first symbols. They may be none."""
    is_open: Ints
    """By those symbols. One stands for its own string, in the place of `unlisted`."""
    unlisted: Ints
    """By length less one: the open symbol of any other string, or -1. No segment is longer."""
    kinds: Ints
    """By letter. Letters may share a kind, so that `spelling` is small in any script."""
    spelling: Floats
    """The log weight of one kind after another in an open symbol. The last index is the edge."""

    def lattices(self, letters: Lattices) -> Lattices:
        """Every way to cut each string, with no two empty segments in a row.

        Letters have the ids of `spellings`.
        """
        first_state = 2 * letters.first_state - np.arange(len(letters) + 1)
        first_arc = np.zeros(first_state[-1] + 1, np.int64)
        arcs = ARCS_FOR_A_STATE * first_state[-1]
        empty = np.flatnonzero(self.spellings.lengths == 0)
        arrays = *letters.with_factors[:-1], letters.weight
        tables = arrays, self._listed, empty, self.unlisted, self.kinds, self.spelling
        while True:
            out = first_arc, np.empty(arcs, np.int32), np.empty(arcs, np.int32), np.empty(arcs)
            room, arcs = arcs, segments.compose(*tables, out)
            if arcs <= room:
                source, symbol, weight = (array[:arcs].copy() for array in out[1:])
                ends = counted_once(first_state)
                return Lattices(first_state, first_arc, source, symbol, weight, ends)

    @cached_property
    def _listed(self) -> tuple[Ints, Ints, Ints, Ints]:
        letters = self.spellings.words.astype(np.int64)
        keys, key = np.unique(
            segments.spelling_keys(self.spellings.offsets, letters), return_inverse=True
        )
        closed, opened = np.flatnonzero(self.is_open == 0), np.full(len(keys), -1)
        opened[key[self.is_open > 0]] = np.flatnonzero(self.is_open)
        offsets = offsets_of(np.bincount(key[closed], minlength=len(keys)))
        return keys, offsets, closed[np.argsort(key[closed], kind="stable")], opened


class Paths(NamedTuple):
    """Path i is of ``lattice[i]``, and has the arcs ``offsets[i]`` to ``offsets[i + 1]``."""

    lattice: Ints
    score: Floats
    offsets: Ints
    arcs: Ints
    """The last of each path is its `END`."""


@dataclass(frozen=True, eq=False)
class SegmentModel:
    features: Features
    """A row for each symbol."""
    classes: Ints
    class_count: int

    @property
    def size(self) -> int:
        return self.features.width + self.class_count**2

    def factors(self, weights: Floats) -> Tables:
        by_feature, transition = np.split(weights, [self.features.width])
        scores = np.bincount(self._rows, by_feature[self.features.columns], len(self.features))
        if not np.abs(np.append(scores, transition)).max() <= LARGEST_SCORE:
            raise FloatingPointError("the weights are too large")
        return {
            "emission": np.exp(scores),
            "transition": np.exp(transition).reshape(self.class_count, -1),
        }

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        return expect_segments(factors, lattices, self.classes)

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        features = self.features
        by_feature = np.bincount(features.columns, counts["emission"][self._rows], features.width)
        return np.concatenate([by_feature, counts["transition"].ravel()])

    def normalize(self, counts: Tables, smoothing: float) -> Tables:
        emission, transition = counts["emission"] + smoothing, counts["transition"] + smoothing
        return {
            "emission": emission / np.bincount(self.classes, emission)[self.classes],
            "transition": transition / transition.sum(axis=1, keepdims=True),
        }

    @cached_property
    def _rows(self) -> Ints:
        return row_of_each(self.features.offsets)


def expect_segments(factors: Tables, lattices: Lattices, classes: Ints) -> tuple[float, Tables]:
    """Σ log Z, and the expected counts."""
    tables = factors["emission"], factors["transition"]
    emitted, passed = map(np.zeros_like, tables)
    value = segments.expect_segments(lattices.with_factors, classes, *tables, emitted, passed)
    if not math.isfinite(value):
        raise FloatingPointError("a string has no segments that can be computed with")
    return value, {"emission": emitted, "transition": passed}


def best_paths(
    factors: Tables,
    lattices: Lattices,
    classes: Ints,
    most: int = 1,
    beam: float = math.inf,
    once: int = -1,
) -> Paths:
    """Up to so many of each lattice, the best first, and none that scores `beam` less than it.

    No path has the class `once` twice. The beam is from the best one even if that does, so a
    lattice may have none.
    """
    tables = factors["emission"], factors["transition"]
    lattice, score, lengths, arcs = segments.best_segments(
        lattices.with_factors, classes, *tables, most, math.exp(-beam), once
    )
    return Paths(lattice, score, offsets_of(lengths), arcs)
