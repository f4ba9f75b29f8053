"""Writing CoNLL-U and CoNLL-X."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import NoReturn

import numpy as np

from bluejay.data.arrays import Ints, offsets_of
from bluejay.data.column import Column
from bluejay.data.header import Header, set_off
from bluejay.data.layered_text import BLANKS, LayeredText
from bluejay.data.provenance import with_final_checks
from bluejay.engine.kernels.cells import NEWLINE, join_pieces
from bluejay.errors import InputError
from bluejay.io.comments import lines_of
from bluejay.io.misc import misc_parts
from bluejay.io.options import COLUMNS


def conllu_bytes(corpus: LayeredText, spelled: Callable[[str], str] = str) -> bytes:
    """The sentences as CoNLL-U, joined from a pool that has each distinct piece of a row once."""
    if not len(corpus):
        return b""
    places, which, lines = _lines_between(corpus)
    columns, endings = _pieces_of_rows(corpus)
    firsts = offsets_of([len(column.values) for column in columns])
    pieces = np.empty((len(corpus.form), len(columns)), np.int32)
    for at, column in enumerate(columns):
        np.add(column.codes, np.int32(firsts[at]), out=pieces[:, at])
    chosen = np.insert(pieces.ravel(), len(columns) * places, firsts[-1] + which)

    texts = [f"{end}\n".join([*c.values, ""]) for c, end in zip(columns, endings, strict=True)]
    pool = np.frombuffer(spelled("".join([*texts, "\n".join(lines), "\n"])).encode(), np.uint8)
    ends = np.flatnonzero(pool == NEWLINE) + 1
    if len(ends) != firsts[-1] + len(lines):
        _refuse(line for line in lines if "\n" in line)
    starts = np.append(0, ends[:-1])
    ends[: firsts[-2]] -= 1  # only a row's last piece ends its line
    joined = np.empty((ends - starts).take(chosen).sum(), np.uint8)
    join_pieces(pool, starts, ends, chosen, joined)
    return joined.tobytes() + spelled(corpus.headers[-1].after).encode()


def _pieces_of_rows(corpus: LayeredText) -> tuple[list[Column], list[str]]:
    """What varies from row to row, and the constant text that follows each such piece."""
    positions = corpus.positions
    columns = [Column(positions - 1, tuple(map(str, range(1, positions.max() + 1))))]
    endings = ["\t"]
    fields = [(corpus.layer(name), "\t") for name in COLUMNS[:-1]]
    for column, ending in *fields, *((part, "") for part in misc_parts(corpus)):
        if "\t" in (cells := "".join(column.values)) or "\n" in cells:
            _refuse(cell for cell in column.values if "\t" in cell or "\n" in cell)
        if len(column.values) == 1:
            endings[-1] += column.values[0] + ending
        else:
            columns.append(column)
            endings.append(ending)
    return columns, endings


def _refuse(faulty: Iterator[str]) -> NoReturn:
    raise InputError(f"cannot write {next(faulty)[:40]!r}: it has a tab or line break")


def _lines_between(corpus: LayeredText) -> tuple[Ints, Ints, Sequence[str]]:
    """Comments, ranges, empty nodes and blank lines: after how many words each comes, and which
    of the returned lines it is.
    """
    headers, bare = corpus.headers, Header()
    if headers.count(bare) == len(headers):
        return corpus.offsets[1:], np.zeros(len(headers), int), [""]
    others = list(map(lines_of, headers))
    for at, header in enumerate(headers):
        if (after := headers[at - 1].after if at else "") or header.before:
            others[at][:0] = [
                (0, line) for line in (set_off(after) + header.before).split("\n")[:-1]
            ]
    sentences = np.repeat(np.arange(len(others)), list(map(len, others)))
    pairs = list(chain.from_iterable(others))
    places = corpus.offsets[sentences] + np.fromiter(map(itemgetter(0), pairs), np.int64)
    order = np.argsort(np.concatenate([sentences, np.arange(len(corpus))]), kind="stable")
    which = np.minimum(order, len(pairs))
    return (
        np.concatenate([places, corpus.offsets[1:]])[order],
        which,
        [*map(itemgetter(1), pairs), ""],
    )


def conllx_bytes(corpus: LayeredText) -> bytes:
    """The sentences as CoNLL-X, whose last two fields hold a projective head or nothing.

    The last also records our guesses, as MISC does, or they would come back as a person's.
    """
    projective = corpus.deps.test(str.isdecimal)
    blanks = {
        name: Column.filled(len(projective), BLANKS[name])
        for name in ("gloss", "morphemes", "spacing")
    }
    cells = {"deps": corpus.deps.only(projective), "notes": corpus.notes.only(projective, ())}
    bare = with_final_checks(corpus).with_layers(blanks | cells)
    return conllu_bytes(replace(bare, headers=[Header()] * len(corpus)))
