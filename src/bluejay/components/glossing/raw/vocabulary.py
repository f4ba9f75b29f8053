"""What a text's words say of each other: their counts, their shared ends and their contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.raw.cuts import spelled
from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.engine.keys import Tally, keys, mixed, totals
from bluejay.engine.segmenter.model import Columns
from bluejay.engine.segmenter.spans import OPEN, PREFIX, SUFFIX, Strings

DIMENSIONS = 64
LONGEST_AFFIX = 5


class Affixes(NamedTuple):
    """By the key of some letters with their role, over the words that start or end with them."""

    words: Tally
    pairs: Tally
    """Those that are a word without it too."""
    by_chance: Tally
    """How many pairs there would be for any letters."""
    likeness: Tally
    """The sum over those pairs."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: Sequence[str]
    counts: Ints
    contexts: Ints
    """[word, dimension]: a random projection of the words beside it, 127 long."""

    @classmethod
    def of(cls, text: Text, chosen: Ints) -> "Vocabulary":
        """Of some words of the text's vocabulary."""
        size = len(text.vocabulary)
        names, contexts = keys([*text.vocabulary, ""]), np.zeros((size, DIMENSIONS), np.float32)
        for step in -1, 1:
            both = text.words.astype(np.int64) * (size + 1) + text.neighbors(step)
            pairs, counts = np.unique(both, return_counts=True)
            word, neighbor = np.divmod(pairs, size + 1)
            # A neighbor that many words have tells little.
            weight = np.sqrt(counts) * np.bincount(neighbor, np.sqrt(counts))[neighbor] ** -0.25
            bits = np.unpackbits(mixed(names, step, 0).astype("<i8").view(np.uint8))
            for dimension, signs in enumerate(2.0 * bits.reshape(-1, DIMENSIONS).T - 1):
                contexts[:, dimension] += np.bincount(word, weight * signs[neighbor], size)
        contexts = contexts[chosen]
        contexts *= 127 / (np.sqrt((contexts**2).sum(axis=1, keepdims=True)) + 1e-6)
        words = [text.vocabulary[word] for word in chosen.tolist()]
        return cls(words, text.counts[chosen], contexts.round().astype(np.int8))

    @cached_property
    def strings(self) -> Strings:
        return spelled(self.words)

    @cached_property
    def _numbers(self) -> Columns:
        return Columns(self.strings.keys)

    def find(self, wanted: Ints) -> Ints:
        """The number of the word with each key, or -1."""
        return self._numbers(wanted) - 1

    def count(self, words: Ints) -> Floats:
        return np.append(self.counts, 0).astype(np.float32)[words]

    def likeness(self, words: Ints, others: Ints) -> Floats:
        """The cosine of two words' contexts, or 0 if either is none."""
        found, both = np.zeros(len(words), np.float32), (words >= 0) & (others >= 0)
        products = self.contexts[words[both]].astype(np.int16) * self.contexts[others[both]]
        found[both] = products.sum(axis=1) / 127**2
        return found

    @cached_property
    def affixes(self) -> Affixes:
        strings, offsets = self.strings, self.strings.letters.offsets
        point = np.flatnonzero(strings.known == OPEN) + 1
        word = strings.string[point]
        start, end = offsets[word], offsets[word + 1]
        before, after = strings.keys_between(start, point), strings.keys_between(point, end)
        short = np.append(point - start, end - point) <= LONGEST_AFFIX
        affix = np.append(mixed(before, PREFIX), mixed(after, SUFFIX))[short]
        rest = self.find(np.append(after, before)[short])
        length = np.append(end - point, point - start)[short]
        by_chance = (np.bincount(length, rest >= 0) / np.maximum(np.bincount(length), 1))[length]
        likeness = self.likeness(rest, np.tile(word, 2)[short])
        columns = np.ones(len(affix)), rest >= 0, by_chance, likeness
        return Affixes(*(Tally(affix, column[:, None]) for column in columns))

    @cached_property
    def branching(self) -> tuple[Tally, Tally]:
        """By a word's first letters, the entropy of the next (Harris 1955). And by its last ones,
        that of the one before.
        """
        strings, offsets = self.strings, self.strings.letters.offsets
        at = np.arange(len(strings.string))
        firsts = strings.keys_between(offsets[strings.string], at + 1)
        lasts = strings.keys_between(at, offsets[strings.string + 1])
        return _entropies(firsts, strings.window(1, 1)), _entropies(lasts, strings.window(-1, -1))

    def record(self) -> Record:
        arrays = {"counts": self.counts, "contexts": self.contexts}
        return Record("vocabulary", {"words": self.words}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "Vocabulary":
        words, counts = record.fields["words"], record.arrays["counts"]
        contexts = record.arrays["contexts"]
        are_whole = counts.dtype.kind == "i" and (counts > 0).all() and contexts.dtype == np.int8
        are_words = all(isinstance(word, str) and word for word in words)
        if not (are_words and len(set(words)) == len(words) > 0 and are_whole):
            raise ValueError("its vocabulary is malformed")
        return cls(words, counts.reshape(len(words)), contexts.reshape(len(words), DIMENSIONS))


def _entropies(context: Ints, outcome: Ints) -> Tally:
    ones = np.ones(len(context))
    size = totals(context, ones)
    surprise = np.log(size / totals(mixed(context, outcome), ones))
    return Tally(context, (surprise / size)[:, None])
