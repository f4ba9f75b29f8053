"""What every route has at hand."""

from collections.abc import Callable
from typing import Any

from bluejay.io.options import ReadOptions
from bluejay.workbench.learning import Learning
from bluejay.workbench.review import Review
from bluejay.workbench.snapshot import Snapshot
from bluejay.workbench.splits import LearnedSplits
from bluejay.workbench.waiting import Waiting

ROUTES: dict[str, Callable[..., Any]] = {}
MOST_LINES = 5_000


def route(method: Callable[..., Any]) -> Callable[..., Any]:
    """Answer a POST to `api/NAME`, whose JSON holds the arguments."""
    ROUTES[method.__name__] = method
    return method


class Desk:
    def __init__(self, waiting: Waiting, learning: Learning, reading: ReadOptions) -> None:
        self._waiting, self._learning, self._reading = waiting, learning, reading
        self._splits = LearnedSplits(waiting.workbench)
        self._workbench, self._review = waiting.workbench, Review(waiting.workbench)

    def _snapshot(self) -> Snapshot:
        with self._workbench.lock:
            return self._workbench.snapshot()
