"""What the segmenter looks at to find a word."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bluejay.components.breaks.cohesion import LONGEST, Cohesion
from bluejay.components.breaks.odds import BreakOdds, scripts
from bluejay.components.breaks.syllables import FOREIGN, NUMBER, Syllabifier
from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.engine.keys import Tally, keys, mixed
from bluejay.engine.segmenter.model import Traits
from bluejay.engine.segmenter.segmenter import Evidence
from bluejay.engine.segmenter.spans import CUT, OPEN, Spans, Strings

TRUST = {
    "odds of its break": 1.0,
    "cohesion": 0.5,
    "cohesion of its length": 0.5,
    "recurs": 0.0,
    "a word": 0.0,
    "listed": 1.0,
    "given": 1.0,
    "times given": 0.5,
    "times denied": -0.25,
    "listed letter": 1.0,
    "given letter": 0.0,
    "times given as a letter": 0.0,
    "times denied as a letter": 0.0,
}
"""Each evidence, with its weight until a person has cut something."""
LISTED_LETTER, IN_A_LISTED_WORD = 3.5, 7.5
"""The score of each letter. So a listed word outweighs the statistics, and its listed letters."""
_WINDOWS = (0, 0), (1, 1), (-1, -1), (2, 2), (0, 1), (-1, 0), (1, 2)


@dataclass(frozen=True, eq=False)
class WordCues:
    odds: BreakOdds
    cohesion: Cohesion
    listed: Tally
    verdicts: Tally
    """How often a person made each string a word, and how often not: in all, and by run."""

    longest: ClassVar = LONGEST
    trust: ClassVar = tuple(TRUST.values())

    def entries(self, spans: Spans) -> Ints:
        """Counting the guessed uses of words adds nothing to their cohesion."""
        return np.zeros(len(spans), np.int64)

    def evidence(self, spans: Spans, real: Ints) -> Evidence:
        column, is_long = self.cohesion.words(spans.keys), spans.length > 1
        found: list[Floats] = [
            self.odds(spans.strings)[spans.end - 1],
            self.cohesion.weights[column],
            self.cohesion.by_length.take(spans.length - 1, mode="clip"),
            1.0 * (is_long & (column > 0)),
            np.ones(len(spans)),
        ]
        # A run that a person cut is asked as if it were new.
        counts = self.verdicts.views(spans.keys) - self.verdicts.views(mixed(spans.keys, real))
        given, denied = np.log1p(counts.clip(0)).T
        listed = (self.listed(spans.keys) > 0) * spans.length
        for chosen, score in (is_long, IN_A_LISTED_WORD), (~is_long, LISTED_LETTER):
            kinds = score * listed, given > 0, given, denied
            found += (np.multiply(each, chosen, dtype=np.float32) for each in kinds)
        return lambda uses, total: found

    def traits(self, spans: Spans) -> Traits:
        strings, script = spans.strings, scripts(spans.strings)
        letters, words = strings.letters.vocabulary, strings.letters.words
        last = keys(letter[-1] for letter in letters)[words]
        first = np.roll(keys(letter[0] for letter in letters)[words], -1)
        cuts = [
            *(strings.window(*window) for window in _WINDOWS),
            *(strings.window(*window, script) for window in ((0, 1), (-1, 2))),
            mixed(strings.letter_keys, np.roll(script, -1)),
            mixed(script, np.roll(strings.letter_keys, -1)),
            *(last, first, mixed(last, first)),
        ]
        return Traits([spans.length, spans.keys], cuts)

    def record(self) -> Record:
        parts = {"odds": self.odds.record(), "cohesion": self.cohesion.record()}
        arrays = self.listed.arrays("listed") | self.verdicts.arrays("verdicts")
        return Record("word cues", {}, arrays, parts)

    @classmethod
    def restore(cls, record: Record) -> "WordCues":
        return cls(
            BreakOdds.restore(record.parts["odds"]),
            Cohesion.restore(record.parts["cohesion"]),
            Tally.restore(record.arrays, "listed", 1),
            Tally.restore(record.arrays, "verdicts", 2),
        )


def listed_words(words: Iterable[str], syllables: Syllabifier) -> Tally:
    """Not those with a number or a Latin word, since they would stand for any such."""
    spelled = ([letter for _, letter in syllables(word)] for word in words)
    found = Strings.of(own for own in spelled if {NUMBER, FOREIGN}.isdisjoint(own)).keys
    return Tally(found, np.ones((len(found), 1)))


def verdicts_on(strings: Strings) -> Tally:
    spans = Spans.of(strings, LONGEST, strings.closed(strings.fixed))
    possible, known = spans.agree_with(strings.known), strings.known
    sure = possible & (spans.sum(known == OPEN) == 0) & (np.append(CUT, known)[spans.start] == CUT)
    views, by_run = (
        np.column_stack([sure, ~possible]),
        mixed(spans.keys, strings.keys[spans.string]),
    )
    return Tally(np.append(spans.keys, by_run), np.vstack([views, views]))
