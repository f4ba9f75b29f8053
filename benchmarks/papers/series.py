"""Experiments in balanced rounds, kept on disk so that any part of them can be reported."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks.papers.corpora import Corpora
from bluejay.io.files import atomic_write

Result: TypeAlias = dict[str, Any]
"""Anything that JSON can hold."""
Table: TypeAlias = list[list[str]]
"""Its first row has the headings."""


class OutOfTimeError(Exception):
    pass


@dataclass(frozen=True)
class Store:
    """A file for each finished run and round. Delete the folder when the methods change."""

    folder: Path
    corpora: Corpora
    deadline: float = math.inf
    """By `time.monotonic`. No run starts after it."""

    def find(self, corpora: Iterable[str], key: object) -> Result | None:
        path = self._path(corpora, key)
        return json.loads(path.read_bytes())["result"] if path.exists() else None

    def get(self, corpora: Sequence[str], key: object, compute: Callable[[], Result]) -> Result:
        """The key holds all that decides the result, besides the corpora."""
        if (result := self.find(corpora, key)) is not None:
            return result
        if time.monotonic() > self.deadline:
            raise OutOfTimeError
        start, result = time.process_time(), compute()
        kept = {"corpora": corpora, "key": key, "seconds": time.process_time() - start}
        self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(self._path(corpora, key)) as stream:
            stream.write(json.dumps(kept | {"result": result}).encode())
        return result

    def _path(self, corpora: Iterable[str], key: object) -> Path:
        files = [_file_digest(self.corpora.path(name)) for name in corpora]
        return self.folder / f"{_digest(json.dumps([files, key], sort_keys=True).encode())}.json"


@dataclass(frozen=True)
class Series:
    """One experiment. A round is one seed or grid point, for all of its systems and corpora."""

    name: str
    corpora: Sequence[str]
    rounds: Sequence[Any]
    measure: Callable[[Store, Any], Result] = field(repr=False)

    def run(self, store: Store, point: Any) -> Result:
        return store.get(self.corpora, [self.name, point], lambda: self.measure(store, point))

    def finished(self, store: Store) -> list[Result]:
        results = (store.find(self.corpora, [self.name, point]) for point in self.rounds)
        return [result for result in results if result is not None]


Finished: TypeAlias = Mapping[str, Sequence[Result]]
"""The finished rounds of each series, by its name."""


def in_turn(design: Iterable[Series]) -> list[tuple[Series, Any]]:
    """All the rounds, so ordered that every series advances at the same rate."""
    turns = [
        (number / len(series.rounds), series, point)
        for series in design
        for number, point in enumerate(series.rounds)
    ]
    return [(series, point) for _, series, point in sorted(turns, key=lambda turn: turn[0])]


@cache
def _file_digest(path: Path | None) -> str | None:
    return path and _digest(path.read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
