"""Adam (Kingma & Ba 2015), with decoupled weight decay."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.neural import adam_step


class SparseGradient(NamedTuple):
    """Of some rows of a table. The other rows, and their moments, stay as they are."""

    rows: Ints
    values: Floats


class Adam:
    """It changes its parameters, which are contiguous arrays, in place."""

    def __init__(
        self, parameters: Sequence[Floats], decay: float = 0.0, speeds: Sequence[float] = ()
    ) -> None:
        """`speeds` multiply the learning rate of each parameter."""
        self.parameters, self.decay, self.steps = parameters, decay, 0
        self.speeds = speeds or [1.0] * len(parameters)
        self.moments = [np.zeros((2, *array.shape), array.dtype) for array in parameters]

    def descend(self, gradients: Sequence[Floats | SparseGradient], rate: float) -> None:
        self.steps += 1
        corrected = rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for array, gradient, (mean, square), speed in zip(
            self.parameters, gradients, self.moments, self.speeds, strict=True
        ):
            step = partial(_step, speed * corrected, rate * self.decay)
            if isinstance(gradient, SparseGradient):
                rows = gradient.rows
                parts = array[rows], gradient.values, mean[rows], square[rows]
                step(*parts)
                array[rows], _, mean[rows], square[rows] = parts
            else:
                step(array, gradient.astype(array.dtype, copy=False), mean, square)


def _step(rate: float, shrink: float, *tables: Floats) -> None:
    weights, gradient, mean, square = map(np.ravel, tables)
    adam_step(weights, gradient, mean, square, rate, shrink)
