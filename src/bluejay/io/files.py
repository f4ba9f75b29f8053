"""Writing a file whole or not at all."""

import io
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, TypeAlias, cast

from boltons.fileutils import atomic_save
from xopen import xopen

PathLike: TypeAlias = str | os.PathLike[str]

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


@contextmanager
def output_stream(path: PathLike | None) -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; otherwise an atomic file, compressed if its name says so."""
    if path is None or os.fspath(path) == "-":
        with naming_failures(STANDARD_OUTPUT), _standard_output() as stream:
            yield stream
    elif (suffix := Path(path).suffix.lower()) in COMPRESSIONS:
        with atomic_write(path) as file, xopen(file, "wb", 4, 0, format=suffix[1:]) as packed:
            yield packed
    else:
        with atomic_write(path) as file:
            yield file


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A stream that replaces the file only if the block ends without an error or a Ctrl-C."""
    if is_device(path):
        with naming_failures(path), Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()  # otherwise a link would be replaced, and not its file
    part = target.with_name(f".bluejay-{secrets.token_hex(6)}.part")
    with naming_failures(path, part):
        try:
            with atomic_save(target, part_file=part.name) as stream:
                yield stream
        finally:
            if part.exists():  # boltons leaves it when the last flush fails, as on a full disk
                part.unlink()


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
