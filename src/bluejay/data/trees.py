"""Heads as pointers into the whole corpus, so that all its trees can be walked at once."""

import numpy as np

from bluejay.data.arrays import Bools, Ints, row_of_each

NONE = -1


def parents_of(heads: Ints, offsets: Ints) -> Ints:
    """The index of each word's head among all words, or `NONE` for a root or an unknown head."""
    return np.where(heads > 0, offsets[row_of_each(offsets)] + heads - 1, NONE)


def heads_of(parents: Ints, offsets: Ints) -> Ints:
    return np.where(parents == NONE, 0, parents - offsets[row_of_each(offsets)] + 1)


def depths(parents: Ints) -> Ints:
    """The number of each word's ancestors, or -1 if they go round in a cycle."""
    above, depth = parents.copy(), (parents != NONE).astype(np.int64)
    for _ in range(len(parents).bit_length()):  # each round doubles the steps taken
        climbing = np.flatnonzero(above != NONE)
        depth[climbing] += depth[above[climbing]]
        above[climbing] = above[above[climbing]]
    return np.where(above == NONE, depth, -1)


def extra_roots(heads: Ints, offsets: Ints) -> Bools:
    """Each sentence's roots after its first."""
    roots, extra = np.flatnonzero(heads == 0), np.zeros(len(heads), bool)
    extra[roots[1:]] = np.diff(row_of_each(offsets)[roots]) == 0
    return extra


def cycle_breakers(heads: Ints, offsets: Ints) -> Bools:
    """One word of each cycle."""
    parents = parents_of(heads, offsets)
    chosen, visitor = np.zeros(len(parents), bool), np.full(len(parents), NONE)
    for start in np.flatnonzero(depths(parents) < 0).tolist():
        word = start
        if visitor[word] == NONE:
            while visitor[word] == NONE:
                visitor[word], word = start, parents[word]
            chosen[word] |= visitor[word] == start
    return chosen


def impossible_heads(heads: Ints, offsets: Ints) -> Bools:
    """The heads that must go, so that some tree has all the others."""
    return extra_roots(heads, offsets) | cycle_breakers(heads, offsets)
