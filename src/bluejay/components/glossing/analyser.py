"""Ranks the ways to analyse each word of a text."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import CELLS, SURE_OF, Alternative, Analysis, Morpheme, plain_line
from bluejay.data.record import Record, Training


class Analysed(NamedTuple):
    alternatives: list[tuple[Alternative, ...]]
    """By word, the best first. Each agrees with all that a person gave the word, and has their
    cells as they were. A word with nothing open, or with no guess, has none.
    """
    confidences: Mapping[str, Floats]
    """For each of `SURE_OF`, by word: the probability that the first one has that line right."""


@dataclass(frozen=True, eq=False)
class Analyser:
    counts: Mapping[str, list[tuple[Analysis, int]]]
    training: Training

    @classmethod
    def learn(cls, given: LayeredText, lexicon: Lexicon | None, seed: int) -> "Analyser | None":
        """From a text with no guessed morpheme or gloss. None if nothing is analysed or listed."""
        seen = defaultdict[str, Counter[Analysis]](Counter)
        for form, analysis in zip(given.form, given.morphemes, strict=True):
            if analysis:
                seen[form.lower()][analysis] += 1
        counts = {form: found.most_common() for form, found in seen.items()}
        return cls(counts, Training()) if counts else None

    def analyse(self, text: LayeredText, most: int = 1) -> Analysed:
        """Up to so many alternatives for each word of a text with no guessed morpheme or gloss."""
        found = []
        for form, given in zip(text.form, text.morphemes, strict=True):
            seen = [] if given else self.counts.get(form.lower(), [])
            total = 1 + sum(times for _, times in seen)
            guesses = (
                (tuple(m._replace(guessed=frozenset(CELLS)) for m in analysis), times / total)
                for analysis, times in seen[:most]
            )
            found.append(tuple(Alternative(a, plain_line(a), p) for a, p in guesses))
        sure = np.array([each[0].probability if each else np.nan for each in found])
        return Analysed(found, dict.fromkeys(SURE_OF, sure))

    def record(self) -> Record:
        counts = {
            form: [([m._replace(guessed=()) for m in analysis], n) for analysis, n in seen]  # type: ignore[arg-type]
            for form, seen in self.counts.items()
        }
        return Record("analyser", {"counts": counts})

    @classmethod
    def restore(cls, record: Record) -> "Analyser":
        counts = {
            form: [
                (tuple(Morpheme(*m)._replace(guessed=frozenset()) for m in a), n) for a, n in seen
            ]
            for form, seen in record.fields["counts"].items()
        }
        return cls(counts, Training())
