"""Timing a workbench from outside, as its page sees it."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.workbench_client import Json, Session
from bluejay import Corpus

POLL_SECONDS = 0.1
"""As the page does while it waits for guesses."""


class Times(defaultdict[str, list[float]]):
    def __init__(self) -> None:
        super().__init__(list)
        self.shown = defaultdict[str, list[bool]](list)
        """Whether the guesses that came did show the edit."""

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[name].append(1000 * (time.perf_counter() - start))

    def until_on_screen(
        self,
        session: Session,
        name: str,
        edit: Callable[[], object],
        look: Callable[[], Json],
        shows: Callable[[Json], bool] | None = None,
    ) -> Json:
        """From sending an edit to having what the page then draws."""
        with self.of(name):
            edit()
            on_screen(session)
            seen = look()
        if shows:
            self.shown[name].append(shows(seen))
        return seen

    @contextmanager
    def opening(self, text: Path, look: Callable[[Session], object]) -> Iterator[Session]:
        start = time.perf_counter()

        def note(what: str) -> None:
            self[f"{what}, from the command's start"].append(1000 * (time.perf_counter() - start))

        with Session("annotate", text) as session:
            look(session)
            note("the page")
            on_screen(session)
            note("the first guesses on screen")
            try:
                yield session
            finally:  # also after Ctrl-C
                self.show()

    def show(self) -> None:
        print("| wall time in ms | times | median | slowest | the guesses show it |")
        print("|---|---|---|---|---|")
        for name, times in self.items():
            shown = sum(self.shown[name]) if name in self.shown else ""
            print(f"| {name} | {len(times)} | {median(times):,.0f} | {max(times):,.0f} | {shown} |")


def on_screen(session: Session) -> None:
    """Until the watched sentences reflect every edit."""
    while not (learning := session.status["learning"])["onScreen"]:
        assert learning["state"] != "failed", learning
        time.sleep(POLL_SECONDS)
        session.call("status")


def undo(session: Session, back: bool = True) -> None:
    session.call("step", back=back, revision=session.status["revision"])


def first_words(corpus: Corpus, words: int) -> Corpus:
    return corpus.take(np.flatnonzero(corpus.offsets[1:] <= words))


def place_of(corpus: Corpus, token: int) -> tuple[int, int]:
    """The sentence's number, and the word's index."""
    number = int(np.searchsorted(corpus.offsets, token, "right"))
    return number, int(token - corpus.offsets[number - 1])
