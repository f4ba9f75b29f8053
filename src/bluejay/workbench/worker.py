"""The learning process: it follows the project with a `Learner`, and sends back drafts."""

import logging
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Ints
from bluejay.data.layered_text import LayeredText
from bluejay.errors import InputError, UsageError
from bluejay.io.project.reading import ProjectReader
from bluejay.pipeline.learner import Learner
from bluejay.workbench.draft import Draft, State
from bluejay.workbench.names import on_the_page


class Worker:
    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self._project, self._settings = ProjectReader(path), settings
        self._lexicon = self._project.given_lexicon()
        self._learner: Learner | None = None
        self._state: State | None = None
        self._corpus: LayeredText | None = None

    def draft(self, state: State) -> Draft:
        given = self._sentences(state.ids)
        if self._learner is None or self._state is None or self._state.trees != state.trees:
            self._learner = Learner(
                given, trees=state.trees, glosses=True, cut=False, **self._settings
            )
        elif given is not self._corpus:
            self._learner.replace(0, given, count=len(self._learner.corpus))
        lexicon = self._lexicon.with_tag_map(state.own_tags).with_everywhere(state.word_tags)
        self._learner.lexicon = lexicon
        self._state, self._corpus = state, given
        learner = self._learner.learn()
        draft = Draft.of(state.ids, learner.corpus, lexicon, learner.priorities())
        if (glosser := learner.model.glosser) is None:
            return draft
        rows = np.flatnonzero(np.isin(state.ids, state.watched))
        found = {int(state.ids[row]): glosser.alternatives(given.take([row])) for row in rows}
        return replace(draft, alternatives=found)

    def model(self) -> bytes:
        assert self._learner is not None
        with tempfile.TemporaryDirectory() as folder:
            self._learner.model.save(path := Path(folder, "model"))
            return path.read_bytes()

    def _sentences(self, ids: Ints) -> LayeredText:
        """Only the versions that are new are read."""
        if self._corpus is None or self._state is None:
            return self._project.corpus(ids.tolist())
        if np.array_equal(ids, self._state.ids):
            return self._corpus
        new = np.setdiff1d(ids, self._state.ids)
        corpora = [self._corpus, *([self._project.corpus(new.tolist())] if len(new) else [])]
        known = np.concatenate([self._state.ids, new])
        order = np.argsort(known)
        return LayeredText.join(corpora).take(order[np.searchsorted(known[order], ids)])


def serve(pipe: Connection, path: Path, settings: Mapping[str, Any]) -> None:
    """Answer each `State` with a draft, and None with the model."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops this process
    threading.Thread(target=_end_with_server, daemon=True).start()
    logging.getLogger("bluejay").addHandler(logging.NullHandler())  # its notes are for commands

    @contextmanager
    def report(title: str, total: int | None) -> Iterator[progress.Advance]:
        pipe.send(("stage", title))
        yield lambda steps: None

    try:
        worker = Worker(path, settings)
        with progress.listening(report):
            while True:
                state = pipe.recv()
                pipe.send(("done", worker.draft(state) if state else worker.model()))
    except (EOFError, BrokenPipeError):
        pass
    except (InputError, UsageError) as error:
        pipe.send(("failed", error.worded(on_the_page)))
    except (OSError, MemoryError) as error:
        pipe.send(("failed", str(error) or "out of memory"))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
