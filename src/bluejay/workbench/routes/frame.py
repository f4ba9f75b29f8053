"""The routes that every view uses."""

from typing import Any

from bluejay.workbench import views
from bluejay.workbench.routes.desk import Desk, route


class FrameRoutes(Desk):
    @route
    def status(self) -> dict[str, Any]:
        learning = self._learning.status()  # first, so that "current" implies the latest draft
        with self._workbench.lock:
            more = {"learning": learning, "waiting": len(self._waiting), **self._review.counts()}
            return views.status(self._workbench) | more

    @route
    def labels(self) -> dict[str, Any]:
        return views.labels(self._snapshot())

    @route
    def step(self, back: bool, revision: str) -> dict[str, Any]:
        with self._workbench.lock:
            description, changed = self._workbench.step(back, revision)
            self._learning.ask()
        return {"description": description, "number": None if changed is None else changed + 1}

    @route
    def prefer(self, **choices: bool) -> None:
        with self._workbench.lock:
            self._workbench.prefer(choices)
            if "trees" in choices:
                self._learning.ask()

    @route
    def learn(self) -> None:
        with self._workbench.lock:
            self._learning.ask()
