"""A learned model of cutting strings, and its answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints, offsets_of
from bluejay.data.record import Record
from bluejay.engine.lattices.packed import END
from bluejay.engine.segmenter.model import Block, Columns, Traits, best_cuts, bounded, posteriors
from bluejay.engine.segmenter.spans import Spans, Strings
from bluejay.engine.segmenter.usage import Usage

BEAM = 9.0

Evidence: TypeAlias = Callable[[Floats, float], Sequence[Floats]]
"""From each span's expected uses in other strings, and the total of all uses, to numbers that
each say something for or against each span. The priors are among them.
"""


class Cues(Protocol):
    """What a segmenter looks at. It is asked about damaged strings too."""

    @property
    def longest(self) -> int:
        """The most letters of a segment."""

    @property
    def trust(self) -> Sequence[float]:
        """The weight of each evidence, until a person's cuts say otherwise."""

    def entries(self, spans: Spans) -> Ints:
        """By span: the key under which its uses are counted, such as `spans.keys`."""

    def evidence(self, spans: Spans, real: Ints) -> Evidence:
        """`real` has by span the key of its string, or of the one that was damaged to give it."""

    def traits(self, spans: Spans) -> Traits: ...


class Cuttings(NamedTuple):
    """Ways to cut some strings. Those of a string are together, and the best is first."""

    string: Ints
    probability: Floats
    offsets: Ints
    """Way i has the segments ``offsets[i]`` to ``offsets[i + 1]``."""
    segments: Spans


@dataclass(frozen=True, eq=False)
class Segmenter:
    cues: Cues
    usage: Usage
    columns: Columns
    weights: Floats
    trust: Floats
    curve: Sequence[float] = ()
    longest_affix: int = 0

    def scores(self, spans: Spans) -> Floats:
        real = spans.strings.keys[spans.string]
        uses = self.usage.elsewhere(self.cues.entries(spans), real)
        evidence = self.cues.evidence(spans, real)(uses, self.usage.total)
        block = Block.of(spans, self.cues.traits(spans), self.columns, evidence)
        return block.scores(self.weights, self.trust)

    def cut(self, strings: Strings, most: int = 1) -> Cuttings:
        """Up to so many ways for each string."""
        spans = Spans.of(strings, self.cues.longest).with_roles(self.longest_affix)
        lattices, emission = spans.lattices(), np.exp(bounded(self.scores(spans)))
        log_z, _ = posteriors(emission, lattices)
        paths = best_cuts(emission, lattices, most, BEAM)
        symbols = lattices.symbol[paths.arcs]
        return Cuttings(
            paths.lattice,
            np.minimum(np.exp(paths.score - log_z[paths.lattice]), 1),
            offsets_of(np.diff(paths.offsets) - 1),
            spans.take(symbols[symbols != END]),
        )

    def record(self) -> Record:
        """Without its cues and its longest affix, which their maker saves."""
        arrays = {"traits": self.columns.keys, "weights": self.weights, "trust": self.trust}
        return Record("segmenter", {"curve": self.curve}, arrays, {"usage": self.usage.record()})

    @classmethod
    def restore(cls, record: Record, cues: Cues, longest_affix: int = 0) -> "Segmenter":
        traits, weights, trust = (record.arrays[name] for name in ("traits", "weights", "trust"))
        fits = traits.dtype == np.int64 and traits.ndim == 1 and trust.shape == (len(cues.trust),)
        if not (fits and weights.shape == (len(traits) + 1,)):
            raise ValueError("its weights for cuts are malformed")
        if not np.isfinite(np.append(weights, trust)).all():
            raise ValueError("its weights for cuts are malformed")
        usage = Usage.restore(record.parts["usage"])
        curve = record.fields["curve"]
        return cls(cues, usage, Columns(traits), weights, trust, curve, longest_affix)
