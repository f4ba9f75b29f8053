"""Whether the translations belong to their sentences, judged with no label."""

import numpy as np

from bluejay.data.arrays import offsets_of, row_of_each
from bluejay.data.text import Text
from bluejay.engine.keys import distinct, mixed
from bluejay.evidence.translations.aligner import START, by_token, is_mark
from bluejay.evidence.translations.links import Pairs

MOST_SENTENCES, PASSAGE = 1500, 100
"""Of a longer text, passages of so many sentences are read at even steps."""
NOISE = 20.0
"""So much association can come about by chance, in a few sentences."""


def excess_association(text: Text, translations: Text) -> float:
    """How many times as well the words of the two sides go together as if they were out of step.

    It is about 1 for shuffled translations, and less if they belong to the sentences nearby.
    """
    passage = np.arange(len(text)) // PASSAGE
    sample = np.flatnonzero(passage % (len(text) // MOST_SENTENCES + 1) == 0)
    own, theirs = (_stems(side.take(sample)) for side in (text, translations))
    real, *others = (
        _association(own, theirs.take(np.roll(np.arange(len(own)), shift)))
        for shift in (0, 1, -1, len(own) // 2)
    )
    return (real + NOISE) / (max(others) + NOISE)


def _stems(text: Text) -> Text:
    """The starts of the words, each once in its sentence."""
    stems, sentence = distinct(by_token(text, START))[1], row_of_each(text.offsets)
    kept = distinct(mixed(stems, sentence))[0]
    kept = kept[~is_mark(text)[kept]]
    return Text(stems[kept], offsets_of(np.bincount(sentence[kept], minlength=len(text))), ())


def _association(own: Text, theirs: Text) -> float:
    """Each time that two words meet again, it counts by how far above chance they do."""
    pairs = Pairs(own.offsets, theirs.offsets, [(own.words, theirs.words)])
    first, numbers = distinct(pairs.keys(0))
    counts = np.bincount(numbers)
    chance = own.counts[own.words[pairs.word[first]]] / max(len(own.words), 1)
    chance *= theirs.counts[theirs.words[pairs.translated[first]]] / max(len(theirs.words), 1)
    return float((counts - 1) @ (np.log(counts / (chance * len(numbers))) - 1).clip(0))
