"""Writing a file whole or not at all, and keeping the one that it replaces."""

import filecmp
import io
import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO, TypeAlias, cast

from xopen import xopen

from bluejay.errors import InputError, UsageError
from bluejay.io.backups import copy_names, part_name
from bluejay.io.project_signature import is_project

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | os.PathLike[str]
Proof: TypeAlias = Callable[[Path, Path], bool]
"""Whether it is certain that an old file holds nothing that a new one, with other bytes, lacks."""

STANDARD_OUTPUT = "standard output"
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


def suffix_of(name: PathLike) -> str:
    """A file name's ending in small letters, apart from that of its compression."""
    path = name if isinstance(name, Path) else Path(name)
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSIONS else suffix


def is_device(path: PathLike) -> bool:
    """Whether this is a pipe or a device, which is written to and cannot be replaced."""
    return Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()


def version_of(path: Path) -> object:
    """It changes when the file does."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ino


def refuse_project(path: PathLike) -> None:
    """The workbench may have it open, and would go on writing to a file that has lost its name."""
    if is_project(Path(path)):
        raise UsageError(f"{path} is a workbench project, and would be lost")


@contextmanager
def output_stream(path: PathLike | None, proof: Proof | None = None) -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; otherwise an atomic file, compressed if its name says so."""
    if path is None or os.fspath(path) == "-":
        with naming_failures(STANDARD_OUTPUT), _standard_output() as stream:
            yield stream
    elif (suffix := Path(path).suffix.lower()) in COMPRESSIONS:
        with (
            atomic_write(path, proof) as file,
            xopen(file, "wb", 4, 0, format=suffix[1:]) as packed,
        ):
            yield packed
    else:
        with atomic_write(path, proof) as file:
            yield file


@contextmanager
def atomic_write(path: PathLike, proof: Proof | None = None) -> Iterator[BinaryIO]:
    """A stream to a device, or to a file that is no project."""
    refuse_project(path)
    with (
        naming_failures(path),
        Path(path).open("wb") if is_device(path) else replacing(path, proof) as stream,
    ):
        yield stream


@contextmanager
def replacing(path: PathLike, proof: Proof | None = None) -> Iterator[BinaryIO]:
    """A stream that replaces the file only if the block ends without an error or a Ctrl-C.

    Every file is written through here. The old one is first copied aside, unless it is empty, has
    the same bytes, or the proof holds.
    """
    target = Path(path).resolve()  # otherwise a link would be replaced, and not its file
    with _part_beside(target, path) as part:
        with _synced(part, target) as stream:
            yield stream
        if target.is_file() and not _loses_nothing(target, part, proof):
            copy = _copy_aside(target if Path(path).is_symlink() else Path(path))
            log.warning("The old %s is kept as %s", path, copy)
        part.replace(target)


def _loses_nothing(old: Path, new: Path, proof: Proof | None) -> bool:
    version = version_of(old)
    try:
        certain = not old.stat().st_size or _same_bytes(old, new) or (proof and proof(old, new))
    except InputError:  # another format, or a draft with a typing error, may hold anything
        return False
    return bool(certain) and version_of(old) == version  # an editor may have saved it meanwhile


def _same_bytes(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # it goes by size and time, which a quick edit leaves as they were
    return filecmp.cmp(one, other, shallow=False)


def _copy_aside(file: Path) -> Path:
    """A copy under the first free name, or an earlier one that is the same."""
    names = copy_names(file)
    while os.path.lexists(copy := next(names)):
        with suppress(OSError):
            if not copy.is_symlink() and _same_bytes(file, copy):
                return copy
    with _part_beside(copy, copy) as part:
        with file.open("rb") as old, _synced(part, file) as stream:
            shutil.copyfileobj(old, stream)
        with suppress(OSError):  # some network drives refuse
            shutil.copystat(file, part)
        part.rename(copy)
    return copy


@contextmanager
def _part_beside(file: Path, name: PathLike) -> Iterator[Path]:
    part = part_name(file)
    with naming_failures(name, part):
        try:
            yield part
        finally:
            if os.path.lexists(part):
                part.unlink()


@contextmanager
def _synced(part: Path, like: Path) -> Iterator[BinaryIO]:
    """A new file that is as private as another, and is on the disk when the block ends."""
    with part.open("xb") as stream:
        with suppress(OSError):  # there is no other, or the disk has no permissions
            shutil.copymode(like, part)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def naming_failures(name: PathLike, part: Path | None = None) -> Iterator[None]:
    """The system's error for a failed write names no file, or only the temporary one."""
    try:
        yield
    except OSError as error:
        if error.strerror and error.filename in (None, str(part)):
            error.filename = os.fspath(name)
        raise


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    sys.stdout.flush()
    if not hasattr(sys.stdout, "buffer"):
        yield cast(IO[bytes], _NotebookOutput())
    elif isinstance(sys.stdout.buffer, io.RawIOBase):  # unbuffered, it may write only a part
        with open(sys.stdout.fileno(), "wb", closefd=False) as buffered:
            yield buffered
    else:
        yield sys.stdout.buffer
    sys.stdout.flush()


class _NotebookOutput:
    """Bytes for a standard output that takes only text."""

    def write(self, data: bytes) -> int:
        return sys.stdout.write(data.decode())
