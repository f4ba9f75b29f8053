"""The layer over every pair of positions in a sentence, for the arc prior of format 1.

For positions i < j, of which position 0 stands for the root:

    hidden = relu(left[i] + right[j] + gaps[j - i] + max(0, between[k] for i < k < j))
    i heads j: readout[0] · hidden        j heads i: readout[1] · hidden

A sentence of n words has n + 1 rows of the inputs. Its scores are n rows, one for each child, of
n + 1 columns, one for each head.
"""

from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel

_ZERO = np.float32(0)


class PairLayer(NamedTuple):
    """The layer's inputs and weights, in float32."""

    left: Floats
    right: Floats
    between: Floats
    gaps: Floats
    readout: Floats


@kernel
def score_pairs(lengths: Ints, layer: PairLayer, scores: Floats) -> None:
    left, right, between, gaps, readout = layer
    largest = np.zeros(left.shape[1], np.float32)
    first, cell = 0, 0
    for length in lengths:
        for i in range(length):
            for unit in range(len(largest)):
                largest[unit] = 0
            for j in range(i + 1, length + 1):
                a, b, gap = first + i, first + j, min(j - i, len(gaps) - 1) if i else 0
                rightward, leftward = _ZERO, _ZERO
                for unit in range(len(largest)):
                    total = left[a, unit] + right[b, unit] + gaps[gap, unit] + largest[unit]
                    hidden = total if total > _ZERO else _ZERO
                    rightward += readout[0, unit] * hidden
                    leftward += readout[1, unit] * hidden
                    passed = between[b, unit]
                    largest[unit] = passed if passed > largest[unit] else largest[unit]
                scores[cell + (j - 1) * (length + 1) + i] = rightward
                if i:
                    scores[cell + (i - 1) * (length + 1) + j] = leftward
        first += length + 1
        cell += length * (length + 1)
