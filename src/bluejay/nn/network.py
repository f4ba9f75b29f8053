"""A two-layer BiLSTM that scores each word's tags, its heads and its relation to one of them.

Heads are scored by a biaffine product (Dozat & Manning 2017), plus a term for their distance.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables, row_of_each
from bluejay.data.relations import RELATIONS
from bluejay.data.universal_tags import UPOS
from bluejay.engine.kernels.linear import add_rows
from bluejay.nn.adam import SparseGradient
from bluejay.nn.examples import Examples
from bluejay.nn.feedforward import affine, softmax
from bluejay.nn.lstm import LstmPass, Schedule, Weights

Dropout: TypeAlias = Callable[[Floats], Floats | float]
"""From a table to the factors for its cells."""
Gradients: TypeAlias = dict[str, Floats | SparseGradient]

LAYERS = 2
_DISTANCES = (-20, -12, -7, -4, -3, -2, -1, 0, 2, 3, 4, 5, 8, 13, 21)
"""Where each class of signed distances from a head starts. The root has a class of its own."""
_CLASSES = len(_DISTANCES) + 2
_TINY = 1e-12  # added to probabilities, since subnormal gradients are slow


@dataclass(frozen=True, eq=False)
class Network:
    weights: Tables
    """A matrix's last row is its bias, apart from the LSTM's and the tables that are looked up."""
    upos: Ints
    universal: Ints
    """For each tag and for each relation, the universal one whose weights it shares."""

    @classmethod
    def random(cls, inputs: int, units: int, random: np.random.Generator) -> "Network":
        shapes = _shapes(inputs, units)
        weights = {
            name: random.normal(0, shape[-2] ** -0.5, shape).astype(np.float32)
            for name, shape in shapes.items()
        }
        for name in "biaffine", "distance", "tags", "relation distance":
            weights[name][:] = 0
        for layer in range(LAYERS):
            weights[f"bias {layer}"][:] = np.repeat([0, 1, 0, 0], units)  # forget gates start open
        return cls(weights, np.arange(len(UPOS)), np.arange(len(RELATIONS)))

    def extended(self, inputs: int, features: int, upos: Ints, universal: Ints) -> "Network":
        """A copy to tune, with zero weights for a language's own features, tags and relations."""
        weights = {name: table.copy() for name, table in self.weights.items()}
        rows = len(weights["input"]) - 1
        weights["input"] = np.insert(weights["input"], [rows] * (inputs - rows), 0, axis=0)
        shapes = self._own_shapes(features, len(upos), len(universal))
        weights |= {name: np.zeros(shape, weights["tags"].dtype) for name, shape in shapes.items()}
        return Network(weights, upos, universal)

    def is_sound(self, features: int | None) -> bool:
        """An untuned network has no features."""
        rows, units = self.weights["input"].shape
        shapes = _shapes(rows - 1, units)
        if features is not None:
            shapes |= self._own_shapes(features, len(self.upos), len(self.universal))
        fits = shapes == {name: table.shape for name, table in self.weights.items()}
        return fits and all(np.abs(table).max() < 1e3 for table in self.weights.values())

    def _own_shapes(self, features: int, tags: int, relations: int) -> dict[str, tuple[int, ...]]:
        return {
            "embeddings": (features + 1, self.weights["input"].shape[1]),
            "own tags": (len(self.weights["tags"]), tags),
            "own relations": (len(self.weights["relations"]), relations),
        }

    def output(self, name: str) -> Floats:
        """The matrix for "tags" or "relations": the universal weights plus the language's own."""
        shared = self.weights[name][:, self.upos if name == "tags" else self.universal]
        return shared + self.weights.get(f"own {name}", 0)

    def lstm(self, layer: int) -> Weights:
        return Weights(*(self.weights[f"{name} {layer}"] for name in Weights._fields))


def _shapes(inputs: int, units: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"input": (inputs + 1, units)}
    for layer in range(LAYERS):
        shapes[f"input {layer}"] = 2, 2 * units if layer else units, 4 * units
        shapes[f"recurrent {layer}"] = 2, units, 4 * units
        shapes[f"bias {layer}"] = 2, 4 * units
    return shapes | {
        "tags": (3 * units + 1, len(UPOS)),
        "roles": (2 * units + 1, 4 * units),
        "root": (1, units),
        "biaffine": (units + 1, units),
        "distance": (units + 1, _CLASSES),
        "relation distance": (_CLASSES, units),
        "relations": (units + 1, len(RELATIONS)),
    }


class Pass:
    """The network's states for a batch of sentences, and the scores that follow from them."""

    def __init__(self, network: Network, batch: Examples, dropout: Dropout = lambda _: 1.0) -> None:
        self.network, self.batch, weights = network, batch, network.weights
        self.masks: dict[str, Floats | float] = {}

        def drop(name: str, table: Floats) -> Floats:
            mask = self.masks[name] = dropout(table)
            return table if isinstance(mask, float) else table * mask

        self.inputs = batch.inputs.astype(weights["input"].dtype, copy=False)
        summed = affine(self.inputs, weights["input"])
        if batch.features is not None:
            for slot in batch.features.T:
                summed += weights["embeddings"][slot]
        self.squashed = np.tanh(summed)
        self.embedded = drop("embedded", self.squashed)
        schedule = Schedule.of(batch.offsets)
        lower = LstmPass(network.lstm(0), self.embedded, schedule)
        upper = LstmPass(network.lstm(1), drop("lower", lower.outputs), schedule)
        self.layers, self.states = (lower, upper), drop("states", lower.outputs + upper.outputs)
        self.for_tags = np.hstack([self.states, self.embedded])
        self.tag_scores = affine(self.for_tags, network.output("tags")) + batch.tag_bias

    def head_scores(self) -> Floats:
        """[word, head], with the root in column 0 and -inf where there is no such head."""
        weights, lengths = self.network.weights, self.batch.lengths
        self.roles = np.split(affine(self.states, weights["roles"]), 4, axis=1)
        self.dependent, head = (np.maximum(role, 0) for role in self.roles[:2])
        self.filled = np.arange(lengths.max()) < lengths[:, None]
        self.queries = self._padded(affine(self.dependent, weights["biaffine"]))
        root = np.broadcast_to(weights["root"], (len(lengths), *weights["root"].shape))
        self.keys = np.concatenate([root, self._padded(head)], axis=1)
        self.sentence = row_of_each(self.batch.offsets)
        self.positions = np.arange(len(head)) - self.batch.offsets[self.sentence]
        self.classes = distance_classes(int(lengths.max()))[self.positions]
        scores = (self.queries @ self.keys.swapaxes(1, 2))[self.filled]
        scores += np.take_along_axis(affine(self.dependent, weights["distance"]), self.classes, 1)
        real = np.arange(scores.shape[1]) <= lengths[self.sentence, None]
        if self.batch.head_bias is not None:
            scores[real] += self.batch.head_bias
        scores[~real] = -np.inf
        scores[np.arange(len(scores)), self.positions + 1] = -np.inf
        return scores

    def relation_scores(self, heads: Ints) -> Floats:
        """[word, relation] for these heads, after `head_scores`. A root's row means nothing."""
        self.parents = self.batch.offsets[self.sentence] + np.maximum(heads, 1) - 1
        self.arc_classes = self.classes[np.arange(len(heads)), heads]
        by_distance = self.network.weights["relation distance"][self.arc_classes]
        self.arcs = np.maximum(self.roles[2] + self.roles[3][self.parents] + by_distance, 0)
        scores = affine(self.arcs, self.network.output("relations"))
        bias = self.batch.relation_bias
        return scores if bias is None else scores + bias[:, self.network.universal]

    def loss(self) -> tuple[float, Gradients]:
        """The mean over words of -log p of their known labels, and its gradient."""
        batch, gradients = self.batch, Gradients()
        assert batch.tags is not None and batch.heads is not None and batch.relations is not None
        words, heads = len(batch.heads), batch.heads.clip(0)
        counted = np.full(words, 1 / words, self.states.dtype)
        shares = softmax(self.tag_scores) + _TINY
        agreeing = (shares * batch.tags).sum(axis=1, keepdims=True)
        by_tag = (shares - shares * batch.tags / agreeing) / words
        counted *= 1 if batch.weights is None else batch.weights
        head_loss, by_head = _cross_entropy(self.head_scores(), batch.heads, counted)
        relations = np.where(heads > 0, batch.relations, -1)
        relation_loss, by_relation = _cross_entropy(self.relation_scores(heads), relations, counted)

        by_roles = np.hstack(
            [*self._through_heads(by_head, gradients), *self._through_arcs(by_relation, gradients)]
        )
        by_states = self._through("roles", self.states, by_roles, gradients)
        by_for_tags = self._through("tags", self.for_tags, by_tag, gradients)
        by_states += by_for_tags[:, : by_states.shape[1]]
        self._through_encoder(by_states, by_for_tags[:, by_states.shape[1] :], gradients)
        return float(head_loss + relation_loss - np.log(agreeing).mean()), gradients

    def _through(self, name: str, inputs: Floats, by_output: Floats, found: Gradients) -> Floats:
        """Back through one matrix."""
        network, matrix = self.network, self.network.weights[name]
        gradient = found[name] = np.vstack([inputs.T @ by_output, by_output.sum(axis=0)])
        if f"own {name}" in network.weights:
            shared = network.upos if name == "tags" else network.universal
            found[f"own {name}"] = gradient
            found[name] = gradient @ np.eye(matrix.shape[1], dtype=matrix.dtype)[shared]
            matrix = network.output(name)
        return by_output @ matrix[:-1].T

    def _through_heads(self, by_score: Floats, found: Gradients) -> list[Floats]:
        padded, words = self._padded(by_score), len(by_score)
        by_key = padded.swapaxes(1, 2) @ self.queries
        found["root"] = by_key[:, :1].sum(axis=0)
        cells = self.classes + _CLASSES * np.arange(words)[:, None]
        sums = np.bincount(cells.ravel(), by_score.ravel(), words * _CLASSES)
        by_class = sums.reshape(words, -1).astype(by_score.dtype)
        by_query = (padded @ self.keys)[self.filled]
        by_dependent = self._through("biaffine", self.dependent, by_query, found)
        by_dependent += self._through("distance", self.dependent, by_class, found)
        by_head = by_key[:, 1:][self.filled]
        return [by_dependent * (self.roles[0] > 0), by_head * (self.roles[1] > 0)]

    def _through_arcs(self, by_score: Floats, found: Gradients) -> list[Floats]:
        by_arc = self._through("relations", self.arcs, by_score, found) * (self.arcs > 0)
        found["relation distance"] = _sums(self.arc_classes, by_arc, _CLASSES)
        return [by_arc, _sums(self.parents, by_arc, len(by_arc))]

    def _through_encoder(self, by_states: Floats, by_embedded: Floats, found: Gradients) -> None:
        by_states *= self.masks["states"]
        upper, by_lower = self.layers[1].gradient(by_states)
        lower, by_input = self.layers[0].gradient(by_lower * self.masks["lower"] + by_states)
        for layer, weights in enumerate((lower, upper)):
            found |= {f"{name} {layer}": table for name, table in weights._asdict().items()}
        by_sum = (by_input + by_embedded) * self.masks["embedded"] * (1 - self.squashed**2)
        found["input"] = np.vstack([self.inputs.T @ by_sum, by_sum.sum(axis=0)])
        if (features := self.batch.features) is not None:
            words, slots = np.nonzero(features)
            rows, codes = np.unique(features[words, slots], return_inverse=True)
            found["embeddings"] = SparseGradient(rows, _sums(codes, by_sum[words], len(rows)))

    def _padded(self, rows: Floats) -> Floats:
        """[sentence, position, column]"""
        padded = np.zeros((*self.filled.shape, rows.shape[1]), rows.dtype)
        padded[self.filled] = rows
        return padded


def _cross_entropy(scores: Floats, labels: Ints, weights: Floats) -> tuple[float, Floats]:
    shares, weights = softmax(scores) + _TINY, weights * (labels >= 0)
    right = np.arange(len(labels)), labels.clip(0)
    loss = -(weights * np.log(shares[right])).sum()
    shares[right] -= 1
    return loss, shares * weights[:, None]


def _sums(groups: Ints, rows: Floats, count: int) -> Floats:
    sums = np.zeros((count, rows.shape[1]), rows.dtype)
    add_rows(sums, groups, rows)
    return sums


@cache
def distance_classes(length: int) -> Ints:
    """[position, head]"""
    distances = np.arange(1, length + 1)[:, None] - np.arange(length + 1)
    classes = np.searchsorted(_DISTANCES, distances, side="right")
    classes[:, 0] = _CLASSES - 1
    return classes
