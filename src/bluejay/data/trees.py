"""Heads as pointers into the whole corpus, so that all its trees can be walked at once."""

import numpy as np
from numpy.typing import ArrayLike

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


def rooted(heads: Ints, offsets: Ints) -> Bools:
    """The words that have a head, and no cycle above them."""
    return (heads >= 0) & (depths(parents_of(heads, offsets)) >= 0)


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


def crossed(heads: Ints, word: ArrayLike, head: ArrayLike) -> Bools:
    """Which arcs, between positions counted from 1, cross some arc of a sentence's tree."""
    positions = np.arange(1, len(heads) + 1)
    left, right = np.minimum(heads, positions), np.maximum(heads, positions)
    low, high = np.minimum(word, head)[:, None], np.maximum(word, head)[:, None]
    crosses = ((left < low) & (low < right) & (right < high)) | (
        (low < left) & (left < high) & (high < right)
    )
    return np.asarray(crosses.any(axis=1))


def join_trees(guessed: Ints, given_heads: Ints, offsets: Ints) -> Ints:
    """One tree of what a chart cannot hold: pieces of a sentence, and given arcs that cross.

    These parents keep every given head, and every guess that fits with them, under one root.
    """
    given, known = parents_of(given_heads, offsets), given_heads >= 0
    unsettled = np.add.reduceat((guessed == NONE).astype(int), offsets[:-1]) > 1
    unsettled |= np.logical_or.reduceat(known & (guessed != given), offsets[:-1])
    parents = guessed.copy()
    for sentence in np.flatnonzero(unsettled):
        start, end = offsets[sentence : sentence + 2]
        local = np.where(guessed[start:end] == NONE, NONE, guessed[start:end] - start)
        joined = np.array(_join(local.tolist(), given_heads[start:end].tolist()))
        parents[start:end] = np.where(joined == NONE, NONE, joined + start)
    return parents


def _join(guessed: list[int], given_heads: list[int]) -> list[int]:
    parents = [head - 1 if head > 0 else NONE for head in given_heads]
    shortcut = parents.copy()

    def top(word: int) -> int:
        path = []
        while shortcut[word] != NONE:
            path.append(word)
            word = shortcut[word]
        for passed in path:
            shortcut[passed] = word
        return word

    for word, guess in enumerate(guessed):
        if given_heads[word] < 0 and guess != NONE and top(guess) != word:
            parents[word] = shortcut[word] = guess
    root = given_heads.index(0) if 0 in given_heads else top(guessed.index(NONE))
    return [
        root if parent == NONE and word != root else parent for word, parent in enumerate(parents)
    ]
