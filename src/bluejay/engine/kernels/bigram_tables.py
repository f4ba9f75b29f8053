"""Lattices, transitions and emissions, laid out as the bigram kernel reads them."""

import math
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.gathering import TILE
from bluejay.engine.kernels.jit import kernel
from bluejay.engine.kernels.vectors import (
    ROWS_AHEAD,
    Lanes,
    aligned_table,
    as_vectors,
    exp2,
    filled,
    frexp,
    lane,
    prefetch,
    total,
)

BLOCK = 6
"""A product with the transitions keeps so many sums in registers. Tags are padded to a multiple."""


class Bundles(NamedTuple):
    """Lattices laid over one another, a few to a bundle, so that each has a lane of its own.

    A bundle has every arc that any of its lattices has, with the factor 0 in the other lanes.
    Its end states come last. Its sources and columns are counted from its own first ones.
    """

    first_state: Ints
    """By bundle, as are the next two."""
    first_end: Ints
    first_column: Ints
    first_arc: Ints
    """By state: the arcs that enter it."""
    source: Ints
    column: Ints
    """By arc: the column of symbols that it reads. Arcs that read the same symbols share one."""
    factor: Floats
    """By arc and lane."""
    symbol: Ints
    """By column and lane, flattened."""
    multiplicity: Floats
    """By end state and lane."""
    largest: tuple[int, int, int]
    """The most states, arcs and columns that a bundle has."""


class Transitions(NamedTuple):
    """The transition factors over 2 ** exponent, in the kernel's precision and layout."""

    onward: Floats
    """By block of next tags, previous tag, and next tag within the block."""
    back: Floats
    """By block of previous tags, next tag or stop, and previous tag within the block."""
    start: Floats
    """By first tag, and then for stopping at once."""
    stop: Floats
    exponent: float
    tiny: float
    """The least number of the precision."""
    negligible: float
    """A share of Z that rounding would hide. It is 0 if underflow could make a share look small."""

    @classmethod
    def of(cls, transition: Floats, precision: type[np.floating]) -> "Transitions":
        tags, exponent = len(transition) - 1, max(math.frexp(transition.max())[1], -1000)
        scaled = (transition * 2.0**-exponent).astype(precision)

        def in_blocks(matrix: Floats) -> Floats:
            padded = np.zeros((len(matrix), tags + -tags % BLOCK), precision)
            padded[:, :tags] = matrix
            return padded.reshape(len(matrix), -1, BLOCK).swapaxes(0, 1).copy()

        onward, back = in_blocks(scaled[:-1, :-1]), in_blocks(scaled[:-1].T)
        start, stop = scaled[-1].copy(), scaled[:-1, -1].copy()
        limits = np.finfo(precision)
        # A lost forward number can gain on the others by at most the range of the transitions.
        safe = scaled.min() > 2.0 ** (limits.minexp + 40)
        negligible = float(limits.eps) / 16 if safe else 0.0
        return cls(onward, back, start, stop, float(exponent), float(limits.tiny), negligible)


def scaled_emissions(emission: Floats, rows: Ints, precision: type[np.floating]) -> Floats:
    """Some rows, each over a power of two, whose exponent follows it. They are padded to tiles.

    A row's largest number goes near the top of the precision's range. All else that the forward
    pass multiplies is at most about 1, so the products have the whole range to fall in.
    """
    tags = emission.shape[1]
    scaled = aligned_table(len(rows), tags + TILE - tags % TILE, precision)
    top = np.finfo(precision).maxexp - 28
    _scale_rows((0,) * (TILE if tags >= TILE else 1), emission, rows, float(top), scaled)
    return scaled


@kernel
def _scale_rows(lanes: Lanes, table: Floats, rows: Ints, top: float, out: Floats) -> None:
    tags = table.shape[1]
    numbers, scaled = as_vectors(table, lanes), as_vectors(out, lanes)
    zero, last, raised = filled(numbers, 0), tags - len(lanes), 2.0**top
    for index in range(len(rows)):
        prefetch(table, rows[min(index + ROWS_AHEAD, len(rows) - 1)])
        row = rows[index]
        size = numbers[row, last]  # it may overlap the others, which does no harm
        for tag in range(0, last, len(lanes)):
            size += numbers[row, tag]
        exponent = frexp(filled(numbers, total(size)))[1]
        scale = exp2(zero - exponent)
        for tag in range(0, last, len(lanes)):
            scaled[index, tag] = numbers[row, tag] * scale * raised
        scaled[index, last] = numbers[row, last] * scale * raised
        out[index, tags] = lane(exponent, 0) - top
