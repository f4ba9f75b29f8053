"""The routes of the Words view."""

from typing import Any

from bluejay.workbench.routes.desk import MOST_LINES, Desk, route
from bluejay.workbench.workbench import Tag


class WordRoutes(Desk):
    @route
    def words(self, tagged: bool, limit: int) -> list[dict[str, Any]]:
        return self._snapshot().words(tagged, min(limit, MOST_LINES))

    @route
    def tag_word(self, word: str, tag: dict[str, str] | None, shown: str | None = None) -> None:
        with self._workbench.lock:
            self._workbench.tag_word(word, Tag(**tag) if tag else None, shown)
            self._learning.ask()
