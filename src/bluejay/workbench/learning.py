"""The server's side of learning: when to learn, and what the page is told about it.

A whole round learns anew and redrafts everything, which takes seconds or minutes. Beside it, quick
rounds bring the last model up to date and redraft only the watched sentences.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bluejay.data.arrays import first_rows
from bluejay.data.lexicon import Lexicon
from bluejay.io.project.database import StorageError
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.process import WorkerProcess
from bluejay.workbench.rounds import Learned, State
from bluejay.workbench.workbench import Workbench

log = logging.getLogger(__name__)

MOST_WATCHED_WORDS = 600
USEFUL_WATCHED = 2
"""So many of the most useful sentences are watched too, since one of them may come next."""
OPENING_WORDS = 6_000
"""A project of over three times as many gets its first guesses from these."""
LONGEST_PAUSE = 3
SECONDS_BETWEEN_CACHING = 30


class Learning:
    def __init__(self, workbench: Workbench, settings: Mapping[str, Any]) -> None:
        self._workbench, arguments = workbench, (workbench.project.path, settings)
        self._worker = WorkerProcess(_worker, *arguments)
        self._quick_worker = WorkerProcess(_quick_worker, *arguments)
        self._change = threading.Condition()
        """It guards what follows. Whoever also takes the workbench's lock takes that first."""
        self._asked = self._answered = self._drafted = 0
        """Calls of `ask`: all, those that a whole round has tried, and those in its draft."""
        self._asked_at = 0.0
        self._learned: Learned | None = None
        self._watched: list[int] = []
        self._fresh: set[int] = set()
        """The positions that were redrafted since the last edit and the last model."""
        self._closed = False
        self._stage: str | None = None
        self._failures: dict[WorkerProcess, str] = {}

        self._lexicon: tuple[int, Lexicon | None] = 0, None
        self._renamings: object = None
        self._learned_renamings: object = None
        """A model keeps its tags' old names, so only a whole round reflects a renaming."""
        self._turn = threading.Lock()
        """Held for a whole round."""
        self._opened: Learned | None = None
        """What the quick worker has."""
        self._uncached: bytes | None = None
        self._cached_at = -float("inf")
        loops = self._whole_rounds, self._quick_rounds
        self._threads = [threading.Thread(target=loop, daemon=True) for loop in loops]
        for thread in self._threads:
            thread.start()

    def status(self) -> dict[str, Any]:
        """`onScreen` says that the watched sentences reflect every edit, whatever the rest do."""
        with self._change:
            is_due, is_current = self._is_redraft_due(), self._answered == self._asked
            state = "current" if is_current else "waiting"
            if self._stage is not None or is_due:
                state = "learning"
            if failure := self._stage is None and next(iter(self._failures.values()), None):
                state = "failed"
            is_quick = bool(self._learned and self._watched)
            is_quick &= self._learned_renamings == self._renamings
            on_screen = (is_current or is_quick) and not is_due and not self._failures
            return {"state": state, "detail": self._stage or failure or None, "onScreen": on_screen}

    def ask(self) -> None:
        """The project has changed."""
        with self._change:
            self._asked, self._asked_at, self._fresh = self._asked + 1, time.monotonic(), set()
            self._change.notify_all()

    def watch(self, positions: Iterable[int]) -> None:
        """These sentences are on screen or come next, the most urgent first."""
        rows, outline = np.fromiter(dict.fromkeys(positions), int), self._workbench.outline
        watched = first_rows(rows[rows < len(outline)], outline.words, MOST_WATCHED_WORDS)
        with self._change:
            self._watched = watched.tolist()
            self._change.notify_all()

    def model(self) -> bytes:
        """The file of a model that has learned from every edit so far."""
        with self._turn:
            if self._answered != self._asked or self._worker in self._failures:
                self._whole_round()
            if failure := self._failures.get(self._worker):
                raise Refusal(f"There is no model, since learning failed: {failure}.")
            return self._worker.call("model")

    def close(self) -> None:
        with self._change:
            self._closed = True
            self._change.notify_all()
        self._worker.close()
        self._quick_worker.close()
        for thread in self._threads:
            thread.join()
        self._cache()

    def _wait(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """False once it is closed."""
        with self._change:
            self._change.wait_for(lambda: self._closed or condition(), seconds)
            return not self._closed

    def _state(self) -> State:
        workbench = self._workbench
        if self._lexicon[1] is not workbench.lexicon:
            self._lexicon = self._lexicon[0] + 1, workbench.lexicon
            self._renamings = workbench.project.renamings()
        trees = workbench.preferences["trees"]
        return State(workbench.outline.ids, trees, self._lexicon[0], self._asked)

    def _failed(self, worker: WorkerProcess, error: Exception) -> None:
        with self._change:
            self._failures[worker] = str(error)
        if not self._closed:
            log.warning("Learning stopped: %s", error)

    def _whole_rounds(self) -> None:
        """One starts at a pause in the edits, or else after as long as the last one took."""
        took = 0.0
        while self._wait(lambda: self._answered != self._asked):
            latest, pause = time.monotonic() + took, min(took / 5, LONGEST_PAUSE)
            while (left := min(self._asked_at + pause, latest) - time.monotonic()) > 0:
                if not self._wait(lambda: False, left):
                    return
            with self._turn:
                start = time.monotonic()
                self._whole_round()
                took = time.monotonic() - start

    def _whole_round(self) -> None:
        workbench, call, asked = self._workbench, self._worker.call, self._asked
        try:
            with workbench.lock:
                state, lengths, self._stage = self._state(), workbench.outline.words, ""
                asked, take = state.asked, partial(self._take, self._renamings)
            if not workbench.latest.whole and lengths.sum() > 3 * OPENING_WORDS:
                size = len(first_rows(np.arange(len(lengths)), lengths, OPENING_WORDS))
                take(call("learn_opening", state, size, told=take))
            take(call("learn", state, told=take), asked)
            self._uncached = call("draft_to_keep")
            with self._change:
                self._failures.pop(self._worker, None)
        except (Refusal, StorageError) as error:
            self._failed(self._worker, error)
        finally:
            with self._change:
                self._stage, self._answered = None, asked
        if time.monotonic() - self._cached_at > SECONDS_BETWEEN_CACHING:
            self._cache()

    def _take(self, renamings: object, news: Learned | str, asked: int = 0) -> None:
        if isinstance(news, str):
            self._stage = news
            return
        with self._workbench.lock, self._change:
            if news.draft:
                self._workbench.take_draft(replace(news.draft, asked=asked))
            self._learned, self._drafted, self._fresh = news._replace(draft=None), asked, set()
            self._learned_renamings = renamings
            self._failures.pop(self._quick_worker, None)
            self._change.notify_all()

    def _is_redraft_due(self) -> bool:
        """A whole draft lacks only the alternatives."""
        learned = self._learned
        if learned is None or (self._drafted == self._asked and not learned.has_glosser):
            return False
        return self._quick_worker not in self._failures and not self._fresh >= {*self._watched}

    def _quick_rounds(self) -> None:
        if self._wait(lambda: self._watched):
            with suppress(EOFError, OSError):  # the first call will say so
                self._quick_worker.start()  # it takes a while, and is needed at the first edit
        while self._wait(self._is_redraft_due):
            try:
                self._quick_round()
            except (Refusal, StorageError) as error:
                self._opened = None
                self._failed(self._quick_worker, error)

    def _quick_round(self) -> None:
        workbench = self._workbench
        if (learned := self._learned) and learned is not self._opened:
            self._quick_worker.call("start_from", learned.model)
            self._opened = learned
        with workbench.lock:
            snapshot = workbench.snapshot()
            with self._change:
                state, fresh, watched = self._state(), self._fresh, self._watched
        wanted = {*watched, *snapshot.by_usefulness(USEFUL_WATCHED)} - fresh
        positions = np.array(sorted(at for at in wanted if at < len(state.ids)), int)
        ids, call = state.ids[positions], self._quick_worker.call
        draft = call("redraft", state, ids, snapshot.take(positions)) if len(ids) else None
        with workbench.lock, self._change:
            is_latest = learned is self._learned
            if draft and (is_latest or state.asked > self._drafted):
                workbench.take_draft(draft)
            fresh.update(wanted if is_latest else ())  # an edit meanwhile has begun another set

    def _cache(self) -> None:
        if data := self._uncached:
            self._uncached, self._cached_at = None, time.monotonic()
            try:
                self._workbench.cache_draft(data)
            except StorageError as error:
                log.warning("The guesses were not kept for the next start: %s", error)


def _worker(*arguments: Any) -> object:
    from bluejay.workbench.worker import Worker  # the server needs none of the annotator

    return Worker(*arguments)


def _quick_worker(*arguments: Any) -> object:
    from bluejay.workbench.worker import QuickWorker

    return QuickWorker(*arguments)
