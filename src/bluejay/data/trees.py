"""Heads as pointers into the whole corpus, so that all its trees can be walked at once."""

import numpy as np

from bluejay.data.arrays import Ints, row_of_each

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
