"""Which texts a newcomer is a version of, and which of their sentences it speaks for.

An export may hold more or fewer documents than the last one. A document that it lacks was left out,
and not deleted.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from bluejay.data.arrays import Bools, offsets_of
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.matching import letters
from bluejay.data.notes import GUID, REF, documents
from bluejay.data.versions import TELLING_WORDS, match_versions

LEAST_SHARE = 0.25
"""Of the shorter of two documents, for one to be a version of the other."""
RESPELLED_SHARE = 0.75
"""The same where hardly a sentence is unchanged, as in a related language's answers."""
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
        for clue in _clues(text) | _hints(text):
            self._holders[clue].append(number)

    def related(self, new: LayeredText, named: Collection[int] = ()) -> dict[int, Overlap]:
        """`named` are the texts whose file had the newcomer's name."""
        if not self._texts:
            return {}
        shared = defaultdict[int, set[Hashable]](set, {n: set() for n in named if n in self._texts})
        for clue in (sure := _clues(new)) | _hints(new):
            for number in self._holders.get(clue, ()):
                shared[number].add(clue)
        while shares := self._candidates(new, named, shared, sure):
            olds, are_named = [self._texts[n] for n in shares], [n in named for n in shares]
            found = zip(shares, overlaps(olds, new, are_named, [*shares.values()]), strict=True)
            related = {number: overlap for number, overlap in found if overlap.is_related}
            # Another language's answers to a questionnaire may have taken the right text's turn.
            if not (wrong := [n for n in shares if n not in related and shares[n] > LEAST_SHARE]):
                return related
            for number in wrong:
                del shared[number]
        return {}

    def _candidates(
        self,
        new: LayeredText,
        named: Collection[int],
        shared: Mapping[int, set[Hashable]],
        sure: set[Hashable],
    ) -> dict[int, float]:
        """Each with the share of it that must be alike."""
        chosen, claimed = dict[int, float](), set[Hashable]()
        # Of two versions that were kept as separate texts, only the closer one is meant.
        for number in sorted(shared, key=lambda n: (len(shared[n]), n in named, n), reverse=True):
            clues = shared[number]
            enough = min(_ENOUGH_CLUES, len(new) / 10, len(self._texts[number]) / 10)
            if (number in named or len(clues) >= enough) and 2 * len(clues & claimed) <= len(clues):
                is_likely = number in named or len(clues & sure) >= enough
                chosen[number] = LEAST_SHARE if is_likely else RESPELLED_SHARE
                claimed |= clues
        return dict(sorted(chosen.items()))


def overlaps(
    olds: Sequence[LayeredText],
    new: LayeredText,
    named: Sequence[bool],
    shares: Sequence[float] = (),
) -> list[Overlap]:
    """`shares` has, for each old text, how much of it must be alike for it to be related."""
    old, starts = LayeredText.join(olds), offsets_of([len(text) for text in olds])
    owner = np.repeat(np.arange(len(olds)), np.diff(starts)).tolist()
    above, below = documents(old, starts[:-1]), documents(new)
    sizes, new_sizes = (np.bincount(d, np.diff(t.offsets)) for d, t in ((above, old), (below, new)))
    rows, new_rows, matched = list(old.text), list(new.text), np.zeros(len(old), bool)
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
        size = min(sizes[one], new_sizes[other])
        room[one] += new_sizes[other] * (count >= LEAST_SHARE * size)
        least = (shares[text] if shares else LEAST_SHARE) * size
        if sure[text, one, other] >= max(least, 1 if named[text] else TELLING_WORDS + 1):
            related.add(text)
    # An excerpt speaks only for the sentences that it has.
    matched &= (room > 0)[above]
    covered = matched | (2 * room >= sizes)[above]
    spans = (slice(*span) for span in pairwise(starts.tolist()))
    return [Overlap(covered[s], matched[s], text in related) for text, s in enumerate(spans)]


def _clues(text: LayeredText) -> set[Hashable]:
    rows = {hash(row) for row in text.text if len(row) >= TELLING_WORDS}
    return {name for header in text.headers for name in _names(header, False)} | rows


def _hints(text: LayeredText) -> set[Hashable]:
    """What a new orthography leaves as it was. Another text may well have some of it."""
    found = set[Hashable]()
    for header, row in zip(text.headers, text.text, strict=True):
        found.update((name, len(row)) for name in _names(header, True) - _names(header, False))
        found.update(filter(None, [_pattern(row)]))
    return found


def _pattern(words: tuple[str, ...]) -> bytes:
    """Where its letters recur, which is the same in any alphabet. Empty if that tells little."""
    spelled = " ".join(filter(None, map(letters, words)))
    if spelled.count(" ") + 1 < TELLING_WORDS:
        return b""
    return bytes(map(f" {spelled}"[:256].find, spelled[:255]))


def _names(header: Header, loosely: bool) -> set[Hashable]:
    """What outlasts a new orthography. A questionnaire's answers share all but their guids."""
    names: set[Hashable] = {
        note.value
        for note in header.notes
        if note.key == GUID or (loosely and note.key == REF and any(map(str.isalpha, note.value)))
    }
    return names.union(header.translations) if loosely else names


def _are_alike(words: tuple[str, ...], others: tuple[str, ...]) -> bool:
    if words == others or _pattern(words) == _pattern(others) != b"":
        return True
    spellings = ("".join(letters(word) or word for word in own) for own in (words, others))
    return Levenshtein.normalized_similarity(*spellings) > LEAST_LIKENESS
