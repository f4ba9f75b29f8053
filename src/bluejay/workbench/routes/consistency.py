"""The routes of the Consistency view."""

from typing import Any

from bluejay.workbench.consistency import Survey
from bluejay.workbench.routes.desk import MOST_LINES, Desk, route

FIRST_USES = 2


class ConsistencyRoutes(Desk):
    _last_survey: Survey | None = None

    @route
    def inconsistencies(self, which: str, limit: int, ask: bool = False) -> dict[str, Any]:
        survey = self._survey()
        if ask or survey.opinion.state == "unasked":
            survey.ask_the_model()
        state, lists = survey.opinion.state, survey.lists()  # first, so that "done" has its doubts
        return {
            "found": [
                survey.shown(one, FIRST_USES) for one in lists[which][: min(limit, MOST_LINES)]
            ],
            "counts": {name: len(found) for name, found in lists.items()},
            "likely": sum(one.is_likely for one in lists[which]),
            "opinion": state,
            "isOutdated": survey.opinion.revision != survey.revision,
        }

    @route
    def second_opinion(self) -> str:
        return self._survey().opinion.state

    @route
    def inconsistency(self, key: str, seal: str, uses: int) -> dict[str, Any]:
        survey = self._survey()
        return survey.shown(survey.find(key, seal), min(uses, MOST_LINES))

    @route
    def mend(self, key: str, seal: str, chosen: int) -> None:
        with self._workbench.lock:
            survey = self._survey()
            survey.mend(self._workbench, survey.find(key, seal), chosen)
            self._learning.ask()

    @route
    def dismiss(self, key: str, subject: str, is_intended: bool = True) -> None:
        verb = "dismissing" if is_intended else "restoring"
        with (
            self._workbench.lock,
            self._workbench.edit(f"{verb} the finding on “{subject}”") as edit,
        ):
            edit.remove("dismissals", "finding", key)
            if is_intended:
                edit.add("dismissals", finding=key)

    def _survey(self) -> Survey:
        with self._workbench.lock:
            if not self._last_survey or self._last_survey.revision != self._workbench.revision:
                self._last_survey = Survey(self._workbench, self._last_survey)
            return self._last_survey
