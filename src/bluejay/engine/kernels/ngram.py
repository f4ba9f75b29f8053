"""Forward-backward over lattices for a tagger of any order, visiting only the tags allowed.

A history is the last tags as one number in base (tags + 1), where the highest digit is the
boundary. Each state keeps a list of cells: the histories that reach it, and their forward values.

    forward[state, history + tag] = Σ over arcs into the state, and over cells of their source, of
        factor[arc] · forward[source, history] · transition[history, tag] · emission[symbol, tag]

Values are scaled by state, by exact powers of two, to keep them within the range of a float. So
they are in the bigram kernel, which is faster where every tag is allowed.
"""

import math
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import borrowing, inlined, kernel
from bluejay.engine.kernels.vectors import as_vectors, filled, total

Arcs: TypeAlias = tuple[Ints, Ints, Ints, Ints, Floats, Floats]
"""first_state, first_arc, source, symbol, factor and multiplicity, as in `Lattices`."""

LARGEST_SCORE = 250.0
"""A state's numbers stay within 2 ** ±200, which leaves room for two factors of e ** ±250."""

_LOW, _HIGH = 2.0**-200, 2.0**200
_UNREACHED = -(2**30)
_LANES = (0,) * 4


@kernel
def expect_ngrams(
    arcs: Arcs,
    emission: Floats,
    transition: Floats,
    emission_counts: Floats,
    transition_counts: Floats,
) -> float:
    """Return Σ multiplicity × log Z, and add the expected counts to their tables.

    `transition` has a row for each history. A word that allows every tag takes them in vectors.
    """
    first_state, first_arc, source, symbol, factor, multiplicity = arcs
    histories, tags = len(transition), emission.shape[1]
    first_allowed, allowed = _allowed_tags(emission)
    # Where the histories that follow each one begin: its oldest tag drops out.
    follows = (np.arange(histories) * (tags + 1) % histories).astype(np.uint32)
    most_states = 0
    for lattice in range(len(first_state) - 1):
        most_states = max(most_states, first_state[lattice + 1] - first_state[lattice])
    first_cell = np.zeros(most_states + 1, np.uint32)
    exponent, scale = np.zeros(most_states, np.int64), np.empty(most_states)
    history, forward = np.empty(4 * histories, np.uint32), np.empty(4 * histories)
    aligned, dense, seen = np.empty(len(factor)), np.zeros(histories), np.zeros(histories, np.bool_)
    emitting, passing = as_vectors(emission, _LANES), as_vectors(transition, _LANES)
    emitted, passed = as_vectors(emission_counts, _LANES), as_vectors(transition_counts, _LANES)
    sums, listed_for = as_vectors(dense, _LANES), np.zeros(histories, np.int64)
    value = 0.0

    for lattice in range(len(first_state) - 1):
        start, states = first_state[lattice], first_state[lattice + 1] - first_state[lattice]
        history[0], forward[0], first_cell[1] = histories - 1, 1.0, 1
        for here in range(1, states):
            first, last = first_arc[start + here], first_arc[start + here + 1]
            power = align_arcs(first, last, source, exponent, factor, aligned)
            end, size, sizes = np.int64(first_cell[here]), 0.0, filled(sums, 0)
            if end + histories > len(history):
                history = np.concatenate((history, history))
                forward = np.concatenate((forward, forward))
            for arc in range(first, last):
                word = symbol[arc]
                in_vectors, low, high = _split(first_allowed, word, tags)
                for cell in range(first_cell[source[arc]], first_cell[source[arc] + 1]):
                    old, arriving = history[cell], aligned[arc] * forward[cell]
                    if word < 0:
                        size += arriving * transition[old, tags]
                        continue
                    base = follows[old]
                    for tag in range(0, in_vectors, len(_LANES)):
                        some = emitting[word, tag] * arriving * passing[old, tag]
                        sums[base + tag] += some
                        sizes += some
                    if in_vectors and listed_for[base] != start + here:
                        listed_for[base] = start + here
                        for new in range(base, base + in_vectors):
                            if not seen[new]:
                                seen[new], history[end] = True, new
                                end += 1
                    for entry in range(low, high):
                        tag = allowed[entry]
                        new = base + tag
                        flow = arriving * emission[word, tag] * transition[old, tag]
                        dense[new] += flow
                        size += flow
                        if not seen[new]:
                            seen[new], history[end] = True, new
                            end += 1
            first_cell[here + 1] = end
            if symbol[first] < 0:
                value += multiplicity[start + here] * (math.log(size) + power * math.log(2.0))
                scale[here] = multiplicity[start + here] / size
                continue
            size += total(sizes)
            scale[here], exponent[here] = rescaling(size, power)
            for cell in range(first_cell[here], first_cell[here + 1]):
                forward[cell] = dense[history[cell]] * scale[here]
                dense[history[cell]], seen[history[cell]] = 0.0, False

        backward = np.zeros(first_cell[states])
        for here in range(states - 1, 0, -1):
            for cell in range(first_cell[here], first_cell[here + 1]):
                dense[history[cell]] = backward[cell]
            first, last = first_arc[start + here], first_arc[start + here + 1]
            for arc in range(first, last):
                word, weight = symbol[arc], scale[here] * aligned[arc]
                in_vectors, low, high = _split(first_allowed, word, tags)
                for cell in range(first_cell[source[arc]], first_cell[source[arc] + 1]):
                    old, before = history[cell], forward[cell]
                    if word < 0:
                        flow = weight * transition[old, tags]
                        backward[cell] += flow
                        transition_counts[old, tags] += before * flow
                        continue
                    base, flows = follows[old], filled(sums, 0)
                    for tag in range(0, in_vectors, len(_LANES)):
                        some = emitting[word, tag] * weight * passing[old, tag] * sums[base + tag]
                        flows += some
                        passed[old, tag] += some * before
                        emitted[word, tag] += some * before
                    onward = total(flows) if in_vectors else 0.0
                    for entry in range(low, high):
                        tag = allowed[entry]
                        flow = weight * emission[word, tag] * transition[old, tag]
                        flow *= dense[base + tag]
                        onward += flow
                        transition_counts[old, tag] += before * flow
                        emission_counts[word, tag] += before * flow
                    backward[cell] += onward
            for cell in range(first_cell[here], first_cell[here + 1]):
                dense[history[cell]] = 0.0
    return value


@inlined
def _allowed_tags(emission: Floats) -> tuple[Ints, Ints]:
    """The tags whose factor is not 0, as offsets by symbol into one list."""
    first, allowed = np.zeros(len(emission) + 1, np.uint32), np.empty(emission.size, np.uint32)
    count = 0
    for word in range(len(emission)):
        for tag in range(emission.shape[1]):
            allowed[count] = tag
            count += emission[word, tag] != 0.0
        first[word + 1] = count
    return first, allowed


@borrowing
def _split(first_allowed: Ints, word: int, tags: int) -> tuple[int, np.uint32, np.uint32]:
    """How many of a symbol's tags go in vectors, and where the others are in the list."""
    first, last = first_allowed[word], first_allowed[word + 1]
    in_vectors = tags - tags % len(_LANES) if word >= 0 and last - first == tags else 0
    return in_vectors, np.uint32(first + in_vectors), last


@inlined
def rescaling(size: float, exponent: int) -> tuple[float, int]:
    """What to multiply a state's numbers by, given their sum, and their exponent after that."""
    if _LOW < size < _HIGH:
        return 1.0, exponent
    if size == 0.0:
        return 1.0, _UNREACHED
    shift = max(math.frexp(size)[1], -1000)
    return math.ldexp(1.0, -shift), exponent + shift


@borrowing
def align_arcs(
    first: int, last: int, source: Ints, exponent: Ints, factor: Floats, aligned: Floats
) -> int:
    """Bring the arcs into one state to a common exponent, by changing their factors; return it."""
    common = exponent[np.uint64(source[first])]
    for arc in range(first + np.uint32(1), last):
        common = max(common, exponent[np.uint64(source[arc])])
    for arc in range(first, last):
        lower = exponent[np.uint64(source[arc])] - common
        aligned[arc] = factor[arc] if lower == 0 else math.ldexp(factor[arc], max(lower, -2000))
    return common
