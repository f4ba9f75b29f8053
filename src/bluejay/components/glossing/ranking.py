"""The three rankers, and what the last of them is shown."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Analyses
from bluejay.components.glossing.context import Context
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.new_stems import NewStems
from bluejay.components.glossing.questions import WRONG, Questions
from bluejay.components.glossing.ranker import Choices, Ranker, highest, shares
from bluejay.components.glossing.sentence_features import EVIDENCE, sentence_features
from bluejay.data.arrays import Bools, Floats, Ints, take_rows
from bluejay.data.record import Record
from bluejay.engine.keys import keys, mixed, totals

TRUST = 3.0
"""In the translation's evidence, before the context has been seen."""


class Rankers(NamedTuple):
    words: Ranker
    """It shortlists a word's analyses, wherever the word stands."""
    stems: Ranker
    """It ranks the glosses for a new stem."""
    sentences: Ranker
    """It ranks the shortlist of a word in its sentence."""

    def record(self) -> Record:
        return Record(
            "rankers", parts={name: getattr(self, name).record() for name in self._fields}
        )

    @classmethod
    def restore(cls, record: Record) -> "Rankers":
        outcomes = {"words": WRONG + 1, "stems": 2, "sentences": WRONG + 1}
        return cls(*(Ranker.restore(record.parts[name], outcomes[name]) for name in cls._fields))


class Lessons(NamedTuple):
    """Questions whose answers are known."""

    choices: Choices
    right: Bools


class Ranking:
    """The evidence on some questions."""

    def __init__(self, questions: Questions, knowledge: Knowledge) -> None:
        self.questions, self.counts, bilingual = questions, knowledge.counts, knowledge.bilingual
        self.links = bilingual.links
        self.new_stems = NewStems(questions, knowledge)
        self.features = {n: np.asarray(v) for n, v in sentence_features(questions, bilingual)}
        self.base = np.log(questions.chance + 1e-6) + TRUST * self.features[EVIDENCE]

    @cached_property
    def context(self) -> Context:
        return Context(self.questions, self.base, self.links)

    def gloss_chances(self, ranker: Ranker) -> Floats:
        """By offer for a new stem: the chance that its gloss is right."""
        if not len(self.new_stems.words):
            return np.zeros(0)
        asker, glosses, *_ = self.new_stems.offers
        return totals(mixed(glosses.codes, asker), ranker(self.new_stems.choices)[:, 0])

    def choices(self, context: Floats, gloss_chances: Floats) -> Callable[[Ints], Choices]:
        """For the last ranker: those of any words. All at once would take much memory."""
        questions, best_gloss = self.questions, np.zeros(len(self.questions.view))
        np.maximum.at(best_gloss, self.new_stems.words[self.new_stems.offers.source], gloss_chances)
        both = shares((self.base + context)[:, None], questions.offsets)[:, 0]
        named = self.features | {
            "context": context / 3,
            "chance in context": np.log(both + 1e-6) / 5,
            "share in context": both,
            "best share in context": highest(both, questions.offsets),
            "best new gloss": best_gloss[questions.word],
            "new stem's gloss": best_gloss[questions.word] * questions.unglossed,
        }

        def of_words(words: Ints) -> Choices:
            rows, offsets = take_rows(questions.offsets, words)
            first = questions.shortlist.choices
            own = Choices.of(offsets, ((name, values[rows]) for name, values in named.items()))
            features = np.hstack([first.features[questions.analysis[rows]], own.features])
            return Choices(offsets, first.names + own.names, features)

        return of_words

    def stem_lessons(self, truth: Analyses, known: Bools) -> Lessons | None:
        """Of the words that are known and whose stem is indeed new."""
        stems, glosses = self.new_stems, np.zeros(len(truth), np.int64)
        lacking = self.questions.lacking(truth, self.counts) & ~truth.is_blank
        glosses[truth.owner[lacking]] = truth.gloss[lacking]
        taught = np.flatnonzero((known & (glosses != 0))[stems.words])
        if not len(taught):
            return None
        (choices, rows), (asker, offered, *_) = stems.choices.take(taught), stems.offers
        right = (keys(offered.values)[offered.codes] == glosses[stems.words[asker]])[rows]
        return Lessons(choices, np.stack([right, highest(right, choices.offsets) == 0], axis=1))
