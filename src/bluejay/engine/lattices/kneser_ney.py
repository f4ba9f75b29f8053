"""A bigram language model with modified Kneser-Ney smoothing (Chen & Goodman 1998)."""

from dataclasses import dataclass, replace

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
    """The boundary sorts last."""
    size = words + 1
    return (previous.astype(np.int64) + size * (previous < 0)) * size + word + size * (word < 0)


@dataclass(frozen=True)
class KneserNey:
    """Arrays by word have the sentence boundary last, where the id `END` finds it."""

    keys: Ints
    discounted: Floats
    """By key: the probability that the bigram's own count gives it."""
    backoff: Floats
    unigram: Floats
    ids: Ints
    """Its own id for each id that it is asked about."""

    @classmethod
    def fit(cls, text: Text) -> "KneserNey":
        words = len(text.vocabulary)
        keys, counts = np.unique(bigram_keys(*bigrams(text), words), return_counts=True)
        return cls.of_counts(*np.divmod(keys, words + 1), counts, words)

    @classmethod
    def of_counts(cls, previous: Ints, word: Ints, counts: Ints, words: int) -> "KneserNey":
        """From distinct bigrams in ascending order, with the id `words` for the boundary."""
        size, keys = words + 1, bigram_keys(previous, word, words)
        kept = counts - _discounts(counts)
        seen = np.maximum(np.bincount(previous, counts, size), 1)
        backoff = 1 - np.bincount(previous, kept, size) / seen

        contexts = np.bincount(word, minlength=size)
        unigram = (contexts - _discounts(contexts)) / contexts.sum()
        unigram += (1 - unigram.sum()) / size
        return cls(keys, kept / seen[previous], backoff, unigram, np.arange(size))

    def over(self, words: Ints | slice) -> "KneserNey":
        """The same model, for a text whose vocabulary is some of these words."""
        return replace(self, ids=np.append(self.ids[:END][words], self.ids[END]))

    def probability(self, previous: Ints, word: Ints) -> Floats:
        previous, word = self.ids[previous], self.ids[word]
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
