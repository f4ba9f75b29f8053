"""Logistic regression from the features of words to shares of tags."""

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Floats
from bluejay.engine.features import Features
from bluejay.engine.optimize import maximize
from bluejay.nn.feedforward import softmax

ITERATIONS = 25
L2 = 1.0


def regress(features: Features, targets: Floats) -> tuple[Floats, Floats]:
    """Each tag's base score, and weights by feature and tag. A row's sum is how much it counts."""
    base = np.log(targets.sum(axis=0) / max(targets.sum(axis=1).sum(), 1) + 1e-4)
    return base, added_weights(features, base, targets)


def added_weights(features: Features, scores: Floats, targets: Floats, l2: float = L2) -> Floats:
    """Weights by feature and tag that are added to fixed scores."""
    worth, tags = targets.sum(axis=1, keepdims=True), targets.shape[1]

    def gain(flat: Floats) -> tuple[float, Floats]:
        shares = softmax(scores + features.times(flat.reshape(-1, tags)))
        gradient = features.transposed.times(targets - worth * shares).ravel() - l2 * flat
        return (targets * np.log(shares + 1e-300)).sum() - l2 / 2 * (flat**2).sum(), gradient

    weights: Floats = np.zeros(features.width * tags)
    if features.width:
        with progress.listening(progress.silence):
            weights = maximize(gain, weights, ITERATIONS)[0]
    return weights.reshape(-1, tags)
