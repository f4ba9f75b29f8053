"""A small network that reads tags, heads and relations from an encoder's vectors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy  # it loads `special` on first use, and a model with no encoder never does

from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs

Array: TypeAlias = Any
"""Of NumPy when the probe is used, and of torch when it is fitted."""

HIDDEN, ARC_WIDTH = 256, 96
_DISTANCES = (-15, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 16)
"""Where each class of signed distances to a head starts."""
_FORBIDDEN = -1e4


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """Of the probe's weights, for vectors of this width."""
    return {
        "hidden": (width, HIDDEN),
        "hidden bias": (HIDDEN,),
        "left": (HIDDEN, HIDDEN),
        "right": (HIDDEN, HIDDEN),
        "own": (HIDDEN, HIDDEN),
        "tags": (HIDDEN, len(UPOS)),
        "dependent": (HIDDEN, ARC_WIDTH),
        "head": (HIDDEN, ARC_WIDTH),
        "linear dependent": (width, ARC_WIDTH),
        "linear head": (width, ARC_WIDTH),
        "root": (HIDDEN, 1),
        "distance": (HIDDEN, len(_DISTANCES) + 1),
        "relations": (HIDDEN, len(RELATIONS)),
        "relations by head": (HIDDEN, len(RELATIONS)),
    }


class Scores(NamedTuple):
    """For each word."""

    tags: Array
    heads: Array
    """Head 0 is the root."""
    relations: Array


def score(
    weights: Mapping[str, Array],
    vectors: Array,
    library: Any = np,
    dropout: Callable[[Array], Array] = lambda values: values,
) -> Scores:
    """Arrays are [sentence, word, ...]. `library` is NumPy or torch, which agree on all of this."""
    length = vectors.shape[1]
    vectors = dropout(vectors)
    hidden = dropout((vectors @ weights["hidden"] + weights["hidden bias"]).clip(0))
    edge = 0 * hidden[:, :1]
    left = library.concatenate([edge, hidden[:, :-1]], 1) @ weights["left"]
    right = library.concatenate([hidden[:, 1:], edge], 1) @ weights["right"]
    hidden = hidden + dropout((left + right + hidden @ weights["own"]).clip(0))

    dependent = hidden @ weights["dependent"] + vectors @ weights["linear dependent"]
    head = hidden @ weights["head"] + vectors @ weights["linear head"]
    places = np.arange(length)
    classes = np.searchsorted(_DISTANCES, places - places[:, None], side="right")
    by_distance = (hidden @ weights["distance"])[:, places[:, None], classes]
    arcs = dependent @ head.swapaxes(1, 2) / ARC_WIDTH**0.5 + by_distance
    arcs = arcs + _FORBIDDEN * library.eye(length, dtype=arcs.dtype)
    heads = library.concatenate([hidden @ weights["root"], arcs], 2)

    chances = library.exp(heads - library.amax(heads, 2)[..., None])
    chances = chances[..., 1:] / chances.sum(2)[..., None]
    relations = hidden @ weights["relations"] + chances @ (hidden @ weights["relations by head"])
    return Scores(hidden @ weights["tags"], heads, relations)


def read(weights: Mapping[str, Floats], vectors: Floats, offsets: Ints) -> Scores:
    """Log probabilities with a row for each token. The heads are in the layout of `Arcs`."""
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    rows = Arcs(offsets).rows
    tags, relations = (np.empty((len(vectors), len(n)), np.float32) for n in (UPOS, RELATIONS))
    heads = np.empty(rows[-1], np.float32)
    for tokens in by_length(offsets, 2000):
        scores = score(weights, vectors[tokens])
        cells = rows[tokens, None] + np.arange(tokens.shape[1] + 1)
        tags[tokens], heads[cells], relations[tokens] = (
            scipy.special.log_softmax(s, axis=2) for s in scores
        )
    return Scores(tags, heads, relations)


def by_length(offsets: Ints, most_words: int) -> list[Ints]:
    """Batches of sentences of one length, each as its tokens: [sentence, word]."""
    lengths, batches = np.diff(offsets), []
    for length in np.unique(lengths).tolist():
        tokens = offsets[:-1][lengths == length, None] + np.arange(length)
        batches += np.array_split(tokens, min(-(-tokens.size // most_words), len(tokens)))
    return batches


@dataclass(frozen=True, eq=False)
class Probe:
    encoder: str
    fingerprint: Floats
    """Of the encoder whose vectors it was fitted to."""
    weights: Mapping[str, Floats]

    def record(self) -> Record:
        arrays = {"fingerprint": self.fingerprint, **self.weights}
        return Record("probe", {"encoder": self.encoder}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "Probe":
        weights = dict(record.arrays)
        fingerprint = weights.pop("fingerprint")
        found = {name: array.shape for name, array in weights.items() if np.isfinite(array).all()}
        if found != shapes(fingerprint.shape[1]):
            raise ValueError("its arrays do not fit together")
        return cls(record.fields["encoder"], fingerprint, weights)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Languages differ mostly in their vectors' mean, so each corpus has its own."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, vectors: Floats) -> "Scaling":
        sample = vectors[:: max(len(vectors) // 20_000, 1)].astype(np.float32)
        spread = sample.std(axis=0)
        return cls(sample.mean(axis=0), np.sqrt(spread**2 + 0.1 * np.median(spread) ** 2 + 1e-6))

    def __call__(self, vectors: Floats) -> Floats:
        return (vectors - self.mean) / self.spread
