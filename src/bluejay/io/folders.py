"""The files that a list of files and folders stands for."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bluejay.errors import InputError
from bluejay.io.files import PathLike, suffix_of
from bluejay.io.formats import FORMATS
from bluejay.io.guessing import Opening
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

CORPUS_SUFFIXES = ("", ".txt", ".text", *(end for row in FORMATS.values() for end in row.suffixes))


def files_in(paths: Iterable[PathLike]) -> Iterator[PathLike]:
    for path in paths:
        if os.fspath(path) != "-" and Path(path).is_dir():
            yield from _corpus_files(Path(path))
        else:
            yield path


def belongs_to_corpus(path: Path, folder: Path) -> bool:
    """Whether reading the folder reads this file inside it, or would once we had written it."""
    if not _is_visible(path, folder):
        return False
    suffix = suffix_of(path)
    sharing = [row.file_class for row in FORMATS.values() if suffix in row.shared_suffixes]
    if not sharing:
        return suffix in CORPUS_SUFFIXES
    if not path.is_file():
        return any(file_class.takes_tags for file_class in sharing)
    opening = Opening.of(TextFile.at(path))
    return any(file_class.is_corpus(opening) for file_class in sharing)


def _is_visible(path: Path, folder: Path) -> bool:
    return not any(part.startswith((".", "~$")) for part in path.parts[len(folder.parts) :])


def _corpus_files(folder: Path) -> list[Path]:
    """The files at any depth that are named like a corpus, in an order that no system changes."""
    paths = sorted(folder.rglob("*"), key=lambda path: path.parts)
    visible = [path for path in paths if _is_visible(path, folder) and path.is_file()]
    taken = dict.fromkeys(path for path in visible if belongs_to_corpus(path, folder))
    if not taken:
        endings = " ".join(CORPUS_SUFFIXES).strip()
        raise InputError(f"{folder}: no file here ends in one of {endings}; name the files instead")
    if others := [path.name for path in visible if path not in taken]:
        names = ", ".join(others[:5]) + (f" and {len(others) - 5:,} more" if others[5:] else "")
        log.warning("%s: left out what is not named like a corpus: %s", folder, names)
    return list(taken)
