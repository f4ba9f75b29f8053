"""The log-linear model of spans, for the one objective. Its one table is "emission", by span."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables, offsets_of
from bluejay.engine.kernels import segments
from bluejay.engine.keys import Tally, mixed
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.segmenter.spans import Spans
from bluejay.engine.segments import Paths, best_paths

LARGEST_SCORE = 250.0


class Traits(NamedTuple):
    """Features that each have a weight of their own, as keys. Each array is one kind of them."""

    of_spans: Sequence[Ints]
    of_cuts: Sequence[Ints]
    """By letter, of a cut after it. The end of a string is no cut."""

    @property
    def keys(self) -> list[Ints]:
        """Those of different kinds differ."""
        return [mixed(each, kind) for kind, each in enumerate([*self.of_spans, *self.of_cuts])]


@dataclass(frozen=True, eq=False)
class Columns:
    """The traits that have a weight. Column 0 is for all others, and its weight stays 0."""

    keys: Ints

    def __len__(self) -> int:
        return len(self.keys) + 1

    def __call__(self, wanted: Ints) -> Ints:
        return self._numbers(wanted).astype(np.intp)

    @cached_property
    def _numbers(self) -> Tally:
        return Tally(self.keys, np.arange(1.0, len(self))[:, None])


@dataclass(frozen=True, eq=False)
class Block:
    """Some spans, with all that their scores are made of."""

    spans: Spans
    of_spans: Sequence[Ints]
    of_cuts: Sequence[Ints]
    evidence: Sequence[Floats]
    """Each has a number for each span, and one weight."""

    @classmethod
    def of(
        cls, spans: Spans, traits: Traits, columns: Columns, evidence: Sequence[Floats] = ()
    ) -> "Block":
        found, split = list(map(columns, traits.keys)), len(traits.of_spans)
        for each in found[split:]:
            each[spans.strings.letters.offsets[1:] - 1] = 0
        return cls(spans, found[:split], found[split:], evidence)

    def scores(self, weights: Floats, trust: Floats) -> Floats:
        by_point = np.zeros(len(self.spans.strings.string) + 1)
        for columns in self.of_cuts:
            by_point[1:] += weights.take(columns)
        scores = by_point.take(self.spans.end)
        for columns in self.of_spans:
            scores += weights.take(columns)
        for values, weight in zip(self.evidence, trust, strict=False):
            scores += weight * values
        return scores

    def add_gradient(self, counts: Floats, weights: Floats, trust: Floats) -> None:
        by_letter = np.bincount(self.spans.end, counts, len(self.spans.strings.string) + 1)[1:]
        for kinds, each in (self.of_cuts, by_letter), (self.of_spans, counts):
            for columns in kinds:
                weights[1:] += np.bincount(columns, each, len(weights))[1:]
        for at, values in enumerate(self.evidence):
            trust[at] += (counts * values).sum()


@dataclass(frozen=True, eq=False)
class SpanModel:
    """The symbols are the spans of each block in turn, and then `END`.

    The weights are those of the traits, and then what is added to the trust in each evidence.
    """

    blocks: Sequence[Block]
    traits: int
    evidence: int

    @property
    def size(self) -> int:
        return self.traits + self.evidence

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of([len(block.spans) for block in self.blocks])

    def factors(self, weights: Floats) -> Tables:
        scores = [block.scores(*np.split(weights, [self.traits])) for block in self.blocks]
        factors = np.concatenate([*scores, [0.0]])
        if not np.abs(factors).max() <= LARGEST_SCORE:
            raise FloatingPointError("the weights are too large")
        return {"emission": np.exp(factors, out=factors)}

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        log_z, counts = posteriors(factors["emission"], lattices)
        if not np.isfinite(log_z).all():
            raise FloatingPointError("a string has no segments that can be computed with")
        return float(log_z.sum()), {"emission": counts}

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        gradient = np.zeros(self.size)
        by_block = np.split(counts["emission"], self.offsets[1:])
        for block, each in zip(self.blocks, by_block, strict=False):
            block.add_gradient(each, gradient[: self.traits], gradient[self.traits :])
        return gradient

    def normalize(self, counts: Tables, smoothing: float) -> Tables:
        raise NotImplementedError("overlapping features have no M-step")


def bounded(scores: Floats) -> Floats:
    """The scores of some spans and of `END`, within what the kernels can compute with."""
    return np.append(np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE), 0.0)


def posteriors(emission: Floats, lattices: Lattices) -> tuple[Floats, Floats]:
    """Each lattice's log Z, and each symbol's expected count."""
    log_z, share = segments.arc_shares(lattices.with_factors, emission, False)
    counts = np.zeros(len(emission))
    segments.add_posteriors(lattices.with_factors, share, counts)
    return log_z, counts


def best_cuts(emission: Floats, lattices: Lattices, most: int, beam: float) -> Paths:
    """Each arc is scored against the best way into its state, so that no string is too long."""
    best, share = segments.arc_shares(lattices.with_factors, emission, True)
    with np.errstate(divide="ignore"):
        levelled = replace(lattices, weight=np.log(share))
    factors: Tables = {"emission": np.ones(len(emission)), "transition": np.ones((1, 1))}
    paths = best_paths(factors, levelled, np.zeros(len(emission), np.int64), most, beam)
    return paths._replace(score=paths.score + best[paths.lattice])
