"""Writing a whole project file: a new one, or an upgraded one."""

import logging
from contextlib import closing
from pathlib import Path

from bluejay.io.files import replacing
from bluejay.io.project import database
from bluejay.io.project.upgrading import in_memory

log = logging.getLogger(__name__)


def create(path: Path, content: bytes | None = None) -> None:
    """An empty project, unless the content of one is given."""
    if (backup := database.backup_of(path)).exists():  # the new project's would replace it
        raise database.DamageError(
            f"{path} is missing, but its backup is there. `bluejay annotate {path.name} --restore` "
            f"goes on from that; to start again, delete {backup.name}"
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
