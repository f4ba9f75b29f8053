"""The files that a list of files and folders stands for."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bluejay.errors import InputError
from bluejay.io.files import PathLike, suffix_of
from bluejay.io.formats import FORMATS

log = logging.getLogger(__name__)

CORPUS_SUFFIXES = ("", ".txt", ".text", *(end for row in FORMATS.values() for end in row.suffixes))


def files_in(paths: Iterable[PathLike]) -> Iterator[PathLike]:
    for path in paths:
        if os.fspath(path) != "-" and Path(path).is_dir():
            yield from _corpus_files(Path(path))
        else:
            yield path


def _corpus_files(folder: Path) -> list[Path]:
    """The files at any depth that are named like a corpus, in an order that no system changes."""
    visible = [
        path
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts)
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    taken = [path for path in visible if suffix_of(path.name) in CORPUS_SUFFIXES]
    if not taken:
        endings = " ".join(CORPUS_SUFFIXES).strip()
        raise InputError(f"{folder}: no file here ends in one of {endings}; name the files instead")
    if others := [path.name for path in visible if suffix_of(path.name) not in CORPUS_SUFFIXES]:
        names = ", ".join(others[:5]) + (f" and {len(others) - 5:,} more" if others[5:] else "")
        log.warning("%s: left out what is not named like a corpus: %s", folder, names)
    return taken
