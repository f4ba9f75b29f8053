"""Fitting the tag prior to treebanks.

A round must learn how far to trust the last one's guesses on a language that it has never seen.
So the languages are dealt into folds, and a fold's guesses come from a network fitted without it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bluejay import progress
from bluejay.annotator.feedforward import Adam, Network, softmax
from bluejay.annotator.tag_prior.evidence import normalized
from bluejay.annotator.tag_prior.prior import Round, TagPrior, inputs
from bluejay.annotator.tag_prior.views import Tagged, View, views_of
from bluejay.data.arrays import Floats, Ints
from bluejay.data.corpus import Corpus
from bluejay.data.tagsets import UPOS
from bluejay.errors import InputError
from bluejay.threads import map_threads

ROUNDS, FOLDS = 3, 4
MOST_WORDS = 200_000
HIDDEN = (128, 64)
STEPS, BATCH, RATE, DECAY, DROPOUT = 1500, 256, 3e-3, 0.4, 0.2
EXAMPLES_A_VIEW = 1200
COUNT_POWER = 0.5


def fit_tag_prior(treebanks: Mapping[str, Corpus], seed: int = 0) -> TagPrior:
    views = []
    with progress.stage("Describing the treebanks' words", len(treebanks)) as advance:
        for language, (name, corpus) in enumerate(treebanks.items()):
            tagged = Tagged(corpus.text, corpus.upos.index_in(UPOS))
            if (tagged.tags < 0).all():
                raise InputError(f"{name}: no word has a UPOS tag, so it cannot teach a prior")
            tagged = tagged.excerpt(MOST_WORDS, np.random.default_rng(seed))
            views += views_of(language, tagged, seed)
            advance(1)
    return TagPrior([round_ for round_, _ in fit_rounds(views, seed)])


def fit_rounds(views: Sequence[View], seed: int) -> Iterator[tuple[Round, Sequence[Floats | None]]]:
    """Each round, and its guesses for each view by the network that did not see the language."""
    folds = min(FOLDS, len({view.language for view in views}))
    random = np.random.default_rng(seed)
    guesses: Sequence[Floats | None] = [None] * len(views)
    typical = normalized(np.array([view.tag_counts.sum(axis=0) for view in views])).mean(axis=0)
    with progress.stage("Fitting the tag prior", ROUNDS) as advance:
        for number in range(ROUNDS):
            drawn = [_draw(view, random) for view in views]
            examples = np.concatenate(
                [
                    inputs(view.profile, view.evidence, guess)[rows]
                    for view, guess, (rows, _) in zip(views, guesses, drawn, strict=True)
                ]
            )
            targets = np.concatenate(
                [normalized(v.tag_counts[rows]) for v, (rows, _) in zip(views, drawn, strict=True)]
            )
            weights = np.concatenate([weights for _, weights in drawn])
            fold = np.repeat([v.language % folds for v in views], [len(rows) for rows, _ in drawn])
            blank = Round((), _scaling(examples), typical)
            examples = blank.scaled(examples)
            jobs = [
                (examples, targets, weights * ((fold != out) | (folds == 1)), [seed, number, out])
                for out in range(folds)
            ]
            networks = map_threads(lambda job: _fit_network(*job), jobs)
            guesses = [
                replace(blank, networks=[networks[view.language % folds]])(
                    view.profile, view.evidence, guess
                )
                for view, guess in zip(views, guesses, strict=True)
            ]
            advance(1)
            yield replace(blank, networks=networks), guesses


def _draw(view: View, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Some of a view's words, with weights. Common words and large views count for more."""
    counts = view.tag_counts.sum(axis=1)
    worth = counts**COUNT_POWER
    worth *= EXAMPLES_A_VIEW / max(worth.sum(), 1)
    rows = np.flatnonzero(random.random(len(worth)) < worth)
    return rows, np.maximum(worth[rows], 1) * min(counts.sum(), 15_000) ** 0.5


def _scaling(examples: Floats) -> Floats:
    spread = examples.std(axis=0) + 0.05
    return np.array([examples.mean(axis=0), spread, examples.min(axis=0), examples.max(axis=0)])


def _fit_network(examples: Floats, targets: Floats, weights: Floats, seed: list[int]) -> Network:
    random = np.random.default_rng(seed)
    network = Network.random([examples.shape[1], *HIDDEN, len(UPOS)], random)
    optimizer = Adam(network.layers, DECAY)
    chances = weights.astype(float) / weights.sum(dtype=float)
    kept = (random.random((4 * BATCH, examples.shape[1])) > DROPOUT) / np.float32(1 - DROPOUT)
    for step, batch in enumerate(random.choice(len(examples), (STEPS, BATCH), p=chances)):
        start = random.integers(3 * BATCH)
        activations = network.activations(examples[batch] * kept[start : start + BATCH])
        slope = (softmax(activations[-1]) - targets[batch]) / BATCH
        optimizer.descend(network.gradients(activations, slope), RATE * (1 - step / STEPS))
    return Network.restore(network.arrays())  # as rounded in the file
