"""Making one tree of what the chart cannot hold: pieces of a sentence, and arcs that cross."""

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.trees import NONE, parents_of
from bluejay.published.parsing.words import UNKNOWN


def join_trees(guessed: Ints, given_heads: Ints, offsets: Ints) -> Ints:
    """Parents that keep every given head, and every guess that fits with them, under one root."""
    given, known = parents_of(given_heads, offsets), given_heads != UNKNOWN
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
        if given_heads[word] == UNKNOWN and guess != NONE and top(guess) != word:
            parents[word] = shortcut[word] = guess
    root = given_heads.index(0) if 0 in given_heads else top(guessed.index(NONE))
    return [
        root if parent == NONE and word != root else parent for word, parent in enumerate(parents)
    ]
