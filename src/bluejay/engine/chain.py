"""The log-linear tagging model: scores for each word's tag and for each run of tags.

Its tables are "emission", by word and tag, and "transition", with an axis for each tag of a run
and one more index on each for the sentence boundary.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.engine.features import ROWS_IN_A_BLOCK, Features
from bluejay.engine.kernels.bigram import expect_bigrams
from bluejay.engine.kernels.bigram_tables import Transitions, scaled_emissions
from bluejay.engine.kernels.gathering import TILE
from bluejay.engine.kernels.linear import exponentiate
from bluejay.engine.kernels.ngram import LARGEST_SCORE, expect_ngrams
from bluejay.engine.kernels.vectors import aligned_table
from bluejay.engine.lattices.packed import ANY_WORD, Lattices
from bluejay.engine.lattices.shards import Shard, shards_of
from bluejay.threads import map_blocks, map_threads

FLOOR = 1e-30
"""Added to every count in an M-step, so that no new sentence has probability 0."""
FEW_ARCS = 10_000
"""Training on more arcs than this is worth doing in single precision."""
FEW_TAGS = 40
"""With no more tags, the n-gram kernel is faster than the bigram kernel with its lanes empty."""
MOST_SENSITIVITY = 2.0**100
"""Below this, what single precision lost to underflow, at 2 ** -126, did not matter."""


@dataclass(frozen=True)
class ChainCounter:
    """A chain model without its words, and so small enough to send to a worker."""

    sparse: bool

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        return expect_chain(factors, lattices, self.sparse, single=len(lattices.symbol) > FEW_ARCS)


@dataclass(frozen=True, eq=False)
class ChainModel:
    features: Features
    """A row for each word."""
    tags: int
    order: int = 2
    bias: Floats | None = None
    """Added to the emission scores. -inf forbids a word a tag."""

    @property
    def transition_shape(self) -> tuple[int, ...]:
        return (self.tags + 1,) * self.order

    @property
    def size(self) -> int:
        return self.features.width * self.tags + math.prod(self.transition_shape)

    def split(self, weights: Floats) -> tuple[Floats, Floats]:
        """Views of the weights by feature and tag, and of the transition weights."""
        cut = self.features.width * self.tags
        return weights[:cut].reshape(-1, self.tags), weights[cut:].reshape(self.transition_shape)

    def factors(self, weights: Floats) -> Tables:
        by_feature, transition = self.split(weights)
        emission = aligned_table(len(self.features), self.tags)

        def fill(start: int, end: int) -> None:
            block = emission[start:end]
            self.features.fill(start, by_feature, block)
            _check_range(exponentiate(block.reshape(-1)))
            if self._bias_factors is not None:
                block *= self._bias_factors[start:end]

        _check_range(np.abs(transition).max())
        map_blocks(fill, len(emission), ROWS_IN_A_BLOCK)
        return {"emission": emission, "transition": np.exp(transition)}

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        gradient = np.empty(self.size)
        by_feature, transition = self.split(gradient)
        self.features.transposed.times(counts["emission"], by_feature)
        transition[...] = counts["transition"]
        return gradient

    def normalize(self, counts: Tables, smoothing: float) -> Tables:
        emission = counts["emission"] + max(smoothing, FLOOR)
        if self._bias_factors is not None:
            emission *= self._bias_factors > 0
        emission *= 1 / np.maximum(column_sums(emission), FLOOR)
        transition = counts["transition"] + max(smoothing, FLOOR)
        return {"emission": emission, "transition": transition / transition.sum(-1, keepdims=True)}

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        return self.counter.expect(factors, lattices)

    @cached_property
    def counter(self) -> ChainCounter:
        return ChainCounter(self.bias is not None and mostly_forbidden(self.bias))

    @cached_property
    def _bias_factors(self) -> Floats | None:
        return None if self.bias is None else np.exp(self.bias)


class NormalizedChainModel(ChainModel):
    """The same weights as an HMM: each tag's words, and each history's tags, sum to 1."""

    def factors(self, weights: Floats) -> Tables:
        factors = super().factors(weights)
        factors["emission"] /= np.maximum(column_sums(factors["emission"]), np.finfo(float).tiny)
        factors["transition"] /= factors["transition"].sum(-1, keepdims=True)
        return factors

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        totals = {
            "emission": column_sums(counts["emission"]),
            "transition": counts["transition"].sum(-1, keepdims=True),
        }
        surplus = {name: counts[name] - factors[name] * totals[name] for name in totals}
        return super().gradient(factors, surplus)


def column_sums(table: Floats) -> Floats:
    """``table.sum(axis=0)``, which is several times slower on narrow tables."""
    sums: Floats = np.einsum("ij->j", table)
    return sums


def mostly_forbidden(scores: Floats) -> bool:
    return bool(np.isneginf(scores).mean() > 0.8)


def _check_range(largest: float) -> None:
    if not largest <= LARGEST_SCORE:
        raise FloatingPointError("the weights are too large")


def expect_chain(
    factors: Tables, lattices: Lattices, sparse: bool = False, single: bool = False
) -> tuple[float, Tables]:
    """Σ multiplicity × log Z, and the expected counts.

    `sparse` says that few tags are allowed. `single` allows single precision within a lattice,
    which is twice as fast and gives about six digits.
    """
    emission = np.ascontiguousarray(factors["emission"])
    (shards, first, symbols_of_word), tags = shards_of(lattices), emission.shape[1]
    alone = len(lattices) == 1 and shards[0].huge and tags <= FEW_TAGS
    expect = _expectation(factors["transition"], sparse or alone, single)
    by_symbol = aligned_table(first[-1], tags + -tags % TILE)  # the bigram kernel adds whole tiles

    def count(index: int) -> tuple[float, Floats]:
        shard, emitted = shards[index], by_symbol[first[index] : first[index + 1]]
        if ANY_WORD not in shard.words[:1]:
            return expect(shard, emission, shard.words, emitted)
        rows = np.vstack([column_sums(emission), emission[shard.words[1:]]])
        return expect(shard, rows, np.arange(len(rows)), emitted)

    results = map_threads(count, range(len(shards)))
    value = sum(value for value, _ in results)
    if not math.isfinite(value):
        raise FloatingPointError("a sentence has no tags that can be computed with")
    counts = aligned_table(*emission.shape)
    symbols_of_word.times(by_symbol, counts[: len(symbols_of_word)])
    counts[len(symbols_of_word) :] = 0
    for shard, symbol in zip(shards, first, strict=False):
        if ANY_WORD in shard.words[:1]:
            totals = np.maximum(column_sums(emission), np.finfo(float).tiny)
            counts += emission / totals * by_symbol[symbol, :tags]
    return value, {"emission": counts, "transition": np.sum([r[1] for r in results], axis=0)}


def _expectation(
    transition: Floats, ngrams: bool, single: bool
) -> Callable[[Shard, Floats, Ints, Floats], tuple[float, Floats]]:
    """A function from a shard, the emissions and its symbols' rows there, to its value and counts.

    It returns the transitions' counts, and writes the symbols' to its last argument.
    """
    tags = len(transition) - 1
    laid_out: dict[type, Transitions] = {}

    def by_ngrams(shard: Shard, emission: Floats, rows: Ints, out: Floats) -> tuple[float, Floats]:
        out[...], passed = 0, np.zeros(transition.shape)
        tables = emission.take(rows, axis=0), transition.reshape(-1, tags + 1)
        return expect_ngrams(shard.arcs, *tables, out, passed.reshape(-1, tags + 1)), passed

    def by_bigrams(shard: Shard, emission: Floats, rows: Ints, out: Floats) -> tuple[float, Floats]:
        for precision in (np.float32, np.float64) if single and not shard.huge else (np.float64,):
            if precision not in laid_out:
                laid_out[precision] = Transitions.of(transition, precision)
            bundles, transitions = shard.bundles(precision), laid_out[precision]
            scaled = scaled_emissions(emission, rows, precision)
            out[...], sums = 0, np.zeros(transition.shape)
            lanes = (0,) * bundles.factor.shape[1]
            value, sensitivity = expect_bigrams(lanes, bundles, scaled, transitions, out, sums)
            if math.isfinite(value) and sensitivity < MOST_SENSITIVITY:
                break
        with np.errstate(invalid="ignore"):  # the value tells of an overflow
            return value, sums * (transition * 2**-transitions.exponent)

    return by_ngrams if ngrams or transition.ndim > 2 else by_bigrams
