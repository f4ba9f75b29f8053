"""Which language each translation is in, told by its words, since files name it in any way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Bools, Floats, row_of_each
from bluejay.data.record import Record
from bluejay.data.text import Text, numbered
from bluejay.evidence.translations.parser import spelled
from bluejay.nn.feedforward import softmax

COMMON_WORDS = 200
STRAY = 0.01
"""The share of a text's words that are taken to be common words of other languages."""
SHARED = 0.25
"""In any other language, the share of the words that are common in a known one."""
ITERATIONS, LEAST_SHARE = 10, 0.001


@dataclass(frozen=True, eq=False)
class Languages:
    """A unigram model of each language's commonest words."""

    names: tuple[str, ...]
    words: tuple[str, ...]
    rates: Floats
    """[word, language]"""

    @classmethod
    def of(cls, texts: Mapping[str, Text]) -> "Languages":
        counts = [
            Counter(spelled(word) for sentence in text for word in sentence if word.isalpha())
            for text in texts.values()
        ]
        words = tuple({w: 0 for own in counts for w, _ in own.most_common(COMMON_WORDS)})
        sizes = [own.total() or 1 for own in counts]
        rates = [[own[word] / n for own, n in zip(counts, sizes, strict=True)] for word in words]
        return cls(tuple(texts), words, np.array(rates, np.float32))

    def scores(self, text: Text) -> Floats:
        """[sentence, language]: log likelihoods. The last column is for any other language."""
        rows = np.array([self._rows.get(spelled(word), -1) for word in text.vocabulary], int)
        counted = np.array([word.isalpha() for word in text.vocabulary], bool)
        by_token, sentence = (
            (self._logs[rows] * counted[:, None])[text.words],
            row_of_each(text.offsets),
        )
        return np.column_stack([np.bincount(sentence, own, len(text)) for own in by_token.T])

    def shares(self, text: Text) -> Floats:
        """How many of the sentences are in each language, by EM."""
        scores = self.scores(text)[text.lengths > 0]
        shares: Floats = np.ones(scores.shape[1])
        for _ in range(ITERATIONS):
            shares = softmax(scores + np.log(shares)).sum(axis=0) + 1e-3
        return shares / shares.sum()

    def known(self, text: Text, shares: Floats) -> Bools:
        """By sentence: whether it is in one of the languages, given their shares of the corpus."""
        best = (self.scores(text) + np.log(shares + LEAST_SHARE)).argmax(axis=1)
        return (best < len(self.names)) & (text.lengths > 0)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return numbered(self.words)

    @cached_property
    def _logs(self) -> Floats:
        """The last row is for all other words."""
        highest = self.rates.max(axis=1, keepdims=True)
        rates = np.hstack([self.rates, 0 * highest]) + STRAY * highest
        rates[:, -1:] = SHARED * highest / highest.sum()
        return np.log(np.vstack([rates, (1 - rates.sum(axis=0)).clip(STRAY)]))

    def record(self) -> Record:
        return Record(
            "languages", {"names": self.names, "words": self.words}, {"rates": self.rates}
        )

    @classmethod
    def restore(cls, record: Record) -> "Languages":
        names, words = (tuple(map(str, record.fields[name])) for name in ("names", "words"))
        rates = record.arrays["rates"]
        if rates.shape != (len(words), len(names)) or not 0 <= rates.min() <= rates.max() <= 1:
            raise ValueError("its arrays do not fit together")
        return cls(names, words, rates)
