"""The network that scores every arc of a sentence. It sees no word's spelling."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.punctuation import MARK_KINDS
from bluejay.data.record import Record
from bluejay.engine.arcs import Arcs
from bluejay.engine.kernels.pairs import PairLayer, score_pairs
from bluejay.nn.feedforward import FeedForward
from bluejay.published.parsing.arc_prior.usage import (
    HABIT_FEATURES,
    TAG_FEATURES,
    TAGS,
    Usage,
    neighbors,
)
from bluejay.published.parsing.words import Words

CONTEXT = (-2, -1, 0, 1, 2)
USAGE_INPUTS = TAG_FEATURES + 2 * HABIT_FEATURES
INPUTS = len(CONTEXT) * (TAGS + 1) + 2 * TAGS + 2 * MARK_KINDS + USAGE_INPUTS


def word_inputs(words: Words, usage: Usage, habit_rows: Ints) -> Floats:
    """A row for each word: the tags around it, and how the corpus uses its tag, form and ending."""
    arcs, one_hot = words.arcs, np.eye(TAGS + 1, dtype=np.float32)
    seen = np.zeros((len(words) + 1, TAGS), np.float32)
    np.cumsum(one_hot[words.tags, :TAGS], axis=0, out=seen[1:])
    earlier = seen[:-1] - seen[arcs.sentence_start]
    later = seen[np.repeat(arcs.offsets[1:], arcs.lengths)] - seen[1:]
    columns = [
        *(one_hot[neighbors(words, step)] for step in CONTEXT),
        *(count / (1 + count) for count in (earlier, later)),
        words.marks.reshape(len(words), -1),
        usage.by_tag[words.tags],
        usage.habits[habit_rows].reshape(len(words), -1),
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class ArcScorer:
    encoder: FeedForward
    """From a word's inputs to its `left`, `right` and `between` of the `PairLayer`."""
    gaps: Floats
    """Row 0 is for the root."""
    readout: Floats

    def log_probabilities(self, inputs: Floats, arcs: Arcs) -> Floats:
        """Of each word's heads."""
        encoded, units, sentences = self.encoder(inputs), self.gaps.shape[1], len(arcs.lengths)
        # The pair layer has a row for the root before each sentence's words.
        rows = np.arange(len(encoded)) + np.repeat(np.arange(sentences), arcs.lengths) + 1
        padded = np.zeros((3, len(encoded) + sentences, units), np.float32)
        padded[:, rows] = encoded.reshape(-1, 3, units).swapaxes(0, 1)
        layer = PairLayer(padded[0], padded[1], padded[2], self.gaps, self.readout)
        scores = np.full(arcs.rows[-1], -np.inf, np.float32)
        score_pairs(arcs.lengths, layer, scores)
        scores -= arcs.spread(np.maximum.reduceat(scores, arcs.rows[:-1]))
        return scores - arcs.spread(np.log(np.add.reduceat(np.exp(scores), arcs.rows[:-1])))

    @classmethod
    def restore(cls, record: Record) -> "ArcScorer":
        gaps, readout = (record.arrays[name].astype(np.float32) for name in ("gaps", "readout"))
        _, units = gaps.shape
        encoder = checked_network(record.parts["encoder"], INPUTS, 3 * units)
        if not len(gaps) or readout.shape != (2, units) or not _moderate([gaps, readout]):
            raise ValueError("its arrays do not fit together")
        return cls(encoder, gaps, readout)


def checked_network(record: Record, inputs: int, outputs: int) -> FeedForward:
    network = FeedForward.restore(record.arrays)
    probe = np.zeros((1, inputs), np.float32)
    if not _moderate(list(network.layers)) or network(probe).shape != (1, outputs):
        raise ValueError("its layers do not fit together")
    return network


def _moderate(arrays: list[Floats]) -> bool:
    return all(array.ndim == 2 and np.abs(array).max() < 1e3 for array in arrays)
