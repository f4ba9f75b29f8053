"""The exchange algorithm (Kneser & Ney 1993), as in mkcls: move one word at a time."""

import numpy as np

from bluejay import progress
from bluejay.clustering.bigrams import Bigrams
from bluejay.clustering.classes import Clustering, check_class_count
from bluejay.clustering.graph import FIXED_NODES, Graph
from bluejay.kernels.exchange import new_partition, sweep
from bluejay.text import Text


def exchange(
    text: Text | Bigrams, classes: int, seed: int = 0, *, min_count: int = 1, sweeps: int = 20
) -> Clustering:
    """With fewer words than classes, each word is a class."""
    check_class_count(classes)
    bigrams = Bigrams.of(text)
    graph = Graph.of(bigrams, min_count)
    words = len(graph.words)
    classes = min(classes, words)
    random = np.random.default_rng(seed)
    labels = np.append(random.permutation(words) % max(classes, 1), [classes, classes + 1])
    partition = new_partition(labels, graph.class_bigrams(labels, classes + FIXED_NODES))
    with progress.stage(f"Exchanging words among {classes:,} classes", sweeps) as advance:
        for _ in range(sweeps):
            if not sweep(partition, graph.arrays, 0, np.zeros(words)):
                break
            advance(1)
    return Clustering(bigrams.vocabulary, bigrams.word_counts, graph.word_classes(labels))
