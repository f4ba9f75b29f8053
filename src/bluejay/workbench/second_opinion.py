"""Asks for the model's doubts in a process of its own, so that no edit or learning waits for it."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Literal, NamedTuple

from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.pipeline.consistency.doubts import Doubt, can_be_judged
from bluejay.threads import serial_blas, using_threads
from bluejay.workbench.outline import Outline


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
        self.state: Literal["unasked", "too few", "working", "done", "failed"] = "unasked"
        self.renamings, self.revision = renamings, ""
        """Those of the project when it was last asked."""
        self._placed: list[_Placed] = []
        self._starting, self._is_wanted = threading.Lock(), True

    def abandon(self) -> None:
        self._is_wanted = False

    def ask(self, own: LayeredText, outline: Outline, lexicon: Lexicon, revision: str) -> None:
        """Returns at once. The earlier doubts stand until the new ones are complete."""
        with self._starting:
            if self.state == "working" or (revision == self.revision and self.state != "failed"):
                return
            self.revision, self.state = revision, "working" if can_be_judged(own) else "too few"
            if self.state == "working":
                # Copies have no caches, which other threads would fill while they are pickled.
                arguments = replace(own), outline, replace(lexicon)
                threading.Thread(target=self._work, args=arguments, daemon=True).start()

    def doubts(self, own: LayeredText, outline: Outline) -> Iterator[Doubt]:
        """Those whose words are still there."""
        for doubt, text, place, index, form in self._placed:
            row = outline.nearest(text, place)
            at = int(own.offsets[row]) + index
            if outline.texts[row] == text and at < own.offsets[row + 1] and own.form[at] == form:
                yield doubt._replace(word=at)

    def _work(self, own: LayeredText, outline: Outline, lexicon: Lexicon) -> None:
        context, placed = multiprocessing.get_context("spawn"), []
        pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=[far_end], daemon=True)
        try:
            with closing(far_end):
                process.start()
            with closing(pipe):
                pipe.send((own, lexicon))
                for doubt in iter(pipe.recv, None):
                    if not self._is_wanted:
                        process.kill()
                        break
                    row, index = (int(each[0]) for each in own.places_of([doubt.word]))
                    where = int(outline.texts[row]), float(outline.places[row])
                    placed.append(_Placed(doubt, *where, index, own.form[doubt.word]))
            process.join()
            self._placed, self.state = placed, "done"
        except Exception as error:
            self.state = "failed"
            if not isinstance(error, EOFError | OSError):  # those only say that its process ended
                raise


def _serve(pipe: Connection) -> None:
    """Each doubt is sent as it is found, which also ends this process if the server is gone."""
    from bluejay.pipeline.consistency.judging import doubts_in  # the server needs none of it

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.getLogger("bluejay").addHandler(logging.NullHandler())
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, BrokenPipeError), using_threads(1), serial_blas():
        for doubt in doubts_in(*pipe.recv()):
            pipe.send(doubt)
        pipe.send(None)
