"""The note on a word that a person took back a label which it had in its own file.

A blank alone removes nothing from a copy, since other programs drop what they do not know. The
note has a checksum of each label that was meant, as in `TakenBack=gloss:Xa,morphemes:3f`.
"""

from collections.abc import Iterator
from typing import TypeAlias

from bluejay.data import as_read
from bluejay.data.morphemes import given_part
from bluejay.io.interlinear.labels import PARTS, Labels, Part, are_cut_alike
from bluejay.io.misc import Notes

TakenBack: TypeAlias = frozenset[tuple[Part, str]]
_START = "TakenBack="


def taken_back_in(notes: Notes) -> TakenBack:
    items = (item.removeprefix(_START) for item in notes if item.startswith(_START))
    pairs = (entry.partition(":") for item in items for entry in item.split(","))
    return frozenset((part, check) for name, _, check in pairs for part in PARTS if part == name)


def noted(notes: Notes, before: Labels, after: Labels, checks: frozenset[str]) -> Notes:
    """A word's notes after a person's edit. `checks` are of its labels as they were read."""
    taken = {
        (part, check)
        for part in _emptied(before.given, after)
        # The file may have what they corrected before they took that back too.
        for check in {as_read.check_of(before.said(part))}
        | as_read.checks_at(PARTS.index(part), checks)
    }
    if not taken:
        return notes
    entries = ",".join(map(":".join, sorted(taken | taken_back_in(notes))))
    return *(item for item in notes if not item.startswith(_START)), _START + entries


def _emptied(before: Labels, after: Labels) -> Iterator[Part]:
    """What only gave way to another label, or followed the morphemes, was not taken back."""
    old, new = before.morphemes, after.morphemes
    is_kept = are_cut_alike(old, new) and not before.contradicts(after, "morphemes")
    has_gap = is_kept and any(a.filled - b.filled for a, b in zip(old, new, strict=True))
    if has_gap or (old and not new):
        yield "morphemes"
    is_alone = old == given_part(new)
    if before.gloss.text and not after.gloss.text and (is_alone or not new):
        yield "gloss"
    if before.lemma.text and not after.lemma.text and is_alone:
        yield "lemma"
