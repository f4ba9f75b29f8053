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
from bluejay.annotator.learner import Learner
from bluejay.data import provenance
from bluejay.data.arrays import Ints
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError, UsageError, naming_flags
from bluejay.io.project.reading import ProjectReader, with_own_tags, with_word_tags
from bluejay.web.workbench.draft import Draft, State, given_tags, spellings


class Worker:
    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self._project, self._settings = ProjectReader(path), settings
        self._lexicon = self._project.given_lexicon()
        self._learner: Learner | None = None
        self._state: State | None = None
        self._corpus: Corpus | None = None

    def draft(self, state: State) -> Draft:
        given, lexicon = self._sentences(state.ids), with_own_tags(self._lexicon, state.own_tags)
        if self._learner is None or self._state is None or self._state.trees != state.trees:
            self._learner = Learner(given, trees=state.trees, **self._settings)
        elif given is not self._corpus:
            self._learner.update(given)
        entries = {**lexicon.entries, **{word: (tag,) for word, tag in state.word_tags.items()}}
        listed = replace(lexicon, entries=entries)
        self._learner.lexicon = None if listed == Lexicon({}) else listed
        self._state, self._corpus = state, given

        guessed = self._learner.learn().corpus
        tag_confidence, head_confidence = (
            np.nan_to_num(provenance.confidence(guessed, of), nan=1).astype(np.float32)
            for of in ("tag", "head")
        )
        columns = {name: getattr(guessed, name) for name in provenance.LABELS}
        tagged = with_word_tags(given, state.word_tags, lexicon)
        for name in provenance.TAGS:
            settled = tagged.upos.annotated & ~given.upos.annotated
            columns[name] = getattr(tagged, name).where(settled, columns[name])
        tag_confidence[tagged.upos.annotated] = 1
        given_tag, only_xpos = given_tags(given)
        return Draft(
            ids=state.ids,
            offsets=given.offsets,
            usefulness=self._learner.priorities(),
            given_tag=given_tag,
            only_xpos=only_xpos,
            tag_confidence=tag_confidence,
            head_confidence=head_confidence,
            columns=columns | spellings(given.form, lexicon),
            word_tags=dict(state.word_tags),
        )

    def model(self) -> bytes:
        assert self._learner is not None
        with tempfile.TemporaryDirectory() as folder:
            self._learner.model.save(path := Path(folder, "model"))
            return path.read_bytes()

    def _sentences(self, ids: Ints) -> Corpus:
        """Only the versions that are new are read."""
        if self._corpus is None or self._state is None:
            return self._project.corpus(ids.tolist())
        if np.array_equal(ids, self._state.ids):
            return self._corpus
        new = np.setdiff1d(ids, self._state.ids)
        corpora = [self._corpus, *([self._project.corpus(new.tolist())] if len(new) else [])]
        known = np.concatenate([self._state.ids, new])
        order = np.argsort(known)
        return Corpus.join(corpora).take(order[np.searchsorted(known[order], ids)])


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
        with progress.listening(report), naming_flags():
            while True:
                state = pipe.recv()
                pipe.send(("done", worker.draft(state).to_bytes() if state else worker.model()))
    except (EOFError, BrokenPipeError):
        pass
    except (InputError, UsageError, OSError, MemoryError) as error:
        pipe.send(("failed", str(error) or "out of memory"))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
