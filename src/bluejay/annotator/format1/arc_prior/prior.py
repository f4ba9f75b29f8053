"""The prior on arcs, and the same prior once it has seen how a corpus uses its words."""

import re
from dataclasses import dataclass

import numpy as np

from bluejay.annotator.feedforward import FeedForward, softmax
from bluejay.annotator.format1.arc_prior import relations
from bluejay.annotator.format1.arc_prior.scorer import ArcScorer, checked_network, word_inputs
from bluejay.annotator.format1.arc_prior.usage import Usage
from bluejay.data.arrays import Floats, Ints
from bluejay.data.column import Column
from bluejay.io.model_file import Record
from bluejay.published.parsing.decoding import HeadScores
from bluejay.published.parsing.words import Words
from bluejay.threads import map_threads

LEAST_CONFIDENCE = 0.3
"""A relation that is less likely is written as `dep`."""


@dataclass(frozen=True, eq=False)
class ArcPrior:
    scorer: ArcScorer
    labeller: FeedForward
    relations: tuple[str, ...]
    usage: Usage | None = None
    """Of the corpus that a parser was learned from. A prior file has none."""

    def head_scores(self, words: Words) -> HeadScores:
        """log p(head | word, sentence), for any of these words' sentences."""
        usage = self.usage or Usage.of(words)
        by_token = np.zeros((words.tokens.max() + 1, 2), int)
        by_token[words.tokens] = usage.habit_rows(words)

        def scores(batch: Words) -> Floats:
            inputs = word_inputs(batch, usage, by_token[batch.tokens])
            return self.scorer.log_probabilities(inputs, batch.arcs)

        return scores

    def label(self, words: Words) -> Column:
        """The relation of each word to the head that it has."""
        names = (*self.relations, "dep", "root")

        def likeliest(batch: Words) -> Ints:
            shares = softmax(self.labeller(relations.arc_inputs(batch)))
            relations.keep_single(shares, self.relations, batch)
            sure = shares.max(axis=1) > LEAST_CONFIDENCE * shares.sum(axis=1)
            return np.where(batch.heads == 0, -1, np.where(sure, shares.argmax(axis=1), -2))

        return Column.coded(np.concatenate(map_threads(likeliest, words.batches())), names)

    def record(self) -> Record:
        parts = {
            "scorer": self.scorer.record(),
            "labeller": Record("network", arrays=self.labeller.arrays()),
        }
        parts |= {"usage": self.usage.record()} if self.usage else {}
        return Record("arc prior", {"relations": self.relations}, parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "ArcPrior":
        names, parts = tuple(record.fields["relations"]), record.parts
        if not names or not all(re.fullmatch("[a-z]+", name) for name in names):
            raise ValueError("its relations are not those of Universal Dependencies")
        labeller = checked_network(parts["labeller"], relations.INPUTS, len(names))
        usage = Usage.restore(parts["usage"]) if "usage" in parts else None
        return cls(ArcScorer.restore(parts["scorer"]), labeller, names, usage)
