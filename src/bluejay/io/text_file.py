"""From the bytes of a file, compressed or not, to blocks of whole lines that end in LF."""

import atexit
import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, cast

from bluejay.errors import InputError
from bluejay.io import limits
from bluejay.io.files import PathLike

BLOCK_BYTES = 1 << 20
BOM = "\ufeff"
_BYTE_ORDER_MARKS = {  # UTF-32's come first, since one of them starts like UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_DOCUMENTS = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel document",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
}


class Block(NamedTuple):
    """Whole lines of a file, and the number of the first."""

    text: str
    line: int


@dataclass(frozen=True)
class TextFile:
    """A file that can be read any number of times."""

    path: Path
    name: str
    """What messages call it."""
    encoding: str | None = None
    encoding_flag: str = "--encoding"

    @classmethod
    def at(
        cls, path: PathLike, encoding: str | None = None, encoding_flag: str = "--encoding"
    ) -> "TextFile":
        """The file at a path. Standard input (`-`) and pipes are copied to a temporary file."""
        name = os.fspath(path)
        if name == "-":
            return cls(_spool(sys.stdin.buffer), "standard input", encoding, encoding_flag)
        try:
            with Path(path).open("rb") as stream:
                stored = Path(path).absolute() if Path(path).is_file() else _spool(stream)
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from error
        return cls(stored, name, encoding, encoding_flag)

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed if they are gzip, bzip2 or xz."""
        with self.path.open("rb") as stream:
            start = stream.peek(10)
            if start.startswith(b"\x1f\x8b"):
                unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=stream))
            elif start.startswith(b"BZh") and start[4:10] == b"1AY&SY":
                unpacked = bz2.BZ2File(stream)
            elif start.startswith(b"\xfd7zXZ\0"):
                unpacked = lzma.LZMAFile(stream)  # noqa: SIM115
            else:
                yield stream
                return
            try:
                with unpacked:
                    yield unpacked
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise InputError(f"{self.name}: the archive is truncated or damaged") from error

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def start(self, size: int = 1024) -> bytes:
        """The first bytes, decompressed."""
        with self.open() as stream:
            return stream.read(size)

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[Block]:
        """The text in order, without byte order marks. The last line too ends in LF."""
        rest, piece, line = "", "", 1
        for piece, line in self.pieces(size):
            end = piece.rfind("\n") + 1
            if end:
                text = (rest + piece[:end]).removeprefix(BOM)
                yield Block(text.replace("\n" + BOM, "\n") if BOM in text else text, line)
                rest = ""
            rest += piece[end:]
            if len(rest) > limits.LINE_CHARACTERS:
                line += piece.count("\n")
                raise self.error(line, f"a line is over {limits.LINE_CHARACTERS:,} characters long")
        if rest := rest.removeprefix(BOM):
            yield Block(rest + "\n", line + piece.count("\n"))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number."""
        for text, line in self.blocks():
            yield from enumerate(text[:-1].split("\n"), line)

    def head(self, size: int = 1 << 16) -> str:
        """The first lines, about `size` characters of them, not counting blank ones."""
        head = ""
        for text, _ in self.blocks(size):
            if not text.isspace():
                head += text if head else text.lstrip("\n")
            if len(head) >= size // 4:
                break
        return head

    def pieces(self, size: int = BLOCK_BYTES) -> Iterator[tuple[str, int]]:
        """The text cut anywhere, with the line that each piece starts in. Line ends become LF."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        most_bytes = max(limits.ARCHIVE_BYTES, limits.ARCHIVE_RATIO * self.path.stat().st_size)
        with self.open() as stream:
            data = stream.read(size)
            encoding = self._encoding_of(data)
            decoder, line = codecs.getincrementaldecoder(encoding)(), 1
            while True:
                try:
                    piece = newlines.decode(decoder.decode(data, not data), not data)
                except UnicodeError as error:
                    line += newlines.decode(_text_before(error, encoding), True).count("\n")
                    raise self.error(line, self._undecodable(encoding)) from None
                if "\0" in piece:
                    line += piece.count("\n", 0, piece.index("\0"))
                    raise self.error(
                        line,
                        "a NUL character, so this is not text, "
                        f"or it needs {self.encoding_flag} utf-16-le or utf-16-be",
                    )
                yield piece, line
                if not data:
                    return
                if stream.tell() > most_bytes:
                    cause = f"the archive unpacks to over {limits.ARCHIVE_RATIO} times its size"
                    raise InputError(f"{self.name}: {cause}; if that is right, unpack it first")
                data, line = stream.read(size), line + piece.count("\n")

    def _encoding_of(self, start: bytes) -> str:
        for signature, kind in _DOCUMENTS.items():
            if start.startswith(signature):
                raise InputError(f"{self.name}: this is {kind}; save it as plain text first")
        marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark))
        return next(marked, self.encoding or "utf-8")

    def _undecodable(self, encoding: str) -> str:
        return (
            f"this is not {encoding.upper()} text; name its encoding, "
            f"such as {self.encoding_flag} cp1252 for Western European Windows"
        )


def suffix_of(name: str) -> str:
    """A file name's ending in small letters, apart from that of its compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def _text_before(error: UnicodeError, encoding: str) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    return error.object[: error.start].decode(encoding, "ignore")


def _spool(stream: IO[bytes]) -> Path:
    with tempfile.NamedTemporaryFile(prefix="bluejay-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(stream, copy)
    return Path(copy.name)
