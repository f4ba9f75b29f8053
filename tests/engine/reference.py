"""A tagging model by enumeration. Tables hold log scores, with the boundary as the last tag."""

from itertools import product

import numpy as np
from scipy.special import logsumexp


def taggings(words, emission, transition):
    """Every tag sequence, the runs of tags in each, and each one's score."""
    boundary, order = emission.shape[1], transition.ndim
    tags = np.array(list(product(range(boundary), repeat=len(words))), int)
    padded = np.pad(tags, [(0, 0), (order - 1, 1)], constant_values=boundary)
    runs = tuple(padded[:, offset : offset + len(words) + 1] for offset in range(order))
    return tags, runs, emission[list(words), tags].sum(axis=1) + transition[runs].sum(axis=1)


def expect(strings, emission, transition):
    """log Z over (word ids, log weight) pairs, and the expected counts."""
    listed = [(words, weight, *taggings(words, emission, transition)) for words, weight in strings]
    log_z = logsumexp(np.concatenate([weight + scores for _, weight, _, _, scores in listed]))
    emitted, passed = np.zeros(emission.shape), np.zeros(transition.shape)
    for words, weight, tags, runs, scores in listed:
        shares = np.exp(weight + scores - log_z)[:, None]
        np.add.at(emitted, (np.array(words, int), tags), shares)
        np.add.at(passed, runs, shares)
    return log_z, emitted, passed


def check_gradient(function, weights, random):
    """Against central differences, in a few directions that each move every weight."""
    gradient, step = function(weights)[1], 1e-5
    for direction in random.standard_normal((3, len(weights))):
        ahead, behind = (function(weights + sign * step * direction)[0] for sign in (1, -1))
        np.testing.assert_allclose(gradient @ direction, (ahead - behind) / (2 * step), 1e-6, 1e-6)
