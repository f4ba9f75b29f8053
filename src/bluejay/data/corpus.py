"""Sentences with whatever annotation came with them, as the columns of CoNLL-U."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Protocol, runtime_checkable

import numpy as np

from bluejay.data.arrays import Ints, offsets_of, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.text import Text

FIELDS = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentence i has the words ``offsets[i]`` to ``offsets[i + 1]`` of every column."""

    offsets: Ints
    form: Column
    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    head: Column
    deprel: Column
    deps: Column
    misc: Column
    other_lines: Mapping[int, tuple[tuple[int, str], ...]] = field(default_factory=dict)
    """By sentence: its comments, ranges and empty nodes, each after so many of its words."""

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Corpus":
        """A corpus with no annotation, from the words of each sentence."""
        listed = [sentence for sentence in sentences if len(sentence)]
        offsets = offsets_of([len(sentence) for sentence in listed])
        return cls.from_words(list(chain.from_iterable(listed)), offsets)

    @classmethod
    def from_words(cls, words: Sequence[str], offsets: Ints) -> "Corpus":
        blanks = {name: Column.filled(len(words)) for name in FIELDS[1:]}
        return cls(offsets, Column.of(words), **blanks, other_lines={})

    @classmethod
    def join(cls, corpora: Sequence["Corpus"]) -> "Corpus":
        if len(corpora) == 1:
            return corpora[0]
        columns = {name: Column.join([getattr(c, name) for c in corpora]) for name in FIELDS}
        starts = offsets_of([len(corpus) for corpus in corpora]).tolist()
        other_lines = {
            start + sentence: lines
            for start, corpus in zip(starts, corpora, strict=False)
            for sentence, lines in corpus.other_lines.items()
        }
        offsets = offsets_of(np.concatenate([np.diff(corpus.offsets) for corpus in corpora]))
        return cls(offsets, **columns, other_lines=other_lines)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {len(self.form):,} words>"

    @cached_property
    def text(self) -> Text:
        """The words alone, in Unicode NFC."""
        text = Text(self.form.codes, self.offsets, self.form.values).compact()
        return text.respell([unicodedata.normalize("NFC", form) for form in text.vocabulary])

    @cached_property
    def heads(self) -> Ints:
        """Each word's head, counted from 1 in its sentence: 0 is the root and -1 unknown."""
        numbers = [-1 if head == BLANK else int(head) for head in self.head.values]
        return np.array(numbers, np.int32)[self.head.codes]

    def take(self, positions: Ints | Sequence[int]) -> "Corpus":
        """The chosen sentences, in that order."""
        sentences = np.arange(len(self))[np.asarray(positions, np.int64)]
        words, offsets = take_rows(self.offsets, sentences)
        columns = {name: getattr(self, name).take(words) for name in FIELDS}
        other_lines = {
            new: self.other_lines[old]
            for new, old in enumerate(sentences.tolist())
            if old in self.other_lines
        }
        return replace(self, offsets=offsets, **columns, other_lines=other_lines)


@runtime_checkable
class HasCorpus(Protocol):
    """A result of `tag` or `parse`, which can stand wherever a corpus can."""

    def chunks(self) -> Iterator[Corpus]: ...
