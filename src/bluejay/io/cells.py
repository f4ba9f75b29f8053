"""From bytes to columns, with a Python string only for each distinct cell."""

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.column import Column
from bluejay.engine.kernels.cells import NEWLINE, Bytes, join_pieces, number_cells


def column_of(data: Bytes, starts: Ints, ends: Ints) -> Column:
    slots = np.full(2 << len(starts).bit_length(), -1, np.int32)
    codes, firsts = np.empty(len(starts), np.int32), np.empty(len(starts), np.int32)
    distinct = number_cells(data, starts, ends, slots, codes, firsts)
    return Column(codes, tuple(strings_of(data, starts, ends, firsts[:distinct])))


def strings_of(data: Bytes, starts: Ints, ends: Ints, chosen: Ints) -> list[str]:
    sizes = ends[chosen] + 1 - starts[chosen]
    joined = np.empty(sizes.sum(), np.uint8)
    join_pieces(data, starts, ends + 1, chosen, joined)
    joined[np.cumsum(sizes) - 1] = NEWLINE
    return joined.tobytes().decode().split("\n")[:-1]
