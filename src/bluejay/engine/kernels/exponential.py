"""exp of a whole table. NumPy's is vectorized in double precision only on CPUs with AVX-512."""

import math

from bluejay.data.arrays import Floats
from bluejay.engine.kernels.jit import kernel
from bluejay.engine.kernels.vectors import as_vectors, exp2, filled, lane, maximum

_LANES = (0,) * 16
_ROUNDER = 1.5 * 2.0**52
"""Adding this and taking it away leaves the nearest whole number."""
_LOG2_HIGH, _LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10
"""log 2 in two parts, so that multiples of the first are exact (Cody & Waite 1980)."""
_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@kernel
def exponentiate(numbers: Floats) -> float:
    """Replace each number of a flat array with its exp. Returns the largest absolute number.

    The results are right to 15 digits if that is below 700.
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
