"""Forward-backward for a first-order tagger, over a bundle of lattices at once: one in each lane.

    forward[state] = Σ over arcs into it of  factor[arc] · leaving[source] ⊙ emission[symbol]
    leaving[state] = forward[state] · transition

The backward pass is the derivative of those two lines, which makes it the expected counts.
A state's numbers stand for themselves times 2 ** exponent[state]. The scale belongs to a state,
and not to a position, because paths of different lengths meet.

The precision is that of the bundles' factors. The number of tags is not compiled in.
Underflow loses at most the precision's least number, so it is harmless unless a derivative of
log Z is huge. The kernel reports a bound on them, by which the caller judges single precision.
"""

import math
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.engine.kernels.bigram_tables import BLOCK, Bundles, Transitions
from bluejay.engine.kernels.gathering import TILE, gather, scatter_add
from bluejay.engine.kernels.jit import borrowing, helper, kernel
from bluejay.engine.kernels.vectors import (
    CACHE_LINE,
    FLUSH_TO_ZERO,
    ZERO_EXPONENT,
    Lanes,
    Vectors,
    as_vectors,
    exp2,
    filled,
    frexp,
    lane,
    maximum,
    prefetch,
    set_float_mode,
    total,
)

STATES_IN_CACHE = 12
"""Pairs of tags are counted for so many states at a time, while their rows are at hand."""


class _Chart(NamedTuple):
    """The working memory, all of it vectors. States, arcs and columns are the current bundle's."""

    forward: Vectors
    leaving: Vectors
    backward: Vectors
    """By state and tag: d log Z / d leaving. After the tags comes d log Z / d (forward · stop)."""
    onward: Vectors
    """In its one row: d log Z / d forward, for the current state."""
    emitted: Vectors
    """By column and tag. After the tags comes their exponent."""
    counts: Vectors
    """By column and tag."""
    pairs: Vectors
    """By tag and next tag: d log Z / d transition, over all bundles."""
    boundary: Vectors
    """The same for the start factors, and for the stop factors."""
    exponent: Vectors
    scale: Vectors
    """By state: what brought its sum near 1. For an end state, multiplicity over Z."""
    aligned: Vectors
    """By arc: its factor, times the powers of two that its source and word have over its target."""
    reached: Bools
    """By state: whether the backward pass came to it. It leaves out the negligible strings."""
    counted: Bools
    """By column: the same."""


@kernel
def expect_bigrams(
    lanes: Lanes,
    bundles: Bundles,
    emission: Floats,
    transitions: Transitions,
    emission_counts: Floats,
    transition_sums: Floats,
) -> tuple[float, float]:
    """Return Σ multiplicity × log Z, and a bound on its derivative in any forward number.

    `emission` comes from `scaled_emissions`. `emission_counts` is padded to whole tiles.
    `transition_sums` gets the expected counts over their scaled factors.
    """
    (states, arcs, columns), tags = bundles.largest, len(transitions.stop)
    width = len(transitions.onward) * BLOCK + 1

    chart = _Chart(
        forward=_zeros(states, width, lanes, emission),
        leaving=_zeros(states, width, lanes, emission),
        backward=_zeros(states, width, lanes, emission),
        onward=_zeros(1, width, lanes, emission),
        emitted=_zeros(columns, emission.shape[1], lanes, emission),
        counts=_zeros(columns, emission.shape[1], lanes, emission),
        pairs=_zeros(width, width, lanes, emission),
        boundary=_zeros(2, width, lanes, emission),
        exponent=as_vectors(np.empty((states, len(lanes)), emission.dtype), lanes),
        scale=as_vectors(np.empty((states, len(lanes)), emission.dtype), lanes),
        aligned=as_vectors(np.empty((arcs, len(lanes)), emission.dtype), lanes),
        reached=np.zeros(states, np.bool_),
        counted=np.zeros(columns, np.bool_),
    )
    mode = set_float_mode(FLUSH_TO_ZERO)
    value, steepest = 0.0, filled(chart.scale, 0)
    for bundle in range(len(bundles.first_state) - 1):
        first, last = bundles.first_column[bundle], bundles.first_column[bundle + 1]
        for column in range(last - first):
            at = (first + column) * len(lanes)
            _prefetch_rows(emission, bundles.symbol, at + 2 * len(lanes), len(lanes))
            for tag in range(0, tags + 1, TILE):
                tile = gather(emission, bundles.symbol, at, tag, chart.emitted)
                for index in range(TILE):
                    chart.emitted[column, tag + index] = tile[index]
        value += _forward(lanes, chart, bundles, bundle, transitions)
        steepest = maximum(_backward(chart, bundles, bundle, transitions), steepest)
        for column in range(last - first):
            if not chart.counted[column]:
                continue
            chart.counted[column] = False
            at = (first + column) * len(lanes)
            _prefetch_rows(emission_counts, bundles.symbol, at + len(lanes), len(lanes))
            for tag in range(0, tags, TILE):
                tile = _take_tile(chart.counts, column, tag)
                scatter_add(emission_counts, bundles.symbol, at, tag, tile)
    set_float_mode(mode)
    transition_sums[tags, tags] = total(chart.boundary[0, tags])
    for tag in range(tags):
        transition_sums[tags, tag] = total(chart.boundary[0, tag])
        transition_sums[tag, tags] = total(chart.boundary[1, tag])
        for other in range(tags):
            transition_sums[tag, other] = total(chart.pairs[tag, other])
    return value, total(steepest)


@helper
def _zeros(rows: int, columns: int, lanes: Lanes, like: Floats) -> Vectors:
    """They start on a cache line, which numba does not see to."""
    size = rows * columns * len(lanes)
    room = np.zeros(size + CACHE_LINE, like.dtype)
    start = -np.int64(room.ctypes.data) % CACHE_LINE // like.itemsize
    return as_vectors(room[start : start + size].reshape((rows, columns, len(lanes))), lanes)


@borrowing
def _forward(
    lanes: Lanes, chart: _Chart, bundles: Bundles, bundle: int, transitions: Transitions
) -> float:
    """Fill in the forward numbers, and return the bundle's value."""
    tags, start = len(transitions.stop), bundles.first_state[bundle]
    states, offset = bundles.first_state[bundle + 1] - start, bundles.first_arc[start]
    first_end = states - (bundles.first_end[bundle + 1] - bundles.first_end[bundle])
    factor = as_vectors(bundles.factor, lanes)
    multiplicity = as_vectors(bundles.multiplicity, lanes)
    forward, leaving, aligned, zero = chart.forward, chart.leaving, chart.aligned, filled(factor, 0)
    value = 0.0
    chart.exponent[0], chart.reached[0] = 0, True
    for tag in range(tags + 1):
        leaving[0, tag], chart.backward[0, tag] = transitions.start[tag], 0

    for state in range(1, states):
        first, last = bundles.first_arc[start + state], bundles.first_arc[start + state + 1]
        common = filled(factor, ZERO_EXPONENT)  # the arcs meet at the largest of their exponents
        for arc in range(first, last):
            power = frexp(factor[arc])[1] + chart.exponent[bundles.source[arc]]
            if state < first_end:
                power += chart.emitted[bundles.column[arc], tags]
            aligned[arc - offset], common = power, maximum(power, common)
        for arc in range(first, last):
            aligned[arc - offset] = frexp(factor[arc])[0] * exp2(aligned[arc - offset] - common)
        common += transitions.exponent
        chart.reached[state] = False

        size = zero
        if state >= first_end:
            for arc in range(first, last):
                if bundles.source[arc] == 0:
                    size += aligned[arc - offset] * transitions.start[tags]
                for tag in range(tags):
                    stopping = aligned[arc - offset] * transitions.stop[tag]
                    size += forward[bundles.source[arc], tag] * stopping
            times = multiplicity[bundles.first_end[bundle] + state - first_end]
            for index in range(len(lanes)):
                if lane(times, index) > 0:
                    log_z = math.log(lane(size, index)) + lane(common, index) * math.log(2.0)
                    value += lane(times, index) * log_z
            chart.scale[state] = times / (size + transitions.tiny)
            continue

        for arc in range(first, last):
            source, column, weight = bundles.source[arc], bundles.column[arc], aligned[arc - offset]
            for tag in range(tags):
                arriving = leaving[source, tag] * (chart.emitted[column, tag] * weight)
                forward[state, tag] = arriving if arc == first else forward[state, tag] + arriving
                size += arriving
        # The 1 keeps the scale at most 1, so that a sum near underflow shows in the derivatives.
        shift = frexp(size + 1)[1]
        scale = exp2(zero - shift)
        chart.scale[state], chart.exponent[state] = scale, common + shift
        for tag in range(tags):
            forward[state, tag] *= scale
        _multiply(forward, state, transitions.onward, leaving, state)
    return value


@borrowing
def _backward(chart: _Chart, bundles: Bundles, bundle: int, transitions: Transitions) -> Vectors:
    """Add up the counts. Returns the bound on derivatives, for each lane."""
    tags, start = len(transitions.stop), bundles.first_state[bundle]
    states, offset = bundles.first_state[bundle + 1] - start, bundles.first_arc[start]
    first_end = states - (bundles.first_end[bundle + 1] - bundles.first_end[bundle])
    backward, steepest = chart.backward, filled(chart.scale, 0)
    latest = unpaired = first_end  # the states from one to the other await the counting of pairs

    for state in range(states - 1, 0, -1):
        first, last = bundles.first_arc[start + state], bundles.first_arc[start + state + 1]
        scale = chart.scale[state]
        if state >= first_end:
            for arc in range(first, last):
                source, weight = bundles.source[arc], chart.aligned[arc - offset] * scale
                share = filled(chart.scale, 0)
                for tag in range(tags):
                    share += chart.forward[source, tag] * transitions.stop[tag]
                if source > 0 and total(share * weight) < transitions.negligible:
                    continue
                _reach(chart, source, tags)
                backward[source, tags] += weight
                for tag in range(tags):
                    chart.boundary[1, tag] += chart.forward[source, tag] * weight
            steepest = maximum(scale, steepest)
            continue
        if not chart.reached[state]:
            _reach(chart, state, tags)  # pairs are counted over whole runs of states
            continue

        if unpaired - state > STATES_IN_CACHE:
            _add_pairs(chart.forward, backward, latest, unpaired, tags, chart.pairs)
            unpaired = state + 1
        latest = state
        _multiply(backward, state, transitions.back, chart.onward, np.intp(0))
        for arc in range(first, last):
            source, column = bundles.source[arc], bundles.column[arc]
            weight = chart.aligned[arc - offset]
            _reach(chart, source, tags)
            chart.counted[column] = True
            for tag in range(tags):
                slope = chart.onward[0, tag] * (chart.emitted[column, tag] * scale)
                flow = slope * weight
                backward[source, tag] += flow
                chart.counts[column, tag] += flow * chart.leaving[source, tag]
                steepest = maximum(slope, steepest)
    _add_pairs(chart.forward, backward, latest, unpaired, tags, chart.pairs)
    for tag in range(tags + 1):
        chart.boundary[0, tag] += backward[0, tag]
    return steepest


@borrowing
def _reach(chart: _Chart, state: int, tags: int) -> None:
    """Clear a state's backward numbers when they are first needed, so that they stay in cache."""
    if not chart.reached[state]:
        chart.reached[state] = True
        for tag in range(tags + 1):
            chart.backward[state, tag] = 0


@borrowing
def _multiply(
    table: Vectors, row: int, matrix: Floats, out: Vectors, out_row: int | np.intp
) -> None:
    """``out[out_row] = table[row] @ matrix``, for a matrix in blocks of columns."""
    for block in range(len(matrix)):
        a = b = c = d = e = f = filled(table, 0)
        for tag in range(matrix.shape[1]):
            vector = table[row, tag]
            a += vector * matrix[block, tag, 0]
            b += vector * matrix[block, tag, 1]
            c += vector * matrix[block, tag, 2]
            d += vector * matrix[block, tag, 3]
            e += vector * matrix[block, tag, 4]
            f += vector * matrix[block, tag, 5]
        at = block * BLOCK
        out[out_row, at], out[out_row, at + 1], out[out_row, at + 2] = a, b, c
        out[out_row, at + 3], out[out_row, at + 4], out[out_row, at + 5] = d, e, f


@borrowing
def _add_pairs(
    left: Vectors, right: Vectors, first: int, last: int, tags: int, sums: Vectors
) -> None:
    """``sums += left[first:last].T @ right[first:last]``, two rows by three columns at a time."""
    for row in range(0, tags, 2):
        for column in range(0, tags, 3):
            a = b = c = d = e = f = filled(left, 0)
            for state in range(first, last):
                upper, lower = left[state, row], left[state, row + 1]
                a += upper * right[state, column]
                d += lower * right[state, column]
                b += upper * right[state, column + 1]
                e += lower * right[state, column + 1]
                c += upper * right[state, column + 2]
                f += lower * right[state, column + 2]
            sums[row, column] += a
            sums[row, column + 1] += b
            sums[row, column + 2] += c
            sums[row + 1, column] += d
            sums[row + 1, column + 1] += e
            sums[row + 1, column + 2] += f


@borrowing
def _prefetch_rows(table: Floats, rows: Ints, first: int, count: int) -> None:
    if first + count <= len(rows):
        for index in range(count):
            prefetch(table, rows[np.uint64(first + index)])


@borrowing
def _take_tile(table: Vectors, row: int, at: int) -> Vectors:
    """Four vectors of a row, which are then 0."""
    tile = table[row, at], table[row, at + 1], table[row, at + 2], table[row, at + 3]
    table[row, at] = table[row, at + 1] = table[row, at + 2] = table[row, at + 3] = 0
    return tile
