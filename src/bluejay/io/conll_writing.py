"""Writing CoNLL-U and CoNLL-X."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter

import numpy as np

from bluejay.data.arrays import Ints, offsets_of
from bluejay.data.column import Column
from bluejay.data.header import Header, set_off
from bluejay.data.layered_text import BLANKS, LayeredText
from bluejay.data.provenance import with_final_checks
from bluejay.engine.kernels.cells import NEWLINE, TAB, WIDTH, join_pieces
from bluejay.errors import InputError
from bluejay.io.comments import lines_of
from bluejay.io.misc import misc_of
from bluejay.io.options import COLUMNS


def conllu_bytes(corpus: LayeredText) -> bytes:
    """The sentences as CoNLL-U, joined from a pool that has each distinct cell once."""
    if not len(corpus):
        return b""
    ids = Column(corpus.positions - 1, tuple(map(str, range(1, corpus.positions.max() + 1))))
    columns = [ids, *map(corpus.layer, COLUMNS[:-1]), misc_of(corpus)]
    firsts = offsets_of([len(column.values) for column in columns])
    pieces = np.empty((len(corpus.form), WIDTH), np.int32)
    for at, column in enumerate(columns):
        pieces[:, at] = column.codes + firsts[at]
    places, which, lines = _lines_between(corpus)
    chosen = np.insert(pieces.ravel(), WIDTH * places, firsts[-1] + which)

    cells = list(chain.from_iterable(column.values for column in columns))
    text = bytearray("\n".join([*cells, *lines, ""]).encode())
    pool = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(pool == NEWLINE) + 1
    if len(ends) != len(cells) + len(lines) or b"\t" in text[: ends[len(cells) - 1]]:
        tabbed = [cell for cell in cells if "\t" in cell]
        faulty, *_ = tabbed + [piece for piece in (*cells, *lines) if "\n" in piece]
        raise InputError(f"cannot write {faulty[:40]!r}: it has a tab or line break")
    pool[ends[: firsts[-2]] - 1] = TAB  # every cell but MISC is followed by one
    sizes = np.diff(ends, prepend=0)
    joined = np.empty(sizes[chosen].sum(), np.uint8)
    pool.flags.writeable = False  # as in reading, so that the kernel is compiled once
    join_pieces(pool, ends - sizes, ends, chosen, joined)
    return joined.tobytes() + corpus.headers[-1].after.encode()


def _lines_between(corpus: LayeredText) -> tuple[Ints, Ints, Sequence[str]]:
    """Comments, ranges, empty nodes and blank lines: after how many words each comes, and which
    of the returned lines it is.
    """
    others = [lines_of(header) if any(header) else [] for header in corpus.headers]
    for at, header in enumerate(corpus.headers):
        if loose := (set_off(corpus.headers[at - 1].after) if at else "") + header.before:
            others[at][:0] = [(0, line) for line in loose.split("\n")[:-1]]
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
