"""Learning to cut the words of a text, from the words themselves and the few that are analysed."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np
import regex

from bluejay.components.glossing.analyses import LONGEST_WORD, letters_of
from bluejay.components.glossing.raw.cues import MorphemeCues
from bluejay.components.glossing.raw.cuts import MOST_CUTS, Cut, cuts_of
from bluejay.components.glossing.raw.vocabulary import LONGEST_AFFIX, Vocabulary
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.engine.segmenter.learning import Schedule, learn
from bluejay.engine.segmenter.segmenter import Segmenter
from bluejay.engine.segmenter.spans import CUT, JOINED

SCHEDULE = Schedule(
    longest_affix=LONGEST_AFFIX,
    afresh=True,
    recounts=1,
    iterations=8,
    doubt=0.1,
    contrast=0.05,
    most_neighbors=6,
    most_contrasted=8000,
)
MOST_WORDS = 30_000
"""So many of the commonest words are learned from."""
_WRITTEN = regex.compile(rf"(?<=[^{BOUNDARIES}])([{BOUNDARIES}])(?=[^{BOUNDARIES}])")


@dataclass(frozen=True, eq=False)
class Cutter:
    vocabulary: Vocabulary
    segmenter: Segmenter
    _learned_from: dict[str, list[Cut]] = field(default_factory=dict)
    """The cuts of the vocabulary's words that were asked for, since each draft asks again."""

    @classmethod
    def learn(cls, text: Text, given: Mapping[str, Sequence[str]], seed: int) -> "Cutter | None":
        """`given` has the pieces of the analysed words. None if no word has a letter."""
        text = _in_parts(text.respell([*map(letters_of, text.vocabulary)]))
        is_word = np.array([*map(_is_word, text.vocabulary)], bool) & (text.counts > 0)
        if not is_word.any():
            return None
        order = np.argsort(-text.counts, kind="stable")
        vocabulary = Vocabulary.of(text, order[is_word[order]][:MOST_WORDS])
        strings = vocabulary.strings
        points = strings.given.copy()
        for start, word in zip(strings.letters.offsets.tolist(), vocabulary.words, strict=False):
            if "".join(pieces := given.get(word, ())) == word:
                points[start : start + len(word)] = JOINED
                points[[start + end - 1 for end in accumulate(map(len, pieces)) if end]] = CUT
        taught = replace(strings, given=points)
        return cls(vocabulary, learn(taught, MorphemeCues(vocabulary), SCHEDULE, seed))

    def cuts(self, words: Sequence[str]) -> list[list[Cut]]:
        """For each word, its likeliest cuts, the best first. A hyphen in a word is a break."""
        split: list[list[str]]
        split = [_WRITTEN.split(w) if _is_word(w) else [] for w in map(letters_of, words)]
        kept, parts = self._learned_from, (part for each in split for part in each[::2])
        new = cuts_of(self.segmenter, (part for part in parts if part not in kept))
        kept.update((word, new[word]) for word in new.keys() & self.vocabulary.words)
        found = ChainMap(new, kept)
        return [
            _joined([found[p] for p in each[::2]], each[1::2]) if each else [] for each in split
        ]

    def record(self) -> Record:
        parts = {"vocabulary": self.vocabulary.record(), "segmenter": self.segmenter.record()}
        return Record("cutter", parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Cutter":
        vocabulary = Vocabulary.restore(record.parts["vocabulary"])
        segmenter = Segmenter.restore(
            record.parts["segmenter"], MorphemeCues(vocabulary), LONGEST_AFFIX
        )
        return cls(vocabulary, segmenter)


class LastCutter:
    """Most edits change no word and no break, and so need no new one."""

    _last: tuple[Text, Mapping[str, Sequence[str]], Cutter | None] | None = None

    def learn(self, text: Text, given: Mapping[str, Sequence[str]], seed: int) -> Cutter | None:
        if not (self._last and self._last[0].equals(text) and self._last[1] == given):
            self._last = text, given, Cutter.learn(text, given, seed)
        return self._last[2]


def _is_word(letters: str) -> bool:
    return len(letters) <= LONGEST_WORD and any(map(str.isalpha, letters))


def _in_parts(text: Text) -> Text:
    """With each word that has hyphens as several."""
    parts = Text.of(_WRITTEN.split(word)[::2] for word in text.vocabulary).take(text.words)
    return replace(parts, offsets=parts.offsets[text.offsets])


def _joined(parts: Sequence[list[Cut]], marks: Sequence[str]) -> list[Cut]:
    """Any of the parts may be an affix or a compound's stem, so no kind is told."""
    cuts = parts[0]
    for mark, others in zip(marks, parts[1:], strict=True):
        both = (
            Cut(
                pieces := a.pieces + b.pieces,
                (None,) * len(pieces),
                (*a.boundaries, mark, *b.boundaries[1:]),
                a.probability * b.probability,
            )
            for a in cuts
            for b in others
        )
        cuts = sorted(both, key=lambda cut: -cut.probability)[:MOST_CUTS]
    return cuts
