"""A trained network, in the form that annotates fastest. `Pass` is the one that learns."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.engine.arcs import Arcs
from bluejay.engine.kernels.heads import score_heads
from bluejay.engine.kernels.quantized import ByteMatrix, lstm_states, product
from bluejay.nn.examples import Examples
from bluejay.nn.feedforward import affine
from bluejay.nn.lstm import Weights
from bluejay.nn.network import LAYERS, Network, distance_classes

INPUT_STEP, WEIGHT_STEP = 2.0**-8, 2.0**-12
"""With these, the first layer's sums are exact in single precision up to 16. Otherwise their last
bits would depend on a row's place in its batch, and rounding to bytes would magnify that."""


@dataclass(frozen=True, eq=False)
class FrozenNetwork:
    """Its large matrices are rounded to bytes. The first and last ones, being small, are not."""

    upos: Ints
    universal: Ints
    input: Floats
    embeddings: Floats | None
    layers: list[list[ByteMatrix]]
    """By layer and direction."""
    roles: ByteMatrix
    queries: Floats
    """As `score_heads` takes them."""
    tags: Floats
    distances: Floats
    relations: Floats

    @classmethod
    def of(cls, network: Network) -> "FrozenNetwork":
        weights = network.weights
        roles, biaffine = weights["roles"], weights["biaffine"]
        queries = np.hstack([biaffine, weights["distance"]])
        queries[:, -1] += biaffine @ weights["root"][0]
        return cls(
            network.upos,
            network.universal,
            _rounded(weights["input"], WEIGHT_STEP),
            weights.get("embeddings"),
            [_directions(network.lstm(layer)) for layer in range(LAYERS)],
            ByteMatrix.of(roles[:-1], roles[-1]),
            queries,
            network.output("tags"),
            weights["relation distance"],
            network.output("relations"),
        )

    def for_words(self, columns: Bools, inputs: Floats, features: Ints | None) -> "FrozenNetwork":
        """With the first layer's sums over these inputs and features of each word type done once.

        Its examples have only the other columns, and a token's word as their one feature.
        """
        rows = np.pad(columns, (0, len(self.input) - len(columns)))
        sums = _rounded(inputs, INPUT_STEP) @ self.input[rows]
        self.add_embeddings(sums, features)
        return replace(self, input=self.input[~rows], embeddings=sums)

    def add_embeddings(self, sums: Floats, features: Ints | None) -> None:
        if self.embeddings is not None and features is not None:
            for slot in features.T:
                sums += self.embeddings.take(slot, axis=0)


def _rounded(table: Floats, step: float) -> Floats:
    large = np.float32(1.5 * 2**23 * step)  # a sum with it has no bits below the step
    total = np.add(table, large, dtype=np.float32)
    return np.subtract(total, large, out=total)


def _directions(weights: Weights) -> list[ByteMatrix]:
    halved = np.repeat(np.array([0.5, 0.5, 0.5, 1], np.float32), weights.recurrent.shape[1])
    return [
        ByteMatrix.of(np.vstack([inputs, recurrent]) * halved, bias * halved)
        for inputs, recurrent, bias in zip(*weights, strict=True)
    ]


class Scores:
    """What a frozen network makes of a batch of sentences."""

    def __init__(self, frozen: FrozenNetwork, batch: Examples) -> None:
        self.frozen, self.batch, self.arcs = frozen, batch, Arcs(batch.offsets)
        embedded = affine(_rounded(batch.inputs, INPUT_STEP), frozen.input)
        frozen.add_embeddings(embedded, batch.features)
        words, self.units = np.tanh(embedded, out=embedded).shape
        order = np.argsort(-self.arcs.lengths, kind="stable")
        ends, lengths = (batch.offsets[order], batch.offsets[order + 1] - 1), batch.lengths[order]
        outputs = [embedded]
        for directions in frozen.layers:
            states = np.empty((words, 2, self.units), np.float32)
            for side, matrix in enumerate(directions):
                lstm_states(outputs[-1], ends[side], lengths, side, matrix, states)
            outputs.append(states.reshape(words, -1))
        self.states = np.add(outputs[1], outputs[2], out=outputs[2])
        self.tags = self.states @ frozen.tags[: 2 * self.units] + batch.tag_bias
        self.tags += affine(embedded, frozen.tags[2 * self.units :])

    def heads(self) -> Floats:
        """In the layout of `arcs`, with -inf for a word as its own head."""
        dependent, head = (np.maximum(role, 0) for role in self._roles[:2])
        scores = np.empty(self.arcs.rows[-1], np.float32)
        classes = distance_classes(int(self.arcs.lengths.max()))
        queries = affine(dependent, self.frozen.queries)
        score_heads(self.arcs.offsets, queries, head, classes, scores)
        return scores if self.batch.head_bias is None else scores + self.batch.head_bias

    def relations(self, heads: Ints) -> Floats:
        """[word, relation] for these heads. A root's row means nothing."""
        frozen, arcs = self.frozen, self.arcs
        classes = distance_classes(int(arcs.lengths.max()))[arcs.positions - 1, heads]
        hidden = self._roles[3][arcs.sentence_start + np.maximum(heads, 1) - 1]
        hidden += self._roles[2]
        hidden += frozen.distances.take(classes, axis=0)
        scores = affine(np.maximum(hidden, 0, out=hidden), frozen.relations)
        bias = self.batch.relation_bias
        return scores if bias is None else scores + bias[:, frozen.universal]

    @cached_property
    def _roles(self) -> list[Floats]:
        return np.split(product(self.states, self.frozen.roles)[:, : 4 * self.units], 4, axis=1)
