"""Words as the strings that a segmenter takes, and its paths as cuts of those words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from bluejay.data.morphemes import Analysis, Kind, Morpheme
from bluejay.engine.keys import distinct, mixed, sequence_keys
from bluejay.engine.segmenter.segmenter import Segmenter
from bluejay.engine.segmenter.spans import JOINED, Strings

WORDS_AT_ONCE = 5000
MOST_PATHS, MOST_CUTS = 12, 6
_UNBROKEN = regex.compile(r"(?:\d+\p{M}*|\X)(?:(?=[\p{Lm}'’])\X)*")
_MAY_JOIN = regex.compile(r"[^\p{Ll}]")
_KINDS: tuple[Kind, ...] = ("prefix", "stem", "suffix")


class Cut(NamedTuple):
    pieces: tuple[str, ...]
    kinds: tuple[Kind | None, ...]
    boundaries: tuple[str, ...]
    """The mark before each piece."""
    probability: float

    @property
    def morphemes(self) -> Analysis:
        cells = zip(self.pieces, self.kinds, self.boundaries, strict=True)
        return tuple(Morpheme(piece, kind=kind, boundary=mark) for piece, kind, mark in cells)


def spelled(words: Sequence[str]) -> Strings:
    """A letter keeps its accents, and no morpheme starts inside a number or with a mark like ʷ."""
    strings = Strings.of(words)
    for start, word in zip(strings.letters.offsets.tolist(), words, strict=False):
        for found in _UNBROKEN.finditer(word) if _MAY_JOIN.search(word) else ():
            strings.fixed[start + found.start() : start + found.end() - 1] = JOINED
    return strings


def cuts_of(segmenter: Segmenter, words: Iterable[str]) -> dict[str, list[Cut]]:
    """For each word, its likeliest cuts, the best first."""
    found, listed = dict[str, list[Cut]](), list(dict.fromkeys(words))
    for start in range(0, len(listed), WORDS_AT_ONCE):
        found |= _cuts_of(segmenter, listed[start : start + WORDS_AT_ONCE])
    return found


def _cuts_of(segmenter: Segmenter, words: Sequence[str]) -> dict[str, list[Cut]]:
    ways = segmenter.cut(spelled(words), MOST_PATHS)
    spans, offsets = ways.segments, ways.offsets.tolist()
    assert spans.role is not None
    # Paths that differ only in which piece is the stem are one cut.
    first, same = distinct(mixed(sequence_keys(spans.length, ways.offsets), ways.string))
    chances = np.minimum(np.bincount(same, ways.probability), 1)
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
