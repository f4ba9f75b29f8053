"""Sentences' vectors on disk. A cache that cannot be read or written only costs time."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats

log = logging.getLogger(__name__)

Sentence: TypeAlias = tuple[str, ...]
_FAILURES = (OSError, sqlite3.Error)


class VectorCache:
    def __init__(self, path: Path) -> None:
        self.path, self.warned = path, False

    def load(self, sentences: Iterable[Sentence]) -> dict[Sentence, Floats]:
        """Those that it has."""
        found: dict[Sentence, Floats] = {}
        query = "SELECT vectors FROM sentences WHERE digest = ?"
        with suppress(*_FAILURES), self._connect() as database:
            for sentence in sentences:
                for (saved,) in database.execute(query, [_digest(sentence)]):
                    found[sentence] = np.frombuffer(saved, "<f2").reshape(len(sentence), -1)
        return found

    def save(self, vectors: Mapping[Sentence, Floats]) -> None:
        rows = [(_digest(words), table.astype("<f2").tobytes()) for words, table in vectors.items()]
        try:
            with self._connect() as database:
                database.executemany("INSERT OR REPLACE INTO sentences VALUES (?, ?)", rows)
        except _FAILURES as error:
            if not self.warned:
                log.warning("%s: cannot keep vectors for the next run (%s)", self.path, error)
            self.warned = True

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            columns = "digest BLOB PRIMARY KEY, vectors BLOB"
            database.execute(f"CREATE TABLE IF NOT EXISTS sentences ({columns})")
            yield database


def _digest(sentence: Sentence) -> bytes:
    return hashlib.sha256(json.dumps(sentence).encode()).digest()
