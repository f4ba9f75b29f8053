"""The network that names relations: what it sees of a tree, and the rule that it must keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from bluejay.data.arrays import Floats, Ints, beside
from bluejay.data.column import Column
from bluejay.data.punctuation import MARK_KINDS
from bluejay.data.record import Record
from bluejay.data.trees import parents_of
from bluejay.data.ud_rules import ROLES
from bluejay.data.universal_tags import UPOS
from bluejay.io.model_file import read_record
from bluejay.nn.feedforward import FeedForward, softmax
from bluejay.published.parsing.words import Words
from bluejay.threads import map_threads

TAGS = len(UPOS)
LEAST_CONFIDENCE = 0.3
"""A relation that is less likely is written as `dep`."""
_LENGTHS = (-6, -3, -2, -1, 0, 2, 3, 4, 7)
"""Where each class of signed arc lengths starts."""
INPUTS = 7 * TAGS + 3 * (TAGS + 1) + len(_LENGTHS) + 1 + 2 * MARK_KINDS + 1


def arc_inputs(words: Words) -> Floats:
    """A row for each word: its tag and its head's, and the tags that depend on the two."""
    one_hot, arcs = np.eye(TAGS + 1, dtype=np.float32), words.arcs
    parents, length = parents_of(words.heads, arcs.offsets), arcs.positions - words.heads
    own = one_hot[words.tags, :TAGS]
    # A spare last row takes the roots, whose parent is -1.
    cells = (parents % (len(words) + 1) * 2 + (length > 0)) * TAGS + words.tags
    dependents = np.bincount(cells, minlength=(len(words) + 1) * 2 * TAGS).astype(np.float32)
    dependents = dependents.reshape(-1, 2, TAGS)
    siblings = dependents[parents]
    siblings[np.arange(len(words)), (length > 0).astype(int), words.tags] -= 1

    order = np.argsort(parents, kind="stable")
    running, earlier = own[order].cumsum(axis=0) - own[order], np.empty_like(own)
    earlier[order] = running - running[np.searchsorted(parents[order], parents[order])]
    head_of_head = np.where(parents[parents] < 0, TAGS, words.tags[parents[parents]])
    adjacent = [one_hot[beside(words.tags, arcs.offsets, step, TAGS)] for step in (-1, 1)]
    columns = [
        own,
        own[parents],
        *(
            table.reshape(len(words), -1).clip(0, 2)
            for table in (dependents[:-1], siblings, earlier)
        ),
        one_hot[head_of_head],
        *adjacent,
        np.eye(len(_LENGTHS) + 1)[np.searchsorted(_LENGTHS, length, side="right")],
        words.marks.reshape(len(words), -1),
        (words.tags == words.tags[parents])[:, None],
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def keep_single(shares: Floats, names: Sequence[str], words: Words) -> None:
    """Leave each head its likeliest subject and object, by zeroing those shares of their rivals."""
    parents = parents_of(words.heads, words.text.offsets)
    # A word that loses one role may claim the other, so each is settled more than once.
    for role in [*ROLES.values()] * 3:
        columns = np.isin(names, list(role))
        claims = np.flatnonzero(columns[shares.argmax(axis=1)] & (parents >= 0))
        claims = claims[np.lexsort((-shares[claims].max(axis=1), parents[claims]))]
        rivals = claims[1:][np.diff(parents[claims]) == 0]
        shares[np.ix_(rivals, columns)] = 0


@dataclass(frozen=True, eq=False)
class Labeller:
    network: FeedForward
    relations: tuple[str, ...]

    def label(self, words: Words) -> Column:
        """The relation of each word to the head that it has."""
        names = (*self.relations, "dep", "root")

        def likeliest(batch: Words) -> Ints:
            shares = softmax(self.network(arc_inputs(batch)))
            keep_single(shares, self.relations, batch)
            sure = shares.max(axis=1) > LEAST_CONFIDENCE * shares.sum(axis=1)
            return np.where(batch.heads == 0, -1, np.where(sure, shares.argmax(axis=1), -2))

        return Column.coded(np.concatenate(map_threads(likeliest, words.batches())), names)

    @staticmethod
    @cache
    def shipped() -> "Labeller":
        return read_record(Path(__file__).with_name("relations.prior"), Labeller.restore)

    @classmethod
    def restore(cls, record: Record) -> "Labeller":
        names = tuple(record.fields["relations"])
        if not names or not all(re.fullmatch("[a-z]+", name) for name in names):
            raise ValueError("its relations are not those of Universal Dependencies")
        return cls(checked_network(record.parts["labeller"], INPUTS, len(names)), names)


def checked_network(record: Record, inputs: int, outputs: int) -> FeedForward:
    network = FeedForward.restore(record.arrays)
    probe = np.zeros((1, inputs), np.float32)
    if not moderate(list(network.layers)) or network(probe).shape != (1, outputs):
        raise ValueError("its layers do not fit together")
    return network


def moderate(arrays: list[Floats]) -> bool:
    return all(array.ndim == 2 and np.abs(array).max() < 1e3 for array in arrays)
