"""Array types, and the index arithmetic of ragged rows kept in one flat array."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Tables: TypeAlias = dict[str, Floats]
"""A model's arrays by name. Scores, factors, counts and output costs all have this shape."""


def offsets_of(lengths: ArrayLike) -> Ints:
    """Where each row starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def row_of_each(offsets: Ints) -> Ints:
    """The row that each item belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_rows(offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The items of the chosen rows, in that order, and the offsets of the rows among them."""
    lengths = offsets[rows + 1] - offsets[rows]
    taken = offsets_of(lengths)
    return np.arange(taken[-1]) + np.repeat(offsets[rows] - taken[:-1], lengths), taken


def beside(values: NDArray[Any], offsets: Ints, step: int, edge: object) -> NDArray[Any]:
    """The value of the item so many places on, or `edge` beyond the ends of its row."""
    row, place = row_of_each(offsets), np.arange(len(values)) + step
    found = values.take(place, axis=0, mode="clip")
    found[(place < offsets[row]) | (place >= offsets[row + 1])] = edge
    return found


def runs_of(offsets: Ints, items: int) -> list[Ints]:
    """The rows, in runs of about so many items."""
    starts = offsets[:-1]
    return np.split(np.arange(len(starts)), np.flatnonzero(np.diff(starts // items)) + 1)


def first_rows(order: Ints, lengths: Ints, items: int) -> Ints:
    """The first rows in this order, up to the one that brings them to so many items."""
    return order[: np.searchsorted(lengths[order].cumsum(), items) + 1]


def find(ascending: Ints, wanted: Ints) -> Ints:
    """The position of each wanted value in a sorted array, or -1."""
    position = np.minimum(np.searchsorted(ascending, wanted), len(ascending) - 1)
    return np.where(ascending[position] == wanted, position, -1)


def entropy(counts: Floats | Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
