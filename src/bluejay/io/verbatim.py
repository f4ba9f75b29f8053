"""Text as mkcls and wcluster read it: bytes in any encoding, split at ASCII white space."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from bluejay.data.text import Text
from bluejay.errors import InputError
from bluejay.io import limits
from bluejay.io.files import PathLike
from bluejay.io.text_file import BLOCK_BYTES, TextFile

BYTES_AS_TEXT = "latin-1"  # the one encoding that gives every byte back
_TOKEN = re.compile(rb"\S+|\n")
_LONGEST_WORD = 4 * limits.WORD_CHARACTERS


def read_verbatim(path: PathLike, *, lines_are_sentences: bool) -> Text:
    """Each character of the vocabulary stands for one byte of the file."""
    file = TextFile.at(path)
    ids = defaultdict(count().__next__, {b"\n": -1})
    blocks = [np.fromiter(map(ids.__getitem__, tokens), np.int32) for tokens in _tokens(file)]
    if len(ids) == 1:
        raise InputError(f"{file.name}: there are no words")
    stream = np.concatenate(blocks)
    words, breaks = stream[stream >= 0], np.flatnonzero(stream < 0)
    ends = breaks - np.arange(len(breaks)) if lines_are_sentences else breaks[:0]
    offsets = np.unique(np.append(ends, [0, len(words)]))
    return Text(words, offsets, tuple(word.decode(BYTES_AS_TEXT) for word in ids)[1:])


def _tokens(file: TextFile) -> Iterator[list[bytes]]:
    """The words and line breaks, a block at a time, since the whole text may be one line."""
    rest, line = b"", 1
    with file.open() as stream:
        while block := stream.read(BLOCK_BYTES):
            tokens = _TOKEN.findall(rest + block)
            if max(map(len, tokens), default=0) > _LONGEST_WORD:
                line += tokens[: tokens.index(max(tokens, key=len))].count(b"\n")
                raise file.error(line, f"a word is over {_LONGEST_WORD:,} bytes long")
            rest = b"" if block[-1:].isspace() else tokens.pop()
            line += block.count(b"\n")
            yield tokens
    yield rest.split()
