"""The network that names relations, and the one that scores the arcs of 0.1.0's parsers."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.column import Column
from bluejay.data.record import Record
from bluejay.io.model_file import read_record
from bluejay.nn.feedforward import FeedForward, softmax
from bluejay.published.parsing.arc_prior import relations
from bluejay.published.parsing.arc_prior.scorer import ArcScorer, checked_network, word_inputs
from bluejay.published.parsing.arc_prior.usage import Usage
from bluejay.published.parsing.decoding import HeadScores
from bluejay.published.parsing.words import Words
from bluejay.threads import map_threads

LEAST_CONFIDENCE = 0.3
"""A relation that is less likely is written as `dep`."""


@dataclass(frozen=True, eq=False)
class Labeller:
    network: FeedForward
    relations: tuple[str, ...]

    def label(self, words: Words) -> Column:
        """The relation of each word to the head that it has."""
        names = (*self.relations, "dep", "root")

        def likeliest(batch: Words) -> Ints:
            shares = softmax(self.network(relations.arc_inputs(batch)))
            relations.keep_single(shares, self.relations, batch)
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
        return cls(checked_network(record.parts["labeller"], relations.INPUTS, len(names)), names)


@dataclass(frozen=True, eq=False)
class ArcPrior:
    scorer: ArcScorer
    usage: Usage
    labeller: Labeller
    saved: Record

    def head_scores(self, words: Words) -> HeadScores:
        """log p(head | word, sentence), for any of these words' sentences."""
        by_token = np.zeros((words.tokens.max() + 1, 2), int)
        by_token[words.tokens] = self.usage.habit_rows(words)

        def scores(batch: Words) -> Floats:
            inputs = word_inputs(batch, self.usage, by_token[batch.tokens])
            return self.scorer.log_probabilities(inputs, batch.arcs)

        return scores

    @classmethod
    def restore(cls, record: Record) -> "ArcPrior":
        scorer = ArcScorer.restore(record.parts["scorer"])
        usage = Usage.restore(record.parts["usage"])
        return cls(scorer, usage, Labeller.restore(record), record)
