"""Reading CoNLL-U and CoNLL-X."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header, set_off
from bluejay.data.layered_text import LayeredText
from bluejay.engine.kernels.cells import NEWLINE, WIDTH, Bytes, scan_rows
from bluejay.io import limits
from bluejay.io.cells import column_of, strings_of
from bluejay.io.comments import header_of
from bluejay.io.misc import with_misc
from bluejay.io.options import COLUMNS
from bluejay.io.text_file import TextFile

_HEAD = re.compile(r"_|[0-9]{1,9}")


class _Rows(NamedTuple):
    """What `scan_rows` finds in some lines."""

    data: Bytes
    cells: Ints
    others: Ints
    ends: Ints


def read_conll(file: TextFile) -> Iterator[LayeredText]:
    """The sentences of a file, a block at a time."""
    rest, line, last = b"", 1, None
    for data in _blocks(file):
        rest += data
        rows = _scan(rest, line, file)
        if len(rows.ends):
            if last:
                yield last
            last = _corpus(rows, line, file)
            _, _, lines, size = rows.ends[-1].tolist()
            rest, line = rest[size:], line + lines
        elif len(rows.cells) > limits.SENTENCE_WORDS:
            raise file.error(line + int(rows.cells[0, WIDTH]), limits.SENTENCE_TOO_LONG)
        elif rest.count(b"\n") > 3 * limits.SENTENCE_WORDS:
            raise file.error(line, f"no sentence ends in {3 * limits.SENTENCE_WORDS:,} lines")
    if last:
        header = last.headers[-1]._replace(after=_loose_lines(rest[:-1]))
        yield replace(last, headers=[*last.headers[:-1], header])


def _loose_lines(data: bytes) -> str:
    """With at most one blank line in a row, and none at the start."""
    return re.sub(r"\n[ \t\n]*\n", "\n\n", data.decode()).lstrip(" \t\n")


def _blocks(file: TextFile) -> Iterator[bytes]:
    for block in file.blocks():
        yield block.text.encode()
    yield b"\n"  # ends a last sentence that has no blank line


def _scan(text: bytes, first_line: int, file: TextFile) -> _Rows:
    data = np.frombuffer(text, np.uint8)
    most = np.count_nonzero(data == NEWLINE) + 1
    cells, others, ends = (np.empty((most, width), np.int64) for width in (WIDTH + 1, 3, 4))
    words, other_lines, sentences, faulty, due = scan_rows(data, cells, others, ends)
    if faulty >= 0:
        raise file.error(first_line + faulty, _fault_of(text.split(b"\n")[faulty].decode(), due))
    return _Rows(data, cells[:words], others[:other_lines], ends[:sentences])


def _fault_of(line: str, due: int) -> str:
    fields = line.split("\t")
    if len(fields) != WIDTH:
        return f"CoNLL needs {WIDTH} fields with tabs between them, and this has {len(fields)}"
    hint = "; is a blank line missing?" if fields[0] == "1" else ""
    return f"the ID is {fields[0][:20]!r} where {due} is due{hint}"


def _corpus(rows: _Rows, first_line: int, file: TextFile) -> LayeredText:
    """The whole sentences among the rows."""
    offsets = np.concatenate([[0], rows.ends[:, 0]])
    *bounds, lines = np.ascontiguousarray(rows.cells[: offsets[-1]].T)
    columns = {
        name: column_of(rows.data, before + 1, after)
        for name, (before, after) in zip(COLUMNS, pairwise(bounds), strict=True)
    }
    filled = {
        name: column.map(lambda cell: cell or BLANK) if "" in column.values else column
        for name, column in columns.items()
    }
    misc = filled.pop("misc")
    corpus = LayeredText.of(offsets, _headers(rows, offsets), **filled)
    for faulty, cause in _faults(corpus, columns["form"]):
        if faulty.any():
            raise file.error(first_line + int(lines[faulty.argmax()]), cause)
    return with_misc(corpus, misc)


def _headers(rows: _Rows, offsets: Ints) -> list[Header]:
    bounds = [0, *rows.ends[:, 1].tolist()]
    starts, ends, positions = np.ascontiguousarray(rows.others[: bounds[-1]].T)
    texts = strings_of(rows.data, starts, ends, np.arange(len(starts), dtype=np.int32))
    lines = tuple(zip(positions.tolist(), texts, strict=True))
    spans, empty = zip(pairwise(bounds), np.diff(offsets).tolist(), strict=True), Header()
    # What a blank line parts from a sentence is not about it, even if it looks like its id.
    parted = np.flatnonzero((positions == 0) & np.isin(rows.data[ends + 1], list(b" \t\n")))
    sentences = np.searchsorted(bounds, parted, "right") - 1
    own = dict(zip(sentences.tolist(), (parted + 1).tolist(), strict=True))
    headers = [
        header_of(lines[own.get(at, a) : b], words) if b > a else empty
        for at, ((a, b), words) in enumerate(spans)
    ]
    for at, first in own.items():
        before = _loose_lines(rows.data[starts[bounds[at]] : ends[first - 1]].tobytes())
        headers[at] = headers[at]._replace(before=set_off(before))
    return headers


def _faults(corpus: LayeredText, form: Column) -> Iterator[tuple[Bools, str]]:
    """Which words have each kind of fault. A later test relies on the earlier ones."""
    lengths = np.diff(corpus.offsets)[row_of_each(corpus.offsets)]
    sizes = np.fromiter(map(len, form.values), np.int64)[form.codes]
    yield sizes == 0, "FORM is empty"
    yield sizes > limits.WORD_CHARACTERS, limits.WORD_TOO_LONG
    yield lengths > limits.SENTENCE_WORDS, limits.SENTENCE_TOO_LONG
    yield corpus.head.test(lambda head: not _HEAD.fullmatch(head)), "HEAD must be a number or _"
    yield corpus.heads > lengths, "HEAD points past the end of its sentence"
