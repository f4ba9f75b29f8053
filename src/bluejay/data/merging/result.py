"""A merged text, and how it came about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.data import labels
from bluejay.data.arrays import Ints, row_of_each
from bluejay.data.disagreements import Disagreement
from bluejay.data.header import DISAGREEMENT, Header
from bluejay.data.labels import UNITS
from bluejay.data.layered_text import LayeredText
from bluejay.data.merging.agreement import Agreement, agreement
from bluejay.data.merging.cells import CellMerge
from bluejay.data.merging.headers import remarks
from bluejay.data.merging.side import Side
from bluejay.data.merging.wording import BASE, OURS, THEIRS, Wording, inverse
from bluejay.data.tokens import written


class Change(NamedTuple):
    """A difference from our version, for people to read. An empty value is nothing."""

    sentence: int
    """In the merged text, or for a removed sentence the one that stands in its place."""
    form: str
    layer: str
    before: str
    after: str


@dataclass(frozen=True, eq=False)
class Merged:
    text: LayeredText
    disagreements: list[Disagreement]
    """The new ones, which the text has as notes too."""
    unchanged: Ints
    """For each sentence, the one of ours that it equals in everything, or -1."""
    headers: Sequence[Header] = field(repr=False)
    """As the merge made them, whatever is done to the text for writing it."""
    wording: Wording = field(repr=False)
    sides: Sequence[Side] = field(repr=False)
    cells: CellMerge = field(repr=False)

    @property
    def ours_sentences(self) -> Ints:
        """For each sentence, the one of ours that it comes from, or -1."""
        return self.wording.sentences[OURS]

    @property
    def their_sentences(self) -> Ints:
        return self.wording.sentences[THEIRS]

    @cached_property
    def agreement(self) -> dict[str, Agreement]:
        return agreement(self.cells.own[OURS], self.cells.own[THEIRS])

    @property
    def shares_nothing(self) -> bool:
        return not (self.wording.sentences[OURS:] >= 0).all(axis=0).any()

    @property
    def uses_base(self) -> bool:
        return bool((self.wording.sentences[BASE] >= 0).any())

    @property
    def has_common_work(self) -> bool:
        """Whether both sides have some label or check that the base lacks."""
        cells = (
            ours.test(bool) & ours.equals(theirs) & ~ours.equals(base)
            for base, ours, theirs in self.cells.shown.values()
        )
        checks = (
            np.array([*(header.checked for header in side.headers), False])[rows]
            for side, rows in zip(self.sides, self.wording.sentences, strict=True)
        )
        base, ours, theirs = checks
        return any(own.any() for own in (*cells, ours & theirs & ~base))

    @cached_property
    def changes(self) -> list[Change]:
        """In the order of the text. Guesses are left out."""
        found = [*self._removed(), *self._changed_sentences(), *self._changed_labels()]
        return sorted(found, key=lambda change: change.sentence)

    def _removed(self) -> Iterator[Change]:
        ours = self.sides[OURS].text
        rows = inverse(self.ours_sentences, len(ours))
        for row, passage in self.wording.passages.items():
            rows[passage.sentences[OURS]] = row
        gone, places = np.flatnonzero(rows < 0), np.maximum.accumulate(rows) + 1
        for at, text in zip(gone, written(ours.take(gone)), strict=True):
            yield Change(max(min(int(places[at]), len(self.text) - 1), 0), "", "sentence", text, "")

    def _changed_sentences(self) -> Iterator[Change]:
        ours, rows = self.sides[OURS], np.flatnonzero(self.unchanged < 0)
        for row, text in zip(rows.tolist(), written(self.text.take(rows)), strict=True):
            if (at := self.ours_sentences.item(row)) < 0:
                yield Change(row, "", "sentence", "", text)
                continue
            old, new = ours.headers[at], self.headers[row]
            if passage := self.wording.passages.get(row):
                before = ours.text.take(passage.sentences[OURS] or [at])
                if before.form[:] != self.text.take([row]).form[:] or len(before) > 1:
                    yield Change(row, "", "words", " / ".join(written(before)), text)
            if old.checked != new.checked:
                yield Change(row, "", "checked", "yes" * old.checked, "yes" * new.checked)
            said = [{*remarks(header)} for header in (old, new)]
            for layer, key in sorted({own[:2] for own in said[0] ^ said[1]}):
                values = (sorted(r[2] for r in own if r[:2] == (layer, key)) for own in said)
                if key != DISAGREEMENT:
                    yield Change(row, key, layer, *map("; ".join, values))

    def _changed_labels(self) -> Iterator[Change]:
        own, rows = labels.persons_labels(self.text), row_of_each(self.text.offsets)
        for unit in UNITS:
            before, after = self.cells.shown[unit][OURS], labels.shown(own, unit)
            differs = ~before.equals(after) & (self.ours_sentences >= 0)[rows]
            differs &= before.test(bool) | ~after.test(labels.NO_FEATURES.__eq__)
            for at in np.flatnonzero(differs).tolist():
                yield Change(rows.item(at), own.form[at], unit, before[at], after[at])
