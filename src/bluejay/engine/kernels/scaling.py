"""Keeping products of many factors within the range of a float, by exact powers of two."""

import math

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import borrowing, inlined

LARGEST_SCORE = 250.0
"""A state's numbers stay within 2 ** ±200, which leaves room for two factors of e ** ±250."""

_LOW, _HIGH = 2.0**-200, 2.0**200
_UNREACHED = -(2**30)


@inlined
def rescaling(size: float, exponent: int) -> tuple[float, int]:
    """What to multiply a state's numbers by, given their sum, and their exponent after that."""
    if _LOW < size < _HIGH:
        return 1.0, exponent
    if size == 0.0:
        return 1.0, _UNREACHED
    shift = max(math.frexp(size)[1], -1000)
    return math.ldexp(1.0, -shift), exponent + shift


@borrowing
def align_arcs(
    first: int,
    last: int,
    source: Ints,
    stride: int,
    slot: int,
    exponent: Ints,
    factor: Floats,
    aligned: Floats,
) -> int:
    """Bring the arcs into one state to a common exponent, by changing their factors; return it."""
    common = exponent[np.uint64(source[first] * stride + slot)]
    for arc in range(first + np.uint32(1), last):
        common = max(common, exponent[np.uint64(source[arc] * stride + slot)])
    for arc in range(first, last):
        lower = exponent[np.uint64(source[arc] * stride + slot)] - common
        aligned[arc] = factor[arc] if lower == 0 else math.ldexp(factor[arc], max(lower, -2000))
    return common
