"""CoNLL-U's MISC column, to and from the layers that it holds: glosses, morphemes and spacing.

A word's items stay among its notes as they came. Only those whose layer has changed are written
anew, so a file comes back byte for byte.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from bluejay.data import leipzig, morphemes
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import GAP, Analysis, Field, Morpheme
from bluejay.data.universal_tags import as_xpos
from bluejay.io import draft_keys
from bluejay.io.draft_keys import LINES, escaped, unescaped

Notes: TypeAlias = tuple[str, ...]

_LINES: dict[Field, str] = {
    **dict(LINES.items()),
    "headword": "MHeadword",
    "homograph": "MHomograph",
}


def with_misc(text: LayeredText, misc: Column) -> LayeredText:
    """A text that has its other columns, with all that MISC says."""
    found: dict[str, list[str]] = {}
    others = []
    for row, cell in enumerate(misc.values):
        kept = []
        for item in reversed(notes_of(cell)):  # a repeated key gives its first value
            key, _, value = item.partition("=")
            if key not in draft_keys.KEYS:
                kept.append(item)
                continue
            if key not in found:
                found[key] = [BLANK] * len(misc.values)
            found[key][row] = value or BLANK
        others.append(tuple(reversed(kept)))
    notes = Column.coded(misc.codes, others)
    text = replace(
        text,
        notes=notes,
        gloss=notes.map(_gloss),
        morphemes=notes.map(_analysis),
        spacing=notes.map(spacing_in),
    )
    keys = {key: Column.coded(misc.codes, values) for key, values in found.items()}
    return draft_keys.with_keys(text, keys, misc) if keys else text


def misc_of(text: LayeredText) -> Column:
    notes = text.notes.combine(text.gloss, _with_gloss).combine(text.morphemes, _with_analysis)
    parts = [notes.combine(text.spacing, with_spacing).map(lambda n: "".join(f"|{i}" for i in n))]
    for key, column in draft_keys.keys_of(text).items():
        if column.values != (BLANK,):
            items = tuple("" if value == BLANK else f"|{key}={value}" for value in column.values)
            parts.append(Column(column.codes, items))

    # Number the distinct rows first, so that each one is joined only once.
    rows, size = np.zeros(len(notes), np.int64), 1
    for part in parts:
        if size * len(part.values) >= 2**62:
            rows, size = np.unique(rows, return_inverse=True)[1], len(rows)
        rows, size = rows * len(part.values) + part.codes, size * len(part.values)
    _, firsts, codes = np.unique(rows, return_index=True, return_inverse=True)
    cells = zip(*(part.take(firsts).tolist() for part in parts), strict=True)
    return Column.coded(codes, ["".join(items)[1:] or BLANK for items in cells])


def lines_of(text: LayeredText) -> dict[morphemes.Cell, Column]:
    """Each word's lines of morphemes as they are written, even one that fits no other."""
    notes = text.notes.combine(text.morphemes, _with_analysis)
    return {c: notes.map(partial(_value, key=key)).map(unescaped) for c, key in LINES.items()}


def notes_of(cell: str) -> Notes:
    return () if cell == BLANK else tuple(cell.split("|"))


def times(begin: int | None, end: int | None) -> Notes:
    """The notes of a word at which a recording's sentence begins or ends, in milliseconds."""
    named = ("AlignBegin", begin), ("AlignEnd", end)
    return tuple(f"{key}={time}" for key, time in named if time is not None)


def spacing_in(notes: Notes) -> str:
    if "SpaceAfter=No" in notes:
        return ""
    return " " if (spaces := _value(notes, "SpacesAfter")) == BLANK else spaces


def with_spacing(notes: Notes, spacing: str) -> Notes:
    def items(gap: str) -> dict[str, str]:
        return {"SpaceAfter": BLANK if gap else "No", "SpacesAfter": gap.strip(" ") or BLANK}

    return _updated(notes, items(spacing_in(notes)), items(spacing))


def _value(notes: Notes, key: str) -> str:
    values = (item[len(key) + 1 :] for item in notes if item.startswith(f"{key}="))
    return next(values, "") or BLANK


def _updated(notes: Notes, old: Mapping[str, str], new: Mapping[str, str]) -> Notes:
    for key in (key for key in new if new[key] != old[key]):
        keys = [item.partition("=")[0] for item in notes]
        at, item = keys.index(key) if key in keys else len(keys), f"{key}={new[key]}"
        later = (other for other, name in zip(notes[at:], keys[at:], strict=True) if name != key)
        notes = (*notes[:at], *[item] * (new[key] != BLANK), *later)
    return notes


def _gloss(notes: Notes) -> str:
    return unescaped(_value(notes, "Gloss"))


def _with_gloss(notes: Notes, gloss: str) -> Notes:
    return _updated(notes, {"Gloss": escaped(_gloss(notes))}, {"Gloss": escaped(gloss)})


def _analysis(notes: Notes) -> Analysis:
    keys = "StemTag", *_LINES.values()
    return _analysis_of(*(_value(notes, key) for key in keys)) if notes else ()


@lru_cache(maxsize=1 << 16)
def _analysis_of(stem_tag: str, forms: str, *others: str) -> Analysis:
    """A line with another number of morphemes than the first stays a note."""
    opening, forms, closing = leipzig.edges(unescaped(forms))
    lines = [
        [] if line == BLANK else leipzig.cut(line) for line in (forms, *map(unescaped, others))
    ]
    first = next(filter(None, lines), [])
    cells = (
        [BLANK if cell == GAP else cell for _, cell in line]
        if len(line) == len(first)
        else [BLANK] * len(first)
        for line in lines
    )
    stem_tag, found = unescaped(stem_tag), list[Morpheme]()
    for (boundary, _), form, gloss, tag, headword, homograph in zip(first, *cells, strict=True):
        is_stem = tag != BLANK and as_xpos(tag) == stem_tag
        kind = "stem" if is_stem else None if first[1:] else morphemes.bound_kind(opening, closing)
        morpheme = Morpheme(form, gloss, tag, kind, boundary or opening)
        found.append(morpheme._replace(headword=headword, homograph=homograph))
    if closing:
        found[-1] = found[-1]._replace(closing=closing)
    return morphemes.with_stem_tag(morphemes.with_kinds(tuple(found)), stem_tag)


def _with_analysis(notes: Notes, analysis: Analysis) -> Notes:
    def items(of: Analysis) -> dict[str, str]:
        stem = morphemes.stem_of(of) if of[1:] else None
        lines = {key: morphemes.line(of, cell) for cell, key in _LINES.items()}
        lines["StemTag"] = as_xpos(stem.tag) if stem else BLANK
        return {key: escaped(lines[key]) for key in sorted(lines)}

    old = _analysis(notes)
    return notes if old == analysis else _updated(notes, items(old), items(analysis))
