"""A small network that shares out each question's probability among its choices.

Each choice has several outcomes, so that some probability is left for none being right.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.record import Record
from bluejay.nn.adam import Adam
from bluejay.nn.feedforward import FeedForward
from bluejay.threads import map_blocks

ROWS_AT_ONCE = 8000
BATCH = 64
DECAY = 0.02

Named: TypeAlias = Iterator[tuple[str, Floats | Ints | Bools | float]]
"""Features by name, with a value for each row or one for all."""


def logged(counts: Floats | Ints) -> Floats:
    return np.log1p(counts) / 2


@dataclass(frozen=True, eq=False)
class Choices:
    """Question i has the rows ``offsets[i]`` to ``offsets[i + 1]``, and at least one."""

    offsets: Ints
    names: tuple[str, ...]
    features: Floats

    @classmethod
    def of(cls, offsets: Ints, named: Named) -> "Choices":
        found = {n: np.broadcast_to(np.asarray(v, np.float32), offsets[-1]) for n, v in named}
        return cls(offsets, tuple(found), np.stack(list(found.values())).T)

    @classmethod
    def join(cls, parts: Sequence["Choices"]) -> "Choices":
        offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
        return cls(offsets, parts[0].names, np.concatenate([part.features for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, questions: Ints) -> tuple["Choices", Ints]:
        """Those questions, and the numbers of their rows."""
        rows, offsets = take_rows(self.offsets, questions)
        return Choices(offsets, self.names, self.features[rows]), rows


def shares(scores: Floats, offsets: Ints) -> Floats:
    """A softmax over all cells of each question's rows."""
    starts, sizes = offsets[:-1] * scores.shape[1], np.diff(offsets) * scores.shape[1]
    found = np.exp(scores.ravel() - np.maximum.reduceat(scores.ravel(), starts).repeat(sizes))
    return (found / np.add.reduceat(found, starts).repeat(sizes)).reshape(scores.shape)


def places(values: Floats, offsets: Ints) -> tuple[Ints, Ints]:
    """The rows with each question's highest first, and the place of each of them from 0."""
    question = row_of_each(offsets)
    return np.lexsort((-values, question)), np.arange(len(values)) - offsets[question]


def best_of(values: Floats, offsets: Ints) -> Ints:
    return places(values, offsets)[0][offsets[:-1]]


def highest(values: Floats | Ints | Bools, offsets: Ints) -> Floats:
    """For each row, the most that one of its question has."""
    return np.maximum.reduceat(values, offsets[:-1]).repeat(np.diff(offsets))


@dataclass(frozen=True, eq=False)
class Ranker:
    names: tuple[str, ...]
    network: FeedForward

    @classmethod
    def untrained(
        cls, names: tuple[str, ...], sizes: Sequence[int], random: np.random.Generator
    ) -> "Ranker":
        return cls(names, FeedForward.random([len(names), *sizes], random))

    def __call__(self, choices: Choices) -> Floats:
        """[row, outcome]"""
        rows, network = choices.features, self._reading(choices.names).network
        scores = map_blocks(lambda start, end: network(rows[start:end]), len(rows), ROWS_AT_ONCE)
        return shares(np.concatenate(scores), choices.offsets)

    def tuned(
        self,
        choices: Choices,
        right: Bools,
        steps: int,
        rate: float,
        random: np.random.Generator,
        batch: int = BATCH,
    ) -> "Ranker":
        """`right` is [row, outcome]. The truth is one of each question's right cells."""
        network = FeedForward(
            [layer.copy() for layer in self._reading(choices.names).network.layers]
        )
        adam = Adam(network.layers, DECAY)
        epochs = -(-steps * batch // len(choices))
        order = np.concatenate([random.permutation(len(choices)) for _ in range(epochs)])
        for step in range(steps):
            some, rows = choices.take(order[step * batch : (step + 1) * batch])
            *_, scores = activations = network.activations(some.features)
            truth = shares(np.where(right[rows], scores, -1e4), some.offsets)
            slope = (shares(scores, some.offsets) - truth) / batch
            schedule = min(1, (step + 1) / 20) * (1 - step / steps)
            adam.descend(network.gradients(activations, slope), rate * schedule)
        return Ranker(choices.names, FeedForward.restore(network.arrays()))

    def _reading(self, names: tuple[str, ...]) -> "Ranker":
        """For features in this order. Those that it was saved without have no weight."""
        first, *others = self.network.layers
        rows = dict(zip(self.names, first, strict=False))
        reordered = np.stack([*(rows.get(name, 0 * first[0]) for name in names), first[-1]])
        return Ranker(names, FeedForward([reordered, *others]))

    def record(self) -> Record:
        return Record("ranker", {"features": self.names}, self.network.arrays())

    @classmethod
    def restore(cls, record: Record, outcomes: int) -> "Ranker":
        found = cls(tuple(record.fields["features"]), FeedForward.restore(record.arrays))
        scores = found.network(np.ones((1, len(found.names)), np.float32))
        if scores.shape != (1, outcomes) or not np.isfinite(scores).all():
            raise ValueError("its ranker's weights are malformed")
        return found
