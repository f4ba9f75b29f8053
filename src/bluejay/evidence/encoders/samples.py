"""Choosing the sentences that are worth the time to encode."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats, Ints, first_rows, row_of_each
from bluejay.data.layered_text import LayeredText
from bluejay.data.text import Text

LONGEST = 60


def random_sample(corpus: LayeredText, words: int, seed: int = 0) -> LayeredText:
    """Of sentences that are not too long, if there are any. A larger sample holds a smaller one."""
    order, lengths = np.random.default_rng(seed).permutation(len(corpus)), np.diff(corpus.offsets)
    order = order[lengths[order] <= max(LONGEST, lengths.min())]
    return corpus.take(first_rows(order, lengths, words))


def covering_sample(corpus: LayeredText, words: int) -> Ints:
    """The sentences with a given head, then those that bring in the commonest unseen words."""
    text, sentence = corpus.text, row_of_each(corpus.offsets)
    _, first_use = np.unique(text.words, return_index=True)
    worth = np.bincount(sentence[first_use], text.counts, len(text)) / text.lengths
    has_heads = np.bincount(sentence, corpus.heads >= 0, len(text)) > 0
    return np.sort(first_rows(np.lexsort((-worth, ~has_heads)), text.lengths, words))


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The encoded sentences of a large corpus. Elsewhere, each word takes its mean in them."""

    sentences: frozenset[tuple[str, ...]]
    rows: dict[str, int]
    means: Floats
    """[word, column], and a last row of zeros for the words that it lacks."""

    @classmethod
    def of(cls, text: Text, by_token: Floats) -> "Excerpt":
        sums = np.zeros((len(text.vocabulary) + 1, by_token.shape[1]), np.float32)
        np.add.at(sums, text.words, by_token)
        sums[:-1] /= text.counts[:, None]
        return cls(frozenset(text), {word: row for row, word in enumerate(text.vocabulary)}, sums)

    def sentences_in(self, text: Text) -> Ints:
        return np.flatnonzero([sentence in self.sentences for sentence in text])

    def means_for(self, text: Text) -> Floats:
        """[token, column]"""
        return self.means[[self.rows.get(word, -1) for word in text.vocabulary]][text.words]
