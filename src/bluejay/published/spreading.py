"""One run across a Dask cluster, whose workers each read some files and keep their lattices.

The objective is a sum over sentences. So in each iteration a worker gets the factors of its own
words, and returns the gradient in those. The client has the weights and the optimizer.
"""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from bluejay import progress
from bluejay.clustering.bigrams import Bigrams
from bluejay.data.arrays import Ints, Tables, offsets_of
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import acceptable
from bluejay.data.text import Text
from bluejay.engine.chain import ChainModel
from bluejay.engine.kernels.linear import add_rows
from bluejay.engine.lattices.kneser_ney import KneserNey
from bluejay.engine.objective import Counter, Model, Objective, Term, expect_terms
from bluejay.errors import InputError, Message, Option
from bluejay.io.resident import Resident, Workers
from bluejay.io.source import Source
from bluejay.published.methods import METHODS
from bluejay.published.parts import BY_WORD, Census, Neighborhoods, Part, Result, Terms
from bluejay.published.runs import OWN, Functions, Run
from bluejay.published.settings import Task

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

Reader: TypeAlias = Callable[[LayeredText], Part]
"""Takes from some sentences what a run learns from."""


def obstacle(task: Task, run: Run, source: Source) -> Message | None:
    """Why a run cannot be spread, if it cannot."""
    if not source.files:
        return Message("the corpus is in memory, not in files")
    if not METHODS[task, run.method].spreads:
        return Message("%s is no sum over sentences", Option("method", run.method))
    if run.neighborhood in ("corpus", "partition"):
        return Message("%s joins all sentences", Option("neighborhood", run.neighborhood))
    if run.neighborhood == OWN:
        return Message("a neighborhood of your own may add words to the model")
    return None


@dataclass(frozen=True, eq=False)
class Spread:
    """A corpus in parts, each of which is on a worker. The client has only counts."""

    digests: tuple[str, ...]
    """Of each part. A kept run is found by them."""
    census: Census = field(compare=False)
    parts: Resident[Part] = field(compare=False)
    rows: dict[int, Ints] = field(compare=False)
    """By part: the corpus's id of each of its words. Parts with no sentence are left out."""

    @classmethod
    def read(cls, client: "Client", source: Source, reader: Reader, all_words: bool) -> "Spread":
        """With `all_words`, each part has the whole vocabulary and so gets whole tables."""
        workers = Workers(client)
        sources = _divided(source.in_words(), size := workers.size())
        if len(sources) < size:
            log.warning(
                f"only {len(sources)} of {size} Dask workers can be used, since a worker "
                "reads whole files; cut the corpus into more files, of about one size"
            )
        parts = Resident(workers, {n: partial(_read, s, reader) for n, s in enumerate(sources)})
        with progress.stage("Reading on the cluster"):
            surveys = parts.fetch(dict.fromkeys(parts.makers, _survey))
        counted, digests = zip(*surveys, strict=True)
        census, ids = Census.join(counted)
        before = offsets_of([part.counts.sum() for part in counted]).tolist()
        rows = {number: own for number, own in enumerate(ids) if len(own)}
        shared = census.vocabulary if all_words else None
        placing = {
            n: partial(_placed, sources[n].name, digests[n], rows[n], before[n], shared)
            for n in rows
        }
        if all_words:
            rows = dict.fromkeys(rows, np.arange(len(census.vocabulary), dtype=np.int32))
        return cls(digests, census, parts.keep(placing), rows)

    @property
    def words(self) -> Text:
        """The vocabulary, with no sentence."""
        return replace(Text.of([]), vocabulary=self.census.vocabulary)

    @cached_property
    def bigrams(self) -> Bigrams:
        return Bigrams.of_chunks(self.map(attrgetter("bigrams")))

    def neighborhoods(
        self, run: Run, own: Functions, lm_text: Text | None
    ) -> tuple[Neighborhoods, tuple[str, ...]]:
        language = None
        if run.input_cost == "match-lm":
            pairs = Bigrams.join([self.bigrams, *([Bigrams.of(lm_text)] if lm_text else [])])
            words = len(pairs.vocabulary)
            language = KneserNey.of_counts(pairs.first, pairs.second, pairs.counts, words)
        return partial(Part.lattices, run=run, own=own, language=language), ()

    def map(self, function: Callable[[Part], Result]) -> list[Result]:
        return self.parts.fetch(dict.fromkeys(self.rows, function))

    def objective(self, model: Model, terms: Terms, l2: float = 0.0) -> Objective:
        kept = self.parts.keep(dict.fromkeys(self.rows, terms))
        return _SpreadObjective(model, (), l2, kept=kept, rows=self.rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class _SpreadObjective(Objective):
    kept: Resident[list[Term]]
    rows: dict[int, Ints]

    def expect(self, factors: Tables) -> tuple[float, Tables]:
        counter = self.model.counter if isinstance(self.model, ChainModel) else self.model

        def job(rows: Ints) -> Callable[[list[Term]], tuple[float, Tables]]:
            own = {name: t.take(rows, 0) if name == BY_WORD else t for name, t in factors.items()}
            return partial(_expect, counter, own)

        results = self.kept.fetch({part: job(rows) for part, rows in self.rows.items()})
        totals: Tables = {name: np.zeros(table.shape) for name, table in factors.items()}
        for rows, (_, counts) in zip(self.rows.values(), results, strict=True):
            for name, table in counts.items():
                if name == BY_WORD:
                    add_rows(totals[name], rows, table)
                else:
                    totals[name] += table
        return sum(value for value, _ in results), totals


def _expect(counter: Counter, factors: Tables, terms: list[Term]) -> tuple[float, Tables]:
    return expect_terms(counter, terms, factors)


def _divided(source: Source, most: int) -> list[Source]:
    """Runs of files of about equal size. In order, they number the words as the whole does."""
    sizes = np.array([entry.file.path.stat().st_size + 1 for entry in source.files])
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    owners = (middles * most).astype(int) if len(sizes) > most else np.arange(len(sizes))
    runs = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(owners)) + 1)
    return [replace(source, files=source.files[run[0] : run[-1] + 1], named=()) for run in runs]


def _read(source: Source, reader: Reader) -> Part:
    chunks = [chunk for chunk in map(acceptable, source.chunks()) if len(chunk)]
    return reader(LayeredText.join(chunks)) if chunks else Part(Text.of([]))


def _survey(part: Part) -> tuple[Census, str]:
    return part.census, _digest(part)


def _placed(
    name: str, digest: str, rows: Ints, before: int, shared: tuple[str, ...] | None, part: Part
) -> Part:
    """The part, once it knows its place in the corpus. It may have been read a second time."""
    if _digest(part) != digest:
        raise InputError(f"{name}: the text changed during training")
    if shared is None:
        return replace(part, rows=rows, words_before=before)
    return replace(part, text=part.text.extending(shared), words_before=before)


def _digest(part: Part) -> str:
    text, gold = part.text, part.gold or Column.of([])
    digest = hashlib.sha256(json.dumps([text.vocabulary, gold.values]).encode())
    for array in text.words, text.offsets, gold.codes:
        digest.update(array.tobytes())
    return digest.hexdigest()
