"""The bytes of CoNLL rows: finding their cells, numbering the cells, and joining them again.

Making a Python string of every cell is several times slower than this.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluejay.data.arrays import Ints
from bluejay.engine.kernels.jit import kernel

Bytes: TypeAlias = NDArray[np.uint8]

WIDTH = 10
ONE = np.uint64(1)  # indices are unsigned where it matters, to spare a test for being negative
TAB, NEWLINE, SPACE, HASH, HYPHEN, PERIOD, ZERO, NINE = b"\t\n #-.09"


@kernel
def scan_rows(data: Bytes, cells: Ints, others: Ints, ends: Ints) -> tuple[int, int, int, int, int]:
    """Sort lines into words, other lines and the blank lines that end sentences.

    A word's row of `cells` gets the places of its tabs, of its line's end, and its line's index.
    A row of `others` gets a line's start and end, and how many of its sentence's words precede it.
    `ends` gets each sentence's end, counted in words, in other lines, in lines and in bytes.
    Returns the numbers of words, other lines and sentences, the index of the first faulty line or
    -1, and the ID that is due there.
    """
    words = other_lines = sentences = length = line = start = 0
    while start < len(data):
        at, number = start, 0
        while ZERO <= data[at] <= NINE and at - start < 10:
            number, at = 10 * number + int(data[at]) - ZERO, at + 1
        is_word = at > start and data[at] == TAB
        if at > start and (data[at] == HYPHEN or data[at] == PERIOD):
            at += 1
            while ZERO <= data[at] <= NINE:
                at += 1
        is_row = at > start and data[at] == TAB and ZERO <= data[at - 1] <= NINE
        at, tabs = start, 0
        while data[at] == SPACE or data[at] == TAB:
            at += 1
        is_blank = data[at] == NEWLINE
        while data[np.uint64(at)] != NEWLINE:
            if data[np.uint64(at)] == TAB:
                cells[words, min(tabs, WIDTH - 1)] = at
                tabs += 1
            at += 1
        is_row = is_row and tabs == WIDTH - 1
        if is_blank:
            if length:
                ends[sentences, 0], ends[sentences, 1] = words, other_lines
                ends[sentences, 2], ends[sentences, 3] = line + 1, at + 1
                sentences, length = sentences + 1, 0
        elif is_word and is_row and number == length + 1 and data[start] != ZERO:
            cells[words, WIDTH - 1], cells[words, WIDTH] = at, line
            words, length = words + 1, length + 1
        elif data[start] == HASH or (is_row and not is_word):
            others[other_lines, 0], others[other_lines, 1] = start, at
            others[other_lines, 2] = length
            other_lines += 1
        else:
            return words, other_lines, sentences, line, length + 1
        line, start = line + 1, at + 1
    return words, other_lines, sentences, -1, length + 1


@kernel
def number_cells(
    data: Bytes, starts: Ints, ends: Ints, slots: Ints, codes: Ints, firsts: Ints
) -> int:
    """Number the distinct cells as they come, and note where each first occurs. Returns how many.

    `slots` is a hash table full of -1, whose size is a power of two above the number of cells.
    """
    distinct, mask = 0, np.uint64(len(slots) - 1)
    for cell in range(len(starts)):
        start, size, key = np.uint64(starts[cell]), np.uint64(ends[cell] - starts[cell]), ONE
        for at in range(start, start + size):
            key = np.uint64(1_000_003) * key + data[at]
        slot = (key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & mask
        while slots[slot] >= 0:
            first = np.uint64(firsts[np.uint64(slots[slot])])
            if ends[first] - starts[first] == size:
                other, same = np.uint64(starts[first]), np.uint64(0)
                while same < size and data[start + same] == data[other + same]:
                    same += ONE
                if same == size:
                    break
            slot = (slot + ONE) & mask
        if slots[slot] < 0:
            slots[slot], firsts[distinct] = distinct, cell
            distinct += 1
        codes[cell] = slots[slot]
    return distinct


@kernel
def join_pieces(data: Bytes, starts: Ints, ends: Ints, chosen: Ints, joined: Bytes) -> None:
    """Copy the chosen pieces of the data, one after another."""
    size = np.uint64(0)
    for piece in chosen:
        for at in range(np.uint64(starts[piece]), np.uint64(ends[piece])):
            joined[size] = data[at]
            size += ONE
