"""Scores for words that the text did not have, from their spelling alone."""

from typing import NamedTuple

import numpy as np

from bluejay import progress
from bluejay.arrays import Floats
from bluejay.learning.optimize import maximize
from bluejay.models.features import Features, form_features
from bluejay.priors.network import softmax
from bluejay.text import Text

EXAMPLES = 10_000
ITERATIONS = 25
L2 = 1.0


class Speller(NamedTuple):
    base: Floats
    names: tuple[str, ...]
    weights: Floats


def fit_speller(text: Text, emission: Floats) -> Speller:
    """Logistic regression from spelling to the scores of rare words, which new ones resemble."""
    rarest = np.argsort(text.counts, kind="stable")[:EXAMPLES]
    named = [form_features(text.vocabulary[word]) for word in rarest.tolist()]
    every, names = Features.named(named)
    repeated = np.flatnonzero(np.bincount(every.columns, minlength=len(names)) > 1)
    names = tuple(names[column] for column in repeated.tolist())
    features = Features.known(named, {name: column for column, name in enumerate(names)})
    targets, worth = softmax(emission[rarest]), 1 / text.counts[rarest, None]
    base = np.log(np.average(targets, axis=0, weights=worth[:, 0]) + 1e-4)

    def gain(flat: Floats) -> tuple[float, Floats]:
        shares = softmax(base + features.times(flat.reshape(-1, len(base))))
        slope = features.transposed.times(worth * (targets - shares)).ravel() - L2 * flat
        return (worth * targets * np.log(shares + 1e-300)).sum() - L2 / 2 * (flat**2).sum(), slope

    weights: Floats = np.zeros(len(names) * len(base))
    if names:
        with progress.listening(progress.silence):
            weights = maximize(gain, weights, ITERATIONS)[0]
    return Speller(base, names, weights.reshape(-1, len(base)))
