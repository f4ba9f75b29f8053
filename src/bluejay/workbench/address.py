"""A project's page keeps its address, so that an open tab carries on after a restart."""

import hashlib
import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

log = logging.getLogger(__name__)


class Address(NamedTuple):
    port: int
    token: str


def last_address(project: Path) -> Address | None:
    with suppress(OSError, ValueError, TypeError):
        return Address(*json.loads(_file_for(project).read_bytes())) if project.exists() else None
    return None


def keep_address(project: Path, address: Address) -> None:
    """Where only this user can read it. The project goes to colleagues, and must not hold it."""
    try:
        (file := _file_for(project)).parent.mkdir(0o700, parents=True, exist_ok=True)
        file.write_text(json.dumps(address), encoding="ascii")
    except OSError as error:
        log.warning("The page will have another address next time: %s", error)


def _file_for(project: Path) -> Path:
    name = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:32]
    return platformdirs.user_state_path("bluejay", appauthor=False) / "addresses" / name
