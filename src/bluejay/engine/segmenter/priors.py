"""The priors on the size of the lexicon and of the corpus, as evidence about each span."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.record import Record
from bluejay.engine.keys import Tally
from bluejay.engine.segmenter.spans import Spans, Strings


def lexicon_growth(spans: Spans, uses: Floats) -> Floats:
    """The letters that a span adds to the lexicon: all of them, if no other string uses it."""
    return np.asarray(spans.length * np.exp(-uses))


def corpus_growth(spans: Spans) -> Floats:
    """What it adds to the corpus, whose size is each string's segments over its letters."""
    return np.asarray(1 / spans.strings.letters.lengths[spans.string])


def log_chance(uses: Floats, total: float, spelled: Floats, novelty: float) -> Floats:
    """Both priors as code lengths: a used segment costs its share of the corpus, and a new one
    the chance that it is `spelled` so. `novelty` is how many uses the new ones have together.
    """
    return np.asarray(np.log((uses + novelty * spelled + 1e-90) / (total + novelty)))


@dataclass(frozen=True, eq=False)
class Alphabet:
    """How often each letter occurs."""

    counts: Tally
    total: float

    @classmethod
    def of(cls, strings: Strings) -> "Alphabet":
        letters = strings.letter_keys
        return cls(Tally(letters, np.ones((len(letters), 1))), len(letters))

    def spelled(self, spans: Spans, mean_length: float) -> Floats:
        """The chance of drawing each span letter by letter."""
        letters = np.log((self.counts(spans.strings.letter_keys) + 1.0) / (self.total + 1))
        stop = 1 / mean_length
        return np.asarray(np.exp(spans.sum(letters + np.log1p(-stop))) * stop / (1 - stop))

    def record(self) -> Record:
        return Record("alphabet", arrays=self.counts.arrays("letter"))

    @classmethod
    def restore(cls, record: Record) -> "Alphabet":
        counts = Tally.restore(record.arrays, "letter", 1)
        return cls(counts, float(record.arrays["letter counts"].sum(dtype=float)))
