"""The exchange algorithm (Kneser & Ney 1993) with threshold accepting, as in mkcls."""

from functools import partial

import numpy as np

from bluejay import progress
from bluejay.clustering.bigrams import Bigrams
from bluejay.clustering.classes import Clustering
from bluejay.clustering.graph import FIXED_NODES, Graph, Pins
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.text import Text
from bluejay.engine.kernels.exchange import Partition, new_partition, sweep
from bluejay.threads import map_threads, thread_count

# At first a word that occurs n times may lose 2.5 n^0.75 nats by moving. One threshold for all
# words would leave the common ones frozen while the rare ones still wander.
FIRST_HEAT = 2.5
SLACK_EXPONENT = 0.75
FREE = -1  # the pin of a word that may move


def exchange(
    text: Text | Bigrams,
    classes: int,
    seed: int = 0,
    *,
    min_count: int = 1,
    sweeps: int = 32,
    restarts: int = 1,
    pinned: Pins | None = None,
) -> Clustering:
    """Move one word at a time from random starts, and keep the likeliest result.

    The first half of the sweeps accept ever smaller losses, and the others only gains. Classes are
    numbered by their commonest words, unless some are pinned. With fewer words than classes, each
    word is a class.
    """
    bigrams = Bigrams.of(text)
    graph = Graph.of(bigrams, min_count, pinned)
    pins = np.full(len(bigrams.vocabulary), FREE)
    pins[list(pinned or {})] = list((pinned or {}).values())
    pins = pins[graph.words]
    classes = min(classes, len(graph.words))
    random = np.random.default_rng(seed)
    heats = np.linspace(FIRST_HEAT, -FIRST_HEAT, sweeps + 1)[1:].clip(0)
    results: list[Ints] = []
    with progress.stage(
        f"Exchanging words among {classes:,} classes", restarts * sweeps
    ) as advance:
        while batch := min(thread_count(), restarts - len(results)):
            partitions = [_random_start(graph, classes, pins, random) for _ in range(batch)]
            _anneal(partitions, graph, heats, advance, pins != FREE)
            labels = (found.labels if pinned else _renumbered(found.labels) for found in partitions)
            results += map(graph.word_classes, labels)
    best = max(results, key=bigrams.mutual_information) if restarts > 1 else results[0]
    return Clustering(bigrams.vocabulary, bigrams.word_counts, best)


def improved(graph: Graph, labels: Ints, sweeps: int) -> Ints:
    """The class of each node after some sweeps that accept only gains."""
    partition = new_partition(labels.copy(), graph.class_bigrams(labels, int(labels[-1]) + 1))
    with progress.stage("Moving words to better classes", sweeps) as advance:
        _anneal([partition], graph, np.zeros(sweeps), advance)
    return partition.labels


def _random_start(graph: Graph, classes: int, pins: Ints, random: np.random.Generator) -> Partition:
    dealt = random.permutation(len(graph.words)) % max(classes, 1)
    labels = np.append(np.where(pins == FREE, dealt, pins), [classes, classes + 1])
    return new_partition(labels, graph.class_bigrams(labels, classes + FIXED_NODES))


def _anneal(
    partitions: list[Partition],
    graph: Graph,
    heats: Floats,
    advance: progress.Advance,
    is_pinned: Bools | bool = False,
) -> None:
    """A partition that has settled stays as it is, so its batch cannot change its result."""
    slack = graph.sizes[:-FIXED_NODES] ** SLACK_EXPONENT
    for heat in heats:
        allowed = np.where(is_pinned, -np.inf, heat * slack)
        moves = map_threads(partial(sweep, graph=graph.arrays, slack=allowed), partitions)
        advance(len(partitions))
        if not heat and not any(moves):
            return


def _renumbered(labels: Ints) -> Ints:
    """The same classes, numbered in order of first occurrence."""
    _, first, compact = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[compact]
