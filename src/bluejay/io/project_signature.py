"""How a workbench project is known, without opening its database."""

from pathlib import Path

SUFFIX = ".bluejay"
APPLICATION_ID = b"BJay"


def is_project(path: Path) -> bool:
    """Whether a file is named like a project, or starts like one."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return has_project_header(stream.read(100)) or path.suffix.lower() == SUFFIX


def has_project_header(start: bytes) -> bool:
    return start.startswith(b"SQLite format 3\0") and start[68:72] == APPLICATION_ID
