"""Cutting clauses into words, as the text itself, a lexicon and a person's breaks suggest."""

import logging
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np

from bluejay import progress
from bluejay.components.breaks.cohesion import Cohesion
from bluejay.components.breaks.cues import WordCues, listed_words, verdicts_on
from bluejay.components.breaks.odds import PRIOR, BreakOdds, network_of
from bluejay.components.breaks.rewording import with_breaks
from bluejay.components.breaks.runs import Runs
from bluejay.components.breaks.syllables import syllabifier
from bluejay.data.arrays import Ints, first_rows, runs_of
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.notes import acceptable
from bluejay.data.provenance import Layered, has_guessed_breaks, open_breaks
from bluejay.data.record import Record
from bluejay.engine.segmenter.learning import Schedule, learn
from bluejay.engine.segmenter.segmenter import Segmenter
from bluejay.engine.segmenter.spans import CUT, OPEN, Strings
from bluejay.evidence.block import Sources
from bluejay.io.model_file import prior_part
from bluejay.io.unsegmented import has_unspaced_script
from bluejay.threads import serial_blas

log = logging.getLogger(__name__)

BREAKS = "breaks"
"""What the component writes. It is no layer, but where the words of every layer end."""
MOST_LETTERS, MOST_TAUGHT = 250_000, 100_000
"""A larger text is learned from a sample of its runs, and of those that a person has cut."""
LETTERS_AT_ONCE = 100_000
SCHEDULE = Schedule(recounts=1, iterations=40, doubt=0.3, contrast=0.0)
"""The contrastive term is `Cohesion`'s. One with swapped letters is no better, and is slower."""


@dataclass
class Memory:
    """What the uncut text shows. No correction changes that, so it is worked out once."""

    runs: Ints | None = None
    found: tuple[BreakOdds, Cohesion] | None = None

    def recall(self, strings: Strings, sources: Sources) -> tuple[BreakOdds, Cohesion]:
        if self.found is None or self.runs is None or not np.array_equal(self.runs, strings.keys):
            uncut = Strings.uncut(_sample(strings, MOST_LETTERS).letters)
            odds = BreakOdds.learn(uncut, prior_part(PRIOR, sources.prior, network_of))
            cohesion = Cohesion.learn(uncut, odds(uncut))
            self.runs, self.found = strings.keys, (odds, cohesion)
        return self.found


@dataclass(frozen=True, eq=False)
class WordBreaks:
    kind: ClassVar = "word breaks"
    reads: ClassVar = frozenset(["lexicon"])
    writes: ClassVar = frozenset([BREAKS])

    _fit: Callable[[], tuple[WordCues, Segmenter]]
    """It is called only once there is something to cut or to save."""

    @classmethod
    def learn(cls, text: LayeredText, sources: Sources, memory: Memory | None = None) -> Self:
        return cls(partial(_fit, text, sources, memory or Memory()))

    @cached_property
    def _fitted(self) -> tuple[WordCues, Segmenter]:
        with serial_blas():
            return self._fit()

    def annotate(self, text: Layered, layers: Set[str] = writes) -> Layered:
        """Cut anew each sentence whose breaks are guesses, unless a person has worked on it."""
        if not (is_open := open_breaks(text)).any():
            return text
        rows, others = np.flatnonzero(is_open), np.flatnonzero(~is_open)
        runs = Runs.of(part := text.take(rows))
        ends = [runs.settled, runs.ends[self._last_letters(runs.strings)]]
        if (cut := with_breaks(part, np.unique(np.concatenate(ends)))) is part:
            return text
        whole = LayeredText.join([cut, text.take(others)]).take(np.argsort(np.append(rows, others)))
        return type(text).like(whole.compact()).with_layers({"origin": text.origin})

    def agrees_with(self, text: LayeredText) -> bool:
        """Whether it would have cut these sentences as a person did."""
        strings = Runs.of(text).strings
        found = self._last_letters(Strings.uncut(strings.letters))
        return np.array_equal(found, np.flatnonzero(strings.known == CUT))

    def _last_letters(self, strings: Strings) -> Ints:
        """Those of its words."""
        offsets, found = strings.letters.offsets, [np.zeros(0, np.int64)]
        with serial_blas():
            for some in runs_of(offsets, LETTERS_AT_ONCE) if len(strings) else ():
                found.append(
                    offsets[some[0]] + self._fitted[1].cut(strings.take(some)).segments.end
                )
        return np.concatenate(found) - 1

    def record(self) -> Record:
        cues, segmenter = self._fitted
        return Record(self.kind, parts={"cues": cues.record(), "segmenter": segmenter.record()})

    @classmethod
    def restore(cls, record: Record) -> "WordBreaks":
        cues = WordCues.restore(record.parts["cues"])
        return cls(partial(_held, cues, Segmenter.restore(record.parts["segmenter"], cues)))


def has_word_breaks(text: LayeredText) -> bool:
    """Whether it has any to learn or to guess, as a text in a script with spaces has not."""
    return has_guessed_breaks(text) or has_unspaced_script("".join(text.form.values))


def _held(cues: WordCues, segmenter: Segmenter) -> tuple[WordCues, Segmenter]:
    return cues, segmenter


def _fit(text: LayeredText, sources: Sources, memory: Memory) -> tuple[WordCues, Segmenter]:
    syllables = syllabifier("".join(text.form.values))
    strings = Runs.of(kept, syllables).strings if len(kept := acceptable(text)) else None
    strings = strings or Strings.of(["_"])  # it then knows only its lexicon
    taught = np.unique(strings.string[strings.given != OPEN])
    if not len(taught):
        log.info("Word breaks are guesses. Correcting ten sentences makes them much better")
    with progress.stage("Learning word breaks"):
        lessons = _sample(strings.take(taught if len(taught) else np.arange(1)), MOST_TAUGHT)
        listed = listed_words(_words_of(sources.lexicon or NO_LEXICON), syllables)
        cues = WordCues(*memory.recall(strings, sources), listed, verdicts_on(lessons))
        return cues, learn(lessons, cues, SCHEDULE)


def _words_of(lexicon: Lexicon) -> list[str]:
    """Bound forms have hyphens in `glosses`, so that they match nothing."""
    return list(filter(None, {**lexicon.entries, **lexicon.glosses, **lexicon.everywhere}))


def _sample(strings: Strings, letters: int) -> Strings:
    order = np.random.default_rng(0).permutation(len(strings))
    return strings.take(np.sort(first_rows(order, strings.letters.lengths, letters)))
