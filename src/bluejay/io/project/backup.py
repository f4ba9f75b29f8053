"""A project's backup, which takes each edit as the project does, and so can stand in for it."""

import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bluejay.errors import InputError
from bluejay.io.files import replacing
from bluejay.io.project import database

log = logging.getLogger(__name__)

Statement = tuple[str, Sequence[object]]
SECONDS_BETWEEN_TRIES = 60
"""After a failure. Each try copies the whole project."""
_LASTING = {
    "sentences": "id, checked, conllu",
    "word_tags": "id, word, tag",
    "own_tags": "id, tag, upos",
    "renamings": "id, about",
    "dismissals": "id, finding",
}


class Backup:
    """It begins as a copy, and then repeats the statements, so no later damage can reach it."""

    def __init__(self, project: Path) -> None:
        self._project, self._path = project, database.backup_of(project)
        self._connection: sqlite3.Connection | None = None
        self._failed_at = -float("inf")
        self._renew()

    def repeat(self, statements: Sequence[Statement]) -> None:
        """Those of one transaction that the project has committed."""
        if self._connection:
            try:
                with self._connection as connection:
                    for statement in statements:
                        connection.execute(*statement)
                return
            except sqlite3.Error:  # it was deleted or damaged, or the disk is full
                self._disconnect()
        if time.monotonic() - self._failed_at > SECONDS_BETWEEN_TRIES:
            self._renew()

    def close(self) -> None:
        if not self._connection:
            self._renew()
        self._disconnect()

    def _renew(self) -> None:
        try:
            if _position(content := _sound_copy(self._project)):
                with replacing(self._path, _is_earlier) as stream:
                    stream.write(content.serialize())
                self._connection = database.connect(self._path)
        except (InputError, OSError) as error:
            self._failed_at = time.monotonic()
            log.warning("The backup lacks the latest edits: %s", error)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def last_edit(project: Path) -> str:
    """What a restored project would have as its last edit. An error if the backup is not sound."""
    with closing(_sound_copy(database.backup_of(project))) as copy:
        query = "SELECT description FROM edits WHERE number = ?"
        return next(copy.execute(query, (_position(copy),)), ("",))[0]


def is_sound(project: Path) -> bool:
    try:
        _sound_copy(project).close()
    except (InputError, OSError):
        return False
    return True


def restore(project: Path) -> None:
    """Put the backup in the place of a project, which is kept beside it."""
    with closing(_sound_copy(database.backup_of(project))) as copy, replacing(project) as stream:
        stream.write(copy.serialize())
        # SQLite would play the old file's journal into the new one.
        project.with_name(f"{project.name}-journal").unlink(missing_ok=True)


def _sound_copy(path: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:")
    with database.plain_errors(path), closing(database.connect(path)) as file:
        file.backup(copy)
        database.check_integrity(copy, path)
    return copy


def _position(connection: sqlite3.Connection) -> int:
    return connection.execute("SELECT position FROM history").fetchone()[0]


def _is_earlier(old: Path, new: Path) -> bool:
    """A project only gains rows. It lacks some of its backup's if another was put in its place."""
    with database.plain_errors(old), closing(database.connect(old)) as backup:
        backup.execute("ATTACH ? AS new", (str(new),))
        lacking = (
            f"SELECT {cells} FROM main.{table} EXCEPT SELECT {cells} FROM new.{table}"
            for table, cells in _LASTING.items()
        )
        return not any(backup.execute(query).fetchone() for query in lacking)
