"""Scores for words that the text did not have, from their spelling alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.tagset import Tagset
from bluejay.data.text import numbered
from bluejay.engine.features import Features, FormFeatures, form_features
from bluejay.nn.feedforward import softmax
from bluejay.nn.regression import regress

EXAMPLES = 10_000
SHAPES = {"kinds=P": "PUNCT", "kinds=N": "NUM", "kinds=NP": "NUM", "kinds=S": "SYM"}
"""What a word without letters is, which a small text has too few rare examples to teach."""
SHAPE_WEIGHT = 12


@dataclass(frozen=True, eq=False)
class Speller:
    base: Floats
    names: tuple[str, ...]
    weights: Floats

    def scores(self, words: Sequence[str]) -> Floats:
        return self.base + self._features(words).times(self.weights)

    @cached_property
    def _features(self) -> FormFeatures:
        return FormFeatures(self.names)


def fit_speller(
    vocabulary: Sequence[str], counts: Ints, emission: Floats, tagset: Tagset
) -> Speller:
    """Logistic regression from spelling to the scores of rare words, which new ones resemble."""
    rarest = np.argsort(counts, kind="stable")[:EXAMPLES]
    named = [form_features(vocabulary[word]) for word in rarest.tolist()]
    every, names = Features.named(named)
    repeated = np.flatnonzero(np.bincount(every.columns, minlength=len(names)) > 1)
    names = tuple(dict.fromkeys([*SHAPES, *(names[column] for column in repeated.tolist())]))
    features = Features.known(named, numbered(names))
    base, weights = regress(features, softmax(emission[rarest]) / counts[rarest, None])
    weights[: len(SHAPES)] += SHAPE_WEIGHT * (np.array([*SHAPES.values()])[:, None] == tagset.upos)
    base[np.isin(tagset.tags, tagset.closed)] -= SHAPE_WEIGHT  # spelling is no example of those
    return Speller(base, names, weights)
