"""Learning to cut the words of a text, from the words themselves and the few that are analysed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from bluejay.components.glossing.analyses import LONGEST_WORD, as_written, letters_of
from bluejay.components.glossing.raw.cues import MorphemeCues
from bluejay.components.glossing.raw.vocabulary import LONGEST_AFFIX, Vocabulary, spelled
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import Analysis, Kind, Morpheme
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.engine.keys import distinct, mixed, sequence_keys
from bluejay.engine.segmenter.learning import Schedule, learn
from bluejay.engine.segmenter.segmenter import Segmenter
from bluejay.engine.segmenter.spans import CUT, JOINED

SCHEDULE = Schedule(
    longest_affix=LONGEST_AFFIX,
    afresh=True,
    recounts=1,
    iterations=8,
    doubt=0.15,
    contrast=0.05,
    most_neighbors=6,
    most_contrasted=8000,
)
MOST_WORDS, WORDS_AT_ONCE = 30_000, 5000
"""So many of the commonest words are learned from."""
MOST_PATHS, MOST_CUTS = 12, 6
SURE = 0.9
"""How often the morphemes of a right cut are spelled as their pieces are."""
_WRITTEN = regex.compile(rf"(?<=[^{BOUNDARIES}])([{BOUNDARIES}])(?=[^{BOUNDARIES}])")
_KINDS: tuple[Kind, ...] = ("prefix", "stem", "suffix")


class Cut(NamedTuple):
    pieces: tuple[str, ...]
    kinds: tuple[Kind | None, ...]
    boundaries: tuple[str, ...]
    """The mark before each piece."""
    probability: float

    def morphemes(self, word: str) -> Analysis:
        cells = zip(self.pieces, self.kinds, self.boundaries, strict=True)
        return tuple(Morpheme(as_written(p, word), kind=k, boundary=b) for p, k, b in cells)


@dataclass(frozen=True, eq=False)
class Cutter:
    vocabulary: Vocabulary
    segmenter: Segmenter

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
        split = [_WRITTEN.split(w) if _is_word(w) else [] for w in map(letters_of, words)]
        parts = list(dict.fromkeys(part for each in split for part in each[::2]))
        found = dict[str, list[Cut]]()
        for start in range(0, len(parts), WORDS_AT_ONCE):
            found |= self._of_parts(parts[start : start + WORDS_AT_ONCE])
        return [
            _joined([found[p] for p in each[::2]], each[1::2]) if each else [] for each in split
        ]

    def _of_parts(self, words: Sequence[str]) -> dict[str, list[Cut]]:
        ways = self.segmenter.cut(spelled(words), MOST_PATHS)
        spans, offsets = ways.segments, ways.offsets.tolist()
        assert spans.role is not None
        # Paths that differ only in which piece is the stem are one cut.
        first, same = distinct(mixed(sequence_keys(spans.length, ways.offsets), ways.string))
        chances = SURE * np.bincount(same, ways.probability)
        letters, start, end = "".join(words), spans.start.tolist(), spans.end.tolist()
        kinds = [_KINDS[role] for role in spans.role.tolist()]
        found = {word: list[Cut]() for word in words}
        order = np.argsort(-chances, kind="stable")
        rows = first[order].tolist(), ways.string[first[order]].tolist(), chances[order].tolist()
        for way, word, chance in zip(*rows, strict=True):
            if len(cuts := found[words[word]]) < MOST_CUTS:
                a, b = offsets[way], offsets[way + 1]
                pieces = tuple([letters[start[at] : end[at]] for at in range(a, b)])
                cuts.append(Cut(pieces, tuple(kinds[a:b]), ("", *"-" * (b - a - 1)), chance))
        return found

    def record(self) -> Record:
        parts = {"vocabulary": self.vocabulary.record(), "segmenter": self.segmenter.record()}
        return Record("cutter", parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Cutter":
        vocabulary = Vocabulary.restore(record.parts["vocabulary"])
        segmenter = Segmenter.restore(record.parts["segmenter"], MorphemeCues(vocabulary))
        if segmenter.longest_affix != LONGEST_AFFIX:
            raise ValueError("its weights for cuts are malformed")
        return cls(vocabulary, segmenter)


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
