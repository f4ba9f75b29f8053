"""The routes of the Files and Review views."""

from dataclasses import replace
from typing import Any

from bluejay.pipeline.projects.offers import Offer, chosen, is_unicode
from bluejay.workbench import exports, previews, views
from bluejay.workbench.glossary_export import exported_glossary
from bluejay.workbench.routes.desk import Desk, route
from bluejay.workbench.waiting import Choice

GLOSSARIES = {"glossary": ".xlsx", "glossary-lift": ".lift"}


class FileRoutes(Desk):
    @route
    def export(self, what: str) -> bytes:
        if what == "model":
            return self._learning.model()
        if what == "lexicon":
            return exports.lexicon(self._snapshot())
        if what in GLOSSARIES:
            return exported_glossary(self._workbench.project.path, GLOSSARIES[what])
        write = {"all": exports.all_sentences, "checked": exports.checked_sentences}[what]
        return write(self._workbench.project.path, self._snapshot())

    @route
    def files(self) -> dict[str, Any]:
        with self._workbench.lock:
            return views.files(self._workbench)

    @route
    def write_back(self, reading: int, clean: bool) -> dict[str, Any]:
        return exports.written_back(self._workbench, reading, clean)

    def upload(
        self,
        data: bytes,
        name: str,
        encoding: str = "",
        tiers: str = "",
        modified: str = "",
        colleague: str = "",
        version_of: str = "",
    ) -> dict[str, Any] | None:
        """Its request holds the file's own bytes, and no JSON. None if the file has to wait."""
        encoding = "" if is_unicode(data) else encoding  # the box is for all the chosen files
        options = replace(
            self._reading, input_format=None, encoding=encoding or None, tiers=tiers or None
        )
        when = float(modified) if modified else None
        offer = Offer(name or "text", data, when, chosen(options), is_colleagues=bool(colleague))
        offer = replace(offer, version_of=int(version_of) if version_of else None)
        if not (added := self._waiting.offer(offer)):
            return None
        with self._workbench.lock:
            remark = self._splits.apply()
        self._learning.ask()
        return {
            "sentences": added.added[0][1],
            "format": added.description,
            "warnings": [*added.remarks, *[remark] * bool(remark)],
        }

    @route
    def read_again(self, reading: int, encoding: str, tiers: str) -> None:
        self._waiting.read_again(reading, {"encoding": encoding or None, "tiers": tiers or None})

    @route
    def remove(self, text: int) -> None:
        self._waiting.remove(text)

    @route
    def proposal(self) -> dict[str, Any] | None:
        """The one whose turn it is."""
        first = self._waiting.first()
        return first and previews.preview(*first)

    @route
    def decide(self, number: int, basis: str, choice: Choice) -> None:
        self._waiting.decide(number, basis, choice)
        if choice != "decline":
            with self._workbench.lock:
                self._splits.after_update()
            self._learning.ask()

    @route
    def review(self, at: int) -> dict[str, Any]:
        with self._workbench.lock:
            return self._review.view(at)

    @route
    def settle(self, id: int, which: str, take: bool) -> None:
        with self._workbench.lock:
            self._review.settle(id, which, take)
            self._learning.ask()
