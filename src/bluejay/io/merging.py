"""Merging texts that came from files.

A text keeps its comments and MISC items as they came, also those that its layers hold. The merge
is shown only the others, and the result gets its files' order and spelling back.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.merging.merge import merge
from bluejay.data.merging.result import Merged
from bluejay.data.merging.wording import OURS, THEIRS
from bluejay.io.comments import is_field
from bluejay.io.misc import other_notes, unaligned


def merge_texts(
    ours: LayeredText,
    theirs: LayeredText,
    base: LayeredText | None = None,
    *,
    is_whole: bool = False,
    is_newer: bool = False,
) -> Merged:
    """With no base, nobody is known to have changed or deleted anything."""
    sides = base if base is not None else LayeredText.from_sentences([]), ours, theirs
    bare = [_bare(side, _names_in(ours, side)) for side in sides]
    merged = merge(bare[OURS], bare[THEIRS], bare[0], is_whole, is_newer)
    notes, headers = merged.text.notes, list(merged.text.headers)
    restored = np.zeros(len(notes), bool)
    for side in OURS, THEIRS:
        if len(sides[side].form):
            words = merged.wording.words[side]
            same = (words >= 0) & ~restored & bare[side].notes.take(words).equals(merged.text.notes)
            # Writing other morphemes would replace a line that fits none, so that stays a note.
            unfit = unaligned(sides[side])[words]
            same &= ~unfit | sides[side].morphemes.take(words).equals(merged.text.morphemes)
            notes, restored = sides[side].notes.take(words).where(same, notes), restored | same
    rows = zip(*merged.wording.sentences[OURS:].tolist(), merged.unchanged.tolist(), strict=True)
    for row, (at, other, unchanged) in enumerate(rows):
        old = ours.headers[at] if at >= 0 else theirs.headers[other]
        headers[row] = old if unchanged >= 0 else _in_order_of(old, headers[row])
    return replace(merged, text=replace(merged.text, notes=notes, headers=headers))


def _bare(text: LayeredText, languages: Mapping[str, str]) -> LayeredText:
    headers = [
        header._replace(
            notes=tuple(note for note in header.notes if not is_field(note.key)),
            translations=tuple(
                (languages.get(name, name), own) for name, own in header.translations
            ),
        )
        for header in text.headers
    ]
    return replace(LayeredText.like(text), headers=headers, notes=other_notes(text))


def _names_in(ours: LayeredText, other: LayeredText) -> dict[str, str]:
    """Our names for its translations, where only one of the files names their language."""
    pairs = [[own for h in text.headers for own in h.translations] for text in (ours, other)]
    mine, theirs = ({name for name, _ in own} for own in pairs)
    names = {text: name for name, text in pairs[0] if name not in theirs}
    votes = Counter(
        (name, names[text]) for name, text in pairs[1] if name not in mine and text in names
    )
    found = dict[str, str]()
    for (name, ours_name), _ in votes.most_common():
        if "translation" in name + ours_name and ours_name not in found.values():
            found.setdefault(name, ours_name)
    return found


def _in_order_of(old: Header, new: Header) -> Header:
    """A note with another value takes the place of the old one."""
    places = {note.key: at for at, note in reversed(list(enumerate(old.notes)))}
    notes = [*(note for note in old.notes if is_field(note.key)), *new.notes]
    notes.sort(
        key=lambda note: places.get(note.key, -1 if "newdoc" in note.key else len(old.notes))
    )
    return new._replace(notes=tuple(notes)).with_notes_first()
