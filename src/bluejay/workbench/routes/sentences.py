"""The routes of the Sentences view."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bluejay.workbench import changes, views
from bluejay.workbench.routes.desk import Desk, route


class SentenceRoutes(Desk):
    @route
    def sentence(self, number: int, id: int = -1) -> dict[str, Any]:
        """A version that is still current outranks the number, which another tab may have moved."""
        with self._workbench.lock:
            outline = self._workbench.outline
            if (position := int(outline.positions(id))) < 0:
                position = min(max(number, 1), len(outline)) - 1
            return self._shown(position)

    @route
    def next(self, after: int, skipped: list[int]) -> dict[str, Any] | None:
        """The unchecked sentence to work on next. Skipped ones come when no other is left."""
        with self._workbench.lock:
            position = self._next_position(after, skipped)
            return None if position is None else self._shown(position, skipped)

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
            change = changes.Change(action, word, value, trees)
            position, remark = changes.make(self._workbench, id, guesses, change)
            if action == "check":
                remark = self._splits.after_check(position)
            self._learning.ask()
            return {"sentence": views.sentence(self._workbench, position), "remark": remark}

    @route
    def progress(self) -> dict[str, Any]:
        with self._workbench.lock:
            return views.progress(self._workbench)

    def _shown(self, position: int, skipped: Sequence[int] = ()) -> dict[str, Any]:
        """Learning renews its guesses first, and those of the sentence that would come next."""
        id = int(self._workbench.outline.ids[position])
        following = self._next_position(position + 1, [*skipped, id])
        self._learning.watch([position] if following is None else [position, following])
        return views.sentence(self._workbench, position)

    def _next_position(self, after: int, skipped: Sequence[int]) -> int | None:
        workbench = self._workbench
        if workbench.preferences["inOrder"]:
            unchecked = np.flatnonzero(~workbench.outline.checked)
            ahead = np.append(unchecked[unchecked >= after], unchecked)
            return int(ahead[0]) if len(ahead) else None
        position = workbench.snapshot().most_useful(skipped)
        return workbench.snapshot().most_useful(()) if position is None else position
