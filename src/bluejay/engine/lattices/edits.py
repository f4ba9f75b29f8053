"""The neighborhoods of deletions and swaps.

Sentences of one length share a template, whose arcs read positions and not words. Two edits give
the same string only if one of them starts by reading the word that stood there anyway, so dropping
each such arc leaves one path for each string.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from bluejay.data.arrays import Ints, offsets_of, take_rows
from bluejay.data.text import Text
from bluejay.engine.lattices.building import check_size, in_pieces, pack
from bluejay.engine.lattices.packed import END, Lattices, counted_once


class Arc(NamedTuple):
    source: int
    target: int
    reads: int
    """A position in the sentence, or `END`."""
    instead_of: int = -1
    """The position whose word it must differ from, if the arc starts an edit."""


Template: TypeAlias = Callable[[int], Iterator[Arc]]


# Three states for each number of words consumed, in an order that every arc follows.
def _edited(consumed: int) -> int:
    return 3 * consumed - 1


def _intact(consumed: int) -> int:
    return 3 * consumed


def _swapping(consumed: int) -> int:
    return 3 * consumed + 1


def _end(length: int) -> int:
    return 3 * length + 1


def _copy(length: int, state: Callable[[int], int], start: int) -> Iterator[Arc]:
    for position in range(start, length):
        yield Arc(state(position), state(position + 1), position)
    yield Arc(state(length), _end(length), END)


def _swaps(length: int, after: Callable[[int], int]) -> Iterator[Arc]:
    for position in range(length - 1):
        yield Arc(_intact(position), _swapping(position), position + 1, position)
        yield Arc(_swapping(position), after(position + 2), position)


def _deletions(length: int, longest: int) -> Iterator[Arc]:
    for position in range(length):
        for resumed in range(position + 1, min(position + longest + 1, length)):
            yield Arc(_intact(position), _edited(resumed + 1), resumed, position)
        if position > 0 and position + longest >= length:
            yield Arc(_intact(position), _end(length), END)


def _one_edit(length: int, *edits: Iterator[Arc]) -> Iterator[Arc]:
    return chain(_copy(length, _intact, 0), *edits, _copy(length, _edited, 2))


def del1(length: int) -> Iterator[Arc]:
    return _one_edit(length, _deletions(length, 1))


def trans1(length: int) -> Iterator[Arc]:
    return _one_edit(length, _swaps(length, _edited))


def del_or_trans1(length: int) -> Iterator[Arc]:
    return _one_edit(length, _deletions(length, 1), _swaps(length, _edited))


def del1_subsequence(length: int) -> Iterator[Arc]:
    return _one_edit(length, _deletions(length, length))


def dynasearch(length: int) -> Iterator[Arc]:
    return chain(_copy(length, _intact, 0), _swaps(length, _intact))


def edit_lattices(template: Template, text: Text) -> Lattices:
    if template is del1_subsequence:  # its templates alone can be too large to build
        check_size(int((text.lengths**2).sum()) // 2)
    lengths, shape = np.unique(text.lengths, return_inverse=True)
    shapes = [np.fromiter(template(length), (np.int32, 4)) for length in lengths.tolist()]
    shapes = [arcs[np.argsort(arcs[:, 1], kind="stable")] for arcs in shapes]
    offsets, all_arcs = offsets_of([len(arcs) for arcs in shapes]), np.concatenate(shapes).T.copy()
    check_size(int(np.diff(offsets)[shape].sum()))

    def build(sentences: Ints) -> Lattices:
        arcs, first_arc = take_rows(offsets, shape[sentences])
        return _filled_in(text.take(sentences), all_arcs.take(arcs, axis=1), first_arc)

    return in_pieces(build, text)


def _filled_in(text: Text, arcs: Ints, first_arc: Ints) -> Lattices:
    """Each sentence's template with its words. `arcs` has a row for each field of `Arc`."""
    source, target, reads, instead_of = arcs
    first_word = np.repeat(text.offsets[:-1], np.diff(first_arc))
    symbol = np.where(reads == END, END, text.words[first_word + reads])
    kept = (instead_of < 0) | (symbol != text.words[first_word + instead_of])
    first_state = offsets_of(3 * text.lengths + 2)
    start = np.repeat(first_state[:-1], np.diff(first_arc))
    source, target = (start + source)[kept], (start + target)[kept]
    return pack(first_state, counted_once(first_state), source, target, symbol[kept])
