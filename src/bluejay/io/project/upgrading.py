"""A project of any format, in memory and in today's format. Its own file is only read."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from bluejay.io.project import database
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import Reading, packed_base


def in_memory(path: Path, name: str | None = None) -> sqlite3.Connection:
    """Only rows are taken, into our own tables, so nothing that a stranger's file defines is run.

    Errors call the file by the name.
    """
    shown, copy = Path(name or path), database.empty()
    with database.plain_errors(shown), closing(database.connect(path, shown)) as file, copy:
        file.execute("PRAGMA query_only = ON")
        file.execute("BEGIN")  # a workbench may be editing it
        database.check_integrity(file, shown)
        format = database.format_of(file)
        tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0"
        present = set(file.execute(tables))
        copy.execute("DELETE FROM history")
        for (table,) in copy.execute(tables).fetchall():
            if (table,) in present:
                columns = [row[1] for row in copy.execute(f"PRAGMA table_info({table})")]
                rows = file.execute(f"SELECT {', '.join(columns)} FROM {table}")
                copy.executemany(f"INSERT INTO {table} VALUES (?{', ?' * len(columns[1:])})", rows)
            elif format >= database.FIRST_FORMAT_WITH.get(table, 1):
                raise database.damaged(shown, f"it has no table of {table}")
        if format == 1:
            _add_readings(copy, shown)
    return copy


def _add_readings(connection: sqlite3.Connection, path: Path) -> None:
    """Format 1 read a text only once, in the edit that added it."""
    project, first = ProjectReader(path, connection), defaultdict(list)
    query = """SELECT text, sentences.id FROM sentences JOIN texts ON text = texts.id
        WHERE sentences.added_by = texts.added_by ORDER BY place"""
    for text, id in project.rows(query):
        first[text].append(id)
    for text, edit, name, digest in project.rows("SELECT id, added_by, name, digest FROM texts"):
        if text in first:
            connection.execute(
                "INSERT INTO readings (added_by, about, base) VALUES (?, ?, ?)",
                (
                    edit,
                    Reading(name, digest, texts=(text,)).about,
                    packed_base(project.corpus(first[text])),
                ),
            )
