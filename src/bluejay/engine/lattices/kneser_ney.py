"""A bigram language model with modified Kneser-Ney smoothing (Chen & Goodman 1998)."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats, Ints, find
from bluejay.data.text import Text
from bluejay.engine.lattices.packed import END

_USUAL_DISCOUNTS = (0.5, 1.0, 1.5)


def bigrams(text: Text) -> tuple[Ints, Ints]:
    """The first and second word of each bigram. `END` marks both ends of a sentence."""
    words = text.words.astype(np.int64)
    return np.insert(words, text.offsets[:-1], END), np.insert(words, text.offsets[1:], END)


def bigram_keys(previous: Ints, word: Ints, words: int) -> Ints:
    return (previous.astype(np.int64) + 1) * (words + 1) + word + 1


@dataclass(frozen=True)
class KneserNey:
    """Arrays by word have the sentence boundary last, where the id `END` finds it."""

    keys: Ints
    discounted: Floats
    """By key: the probability that the bigram's own count gives it."""
    backoff: Floats
    unigram: Floats

    @classmethod
    def fit(cls, text: Text) -> "KneserNey":
        size = len(text.vocabulary) + 1
        keys, counts = np.unique(bigram_keys(*bigrams(text), size - 1), return_counts=True)
        previous, word = (keys // size - 1) % size, (keys % size - 1) % size
        kept = counts - _discounts(counts)
        seen = np.maximum(np.bincount(previous, counts, size), 1)
        backoff = 1 - np.bincount(previous, kept, size) / seen

        contexts = np.bincount(word, minlength=size)
        unigram = (contexts - _discounts(contexts)) / contexts.sum()
        return cls(keys, kept / seen[previous], backoff, unigram + (1 - unigram.sum()) / size)

    def probability(self, previous: Ints, word: Ints) -> Floats:
        found = find(self.keys, bigram_keys(previous, word, len(self.unigram) - 1))
        own = np.where(found >= 0, self.discounted[found], 0)
        return own + self.backoff[previous] * self.unigram[word]


def _discounts(counts: Ints) -> Floats:
    """What to take from each count: one amount for 1, one for 2, and one for all larger ones."""
    occurring = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    discounts = np.array(_USUAL_DISCOUNTS)
    if occurring.all():  # too little text leaves the estimate undefined or out of range
        ratio, count = occurring[0] / (occurring[0] + 2 * occurring[1]), np.arange(1, 4)
        estimate = count - (count + 1) * ratio * occurring[1:] / occurring[:-1]
        discounts = estimate if (estimate > 0).all() else discounts
    return np.append(0, discounts)[np.minimum(counts, 3)]
