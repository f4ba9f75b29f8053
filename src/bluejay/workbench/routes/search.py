"""The routes of the Search view."""

from typing import Any

from bluejay.workbench.concordance import concordance
from bluejay.workbench.routes.desk import MOST_LINES, Desk, route
from bluejay.workbench.snapshot import Query
from bluejay.workbench.workbench import Tag


class SearchRoutes(Desk):
    @route
    def search(self, limit: int, **query: Any) -> dict[str, Any]:
        return concordance(self._workbench, Query(**query), min(limit, MOST_LINES))

    @route
    def retag(self, hits: list[tuple[int, int]], tag: dict[str, str]) -> None:
        with self._workbench.lock:
            self._workbench.retag(hits, Tag(**tag))
            self._learning.ask()
