"""Packing loose arcs into `Lattices`, and copying states so that each knows more of its paths."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each
from bluejay.data.text import Text
from bluejay.engine.kernels.paths import fill_depths
from bluejay.engine.lattices.packed import Lattices, narrowed
from bluejay.errors import InputError

MOST_ARCS = 200_000_000
"""Training takes about 50 bytes an arc."""
WORDS_IN_A_PIECE = 50_000


def check_size(arcs: int) -> None:
    if arcs > MOST_ARCS:
        raise InputError(
            f"the neighborhoods need {arcs:,} arcs and the limit is {MOST_ARCS:,}: "
            "use less text, shorter sentences or a smaller neighborhood"
        )


def in_pieces(build: Callable[[Ints], Lattices], text: Text) -> Lattices:
    """Call `build` on runs of the text's sentences, and join the lattices that it returns.

    Building takes several times the memory of its result, so it is not done all at once.
    """
    cuts = text.offsets.searchsorted(np.arange(0, len(text.words), WORDS_IN_A_PIECE))
    runs = [run for run in np.split(np.arange(len(text)), cuts) if len(run)]
    pieces = [dict(vars(build(run))) for run in runs]

    def joined(name: str) -> Any:
        """One array at a time, so that its pieces are freed before the next is joined."""
        arrays = [piece.pop(name) for piece in pieces]
        if name.startswith("first_"):
            for before, offsets in pairwise(arrays):
                offsets += before[-1]
            arrays[1:] = [offsets[1:] for offsets in arrays[1:]]
        if not any(array.any() for array in arrays):  # zeros take no memory until they are written
            return np.zeros(sum(map(len, arrays)), arrays[0].dtype)
        return np.concatenate(arrays)

    names = "first_state", "first_arc", "source", "symbol", "weight", "multiplicity"
    return Lattices(**{name: joined(name) for name in names}, new_words=pieces[0]["new_words"])


def depth_range(first_state: Ints, source: Ints, target: Ints) -> tuple[Ints, Ints]:
    """The fewest and the most arcs before each state; the most is -1 if no path reaches it."""
    lowest, highest = np.zeros(first_state[-1], np.int64), np.full(first_state[-1], -1)
    highest[first_state[:-1]] = 0
    fill_depths(source.astype(np.int64), target.astype(np.int64), lowest, highest)
    return lowest, highest


def pack(
    first_state: Ints,
    multiplicity: Ints,
    source: Ints,
    target: Ints,
    symbol: Ints,
    weight: Floats | None = None,
    new_words: tuple[str, ...] = (),
) -> Lattices:
    """Pack arcs, given in any order between states that are counted over all lattices.

    States that no path reaches are dropped.
    """
    arcs = np.argsort(target, kind="stable")
    reached = depth_range(first_state, source[arcs], target[arcs])[1] >= 0
    arcs = arcs[reached[source[arcs]]]
    renumbered = offsets_of(reached)
    within_lattice = renumbered[:-1] - renumbered[first_state][row_of_each(first_state)]
    first_arc = offsets_of(np.bincount(target[arcs], minlength=len(reached))[reached])
    return Lattices(
        first_state=renumbered[first_state],
        first_arc=first_arc.astype(np.int32),
        source=narrowed(within_lattice[source[arcs]]),
        symbol=symbol[arcs].astype(np.int32),
        weight=np.zeros(len(arcs)) if weight is None else weight[arcs],
        multiplicity=multiplicity[reached],
        new_words=new_words,
    )


def split_by_depth(lattices: Lattices) -> Lattices:
    """The same weighted strings, with every state but the ends at one depth."""
    source, target = lattices.arc_ends
    lowest, highest = depth_range(lattices.first_state, source, target)
    copies = np.where(lattices.multiplicity > 0, 1, highest - lowest + 1)

    def entered(arc: Ints, left: Ints) -> Ints:
        depth = lowest[source[arc]] + left + 1
        return np.minimum(depth - lowest[target[arc]], copies[target[arc]] - 1)

    return _split(lattices, copies, entered)


def split_by_last_word(lattices: Lattices, chosen: Bools) -> Lattices:
    """The same weighted strings, with one word on all arcs into each copy of a chosen state."""
    target = row_of_each(lattices.first_arc)
    width = int(lattices.symbol.max()) + 1
    keys = target * width + np.where(chosen[target], lattices.symbol, 0)
    if not chosen.any():
        return lattices
    distinct, rank = np.unique(keys, return_inverse=True)
    entering = np.bincount(distinct // width, minlength=len(chosen))
    copy = rank - offsets_of(entering)[target]
    return _split(lattices, np.maximum(entering, 1), lambda arc, left: copy[arc])


def _split(lattices: Lattices, copies: Ints, entered: Callable[[Ints, Ints], Ints]) -> Lattices:
    """`entered` says which copy an arc enters when it leaves a given copy of its source."""
    if copies.max() == 1:
        return lattices
    source, target = lattices.arc_ends
    first_copy, first_arc = offsets_of(copies), offsets_of(copies[source])
    check_size(int(first_arc[-1]))
    arc = row_of_each(first_arc)
    left = np.arange(len(arc)) - first_arc[arc]
    return pack(
        first_copy[lattices.first_state],
        np.repeat(lattices.multiplicity, copies),
        source=first_copy[source[arc]] + left,
        target=first_copy[target[arc]] + entered(arc, left),
        symbol=lattices.symbol[arc],
        weight=lattices.weight[arc],
        new_words=lattices.new_words,
    )
