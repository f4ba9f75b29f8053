"""Products with a sparse matrix of ones, whose row i has ``columns[offsets[i]:offsets[i + 1]]``."""

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel
from bluejay.engine.kernels.vectors import Lanes, filled, load, store


@kernel
def sum_listed_rows(lanes: Lanes, offsets: Ints, columns: Ints, table: Floats, out: Floats) -> None:
    """``out = matrix @ table``"""
    for row in range(len(out)):
        total = filled(0.0, lanes)
        for entry in range(offsets[row], offsets[row + 1]):
            total += load(table, columns[entry], lanes)
        store(out, row, total)
