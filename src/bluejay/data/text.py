"""Sentences of word ids, with no labels: all that an unsupervised method is shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from bluejay.data.arrays import Ints, beside, offsets_of, take_rows

Value = TypeVar("Value")


def encode(strings: Sequence[Value]) -> tuple[Ints, tuple[Value, ...]]:
    """Number strings in order of first occurrence."""
    if len(ids := numbered(strings)) == 1:
        return np.zeros(len(strings), np.int32), tuple(ids)
    return np.fromiter(map(ids.__getitem__, strings), np.int32, len(strings)), tuple(ids)


def numbered(names: Iterable[Value]) -> dict[Value, int]:
    """The number of each distinct name, in order of first occurrence."""
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


@dataclass(frozen=True, eq=False)
class Text:
    """Sentence i is ``words[offsets[i]:offsets[i + 1]]``, as indices into ``vocabulary``."""

    words: Ints
    offsets: Ints
    vocabulary: tuple[str, ...]

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Text":
        listed = list(sentences)
        words, vocabulary = encode(list(chain.from_iterable(listed)))
        return cls(words, offsets_of([len(sentence) for sentence in listed]), vocabulary)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        forms = [self.vocabulary[word] for word in self.words.tolist()]
        return (tuple(forms[start:end]) for start, end in pairwise(self.offsets.tolist()))

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def counts(self) -> Ints:
        """How often each word of the vocabulary occurs."""
        return np.bincount(self.words, minlength=len(self.vocabulary))

    def neighbors(self, step: int) -> Ints:
        """The word so many places on from each token. Beyond the sentence, one id past the last."""
        return beside(self.words, self.offsets, step, len(self.vocabulary))

    def equals(self, other: "Text") -> bool:
        return (
            self.vocabulary == other.vocabulary
            and np.array_equal(self.words, other.words)
            and np.array_equal(self.offsets, other.offsets)
        )

    def take(self, sentences: Ints) -> "Text":
        """The chosen sentences, over the same vocabulary."""
        tokens, offsets = take_rows(self.offsets, sentences)
        return Text(self.words[tokens], offsets, self.vocabulary)

    def compact(self) -> "Text":
        """The same sentences over only the words that occur, in order of first occurrence."""
        latest = np.maximum.accumulate(np.append(-1, self.words))
        if latest[-1] + 1 == len(self.vocabulary) and (np.diff(latest) <= 1).all():
            return self  # as the readers number them
        first = np.full(len(self.vocabulary), len(self.words))
        np.minimum.at(first, self.words, np.arange(len(self.words)))
        used = np.argsort(first)[: np.count_nonzero(first < len(self.words))]
        renumbered = np.zeros(len(self.vocabulary), np.int32)
        renumbered[used] = np.arange(len(used))
        vocabulary = tuple(map(self.vocabulary.__getitem__, used.tolist()))
        return Text(renumbered[self.words], self.offsets, vocabulary)

    def respell(self, spellings: Sequence[str]) -> "Text":
        """Replace each word of the vocabulary by its spelling; words spelled alike become one."""
        ids, vocabulary = encode(spellings)
        return Text(ids[self.words], self.offsets, vocabulary)

    def extending(self, vocabulary: Sequence[str]) -> "Text":
        """The same sentences over the given vocabulary, followed by the words that it lacks."""
        ids, joined = encode([*vocabulary, *self.vocabulary])
        return Text(ids[len(vocabulary) :][self.words], self.offsets, joined)
