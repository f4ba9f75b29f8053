"""Which texts a newcomer is a version of, and which of their sentences it speaks for.

An export may hold more or fewer documents than the last one. A document that it lacks was left out,
and not deleted.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from bluejay.data.arrays import Bools, Ints, offsets_of
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import GUID, REF
from bluejay.data.versions import TELLING_WORDS, match_versions

LEAST_SHARE = 0.25
"""Of the shorter of two documents, for one to be a version of the other."""
LEAST_LIKENESS = 0.7
"""For a pair of sentences to count towards that. Less alike ones pair up by chance."""
_ENOUGH_CLUES = 10
_MOST_HOLDERS = 8


class Overlap(NamedTuple):
    """By sentence of an old text."""

    covered: Bools
    """Whether the new version has it, or has deleted it."""
    matched: Bools
    is_related: bool


class Shelf:
    """Texts by their numbers. Only those with a clue in common are compared with a newcomer."""

    def __init__(self) -> None:
        self._texts: dict[int, LayeredText] = {}
        self._holders: dict[Hashable, deque[int]] = defaultdict(lambda: deque(maxlen=_MOST_HOLDERS))

    def add(self, number: int, text: LayeredText) -> None:
        self._texts[number] = text
        for clue in _clues(text):
            self._holders[clue].append(number)

    def related(self, new: LayeredText, named: Collection[int] = ()) -> dict[int, Overlap]:
        """`named` are the texts whose file had the newcomer's name."""
        if not (numbers := self._candidates(new, named)):
            return {}
        found = overlaps([self._texts[n] for n in numbers], new, [n in named for n in numbers])
        return {n: overlap for n, overlap in zip(numbers, found, strict=True) if overlap.is_related}

    def _candidates(self, new: LayeredText, named: Collection[int]) -> list[int]:
        shared = defaultdict[int, set[Hashable]](set, {n: set() for n in named if n in self._texts})
        for clue in _clues(new) if self._texts else ():
            for number in self._holders.get(clue, ()):
                shared[number].add(clue)
        chosen, claimed = [], set[Hashable]()
        # Of two versions that were kept as separate texts, only the closer one is meant.
        for number in sorted(shared, key=lambda n: (len(shared[n]), n in named, n), reverse=True):
            clues = shared[number]
            enough = min(_ENOUGH_CLUES, len(new) / 10, len(self._texts[number]) / 10)
            if (number in named or len(clues) >= enough) and 2 * len(clues & claimed) <= len(clues):
                chosen.append(number)
                claimed |= clues
        return sorted(chosen)


def overlaps(olds: Sequence[LayeredText], new: LayeredText, named: Sequence[bool]) -> list[Overlap]:
    old, starts = LayeredText.join(olds), offsets_of([len(text) for text in olds])
    owner = np.repeat(np.arange(len(olds)), np.diff(starts)).tolist()
    above, below = documents(old, starts[:-1]), documents(new)
    sizes, new_sizes = (np.bincount(d, np.diff(t.offsets)) for d, t in ((above, old), (below, new)))
    rows, new_rows, matched = _rows(old), _rows(new), np.zeros(len(old), bool)
    shared, sure = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
    for upper, lower in match_versions(old, new).sentences:
        at, other = upper.start, lower.start
        words, others = sum(rows[at : upper.stop], ()), sum(new_rows[other : lower.stop], ())
        pair = owner[at], int(above[at]), int(below[other])
        matched[at : upper.stop] = True
        shared[pair] += len(words)
        if _are_alike(words, others) or not _names(old.headers[at], named[owner[at]]).isdisjoint(
            _names(new.headers[other], True)
        ):
            sure[pair] += len(words)
    room, related = np.zeros(len(sizes)), set[int]()
    for (text, one, other), count in shared.items():
        least = LEAST_SHARE * min(sizes[one], new_sizes[other])
        room[one] += new_sizes[other] * (count >= least)
        if sure[text, one, other] >= max(least, 1 if named[text] else TELLING_WORDS + 1):
            related.add(text)
    # An excerpt speaks only for the sentences that it has.
    matched &= (room > 0)[above]
    covered = matched | (2 * room >= sizes)[above]
    spans = (slice(*span) for span in pairwise(starts.tolist()))
    return [Overlap(covered[s], matched[s], text in related) for text, s in enumerate(spans)]


def documents(text: LayeredText, starts: Ints | Sequence[int] = ()) -> Ints:
    """The number of each sentence's document. One also begins at each of the starts."""
    begins = np.array([any(n.key.startswith("newdoc") for n in h.notes) for h in text.headers], int)
    begins[[at for at in starts if at < len(text)]] = 1
    return np.cumsum(begins)


def _rows(text: LayeredText) -> list[tuple[str, ...]]:
    forms = np.array(text.text.vocabulary, object)[text.text.words].tolist()
    return [tuple(forms[start:end]) for start, end in pairwise(text.offsets.tolist())]


def _clues(text: LayeredText) -> set[Hashable]:
    rows = {hash(row) for row in _rows(text) if len(row) >= TELLING_WORDS}
    return {name for header in text.headers for name in _names(header, False)} | rows


def _names(header: Header, loosely: bool) -> set[Hashable]:
    """What outlasts a new orthography. A questionnaire's answers share all but their guids."""
    names: set[Hashable] = {
        note.value
        for note in header.notes
        if note.key == GUID or (loosely and note.key == REF and any(map(str.isalpha, note.value)))
    }
    return names.union(header.translations) if loosely else names


def _are_alike(words: tuple[str, ...], others: tuple[str, ...]) -> bool:
    return words == others or (
        Levenshtein.normalized_similarity("".join(words), "".join(others)) > LEAST_LIKENESS
    )
