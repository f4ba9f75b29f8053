"""Writing a whole project file: a new one, an upgraded one, or the backup of one."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from bluejay.errors import InputError
from bluejay.io.files import replacing
from bluejay.io.project import database
from bluejay.io.project.upgrading import in_memory

log = logging.getLogger(__name__)

_LASTING = {
    "sentences": "id, checked, conllu",
    "word_tags": "id, word, tag",
    "own_tags": "id, tag, upos",
}


def create(path: Path, content: bytes | None = None) -> None:
    """An empty project, unless the content of one is given."""
    if (backup := database.backup_of(path)).exists():  # the new project's would replace it
        raise InputError(
            f"{path} is missing, but its backup is there. To go on from that, rename {backup.name} "
            f"to {path.name}; to start again, delete it"
        )
    with closing(database.empty()) as empty, replacing(path) as stream:
        stream.write(content or empty.serialize())


def upgrade(path: Path) -> None:
    """The file in its old format is kept beside the new one, for an older bluejay."""
    with closing(database.connect(path)) as project:
        if database.format_of(project) == database.FORMAT:
            return
    log.info("Upgrading %s to the format of this release", path)
    with closing(in_memory(path)) as upgraded, replacing(path) as stream:
        stream.write(upgraded.serialize())


def back_up(path: Path) -> None:
    """Keep a copy of a project, if it is sound. Edits wait only while it is read into memory."""
    try:
        with database.plain_errors(path), closing(sqlite3.connect(":memory:")) as copy:
            with closing(database.connect(path)) as project:
                project.backup(copy)
            database.check_integrity(copy, path)
            if copy.execute("SELECT position FROM history").fetchone()[0]:
                with replacing(database.backup_of(path), _is_earlier) as stream:
                    stream.write(copy.serialize())
    except (InputError, OSError) as error:
        log.warning("No backup was made: %s", error)


def _is_earlier(old: Path, new: Path) -> bool:
    """A project only gains rows. It lacks some of its backup's if another was put in its place."""
    with database.plain_errors(old), closing(database.connect(old)) as backup:
        backup.execute("ATTACH ? AS new", (str(new),))
        lacking = (
            f"SELECT {cells} FROM main.{table} EXCEPT SELECT {cells} FROM new.{table}"
            for table, cells in _LASTING.items()
        )
        return not any(backup.execute(query).fetchone() for query in lacking)
