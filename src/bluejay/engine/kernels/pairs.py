"""The arc network's layer over every pair of positions in a sentence, and its derivative.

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
    """The layer's inputs and weights, or the derivatives by them, in float32."""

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


@kernel
def backpropagate_pairs(lengths: Ints, layer: PairLayer, by_score: Floats, by: PairLayer) -> None:
    """Given the derivative by each score, add to the derivatives by all that made it."""
    left, right, between, gaps, readout = layer
    by_left, by_right, by_between, by_gaps, by_readout = by
    units = left.shape[1]
    largest = np.zeros((lengths.max() + 2, units), np.float32)
    hidden, by_total = np.zeros(units, np.float32), np.zeros(units, np.float32)
    by_largest = np.zeros(units, np.float32)
    first, cell = 0, 0
    for length in lengths:
        for i in range(length):
            for unit in range(units):
                largest[i + 1, unit] = by_largest[unit] = 0
            for j in range(i + 1, length):
                before, after = largest[j], largest[j + 1]
                for unit in range(units):
                    passed = between[first + j, unit]
                    after[unit] = passed if passed > before[unit] else before[unit]
            for j in range(length, i, -1):
                a, b, gap = first + i, first + j, min(j - i, len(gaps) - 1) if i else 0
                rightward = by_score[cell + (j - 1) * (length + 1) + i]
                leftward = by_score[cell + (i - 1) * (length + 1) + j] if i else _ZERO
                for unit in range(units):
                    total = left[a, unit] + right[b, unit] + gaps[gap, unit] + largest[j, unit]
                    slope = rightward * readout[0, unit] + leftward * readout[1, unit]
                    hidden[unit] = total if total > _ZERO else _ZERO
                    by_total[unit] = slope if total > _ZERO else _ZERO
                for unit in range(units):
                    by_readout[0, unit] += rightward * hidden[unit]
                for unit in range(units):
                    by_readout[1, unit] += leftward * hidden[unit]
                for unit in range(units):
                    by_left[a, unit] += by_total[unit]
                    by_right[b, unit] += by_total[unit]
                    by_gaps[gap, unit] += by_total[unit]
                for unit in range(units):
                    won = by_largest[unit] if between[b, unit] > largest[j, unit] else _ZERO
                    by_between[b, unit] += won
                    by_largest[unit] += by_total[unit] - won
        first += length + 1
        cell += length * (length + 1)
