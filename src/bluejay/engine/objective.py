"""The one objective: a signed sum of log Z terms, less an L2 penalty, for any `Model`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.engine.kernels import linear
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.lbfgs import BLOCK, add_scaled
from bluejay.errors import UsageError
from bluejay.threads import map_blocks, map_threads


class Counter(Protocol):
    """All of a model that its terms need."""

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        """Σ multiplicity × log Z over the end states, and its gradient in the log factors.

        That gradient is the expected count of each part, in new arrays.
        """


class Model(Counter, Protocol):
    """A log-linear model of strings with hidden structure."""

    @property
    def size(self) -> int:
        """The number of weights."""

    def factors(self, weights: Floats) -> Tables:
        """exp(score + bias) of each part of a structure, and 0 for a part that is forbidden.

        Raises FloatingPointError for weights too large to compute with.
        """

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        """Carry a gradient in the log factors back to the weights that gave those factors."""

    def normalize(self, counts: Tables, smoothing: float) -> Tables:
        """The M-step: the locally normalized factors that make the counts most likely."""


@dataclass(frozen=True, eq=False)
class Term:
    """sign × Σ log Z over lattices, under the model's scores plus offsets of this term's own."""

    sign: float
    lattices: Lattices
    offsets: Tables = field(default_factory=dict)
    """Added to the scores: a cost, or -inf for what this term forbids."""
    rows: Mapping[str, Ints] = field(default_factory=dict)
    """By table: the model's row for each row of the term's, where one word has several symbols."""

    @cached_property
    def _scales(self) -> Tables:
        with np.errstate(over="ignore"):
            return {name: np.exp(offsets) for name, offsets in self.offsets.items()}

    def expect(self, model: Counter, factors: Tables) -> tuple[float, Tables]:
        """The unsigned value, and the expected counts in the shape of the model's tables."""
        own = factors | {name: factors[name].take(rows, 0) for name, rows in self.rows.items()}
        own |= {name: own[name] * scale for name, scale in self._scales.items()}
        value, counts = model.expect(own, self.lattices)
        for name, rows in self.rows.items():
            by_symbol, counts[name] = counts[name], np.zeros_like(factors[name])
            linear.add_rows(counts[name], rows, by_symbol)
        return value, counts


@dataclass(frozen=True, eq=False)
class KnownTerm(Term):
    """A term that allows each sentence one structure. Its counts never change, so they are kept."""

    _kept: dict[str, tuple[Ints, Floats]] = field(default_factory=dict)

    def add_to(self, counts: Tables, model: Counter, factors: Tables) -> float:
        """Add its few signed counts to those of the other terms. Returns its signed value."""
        if not self._kept:
            for name, table in self.expect(model, factors)[1].items():
                cells: Ints = np.flatnonzero(table)
                self._kept[name] = cells, self.sign * table.take(cells).round()
        value = 0.0
        for name, (cells, times) in self._kept.items():
            with np.errstate(divide="raise"):
                value += float((times * np.log(factors[name].take(cells))).sum())
            if name not in counts:
                counts[name] = np.zeros(factors[name].shape)
            np.add.at(counts[name].reshape(-1), cells, times)
        return value


def contrast(
    sentences: Lattices,
    neighborhood: Lattices,
    output_cost: Tables | None = None,
    beta: float = 0.0,
) -> list[Term]:
    """The terms of contrastive estimation. The output cost hinders one and helps the other."""
    cost = {name: beta * table for name, table in (output_cost or {}).items() if beta}
    if not all(np.isfinite(table).all() for table in cost.values()):
        raise UsageError("an output cost must be finite")
    return [
        Term(1, sentences, {name: -table for name, table in cost.items()}),
        Term(-1, neighborhood, cost),
    ]


@dataclass(frozen=True, eq=False)
class Objective:
    model: Model
    terms: Sequence[Term]
    l2: float = 0.0

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """The value to maximize, and its gradient."""
        factors = self.model.factors(weights)
        value, counts = self.expect(factors)
        gradient = self.model.gradient(factors, counts)
        return value - penalize(gradient, weights, self.l2), gradient

    def expect(self, factors: Tables) -> tuple[float, Tables]:
        return expect_terms(self.model, self.terms, factors)


def expect_terms(model: Counter, terms: Sequence[Term], factors: Tables) -> tuple[float, Tables]:
    """The signed sums of the terms' values and of their counts."""
    known = [term for term in terms if isinstance(term, KnownTerm)]
    terms = [term for term in terms if term not in known]
    by_size = sorted(terms, key=lambda term: -len(term.lattices.symbol))
    found = map_threads(lambda term: term.expect(model, factors), by_size, nested=True)
    value, counts = 0.0, Tables()
    for term in terms:
        log_z, expected = found[by_size.index(term)]
        value += term.sign * log_z
        for name, table in expected.items():
            if name in counts:
                total = counts[name].reshape(-1)
                add_scaled(total, total, float(term.sign), table.reshape(-1))
            else:
                counts[name] = table if term.sign == 1 else np.multiply(table, term.sign, table)
    return value + sum(term.add_to(counts, model, factors) for term in known), counts


def penalize(gradient: Floats, weights: Floats, l2: float) -> float:
    """Return (l2 / 2) ‖weights‖², and subtract its gradient."""
    return sum(
        map_blocks(
            lambda a, b: linear.penalize(gradient[a:b], weights[a:b], float(l2)),
            len(weights),
            BLOCK,
        )
    )
