"""Writing CoNLL-U and CoNLL-X."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter

import numpy as np

from bluejay.data.arrays import Ints, offsets_of
from bluejay.data.column import Column
from bluejay.data.corpus import FIELDS, Corpus
from bluejay.engine.kernels.cells import NEWLINE, TAB, WIDTH, join_pieces
from bluejay.errors import InputError


def conllu_bytes(corpus: Corpus) -> bytes:
    """The sentences as CoNLL-U, joined from a pool that has each distinct cell once."""
    if not len(corpus):
        return b""
    lengths = np.diff(corpus.offsets)
    positions = np.arange(len(corpus.form)) - np.repeat(corpus.offsets[:-1], lengths)
    ids = Column(positions, tuple(map(str, range(1, lengths.max(initial=0) + 1))))
    columns = [ids, *(getattr(corpus, name) for name in FIELDS)]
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
    return joined.tobytes()


def _lines_between(corpus: Corpus) -> tuple[Ints, Ints, Sequence[str]]:
    """Comments, ranges, empty nodes and blank lines: after how many words each comes, and which
    of the returned lines it is.
    """
    others = corpus.other_lines
    sentences = np.repeat(np.fromiter(others, np.int64), list(map(len, others.values())))
    pairs = list(chain.from_iterable(others.values()))
    places = corpus.offsets[sentences] + np.fromiter(map(itemgetter(0), pairs), np.int64)
    order = np.argsort(np.concatenate([sentences, np.arange(len(corpus))]), kind="stable")
    which = np.minimum(order, len(pairs))
    return (
        np.concatenate([places, corpus.offsets[1:]])[order],
        which,
        [*map(itemgetter(1), pairs), ""],
    )


def conllx_bytes(corpus: Corpus) -> bytes:
    """The sentences as CoNLL-X, whose last two fields hold a projective head or nothing."""
    projective, blank = corpus.deps.test(str.isdecimal), Column.filled(len(corpus.form))
    deps, misc = corpus.deps.where(projective, blank), corpus.misc.where(projective, blank)
    return conllu_bytes(replace(corpus, deps=deps, misc=misc, other_lines={}))
