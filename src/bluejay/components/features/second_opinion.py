"""Which tag each tagged word would get from a classifier that had not seen its sentence.

It is the one for features, with tags in their place, since the tagger's network takes too long
to tune once for each fold.
"""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from bluejay.components.features.classifier import FeatureClassifier
from bluejay.components.features.cues import Cues
from bluejay.components.morphology.words import TaggedWords
from bluejay.data.arrays import Bools, Floats, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.text import numbered
from bluejay.nn.feedforward import softmax

Tag = TypeVar("Tag")

FOLDS = 4
TEMPERATURE = 1.5
"""Training with a margin makes the classifier too sure."""


def tag_opinions(
    text: LayeredText, tags: Column[Tag], is_tagged: Bools
) -> tuple[Column[Tag], Floats]:
    """By word: one of these tags, and its probability. That is 0 where the word has none."""
    words = replace(TaggedWords.of(text), tags=np.zeros(len(tags), int))
    codes = Column(tags.codes, (*map(str, range(len(tags.values))),))
    best, sure, fold = (
        tags.codes.astype(int),
        np.zeros(len(tags)),
        row_of_each(text.offsets) % FOLDS,
    )
    for own in range(FOLDS):
        held, taught = (np.flatnonzero(is_tagged & side) for side in (fold == own, fold != own))
        if len(held) and len(taught):
            model = FeatureClassifier.learn(words, None, codes, taught, is_tagged[taught], 0)
            scores = Cues.of(words, None, held).scores(numbered(model.cues), model.weights)
            names = np.array([int(code) for _, code in model.bundles])
            best[held] = names[scores.argmax(axis=1)]
            sure[held] = softmax(scores / TEMPERATURE).max(axis=1)
    return Column(best, tags.values), sure
