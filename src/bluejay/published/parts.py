"""A training corpus as parts that machines hold, and what a run needs to know of the whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Protocol, TypeAlias, TypeVar

import numpy as np

from bluejay.clustering.bigrams import Bigrams
from bluejay.data.arrays import Ints, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.text import Text, encode
from bluejay.engine.lattices.kneser_ney import KneserNey
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Model, Objective, Term
from bluejay.published.runs import Functions, Run

BY_WORD = "emission"
"""The table that has a row for each word."""

Result = TypeVar("Result")
Terms: TypeAlias = Callable[["Part"], list[Term]]
"""A part's terms of an objective. It may be sent to a worker, with all that it holds."""
Neighborhoods: TypeAlias = Callable[["Part"], Lattices]


@dataclass(frozen=True, eq=False)
class Census:
    """What is counted in each part, and added up."""

    vocabulary: tuple[str, ...]
    counts: Ints
    first_sentence: Ints
    """By word: where it first occurs, or the number of sentences if it does not."""
    sentences: int
    labels: frozenset[str]
    """The tags that are given, and `BLANK` if some word has none."""

    @classmethod
    def join(cls, parts: Sequence["Census"]) -> tuple["Census", list[Ints]]:
        """That of the parts put end to end, and the id there of each part's words."""
        ids, vocabulary = encode(list(chain.from_iterable(part.vocabulary for part in parts)))
        rows = np.split(ids, offsets_of([len(part.vocabulary) for part in parts])[1:-1])
        starts = offsets_of([part.sentences for part in parts])
        counts, first = np.zeros(len(vocabulary), np.int64), np.full(len(vocabulary), starts[-1])
        for part, own, start in zip(parts, rows, starts, strict=False):
            counts[own] += part.counts
            first[own] = np.minimum(first[own], start + part.first_sentence)
        labels = frozenset().union(*(part.labels for part in parts))
        return cls(vocabulary, counts, first, int(starts[-1]), labels), rows

    @property
    def tags(self) -> frozenset[str]:
        return self.labels - {BLANK}


class TrainingCorpus(Protocol):
    """A `Part` that is the whole corpus, or parts that are `Spread` over workers."""

    @property
    def census(self) -> Census: ...

    @property
    def bigrams(self) -> Bigrams: ...

    def neighborhoods(
        self, run: Run, own: Functions, lm_text: Text | None
    ) -> tuple[Neighborhoods, tuple[str, ...]]:
        """How a part gets its own, and the words that they add to the vocabulary."""

    def map(self, function: Callable[["Part"], Result]) -> list[Result]:
        """Its result for each part."""

    def objective(self, model: Model, terms: Terms, l2: float = 0.0) -> Objective:
        """That of all parts' terms."""


@dataclass(frozen=True, eq=False)
class Part:
    """Consecutive sentences of a corpus, over a vocabulary of their own."""

    text: Text
    gold: Column | None = None
    """Each word's tag. Only the supervised methods are given it."""
    rows: Ints | slice = field(default_factory=lambda: slice(None))
    """The corpus's id for each word of this vocabulary."""
    words_before: int = 0
    _last_lattices: dict[object, Lattices] = field(default_factory=dict, init=False)

    @cached_property
    def sentences(self) -> Lattices:
        return Lattices.of_sentences(self.text)

    def lattices(self, run: Run, own: Functions, language: Text | KneserNey | None) -> Lattices:
        """Its neighborhoods. The runs of a grid build them once, and only reweigh them."""
        key = run.neighborhood, run.input_cost, run.seed
        if (lattices := self._last_lattices.get(key)) is None:
            self._last_lattices.clear()
            if isinstance(language, KneserNey):
                language = language.over(self.rows)
            lattices = replace(run, alpha=1.0).lattices(self.text, own, language, self.words_before)
            self._last_lattices[key] = lattices
        return replace(lattices, weight=run.alpha * lattices.weight) if run.input_cost else lattices

    @cached_property
    def census(self) -> Census:
        text, labels = self.text, self.gold.counts() if self.gold else ()
        first = np.full(len(text.vocabulary), len(text))
        np.minimum.at(first, text.words, row_of_each(text.offsets))
        return Census(text.vocabulary, text.counts, first, len(text), frozenset(labels))

    @property
    def bigrams(self) -> Bigrams:
        return Bigrams.of(self.text)

    def neighborhoods(
        self, run: Run, own: Functions, lm_text: Text | None
    ) -> tuple[Neighborhoods, tuple[str, ...]]:
        lattices = self.lattices(run, own, lm_text)
        return lambda part: lattices, lattices.new_words

    def map(self, function: Callable[["Part"], Result]) -> list[Result]:
        return [function(self)]

    def objective(self, model: Model, terms: Terms, l2: float = 0.0) -> Objective:
        return Objective(model, terms(self), l2)


def likelihood(part: Part) -> list[Term]:
    return [Term(1, part.sentences)]
