"""The two passes of an L-BFGS iteration over its history, on a range of the weights.

The history is in single precision: a row for a step, and then one for how it lowered the gradient.
Its rows are padded with zeros to whole vectors, in which ranges are counted. Both passes wait on
memory, so each does all that it can with a stretch of the rows while that is in cache.
"""

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.engine.kernels.jit import borrowing, kernel
from bluejay.engine.kernels.vectors import as_vectors, filled, total

VECTOR = 16
_LANES = (0,) * VECTOR
_STRETCH = 2048
_TINY = 1e-25
"""Smaller numbers are stored as 0, because subnormal ones are slow."""


@kernel
def record_step(
    rows: Floats, start: int, end: int, row: int, length: float, before: Floats, after: Floats
) -> Floats:
    """Scale a row's direction by the step's length, and put the gradient's drop in the next row.

    Returns every row's products with that drop, and with the gradient after it.
    """
    products, latest = np.zeros((len(rows), 2)), np.zeros(_STRETCH, np.float32)
    numbers, gradient = as_vectors(rows, _LANES), as_vectors(latest, _LANES)
    for low in range(start * VECTOR, end * VECTOR, _STRETCH):
        high = min(low + _STRETCH, end * VECTOR)
        old, new, step, drop = (
            before[low:high],
            after[low:high],
            rows[row, low:],
            rows[row + 1, low:],
        )
        for index in range(len(new)):
            step[index], drop[index] = length * step[index], _kept(old[index] - new[index])
            latest[index] = new[index]
        for other in range(0, len(rows), 2):
            a = b = c = d = filled(numbers, 0)
            for at in range(low, high, VECTOR):
                upper, lower = numbers[other, at], numbers[other + 1, at]
                a += upper * numbers[row + 1, at]
                b += upper * gradient[at - low]
                c += lower * numbers[row + 1, at]
                d += lower * gradient[at - low]
            products[other, 0] += total(a)
            products[other, 1] += total(b)
            products[other + 1, 0] += total(c)
            products[other + 1, 1] += total(d)
    return products


@kernel
def mix_direction(
    rows: Floats, start: int, end: int, row: int, shares: Floats, scale: float, gradient: Floats
) -> float:
    """``rows[row] = shares @ rows + scale * gradient``. Returns its product with the gradient."""
    slope, mixed = 0.0, np.zeros(_STRETCH, np.float32)
    numbers, sums = as_vectors(rows, _LANES), as_vectors(mixed, _LANES)
    for low in range(start * VECTOR, end * VECTOR, _STRETCH):
        high = min(low + _STRETCH, end * VECTOR)
        # All rows advance together, since memory serves many streams faster than one.
        for at in range(low, high, VECTOR):
            some = filled(numbers, 0)
            for other in range(len(shares)):
                some += numbers[other, at] * shares[other]
            sums[at - low] = some
        part, direction = gradient[low:high], rows[row, low:]
        for index in range(len(part)):
            direction[index] = _kept(mixed[index] + scale * part[index])
            slope += direction[index] * part[index]
    return slope


@borrowing
def _kept(number: float) -> float:
    return 0.0 if abs(number) <= _TINY else number
