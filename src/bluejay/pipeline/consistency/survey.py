"""All the inconsistencies of a text."""

import numpy as np

from bluejay.data.layered_text import LayeredText
from bluejay.data.word_labels import word_labels
from bluejay.pipeline.consistency.doubts import labelled
from bluejay.pipeline.consistency.inconsistency import Inconsistency, Uses, ranked
from bluejay.pipeline.consistency.two_analyses import two_analyses
from bluejay.pipeline.consistency.two_labels import two_labels


def disagreeing_labels(own: LayeredText) -> list[Inconsistency]:
    """Of a text with only `persons_labels`: those that need no model. The likeliest come first."""
    analysed = np.flatnonzero(labelled(own)[0])
    words = word_labels(own, analysed)
    labels = ranked(two_labels(words, uses := Uses(words, analysed)))
    listed = {frozenset(each.label for each in one.variants) for one in labels if one.is_likely}
    return labels + ranked(two_analyses(words, uses, listed))
