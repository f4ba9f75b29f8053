"""A corpus that can be read again and again, whole or in chunks."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import TypeAlias

from bluejay.corpus import Corpus
from bluejay.errors import InputError
from bluejay.files import PathLike
from bluejay.formats.comments import with_comments
from bluejay.formats.conll import read_conll
from bluejay.formats.decoding import TextFile
from bluejay.formats.guessing import guess_format
from bluejay.formats.plain import read_tagged, read_tokenized
from bluejay.formats.writing import chunks_of
from bluejay.lexicon import Lexicon
from bluejay.options import CorpusFormat, ReadOptions

CorpusLike: TypeAlias = "PathLike | Iterable[PathLike] | Iterable[Sequence[str]] | Corpus | Source"


@dataclass(frozen=True)
class CorpusFile:
    file: TextFile
    format: CorpusFormat
    label: str


@dataclass(frozen=True, eq=False)
class Source:
    files: tuple[CorpusFile, ...] = ()
    corpus: Corpus | None = None
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    commented: bool = False

    @classmethod
    def of(
        cls, corpus: CorpusLike, options: ReadOptions | None = None, lexicon: Lexicon | None = None
    ) -> "Source":
        if isinstance(corpus, Source):
            return corpus
        if isinstance(corpus, Corpus):
            return cls(corpus=corpus)
        items = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
        if not all(isinstance(item, str | os.PathLike) for item in items):
            return cls(corpus=Corpus.from_sentences(items))
        options = options or ReadOptions()
        files = [TextFile.at(path, options.encoding) for path in items]
        found = [
            CorpusFile(f, options.input_format or guess_format(f.head()), Path(f.name).stem)
            for f in files
        ]
        return cls(tuple(found), options=options)

    @property
    def name(self) -> str:
        return ", ".join(entry.file.name for entry in self.files) or "the corpus"

    def with_comments(self) -> "Source":
        return replace(self, commented=True)

    def split(self) -> list["Source"]:
        return [replace(self, files=(file,)) for file in self.files] or [self]

    def load(self) -> Corpus:
        return Corpus.join(list(self.chunks()))

    def chunks(self) -> Iterator[Corpus]:
        empty = True
        for label, chunks in self._parts():
            ids = (f"{label}-{number}" for number in count(1))
            for chunk in filter(len, chunks):
                empty = False
                yield with_comments(chunk, ids) if self.commented else chunk
        if empty:
            raise InputError(f"{self.name}: there are no words")

    def _parts(self) -> Iterator[tuple[str, Iterator[Corpus]]]:
        if self.corpus is not None:
            yield "s", chunks_of(self.corpus)
        for entry in self.files:
            if entry.format == "tagged":
                yield entry.label, read_tagged(entry.file, self.options.tag_separator or "/")
            elif entry.format == "tokenized":
                yield entry.label, read_tokenized(entry.file)
            else:
                yield entry.label, read_conll(entry.file)


def read(
    corpus: CorpusLike, *, format: CorpusFormat | None = None, encoding: str | None = None
) -> Corpus:
    return Source.of(corpus, ReadOptions(input_format=format, encoding=encoding)).load()
