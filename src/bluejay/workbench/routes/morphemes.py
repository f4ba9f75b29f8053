"""The routes of the Morphemes view."""

from collections.abc import Mapping
from typing import Any

from bluejay.data.renaming.kinds import Renaming
from bluejay.pipeline.editing.renaming import label_renaming, morpheme_renaming, tag_renaming
from bluejay.workbench.morpheme_export import exported_morphemes
from bluejay.workbench.morpheme_lists import MorphemeLists
from bluejay.workbench.renaming import RenamingPlan
from bluejay.workbench.routes.desk import MOST_LINES, Desk, route


class MorphemeRoutes(Desk):
    _last_lists: MorphemeLists | None = None

    @route
    def morpheme_list(
        self, which: str, text: str = "", order: str = "given", limit: int = MOST_LINES
    ) -> dict[str, Any]:
        rows = self._morpheme_lists().rows(which, text, order)
        return {"total": len(rows), "rows": rows[: min(limit, MOST_LINES)]}

    @route
    def merge_partners(self, which: str, kind: str | None) -> list[dict[str, Any]]:
        rows = self._morpheme_lists().rows(which, "", "given")
        return rows if kind is None else [row for row in rows if row["kind"] == kind]

    @route
    def preview_renaming(self, wanted: Mapping[str, Any]) -> dict[str, Any]:
        preview = self._renaming_plan(wanted).preview()
        taken = (
            self._morpheme_lists().uses(wanted["which"], wanted["new"]) if "new" in wanted else 0
        )
        return preview | {"taken": taken}

    @route
    def rename(self, wanted: Mapping[str, Any], seal: str) -> None:
        with self._workbench.lock:
            self._renaming_plan(wanted, seal).apply(self._workbench)
            self._learning.ask()

    @route
    def export_morphemes(self, ending: str) -> bytes:
        return exported_morphemes(self._workbench.project.path, ending)

    def _morpheme_lists(self) -> MorphemeLists:
        with self._workbench.lock:
            snapshot = self._workbench.snapshot()
            if not self._last_lists or self._last_lists.snapshot is not snapshot:
                self._last_lists = MorphemeLists(snapshot, self._workbench.own_tags())
            return self._last_lists

    def _renaming_plan(self, wanted: Mapping[str, Any], seal: str | None = None) -> RenamingPlan:
        lists = self._morpheme_lists()
        renaming: Renaming
        if wanted["which"] == "labels":
            renaming = label_renaming(wanted["old"], wanted["new"], (*wanted.get("forms", ()),))
        elif wanted["which"] == "tags":
            renaming = tag_renaming(wanted["old"], wanted["new"], lists.tag_kinds)
        else:
            into = lists.entry(wanted["into"]) if wanted.get("into") else None
            renaming = morpheme_renaming(lists.entry(wanted["key"]), wanted["names"], into)
        return RenamingPlan(lists.snapshot, renaming, seal)
