"""Brown clustering (Brown et al. 1992): greedy merging, which also gives a hierarchy."""

from collections.abc import Iterable

import numpy as np

from bluejay import progress
from bluejay.clustering.bigrams import Bigrams
from bluejay.clustering.classes import Clustering
from bluejay.clustering.exchange import improved
from bluejay.clustering.graph import FIXED_NODES, UNCLASSED, Graph
from bluejay.data.arrays import Ints
from bluejay.data.text import Text
from bluejay.engine.kernels.brown import Window, admit_words, empty_window, merge_best

WORDS_A_STEP = 200


def brown(
    text: Text | Bigrams,
    classes: int,
    *,
    min_count: int = 1,
    sweeps: int = 0,
    left_out: Iterable[int] = (),
) -> Clustering:
    """Admit the words by falling frequency, and after each merge the two classes that lose least.

    Then, `sweeps` times, move each word to its best class, before the hierarchy is built. Classes
    are numbered in the order of their paths. With fewer words than classes, each word is a class.
    The words at the indices `left_out` get no class, like the rare ones.
    """
    bigrams = Bigrams.of(text)
    graph = Graph.of(bigrams, min_count, dict.fromkeys(left_out, UNCLASSED))
    classes = min(classes, len(graph.words))
    with progress.stage(
        f"Merging words into {classes:,} Brown classes", len(graph.words)
    ) as advance:
        window, slots = _admit_all(graph, classes, advance)
    if sweeps:
        labels = improved(graph, np.unique(slots, return_inverse=True)[1], sweeps)
        window, class_slots = _admit_all(graph.contracted(labels), classes, lambda steps: None)
        slots = class_slots[labels]
    paths = _merge_to_one(window)
    numbers = np.zeros(len(window.sizes), np.int32)
    numbers[sorted(paths, key=paths.__getitem__)] = np.arange(len(paths))
    labels = graph.word_classes(numbers[slots[:-FIXED_NODES]])
    return Clustering(
        bigrams.vocabulary, bigrams.word_counts, labels, tuple(sorted(paths.values()))
    )


def _admit_all(graph: Graph, classes: int, advance: progress.Advance) -> tuple[Window, Ints]:
    """The window once every node is in one of its classes, and the slot of each node."""
    words, waiting = len(graph.words), classes + 1
    slots = np.full(words + FIXED_NODES, waiting, np.int64)
    slots[-1] += 1
    pairs = graph.class_bigrams(slots, waiting + FIXED_NODES)
    window = empty_window(waiting, pairs, int(graph.sizes.sum()))
    for start in range(0, words, WORDS_A_STEP):
        end = min(start + WORDS_A_STEP, words)
        admit_words(window, graph.arrays, slots, start, end)
        advance(end - start)
    return window, slots


def _merge_to_one(window: Window) -> dict[int, str]:
    """The path from the root to each slot's class. The commoner branch is 0."""
    leaves = np.flatnonzero(window.sizes).tolist()
    if len(leaves) < 2:
        return dict.fromkeys(leaves, "0")
    merges = [merge_best(window) for _ in leaves[1:]]
    paths = {merges[-1][0]: ""}
    for kept, freed in reversed(merges):
        paths[kept], paths[freed] = paths[kept] + "0", paths[kept] + "1"
    return paths
