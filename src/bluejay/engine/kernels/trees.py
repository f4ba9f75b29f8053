"""Inside-outside and Viterbi for projective dependency trees over lattices (Eisner & Satta 1999).

A *word* here is an arc of a lattice. The chart has two kinds of item:

- a half ``[head, state]``: the head with its dependents on one side, out to that state. It is
  *sealed* if the head stops there, and *going* if the head goes on to take another;
- a link ``[head, child]``: the arc between them, with all that lies between.

Items are filled by the pair of states that they span, narrowest first, and only where a path joins
the two. On a plain sentence that is cubic. Loop counters are unsigned so that the loops vectorize.
"""

from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.engine.kernels.jit import borrowing, helper, inlined, kernel

LEFT, RIGHT = 0, 1
ROOT, UNUSED = -1, -2
_END = -1
_SMALLEST_Z = 1e-200
_LOG_RESCUE, _RESCUES = 400.0, 40


class Automata(NamedTuple):
    """The arrays of `Lattices`."""

    first_state: Ints
    first_arc: Ints
    source: Ints
    symbol: Ints
    weight: Floats
    multiplicity: Floats


class Symbols(NamedTuple):
    """What each symbol looks up in the `Parts`."""

    tag: Ints
    row: Ints
    column: Ints


class Parts(NamedTuple):
    """A factor, or an expected count, for each part of a tree."""

    root: Floats
    """[tag]"""
    attach: Floats
    """[head tag, side, child tag]"""
    stop: Floats
    """[head tag, side, whether it has a child there]"""
    go: Floats
    """Like `stop`."""
    distance: Floats
    """[arc length], the last entry standing for all longer arcs too."""
    pair: Floats
    """[child's row + head's column], with column 0 for the root. May be empty."""


class _Graph(NamedTuple):
    """One lattice, with its states and words counted from 0."""

    first_in: Ints
    source: Ints
    target: Ints
    symbol: Ints
    weight: Floats
    first_out: Ints
    leaving: Ints
    depth: Ints
    connected: Bools


class _Chart(NamedTuple):
    going: Floats
    sealed: Floats
    sealed_by_state: Floats
    link: Floats
    arc: Floats
    root: Floats
    z: Floats


@helper
def _graph(automata: Automata, lattice: int) -> _Graph:
    start = automata.first_state[lattice]
    states = automata.first_state[lattice + 1] - start
    low, high = automata.first_arc[start], automata.first_arc[start + states]
    source, symbol = automata.source[low:high], automata.symbol[low:high]
    first_in, target = np.zeros(states + 1, np.int64), np.zeros(high - low, np.int64)
    first_out, leaving = np.zeros(states + 2, np.int64), np.zeros(high - low, np.int64)
    depth, connected = np.zeros(states, np.int64), np.zeros((states, states), np.bool_)
    for state in range(states):
        first_in[state + 1] = automata.first_arc[start + state + 1] - low
        connected[state, state] = True
        for word in range(first_in[state], first_in[state + 1]):
            before = source[word]
            target[word] = state
            depth[state] = max(depth[state], depth[before] + 1)
            if symbol[word] != _END:
                first_out[before + 2] += 1
                for earlier in range(before + 1):
                    connected[state, earlier] |= connected[before, earlier]
    for state in range(states):
        first_out[state + 2] += first_out[state + 1]
    for word in range(high - low):
        if symbol[word] != _END:
            leaving[first_out[source[word] + 1]] = word
            first_out[source[word] + 1] += 1
    weight = automata.weight[low:high]
    return _Graph(first_in, source, target, symbol, weight, first_out, leaving, depth, connected)


@helper
def _empty_chart(words: int, states: int) -> _Chart:
    return _Chart(
        np.zeros((words, states)),
        np.zeros((words, states)),
        np.zeros((states, words)),
        np.zeros((words, words)),
        np.zeros((words, words)),
        np.zeros((words, 1)),
        np.zeros((states, 1)),
    )


@borrowing
def _weigh(
    graph: _Graph, symbols: Symbols, factors: Parts, boost: float, chart: _Chart, log_scale: Floats
) -> None:
    """Fill in the factors of arcs and roots, scaled, and the log of each state's scale.

    Each word is divided by the most that it can contribute, so Z cannot overflow. An `END` arc
    keeps its factor in `root`.
    """
    first_in, source, target, symbol, weight, _, _, depth, _ = graph
    tag, row, column = symbols
    _, attach, stop, go, distance, pair = factors
    arc, root = chart.arc, chart.root
    for child in range(len(symbol)):
        log_most = 0.0
        if symbol[child] != _END:
            own, start = tag[symbol[child]], row[symbol[child]]
            most = root[child, 0] = factors.root[own] * (pair[start] if len(pair) else 1.0)
            for head in range(len(symbol)):
                if symbol[head] == _END or head == child:
                    continue
                other, side = tag[symbol[head]], RIGHT if head < child else LEFT
                length = min(abs(depth[target[head]] - depth[target[child]]), len(distance) - 1)
                factor = attach[other, side, own] * distance[length]
                if len(pair):
                    factor *= pair[start + column[symbol[head]]]
                arc[head, child] = factor
                most = max(most, factor * max(go[other, side, 0], go[other, side, 1]))
            for side in range(2):
                most *= max(stop[own, side, 0], stop[own, side, 1])
            log_most = np.log(max(most, 1e-300)) - boost / depth[-1]
        else:
            root[child, 0] = 1.0
        reach = log_scale[source[child]] + weight[child] + log_most
        if child == first_in[target[child]] or reach > log_scale[target[child]]:
            log_scale[target[child]] = reach
    for child in range(len(symbol)):
        scale = np.exp(weight[child] + log_scale[source[child]] - log_scale[target[child]])
        root[child, 0] *= scale
        for head in range(len(symbol)):
            arc[head, child] *= scale


@inlined
def _span(low: int, high: int) -> range:
    return range(np.uint64(low), np.uint64(high))


@inlined
def _join(left: Floats, a: int, right: Floats, b: int, low: int, high: int, best: bool) -> float:
    """The sum, or the largest, of ``left[a, k] * right[b, k]`` for k from low to high."""
    total = 0.0
    if best:
        for k in _span(low, high):
            total = max(total, left[a, k] * right[b, k])
    else:
        for k in _span(low, high):
            total += left[a, k] * right[b, k]
    return total


@borrowing
def _inside(graph: _Graph, tag: Ints, factors: Parts, best: bool, chart: _Chart) -> float:
    """Fill the chart, and return the smallest Z of an end state."""
    first_in, source, target, symbol, _, first_out, leaving, depth, connected = graph
    going, sealed, sealed_by_state, link, arc, root, z = chart
    stop, go = factors.stop, factors.go
    for width in range(len(depth)):
        busy = min(width, 1)
        for left in range(len(depth) - width):
            right = left + width
            if not connected[right, left]:
                continue
            entering, outgoing = first_in[left + 1] - first_in[left], first_out[right]
            low, high = first_in[left + 1], first_in[right + 1]
            # half[head, edge] = Σ_child link[head, child] × sealed[child, edge]
            for k in range(entering + first_out[right + 1] - outgoing):
                if k < entering:
                    head, side, edge = first_in[left] + k, RIGHT, right
                else:
                    head, side, edge = leaving[outgoing + k - entering], LEFT, left
                if symbol[head] != _END:
                    half = 1 - busy + _join(link, head, sealed_by_state, edge, low, high, best)
                    own = tag[symbol[head]]
                    going[head, edge] = half * go[own, side, busy]
                    sealed[head, edge] = sealed_by_state[edge, head] = half * stop[own, side, busy]
            # link[head, child] = arc[head, child] × Σ_k going[head, k] × sealed[child, k]
            for a in range(first_in[left], low):
                for k in range(outgoing, first_out[right + 1]):
                    b = leaving[k]
                    link[a, b] = arc[a, b] * _join(going, a, sealed, b, left, right + 1, best)
                    link[b, a] = arc[b, a] * _join(going, b, sealed, a, left, right + 1, best)
    # z[end state] = Σ_head root[head] × sealed[head, start] × sealed[head, last state] × end
    for end in range(len(symbol)):
        if symbol[end] == _END:
            last, state = source[end], target[end]
            for head in range(first_in[last + 1]):
                tree = root[head, 0] * sealed[head, 0] * sealed[head, last] * root[end, 0]
                z[state, 0] = max(z[state, 0], tree) if best else z[state, 0] + tree
    smallest = 1.0
    for end in range(len(symbol)):
        if symbol[end] == _END:
            smallest = min(smallest, z[target[end], 0])
    return smallest


@borrowing
def _outside(
    graph: _Graph, tag: Ints, factors: Parts, chart: _Chart, outer: _Chart, counts: Parts
) -> None:
    """Run `_inside` backwards: from ``outer.z``, the derivative by every item of the chart."""
    first_in, source, target, symbol, _, first_out, leaving, depth, connected = graph
    going, sealed, sealed_by_state, link, arc, root, _ = chart
    outer_going, outer_sealed, outer_by_state, outer_link, _, outer_root, outer_z = outer
    stop, go, stop_counts, go_counts = factors.stop, factors.go, counts.stop, counts.go
    for end in range(len(symbol)):
        if symbol[end] == _END:
            last, above = source[end], outer_z[target[end], 0] * root[end, 0]
            for head in range(first_in[last + 1]):
                outer_root[head, 0] += above * sealed[head, 0] * sealed[head, last]
                outer_sealed[head, 0] += above * root[head, 0] * sealed[head, last]
                outer_sealed[head, last] += above * root[head, 0] * sealed[head, 0]
    for width in range(len(depth) - 1, -1, -1):
        busy = min(width, 1)
        for left in range(len(depth) - width):
            right = left + width
            if not connected[right, left]:
                continue
            entering, outgoing = first_in[left + 1] - first_in[left], first_out[right]
            low, high = first_in[left + 1], first_in[right + 1]
            for a in range(first_in[left], low):
                for k in range(outgoing, first_out[right + 1]):
                    b = leaving[k]
                    rightward, leftward = outer_link[a, b] * arc[a, b], outer_link[b, a] * arc[b, a]
                    for state in _span(left, right + 1):
                        outer_going[a, state] += rightward * sealed[b, state]
                        outer_sealed[b, state] += rightward * going[a, state]
                        outer_going[b, state] += leftward * sealed[a, state]
                        outer_sealed[a, state] += leftward * going[b, state]
            for k in range(entering + first_out[right + 1] - outgoing):
                if k < entering:
                    head, side, edge = first_in[left] + k, RIGHT, right
                else:
                    head, side, edge = leaving[outgoing + k - entering], LEFT, left
                if symbol[head] != _END:
                    own, goes = tag[symbol[head]], outer_going[head, edge]
                    stops = outer_sealed[head, edge] + outer_by_state[edge, head]
                    stop_counts[own, side, busy] += stops * sealed[head, edge]
                    go_counts[own, side, busy] += goes * going[head, edge]
                    half = stops * stop[own, side, busy] + goes * go[own, side, busy]
                    for child in _span(low, high):
                        outer_link[head, child] += half * sealed_by_state[edge, child]
                        outer_by_state[edge, child] += half * link[head, child]


@borrowing
def _count_arcs(
    graph: _Graph, symbols: Symbols, chart: _Chart, outer: _Chart, counts: Parts
) -> None:
    symbol, target, depth = graph.symbol, graph.target, graph.depth
    tag, row, column = symbols
    root, attach, _, _, distance, pair = counts
    link, outer_link = chart.link, outer.link
    for child in range(len(symbol)):
        if symbol[child] == _END:
            continue
        own, start = tag[symbol[child]], row[symbol[child]]
        count = chart.root[child, 0] * outer.root[child, 0]
        root[own] += count
        if len(pair):
            pair[start] += count
        for head in range(len(symbol)):
            if link[head, child] != 0:
                count = link[head, child] * outer_link[head, child]
                length = min(abs(depth[target[head]] - depth[target[child]]), len(distance) - 1)
                attach[tag[symbol[head]], RIGHT if head < child else LEFT, own] += count
                distance[length] += count
                if len(pair):
                    pair[start + column[symbol[head]]] += count


@borrowing
def _best_split(left: Floats, a: int, right: Floats, b: int, low: int, high: int) -> int:
    best = low
    for k in range(low, high):
        if left[a, k] * right[b, k] > left[a, best] * right[b, best]:
            best = k
    return best


@helper
def _trace(graph: _Graph, chart: _Chart, heads: Ints) -> None:
    """Follow the best choices down from the root of the string that ends in the last state."""
    first_in, source, target, symbol, _, _, _, depth, _ = graph
    going, sealed, sealed_by_state, link, _, root, _ = chart
    most, top, last = -1.0, 0, 0
    for end in range(first_in[len(depth) - 1], len(symbol)):
        for head in range(first_in[source[end] + 1]):
            tree = root[head, 0] * sealed[head, 0] * sealed[head, source[end]] * root[end, 0]
            if tree > most:
                most, top, last = tree, head, source[end]
    heads[top] = ROOT
    # A stack of the halves that are still to be taken apart.
    owners, edges = np.zeros(2 * len(symbol), np.int64), np.zeros(2 * len(symbol), np.int64)
    owners[0], owners[1], edges[1], waiting = top, top, last, 2
    while waiting:
        waiting -= 1
        head, edge = owners[waiting], edges[waiting]
        left, right = (target[head], edge) if edge > source[head] else (edge, source[head])
        if left < right:
            low, high = first_in[left + 1], first_in[right + 1]
            child = _best_split(link, head, sealed_by_state, edge, low, high)
            heads[child] = head
            low, high = target[min(head, child)], source[max(head, child)] + 1
            middle = _best_split(going, head, sealed, child, low, high)
            edges[waiting] = middle
            owners[waiting + 1], edges[waiting + 1] = child, middle
            owners[waiting + 2], edges[waiting + 2] = child, edge
            waiting += 3


@kernel
def sweep(
    automata: Automata,
    piece: tuple[int, int],
    symbols: Symbols,
    factors: Parts,
    counts: Parts,
    heads: Ints,
) -> float:
    """Inside-outside, or Viterbi if `heads` is not empty, on a range of lattices.

    Inside-outside returns Σ multiplicity × log Z and adds to the expected counts. Viterbi returns
    the sum of the best scores, and gives each arc on a best string its head among its lattice's
    arcs, or `ROOT`. One entry serves both, since each would compile the helpers again.
    """
    total, best = 0.0, len(heads) > 0
    for lattice in range(piece[0], piece[1]):
        graph, start = _graph(automata, lattice), automata.first_state[lattice]
        words, states = len(graph.symbol), len(graph.depth)
        chart, log_scale = _empty_chart(words, states), np.zeros(states)
        for attempt in range(_RESCUES):  # if Z underflows, scale up and try again
            _weigh(graph, symbols, factors, attempt * _LOG_RESCUE, chart, log_scale)
            if _inside(graph, symbols.tag, factors, best, chart) > _SMALLEST_Z:
                break
            chart = _empty_chart(words, states)
        if best:
            total += log_scale[-1] + np.log(chart.z[-1, 0])
            if np.isfinite(total):
                _trace(graph, chart, heads[automata.first_arc[start] :])
            continue
        outer = _empty_chart(words, states)
        for state in range(states):
            times = automata.multiplicity[start + state]
            if times != 0:
                total += times * (log_scale[state] + np.log(chart.z[state, 0]))
                outer.z[state, 0] = times / chart.z[state, 0]
        _outside(graph, symbols.tag, factors, chart, outer, counts)
        _count_arcs(graph, symbols, chart, outer, counts)
    return total
