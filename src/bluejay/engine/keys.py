"""Strings and their combinations as 64-bit numbers, so that they can be counted in bulk."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluejay.data.arrays import Bools, Floats, Ints, row_of_each
from bluejay.engine.kernels import hashing

ALL = -1
"""The last view of some examples, which leaves out none of them."""


@lru_cache(maxsize=1 << 18)
def key(text: str) -> int:
    """The same in every run, since saved weights are found by it."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def keys(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(key, texts), np.int64)


def mixed(first: Ints | Bools, *others: Ints | Bools | int) -> Ints:
    """A key for each combination, in which order matters."""
    found: Ints = np.ascontiguousarray(first, np.int64)
    for other in others:
        found = hashing.mix(found, _each(other, len(found)))
    return found


def sequence_keys(items: Ints, offsets: Ints) -> Ints:
    """A key for each row. None is empty."""
    place = np.arange(len(items)) - offsets[row_of_each(offsets)]
    return np.add.reduceat(mixed(items, place, 0), offsets[:-1])


def distinct(found: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key first is, and each key's number among them."""
    numbers = _index(found)[2]
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1)), numbers


def totals(group: Ints, values: Floats | Bools) -> Floats:
    """For each item, the sum over all items with its key."""
    numbers = _index(group)[2]
    return np.bincount(numbers, values)[numbers].astype(float)


def summed(rows: Ints, weights: Floats | Bools, size: int) -> Floats:
    """[row, view], from weights by item and view."""
    return np.stack([np.bincount(rows, view, size) for view in weights.T], axis=1, dtype=float)


class Tally:
    """How often each key was seen, in each of several views of the same examples."""

    def __init__(self, seen: Ints, weights: Floats | Bools) -> None:
        """`weights` is [item, view]."""
        _, self.keys, numbers = _index(seen)
        table = _index(self.keys, 2)[0]
        self._table = np.where(table < 0, len(self.keys), table).astype(np.uint32)
        self._keys = np.append(self.keys, 0)
        self._counts = summed(numbers, weights, len(self._keys)).astype(np.float32)

    def __call__(self, wanted: Ints, view: Ints | int = ALL) -> Floats:
        return hashing.look_up(self._table, self._keys, self._counts, mixed(wanted), _each(view, 1))

    def views(self, wanted: Ints) -> Floats:
        """[wanted, view]"""
        return np.stack([self(wanted, view) for view in range(self._counts.shape[1])], axis=1)

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name} keys": self.keys, f"{name} counts": self._counts[:-1]}

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]], name: str, views: int) -> "Tally":
        seen, counts = arrays[f"{name} keys"], arrays[f"{name} counts"]
        if (
            seen.dtype != np.int64
            or seen.ndim != 1
            or not (np.isfinite(counts) & (counts >= 0)).all()
        ):
            raise ValueError("its counts are malformed")
        return cls(seen, counts.reshape(len(seen), views))


def _index(found: Ints, spare_bits: int = 1) -> tuple[Ints, Ints, Ints]:
    return hashing.index_of(mixed(found), 1 << len(found).bit_length() + spare_bits)


def _each(values: Ints | Bools | int, size: int) -> Ints:
    """One layout, so that each kernel is compiled once."""
    if isinstance(values, int):
        return np.full(size, values, np.int64)
    return np.ascontiguousarray(values, np.int64)
