"""What a person has analysed so far and what their lexicon lists, to look up as they type."""

from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import TypeVar

from bluejay.data.column import BLANK
from bluejay.data.lexicon import Lexicon
from bluejay.data.listed import listed_morphemes
from bluejay.data.morphemes import Guessable, Morpheme
from bluejay.pipeline.editing.analysing import WORD_GLOSS, WordAnalysis

Counted = TypeVar("Counted")
LINES = ("form", "gloss", "tag", "headword", WORD_GLOSS)
"""Those of an analysis, as they are shown."""


class Glossary:
    """It is kept up by `count`, word by word, and so never waits for learning."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.key = cache(lexicon.key)
        self._words = defaultdict[str, Counter[WordAnalysis]](Counter)
        self._morphemes = defaultdict[str, Counter[Morpheme]](Counter)
        self._labels = {line: Counter[str]() for line in LINES}
        self._filled, self._cut = Counter[str](), 0
        """How many words have something on each of `LINES`, and how many several morphemes."""

    def count(self, word: str, analysis: WordAnalysis, uses: int) -> None:
        """Add uses of a word, with a person's part of its analysis. Fewer than 0 take some away."""
        _add(self._words[self.key(word)], analysis, uses)
        lines: set[str] = set()
        for morpheme in analysis.morphemes:
            lines |= morpheme.filled
            if {"form", "gloss"} <= morpheme.filled:
                alone = morpheme._replace(boundary="", closing="")
                _add(self._morphemes[self.key(morpheme.form)], alone, uses)
            for cell in morpheme.filled:
                _add(self._labels[cell], getattr(morpheme, cell), uses)
        if analysis.own_gloss != BLANK:
            lines.add(WORD_GLOSS)
            _add(self._labels[WORD_GLOSS], analysis.gloss, uses)
        self._filled.update(dict.fromkeys(lines, uses))
        self._cut += uses * (len(analysis.morphemes) > 1)

    def uses(self, word: str) -> Counter[WordAnalysis]:
        """All of a word's, in any capitals. Those that nobody analysed have the empty analysis."""
        return self._words.get(self.key(word), Counter())

    def analyses(self, word: str) -> list[tuple[WordAnalysis, int]]:
        """The word's earlier ones with their counts, the commonest first."""
        return [pair for pair in self.uses(word).most_common() if pair[0] != WordAnalysis()]

    def senses(self, form: str) -> list[tuple[Morpheme, int]]:
        """The morphemes of one form, the commonest first. Those of the lexicon alone count 0.

        One that only lacks cells of another is counted as that.
        """
        key = self.key(form)
        own = self._morphemes.get(key, Counter())
        found = Counter[Morpheme]()
        for morpheme in sorted([*own, *self._listed.get(key, ())], key=lambda m: -len(m.filled)):
            fuller = next((other for other in found if _covers(other, morpheme)), morpheme)
            found[fuller] += own[morpheme] * (morpheme not in found)
        return found.most_common()

    def labels(self, line: str, start: str) -> list[tuple[str, int]]:
        """Those on one of `LINES` that start so, the commonest first. The lexicon's count 0."""
        labels, start = {**self._listed_labels.get(line, {}), **self._labels[line]}, self.key(start)
        near = (pair for pair in labels.items() if self.key(pair[0]).startswith(start))
        return sorted(near, key=lambda pair: -pair[1])

    def has(self, line: str) -> bool:
        return bool(self._filled[line] or self._listed_labels.get(line))

    @property
    def glosses_words(self) -> bool:
        """Whether it is this person's way to gloss a word as a whole too."""
        return 2 * self._filled[WORD_GLOSS] > self._cut

    @cached_property
    def _listed(self) -> dict[str, list[Morpheme]]:
        found = defaultdict[str, list[Morpheme]](list)
        for morpheme, _ in listed_morphemes(self.lexicon, self._labels["gloss"]):
            if morpheme.gloss != BLANK:
                found[self.key(morpheme.form)].append(morpheme._replace(boundary=""))
        return found

    @cached_property
    def _listed_labels(self) -> dict[str, dict[str, int]]:
        found = defaultdict[str, dict[str, int]](dict)
        for morphemes in self._listed.values():
            for morpheme in morphemes:
                for cell in morpheme.filled:
                    found[cell][getattr(morpheme, cell)] = 0
        return found


def _add(counts: Counter[Counted], value: Counted, uses: int) -> None:
    counts[value] += uses
    if not counts[value]:
        del counts[value]


def _covers(one: Morpheme, other: Morpheme) -> bool:
    cells: frozenset[Guessable] = other.filled - {"form"}
    is_same_entry = "headword" not in cells or one.homograph == other.homograph
    return is_same_entry and all(getattr(one, cell) == getattr(other, cell) for cell in cells)
