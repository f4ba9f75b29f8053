"""Laying lattices over one another, so that the bigram kernel can give each a vector lane.

Lattices of one size nearly always have the same arcs, so little is wasted if they come in order.
"""

import numpy as np

from bluejay.data.arrays import Ints, offsets_of, row_of_each
from bluejay.engine.kernels.bigram_tables import Bundles
from bluejay.engine.lattices.packed import END, Lattices


def bundled(lattices: Lattices, lanes: int, precision: type[np.floating]) -> Bundles:
    """Bundles of consecutive lattices. Their symbols must be `END` or not negative."""
    lattice, (source, target) = row_of_each(lattices.first_state), lattices.arc_ends
    is_end = np.zeros(len(lattice), bool)
    is_end[target[lattices.symbol == END]] = True
    bundle, lane = np.divmod(lattice, lanes)

    # A lattice's nth inner state is its bundle's nth, and so is its nth end state.
    ends_before = offsets_of(is_end)
    ends = np.diff(ends_before[lattices.first_state])
    groups = np.arange(0, len(lattices), lanes)
    most_inner, most_ends = (np.maximum.reduceat(n, groups) for n in (lattices.sizes - ends, ends))
    start = lattices.first_state[lattice]
    nth_end = ends_before[:-1] - ends_before[start]
    place = np.where(is_end, most_inner[bundle] + nth_end, np.arange(len(start)) - start - nth_end)
    first_state, first_end = offsets_of(most_inner + most_ends), offsets_of(most_ends)
    multiplicity = np.zeros((first_end[-1], lanes), precision)
    end = first_end[bundle] + nth_end
    multiplicity[end[is_end], lane[is_end]] = lattices.multiplicity[is_end]

    # Arcs are shared if they join the same states, and are the nth to enter their target.
    rank = np.arange(len(target)) - lattices.first_arc[target]
    shape = first_state[-1], rank.max() + 1, most_inner.max()
    keys = np.ravel_multi_index(((first_state[bundle] + place)[target], rank, place[source]), shape)
    keys, arc = np.unique(keys, return_inverse=True)
    shared_target, _, shared_source = np.unravel_index(keys, shape)
    first_arc = offsets_of(np.bincount(shared_target, minlength=first_state[-1]))
    cells = arc * lanes + lane[target]
    factor, symbol = np.zeros((len(keys), lanes), precision), np.zeros((len(keys), lanes), np.int32)
    with np.errstate(over="ignore"):
        factor.put(cells, np.exp(lattices.weight))
    if precision is np.float32:  # NaN makes the caller turn to double precision
        factor.put(cells[lattices.weight < np.log(np.finfo(precision).tiny)], np.nan)
    symbol.put(cells, np.maximum(lattices.symbol, 0))

    arcs_of_bundle = first_arc[first_state]
    first_column, column, distinct = _columns(symbol, arcs_of_bundle)
    states, arcs, columns = (
        int(np.diff(offsets).max()) for offsets in (first_state, arcs_of_bundle, first_column)
    )
    return Bundles(
        first_state,
        first_end,
        first_column,
        first_arc,
        shared_source.astype(np.int32),
        column.astype(np.int32),
        factor,
        distinct.ravel(),
        multiplicity,
        (states, arcs, columns),
    )


def _columns(symbol: Ints, offsets: Ints) -> tuple[Ints, Ints, Ints]:
    """Each bundle's distinct rows of symbols: their offsets, each arc's index, and the rows."""
    bundle = row_of_each(offsets)
    keys = np.column_stack([bundle.astype(np.int32), symbol])
    _, first, distinct = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), True, True)
    is_first = np.zeros(len(symbol), bool)
    is_first[first] = True
    before = offsets_of(is_first)
    return before[offsets], before[first][distinct] - before[offsets][bundle], symbol[is_first]
