"""L-BFGS in the compact form of Byrd, Nocedal & Schnabel (1994).

An iteration reads its history twice, in single precision and on all threads. With 300,000 weights
SciPy's L-BFGS-B spends longer than the objective does, and cannot step back from an overflow.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.engine.kernels import linear
from bluejay.threads import map_blocks

Function: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""Weights to a value and its gradient. It may raise FloatingPointError far from the start."""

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
        higher = _search(function, point, direction, slope) if slope > 0 else None
        if higher is not None:
            history.add(point, higher)
            point = higher
            yield point
        elif history.slots:
            history = _History(len(start))
        else:
            return


def _search(function: Function, point: Point, direction: Floats, slope: float) -> Point | None:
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
            return trial
        else:
            best, too_short = trial, step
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
        self.rows = np.empty((2 * MEMORY, size), np.float32)
        self.slots: list[int] = []  # oldest first
        self.with_drops = np.zeros((2 * MEMORY, MEMORY))
        self.with_gradient = np.zeros(2 * MEMORY)

    def add(self, old: Point, new: Point) -> None:
        slot = self.slots.pop(0) if len(self.slots) == MEMORY else len(self.slots)
        self.slots.append(slot)
        rows = self.rows[: 2 * len(self.slots)]

        def store(a: int, b: int) -> Floats:
            linear.store_difference(rows[2 * slot, a:b], new.weights[a:b], old.weights[a:b])
            linear.store_difference(rows[2 * slot + 1, a:b], old.gradient[a:b], new.gradient[a:b])
            return linear.dot_rows(rows, a, b, 2 * slot + 1, new.gradient)

        products = np.sum(map_blocks(store, rows.shape[1], BLOCK), axis=0)
        self.with_drops[: len(rows), slot], self.with_gradient[: len(rows)] = products.T
        self.with_drops[2 * slot + 1, : len(self.slots)] = products[1::2, 0]
        if not (np.isfinite(products).all() and products[2 * slot : 2 * slot + 2, 0].min() > 0):
            self.slots = []  # the function curves upward here, so the estimate is void

    def direction(self, gradient: Floats) -> tuple[Floats, float]:
        """The estimate of the Newton step, and the slope along it."""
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
            scale = 1 / (math.sqrt(_dot(gradient, gradient)) or 1.0)
        rows, out = self.rows[: len(shares)], np.empty_like(gradient)
        slopes = map_blocks(
            lambda a, b: linear.mix_rows(rows, a, b, shares, scale, gradient, out), len(out), BLOCK
        )
        return out, sum(slopes)
