"""Vector and sparse-matrix arithmetic on a range of rows, so that threads can share it.

BLAS would be as fast, but its sums depend on its own number of threads.
"""

import math

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel
from bluejay.engine.kernels.vectors import (
    ROWS_AHEAD,
    Lanes,
    as_vectors,
    exp2,
    filled,
    lane,
    maximum,
    prefetch,
)

_LANES = (0,) * 16

_ROUNDER = 1.5 * 2.0**52
"""Adding this and taking it away leaves the nearest whole number."""
_LOG2_HIGH, _LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10
"""log 2 in two parts, so that multiples of the first are exact (Cody & Waite 1980)."""
_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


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
def add_rows(out: Floats, rows: Ints, values: Floats) -> None:
    """``np.add.at(out, rows, values)``, without any extra columns of the values."""
    for item in range(len(rows)):
        prefetch(out, rows[min(item + ROWS_AHEAD, len(rows) - 1)])
        row = np.uint64(rows[item])  # unsigned, to spare a test for counting from the end
        for column in range(out.shape[1]):
            out[row, column] += values[item, column]


def lanes_for(width: int) -> Lanes:
    """The vectors with which `sum_listed_rows` covers a row of this width soonest."""
    return (0,) * (1 if width < 4 else 4 if width <= 12 else 8)


@kernel
def sum_listed_rows(lanes: Lanes, offsets: Ints, columns: Ints, table: Floats, out: Floats) -> None:
    """``out = matrix @ table``, three vectors of a row at a time. The last ones may overlap.

    Row i of the matrix has ones in ``columns[offsets[i]:offsets[i + 1]]``.
    """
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


@kernel
def exponentiate(numbers: Floats) -> float:
    """Replace each number of a flat array with its exp. Returns the largest absolute number.

    The results are right to 15 digits if that is below 700. NumPy's exp is vectorized in double
    precision only on CPUs with AVX-512.
    """
    vectors, whole = as_vectors(numbers, _LANES), len(numbers) - len(numbers) % len(_LANES)
    squares = filled(vectors, 0)
    for at in range(0, whole, len(_LANES)):
        scores = vectors[at]
        squares = maximum(scores * scores, squares)
        twos = scores * (1 / math.log(2)) + _ROUNDER - _ROUNDER
        rest, series = scores - twos * _LOG2_HIGH - twos * _LOG2_LOW, filled(vectors, 0)
        for coefficient in _TAYLOR:
            series = series * rest + coefficient
        vectors[at] = series * exp2(twos)
    largest = 0.0
    for index in range(len(_LANES)):
        largest = max(largest, math.sqrt(lane(squares, index)))
    for at in range(whole, len(numbers)):
        largest, numbers[at] = max(largest, abs(numbers[at])), math.exp(numbers[at])
    return largest


@kernel
def project_columns(offsets: Ints, table: Floats, total: float) -> None:
    """In each run of rows, move each column to the nearest point that is ≥ 0 and has this sum.

    That projection onto a simplex is max(x − threshold, 0). The threshold only rises as it is
    recomputed from the numbers above it (Michelot 1986).
    """
    columns = table.shape[1]
    threshold, sums, above = np.empty(columns), np.empty(columns), np.empty(columns)
    for group in range(len(offsets) - 1):
        rows = table[offsets[group] : offsets[group + 1]]
        threshold[:] = -np.inf
        rising = True
        while rising:
            sums[:], above[:], rising = -total, 0.0, False
            for row in range(len(rows)):
                for column in range(columns):
                    counted = np.float64(rows[row, column] >= threshold[column])
                    sums[column] += counted * rows[row, column]
                    above[column] += counted
            for column in range(columns):
                if sums[column] / above[column] > threshold[column]:
                    threshold[column], rising = sums[column] / above[column], True
        for row in range(len(rows)):
            for column in range(columns):
                rows[row, column] = max(rows[row, column] - threshold[column], 0.0)
