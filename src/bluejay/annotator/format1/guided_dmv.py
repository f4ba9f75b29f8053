"""Contrastive estimation of the DMV, with a cost on each arc that a prior finds unlikely."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.tagsets import UPOS
from bluejay.engine.dmv import DependencyModel
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.model import Model
from bluejay.engine.objective import Objective, Term
from bluejay.engine.optimize import maximize
from bluejay.published.parsing.decoding import HeadScores, arc_factors
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.parsing.words import Words
from bluejay.published.trained import Training

# Chosen by accuracy on languages that were left out of the prior.
LONGEST, MOST_WORDS = 20, 30_000
L2, ITERATIONS = 1.0, 20
TRUST = 0.25
"""The DMV's weight beside the prior's in decoding. Much of what it knows, the prior knew."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GuidedTerm(Term):
    """The observed sentences, in which each possible arc has a factor of its own."""

    by_word: DependencyModel
    pair: Floats

    def expect(self, model: Model, factors: Tables) -> tuple[float, Tables]:
        value, counts = self.by_word.expect(factors | {"pair": self.pair}, self.lattices)
        return value, {name: counts[name] for name in factors}


def learning_sample(words: Words, seed: int) -> Ints:
    """Some short sentences, those with given heads first: the DMV has few weights to set."""
    lengths = words.text.lengths
    given = np.logical_or.reduceat(words.heads >= 0, words.text.offsets[:-1])
    order = np.argsort(np.random.default_rng(seed).random(len(lengths)) - given)
    order = order[lengths[order] <= LONGEST]
    return np.sort(order[np.cumsum(lengths[order]) <= MOST_WORDS])


def guided_objective(words: Words, scores: HeadScores) -> tuple[tuple[str, ...], Objective]:
    text, arcs = words.tag_text.compact(), words.arcs
    model = DependencyModel(len(text.vocabulary))
    pair = np.concatenate([arc_factors(batch, scores) for batch in words.batches()])
    observed = GuidedTerm(1, arcs.lattices, by_word=arcs.model(text.words, model.tags), pair=pair)
    rivals = Term(-1, neighborhood_lattices("length", text))
    return text.vocabulary, Objective(model, [observed, rivals], L2)


def learn_guided(words: Words, scores: HeadScores, seed: int) -> DmvParser:
    settings = {"task": "parse", "method": "ce", "neighborhood": "length", "l2": L2, "seed": seed}
    sentences = learning_sample(words, seed)
    if not len(sentences):
        return indifferent_parser(Training(settings))
    tags, objective = guided_objective(words.take(sentences), scores)
    model = DependencyModel(len(tags))
    weights, curve = maximize(objective, np.zeros(model.size), ITERATIONS)
    return DmvParser(
        tags=tags, scores=model.tables(TRUST * weights), training=Training(settings, curve)
    )


def indifferent_parser(training: Training) -> DmvParser:
    """One that leaves every choice to the prior."""
    model = DependencyModel(len(UPOS))
    return DmvParser(tags=UPOS, scores=model.tables(np.zeros(model.size)), training=training)
