"""The odds of a break at each point, from the uncut text alone."""

from dataclasses import dataclass

import numpy as np

from bluejay.components.breaks.statistics import NgramStatistics, restored_columns
from bluejay.components.breaks.syllables import FOREIGN, NUMBER, NUMERAL, script_of
from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.engine.keys import key, keys
from bluejay.engine.segmenter.model import Columns
from bluejay.engine.segmenter.spans import CUT, Strings
from bluejay.nn.feedforward import FeedForward

PRIOR = "breaks"
BIAS = 0.9
"""Most of the network's languages have longer words than those that are written without spaces."""
BETWEEN_NUMERALS, BESIDE_FOREIGN = -2.0, 5.0
SMOOTHING = 20


@dataclass(frozen=True, eq=False)
class BreakOdds:
    ngrams: NgramStatistics
    network: FeedForward
    changes: Columns
    """Each pair of scripts that meet in the text."""
    by_change: Floats
    """How far the odds there are above the mean. Rare letters, which have no counts, gain by it."""

    @classmethod
    def learn(cls, strings: Strings, network: FeedForward) -> "BreakOdds":
        ngrams, inner = NgramStatistics.of(strings), strings.known != CUT
        odds = network(ngrams.inputs(strings))[inner, 0].astype(float)
        pairs = strings.window(0, 1, scripts(strings))[inner]
        column = (changes := Columns(np.unique(pairs)))(pairs)
        above = np.bincount(column, odds - odds.sum() / max(len(odds), 1), len(changes))
        counts = np.bincount(column, minlength=len(changes))
        return cls(ngrams, network, changes, above / (counts + SMOOTHING))

    def __call__(self, strings: Strings) -> Floats:
        """By letter: the log odds of a break after it, and 0 at the end of a run."""
        script = scripts(strings)
        odds = self.by_change[self.changes(strings.window(0, 1, script))] + BIAS
        odds += self.network(self.ngrams.inputs(strings))[:, 0]
        is_numeral, is_foreign = script == key(NUMERAL), np.isin(script, keys([NUMBER, FOREIGN]))
        odds[is_numeral & np.roll(is_numeral, -1)] = BETWEEN_NUMERALS
        odds[is_foreign | np.roll(is_foreign, -1)] = BESIDE_FOREIGN
        odds[strings.letters.offsets[1:] - 1] = 0
        return np.asarray(odds)

    def record(self) -> Record:
        network = Record("network", arrays=self.network.arrays())
        arrays = {"changes": self.changes.keys, "by change": self.by_change}
        return Record("odds", {}, arrays, {"n-grams": self.ngrams.record(), "network": network})

    @classmethod
    def restore(cls, record: Record) -> "BreakOdds":
        ngrams = NgramStatistics.restore(record.parts["n-grams"])
        changes = restored_columns(record, "changes", "by change")
        return cls(ngrams, network_of(record.parts["network"]), *changes)


def network_of(record: Record) -> FeedForward:
    network, example = FeedForward.restore(record.arrays), Strings.of(["ab"])
    if not np.isfinite(network(NgramStatistics.of(example).inputs(example))[:, 0]).all():
        raise ValueError("its network for word breaks is malformed")
    return network


def scripts(strings: Strings) -> Ints:
    """By letter."""
    return keys(map(script_of, strings.letters.vocabulary))[strings.letters.words]
