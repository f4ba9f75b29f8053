"""One version of a text, and what in it is a person's work since the base."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from bluejay.data import labels, provenance
from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.header import DISAGREEMENT, Header
from bluejay.data.labels import UNITS
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.merging.wording import followed
from bluejay.data.morphemes import FIELDS, Analysis
from bluejay.data.notes import JUDGEMENT, UNPLACED
from bluejay.data.trees import parents_of

CARRIED = ("deps", "rejected", "notes")
"""Layers that are a person's too, though nothing guesses them."""
_LAYERS = (*LABELS, "gloss", "deps", "rejected")
_PASSING = (DISAGREEMENT, JUDGEMENT, UNPLACED)
"""Notes of which people do delete the last one."""


class Side:
    def __init__(self, text: LayeredText) -> None:
        final = provenance.with_final_checks(text)
        self.headers = text.headers
        self.text = provenance.with_checked(final, np.flatnonzero(text.checked).tolist(), False)

    @cached_property
    def own(self) -> LayeredText:
        return labels.persons_labels(self.text)

    @cached_property
    def shown(self) -> dict[str, Column]:
        units = {unit: labels.shown(self.own, unit) for unit in UNITS}
        return units | {layer: shown_carried(self.text, layer) for layer in CARRIED}

    def work_since(self, base: "Side", links: Ints) -> dict[str, Bools]:
        """By unit, the words with a person's label that the base does not have."""
        found, linked = {}, links >= 0
        for unit, cells in self.shown.items():
            found[unit] = cells.test(bool)
            if unit == "head":  # its number may have shifted
                same = self.own.deprel.take(linked).equals(base.own.deprel.take(links[linked]))
                same &= self._targets(links)[linked] == base._targets()[links[linked]]
            else:
                same = cells.take(linked).equals(base.shown[unit].take(links[linked]))
            found[unit][linked] &= ~same
        return found

    @cached_property
    def held(self) -> set[tuple[str, str]]:
        """Each kind of thing of which it has any."""
        own, analyses = self.own, self.own.morphemes.compact().values
        found = {("layer", name) for name in _LAYERS if own.layer(name).annotated.any()}
        lines = (f for f in FIELDS if any(getattr(m, f) != BLANK for a in analyses for m in a))
        found |= {("line", field) for field in lines}
        found |= {("item", _key(n)) for notes in own.notes.compact().values for n in notes}
        for header in self.headers:
            found.update(("note", note.key) for note in header.notes)
            found.update(("translation", language) for language, _ in header.translations)
        for name in "speaker", "checked", "notes", "tokens", "empty_nodes":
            found |= {("field", name)} if any(getattr(h, name) for h in self.headers) else set()
        # Whoever can write a tree can write a check.
        return found | ({("field", "checked")} if ("layer", "head") in found else set())

    def _targets(self, links: Ints | None = None) -> Ints:
        parents = parents_of(self.own.heads, self.own.offsets)
        words = parents if links is None else followed(parents, links)
        return np.where(parents < 0, self.own.heads - 3, words)


def shown_carried(text: LayeredText, layer: str) -> Column:
    return text.layer(layer).map("|".join if layer == "notes" else lambda v: v * (v != BLANK))


def as_far_as_held(base: Side, sides: Sequence[Side]) -> Side:
    """The base without what a side has none of, which that side therefore has not deleted.

    FLEx holds no trees, and an export from its other tab has no morphemes.
    """
    lacking = {kind for side in sides for kind in base.held - side.held}
    if ("field", "notes") not in lacking:
        lacking = {own for own in lacking if own[0] != "note" or not own[1].startswith(_PASSING)}
    if not lacking:
        return base
    layers, lines, items, notes, languages, fields = (
        {name for own, name in lacking if own == kind}
        for kind in ("layer", "line", "item", "note", "translation", "field")
    )

    def header(old: Header) -> Header:
        return old._replace(
            notes=tuple(note for note in old.notes if note.key not in notes),
            translations=tuple(own for own in old.translations if own[0] not in languages),
        )._replace(**{name: getattr(Header(), name) for name in fields})

    text = provenance.blanked(base.text, layers, np.ones(len(base.text.form), bool))
    return Side(
        replace(
            text,
            headers=list(map(header, base.headers)),
            morphemes=text.morphemes.map(partial(_without_lines, lines))
            if lines
            else text.morphemes,
            notes=text.notes.map(lambda own: tuple(n for n in own if _key(n) not in items)),
        )
    )


def _without_lines(lines: set[str], analysis: Analysis) -> Analysis:
    found = tuple(m._replace(**dict.fromkeys(lines, BLANK)) for m in analysis)  # type: ignore[arg-type]
    return found * any(m.filled for m in found)


def _key(item: str) -> str:
    return item.partition("=")[0]
