"""From a corpus to word classes, and to a file of them."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain

from bluejay.clustering import Algorithm
from bluejay.clustering.bigrams import Bigrams
from bluejay.clustering.brown import brown
from bluejay.clustering.classes import MAX_CLASSES, Clustering
from bluejay.clustering.exchange import exchange
from bluejay.clustering.graph import Pins, classed_words
from bluejay.data.notes import acceptable
from bluejay.errors import InputError, UsageError, check_choice, check_seed
from bluejay.io.classes import ClassedWord, ClassFormat, class_file, escaped
from bluejay.io.distributing import DaskClient, map_files
from bluejay.io.files import PathLike, output_stream
from bluejay.io.source import CorpusLike, Source
from bluejay.threads import using_threads

log = logging.getLogger(__name__)

BROWN_SWEEPS = 3  # later sweeps move few words


def cluster(
    corpus: CorpusLike,
    *,
    classes: int,
    algorithm: Algorithm = "brown",
    min_count: int = 1,
    restarts: int = 1,
    seed: int = 0,
    threads: int | None = None,
    output: PathLike | None = None,
    output_format: ClassFormat | None = None,
    client: DaskClient = None,
) -> Clustering:
    """Put each word of a corpus in one class, so that a word's class best predicts the next one's.

    Parameters
    ----------
    corpus
        Files, a corpus, or lists of words. Its labels are not read.
    classes
        How many classes to make. With fewer distinct words, each word is a class.
    algorithm
        ``"brown"`` also gives a hierarchy; ``"exchange"`` usually fits the text better.
    min_count
        Rarer words get class -1.
    restarts, seed
        How many random starts exchange tries, and their seed. Brown clustering has none.
    threads
        How many restarts run at once, by default one for each core. The result is the same.
    output
        A file to write the classes to, whole or not at all. ``"-"`` is standard output.
    output_format
        By default ``"paths"`` for Brown clustering and ``"mkcls"`` for exchange.
    client
        A Dask client, whose workers read and count the corpus's files.
    """
    search = ClassSearch(algorithm, classes, min_count, restarts, seed)
    check_choice("class format", output_format, ClassFormat)
    output_format = output_format or ("paths" if algorithm == "brown" else "mkcls")
    if output_format == "paths" and algorithm != "brown":
        raise UsageError("the paths format needs a hierarchy, which only Brown clustering gives")
    # The output is opened and the words are spelled first, so that neither fails after a long run.
    with using_threads(threads), output_stream(output) if output else nullcontext() as stream:
        source = Source.of(corpus).in_words()
        (source.origin or source).note_output(output)
        bigrams = Bigrams.of_chunks(filter(None, map_files(_count, source, client)))
        spellings = escaped(bigrams.vocabulary) if stream else []
        clustering = search.run(bigrams, source.name)
        if stream:
            stream.write(class_file(rows_of(clustering, spellings), output_format))
    return clustering


def _count(source: Source) -> Bigrams | None:
    texts = (chunk.text for chunk in map(acceptable, source.chunks()) if len(chunk))
    first = next(texts, None)
    return None if first is None else Bigrams.of_chunks(chain([first], texts))


@dataclass(frozen=True)
class ClassSearch:
    """The settings of a clustering, checked before any text is read."""

    algorithm: Algorithm
    classes: int
    min_count: int = 1
    restarts: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("clustering algorithm", self.algorithm, Algorithm)
        check_seed(self.seed)
        if not 1 <= self.classes <= MAX_CLASSES:
            raise UsageError(
                f"the number of classes must be from 1 to {MAX_CLASSES:,}, not {self.classes:,}"
            )
        if self.restarts < 1:
            raise UsageError(f"the number of restarts must be at least 1, not {self.restarts}")
        if self.min_count < 1:
            raise UsageError(f"the minimum count must be at least 1, not {self.min_count}")
        if self.algorithm == "brown" and self.restarts > 1:
            raise UsageError("Brown clustering has no random start, so restarts need exchange")

    def run(self, bigrams: Bigrams, corpus_name: str, pinned: Pins | None = None) -> Clustering:
        """Brown clustering can only pin words to no class."""
        words = int(classed_words(bigrams, self.min_count, pinned).sum())
        if not words:
            raise InputError(f"{corpus_name}: no word occurs at least {self.min_count:,} times")
        if words < self.classes:
            common = f" with a count of {self.min_count:,} or more" if self.min_count > 1 else ""
            log.warning(
                f"{self.classes:,} classes were asked for, but the number of distinct words"
                f"{common} is {words:,}: each gets a class of its own"
            )
        classes, least = self.classes, self.min_count
        if self.algorithm == "brown":
            left_out = pinned or ()
            return brown(bigrams, classes, min_count=least, sweeps=BROWN_SWEEPS, left_out=left_out)
        return exchange(
            bigrams, classes, self.seed, min_count=least, restarts=self.restarts, pinned=pinned
        )


def rows_of(clustering: Clustering, spellings: Sequence[bytes]) -> list[ClassedWord]:
    classes = clustering.classes.tolist()
    paths = [
        clustering.paths[label] if clustering.paths and label >= 0 else "" for label in classes
    ]
    return list(map(ClassedWord, spellings, clustering.counts.tolist(), classes, paths))
