"""A pass of stepwise EM. Its batches are so small that Python would take longer than they do."""

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import helper, kernel
from bluejay.engine.kernels.ngram import Arcs, expect_ngrams
from bluejay.engine.kernels.vectors import prefetch


@kernel
def stepwise_pass(
    words: Ints,
    offsets: Ints,
    starts: Ints,
    size: int,
    gains: Floats,
    emission: Floats,
    totals: Floats,
    transition: Floats,
) -> float:
    """For each batch in turn, normalize the counts, and add the batch's own times its gain.

    A batch is `size` sentences from one of the `starts`. `totals` has the column sums of
    `emission`. Returns the sum of the batches' log-likelihoods.
    """
    tags, value = len(totals), 0.0
    onward, passed = np.zeros(transition.shape), np.zeros(transition.shape)
    for batch in range(len(starts)):
        bounds = offsets[starts[batch] : starts[batch] + size + 1]
        tokens = words[bounds[0] : bounds[-1]]
        for word in tokens:
            prefetch(emission, word)
        for history in range(len(transition)):
            total = 0.0
            for tag in range(tags + 1):
                total += transition[history, tag]
            for tag in range(tags + 1):
                onward[history, tag] = transition[history, tag] / total
        paths = _paths(bounds)
        rows, emitted = np.zeros((len(tokens), tags)), np.zeros((len(tokens), tags))
        for token in range(len(tokens)):
            for tag in range(tags):
                rows[token, tag] = emission[np.uint64(tokens[token]), tag] / totals[tag]

        value += expect_ngrams(paths, rows, onward, emitted, passed)
        gain = gains[batch]
        for token in range(len(tokens)):
            for tag in range(tags):
                emission[np.uint64(tokens[token]), tag] += gain * emitted[token, tag]
                totals[tag] += gain * emitted[token, tag]
        for history in range(len(transition)):
            for tag in range(tags + 1):
                transition[history, tag] += gain * passed[history, tag]
                passed[history, tag] = 0
    return value


@helper
def _paths(offsets: Ints) -> Arcs:
    """A lattice for each sentence, whose symbols number the tokens. Stored ones would be cold."""
    sentences, tokens = len(offsets) - 1, offsets[-1] - offsets[0]
    arcs, states = tokens + sentences, tokens + 2 * sentences
    first_state, first_arc = np.zeros(sentences + 1, np.int64), np.zeros(states + 1, np.uint32)
    source, symbol = np.zeros(arcs, np.uint32), np.empty(arcs, np.int32)
    factor, multiplicity, arc = np.zeros(arcs), np.zeros(states), 0
    for sentence in range(sentences):
        start, length = first_state[sentence], offsets[sentence + 1] - offsets[sentence]
        first_state[sentence + 1], first_arc[start + 1] = start + length + 2, arc
        for place in range(length + 1):
            source[arc], symbol[arc] = place, arc - sentence if place < length else -1
            factor[arc], first_arc[start + place + 2] = 1, arc + 1
            arc += 1
        multiplicity[start + length + 1] = 1
    return first_state, first_arc, source, symbol, factor, multiplicity
