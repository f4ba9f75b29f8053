"""What the report says of morphemes and glosses: how much is filled, how surely, and with what."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bluejay.data import leipzig
from bluejay.data.column import BLANK, Column
from bluejay.data.glossed_words import GlossedWord
from bluejay.data.morphemes import GAP, Morpheme, plain_line
from bluejay.evaluation.glossing import SURE
from bluejay.io.glossed_html import UNSURE, marks
from bluejay.report.lists import UNSURE_COUNT, UNSURE_WORDS
from bluejay.report.tally import MOST_ENTRIES, shown

LISTED_MORPHEMES, WORDS_OF_A_MORPHEME = 300, 2
GIVEN, UNRATED, UNANALYSED = "Given", "Guessed", "Not analysed"
BANDS = (
    f"Guessed, above {SURE:.0%}",
    f"Guessed, {UNSURE:.0%} to {SURE:.0%}",
    f"Guessed, below {UNSURE:.0%}",
)


@dataclass
class MorphemeRow:
    form: str
    gloss: str
    spelled: str
    """With its hyphens."""
    is_stem: bool
    given: int = 0
    guessed: int = 0
    words: list[str] = field(default_factory=list)

    @property
    def occurrences(self) -> int:
        return self.given + self.guessed

    @property
    def query(self) -> str:
        """What finds it in the page."""
        return f"{self.form} {GAP if self.gloss == BLANK else self.gloss}"


class UnsureAnalysis(NamedTuple):
    confidence: float
    word: str
    occurrences: int
    morphemes: str
    glosses: str


class Analyses:
    """Counts of the words that have a letter. They grow chunk by chunk in bounded memory."""

    def __init__(self) -> None:
        self.bands = Counter(dict.fromkeys((GIVEN, *BANDS, UNRATED, UNANALYSED), 0))
        self._words = Counter[GlossedWord]()

    def add(self, words: Column[GlossedWord]) -> None:
        words = words.compact()
        for word, count in zip(words.values, np.bincount(words.codes).tolist(), strict=True):
            if word.is_spelled:
                self.bands[_band(word)] += count
                self._words[word._replace(tag=BLANK, tag_confidence=None)] += count
        if len(self._words) > MOST_ENTRIES:
            self._words = Counter(dict(self._words.most_common(MOST_ENTRIES // 2)))

    @property
    def guessed(self) -> int:
        return sum(self.bands[band] for band in (*BANDS, UNRATED))

    def morphemes(self) -> dict[str, list[MorphemeRow]]:
        """The "unknown" ones, the other "stems", and the "grammatical" ones, commonest first."""
        rows: dict[tuple[str, str], MorphemeRow] = {}
        for word, count in self._words.most_common():
            for morpheme, spelled in _morphemes(word):
                key = form, gloss = shown(morpheme.form), shown(morpheme.gloss)
                is_stem = morpheme.kind in ("stem", None) and not leipzig.is_grammatical(gloss)
                row = rows.setdefault(key, MorphemeRow(form, gloss, spelled, is_stem))
                row.guessed += count * bool(morpheme.guessed & {"form", "gloss"})
                row.given += count * (not morpheme.guessed & {"form", "gloss"})
                if len(row.words) < WORDS_OF_A_MORPHEME and shown(word.form) not in row.words:
                    row.words.append(shown(word.form))
        lists: dict[str, list[MorphemeRow]] = {"unknown": [], "stems": [], "grammatical": []}
        for row in sorted(rows.values(), key=lambda row: -row.occurrences):
            known = "stems" if row.is_stem else "grammatical"
            lists["unknown" if row.gloss == BLANK else known].append(row)
        return lists

    def unsure(self) -> list[UnsureAnalysis]:
        """The lowest mean confidences, each with the word's commonest guess.

        Words that recur come first, since correcting them helps more.
        """
        guesses = defaultdict[str, list[tuple[GlossedWord, float, int]]](list)
        for word, count in self._words.most_common():
            if word.is_guess and word.confidence is not None:
                guesses[shown(word.form)].append((word, word.confidence, count))
        rows = []
        for form, found in guesses.items():
            total, word = sum(count for *_, count in found), found[0][0]
            if (mean := sum(sure * count for _, sure, count in found) / total) <= SURE:
                lines = (shown(plain_line(word.morphemes, cell)) for cell in ("form", "gloss"))
                rows.append(UnsureAnalysis(mean, form, total, *lines))
        rows.sort(key=lambda row: (row.occurrences < UNSURE_COUNT, row))
        return sorted(rows[:UNSURE_WORDS])


def _band(word: GlossedWord) -> str:
    if not word.is_guess:
        return GIVEN if word.is_analysed else UNANALYSED
    if word.confidence is None:
        return UNRATED
    return BANDS[(word.confidence <= SURE) + (word.confidence < UNSURE)]


def _morphemes(word: GlossedWord) -> Iterator[tuple[Morpheme, str]]:
    for morpheme, (before, after) in zip(word.morphemes, marks(word.morphemes), strict=True):
        if morpheme.form != BLANK:
            yield morpheme, before + shown(morpheme.form) + after
