"""Projection onto a simplex."""

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel


@kernel
def project_columns(offsets: Ints, table: Floats, total: float) -> None:
    """In each run of rows, move each column to the nearest point that is ≥ 0 and has this sum.

    That point is max(x − threshold, 0). The threshold only rises as it is recomputed from the
    numbers above it (Michelot 1986).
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
