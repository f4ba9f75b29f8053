"""Fitting the prior on arcs to treebanks."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bluejay.annotator.adam import Adam
from bluejay.annotator.arc_prior import relations
from bluejay.annotator.arc_prior.prior import ArcPrior
from bluejay.annotator.arc_prior.scorer import USAGE_INPUTS, ArcScorer, word_inputs
from bluejay.annotator.arc_prior.treebank import RELATIONS, Treebank
from bluejay.annotator.arc_prior.usage import Usage
from bluejay.annotator.feedforward import FeedForward, softmax
from bluejay.data.arrays import Ints, offsets_of, take_rows
from bluejay.data.corpus import Corpus
from bluejay.engine.arcs import Arcs
from bluejay.errors import InputError
from bluejay.progress import stage

log = logging.getLogger(__name__)

RATE, DECAY = 4e-3, 0.05
SENTENCES_IN_A_STEP, ARCS_IN_A_STEP = 32, 512
FEWEST_DRAWS = 8
"""In a round. Few treebanks are each drawn several times, or there would be too few steps."""


@dataclass(frozen=True)
class Recipe:
    """The scorer's settings were chosen by accuracy on languages that were left out of the fit."""

    hidden: int = 192
    pair_units: int = 96
    labeller_hidden: int = 128
    rounds: int = 24
    words_in_a_round: int = 5000
    """From each treebank, so that all weigh alike."""
    reordered: float = 0.4
    """The share of those draws that take another word order."""
    forgetting: float = 0.5
    """Dropout on the statistics of the corpus, from which a network would know each language."""


def fit_arc_prior(
    treebanks: Mapping[str, Corpus], seed: int, recipe: Recipe | None = None
) -> ArcPrior:
    found = {name: Treebank.of(corpus) for name, corpus in treebanks.items()}
    usable = [treebank for treebank in found.values() if treebank]
    if not usable:
        raise InputError(
            "a prior for parsing needs sentences with UPOS tags and whole trees; "
            "for a prior on tags alone, give --task tag"
        )
    if lacking := [name for name, treebank in found.items() if not treebank]:
        log.warning(
            "No whole trees with UPOS tags, so no arcs are learned from: %s", ", ".join(lacking)
        )
    usable *= -(-FEWEST_DRAWS // len(usable))
    recipe, random = recipe or Recipe(), np.random.default_rng(seed)
    return ArcPrior(
        _fit_scorer(usable, recipe, random), _fit_labeller(usable, recipe, random), RELATIONS
    )


def _fit_scorer(
    treebanks: Sequence[Treebank], recipe: Recipe, random: np.random.Generator
) -> ArcScorer:
    scorer = ArcScorer.random(recipe.hidden, recipe.pair_units, random)
    adam = Adam(scorer.parameters, DECAY)
    with stage("Fitting the prior on arcs", recipe.rounds) as advance:
        for number in range(recipe.rounds):
            drawn = [_draw(treebank, treebanks, recipe, random).words for treebank in treebanks]
            usages = zip(drawn, map(Usage.of, drawn), strict=True)
            inputs = np.concatenate([word_inputs(w, u, u.habit_rows(w)) for w, u in usages])
            heads = np.concatenate([words.heads for words in drawn])
            offsets = offsets_of(np.concatenate([words.text.lengths for words in drawn]))
            for sentences, rate in _steps(
                len(offsets) - 1, SENTENCES_IN_A_STEP, number, recipe, random
            ):
                chosen, starts = take_rows(offsets, sentences)
                batch, arcs = inputs[chosen], Arcs(starts)
                kept = random.random((len(sentences), USAGE_INPUTS)) >= recipe.forgetting
                batch[:, -USAGE_INPUTS:] *= np.repeat(kept, arcs.lengths, axis=0)
                adam.descend(scorer.loss(batch, arcs, heads[chosen])[1], rate)
            advance(1)
    # From now on every statistic is there, so each must weigh less.
    scorer.encoder.layers[0][-USAGE_INPUTS - 1 : -1] *= 1 - recipe.forgetting
    return scorer


def _fit_labeller(
    treebanks: Sequence[Treebank], recipe: Recipe, random: np.random.Generator
) -> FeedForward:
    network = FeedForward.random([relations.INPUTS, recipe.labeller_hidden, len(RELATIONS)], random)
    adam = Adam(network.layers, DECAY)
    with stage("Fitting the prior on relations", recipe.rounds) as advance:
        for number in range(recipe.rounds):
            drawn = [_draw(treebank, (), recipe, random) for treebank in treebanks]
            inputs = np.concatenate([relations.arc_inputs(part.words) for part in drawn])
            gold = np.concatenate([part.relations for part in drawn])
            children = np.flatnonzero(np.concatenate([part.words.heads for part in drawn]))
            for step, rate in _steps(len(children), ARCS_IN_A_STEP, number, recipe, random):
                activations = network.activations(inputs[children[step]])
                gradient = softmax(activations[-1]) + np.float32(1e-12)  # subnormals are slow
                gradient[np.arange(len(step)), gold[children[step]]] -= 1
                adam.descend(network.gradients(activations, gradient / len(step)), rate)
            advance(1)
    return network


def _draw(
    treebank: Treebank, donors: Sequence[Treebank], recipe: Recipe, random: np.random.Generator
) -> Treebank:
    lengths = treebank.words.text.lengths
    order = random.permutation(len(lengths))
    drawn = treebank.take(order[offsets_of(lengths[order])[:-1] < recipe.words_in_a_round])
    reorder = donors and random.random() < recipe.reordered
    return drawn.reordered(donors, random) if reorder else drawn


def _steps(
    count: int, size: int, number: int, recipe: Recipe, random: np.random.Generator
) -> Iterator[tuple[Ints, float]]:
    """The examples of each step of a round, and a rate that falls to 0 over all rounds."""
    order = random.permutation(count)
    for start in range(0, count, size):
        yield order[start : start + size], RATE * (1 - (number + start / count) / recipe.rounds)
