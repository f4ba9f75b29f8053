"""From a merged text to the fewest new versions of sentences."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.data.layered_text import LayeredText
from bluejay.io.project.editing import Edit
from bluejay.io.project.reading import Version, versions_of
from bluejay.pipeline.projects.holdings import Holdings, with_free_ids

LEAST_ROOM = 1e-5
"""Between two places, for each word. With less, the next sentences move up."""


class Rewrite(NamedTuple):
    removed: list[int]
    added: list[tuple[Version, bool, int]]
    """Each with whether it must be checked again, and what it is split from by a guess."""

    def write(self, edit: Edit) -> None:
        for id in self.removed:
            edit.remove_sentence(id)
        for added in self.added:
            edit.add_sentence(*added)


class _Entry(NamedTuple):
    version: Version
    row: int
    """The row that it equals, or -1."""
    recheck: bool


def rewrite(
    held: Holdings,
    rows: Ints,
    merged: LayeredText,
    sources: Ints,
    is_same: Bools,
    documents: Ints,
) -> Rewrite:
    """Put a merged text in the place of some rows.

    For each of its sentences, `sources` has the row that it comes from, or -1.
    """
    rechecks = {id for (id,) in held.project.rows("SELECT sentence FROM rechecks")}

    def entry(row: int, new: Version | None = None) -> _Entry:
        if row < 0:
            assert new is not None
            return _Entry(new, -1, False)
        old = held.versions[row]
        recheck = bool(old.checked) or held.ids[row] in rechecks
        if new is None or (new.conllu, new.checked) == (old.conllu, old.checked):
            return _Entry(old, row, recheck)
        return _Entry(new._replace(score=old.score if new.checked else None), -1, recheck)

    texts = {held.versions[row].text for row in rows.tolist()}
    whole = {text: held.rows_of(text).tolist() for text in texts}
    given = set(rows.tolist())
    left_out = {text: deque(r for r in own if r not in given) for text, own in whole.items()}
    changed = np.flatnonzero(~is_same)
    gone = given - set(sources[is_same].tolist())
    taken = {h.id for row, h in enumerate(held.corpus.headers) if row not in gone}
    new = versions_of(with_free_ids(merged.take(changed).compact(), taken)) if len(changed) else []
    versions = dict(zip(changed.tolist(), new, strict=True))
    entries = defaultdict[int, list[_Entry]](list)
    for at, anchor in enumerate(_anchors(sources.tolist(), documents.tolist(), int(rows[0]))):
        waiting = left_out[text := held.versions[anchor].text]
        while waiting and waiting[0] < anchor:
            entries[text].append(entry(waiting.popleft()))
        entries[text].append(entry(int(sources[at]), versions.get(at)))
    found, guessed = Rewrite([], []), held.project.guessed_splits(held.ids)
    for text in sorted(texts):
        own, stayed = entries[text] + [entry(row) for row in left_out[text]], set()
        for one, place in _placed(own):
            if place is None:
                stayed.add(one.row)
            else:
                original = guessed.get(held.ids[one.row], 0) if one.row >= 0 else 0
                moved = one.version._replace(text=text, place=place)
                found.added.append((moved, one.recheck, original))
        found.removed.extend(held.ids[row] for row in whole[text] if row not in stayed)
    return found


def _anchors(sources: Sequence[int], documents: Sequence[int], first: int) -> Iterator[int]:
    """The row that each sentence goes with: its own, or a neighbor's in the same document."""
    pairs = list(zip(documents, sources, strict=True))
    opening = {document: row for document, row in reversed(pairs) if row >= 0}
    anchor = next((row for row in sources if row >= 0), first)
    for document, row in pairs:
        anchor = opening.pop(document, anchor)
        yield (anchor := anchor if row < 0 else row)


def _placed(entries: Sequence[_Entry]) -> Iterator[tuple[_Entry, float | None]]:
    """Each with its new place, or None where it stays as it is."""
    staying = _longest_rising([entry.row for entry in entries])
    waiting, words, last = list[_Entry](), 0, None
    for at, entry in enumerate(entries):
        place, size = entry.version.place, entry.version.words
        step = 1.0 if last is None else (place - last.place) / (last.words + words)
        if at not in staying or (waiting and step < LEAST_ROOM):
            waiting.append(entry)
            words += size
            continue
        yield from _spread(waiting, place - step * words, step)
        yield entry, None
        waiting, words, last = [], 0, entry.version
    yield from _spread(waiting, last.place + last.words if last else 0, 1)


def _spread(entries: Sequence[_Entry], place: float, step: float) -> Iterator[tuple[_Entry, float]]:
    for entry in entries:
        yield entry, place
        place += step * entry.version.words


def _longest_rising(rows: Sequence[int]) -> set[int]:
    """The positions of the most rows that are still in their order. -1 is no row."""
    ends, before = list[int](), dict[int, int | None]()
    for at, row in enumerate(rows):
        if row >= 0:
            length = bisect_left(ends, row, key=rows.__getitem__)
            before[at] = ends[length - 1] if length else None
            ends[length : length + 1] = [at]
    found, last = set(), ends[-1] if ends else None
    while last is not None:
        found.add(last)
        last = before[last]
    return found
