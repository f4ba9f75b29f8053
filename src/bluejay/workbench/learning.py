"""The server's side of learning: when to learn, and what the page is told about it."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from bluejay.io.project.database import StorageError
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.draft import Draft, State
from bluejay.workbench.workbench import Workbench

log = logging.getLogger(__name__)

PAUSE_SECONDS = 8
"""After an edit within a sentence more will follow, and then a check that should not wait."""
SECONDS_BETWEEN_CACHING = 30


class Learning:
    """Learns in another process, so that it shares not even Python's lock with an edit."""

    def __init__(self, workbench: Workbench, settings: Mapping[str, Any]) -> None:
        self._workbench, self._settings = workbench, settings
        self._turns = ThreadPoolExecutor(1, "learning")
        self._timer: threading.Timer | None = None
        self._process: BaseProcess | None = None
        self._asked = self._answered = 0
        self._closed = False
        self._stage: str | None = None
        self._failure: str | None = None
        self._uncached: Draft | None = None
        self._cached_at = -float("inf")
        self._watched: list[int] = []

    def status(self) -> dict[str, Any]:
        state = "current" if self._answered == self._asked else "waiting"
        if self._stage is not None or self._failure:
            state = "learning" if self._stage is not None else "failed"
        return {"state": state, "detail": self._stage or self._failure}

    def ask(self, *, at_once: bool = True) -> None:
        """Learn from the project as it will be when the process is next free."""
        self._asked += 1
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(0 if at_once else PAUSE_SECONDS, self._enqueue)
        self._timer.daemon = True
        self._timer.start()

    def watch(self, positions: Iterable[int]) -> None:
        """These sentences are on screen or come next, so their guesses are renewed first."""
        self._watched = list(positions)

    def model(self) -> bytes:
        """The file of a model that has learned from every edit so far."""

        def learn_and_save() -> bytes:
            self._learn()
            if self._failure:
                raise Refusal(f"There is no model, since learning failed: {self._failure}.")
            return self._call(None)

        return self._turns.submit(learn_and_save).result()

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.kill()
        self._turns.shutdown(cancel_futures=True)
        self._stop_process()
        self._cache()

    def _enqueue(self) -> None:
        if not self._closed:
            self._turns.submit(self._learn)

    def _learn(self) -> None:
        workbench = self._workbench
        if self._answered == self._asked and not self._failure:
            return
        self._stage, asked = "", self._asked
        try:
            with workbench.lock:
                tags = workbench.lexicon.everywhere, workbench.project.own_tags()
                ids = workbench.outline.ids
                watched = [int(ids[at]) for at in self._watched if at < len(ids)]
                state = State(ids, *tags, workbench.preferences["trees"], watched)
            draft = self._call(state)
            with workbench.lock:
                workbench.take_draft(draft)
            self._uncached, self._failure = draft, None
        except (Refusal, StorageError) as error:
            self._failure = str(error)
            if not self._closed:
                log.warning("Learning stopped: %s", error)
        finally:
            self._stage, self._answered = None, asked
        if time.monotonic() - self._cached_at > SECONDS_BETWEEN_CACHING:
            self._cache()

    def _call(self, request: object) -> Any:
        try:
            pipe = self._started()
            pipe.send(request)
            while (answer := pipe.recv())[0] == "stage":
                self._stage = answer[1]
        except (EOFError, OSError):
            answer = "failed", "its process ended; the terminal may say why"
        if answer[0] == "failed":
            self._stop_process()
            raise Refusal(answer[1])
        return answer[1]

    def _started(self) -> Connection:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            arguments = far_end, self._workbench.project.path, self._settings
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            self._process = process
            far_end.close()
        if self._closed:
            raise EOFError
        return self._pipe

    def _stop_process(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _cache(self) -> None:
        if draft := self._uncached:
            self._uncached, self._cached_at = None, time.monotonic()
            try:
                self._workbench.cache_draft(draft.to_bytes())
            except StorageError as error:
                log.warning("The guesses were not kept for the next start: %s", error)


def _serve(pipe: Connection, path: Path, settings: Mapping[str, Any]) -> None:
    from bluejay.workbench.worker import serve  # the server needs none of the annotator

    serve(pipe, path, settings)
