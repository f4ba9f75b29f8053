"""Bigram counts as the kernels read them: each word's neighbors, commonest word first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from bluejay.clustering.bigrams import Bigrams
from bluejay.data.arrays import Bools, Ints, offsets_of

UNCLASSED = -1
FIXED_NODES = 2

Pins: TypeAlias = Mapping[int, int]
"""The words whose class is settled beforehand, by their index. It may be `UNCLASSED`."""


def classed_words(bigrams: Bigrams, min_count: int, pinned: Pins | None = None) -> Bools:
    """Which words get a class: the pinned ones that have one, and the other common ones."""
    classed = bigrams.word_counts >= max(min_count, 1)
    for word, label in (pinned or {}).items():
        classed[word] = label != UNCLASSED
    return classed


@dataclass(frozen=True, eq=False)
class Graph:
    """Node i is the i-th commonest word. Two fixed nodes follow: all rare words, and the boundary.

    Row ``2 * i`` of the offsets lists the nodes that follow node i, and the next row those that
    precede it. A word's bigram with itself is in ``repeats`` and in neither row.
    """

    words: Ints
    node_of_word: Ints
    offsets: Ints
    neighbors: Ints
    counts: Ints
    repeats: Ints
    sizes: Ints

    @classmethod
    def of(cls, bigrams: Bigrams, min_count: int, pinned: Pins | None = None) -> "Graph":
        order = np.argsort(-bigrams.word_counts, kind="stable")
        words = order[classed_words(bigrams, min_count, pinned)[order]]
        kept = len(words)
        nodes = np.full(len(bigrams.vocabulary) + 1, kept, np.int32)
        nodes[words], nodes[-1] = np.arange(kept), kept + 1
        pairs = nodes[bigrams.first], nodes[bigrams.second]
        return cls._of_pairs(words, nodes[:-1], *pairs, bigrams.counts)

    def contracted(self, labels: Ints) -> "Graph":
        """The graph in which node i is class i. The fixed nodes must have the last two labels."""
        table = self.class_bigrams(labels, int(labels[-1]) + 1)[0]
        classes, (first, second) = np.arange(len(table) - FIXED_NODES), np.nonzero(table)
        pairs = first.astype(np.int32), second.astype(np.int32)
        return self._of_pairs(classes, classes, *pairs, table[first, second])

    @classmethod
    def _of_pairs(
        cls, words: Ints, nodes: Ints, first: Ints, second: Ints, counts: Ints
    ) -> "Graph":
        size, apart = len(words) + FIXED_NODES, first != second
        repeats = np.bincount(first[~apart], counts[~apart], size).astype(np.int64)
        sizes = np.bincount(first, counts, size).astype(np.int64)
        first, second, counts = first[apart], second[apart], counts[apart]
        rows = np.concatenate([2 * first, 2 * second + 1])
        order = np.argsort(rows)
        offsets = offsets_of(np.bincount(rows, minlength=2 * size))
        neighbors = np.concatenate([second, first])[order]
        return cls(words, nodes, offsets, neighbors, np.tile(counts, 2)[order], repeats, sizes)

    @property
    def arrays(self) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        return self.offsets, self.neighbors, self.counts, self.repeats, self.sizes

    def class_bigrams(self, labels: Ints, classes: int) -> Ints:
        """``[0, a, b]`` counts class a followed by class b, and ``[1]`` is its transpose."""
        rows = np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))
        forward = rows % 2 == 0
        keys = labels[rows[forward] // 2] * classes + labels[self.neighbors[forward]]
        table = np.bincount(keys, self.counts[forward], classes**2).reshape(classes, classes)
        table = table + np.diag(np.bincount(labels, self.repeats, classes))
        return np.ascontiguousarray([table, table.T], np.int64)

    def word_classes(self, labels: Ints) -> Ints:
        """The class of each word of the vocabulary, from the class of each node."""
        return np.append(labels[: len(self.words)], UNCLASSED).astype(np.int32)[self.node_of_word]
