"""L-BFGS in the compact form of Byrd, Nocedal & Schnabel (1994).

An iteration reads its history twice, in single precision and on all threads. With 300,000 weights
SciPy's L-BFGS-B spends longer than the objective does, and cannot step back from an overflow.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.engine.kernels import linear
from bluejay.engine.kernels.history import VECTOR, mix_direction, record_step
from bluejay.engine.kernels.vectors import aligned_table
from bluejay.threads import map_blocks

Function: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""Weights to a value and its gradient. It may raise FloatingPointError far from the start."""

Result = TypeVar("Result")

MEMORY = 10
BLOCK = 80_000
SUFFICIENT_GAIN, FLATTENING = 1e-4, 0.9
MOST_TRIALS = 30


class Point(NamedTuple):
    weights: Floats
    value: float
    gradient: Floats


def ascend(function: Function, start: Floats) -> Iterator[Point]:
    """Yield the start and then ever higher points, until none can be found."""
    point = Point(start, *function(start))
    history = _History(len(start))
    yield point
    while True:
        direction, slope = history.direction(point.gradient)
        found = _search(function, point, direction, slope) if slope > 0 else None
        if found is not None:
            length, higher = found
            history.add(length, point.gradient, higher.gradient)
            point = higher
            yield point
        elif history.slots:
            history = _History(len(start))
        else:
            return


def _search(
    function: Function, point: Point, direction: Floats, slope: float
) -> tuple[float, Point] | None:
    """A step that meets the weak Wolfe conditions, or failing that any step that gains enough."""
    step, too_short, too_long, best = 1.0, 0.0, math.inf, None
    for _ in range(MOST_TRIALS):
        weights = add_scaled(np.empty_like(point.weights), point.weights, step, direction)
        try:
            trial = Point(weights, *function(weights))
            gain, new_slope = trial.value - point.value, _dot(trial.gradient, direction)
        except FloatingPointError:
            gain = new_slope = math.nan
        if not (math.isfinite(gain + new_slope) and gain >= SUFFICIENT_GAIN * step * slope):
            if best is not None:
                return best
            too_long = step
            peak = slope * step**2 / (2 * (slope * step - gain)) if math.isfinite(gain) else 0.0
            step = min(max(peak, 0.1 * step), 0.5 * step)
        elif new_slope <= FLATTENING * slope or too_long < math.inf:
            return step, trial
        else:
            best, too_short = (step, trial), step
            step = 4 * too_short
    return best


def add_scaled(out: Floats, base: Floats, scale: float, other: Floats) -> Floats:
    """``out = base + scale * other``, on all threads."""
    map_blocks(
        lambda a, b: linear.add_scaled(out[a:b], base[a:b], scale, other[a:b]), len(out), BLOCK
    )
    return out


def _dot(left: Floats, right: Floats) -> float:
    return sum(map_blocks(lambda a, b: linear.dot(left[a:b], right[a:b]), len(left), BLOCK))


class _History:
    """The last steps (even rows), how each lowered the gradient (odd rows), and their products."""

    def __init__(self, size: int) -> None:
        self.rows = aligned_table(2 * MEMORY, size + -size % VECTOR, np.float32)
        self.rows[:, size:] = 0
        self.slots: list[int] = []  # oldest first
        self.with_drops = np.zeros((2 * MEMORY, MEMORY))
        self.with_gradient = np.zeros(2 * MEMORY)

    @property
    def _next_slot(self) -> int:
        return self.slots[0] if len(self.slots) == MEMORY else len(self.slots)

    def _in_blocks(self, function: Callable[[int, int], Result]) -> list[Result]:
        return map_blocks(function, self.rows.shape[1] // VECTOR, BLOCK // VECTOR)

    def add(self, length: float, before: Floats, after: Floats) -> None:
        """A step of some length in the last direction, and the gradients at its ends."""
        slot = self._next_slot
        self.slots = [*self.slots, slot][-MEMORY:]
        rows = self.rows[: 2 * len(self.slots)]
        parts = self._in_blocks(
            lambda a, b: record_step(rows, a, b, 2 * slot, length, before, after)
        )
        products = np.sum(parts, axis=0)
        self.with_drops[: len(rows), slot], self.with_gradient[: len(rows)] = products.T
        self.with_drops[2 * slot + 1, : len(self.slots)] = products[1::2, 0]
        if not (np.isfinite(products).all() and products[2 * slot : 2 * slot + 2, 0].min() > 0):
            self.slots = []  # the function curves upward here, so the estimate is void

    def direction(self, gradient: Floats) -> tuple[Floats, float]:
        """The estimate of the Newton step, and the slope along it. It replaces the oldest step."""
        shares = np.zeros(2 * len(self.slots))
        if self.slots:
            slots = np.array(self.slots)
            steps, drops = 2 * slots, 2 * slots + 1
            curvatures = np.triu(self.with_drops[steps][:, slots])
            overlaps = self.with_drops[drops][:, slots]
            scale = curvatures[-1, -1] / overlaps[-1, -1]
            inner = np.linalg.solve(curvatures, self.with_gradient[steps])
            rest = curvatures.diagonal() * inner
            rest += scale * (overlaps @ inner - self.with_gradient[drops])
            shares[steps], shares[drops] = np.linalg.solve(curvatures.T, rest), -scale * inner
        else:
            scale = 1 / (math.sqrt(np.square(gradient).sum()) or 1.0)
        with np.errstate(over="ignore"):  # the slope tells of it
            row, single = 2 * self._next_slot, shares.astype(np.float32)
        slopes = self._in_blocks(
            lambda a, b: mix_direction(self.rows, a, b, row, single, scale, gradient)
        )
        return self.rows[row, : len(gradient)], sum(slopes)
