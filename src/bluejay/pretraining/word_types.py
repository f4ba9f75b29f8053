"""Fitting the tag prior to treebanks.

An iteration must learn how far to trust the last one on a language that it has never seen.
So the languages are dealt into folds, and a fold's guesses come from a network fitted without it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bluejay import progress
from bluejay.components.word_types.inputs import BLOCKS, FIRST_ITERATION, LATER_ITERATIONS, Seen
from bluejay.components.word_types.known_tags import normalized
from bluejay.components.word_types.tag_prior import NO_GUESS, Iteration, TagPrior
from bluejay.data.arrays import Floats, Ints
from bluejay.data.universal_tags import UPOS
from bluejay.nn.adam import Adam
from bluejay.nn.feedforward import FeedForward, softmax
from bluejay.nn.input_blocks import layout_of, side_by_side
from bluejay.pretraining.augmentation import Families, Variant
from bluejay.threads import map_threads

ITERATIONS = 3
HIDDEN = (128, 64)
STEPS, BATCH, RATE, DECAY, DROPOUT = 5000, 256, 3e-3, 0.1, 0.15
EXAMPLES_A_VARIANT = 700
COUNT_POWER = 0.5


def fit_tag_prior(
    variants: Sequence[Variant], families: Families, seed: int
) -> tuple[TagPrior, list[Floats]]:
    """The prior, and each variant's guesses by the networks that did not see its language."""
    random, iterations = np.random.default_rng(seed), list[Iteration]()
    guesses: list[Floats] = [NO_GUESS] * len(variants)
    with progress.stage("Fitting the tag prior", ITERATIONS) as advance:
        for number in range(ITERATIONS):
            seen = [Seen(v.profile, v.evidence, g) for v, g in zip(variants, guesses, strict=True)]
            names = LATER_ITERATIONS if number else FIRST_ITERATION
            blocks = (BLOCKS.compute(names, replace(each)) for each in seen)
            inputs = [side_by_side(each).astype(np.float16) for each in blocks]  # to save memory
            layout = layout_of(BLOCKS.compute(names, seen[0]))
            iterations.append(_fit_iteration(layout, inputs, variants, families, random))
            members = [
                iterations[-1].member(families.fold[variant.language]) for variant in variants
            ]
            guesses = [
                member.adjust(member.predict(table.astype(np.float32)), each)
                for member, table, each in zip(members, inputs, seen, strict=True)
            ]
            advance(1)
    return TagPrior(iterations), guesses


def _fit_iteration(
    layout: dict[str, int],
    inputs: Sequence[Floats],
    variants: Sequence[Variant],
    families: Families,
    random: np.random.Generator,
) -> Iteration:
    drawn = []
    for table, variant in zip(inputs, variants, strict=True):
        rows, weights = _draw(variant, random)
        targets, language = normalized(variant.tag_counts[rows]), variant.language
        fold = np.full(len(rows), families.fold[language])
        weights *= families.weight[language]
        drawn.append((table[rows].astype(np.float32), targets, weights, fold))
    examples, targets, weights, fold = map(np.concatenate, zip(*drawn, strict=True))
    typical = normalized(np.array([variant.tag_counts.sum(axis=0) for variant in variants]))
    spread = examples.std(axis=0) + 0.05
    scaling = np.array([examples.mean(axis=0), spread, examples.min(axis=0), examples.max(axis=0)])
    unfitted = Iteration(layout, (), scaling, typical.mean(axis=0))
    examples, folds = unfitted.scaled(examples), families.folds
    jobs = [
        (examples, targets, weights * ((fold != out) | (folds == 1)), generator)
        for out, generator in enumerate(random.spawn(folds))
    ]
    return replace(unfitted, networks=map_threads(lambda job: _fit_network(*job), jobs))


def _draw(variant: Variant, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Some of a variant's words, with weights. Common words and large texts count for more."""
    counts = variant.tag_counts.sum(axis=1)
    rate = counts**COUNT_POWER
    rate *= EXAMPLES_A_VARIANT / max(rate.sum(), 1)
    rows = np.flatnonzero(random.random(len(rate)) < rate)
    return rows, np.maximum(rate[rows], 1) * min(counts.sum(), 15_000) ** 0.5


def _fit_network(
    examples: Floats, targets: Floats, weights: Floats, random: np.random.Generator
) -> FeedForward:
    network = FeedForward.random([examples.shape[1], *HIDDEN, len(UPOS)], random)
    optimizer = Adam(network.layers, DECAY)
    chances = weights.astype(float) / weights.sum(dtype=float)
    kept = (random.random((4 * BATCH, examples.shape[1])) > DROPOUT) / np.float32(1 - DROPOUT)
    steps = min(STEPS, 100 + 10 * len(examples) // BATCH)
    for step, batch in enumerate(random.choice(len(examples), (steps, BATCH), p=chances)):
        start = random.integers(3 * BATCH)
        activations = network.activations(examples[batch] * kept[start : start + BATCH])
        # The constant keeps the gradient from subnormal numbers, which are slow.
        gradient = (softmax(activations[-1]) + np.float32(1e-12) - targets[batch]) / BATCH
        optimizer.descend(network.gradients(activations, gradient), RATE * (1 - step / steps))
    return FeedForward.restore(network.arrays())  # as rounded in the file
