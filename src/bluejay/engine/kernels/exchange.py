"""Moving single words between classes under the class-bigram likelihood.

With f(n) = n log n, the log-likelihood is, up to a constant, Σ f(pairs[a, b]) − 2 Σ f(size[a]).
A word is taken out of its class. If it then stands n[c] times before class c, adding it to class a
gains Σ_c f(pairs[a, c] + n[c]) − f(pairs[a, c]), the same for the classes that it follows, a
correction where the two meet in pairs[a, a], and −2 (f(size[a] + its count) − f(size[a])).

Most n[c] are 1, so f(x + 1) − f(x) is kept for every cell, and such a term is one vector sum.
The last two classes never change: the rare words, and the boundary.
"""

from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import inlined, kernel

TABULATED = 1 << 18
LEAST_GAIN = 1e-3  # above the rounding error of a sum of steps, so that ties move nothing


class Partition(NamedTuple):
    labels: Ints
    pairs: Ints
    """[0, a, b] counts class a followed by class b, and [1] is its transpose."""
    steps: Floats
    """What one more would add to f of each cell of the pairs."""
    sizes: Ints
    table: Floats


def new_partition(labels: Ints, pairs: Ints) -> Partition:
    def f(counts: Ints) -> Floats:
        return np.log(np.maximum(counts, 1.0)) * counts.astype(float)

    sizes = pairs[0].sum(axis=1)
    table = f(np.arange(min(sizes.sum() + 2, TABULATED)))
    return Partition(labels, pairs, (f(pairs + 1) - f(pairs)).astype(np.float32), sizes, table)


@inlined
def _f(table: Floats, count: int) -> float:
    if count < len(table):
        return table[np.uint64(count)]
    return count * np.log(count)


@inlined
def _add(partition: Partition, side: int, one: int, other: int, amount: int) -> None:
    _, pairs, steps, _, table = partition
    count = pairs[side, one, other] + amount
    pairs[side, one, other] = pairs[1 - side, other, one] = count
    steps[side, one, other] = steps[1 - side, other, one] = _f(table, count + 1) - _f(table, count)


@inlined
def _growth(table: Floats, size: int, added: int) -> float:
    return 2 * (_f(table, size) - _f(table, size + added))


@kernel
def sweep(partition: Partition, graph: tuple[Ints, Ints, Ints, Ints, Ints], slack: Floats) -> int:
    """Move each word in turn to the best other class, unless that loses more than its slack.

    Returns how many words moved. No class is left empty.
    """
    labels, pairs, steps, sizes, table = partition
    offsets, neighbors, counts, repeats, word_sizes = graph
    classes = len(sizes) - 2
    beside = np.zeros((2, len(sizes)), np.int64)
    met = np.zeros((2, len(sizes) + 1), np.int64)
    met_count = np.zeros(2, np.int64)
    gains = np.zeros(classes, np.float64)
    # Words come by falling count, so the term of the sizes seldom needs more than two updates.
    growths, growths_for = np.zeros(classes, np.float64), 0
    moved = 0
    for word in range(len(slack)):
        old, size, repeated = labels[word], word_sizes[word], repeats[word]
        if sizes[old] == size:
            continue
        for side in range(2):
            found = 0
            for arc in range(offsets[2 * word + side], offsets[2 * word + side + 1]):
                label = labels[neighbors[arc]]
                met[side, found] = label
                found += beside[side, label] == 0
                beside[side, label] += counts[arc]
            met_count[side] = found
            for index in range(found):
                _add(partition, side, old, met[side, index], -beside[side, met[side, index]])
        _add(partition, 0, old, old, -repeated)
        sizes[old] -= size

        if size != growths_for:
            growths_for = size
            for label in range(classes):
                growths[label] = _growth(table, sizes[label], size)
        growths[old] = _growth(table, sizes[old], size)
        for label in range(classes):
            gains[label] = growths[label]
        for side in range(2):
            for index in range(met_count[side]):
                other = met[side, index]
                amount = beside[side, other]
                if amount == 1:
                    for label in range(classes):
                        gains[label] += steps[1 - side, other, label]
                elif sizes[other] + size + amount < len(table):  # so is every cell of this row
                    for label in range(classes):
                        cell = np.uint64(pairs[1 - side, other, label])
                        gains[label] += table[cell + np.uint64(amount)] - table[cell]
                else:
                    for label in range(classes):
                        count = pairs[1 - side, other, label]
                        gains[label] += _f(table, count + amount) - _f(table, count)
        for index in range(classes if repeated else met_count[0]):
            label = index if repeated else met[0, index]
            after, before, count = beside[0, label], beside[1, label], pairs[0, label, label]
            if label < classes and (repeated or before):
                gains[label] += _f(table, count + after + before + repeated) + _f(table, count)
                gains[label] -= _f(table, count + after) + _f(table, count + before)

        new, best = old, gains[old] + LEAST_GAIN - slack[word]
        for label in range(classes):
            if gains[label] > best and label != old:
                new, best = label, gains[label]
        for side in range(2):
            for index in range(met_count[side]):
                _add(partition, side, new, met[side, index], beside[side, met[side, index]])
                beside[side, met[side, index]] = 0
        _add(partition, 0, new, new, repeated)
        sizes[new] += size
        growths[new] = _growth(table, sizes[new], size)
        labels[word] = new
        moved += new != old
    return moved
