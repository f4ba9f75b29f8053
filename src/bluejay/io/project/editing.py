"""Changing a project. Each edit is on disk, whole, before its call returns."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError
from bluejay.io.project import copies, database
from bluejay.io.project.backup import Backup, Statement, restore
from bluejay.io.project.database import VERSIONED_TABLES, plain_errors
from bluejay.io.project.reading import ProjectReader, Version
from bluejay.io.project.readings import Reading, packed

_KEEP_FILE = "INSERT OR IGNORE INTO files VALUES (?, ?)"
_IS_CURRENT = "added_by IS NOT NULL AND removed_by IS NULL"


class Transaction:
    """It notes its statements, for the backup."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self.statements = connection, list[Statement]()

    def execute(self, query: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        self.statements.append((query, values))
        return self._connection.execute(query, values)


class Edit:
    """The changes of one step of undo."""

    def __init__(self, transaction: Transaction, number: int) -> None:
        self._run, self.number = transaction, number

    def add_text(self, name: str, digest: str) -> int:
        return self.add("texts", name=name, digest=digest)

    def remove_text(self, id: int) -> None:
        self.remove("texts", "id", id)
        self.remove("sentences", "text", id)

    def add_sentence(self, version: Version, recheck: bool = False, split_from: int = 0) -> None:
        """`recheck` says that a merge has taken its check, if it has none.

        `split_from` is the version whose words bluejay has split, by its own guess.
        """
        id = self.add("sentences", **version._asdict())
        if recheck and not version.checked:
            self._run.execute("REPLACE INTO rechecks VALUES (?)", (id,))
        if split_from:
            self._run.execute("REPLACE INTO guessed_splits VALUES (?, ?)", (id, split_from))

    def remove_sentence(self, id: int, guesses: bytes | None = None) -> None:
        """The guesses that it was shown with are kept, for undo to show again."""
        query = "UPDATE sentences SET removed_by = ?, guesses = coalesce(?, guesses) WHERE id = ?"
        self._run.execute(query, (self.number, guesses, id))

    def tag_word(self, word: str, tag: str | None) -> None:
        self.remove("word_tags", "word", word)
        if tag is not None:
            self.add("word_tags", word=word, tag=tag)

    def add_own_tag(self, tag: str, upos: str) -> None:
        self.add("own_tags", tag=tag, upos=upos)

    def add_reading(self, reading: Reading, base: bytes, file: bytes | None = None) -> None:
        """The base and the file are packed."""
        self.add("readings", about=reading.about, base=base)
        if file is not None:
            self._run.execute(_KEEP_FILE, (reading.digest, file))

    def remove_reading(self, id: int) -> None:
        self.remove("readings", "id", id)

    def add_colleague(self, digest: str, state: str | None) -> None:
        self.add("colleagues", digest=digest, state=state)

    def remove(self, table: str, column: str, value: object) -> None:
        query = f"UPDATE {table} SET removed_by = ? WHERE {column} = ? AND {_IS_CURRENT}"
        self._run.execute(query, (self.number, value))

    def add(self, table: str, **cells: object) -> int:
        query = f"INSERT INTO {table} (added_by, {', '.join(cells)}) VALUES (?{', ?' * len(cells)})"
        return self._run.execute(query, (self.number, *cells.values())).lastrowid or 0


class ProjectEditor(ProjectReader):
    def serialized(self) -> bytes:
        return self._connection.serialize()

    def description(self, number: int) -> str | None:
        found = self.rows("SELECT description FROM edits WHERE number = ?", number)
        return found[0][0] if found else None

    @contextmanager
    def edit(self, description: str) -> Iterator[Edit]:
        """Make one step of history. The steps that were undone can then no longer be redone."""
        with self._transaction() as run:
            last = self.position
            for table in VERSIONED_TABLES:
                run.execute(f"UPDATE {table} SET added_by = NULL WHERE added_by > ?", (last,))
                run.execute(f"UPDATE {table} SET removed_by = NULL WHERE removed_by > ?", (last,))
            run.execute("DELETE FROM edits WHERE number > ?", (last,))
            run.execute("INSERT INTO edits VALUES (?, ?)", (last + 1, description))
            run.execute("UPDATE history SET position = ?", (last + 1,))
            yield Edit(run, last + 1)

    def move_to(self, position: int) -> None:
        """Undo or redo."""
        with self._transaction() as run:
            run.execute("UPDATE history SET position = ?", (position,))

    def set(self, name: str, value: object) -> None:
        with self._transaction() as run:
            run.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def set_lexicon(self, lexicon: Lexicon) -> None:
        self.set("lexicon", lexicon.to_json())

    def keep_file(self, digest: str, data: bytes) -> None:
        with self._transaction() as run:
            run.execute(_KEEP_FILE, (digest, packed(data)))

    def complete(self, reading: Reading, file: bytes) -> None:
        """Record what format 1 did not keep of a reading. No text changes, so it is no edit."""
        with self._transaction() as run:
            run.execute("UPDATE readings SET about = ? WHERE id = ?", (reading.about, reading.id))
            run.execute(_KEEP_FILE, (reading.digest, file))

    def cached_draft(self) -> bytes:
        return b"".join(piece for (piece,) in self.rows("SELECT bytes FROM draft ORDER BY piece"))

    def cache_draft(self, pieces: Iterable[bytes]) -> Iterator[None]:
        """Write a piece at each step, so that edits can come between them."""
        count = 0
        for count, piece in enumerate(pieces, 1):
            with self._transaction(lasting=False) as run:
                run.execute("REPLACE INTO draft VALUES (?, ?)", (count, piece))
            yield
        with self._transaction(lasting=False) as run:
            run.execute("DELETE FROM draft WHERE piece > ?", (count,))

    @contextmanager
    def _transaction(self, lasting: bool = True) -> Iterator[Transaction]:
        """What is only a cache is not lasting, and needs no backup."""
        with plain_errors(self.path), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield Transaction(connection)


class Project(ProjectEditor):
    """A project that this process alone may change. A missing file is made."""

    def __init__(self, path: Path, restoring: bool = False) -> None:
        real = path.resolve()
        with ExitStack() as opened:
            try:
                opened.enter_context(
                    FileLock(real.with_name(f".{real.name}.lock"), timeout=0, thread_local=False)
                )
            except Timeout:
                raise InputError(
                    f"{path} is open in another `bluejay annotate`; use its page, or stop it first"
                ) from None
            if restoring:
                restore(path)
            if not path.exists():
                copies.create(path)
            copies.upgrade(path)
            super().__init__(path)
            opened.callback(self._connection.close)
            with plain_errors(path):
                database.check_integrity(self._connection, path)
            self._backup = opened.enter_context(closing(Backup(path)))
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    @contextmanager
    def _transaction(self, lasting: bool = True) -> Iterator[Transaction]:
        with super()._transaction() as run:
            yield run
        if lasting:
            self._backup.repeat(run.statements)
