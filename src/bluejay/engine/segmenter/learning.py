"""Learning a segmenter: counting the uses of segments, and fitting weights, in turn.

The objective has a supervised term for the strings in which a person gave a cut or denied one,
and a contrastive term for the others. The evidence is a fixed cost in the contrastive term, so
only a person's cuts change how far each is trusted.
"""

from dataclasses import dataclass, replace

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Bools, Floats, Ints, first_rows
from bluejay.engine.keys import Tally, totals
from bluejay.engine.lattices.packed import END, Lattices
from bluejay.engine.objective import Objective, Term
from bluejay.engine.optimize import maximize
from bluejay.engine.segmenter.model import Block, Columns, SpanModel, bounded, posteriors
from bluejay.engine.segmenter.neighbors import Neighbors
from bluejay.engine.segmenter.segmenter import Cues, Segmenter
from bluejay.engine.segmenter.spans import OPEN, Spans, Strings
from bluejay.engine.segmenter.usage import Usage


@dataclass(frozen=True)
class Schedule:
    longest_affix: int = 0
    """If above 0, each string is one stem with prefixes and suffixes, and spans have roles."""
    afresh: bool = False
    """Whether each counting starts from no uses, so that wrong cuts cannot feed on themselves.

    Otherwise it goes on from the last, and the first starts with every span used a little.
    """
    recounts: int = 5
    """The passes of counting uses, before the weights are fitted and again after."""
    iterations: int = 25
    l2: float = 1.0
    doubt: float = 1.0
    """How far a person's cuts may move the trust in evidence, where a trait's weight has 1."""
    contrast: float = 0.1
    """The weight of the contrastive term, where the supervised one has 1."""
    neighborhood: str = "trans1"
    most_neighbors: int = 8
    most_contrasted: int = 20_000
    """The letters of the real strings in the contrastive term, which are a random sample."""
    input_cost: str | None = None
    alpha: float = 0.0
    beta: float = 0.0
    """How much of the evidence is an output cost, which hinders a string and helps its neighbors.

    The model has all of it besides.
    """


def learn(strings: Strings, cues: Cues, schedule: Schedule, seed: int = 0) -> Segmenter:
    """Time and memory grow with the letters times `cues.longest`."""
    affix = schedule.longest_affix
    everything = _Described(Spans.of(strings, cues.longest).with_roles(affix), cues)
    lattices, trust = everything.spans.lattices(), np.array(cues.trust, float)

    def recounted(usage: Usage | None, by_traits: Floats | float, trust: Floats) -> Usage:
        uses: Floats = (not schedule.afresh) / everything.spans.length
        usage = None if schedule.afresh else usage
        for _ in range(schedule.recounts):
            usage = usage or Usage.of(everything.entries, everything.real, uses)
            scores = bounded(everything.score(usage, trust) + by_traits)
            uses, usage = posteriors(np.exp(scores), lattices)[1][:-1], None
        return Usage.of(everything.entries, everything.real, uses)

    usage = recounted(None, 0.0, trust)
    lessons = _Lessons(strings, cues, schedule, np.random.default_rng(seed))
    if not lessons.parts:
        return Segmenter(cues, usage, Columns(np.zeros(0, np.int64)), np.zeros(1), trust, (), affix)
    block = Block.of(everything.spans, cues.traits(everything.spans), lessons.columns)
    objective = lessons.objective(usage)
    with progress.listening(progress.silence):
        weights, curve = maximize(objective, np.zeros(objective.model.size), schedule.iterations)
    by_trait, added = np.split(weights, [len(lessons.columns)])
    trust = trust + schedule.doubt * added
    usage = recounted(usage, block.scores(by_trait, trust), trust)
    return Segmenter(cues, usage, lessons.columns, by_trait, trust, curve, affix)


class _Described:
    """Some spans, with what the cues say of them."""

    def __init__(self, spans: Spans, cues: Cues, real: Ints | None = None) -> None:
        self.spans, self.entries = spans, cues.entries(spans)
        self.real = (spans.strings.keys if real is None else real)[spans.string]
        self._evidence = cues.evidence(spans, self.real)

    def evidence(self, usage: Usage) -> list[Floats]:
        return list(self._evidence(usage.elsewhere(self.entries, self.real), usage.total))

    def score(self, usage: Usage, trust: Floats) -> Floats:
        scores = np.zeros(len(self.spans))
        for weight, values in zip(trust, self.evidence(usage), strict=True):
            scores += weight * values
        return scores


@dataclass(frozen=True, eq=False)
class _Part:
    """Two terms: some of the ways to cut some strings, less all of them."""

    described: _Described
    is_good: Bools
    good: Lattices
    every: Lattices
    is_supervised: bool


class _Lessons:
    def __init__(
        self, strings: Strings, cues: Cues, schedule: Schedule, random: np.random.Generator
    ) -> None:
        self.schedule, self.trust = schedule, np.array(cues.trust, float)
        lengths, inner = strings.letters.lengths, strings.closed(np.zeros_like(strings.given)) == 0
        taught = np.bincount(strings.string, (strings.given != OPEN) & inner, len(strings)) > 0
        others = random.permutation(np.flatnonzero(~taught & (lengths > 1)))
        self.parts = []
        if taught.any():
            self.parts.append(_supervised(strings.take(np.flatnonzero(taught)), cues, schedule))
        if schedule.contrast and len(others):
            some = strings.take(first_rows(others, lengths, schedule.most_contrasted))
            self.parts.append(_contrastive(some, cues, schedule))
        traits = [cues.traits(part.described.spans) for part in self.parts]
        # A trait of one span alone could only learn its string by heart.
        seen: list[Ints] = [np.zeros(0, np.int64)]
        for part, each in zip(self.parts, traits, strict=True):
            spans, split = part.described.spans, len(each.of_spans)
            is_real = np.bincount(spans.string, part.is_good)[spans.strings.string] > 0
            for kind, keys in enumerate(each.keys):
                keys = keys[part.is_good if kind < split else is_real]
                seen.append(keys if part.is_supervised else keys[totals(keys, keys == keys) > 1])
        found = np.concatenate(seen)
        self.columns = Columns(Tally(found, np.ones((len(found), 1))).keys)
        self.blocks = [
            Block.of(part.described.spans, each, self.columns)
            for part, each in zip(self.parts, traits, strict=True)
        ]

    def objective(self, usage: Usage) -> Objective:
        blocks = list(self.blocks)
        if self.parts[0].is_supervised:
            evidence = self.parts[0].described.evidence(usage)
            blocks[0] = replace(blocks[0], evidence=[self.schedule.doubt * e for e in evidence])
        model, terms = SpanModel(blocks, len(self.columns), len(self.trust)), []
        for part, first in zip(self.parts, model.offsets.tolist(), strict=False):
            weight = 1.0 if part.is_supervised else self.schedule.contrast
            beta = 0.0 if part.is_supervised else self.schedule.beta
            prior = part.described.score(usage, self.trust)
            for sign, lattices in (1, part.good), (-1, part.every):
                costs = bounded((1 + sign * beta) * prior)[lattices.symbol]
                symbol = np.where(lattices.symbol == END, END, lattices.symbol + first)
                weighted = replace(lattices, symbol=symbol, weight=lattices.weight + costs)
                terms.append(Term(sign * weight, weighted))
        return Objective(model, terms, self.schedule.l2)


def _supervised(strings: Strings, cues: Cues, schedule: Schedule) -> _Part:
    free = np.where((strings.given == OPEN) | (strings.given == strings.fixed), strings.fixed, OPEN)
    spans = Spans.of(strings, cues.longest, strings.closed(free)).with_roles(schedule.longest_affix)
    is_good = spans.agree_with(strings.known)
    return _Part(_Described(spans, cues), is_good, spans.lattices(is_good), spans.lattices(), True)


def _contrastive(real: Strings, cues: Cues, schedule: Schedule) -> _Part:
    """No point is fixed here, since a damaged string has no such points to compare with."""
    strings, owner, weight = Neighbors.of(
        real.letters,
        schedule.neighborhood,
        schedule.most_neighbors,
        schedule.input_cost,
        schedule.alpha,
    )
    spans = Spans.of(strings, cues.longest).with_roles(schedule.longest_affix)
    is_good = (np.diff(owner, prepend=-1) > 0)[spans.string]
    every = spans.lattices(None, owner, weight)
    described = _Described(spans, cues, real.keys[owner])
    return _Part(described, is_good, spans.lattices(is_good), every, False)
