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
    worth = targets.sum(axis=1, keepdims=True)
    base = np.log(targets.sum(axis=0) / max(worth.sum(), 1) + 1e-4)

    def gain(flat: Floats) -> tuple[float, Floats]:
        shares = softmax(base + features.times(flat.reshape(-1, len(base))))
        gradient = features.transposed.times(targets - worth * shares).ravel() - L2 * flat
        return (targets * np.log(shares + 1e-300)).sum() - L2 / 2 * (flat**2).sum(), gradient

    weights: Floats = np.zeros(features.width * len(base))
    if features.width:
        with progress.listening(progress.silence):
            weights = maximize(gain, weights, ITERATIONS)[0]
    return base, weights.reshape(-1, len(base))
