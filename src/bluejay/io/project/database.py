"""The tables of a project file, and how it is opened.

No sentence is ever changed or deleted. An edit adds new versions and marks the old ones as removed,
so undo and redo only move `history.position`. SQLite's rollback journal is used, and not its
write-ahead log, so that a copy of the one file has every saved edit.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bluejay.errors import InputError
from bluejay.io.project_signature import APPLICATION_ID

FORMAT = 3
VERSIONED_TABLES = (
    "texts", "sentences", "word_tags", "own_tags", "readings", "colleagues", "renamings",
    "dismissals",
)  # fmt: skip
FIRST_FORMAT_WITH = {
    **dict.fromkeys(("readings", "files", "colleagues", "rechecks"), 2),
    **dict.fromkeys(("guessed_splits", "renamings", "dismissals"), 3),
}
"""By table. The others were in format 1."""

_VERSIONED = "id INTEGER PRIMARY KEY, added_by INTEGER, removed_by INTEGER"
_HISTORY_OF = """
    CREATE INDEX {0}_added ON {0} (added_by);
    CREATE INDEX {0}_removed ON {0} (removed_by) WHERE removed_by IS NOT NULL;
    CREATE VIEW current_{0} AS SELECT {0}.* FROM history, {0}
        WHERE +added_by <= position AND (removed_by IS NULL OR +removed_by > position);
"""
SCHEMA = f"""
    PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE history (position INTEGER NOT NULL);
    INSERT INTO history VALUES (0);
    CREATE TABLE edits (number INTEGER PRIMARY KEY, description TEXT NOT NULL);
    CREATE TABLE texts ({_VERSIONED}, name TEXT NOT NULL, digest TEXT NOT NULL);
    CREATE TABLE sentences (
        {_VERSIONED},
        text INTEGER NOT NULL,
        place REAL NOT NULL,      -- a text's sentences are in the order of their places
        words INTEGER NOT NULL,
        checked INTEGER NOT NULL,
        conllu TEXT NOT NULL,     -- a person's cells, with no guess and no `# checked`
        guesses BLOB,             -- JSON in zlib: what the page showed in the other cells
        score TEXT                -- JSON: how right the draft was, once it is checked
    );
    CREATE TABLE word_tags ({_VERSIONED}, word TEXT NOT NULL, tag TEXT NOT NULL);
    CREATE TABLE own_tags ({_VERSIONED}, tag TEXT NOT NULL, upos TEXT NOT NULL);
    CREATE TABLE readings (
        {_VERSIONED},
        about TEXT NOT NULL,      -- JSON: a `Reading`
        base BLOB NOT NULL        -- CoNLL-U in zlib: its sentences as they were read
    );
    CREATE TABLE files (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);  -- in zlib
    CREATE TABLE colleagues (     -- the projects and drafts that were taken in
        {_VERSIONED},
        digest TEXT NOT NULL,     -- of the file
        state TEXT                -- JSON: the `State` that a project was in
    );
    CREATE TABLE rechecks (sentence INTEGER PRIMARY KEY);  -- versions whose check a merge took
    CREATE TABLE guessed_splits (
        sentence INTEGER PRIMARY KEY,  -- a version whose words bluejay split by its own guess
        original INTEGER NOT NULL      -- the version that it split
    );
    CREATE TABLE renamings (      -- the lexicon is kept as it was given, and follows these
        {_VERSIONED},
        about TEXT NOT NULL       -- JSON: a `Renaming`
    );
    CREATE TABLE dismissals ({_VERSIONED}, finding TEXT NOT NULL);  -- what is as intended
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE draft (piece INTEGER PRIMARY KEY, bytes BLOB NOT NULL);  -- only a cache
    {"".join(map(_HISTORY_OF.format, VERSIONED_TABLES))}
"""
_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_BUSY": "another program is using the file",
    "SQLITE_READONLY_DBMOVED": "the file was moved or deleted while it was open",
    "SQLITE_READONLY": "the file or its folder is read-only",
    "SQLITE_CANTOPEN": "the file cannot be opened",
    "SQLITE_IOERR": "the disk is full, was removed or has a fault",
}


class StorageError(InputError):
    """The project file cannot be read or written. What it held before is unchanged."""


class DamageError(StorageError):
    """The project file is no longer what bluejay wrote."""


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.backup")


def damaged(path: Path, detail: object) -> DamageError:
    message = f"{path}: the project is damaged, and was left as it is ({detail})"
    if backup_of(path).is_file():
        message += f"; `bluejay annotate {path.name} --restore` restores it from its backup"
    return DamageError(message)


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that name the cause."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        for start, cause in _CAUSES.items():
            if code.startswith(start):
                raise StorageError(f"{path}: {cause}") from error
        raise damaged(path, error) from error


def empty() -> sqlite3.Connection:
    """A new project in memory."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.executescript(SCHEMA)
    return connection


def connect(path: Path, shown: Path | None = None) -> sqlite3.Connection:
    """Open a project that exists. A caller with several threads must take turns."""
    with plain_errors(shown or path):
        path.stat()  # SQLite would make a missing file
        connection = sqlite3.connect(path, timeout=10, check_same_thread=False)
        try:
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA synchronous = EXTRA")
            _check_format(connection, shown or path)
        except BaseException:
            connection.close()
            raise
    return connection


def check_integrity(connection: sqlite3.Connection, path: Path) -> None:
    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(path, verdict.splitlines()[-1])


def format_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    if application != int.from_bytes(APPLICATION_ID):
        raise damaged(path, "it is empty, or no bluejay project")
    if format_of(connection) > FORMAT:
        raise InputError(f"{path}: a newer bluejay made this project; upgrade to open it")
