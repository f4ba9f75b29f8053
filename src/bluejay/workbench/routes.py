"""What the page can ask for. The routes are internal: a release may change any of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bluejay.io.options import ReadOptions
from bluejay.pipeline.projects.offers import Offer, chosen, is_unicode
from bluejay.workbench import exports, previews, views
from bluejay.workbench.learning import Learning
from bluejay.workbench.review import Review
from bluejay.workbench.snapshot import Query, Snapshot
from bluejay.workbench.waiting import Choice, Waiting
from bluejay.workbench.workbench import Tag

ROUTES: dict[str, Callable[..., Any]] = {}
MOST_LINES = 5_000


def route(method: Callable[..., Any]) -> Callable[..., Any]:
    """Answer a POST to `api/NAME`, whose JSON holds the arguments."""
    ROUTES[method.__name__] = method
    return method


class Routes:
    def __init__(self, waiting: Waiting, learning: Learning, reading: ReadOptions) -> None:
        self._waiting, self._learning, self._reading = waiting, learning, reading
        self._workbench, self._review = waiting.workbench, Review(waiting.workbench)

    @route
    def status(self) -> dict[str, Any]:
        learning = self._learning.status()  # first, so that "current" implies the latest draft
        with self._workbench.lock:
            more = {"learning": learning, "waiting": len(self._waiting), **self._review.counts()}
            return views.status(self._workbench) | more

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
    def search(self, limit: int, **query: Any) -> dict[str, Any]:
        return views.concordance(self._workbench, Query(**query), min(limit, MOST_LINES))

    @route
    def words(self, tagged: bool, limit: int) -> list[dict[str, Any]]:
        return self._snapshot().words(tagged, min(limit, MOST_LINES))

    @route
    def labels(self) -> dict[str, Any]:
        return views.labels(self._snapshot())

    @route
    def lemmas(self, form: str) -> list[str]:
        return views.lemmas(self._snapshot(), form)

    @route
    def progress(self) -> dict[str, Any]:
        with self._workbench.lock:
            return views.progress(self._workbench)

    @route
    def change(
        self, id: int, guesses: list[Any], action: str, word: int = 0, value: Any = None
    ) -> dict[str, Any]:
        with self._workbench.lock:
            position, remark = self._workbench.change(id, guesses, action, word, value)
            self._learning.ask(at_once=action in ("check", "reopen"))
            return {"sentence": views.sentence(self._workbench, position), "remark": remark}

    @route
    def retag(self, hits: list[tuple[int, int]], tag: dict[str, str]) -> None:
        with self._workbench.lock:
            self._workbench.retag(hits, Tag(**tag))
            self._learning.ask()

    @route
    def tag_word(self, word: str, tag: dict[str, str] | None, shown: str | None = None) -> None:
        with self._workbench.lock:
            self._workbench.tag_word(word, Tag(**tag) if tag else None, shown)
            self._learning.ask()

    @route
    def step(self, back: bool, position: int) -> dict[str, Any]:
        with self._workbench.lock:
            description, changed = self._workbench.step(back, position)
            self._learning.ask(at_once=changed is None)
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

    @route
    def export(self, what: str) -> bytes:
        if what == "model":
            return self._learning.model()
        if what == "lexicon":
            return exports.lexicon(self._snapshot())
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
        self.learn()
        return {
            "sentences": added.added[0][1],
            "format": added.description,
            "warnings": added.remarks,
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
            self.learn()

    @route
    def review(self, at: int) -> dict[str, Any]:
        with self._workbench.lock:
            return self._review.view(at)

    @route
    def settle(self, id: int, which: str, take: bool) -> None:
        with self._workbench.lock:
            self._review.settle(id, which, take)
            self._learning.ask(at_once=False)

    def _snapshot(self) -> Snapshot:
        with self._workbench.lock:
            return self._workbench.snapshot()
