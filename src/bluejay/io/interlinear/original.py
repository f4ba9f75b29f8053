"""A file's exact text, and copies of it that differ only by some edits."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple

from bluejay.errors import InputError
from bluejay.io import limits
from bluejay.io.text_file import TextFile

MOST_CHARACTERS = 200_000_000
"""An interlinear file is held in memory, at many times its size."""


class Edit(NamedTuple):
    """New text for a range of `Original.data`."""

    start: int
    end: int
    text: str


class Original(NamedTuple):
    file: TextFile
    data: bytes
    """The text in UTF-8, with its own line ends and byte order mark."""
    encoding: str

    @classmethod
    def of(cls, file: TextFile) -> "Original":
        size = 0
        for piece, line in file.pieces():  # also names the line of any bad bytes
            size += len(piece)
            if size > MOST_CHARACTERS:
                raise file.error(line, f"it is over {MOST_CHARACTERS:,} characters long; split it")
        with file.open() as stream:
            stored = stream.read()
        encoding = codecs.lookup(file.text_encoding).name.removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):  # these would drop the mark, and with it the order
            encoding += "-le" if stored.startswith(codecs.BOM_LE) else "-be"
        return cls(file, stored.decode(encoding).encode(), encoding)

    def check_sentence_size(self, words: int, place: int) -> None:
        """For words that were counted in the bytes from this place on, before any parsing."""
        if words > limits.SENTENCE_WORDS:
            line = max(self.data.count(end, 0, place) for end in (b"\n", b"\r")) + 1
            raise self.file.error(line, limits.SENTENCE_TOO_LONG)

    def edited(self, edits: Iterable[Edit], errors: str = "strict") -> bytes:
        """Edits at the same place go in their order. `errors` is as for `str.encode`."""
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.data[done:start], text.encode()]
            done = end
        try:
            return b"".join([*pieces, self.data[done:]]).decode().encode(self.encoding, errors)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            cause = f"its encoding has no {letter!r} for a label; save it as UTF-8"
            raise InputError(f"{self.file.name}: {cause}") from None
