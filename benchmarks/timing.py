"""Timing several contenders side by side."""

import statistics
import time
from collections.abc import Callable, Mapping


def median_seconds(
    contenders: Mapping[str, Callable[[], object]],
    runs: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Each contender's median time. They take turns, so a busy spell slows them all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(runs):
        for name, contender in contenders.items():
            start = clock()
            contender()
            seconds[name].append(clock() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}
