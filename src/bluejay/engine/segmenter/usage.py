"""How often each segment is used, which is what the prior on the size of the lexicon needs.

Whether a segment enlarges the lexicon depends on how all other strings are cut. Their expected
counts stand in for that, so that each string still has a lattice of its own.
"""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.engine.keys import Tally, mixed

LEAST = 0.01
"""A use with a smaller probability is not counted."""


@dataclass(frozen=True, eq=False)
class Usage:
    uses: Tally
    own: Tally
    """By segment and string, so that no string is its own evidence."""
    total: float

    @classmethod
    def of(cls, segment: Ints, string: Ints, uses: Floats) -> "Usage":
        """From the keys of some spans and of their strings."""
        kept = np.flatnonzero(uses >= LEAST)
        segment, counts = segment[kept], uses[kept, None]
        own = Tally(mixed(segment, string[kept]), counts)
        return cls(Tally(segment, counts), own, float(counts.sum()))

    def elsewhere(self, segment: Ints, string: Ints) -> Floats:
        """The expected uses of each segment in the other strings."""
        uses = self.uses(segment)
        used = np.flatnonzero(uses)
        uses[used] -= self.own(mixed(segment[used], string[used]))
        return np.maximum(uses, 0)

    def record(self) -> Record:
        arrays = self.uses.arrays("uses") | self.own.arrays("own")
        return Record("usage", {"total": self.total}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "Usage":
        uses, own = (Tally.restore(record.arrays, name, 1) for name in ("uses", "own"))
        if not 0 <= (total := float(record.fields["total"])) < np.inf:
            raise ValueError("its counts are malformed")
        return cls(uses, own, total)
