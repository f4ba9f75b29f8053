"""Crossing arcs, which the chart cannot find (McDonald & Pereira 2006)."""

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.trees import crossed


def crossing_share(heads: Ints, offsets: Ints) -> float:
    """Of the arcs in the sentences with a whole tree, with a little smoothing."""
    whole = np.logical_and.reduceat(heads >= 0, offsets[:-1]) & (np.diff(offsets) < 200)
    trees = [heads[offsets[at] : offsets[at + 1]] for at in np.flatnonzero(whole)[:1000]]
    found = sum(int(crossed(tree, np.arange(1, len(tree) + 1), tree).sum()) for tree in trees)
    return found / (sum(map(len, trees)) + 200)


def climb(heads: Ints, scores: Floats, movable: Bools, margin: float) -> None:
    """Move each word of one sentence to its best head, if that gains enough and leaves a tree."""
    best = scores.argmax(axis=1)
    gains = scores.max(axis=1) - scores[np.arange(len(heads)), heads]
    for word in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > margin)]:
        above = best[word]
        while above not in (0, word + 1):
            above = heads[above - 1]
        if movable[word] and heads[word] and best[word] and not above:
            heads[word] = best[word]


def uncross_punctuation(heads: Ints, scores: Floats, marks: Bools, hosts: Bools) -> None:
    """Give each mark whose arc crosses another the best host that avoids it."""
    positions = np.arange(1, len(heads) + 1)
    movable = marks & (heads > 0) & ~np.isin(positions, heads)
    faulty = np.flatnonzero(movable & crossed(heads, positions, heads))
    heads[faulty] = faulty + 1  # so that they are in no other mark's way
    for word in faulty:
        clear = ~crossed(heads, np.full(len(heads), word + 1), positions)
        heads[word] = np.where(hosts, scores[word, 1:] + 1000 * clear, -np.inf).argmax() + 1
