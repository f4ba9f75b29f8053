"""Lattices whose symbols are segments of a string, each of one class: building, summing, searching.

A path's score is that of its segments and of each pair of neighboring classes. Class 0 is the edge
of the string, and the last symbol is `END`.
"""

import heapq
import math

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import helper, kernel

MULTIPLIER = 0x2545F4914F6CDD1D


@kernel
def spelling_keys(offsets: Ints, letters: Ints) -> Ints:
    """A number for each string, from its last letter back, as `compose` computes it."""
    keys = np.zeros(len(offsets) - 1, np.int64)
    for string in range(len(keys)):
        for at in range(offsets[string + 1] - 1, offsets[string] - 1, -1):
            keys[string] = (keys[string] + letters[at] + 1) * MULTIPLIER
    return keys


@kernel
def compose(
    lattices: tuple[Ints, Ints, Ints, Ints, Floats],
    listed: tuple[Ints, Ints, Ints, Ints],
    empty: Ints,
    unlisted: Ints,
    kinds: Ints,
    spelling: Floats,
    out: tuple[Ints, Ints, Ints, Floats],
) -> int:
    """Turn lattices of letters into lattices of segments, and return the number of arcs.

    `listed` has the ascending keys of some strings, the offsets of their symbols, those symbols,
    and each string's open symbol or -1. Another string's open symbol is `unlisted` by its length.
    An open symbol's arc weighs what `spelling`, by two letters' `kinds`, gives its string.
    State s becomes 2s, and 2s + 1 after an `empty` segment. Arcs beyond `out` are only counted.
    """
    first_state, first_arc, source, letter, weight = lattices
    keys, first_symbol, symbols, opened = listed
    new_first_arc, new_source, new_symbol, new_weight = out
    arcs, room, copies = 0, len(new_source), 2 if len(empty) else 1
    for lattice in range(len(first_state) - 1):
        start = first_state[lattice]
        for state in range(start, first_state[lattice + 1]):
            found = [(0, 0, 0.0) for _ in range(0)]
            waiting = [(state, 0, 0, -1, 0.0, 0.0)]
            while waiting:
                end, key, length, after, cost, spelled = waiting.pop()
                for arc in range(first_arc[end], first_arc[end + 1]):
                    left, read, total = source[arc], letter[arc], cost + weight[arc]
                    if read < 0:
                        found.append((left, -1, total))
                        continue
                    longer, kind = (key + read + 1) * MULTIPLIER, kinds[read]
                    so_far = spelled + spelling[kind, after]
                    at, symbol = np.searchsorted(keys, longer), unlisted[length]
                    if at < len(keys) and keys[at] == longer:
                        for index in range(first_symbol[at], first_symbol[at + 1]):
                            found.append((left, symbols[index], total))
                        symbol = symbol if opened[at] < 0 else opened[at]
                    if symbol >= 0 and so_far + spelling[-1, kind] > -np.inf:
                        found.append((left, symbol, total + so_far + spelling[-1, kind]))
                    if length + 1 < len(unlisted):
                        waiting.append((start + left, longer, length + 1, kind, total, so_far))
            # An end state has no second copy, so that it stays the last.
            is_end = state == first_state[lattice + 1] - 1
            new_first_arc[2 * state - lattice] = arcs
            for left, symbol, total in found:
                for copy in range(copies):
                    if arcs < room:
                        new_source[arcs], new_symbol[arcs] = 2 * left + copy, symbol
                        new_weight[arcs] = total
                    arcs += 1
            new_first_arc[2 * state - lattice + 1] = arcs
            for symbol in empty[: 0 if is_end else len(empty)]:
                if arcs < room:
                    new_source[arcs], new_symbol[arcs] = 2 * (state - start), symbol
                    new_weight[arcs] = 0.0
                arcs += 1
    return arcs


@helper
def _forward(
    lattices: tuple[Ints, Ints, Ints, Ints, Floats],
    lattice: int,
    classes: Ints,
    emission: Floats,
    transition: Floats,
    best: bool,
) -> tuple[Floats, Floats, Ints, Ints]:
    """By state and class: the sum, or the best, of the paths that arrive in it and that may leave
    in it, where -1 is for none. Then each state's arriving classes, and their number.
    """
    first_state, first_arc, source, symbol, factor = lattices
    start = first_state[lattice]
    states = first_state[lattice + 1] - start
    arriving = np.zeros((states, len(transition)))
    leaving = np.full((states, len(transition)), -1.0)
    active, count = np.empty((states, len(transition)), np.int32), np.zeros(states, np.int32)
    arriving[0, 0], active[0, 0], count[0] = 1.0, 0, 1
    for state in range(1, states):
        for arc in range(first_arc[start + state], first_arc[start + state + 1]):
            left, own, value = source[arc], classes[symbol[arc]], emission[symbol[arc]]
            if value == 0:
                continue
            if leaving[left, own] < 0:
                total = 0.0
                for index in range(count[left]):
                    before = active[left, index]
                    way = arriving[left, before] * transition[before, own]
                    total = max(total, way) if best else total + way
                leaving[left, own] = total
            value *= leaving[left, own] * factor[arc]
            if value > 0:
                if arriving[state, own] == 0:
                    active[state, count[state]] = own
                    count[state] += 1
                old = arriving[state, own]
                arriving[state, own] = max(old, value) if best else old + value
    return arriving, leaving, active, count


@kernel
def expect_segments(
    lattices: tuple[Ints, Ints, Ints, Ints, Floats],
    classes: Ints,
    emission: Floats,
    transition: Floats,
    emitted: Floats,
    passed: Floats,
) -> float:
    """Σ log Z. Adds the expected counts to `emitted` and `passed`. Arcs have factors, not logs."""
    first_state, first_arc, source, symbol, factor = lattices
    value = 0.0
    for lattice in range(len(first_state) - 1):
        arriving, leaving, active, count = _forward(
            lattices, lattice, classes, emission, transition, False
        )
        start, total = first_state[lattice], arriving[-1, 0]
        value += math.log(total) if total > 0 else -np.inf
        onward, rest = np.zeros_like(arriving), np.zeros(len(transition))
        for state in range(len(arriving) - 1, -1, -1):
            rest[:] = 0
            rest[0] = 1 / total if state == len(arriving) - 1 else 0.0
            for own in range(len(transition)):
                if onward[state, own] > 0:
                    for index in range(count[state]):
                        before = active[state, index]
                        way = transition[before, own] * onward[state, own]
                        rest[before] += way
                        passed[before, own] += arriving[state, before] * way
            for arc in range(first_arc[start + state], first_arc[start + state + 1]):
                left, own = source[arc], classes[symbol[arc]]
                way = rest[own] * emission[symbol[arc]] * factor[arc]
                if way > 0:
                    onward[left, own] += way
                    emitted[symbol[arc]] += leaving[left, own] * way
    return value


@kernel
def best_segments(
    lattices: tuple[Ints, Ints, Ints, Ints, Floats],
    classes: Ints,
    emission: Floats,
    transition: Floats,
    most: int,
    beam: float,
    once: int,
) -> tuple[Ints, Floats, Ints, Ints]:
    """Each lattice's best paths within a factor `beam` of the best, by A* from the end.

    The class `once` occurs at most once in each. Returns each path's lattice, its log score and
    its number of arcs, and then all their arcs.
    """
    first_state, first_arc, source, symbol, factor = lattices
    owners, lengths, arcs = [0][:0], [0][:0], [0][:0]
    scores = [0.0][:0]
    for lattice in range(len(first_state) - 1):
        arriving, leaving, _, _ = _forward(lattices, lattice, classes, emission, transition, True)
        start, floor, found = first_state[lattice], arriving[-1, 0] * beam, 0
        ends = [(-1, -1, 1.0, False)]  # an arc, what follows it, their score, and if `once` is used
        heap = [(-arriving[-1, 0], 0)]
        # Only the best few ends from one state and class can be those of the best paths. Without
        # this limit, ties and `once` would take exponential time.
        tried = np.zeros((len(arriving), len(transition), 2), np.int32)
        while heap and found < most:
            promise, end = heapq.heappop(heap)
            first, _, score, used = ends[end]
            state = len(arriving) - 1 if first < 0 else source[first]
            after = 0 if first < 0 else classes[symbol[first]]
            tried[state, after, int(used)] += 1
            if tried[state, after, int(used)] > most:
                continue
            if state == 0:
                owners.append(lattice)
                scores.append(math.log(-promise))
                lengths.append(0)
                found += 1
                while end > 0:
                    arcs.append(ends[end][0])
                    lengths[-1] += 1
                    end = ends[end][1]
            for arc in range(first_arc[start + state], first_arc[start + state + 1]):
                own = classes[symbol[arc]]
                longer = score * emission[symbol[arc]] * factor[arc]
                longer *= 1.0 if first < 0 else transition[own, after]
                whole = longer * leaving[source[arc], own]
                if whole > floor and not (used and own == once):
                    ends.append((arc, end, longer, used or own == once))
                    heapq.heappush(heap, (-whole, len(ends) - 1))
    return np.array(owners), np.array(scores), np.array(lengths), np.array(arcs)


@kernel
def arc_shares(
    lattices: tuple[Ints, Ints, Ints, Ints, Floats], emission: Floats, best: bool
) -> tuple[Floats, Floats]:
    """With no classes: each lattice's log Z, and each arc's share of the paths into its state.

    If `best`, the best path stands for the sum. Each state has its own power of two, so a string
    may have any length.
    """
    first_state, first_arc, source, symbol, factor = lattices
    log_z, share = np.empty(len(first_state) - 1), np.empty(len(source))
    mantissa, power = np.ones(first_state[-1]), np.zeros(first_state[-1], np.int32)
    for lattice in range(len(log_z)):
        start, end = first_state[lattice], first_state[lattice + 1]
        for state in range(start + 1, end):
            highest, total = -(2**30), 0.0
            for arc in range(first_arc[state], first_arc[state + 1]):
                highest = max(highest, power[start + source[arc]])
            for arc in range(first_arc[state], first_arc[state + 1]):
                left = start + source[arc]
                way = mantissa[left] * emission[symbol[arc]] * factor[arc]
                if power[left] < highest:
                    way = way * 2.0 ** float(power[left] - highest)
                share[arc] = way
                total = max(total, way) if best else total + way
            for arc in range(first_arc[state], first_arc[state + 1]):
                share[arc] = share[arc] / total if total > 0 else 0.0
            shift = 0
            if not 1e-60 < total < 1e60:
                total, shift = math.frexp(total)
            mantissa[state], power[state] = total, highest + shift if total > 0 else -(2**30)
        log_z[lattice] = np.log(mantissa[end - 1]) + power[end - 1] * math.log(2)
    return log_z, share


@kernel
def add_posteriors(
    lattices: tuple[Ints, Ints, Ints, Ints, Floats], share: Floats, emitted: Floats
) -> None:
    """Add each arc's probability to its symbol, from what `arc_shares` found."""
    first_state, first_arc, source, symbol, _ = lattices
    visits = np.zeros(first_state[-1])
    for lattice in range(len(first_state) - 1):
        start, end = first_state[lattice], first_state[lattice + 1]
        visits[end - 1] = 1.0
        for state in range(end - 1, start, -1):
            for arc in range(first_arc[state], first_arc[state + 1]):
                visits[start + source[arc]] += share[arc] * visits[state]
                emitted[symbol[arc]] += share[arc] * visits[state]
