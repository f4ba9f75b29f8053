"""Running L-BFGS or EM until a budget of iterations is spent or the value stops rising."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from bluejay.data.arrays import Floats, Tables
from bluejay.engine.lbfgs import Function, ascend
from bluejay.engine.objective import Objective
from bluejay.errors import UsageError
from bluejay.progress import stage

State = TypeVar("State")

PATIENCE = 5
"""The tolerance applies to the mean gain of so many iterations, since one step may be short."""


def iterate(
    steps: Iterable[tuple[State, float]], iterations: int, tolerance: float = 0.0
) -> tuple[State, list[float]]:
    """Follow an optimizer that yields its start first. Returns its last state and its values."""
    curve: list[float] = []
    with stage("Training", iterations) as advance:
        try:
            for step in steps:
                state, value = step
                curve.append(float(value))
                if len(curve) > iterations or _settled(curve, tolerance):
                    break
                advance(1)
        except FloatingPointError as error:
            raise UsageError(f"cannot train, since {error}; try smaller cost weights") from None
    return state, curve


def _settled(curve: list[float], tolerance: float) -> bool:
    if len(curve) <= PATIENCE:
        return False
    return abs(curve[-1] - curve[-1 - PATIENCE]) < PATIENCE * tolerance * abs(curve[-1])


def maximize(
    function: Function, start: Floats, iterations: int, tolerance: float = 0.0
) -> tuple[Floats, list[float]]:
    """The weights that L-BFGS reaches, and the value before and after each iteration."""
    steps = ((point.weights, point.value) for point in ascend(function, start))
    return iterate(steps, iterations, tolerance)


def em_steps(
    objective: Objective, factors: Tables, smoothing: float = 0.0
) -> Iterator[tuple[Tables, float]]:
    """Locally normalized factors, each with its log-likelihood, from one M-step to the next."""
    while True:
        value, counts = objective.expect(factors)
        yield factors, value
        factors = objective.model.normalize(counts, smoothing)
