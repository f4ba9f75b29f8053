"""Products with a sparse matrix of ones, whose row i has ``columns[offsets[i]:offsets[i + 1]]``."""

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel
from bluejay.engine.kernels.vectors import Lanes, as_vectors, filled


def lanes_for(width: int) -> Lanes:
    """The vectors with which `sum_listed_rows` covers a row of this width soonest."""
    return (0,) * (1 if width < 4 else 4 if width <= 12 else 8)


@kernel
def sum_listed_rows(lanes: Lanes, offsets: Ints, columns: Ints, table: Floats, out: Floats) -> None:
    """``out = matrix @ table``, three vectors of a row at a time. The last ones may overlap."""
    listed, sums, last = as_vectors(table, lanes), as_vectors(out, lanes), out.shape[1] - len(lanes)
    for row in range(len(out)):
        for start in range(0, out.shape[1], 3 * len(lanes)):
            left, middle = min(start, last), min(start + len(lanes), last)
            right = min(start + 2 * len(lanes), last)
            first = second = third = filled(listed, 0)
            for entry in range(offsets[row], offsets[row + 1]):
                column = columns[entry]
                first += listed[column, left]
                second += listed[column, middle]
                third += listed[column, right]
            sums[row, left], sums[row, middle], sums[row, right] = first, second, third
