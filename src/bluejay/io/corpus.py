"""The layered text as a program meets it: with CoNLL-U's columns, and sentence by sentence."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, overload

import numpy as np

from bluejay.data.column import Column
from bluejay.data.glossed_words import analysed, glossed_words
from bluejay.data.layered_text import LayeredText
from bluejay.io.glossed_html import for_notebook, sentence_html
from bluejay.io.in_memory import TextInMemory
from bluejay.io.lexicons import LexiconLike, opened
from bluejay.io.options import CorpusFormat, LineBreaks, ReadOptions
from bluejay.io.source import CorpusLike, Source
from bluejay.io.views import Sentence, WordTable

SHOWN_SENTENCES = 10


class Corpus(LayeredText):
    """Annotated sentences. Sentence i has the words `offsets[i]` to `offsets[i + 1]`."""

    @classmethod
    def from_text(
        cls,
        text: str,
        *,
        letters: str | None = None,
        line_breaks: LineBreaks | None = None,
        lexicon: LexiconLike | None = None,
    ) -> "Corpus":
        """Cut running text into sentences and words, as `read` cuts a file with these options."""
        options = ReadOptions(input_format="raw", letters=letters, line_breaks=line_breaks)
        files = [TextInMemory.of(text, "text")]
        return cls.like(Source.of_files(files, options, opened(lexicon)).load())

    def __iter__(self) -> Iterator[Sentence]:
        return (self[position] for position in range(len(self)))

    @overload
    def __getitem__(self, position: int) -> Sentence: ...

    @overload
    def __getitem__(self, position: slice) -> "Corpus": ...

    def __getitem__(self, position: int | slice) -> "Sentence | Corpus":
        if isinstance(position, slice):
            return self.take(range(len(self))[position])
        position = counted(position, len(self), "sentence")
        start, end = self.offsets[position : position + 2].tolist()
        glossed = self._table.glossed[start:end] if self._table.glossed else []
        return Sentence(self._table.words(start, end), self.headers[position], glossed)

    def _repr_html_(self) -> str | None:
        """Interlinear text. Of a long one, the first sentences with a guess, if there is any."""
        if not (wanted := analysed(self)).any():
            return None
        words, chosen, note = glossed_words(self), list(range(len(self))), ""
        if len(self) > SHOWN_SENTENCES:
            guessed = words.test(lambda word: word.is_guess)
            first = np.flatnonzero(self.any_word(guessed if guessed.any() else wanted))
            chosen = first[:SHOWN_SENTENCES].tolist()
            note = f"{len(chosen)} of {len(self):,} sentences, numbered from 0."
        spans = ((at, slice(*self.offsets[at : at + 2])) for at in chosen)
        return for_notebook(
            (sentence_html(words[s], self.headers[at], at) for at, s in spans), note
        )

    @property
    def misc(self) -> Column:
        """As CoNLL-U would have it."""
        return self._table.cells["misc"]

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each word: its `sentence`, and what a `Word` has."""
        return self._table.to_pandas()

    @cached_property
    def _table(self) -> WordTable:
        return WordTable(self)


def counted(position: int, size: int, what: str) -> int:
    """A position that may count from the end, as one from the start."""
    if not -size <= position < size:
        raise IndexError(f"there is no {what} {position} among {size:,}, counted from 0")
    return position % size


def read(
    corpus: CorpusLike,
    *,
    format: CorpusFormat | None = None,
    encoding: str | None = None,
    tag_separator: str | None = None,
    letters: str | None = None,
    line_breaks: LineBreaks | None = None,
    tiers: str | None = None,
    lexicon: LexiconLike | None = None,
) -> Corpus:
    """Read files and folders as one corpus.

    Parameters
    ----------
    corpus
        One or more files or folders, where ``"-"`` is standard input; or lists of words or of
        (word, tag) pairs; or spaCy Docs.
    format
        Guessed for each file by default. ``"tagged"`` means word/TAG.
    encoding, tag_separator, letters, line_breaks, tiers
        As the flags of these names, which ``bluejay tag --help`` describes.
    lexicon
        Its words stay whole in raw text, and show which marks are letters.
    """
    options = ReadOptions(
        input_format=format,
        encoding=encoding,
        tag_separator=tag_separator,
        letters=letters,
        line_breaks=line_breaks,
        tiers=tiers,
    )
    source = Source.of(corpus, options, opened(lexicon))
    if source.corpus is not None and len(source.corpus.form):
        return Corpus.like(source.corpus)
    return replace(Corpus.like(source.load()), origin=source.origin)
