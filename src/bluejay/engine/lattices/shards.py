"""Lattices cut into the pieces that threads work on, in the forms that the chain kernels read."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from bluejay.data.arrays import Ints, offsets_of
from bluejay.engine.features import Features
from bluejay.engine.kernels.bigram_tables import Bundles
from bluejay.engine.kernels.ngram import Arcs
from bluejay.engine.lattices.bundling import bundled
from bluejay.engine.lattices.packed import END, Lattices
from bluejay.threads import map_threads

STATES_IN_A_SHARD = 60_000
MOST_SHARDS = 64
HUGE_STATES = 8000
VECTOR_BYTES, FEWEST_LANES = 64, 4


@dataclass(frozen=True, eq=False)
class Shard:
    """Some lattices in order of size, over only their own words, so that its tables are small."""

    whole: Lattices
    chosen: Ints
    words: Ints
    """The word id, or `ANY_WORD`, that each symbol stands for, in ascending order."""
    _bundles: dict[type, Bundles] = field(default_factory=dict)

    @classmethod
    def of(cls, lattices: Lattices, chosen: Ints) -> "Shard":
        symbols = np.sort(lattices.symbol[lattices.arcs_of(chosen)])
        words = symbols[np.append(True, symbols[1:] != symbols[:-1])].astype(np.int64)
        # A shallow copy, or else the cache below would keep its own keys alive.
        return cls(replace(lattices), chosen, words[words != END])

    @cached_property
    def huge(self) -> bool:
        """Whether a lattice is so long that single precision might not hold its exponents."""
        last = self.chosen[-1]
        return bool(self.whole.first_state[last + 1] - self.whole.first_state[last] > HUGE_STATES)

    def bundles(self, precision: type[np.floating]) -> Bundles:
        """The form for the bigram kernel."""
        if precision not in self._bundles:
            lattices, lanes = self._local(), VECTOR_BYTES // np.dtype(precision).itemsize
            if self.huge and lattices.first_state[-1] < FEWEST_LANES * lattices.sizes[-1]:
                lanes = FEWEST_LANES  # the others would be empty, and cost much memory
            self._bundles[precision] = bundled(lattices, lanes, precision)
        return self._bundles[precision]

    @cached_property
    def arcs(self) -> Arcs:
        """The form for the n-gram kernel."""
        lattices = self._local()
        # Unsigned indices spare the kernel a test for counting from the end.
        first_arc, source = lattices.first_arc.astype(np.uint32), lattices.source.astype(np.uint32)
        with np.errstate(over="ignore"):
            factor = np.exp(lattices.weight)
        times = lattices.multiplicity.astype(float)
        return lattices.first_state, first_arc, source, lattices.symbol, factor, times

    def _local(self) -> Lattices:
        lattices = self.whole.take(self.chosen)
        # `END` and `ANY_WORD` are negative, and so find the last two places.
        symbols = np.full(self.words.max(initial=0) + 3, END, np.int32)
        symbols[self.words] = np.arange(len(self.words))
        return replace(lattices, symbol=symbols[lattices.symbol])


Shards: TypeAlias = tuple[list[Shard], Ints, Features]
"""With their symbols numbered in one run: each shard's first symbol, and each word's symbols."""

_shards: WeakKeyDictionary[Lattices, Shards] = WeakKeyDictionary()


def shards_of(lattices: Lattices) -> Shards:
    """The cuts depend on the lattices alone, and are made once."""
    if lattices not in _shards:
        by_size, states = np.argsort(lattices.sizes, kind="stable"), int(lattices.first_state[-1])
        count = min(MOST_SHARDS, 1 << (states // STATES_IN_A_SHARD).bit_length())
        cuts = np.cumsum(lattices.sizes[by_size]).searchsorted(np.arange(1, count) * states / count)
        # The largest lattices waste the most lanes, so their slower shards should start first.
        pieces = [piece for piece in np.split(by_size, cuts) if len(piece)][::-1]
        shards = map_threads(partial(Shard.of, lattices), pieces)
        words = [shard.words for shard in shards]
        by_symbol = Features.one_hot(np.concatenate([np.zeros(0, np.int64), *words]))
        _shards[lattices] = shards, offsets_of(list(map(len, words))), by_symbol.transposed
    return _shards[lattices]
