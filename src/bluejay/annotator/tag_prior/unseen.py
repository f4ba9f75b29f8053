"""Scores for words that the text did not have, from their spelling alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bluejay.annotator.feedforward import softmax
from bluejay.annotator.tag_prior.regression import regress
from bluejay.data.arrays import Floats
from bluejay.data.text import Text
from bluejay.engine.features import Features, form_features

EXAMPLES = 10_000
SHAPES = {"kinds=P": "PUNCT", "kinds=N": "NUM", "kinds=NP": "NUM", "kinds=S": "SYM"}
"""What a word without letters is, which a small text has too few rare examples to teach."""
SHAPE_WEIGHT = 12


class Speller(NamedTuple):
    base: Floats
    names: tuple[str, ...]
    weights: Floats


def fit_speller(text: Text, emission: Floats, upos: Sequence[str]) -> Speller:
    """Logistic regression from spelling to the scores of rare words, which new ones resemble."""
    rarest = np.argsort(text.counts, kind="stable")[:EXAMPLES]
    named = [form_features(text.vocabulary[word]) for word in rarest.tolist()]
    every, names = Features.named(named)
    repeated = np.flatnonzero(np.bincount(every.columns, minlength=len(names)) > 1)
    names = tuple(dict.fromkeys([*SHAPES, *(names[column] for column in repeated.tolist())]))
    features = Features.known(named, {name: column for column, name in enumerate(names)})
    base, weights = regress(features, softmax(emission[rarest]) / text.counts[rarest, None])
    weights[: len(SHAPES)] += SHAPE_WEIGHT * (np.array([*SHAPES.values()])[:, None] == upos)
    return Speller(base, names, weights)
