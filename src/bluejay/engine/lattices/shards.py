"""Lattices cut into the pieces that threads work on, in the form that the chain kernels read."""

from dataclasses import dataclass
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.lattices.packed import END, Lattices

STATES_IN_A_SHARD = 40_000
MOST_SHARDS = 64


@dataclass(frozen=True)
class Shard:
    """Lattices in order of size, over only their own words, so that its tables fit in cache."""

    words: Ints
    """The word id, or `ANY_WORD`, that each symbol stands for, in ascending order."""
    arrays: tuple[Ints, Ints, Ints, Ints, Floats, Floats]
    """first_state, first_arc, source, symbol, exp(weight) and multiplicity."""

    @classmethod
    def of(cls, lattices: Lattices) -> "Shard":
        emitting = lattices.symbol != END
        words, local = np.unique(lattices.symbol[emitting], return_inverse=True)
        symbol = lattices.symbol.astype(np.int32)
        symbol[emitting] = local
        # Unsigned indices spare the kernels a test for counting from the end.
        first_arc, source = lattices.first_arc.astype(np.uint32), lattices.source.astype(np.uint32)
        with np.errstate(over="ignore"):
            factor = np.exp(lattices.weight)
        arrays = lattices.first_state, first_arc, source, symbol, factor, lattices.multiplicity
        return cls(words.astype(np.int64), arrays)


_shards: WeakKeyDictionary[Lattices, list[Shard]] = WeakKeyDictionary()


def shards_of(lattices: Lattices) -> list[Shard]:
    """The cuts depend on the lattices alone, and are made once."""
    if lattices not in _shards:
        states = int(lattices.first_state[-1])
        count = min(MOST_SHARDS, 1 << (states // STATES_IN_A_SHARD).bit_length())
        cuts = np.searchsorted(lattices.first_state, np.linspace(0, states, count + 1))
        _shards[lattices] = [
            Shard.of(lattices.take(start + np.argsort(lattices.sizes[start:end], kind="stable")))
            for start, end in pairwise(np.unique(cuts).tolist())
        ]
    return _shards[lattices]
