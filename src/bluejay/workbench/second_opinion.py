"""Asks for the model's doubts in a process of its own, so that no edit or learning waits for it."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.pipeline.consistency.doubts import Doubt, can_be_judged
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.threads import serial_blas, using_threads
from bluejay.workbench.outline import Outline
from bluejay.workbench.process import WorkerProcess

_State = Literal["unasked", "too few", "working", "done", "failed"]


class _Placed(NamedTuple):
    """A doubt with its word's place, which outlasts edits to the sentence."""

    doubt: Doubt
    text: int
    place: float
    index_in_sentence: int
    form: str


class SecondOpinion:
    """It holds while nothing more is renamed, since the model's labels would have the old name."""

    def __init__(self, renamings: tuple[str, ...]) -> None:
        self.state: _State = "unasked"
        self.renamings, self.revision = renamings, ""
        """Those of the project when it was last asked."""
        self._placed: list[_Placed] = []
        self._starting = threading.Lock()
        self._worker: WorkerProcess | None = None

    def abandon(self) -> None:
        if self._worker:
            self._worker.close()

    def ask(self, own: LayeredText, outline: Outline, lexicon: Lexicon, revision: str) -> None:
        """Returns at once. The earlier doubts stand until the new ones are complete."""
        with self._starting:
            if self.state == "working" or (revision == self.revision and self.state != "failed"):
                return
            self.revision, self.state = revision, "working" if can_be_judged(own) else "too few"
            if self.state == "working":
                # Copies have no caches, which other threads would fill while they are pickled.
                self._worker = WorkerProcess(_Judge)
                arguments = self._worker, replace(own), outline, replace(lexicon)
                threading.Thread(target=self._work, args=arguments, daemon=True).start()

    def doubts(self, own: LayeredText, outline: Outline) -> Iterator[Doubt]:
        """Those whose words are still there."""
        for doubt, text, place, index, form in self._placed:
            row = outline.nearest(text, place)
            at = int(own.offsets[row]) + index
            if outline.texts[row] == text and at < own.offsets[row + 1] and own.form[at] == form:
                yield doubt._replace(word=at)

    def _work(
        self, worker: WorkerProcess, own: LayeredText, outline: Outline, lexicon: Lexicon
    ) -> None:
        def placed(doubt: Doubt) -> _Placed:
            row, index = (int(each[0]) for each in own.places_of([doubt.word]))
            where = int(outline.texts[row]), float(outline.places[row])
            return _Placed(doubt, *where, index, own.form[doubt.word])

        state: _State = "failed"
        try:
            with closing(worker), suppress(Refusal):
                self._placed, state = [*map(placed, worker.call("doubts", own, lexicon))], "done"
        finally:
            self.state = state


class _Judge:
    def __init__(self, tell: object) -> None:
        if hasattr(os, "nice"):
            os.nice(10)

    def doubts(self, own: LayeredText, lexicon: Lexicon) -> list[Doubt]:
        from bluejay.pipeline.consistency.judging import doubts_in  # the server needs none of it

        with using_threads(1), serial_blas():
            return list(doubts_in(own, lexicon))
