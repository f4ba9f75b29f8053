"""The names of the files that we leave beside a person's: kept copies, backups and leftovers."""

import re
import secrets
from collections.abc import Iterator
from itertools import count
from pathlib import Path

_BESIDE_AN_ORIGINAL = (
    re.compile(r"([^.]*)\.old-[1-9][0-9]*(\..*)?"),
    re.compile(r"(.+)\.(?:backup|runs)"),
    re.compile(r"(.+\.bluejay)(?:\.backup)?-journal"),
    re.compile(r"\.(.+)\.lock"),
)
_PART = re.compile(r"\.bluejay-.*\.part")


def copy_names(file: Path) -> Iterator[Path]:
    """`draft.old-1.conllu` and so on, which still open in the same program."""
    stem, dot, endings = file.name.partition(".")
    return (file.with_name(f"{stem}.old-{number}{dot}{endings}") for number in count(1))


def part_name(file: Path) -> Path:
    """Where a file is written until it is whole."""
    return file.with_name(f".bluejay-{secrets.token_hex(6)}.part")


def is_leftover(path: Path) -> bool:
    """Whether it is named as a kept copy, a backup or what a killed run leaves."""
    return original_of(path) is not None or bool(_PART.fullmatch(path.name))


def original_of(path: Path) -> Path | None:
    for name in _BESIDE_AN_ORIGINAL:
        if found := name.fullmatch(path.name):
            return path.parent / "".join(found.groups(""))
    return None
