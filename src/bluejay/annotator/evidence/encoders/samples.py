"""Choosing the sentences that are worth the time to encode."""

import numpy as np

from bluejay.data.arrays import Ints, row_of_each
from bluejay.data.corpus import Corpus

LONGEST = 60


def random_sample(corpus: Corpus, words: int, seed: int = 0) -> Corpus:
    """Of sentences that are not too long, if there are any. A larger sample holds a smaller one."""
    order, lengths = np.random.default_rng(seed).permutation(len(corpus)), np.diff(corpus.offsets)
    order = order[lengths[order] <= max(LONGEST, lengths.min())]
    return corpus.take(_first(order, lengths, words))


def covering_sample(corpus: Corpus, words: int) -> Ints:
    """The sentences with a given head, then those that bring in the commonest unseen words."""
    text, sentence = corpus.text, row_of_each(corpus.offsets)
    _, first_use = np.unique(text.words, return_index=True)
    worth = np.bincount(sentence[first_use], text.counts, len(text)) / text.lengths
    has_heads = np.bincount(sentence, corpus.heads >= 0, len(text)) > 0
    return np.sort(_first(np.lexsort((-worth, ~has_heads)), text.lengths, words))


def _first(order: Ints, lengths: Ints, words: int) -> Ints:
    return order[: np.searchsorted(lengths[order].cumsum(), words) + 1]
