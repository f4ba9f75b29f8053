"""Putting two versions of a text together, so that no person's work is lost."""

from collections.abc import Sequence

import numpy as np

from bluejay.data.arrays import Bools
from bluejay.data.column import Column
from bluejay.data.disagreements import with_disagreements
from bluejay.data.layered_text import LayeredText
from bluejay.data.merging.cells import CellMerge
from bluejay.data.merging.headers import has_work
from bluejay.data.merging.placing import Placed
from bluejay.data.merging.result import Merged
from bluejay.data.merging.sentences import with_headers
from bluejay.data.merging.side import Side, as_far_as_held
from bluejay.data.merging.wording import BASE, OURS, SIDES, THEIRS, Versions, Wording, inverse


def merge(
    ours: LayeredText, theirs: LayeredText, base: LayeredText, is_whole: bool, is_newer: bool
) -> Merged:
    """Where both have changed one thing, ours stays, and theirs is kept in a disagreement.

    Unless `is_whole`, a side that has nothing at all in some layer has deleted nothing from it.
    `is_newer` says that theirs is the next version of the file that ours was read from.
    """
    sides = [Side(text) for text in (base, ours, theirs)]
    if not is_whole:
        sides[BASE] = as_far_as_held(sides[BASE], sides[OURS:])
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
    text, clashes = with_headers(text, placed, cells.own, wording, is_newer)
    found = sorted(dict.fromkeys([*found, *clashes]), key=lambda one: one.sentence)
    text = with_disagreements(text, found).compact()
    same = ~text.any_word(changed | ~forms.equals(_padded(ours.form).take(wording.words[OURS])))
    for row, at in enumerate(wording.sentences[OURS].tolist()):
        same[row] &= at >= 0 and text.headers[row] == ours.headers[at]
        same[row] &= row not in wording.passages or placed[OURS].has_words(row)
    unchanged = np.where(same, wording.sentences[OURS], -1)
    return Merged(text, found, unchanged, text.headers, wording, sides, cells)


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
    return Column.join([forms, Column.filled(1)])


def _forms(sides: Sequence[Side], wording: Wording) -> Column:
    base, ours, theirs = (_padded(sides[s].text.form).take(wording.words[s]) for s in SIDES)
    is_free = (wording.worded_by == BASE) & (ours.equals(base) | (wording.words[OURS] < 0))
    return theirs.where(
        is_free & (wording.words[THEIRS] >= 0) | (wording.worded_by == THEIRS), ours
    )
