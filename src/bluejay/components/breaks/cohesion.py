"""Which strings hold together as words, by contrastive estimation on the uncut text.

A run's neighborhood is every string of its length (Smith & Eisner 2005), with the frequencies of
the letters as the input cost. A word thus gains weight as far as it is more common than its
letters would make it. All those strings share one lattice, whose symbols are "any word so long".
"""

from dataclasses import dataclass, replace

import numpy as np

from bluejay import progress
from bluejay.components.breaks.statistics import restored, restored_columns
from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.record import Record
from bluejay.engine.keys import distinct
from bluejay.engine.lattices.packed import END
from bluejay.engine.objective import Objective, Term, penalize
from bluejay.engine.optimize import maximize
from bluejay.engine.segmenter.model import Columns, SpanModel, bounded
from bluejay.engine.segmenter.spans import Spans, Strings

LONGEST = 12
"""The most syllables of a word that is guessed."""
L2, ITERATIONS, COST_WEIGHT = 0.5, 20, 2.0
LARGEST_WEIGHT = 100.0


@dataclass(frozen=True, eq=False)
class WordModel(SpanModel):
    """The symbols are the words, then any word of each length, and then `END`.

    The first words stand for the unlisted ones of each length, and have only its weight.
    """

    length: Ints
    """By word, less one."""
    chance: Floats
    """By word: the probability that random letters of its length spell it."""
    scale: Floats
    """By weight. With it, common and rare words converge together."""

    @classmethod
    def of(cls, length: Ints, chance: Floats, count: Ints) -> "WordModel":
        """From the listed words."""
        unlisted = np.maximum(1 - np.bincount(length, chance, LONGEST), 0)
        scale = np.append(np.full(LONGEST, 0.1 * count.sum() + 1), count + L2) ** -0.5
        length, chance = np.append(np.arange(LONGEST), length), np.append(unlisted, chance)
        return cls((), len(scale), 0, length, chance, scale)

    def scores(self, weights: Floats) -> Floats:
        scores = weights * self.scale
        scores[LONGEST:] += scores[self.length[LONGEST:]]
        return scores

    def factors(self, weights: Floats) -> Tables:
        if not np.abs(scores := self.scores(weights)).max() <= LARGEST_WEIGHT:
            raise FloatingPointError("the weights are too large")
        words = np.exp(scores)
        return {"emission": np.hstack([words, np.bincount(self.length, self.chance * words), 1])}

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        words, lengths = np.split(factors["emission"][:-1], [self.size])
        used, any_word = np.split(counts["emission"][:-1], [self.size])
        used = used + (any_word / lengths)[self.length] * self.chance * words
        used[:LONGEST] = np.bincount(self.length, used)
        return np.asarray(used * self.scale)


@dataclass(frozen=True, eq=False)
class Cohesion:
    words: Columns
    """The strings that occur twice or more."""
    weights: Floats
    """By their columns."""
    by_length: Floats

    @classmethod
    def learn(cls, strings: Strings, odds: Floats) -> "Cohesion":
        """The log odds of a break after each letter are an output cost, in the real text alone."""
        spans, letters = Spans.of(strings, LONGEST), strings.letters
        first, number = distinct(spans.keys)
        count = np.bincount(number)
        listed = spans.take(first[count > 1])
        chance = np.exp(listed.sum(np.log(letters.counts[letters.words] / len(letters.words))))
        model = WordModel.of(listed.length - 1, chance, count[count > 1])
        column = (words := Columns(listed.keys))(spans.keys)
        symbols = np.where(column > 0, LONGEST + column, spans.length) - 1
        costs = COST_WEIGHT * odds[spans.end - 1]
        objective = Objective(model, _contrast(spans, symbols, model.size, costs))

        def penalized(weights: Floats) -> tuple[float, Floats]:
            value, gradient = objective(weights)
            slope = np.zeros(model.size)
            value -= penalize(slope[LONGEST:], (weights * model.scale)[LONGEST:], L2)
            return value, gradient + slope * model.scale

        with progress.listening(progress.silence):
            weights = maximize(penalized, np.zeros(model.size), ITERATIONS)[0] * model.scale
        return cls(words, np.append(0, weights[LONGEST:]).astype(np.float32), weights[:LONGEST])

    def record(self) -> Record:
        arrays = {"words": self.words.keys, "weights": self.weights, "by length": self.by_length}
        return Record("cohesion", arrays=arrays)

    @classmethod
    def restore(cls, record: Record) -> "Cohesion":
        words = restored_columns(record, "words", "weights")
        return cls(*words, restored(record, "by length", LONGEST))


def _contrast(spans: Spans, symbols: Ints, words: int, costs: Floats) -> list[Term]:
    lattices = spans.lattices()

    def term(sign: int, symbols: Ints, weight: Floats) -> Term:
        symbol = np.append(symbols, END).astype(np.int32)[lattices.symbol]
        return Term(sign, replace(lattices, symbol=symbol, weight=weight))

    return [
        term(1, symbols, bounded(costs)[lattices.symbol]),
        term(-1, words + spans.length - 1, lattices.weight),
    ]
