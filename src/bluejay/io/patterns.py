"""Patterns such as `*.eaf`, which a Windows shell and Python pass on as they were typed."""

import glob
import logging
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from bluejay.errors import InputError, some_of
from bluejay.io.backups import is_leftover, original_of
from bluejay.io.files import PathLike

log = logging.getLogger(__name__)

_WILDCARD = re.compile(r"[*?]|\[.+\]")


def is_pattern(path: PathLike) -> bool:
    return bool(_WILDCARD.search(os.fspath(path))) and not os.path.lexists(path)


def expanded(paths: Iterable[PathLike], *, quiet: bool = False) -> list[PathLike]:
    """The files and folders that these names and patterns stand for, without leftovers."""
    given = list(paths)
    strays = _strays([Path(path) for path in given if not is_pattern(path)])
    taken, left = list[PathLike](), list[Path]()
    for path in given:
        if is_pattern(path):
            found = matches(path)
            left += filter(is_leftover, found)
            if not (wanted := [match for match in found if not is_leftover(match)]):
                only = f", but for kept copies: name one, such as {found[0]}" if found else ""
                raise InputError(f"{path}: no file has this name or matches it as a pattern{only}")
            taken += wanted
        elif strays and Path(path) in strays:
            left.append(Path(path))
        else:
            taken.append(path)
    if not quiet:
        note_left_out(left)
    return taken


def note_left_out(leftovers: Sequence[PathLike]) -> None:
    if names := some_of(list(map(str, leftovers)), 5):
        log.warning("Kept copies are read only when named alone, or renamed. Left out: %s", names)


def only_file(path: PathLike) -> PathLike:
    """For an argument that takes one file."""
    first, *others = found = expanded([path])
    if others:
        raise InputError(f"{path} must match one file, not {some_of(list(map(str, found)), 3)}")
    return first


def matches(pattern: PathLike) -> list[Path]:
    """In an order that no system changes. What lies in a matched folder is not listed again."""
    folder, rest = _split(pattern)
    # Unlike `Path.glob`, this leaves out hidden files, as a shell does.
    names = glob.glob(str(rest), root_dir=folder, recursive=True)  # noqa: PTH207
    found = {folder / name for name in names if not Path(name).name.startswith("~$")}
    return sorted((p for p in found if found.isdisjoint(p.parents)), key=lambda path: path.parts)


def would_match(pattern: PathLike, path: Path) -> bool:
    """Whether the pattern will match this file, once it is written."""
    folder, rest = _split(pattern)
    place, folder = path.parent.resolve() / path.name, folder.resolve()
    if is_leftover(path) or not place.is_relative_to(folder):
        return False
    return _fits(place.relative_to(folder).parts, rest.parts)


def _fits(names: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    if not names or not parts:
        return not names and not parts
    if names[0].startswith(".") and not parts[0].startswith("."):
        return False
    if parts[0] == "**":
        return _fits(names, parts[1:] or ("*",)) or _fits(names[1:], parts)
    return PurePath(names[0]).match(parts[0]) and _fits(names[1:], parts[1:])


def _split(pattern: PathLike) -> tuple[Path, Path]:
    """A folder that exists, whose name may have brackets of its own, and the pattern within it."""
    path = Path(pattern)
    folder = next(filter(os.path.isdir, path.parents), path.parent)
    return folder, path.relative_to(folder)


def _strays(named: list[Path]) -> set[Path]:
    """The leftovers that a shell's pattern may have put among the names.

    Such a pattern would have matched the original too. If that is gone, any neighbor is a sign.
    """
    leftovers = set(filter(is_leftover, named))
    others = set(named) - leftovers
    folders = {path.parent for path in others}

    def is_stray(path: Path) -> bool:
        original = original_of(path)
        if original and os.path.lexists(original):
            return original in others or (original in leftovers and is_stray(original))
        return path.parent in folders

    return {path for path in leftovers if os.path.lexists(path) and is_stray(path)}
