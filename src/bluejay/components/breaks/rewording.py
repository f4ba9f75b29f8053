"""Giving sentences other word breaks. Their letters and spaces stay as they are."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Ints, offsets_of
from bluejay.data.column import Column
from bluejay.data.layered_text import ANALYSES, ARCS, LABELS, LayeredText
from bluejay.io.misc import BEGINS, other_notes


def with_breaks(text: LayeredText, ends: Ints) -> LayeredText:
    """Each new word ends after so many characters of all the words, and is a guess.

    The text has no label of a person's. A word that stays keeps its guesses.
    """
    old, new = offsets_of(text.form.map(len).array(np.int64)), np.append(0, ends)
    if np.array_equal(old, new):
        return text
    first, last = old.searchsorted(new[:-1], "right") - 1, old.searchsorted(new[1:]) - 1
    starts_alike, ends_alike = old[first] == new[:-1], old[last + 1] == new[1:]
    is_new = ~(starts_alike & ends_alike & (first == last))
    cut = text.with_words(last, new.searchsorted(old[text.offsets]), text.headers)
    changed = cut.any_word(is_new)

    carried, notes = other_notes(text), dict[int, tuple[str, ...]]()
    if any(carried.values):
        for at in np.flatnonzero(is_new).tolist():
            opening = carried[first[at]] * int(starts_alike[at])
            ending = (
                note for own in carried[first[at] : last[at] + ends_alike[at]] for note in own
            )
            kept = (note for note in opening if note.startswith(BEGINS))
            notes[at] = *kept, *dict.fromkeys(n for n in ending if not n.startswith(BEGINS))

    headers = [
        header.with_notes_first() if is_changed and header.notes else header
        for header, is_changed in zip(text.headers, changed.tolist(), strict=True)
    ]
    cut = provenance.blanked(provenance.without_word_tags(cut, is_new), LABELS + ANALYSES, is_new)
    cut = provenance.blanked(cut, ARCS, cut.by_word(changed))
    letters = "".join(text.form)
    form = Column.of([letters[start:end] for start, end in pairwise(new.tolist())])
    return replace(
        cut,
        headers=headers,
        form=form,
        spacing=cut.spacing.only(ends_alike, ""),
        notes=cut.notes.only(~is_new, ()).with_cells(notes),
        guesses={**cut.guesses, "form": form},
    )
