"""Writing a whole project file: a new one, or the backup of one."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from bluejay.errors import InputError
from bluejay.io.files import atomic_write
from bluejay.io.project import database

log = logging.getLogger(__name__)


def create(path: Path) -> None:
    if (backup := database.backup_of(path)).exists():  # the new project's would replace it
        raise InputError(
            f"{path} is missing, but its backup is there. To go on from that, rename {backup.name} "
            f"to {path.name}; to start again, delete it"
        )
    with closing(sqlite3.connect(":memory:")) as empty, atomic_write(path) as stream:
        empty.executescript(database.SCHEMA)
        stream.write(empty.serialize())


def back_up(path: Path) -> None:
    """Keep a copy of a project, if it is sound. Edits wait only while it is read into memory."""
    try:
        with database.plain_errors(path), closing(sqlite3.connect(":memory:")) as copy:
            with closing(database.connect(path)) as project:
                project.backup(copy)
            database.check_integrity(copy, path)
            if copy.execute("SELECT position FROM history").fetchone()[0]:
                with atomic_write(database.backup_of(path)) as stream:
                    stream.write(copy.serialize())
    except (InputError, OSError) as error:
        log.warning("No backup was made: %s", error)
