"""Forward-backward for a first-order tagger over lattices, in scaled probabilities.

    forward[state] = Σ over arcs into it of  factor[arc] · leaving[source] ⊙ emission[symbol]
    leaving[state] = forward[state] · transition

The backward pass is the derivative of those two lines, which makes it the expected counts.
A state's numbers stand for themselves times 2 ** exponent[state]. The scale belongs to a state,
and not to a position, because paths of different lengths meet.
"""

import math

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import inlined, kernel
from bluejay.engine.kernels.scaling import align_arcs, rescaling
from bluejay.engine.kernels.vectors import Lanes, filled, load, store, total

INTERLEAVED = 4
"""Lattices that advance in step, so that the CPU has other work while one waits for a result."""


@kernel
def expect_bigrams(
    lanes: Lanes,
    first_state: Ints,
    first_arc: Ints,
    source: Ints,
    symbol: Ints,
    factor: Floats,
    multiplicity: Floats,
    emission: Floats,
    transition: Floats,
    transposed: Floats,
    boundary: Floats,
    emission_counts: Floats,
    transition_counts: Floats,
    boundary_counts: Floats,
) -> float:
    """Return Σ multiplicity × log Z, and add its derivatives to the three tables of counts.

    Lattices come in order of size. `boundary` has the start factors, then the stop factors.
    Transition and boundary counts still have to be multiplied by their factors.
    """
    lattices, zero = len(first_state) - 1, filled(0.0, lanes)
    most_states = (first_state[lattices] - first_state[lattices - 1]) * INTERLEAVED
    forward, leaving = np.empty((most_states, len(lanes))), np.empty((most_states, len(lanes)))
    backward = np.empty((most_states, len(lanes)))
    exponent, scale = np.empty(most_states, np.int64), np.empty(most_states)
    aligned = np.empty(len(factor))
    value = 0.0

    for group in range(0, lattices, INTERLEAVED):
        width = min(INTERLEAVED, lattices - group)
        steps = first_state[group + width] - first_state[group + width - 1]
        for slot in range(width):
            store(forward, slot, zero)
            store(backward, slot, zero)
            store(leaving, slot, load(boundary, 0, lanes))
            exponent[slot] = 0

        for step in range(1, steps):
            for slot in range(width):
                state, here = first_state[group + slot] + step, step * width + slot
                store(backward, here, zero)
                if state >= first_state[group + slot + 1]:
                    store(forward, here, zero)
                    continue
                first, last = first_arc[state], first_arc[state + 1]
                power = align_arcs(first, last, source, width, slot, exponent, factor, aligned)
                arriving = zero
                if symbol[first] < 0:
                    for arc in range(first, last):
                        before = load(forward, source[arc] * width + slot, lanes)
                        arriving += filled(aligned[arc], lanes) * before
                    z = total(arriving * load(boundary, 1, lanes))
                    value += multiplicity[state] * (math.log(z) + power * math.log(2.0))
                    scale[here] = multiplicity[state] / z
                    _add(boundary_counts, 1, filled(scale[here], lanes) * arriving, lanes)
                    store(forward, here, zero)
                    continue
                for arc in range(first, last):
                    before = load(leaving, source[arc] * width + slot, lanes)
                    emitted = filled(aligned[arc], lanes) * load(emission, symbol[arc], lanes)
                    arriving += before * emitted
                scale[here], exponent[here] = rescaling(total(arriving), power)
                if scale[here] != 1.0:
                    arriving *= filled(scale[here], lanes)
                store(forward, here, arriving)
                store(leaving, here, _times(forward, here, transition, lanes))

        # Until its state is reached, a row of `stopping` is 0 or the weight of an end arc.
        stopping = np.zeros(steps * width)
        for step in range(steps - 1, 0, -1):
            for slot in range(width):
                state, here = first_state[group + slot] + step, step * width + slot
                if state >= first_state[group + slot + 1]:
                    continue
                first, last = first_arc[state], first_arc[state + 1]
                if symbol[first] < 0:
                    for arc in range(first, last):
                        stopping[source[arc] * width + slot] += scale[here] * aligned[arc]
                    continue
                onward = _times(backward, here, transposed, lanes)
                if stopping[here] != 0.0:
                    onward += filled(stopping[here], lanes) * load(boundary, 1, lanes)
                for arc in range(first, last):
                    there = source[arc] * width + slot
                    emitted = load(emission, symbol[arc], lanes)
                    flow = onward * (filled(scale[here] * aligned[arc], lanes) * emitted)
                    _add(backward, there, flow, lanes)
                    _add(emission_counts, symbol[arc], flow * load(leaving, there, lanes), lanes)

        for slot in range(width):
            _add(boundary_counts, 0, load(backward, slot, lanes), lanes)
        _add_products(forward, backward, steps * width, transition_counts, lanes)
    return value


@inlined
def _add(table: Floats, row: int, vector: Floats, lanes: Lanes) -> None:
    store(table, row, load(table, row, lanes) + vector)


@inlined
def _times(rows: Floats, row: int, matrix: Floats, lanes: Lanes) -> Floats:
    """``rows[row] @ matrix``"""
    product = filled(0.0, lanes)
    for tag in range(len(lanes)):
        product += filled(rows[np.uint64(row), np.uint64(tag)], lanes) * load(matrix, tag, lanes)
    return product


@inlined
def _add_products(left: Floats, right: Floats, rows: int, sums: Floats, lanes: Lanes) -> None:
    """``sums += left[:rows].T @ right[:rows]``, three rows of sums at a time, in registers."""
    for tag in range(0, len(lanes), 3):
        second_tag, third_tag = min(tag + 1, len(lanes) - 1), min(tag + 2, len(lanes) - 1)
        first, second = load(sums, tag, lanes), load(sums, second_tag, lanes)
        third = load(sums, third_tag, lanes)
        for row in range(rows):
            other = load(right, row, lanes)
            first += filled(left[row, tag], lanes) * other
            second += filled(left[row, second_tag], lanes) * other
            third += filled(left[row, third_tag], lanes) * other
        store(sums, tag, first)
        store(sums, second_tag, second)
        store(sums, third_tag, third)
