"""Putting two versions of a text together, so that no person's work is lost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.column import BLANK, Column
from bluejay.data.disagreements import with_disagreements
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.merging.cells import CellMerge
from bluejay.data.merging.headers import has_work
from bluejay.data.merging.placing import Placed, Side
from bluejay.data.merging.result import Merged
from bluejay.data.merging.sentences import with_headers
from bluejay.data.merging.wording import BASE, OURS, SIDES, THEIRS, Versions, Wording, inverse

_TREES = ("head", "deprel", "feats", "deps")
_HELD_APART = ("upos", "xpos", "lemma", "morphemes", "gloss", "notes")


def merge(ours: LayeredText, theirs: LayeredText, base: LayeredText, is_whole: bool) -> Merged:
    """Where both have changed one thing, ours stays, and theirs is kept in a disagreement.

    Unless `is_whole`, a side that has nothing at all in some layer has deleted nothing from it.
    """
    sides = [Side(text) for text in (base, ours, theirs)]
    if not is_whole:
        sides[BASE] = Side(_as_far_as_held(base, sides[OURS:]))
    versions = Versions([side.text for side in sides])
    work = {s: sides[s].work_since(sides[BASE], own.words) for s, own in versions.since.items()}
    worked_on = {side: _worked_on(sides, side, versions, work[side]) for side in work}
    wording = versions.wording(worked_on)
    forms = _forms(sides, wording)
    placed = [Placed(sides[side], side, wording, forms) for side in SIDES]
    reworded = np.isin(np.arange(len(wording.offsets) - 1), list(wording.passages))
    cells = CellMerge([own.text for own in placed], reworded)
    text, found, changed = cells.run()
    for side in OURS, THEIRS:
        stays = np.isin(np.arange(len(sides[side].text)), _sentences_of(wording, side))
        words = sides[side].text.by_word(stays)
        found += placed[side].unplaced({unit: new & words for unit, new in work[side].items()})
    text, clashes = with_headers(text, placed, cells.own, wording)
    found = sorted([*found, *clashes], key=lambda one: one.sentence)
    text = with_disagreements(text, found).compact()
    same = ~text.any_word(changed | ~forms.equals(_padded(ours.form).take(wording.words[OURS])))
    for row, at in enumerate(wording.sentences[OURS].tolist()):
        same[row] &= at >= 0 and text.headers[row] == ours.headers[at]
        same[row] &= row not in wording.passages or placed[OURS].has_words(row)
    unchanged = np.where(same, wording.sentences[OURS], -1)
    return Merged(text, found, unchanged, text.headers, wording, sides, cells)


def _as_far_as_held(base: LayeredText, sides: Sequence[Side]) -> LayeredText:
    """FLEx holds no trees, and an export from its other tab no morphemes."""

    def all_say(name: str) -> bool:
        return all(any(getattr(header, name) for header in side.headers) for side in sides)

    layers = [name for name in _HELD_APART if not all(_has(side, [name]) for side in sides)]
    fields = [name for name in ("speaker", "translations", "notes") if not all_say(name)]
    if not all(_has(side, _TREES) or any(h.checked for h in side.headers) for side in sides):
        layers, fields = [*layers, *_TREES], [*fields, "checked"]
    base = provenance.with_final_checks(base)
    base = provenance.blanked(base, layers, np.ones(len(base.form), bool))
    blanks: dict[str, Any] = {name: getattr(Header(), name) for name in fields}
    if not any(getattr(header, name) for name in fields for header in base.headers):
        return base
    return replace(base, headers=[header._replace(**blanks) for header in base.headers])


def _has(side: Side, layers: Sequence[str]) -> bool:
    """Guesses show that its format holds the layer too."""
    return any(side.text.layer(n).test(lambda cell: cell and cell != BLANK).any() for n in layers)


def _worked_on(
    sides: Sequence[Side], side: int, versions: Versions, work: dict[str, Bools]
) -> Bools:
    """Which sentences were changed since the base. It matters only if the other deleted them."""
    own, since = sides[side], versions.since[side]
    found = own.text.any_word(np.any(list(work.values()), axis=0)) | (since.unchanged < 0)
    elsewhere = inverse(versions.since[OURS + THEIRS - side].unchanged, len(sides[BASE].text) + 1)
    for at in np.flatnonzero(~found & (elsewhere[since.unchanged] < 0)).tolist():
        found[at] = has_work(own.headers[at], sides[BASE].headers[since.unchanged[at]])
    return found


def _sentences_of(wording: Wording, side: int) -> list[int]:
    more = (at for passage in wording.passages.values() for at in passage.sentences[side])
    return [*wording.sentences[side].tolist(), *more]


def _padded(forms: Column) -> Column:
    return Column.join([forms, Column.filled(1, "")])


def _forms(sides: Sequence[Side], wording: Wording) -> Column:
    base, ours, theirs = (_padded(sides[s].text.form).take(wording.words[s]) for s in SIDES)
    is_free = (wording.worded_by == BASE) & (ours.equals(base) | (wording.words[OURS] < 0))
    return theirs.where(
        is_free & (wording.words[THEIRS] >= 0) | (wording.worded_by == THEIRS), ours
    )
