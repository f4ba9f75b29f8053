"""Vector and sparse-matrix arithmetic on a range of rows, so that threads can share it.

BLAS would be as fast, but its sums depend on its own number of threads.
"""

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel
from bluejay.engine.kernels.vectors import ROWS_AHEAD, as_vectors, filled, prefetch

_LANES = (0,) * 16
_CACHED = 2048
"""So many numbers of a vector stay in the first-level cache while a matrix streams past."""
_TINY = 1e-25
"""Smaller numbers are stored as 0, because subnormal ones are slow."""


@kernel
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@kernel
def add_scaled(out: Floats, base: Floats, scale: float, other: Floats) -> None:
    """``out = base + scale * other``"""
    for index in range(len(out)):
        out[index] = base[index] + scale * other[index]


@kernel
def penalize(gradient: Floats, weights: Floats, strength: float) -> float:
    """Return the L2 penalty, and subtract its gradient."""
    squares = 0.0
    for index in range(len(weights)):
        gradient[index] -= strength * weights[index]
        squares += weights[index] * weights[index]
    return 0.5 * strength * squares


@kernel
def store_difference(out: Floats, left: Floats, right: Floats) -> None:
    for index in range(len(out)):
        difference = left[index] - right[index]
        out[index] = difference if abs(difference) > _TINY else 0.0


@kernel
def dot_rows(matrix: Floats, start: int, end: int, row: int, vector: Floats) -> Floats:
    """Over some columns: every row's products with one of the rows and with a vector."""
    products = np.zeros((len(matrix), 2))
    for low in range(start, end, _CACHED):
        high = min(low + _CACHED, end)
        first, second = matrix[row, low:high], vector[low:high].astype(np.float32)
        for other in range(len(matrix)):
            numbers = matrix[other, low:high]
            with_first, with_second = np.float32(0), np.float32(0)
            for index in range(len(numbers)):
                with_first += numbers[index] * first[index]
                with_second += numbers[index] * second[index]
            products[other, 0] += with_first
            products[other, 1] += with_second
    return products


@kernel
def mix_rows(
    matrix: Floats, start: int, end: int, shares: Floats, scale: float, vector: Floats, out: Floats
) -> float:
    """Over some columns: ``out = shares @ matrix + scale * vector``. Returns ``out @ vector``."""
    total, mixed, single = 0.0, np.empty(_CACHED, np.float32), shares.astype(np.float32)
    numbers, sums = as_vectors(matrix, _LANES), as_vectors(mixed, _LANES)
    for low in range(start, end, _CACHED):
        high = min(low + _CACHED, end)
        whole = high - (high - low) % len(_LANES)
        # All rows advance together, since memory serves many streams faster than one.
        for at in range(low, whole, len(_LANES)):
            some = filled(numbers, 0)
            for row in range(len(matrix)):
                some += numbers[row, at] * single[row]
            sums[at - low] = some
        mixed[whole - low : high - low] = 0
        for row in range(len(matrix)):
            for at in range(whole, high):
                mixed[at - low] += matrix[row, at] * single[row]
        part, result = vector[low:high], out[low:high]
        for index in range(len(part)):
            result[index] = mixed[index] + scale * part[index]
            total += result[index] * part[index]
    return total


@kernel
def add_rows(out: Floats, rows: Ints, values: Floats) -> None:
    """``np.add.at(out, rows, values)``, without any extra columns of the values."""
    for item in range(len(rows)):
        prefetch(out, rows[min(item + ROWS_AHEAD, len(rows) - 1)])
        row = np.uint64(rows[item])  # unsigned, to spare a test for counting from the end
        for column in range(out.shape[1]):
            out[row, column] += values[item, column]
