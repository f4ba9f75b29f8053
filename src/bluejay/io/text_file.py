"""From the bytes of a file, compressed or not, to blocks of whole lines that end in LF."""

import atexit
import codecs
import io
import json
import os
import re
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from xopen import xopen

from bluejay.errors import InputError, Message, Option
from bluejay.io import limits
from bluejay.io.files import PathLike, naming_failures, suffix_of

BLOCK_BYTES = 1 << 20
BOM = "\ufeff"
_TEXT_RATIO = 50
"""No real text packs tighter, so an archive that starts looser is not unpacked twice."""
_MARKED_ENCODINGS = ("utf-8-sig", "utf-16", "utf-32")
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([-\w]+)""")
_DOCUMENTS = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel document",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
}


# A decoder's error tells no line. This marker, which no valid text holds, keeps the place.
_BAD_BYTES = "\ud800"
codecs.register_error("bluejay", lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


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
    encoding_option: str | None = "encoding"
    """What errors advise. None for one of several files, since it would garble the others."""
    has_long_line: bool = field(default=False, kw_only=True)
    """Whether one was glimpsed that may be over the limit."""

    @classmethod
    def at(
        cls, path: PathLike, encoding: str | None = None, encoding_option: str | None = "encoding"
    ) -> "TextFile":
        """The file at a path. Standard input (`-`) and pipes are copied to a temporary file."""
        name = os.fspath(path)
        if name == "-":
            stored, name = _spool(sys.stdin.buffer), "standard input"
        else:
            try:
                with (given := Path(path)).open("rb") as stream:
                    stored = given.absolute() if given.is_file() else _spool(stream)
            except OSError as error:
                raise InputError(f"{name}: {error.strerror}") from error
        file = cls(stored, name, encoding, encoding_option)
        return replace(file, has_long_line=any([*map(_has_no_break, file._probes())]))

    def _probes(self) -> Iterator[bytes]:
        """Blocks from all over the file. Reading up to a limit takes far longer than this."""
        with self.path.open("rb") as stored, self._unpacking(stored) as stream:
            if stream is stored:
                step = limits.LINE_CHARACTERS // 2
                for start in range(step, self.path.stat().st_size, step):
                    stored.seek(start)
                    yield stored.read(BLOCK_BYTES)
                return
            size = 0
            while stored.tell() <= max(BLOCK_BYTES, size / _TEXT_RATIO):
                if not (block := stream.read(BLOCK_BYTES)):  # which refuses a growing archive
                    return
                size += len(block)
                yield block

    def error(self, line: int, cause: str | Message) -> InputError:
        return InputError("%s, line %s: %s", self.name, line, cause)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed if they are gzip, bzip2, xz or Zstandard."""
        with self.path.open("rb") as stored, self._unpacking(stored) as stream:
            yield stream

    @contextmanager
    def _unpacking(self, stored: IO[bytes]) -> Iterator[IO[bytes]]:
        # Without a name, xopen goes by the content alone.
        stored.raw.name = ""  # type: ignore[attr-defined]
        with xopen(stored, "rb", threads=0) as stream:
            yield stored if stream is stored else io.BufferedReader(_Unpacked(stream, self))

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def start(self, size: int = 1024) -> bytes:
        """The first bytes, decompressed."""
        with self.open() as stream:
            return stream.read(size)

    @property
    def text_encoding(self) -> str:
        """What a byte order mark says, or else the named encoding, or else UTF-8."""
        detected = json.detect_encoding(self.start(4))
        return detected if detected in _MARKED_ENCODINGS else self.encoding or "utf-8"

    def as_xml(self) -> "TextFile":
        """The file in the encoding that it declares. One that reads as ASCII is not UTF-16."""
        declared = _XML_ENCODING.match(self.start())
        if self.encoding or not declared or declared[1].lower().startswith(b"utf"):
            return self
        try:
            "<".encode(encoding := declared[1].decode())
        except (LookupError, UnicodeError):
            raise self._encoding_error(1, "the encoding is unknown", "cp1252") from None
        return replace(self, encoding=encoding)

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[Block]:
        """The text in order, without byte order marks. The last line too ends in LF."""
        rest, waiting, piece, line = list[str](), 0, "", 1
        for piece, line in self.pieces(min(size, limits.LINE_CHARACTERS)):
            if waiting + len(piece.partition("\n")[0]) > limits.LINE_CHARACTERS:
                raise self.error(line, f"a line is over {limits.LINE_CHARACTERS:,} characters long")
            if end := piece.rfind("\n") + 1:
                text, rest, waiting = "".join([*rest, piece[:end]]).removeprefix(BOM), [], 0
                yield Block(text.replace("\n" + BOM, "\n") if BOM in text else text, line)
            rest.append(piece[end:])
            waiting += len(piece) - end
        if text := "".join(rest).removeprefix(BOM):
            yield Block(text + "\n", line + piece.count("\n"))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number."""
        for text, line in self.blocks():
            yield from enumerate(text[:-1].split("\n"), line)

    def head(self, size: int = 1 << 16) -> str:
        """The first lines, about `size` characters of them, not counting blank ones."""
        if self.has_long_line:
            deque(self.blocks(), 0)
        head = ""
        for text, _ in self.blocks(size):
            if not text.isspace():
                head += text if head else text.lstrip("\n")
            if len(head) >= size // 4:
                break
        if len(head) > (most := max(4 * size, BLOCK_BYTES // 4)):  # a very long line
            gap = head.rfind(" ", most - limits.WORD_CHARACTERS, most)
            return head[: most if gap < 0 else gap]
        return head

    def pieces(self, size: int = BLOCK_BYTES) -> Iterator[tuple[str, int]]:
        """The text cut anywhere, with the line that each piece starts in. Line ends become LF."""
        start = self.start()
        for signature, kind in _DOCUMENTS.items():
            if start.startswith(signature):
                raise InputError(f"{self.name}: this is {kind}; save it as plain text first")
        encoding, line = self.text_encoding, 1
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, errors="bluejay")
            while piece := _read(text, size):
                if _BAD_BYTES in piece:
                    line += piece.count("\n", 0, piece.index(_BAD_BYTES))
                    cause = f"this is not {encoding.removesuffix('-sig').upper()} text"
                    raise self._encoding_error(
                        line, cause, "cp1252", " for Western European Windows"
                    )
                if "\0" in piece:
                    line += piece.count("\n", 0, piece.index("\0"))
                    cause = "a NUL character, so this is not text, or it is UTF-16"
                    raise self._encoding_error(line, cause, "utf-16-le", " or utf-16-be")
                yield piece, line
                line += piece.count("\n")

    def _encoding_error(self, line: int, cause: str, example: str, more: str = "") -> InputError:
        advice = Message("%s; save this file as UTF-8", cause)
        if self.encoding_option:
            option = Option(self.encoding_option, example)
            advice = Message("%s, or name its encoding, such as %s%s", advice, option, more)
        return self.error(line, advice)


class _Unpacked(io.RawIOBase):
    """An archive's content, refused if it is damaged or grows past the limit."""

    def __init__(self, stream: Any, file: TextFile) -> None:
        self.stream, self.name = stream, file.name
        self.bytes_left = max(limits.ARCHIVE_BYTES, limits.ARCHIVE_RATIO * file.path.stat().st_size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self.stream.readinto(buffer)
        except Exception as error:  # each decompressor has errors of its own
            raise InputError(f"{self.name}: the archive is truncated or damaged") from error
        self.bytes_left -= size
        if self.bytes_left < 0:
            cause = f"the archive unpacks to over {limits.ARCHIVE_RATIO} times its size"
            raise InputError(f"{self.name}: {cause}; if that is right, unpack it first")
        return size


def _has_no_break(block: bytes) -> bool:
    return len(block) == BLOCK_BYTES and b"\n" not in block and b"\r" not in block


def _read(text: IO[str], size: int) -> str:
    try:
        return text.read(size)
    except UnicodeError:  # UTF-16 with no byte order mark bypasses the error handler
        return _BAD_BYTES


def _spool(stream: IO[bytes]) -> Path:
    with (
        naming_failures(tempfile.gettempdir()),
        tempfile.NamedTemporaryFile(prefix="bluejay-", delete=False) as copy,
    ):
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(stream, copy)
    return Path(copy.name)
