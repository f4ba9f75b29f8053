"""What `tag` and `parse` return."""

import logging
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from bluejay import progress
from bluejay.data.as_read import as_unlabelled
from bluejay.data.layered_text import LayeredText
from bluejay.errors import InputError, UsageError
from bluejay.io.corpus import Corpus
from bluejay.io.distributing import DaskClient, map_files
from bluejay.io.files import PathLike, version_of
from bluejay.io.options import CorpusFormat
from bluejay.io.source import CorpusLike, Source
from bluejay.io.views import Sentence
from bluejay.io.writing import is_copy, output_format, serializer, write, write_pieces
from bluejay.pipeline.drafting import Drafter, TagPosteriors
from bluejay.pipeline.model import Model
from bluejay.threads import stream_threads

log = logging.getLogger(__name__)

MOST_IDS = 100_000
"""Only about so many sentences' ids are compared, to keep the memory constant."""

AnyModel = TypeVar("AnyModel", bound=Model)
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False, repr=False)
class Annotated(Generic[AnyModel]):
    """A corpus and the model that annotates it, piece by piece as the result is asked for."""

    model: AnyModel
    _source: Source
    _annotate: Drafter
    _threads: int | None = None
    _client: DaskClient = None

    _versions: dict[Path, object] = field(default_factory=dict)
    """Of the input files, which are read again for each use."""

    def __post_init__(self) -> None:
        self._versions.update({e.file.path: version_of(e.file.path) for e in self._source.files})

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.corpus)

    def __getitem__(self, position: int) -> Sentence:
        return self.corpus[position]

    def __repr__(self) -> str:
        return f"<{self._source.name} with {self.model!r}>"

    @cached_property
    def corpus(self) -> Corpus:
        """The whole result, in memory."""
        return replace(Corpus.join(list(self.chunks())), origin=self.origin)

    @property
    def origin(self) -> Source | None:
        """The files that the corpus was read from."""
        return self._source.origin

    def chunks(self) -> Iterator[Corpus]:
        """The result as runs of sentences, in constant memory."""
        chunks, original = self._map(self._annotate), self._source.corpus
        if original is not None and not np.diff(original.offsets).all():
            chunks = iter([LayeredText.join(list(chunks)).with_empty_of(original)])
        return (replace(Corpus.like(chunk), origin=self.origin) for chunk in chunks)

    def posteriors(self) -> TagPosteriors:
        """The model's tags, and each one's probability for each word of the corpus."""
        parts = list(self._map(self._annotate.posteriors))
        return TagPosteriors(parts[0].tags, np.vstack([part.probabilities for part in parts]))

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each word."""
        return self.corpus.to_pandas()

    def write(
        self,
        path: PathLike | None = None,
        *,
        format: CorpusFormat | None = None,
        original: "PathLike | Source | None" = None,
    ) -> None:
        """Write the result as `bluejay.write` does, in constant memory."""
        format = output_format(path, format)
        if path is not None and Path(path).exists():
            for entry in self._source.files:
                if entry.format != format and entry.file.path.samefile(path):
                    raise UsageError(f"{path} is an input in another format, and would be lost")
        if is_copy(format) or original is not None:
            # Where nothing shows who changed what, an accepted guess would pass for a correction.
            is_unsafe = self._annotate.accepts and is_copy(format)
            draft = as_unlabelled(self.corpus, noted=False) if is_unsafe else self
            write(draft, path, format=format, original=original, lexicon=self._source.lexicon)
        else:
            with closing(self._pieces(format)) as pieces:
                write_pieces(pieces, path, format, self.origin)
        for read in self._versions:  # a draft that was rewritten in place still gives this result
            if path is not None and read.resolve() == Path(path).resolve():
                self._versions[read] = version_of(read)

    def report(self, path: PathLike, *, gold: "CorpusLike | None" = None) -> None:
        """Write one HTML page that shows the result, and compares it with gold labels if given."""
        from bluejay.report.page import write_report

        reference = None if gold is None else Source.of(gold)
        own_tags = tagger.tagging.tagset.xpos if (tagger := self.model.tagger) else ()
        curves, name, tags = self.model.curves, self._source.name, self.model.task != "gloss"
        write_report(path, self.chunks(), own_tags, curves, name, reference, with_tags=tags)

    def _pieces(self, format: CorpusFormat) -> Generator[bytes, None, None]:
        to_bytes = partial(_serialized, self._annotate, serializer(format, self.origin))
        with progress.stage("Annotating words") as advance:
            for words, data in self._map(to_bytes):
                yield data
                advance(words)

    def _map(self, function: Callable[[LayeredText], Result]) -> Iterator[Result]:
        for entry in self._source.files:
            if version_of(entry.file.path) != self._versions[entry.file.path]:
                raise InputError(
                    f"{entry.file.name} has changed since this result was made. Make it again; "
                    "a result made from `bluejay.read(path)` does not depend on the file"
                )
        if self._client is not None:
            for results in map_files(partial(_whole, function), self._source, self._client):
                yield from results
            return
        chunks = self._source.chunks()
        if any(entry.has_ids for entry in self._source.files) or self._source.corpus is not None:
            chunks = _noting_repeated_ids(chunks)
        yield from stream_threads(function, chunks, self._threads)


def _noting_repeated_ids(chunks: Iterator[LayeredText]) -> Iterator[LayeredText]:
    ids = Counter[str]()
    for chunk in chunks:
        if ids.total() < MOST_IDS:
            ids.update(header.id for header in chunk.headers if header.id)
        yield chunk
    if repeated := [name for name, count in ids.items() if count > 1]:
        more = f", as do {len(repeated) - 1:,} other ids" if repeated[1:] else ""
        log.warning("The sent_id %r stands on several sentences%s", repeated[0], more)


def _serialized(
    annotate: Callable[[LayeredText], LayeredText],
    to_bytes: Callable[[LayeredText], bytes],
    chunk: LayeredText,
) -> tuple[int, bytes]:
    return len(chunk.form), to_bytes(annotate(chunk))


def _whole(function: Callable[[LayeredText], Result], source: Source) -> list[Result]:
    return list(map(function, source.chunks()))
