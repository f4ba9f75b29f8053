"""Copying states, so that each copy knows more about the paths that reach it."""

from collections.abc import Callable

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each
from bluejay.engine.lattices.building import check_size, depth_range, pack
from bluejay.engine.lattices.packed import Lattices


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
