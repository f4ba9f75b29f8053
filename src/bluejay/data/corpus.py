"""Sentences with whatever annotation came with them, as the columns of CoNLL-U."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, overload, runtime_checkable

import numpy as np

from bluejay.data.arrays import Ints, offsets_of, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.spelling import compose, visible
from bluejay.data.text import Text

if TYPE_CHECKING:
    from bluejay.data.views import Sentence, WordTable
    from bluejay.io.lexicons import LexiconLike
    from bluejay.io.options import LineBreaks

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
    origin: object = None
    """The files that `read` got it from, which `write` makes copies of."""

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Corpus":
        """A corpus with no annotation, from the words of each sentence. Empty ones stay."""
        listed = list(sentences)
        offsets = offsets_of([len(sentence) for sentence in listed])
        return cls.from_words(list(chain.from_iterable(listed)), offsets)

    @classmethod
    def from_text(
        cls,
        text: str,
        *,
        letters: str | None = None,
        line_breaks: "LineBreaks | None" = None,
        lexicon: "LexiconLike | None" = None,
    ) -> "Corpus":
        """Cut running text into sentences and words, as `read` cuts a file with these options."""
        # The tokenizer lies in a higher layer, but this is where users look for it.
        read_text = import_module("bluejay.io.source").read_text
        corpus: Corpus = read_text(text, letters=letters, line_breaks=line_breaks, lexicon=lexicon)
        return corpus

    @classmethod
    def from_words(cls, words: Sequence[str], offsets: Ints) -> "Corpus":
        blanks = dict.fromkeys(FIELDS[1:], Column.filled(len(words)))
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

    def __iter__(self) -> Iterator["Sentence"]:
        return (self[position] for position in range(len(self)))

    @overload
    def __getitem__(self, position: int) -> "Sentence": ...
    @overload
    def __getitem__(self, position: slice) -> "Corpus": ...
    def __getitem__(self, position: int | slice) -> "Sentence | Corpus":
        from bluejay.data.views import Sentence

        if isinstance(position, slice):
            return self.take(range(len(self))[position])
        if not -len(self) <= position < len(self):
            raise IndexError(f"there is no sentence {position} among {len(self):,}, counted from 0")
        return Sentence(self, position % len(self))

    @cached_property
    def word_table(self) -> "WordTable":
        from bluejay.data.views import WordTable

        return WordTable(self)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each word: its `sentence`, its columns and confidences."""
        return self.word_table.to_pandas()

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {len(self.form):,} words>"

    @cached_property
    def text(self) -> Text:
        """The words alone, in Unicode NFC and without invisible marks."""
        text = Text(self.form.codes, self.offsets, self.form.values).compact()
        return text.respell([compose(visible(form)) or form for form in text.vocabulary])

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

    def with_columns(self, columns: Mapping[str, Column]) -> "Corpus":
        return replace(self, **columns)  # type: ignore[arg-type]

    def without_empty(self) -> "Corpus":
        """Only a list of sentences can have empty ones. No model or file does."""
        lengths = np.diff(self.offsets)
        return self if lengths.all() else self.take(np.flatnonzero(lengths))

    def with_empty_of(self, original: "Corpus") -> "Corpus":
        """Undo ``original.without_empty()``."""
        if len(self) == len(original):
            return self
        places = np.flatnonzero(np.diff(original.offsets)).tolist()
        other_lines = {places[sentence]: lines for sentence, lines in self.other_lines.items()}
        return replace(self, offsets=original.offsets, other_lines=other_lines)

    def compact(self) -> "Corpus":
        """The same corpus, holding only the strings that it uses."""
        return replace(self, **{name: getattr(self, name).compact() for name in FIELDS})


@runtime_checkable
class HasCorpus(Protocol):
    """A result of `tag` or `parse`, which can stand wherever a corpus can."""

    def chunks(self) -> Iterator[Corpus]: ...
