"""What `tag` and `parse` return."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from bluejay import progress
from bluejay.data.corpus import Corpus
from bluejay.errors import UsageError
from bluejay.io.distributing import map_files
from bluejay.io.files import PathLike
from bluejay.io.options import CorpusFormat
from bluejay.io.source import CorpusLike, Source
from bluejay.io.writing import output_format, output_stream, serialize
from bluejay.threads import map_threads, serial_blas, thread_count, using_threads

if TYPE_CHECKING:
    from distributed import Client

Model = TypeVar("Model")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False, repr=False)
class Annotated(Generic[Model]):
    """A corpus and the model that annotates it, piece by piece as the result is asked for."""

    model: Model
    _source: Source
    _annotate: Callable[[Corpus], Corpus]
    _threads: int | None = None
    _client: "Client | None" = None

    def __repr__(self) -> str:
        return f"<{self._source.name} with {self.model!r}>"

    @cached_property
    def corpus(self) -> Corpus:
        """The whole result, in memory."""
        return Corpus.join(list(self.chunks()))

    def chunks(self) -> Iterator[Corpus]:
        """The result as runs of sentences, in constant memory."""
        return self._map(self._annotate)

    def write(self, path: PathLike | None = None, *, format: CorpusFormat | None = None) -> None:
        """Write the result as `bluejay.write` does, in constant memory."""
        format = output_format(path, format)
        if path is not None and Path(path).exists():
            for entry in self._source.files:
                if entry.format != format and entry.file.path.samefile(path):
                    raise UsageError(f"{path} is an input in another format, and would be lost")
        to_bytes = partial(_serialized, self._annotate, format)
        with output_stream(path) as stream, progress.stage("Annotating words") as advance:
            for words, data in self._map(to_bytes):
                stream.write(data)
                advance(words)

    def report(self, path: PathLike, *, gold: "CorpusLike | None" = None) -> None:
        """Write one HTML page that shows the result, and compares it with gold labels if given."""
        from bluejay.web.report.page import write_report

        reference = None if gold is None else Source.of(gold)
        write_report(path, self.chunks(), self.model, self._source.name, reference)

    def _map(self, function: Callable[[Corpus], Result]) -> Iterator[Result]:
        if self._client is not None:
            for results in map_files(partial(_whole, function), self._source, self._client):
                yield from results
            return
        chunks = self._source.chunks()
        while True:
            with using_threads(self._threads), serial_blas():
                results = map_threads(function, list(islice(chunks, thread_count())))
            if not results:
                return
            yield from results


def _serialized(
    annotate: Callable[[Corpus], Corpus], format: CorpusFormat, chunk: Corpus
) -> tuple[int, bytes]:
    return len(chunk.form), serialize(annotate(chunk), format)


def _whole(function: Callable[[Corpus], Result], source: Source) -> list[Result]:
    return list(map(function, source.chunks()))
