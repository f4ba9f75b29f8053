"""Greedy merging of classes under the class-bigram likelihood.

With f(n) = n log n, the log-likelihood is, up to a constant, Σ f(pairs[a, b]) − 2 Σ f(size[a]).
Joining two counts adds join(x, y) = f(x + y) − f(x) − f(y), so merging classes a and b gains

    Σ_c join(pairs[a, c], pairs[b, c]) + Σ_c join(pairs[c, a], pairs[c, b])
    − 2 join(size[a], size[b])

and a correction for the four cells where a and b meet. The two sums are kept for every pair, as
``shared[a, b] + shared[b, a]``. One changed cell of ``pairs`` alters two rows of ``shared``, so a
word costs its few neighboring classes times K, where the usual algorithm takes K².

f is in fixed point: millions of updates leave no drift, and an emptied class sums to exactly zero.

Classes live in slots. The last two slots never merge: the words not yet admitted, and the boundary.
"""

from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.engine.kernels.jit import inlined, kernel

UNIT = float(1 << 20)
TABULATED = 1 << 18
EMPTY = -(1 << 62)


class Window(NamedTuple):
    """The classes that may merge now."""

    pairs: Ints
    """[0, a, b] counts slot a followed by slot b, and [1] is its transpose."""
    sizes: Ints
    shared: Ints
    bounds: Ints
    """Merging a and b gains at most the larger of their two bounds."""
    table: Ints


def empty_window(slots: int, pairs: Ints, total: int) -> Window:
    numbers = np.arange(min(total + 1, TABULATED))
    table = (numbers * np.log(np.maximum(numbers, 1)) * UNIT).astype(np.int64)
    shared = np.zeros(pairs.shape[1:], np.int64)
    return Window(pairs, np.zeros(slots, np.int64), shared, np.full(slots, EMPTY), table)


@inlined
def _f(table: Ints, count: int) -> int:
    if count < len(table):
        return table[np.uint64(count)]
    return int(count * np.log(count) * UNIT)


@kernel
def _add(window: Window, side: int, one: int, other: int, amount: int) -> None:
    """Add to the count of `one` followed (side 0) or preceded (side 1) by `other`."""
    pairs, sizes, shared, _, table = window
    old = pairs[side, one, other]
    new = old + amount
    own = _f(table, new) - _f(table, old)
    for _ in range(2):
        if one < len(sizes):
            for slot in range(len(sizes)):
                beside = pairs[1 - side, other, slot]
                shared[one, slot] += _f(table, new + beside) - _f(table, old + beside) - own
        side, one, other = 1 - side, other, one
    pairs[side, one, other] = pairs[1 - side, other, one] = new


@kernel
def _best_partner(window: Window, one: int) -> int:
    """Make a slot's bound exact, and return the slot that attains it."""
    pairs, sizes, shared, bounds, table = window
    best, partner = EMPTY, one
    inside = pairs[0, one, one]
    own = _f(table, inside) + 2 * _f(table, sizes[one])
    for other in range(len(sizes)):
        if other == one or sizes[other] == 0:
            continue
        out, back, within = pairs[0, one, other], pairs[1, one, other], pairs[0, other, other]
        gain = shared[one, other] + shared[other, one] + own
        gain += 2 * (_f(table, sizes[other]) - _f(table, sizes[one] + sizes[other]))
        gain += _f(table, inside + out + back + within) + _f(table, within)
        for across in (out, back):
            gain += _f(table, across) - _f(table, inside + across) - _f(table, within + across)
        if gain > best:
            best, partner = gain, other
    bounds[one] = best
    return partner


@kernel
def merge_best(window: Window) -> tuple[int, int]:
    """Merge the two classes that lose least. Returns the slot that is kept and the one freed."""
    pairs, sizes, _, bounds, _ = window
    while True:
        kept = 0
        for slot in range(len(bounds)):
            if bounds[slot] > bounds[kept]:
                kept = slot
        bound = bounds[kept]
        freed = _best_partner(window, kept)
        if bounds[kept] >= bound:
            break
    if sizes[freed] > sizes[kept]:
        kept, freed = freed, kept
    for side in range(2):
        for slot in range(pairs.shape[1]):
            amount = pairs[side, freed, slot]
            if amount:
                _add(window, side, freed, slot, -amount)
                _add(window, side, kept, slot, amount)
                if slot < len(bounds):
                    bounds[slot] = -EMPTY  # its gains may have risen: look again before merging
    sizes[kept] += sizes[freed]
    sizes[freed] = 0
    bounds[kept], bounds[freed] = -EMPTY, EMPTY
    return kept, freed


@kernel
def admit_words(
    window: Window,
    graph: tuple[Ints, Ints, Ints, Ints, Ints],
    slots: Ints,
    start: int,
    end: int,
) -> None:
    """Give each of these words a class of its own; whenever no slot is left, merge two classes.

    Telling a word from the waiting ones can only make other merges dearer, so their bounds hold.
    """
    offsets, neighbors, counts, repeats, sizes = graph
    waiting = len(window.sizes)
    by_slot = np.zeros(waiting + 2, np.int64)
    members = window.sizes
    for word in range(start, end):
        own = 0
        while members[own]:
            own += 1
        for side in range(2):
            for arc in range(offsets[2 * word + side], offsets[2 * word + side + 1]):
                by_slot[slots[neighbors[arc]]] += counts[arc]
            for slot in range(len(by_slot)):
                if by_slot[slot]:
                    _add(window, side, waiting, slot, -by_slot[slot])
                    _add(window, side, own, slot, by_slot[slot])
                    by_slot[slot] = 0
            if side and repeats[word]:
                _add(window, side, waiting, waiting, -repeats[word])
                _add(window, side, own, own, repeats[word])
        slots[word], members[own], window.bounds[own] = own, sizes[word], -EMPTY
        if word + 1 >= waiting:
            kept, freed = merge_best(window)
            for earlier in range(word if freed == own else 0, word + 1):
                if slots[earlier] == freed:
                    slots[earlier] = kept
