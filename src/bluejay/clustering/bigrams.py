"""Counts of adjacent words: all that the class-bigram likelihood needs from a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from bluejay.data.arrays import Ints, entropy, offsets_of
from bluejay.data.text import Text, encode


@dataclass(frozen=True, eq=False)
class Bigrams:
    """``first[i]`` is followed by ``second[i]``, ``counts[i]`` times. The pairs are distinct.

    The index after the last word of the vocabulary is the sentence boundary.
    """

    vocabulary: tuple[str, ...]
    first: Ints
    second: Ints
    counts: Ints

    @classmethod
    def of(cls, text: "Text | Bigrams") -> "Bigrams":
        if isinstance(text, Bigrams):
            return text
        boundary = len(text.vocabulary)
        stream = np.insert(text.words.astype(np.int64), np.unique(text.offsets), boundary)
        keys, counts = np.unique(stream[:-1] * (boundary + 1) + stream[1:], return_counts=True)
        return cls._unpack(text.vocabulary, keys, counts)

    @classmethod
    def of_chunks(cls, texts: "Iterable[Text | Bigrams]") -> "Bigrams":
        """The counts of texts put end to end, in memory that follows the distinct pairs alone."""
        parts: list[Bigrams] = []
        for text in texts:
            parts.append(cls.of(text))
            # Joining only when the counts have doubled keeps the total work near linear.
            if sum(len(part.counts) for part in parts) > 2 * len(parts[0].counts):
                parts = [cls.join(parts)]
        return cls.join(parts)

    @classmethod
    def join(cls, parts: Sequence["Bigrams"]) -> "Bigrams":
        """The counts of the parts' texts, put end to end."""
        if len(parts) == 1:
            return parts[0]
        ids, vocabulary = encode(list(chain.from_iterable(part.vocabulary for part in parts)))
        starts = offsets_of([len(part.vocabulary) for part in parts])
        width, keys = len(vocabulary) + 1, []
        for part, start, end in zip(parts, starts, starts[1:], strict=False):
            renumbered = np.append(ids[start:end], len(vocabulary)).astype(np.int64)
            keys.append(renumbered[part.first] * width + renumbered[part.second])
        counts = np.concatenate([part.counts for part in parts])
        return cls._unpack(vocabulary, *sum_by_key(np.concatenate(keys), counts))

    @classmethod
    def _unpack(cls, vocabulary: tuple[str, ...], keys: Ints, counts: Ints) -> "Bigrams":
        first, second = np.divmod(keys, len(vocabulary) + 1)
        return cls(vocabulary, first.astype(np.int32), second.astype(np.int32), counts)

    @cached_property
    def word_counts(self) -> Ints:
        """How often each word of the vocabulary occurs."""
        size = len(self.vocabulary)
        return np.bincount(self.first, self.counts, size + 1)[:size].astype(np.int64)

    def mutual_information(self, classes: Ints) -> float:
        """Between the classes of adjacent words, in nats. The boundary is a class of its own."""
        labels = np.append(classes + 1, classes.max() + 2).astype(np.int64)
        keys = labels[self.first] * (labels[-1] + 1) + labels[self.second]
        _, pairs = sum_by_key(keys, self.counts)
        return 2 * entropy(sum_by_key(labels[self.first], self.counts)[1]) - entropy(pairs)


def sum_by_key(keys: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and the total count of each."""
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(counts[order], starts)
