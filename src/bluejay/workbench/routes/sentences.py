"""The routes of the Sentences view."""

from typing import Any

import numpy as np

from bluejay.workbench import views
from bluejay.workbench.routes.desk import Desk, route


class SentenceRoutes(Desk):
    @route
    def sentence(self, number: int) -> dict[str, Any]:
        with self._workbench.lock:
            last = len(self._workbench.outline)
            return views.sentence(self._workbench, min(max(number, 1), last) - 1)

    @route
    def next(self, after: int, skipped: list[int]) -> dict[str, Any] | None:
        """The unchecked sentence to work on next. Skipped ones come when no other is left."""
        workbench = self._workbench
        with workbench.lock:
            if workbench.preferences["inOrder"]:
                unchecked = np.flatnonzero(~workbench.outline.checked).tolist()
                position = min(unchecked, key=lambda at: (at < after, at), default=None)
            elif (position := workbench.snapshot().most_useful(skipped)) is None:
                position = workbench.snapshot().most_useful(())
            return None if position is None else views.sentence(workbench, position)

    @route
    def lemmas(self, form: str) -> list[str]:
        return views.lemmas(self._snapshot(), form)

    @route
    def change(
        self,
        id: int,
        guesses: list[Any],
        action: str,
        word: int = 0,
        value: Any = None,
        trees: bool = True,
    ) -> dict[str, Any]:
        with self._workbench.lock:
            position, remark = self._workbench.change(id, guesses, action, word, value, trees)
            self._learning.ask(at_once=action in ("check", "reopen"))
            return {"sentence": views.sentence(self._workbench, position), "remark": remark}

    @route
    def progress(self) -> dict[str, Any]:
        with self._workbench.lock:
            return views.progress(self._workbench)
