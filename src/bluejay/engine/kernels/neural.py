"""The elementwise work of a network: LSTM cells and Adam's update, in either precision."""

import math

from bluejay.data.arrays import Floats
from bluejay.engine.kernels.jit import inlined, kernel


@inlined
def tanh(x: float, real: type) -> float:
    """Lambert's continued fraction, within 1e-4. Unlike the library's, it vectorizes."""
    x = min(max(x, real(-4.97)), real(4.97))
    square = x * x
    above = real(135135) + square * (real(17325) + square * (real(378) + square))
    below = real(135135) + square * (real(62370) + square * (real(3150) + square * real(28)))
    return x * above / below


@kernel
def lstm_step(
    gates: Floats, recurrent: Floats, cells: Floats, hidden: Floats, start: int, before: int
) -> None:
    """Activate the gates of the rows from `start` on, and fill their cells and hidden states.

    Arrays are [direction, row, unit]. The gates are input, forget, output and candidate. The rows
    of the last step start at `before`.
    """
    real, units = gates.dtype.type, cells.shape[2]
    half = real(0.5)
    for side in range(2):
        for row in range(recurrent.shape[1]):
            gate, added = gates[side, start + row], recurrent[side, row]
            for at in range(3 * units):
                gate[at] = half + half * tanh(half * (gate[at] + added[at]), real)
            opening, forget = gate[:units], gate[units : 2 * units]
            output, candidate = gate[2 * units : 3 * units], gate[3 * units :]
            added, last = added[3 * units :], cells[side, before + row]
            cell, state = cells[side, start + row], hidden[side, start + row]
            for at in range(units):
                candidate[at] = tanh(candidate[at] + added[at], real)
            for at in range(units):
                cell[at] = opening[at] * candidate[at] + forget[at] * last[at]
            for at in range(units):
                state[at] = output[at] * tanh(cell[at], real)


@kernel
def lstm_step_gradient(
    gates: Floats,
    cells: Floats,
    by_hidden: Floats,
    by_cell: Floats,
    start: int,
    before: int,
    rows: int,
) -> None:
    """Replace one step's gates by their gradients, and pass `by_cell` on to the step before."""
    real, units = gates.dtype.type, cells.shape[2]
    one = real(1)
    for side in range(2):
        for row in range(rows):
            gate, carried = gates[side, start + row], by_cell[side, row]
            opening, forget = gate[:units], gate[units : 2 * units]
            output, candidate = gate[2 * units : 3 * units], gate[3 * units :]
            cell, last = cells[side, start + row], cells[side, before + row]
            by_state = by_hidden[side, start + row]
            for at in range(units):
                squashed = tanh(cell[at], real)
                carried[at] += by_state[at] * output[at] * (one - squashed * squashed)
                output[at] *= by_state[at] * squashed * (one - output[at])
            for at in range(units):
                both, new = carried[at] * opening[at], candidate[at]
                candidate[at] = both * (one - new * new)
                opening[at] = both * new * (one - opening[at])
            for at in range(units):
                carried[at] *= forget[at]
                forget[at] = carried[at] * last[at] * (one - forget[at])


@kernel
def adam_step(
    weights: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float, shrink: float
) -> None:
    real = weights.dtype.type
    step, kept = real(rate), real(1 - shrink)
    for at in range(len(weights)):
        value = gradient[at] + real(1e-12)  # so that an idle unit's moments never turn subnormal
        mean[at] += real(0.1) * (value - mean[at])
        square[at] += real(0.01) * (value * value - square[at])
        weights[at] = kept * weights[at] - step * mean[at] / (math.sqrt(square[at]) + real(1e-8))
