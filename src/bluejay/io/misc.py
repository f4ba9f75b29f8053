"""CoNLL-U's MISC column, to and from the layers that it holds: glosses, morphemes and spacing.

A word's items stay among its notes as they came. Only those whose layer has changed are written
anew, so a file comes back byte for byte.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial, reduce
from typing import TypeAlias
from urllib.parse import unquote

import numpy as np

from bluejay.data import leipzig, morphemes
from bluejay.data.arrays import Bools
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import GAP, Analysis, Morpheme, Unaligned
from bluejay.data.universal_tags import as_xpos
from bluejay.io import draft_keys
from bluejay.io.draft_keys import LINES, escaped, unescaped

Notes: TypeAlias = tuple[str, ...]
BEGINS = "AlignBegin"
"""The only key that says something of where a word starts."""
_GUESSED = (*LINES.values(), "Gloss")
_UNALIGNED = morphemes.CELLS[1:]
_HELD = {*_GUESSED, "StemTag", "SpaceAfter", "SpacesAfter"}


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
            found[key][row] = value.strip(" ") or BLANK
        others.append(tuple(reversed(kept)))
    if records := {key: found[f"{key}Guess"] for key in _GUESSED if f"{key}Guess" in found}:
        others = [
            _without_stale_lines(own, {key: values[row] for key, values in records.items()})
            for row, own in enumerate(others)
        ]
    notes = Column.coded(misc.codes, others)
    text = replace(
        text,
        notes=notes,
        gloss=notes.map(_gloss),
        morphemes=notes.combine(_question_marks(text.form, notes), _analysis),
        spacing=notes.map(spacing_in),
    )
    keys = {key: Column.coded(misc.codes, values) for key, values in found.items()}
    return draft_keys.with_keys(text, keys, misc) if keys else text


def misc_of(text: LayeredText) -> Column:
    return reduce(lambda cells, part: cells.combine(part, str.__add__), misc_parts(text))


def misc_parts(text: LayeredText) -> list[Column]:
    """A word's cells in these, end to end, are its MISC. Few of their combinations repeat."""
    items = [current_notes(text).map(lambda notes: "".join(f"|{item}" for item in notes))]
    for key, column in draft_keys.keys_of(text).items():
        if column.values != (BLANK,):
            named = tuple("" if value == BLANK else f"|{key}={value}" for value in column.values)
            items.append(Column(column.codes, named))
    parts, (opened, filled) = [], np.zeros((2, len(text.form)), bool)
    for column in items:
        parts.append(column.where(opened, column.map(lambda item: item[1:])))
        opened, filled = opened | column.test(bool), filled | parts[-1].test(bool)
    return [*parts, Column.filled(len(filled), "").only(filled)]


def lines_of(text: LayeredText) -> dict[morphemes.Cell, Column]:
    """Each word's lines of morphemes as they are written, even one that fits no other."""
    notes = current_notes(text)
    return {c: notes.map(partial(_value, key=LINES[c])).map(unescaped) for c in morphemes.CELLS}


def current_notes(text: LayeredText) -> Column[Notes]:
    """With the items of each layer as that stands now."""
    analyses = text.morphemes.combine(_question_marks(text.form, text.notes), lambda *pair: pair)
    notes = text.notes.combine(text.gloss, _with_gloss)
    notes = notes.combine(analyses, lambda own, pair: _with_analysis(own, *pair))
    return notes.combine(text.spacing, with_spacing)


def other_notes(text: LayeredText) -> Column[Notes]:
    """The items that no layer holds. Among them is a line of morphemes that fits no other."""

    def others(notes: Notes) -> Notes:
        unfit = _unfit(notes)
        items = ((item.partition("=")[0], item) for item in notes)
        return tuple(
            "Unfit" * (k in unfit) + item for k, item in items if k in unfit or k not in _HELD
        )

    return text.notes.map(others)


def unaligned(text: LayeredText) -> Bools:
    """The words whose lines differ in their number of morphemes. A guess would replace one."""
    return text.notes.test(lambda notes: len({*_sizes(notes).values()}) > 1)


def unaligned_lines(text: LayeredText) -> Column[Unaligned]:
    words = unaligned(text)
    return text.notes.only(words, ()).combine(text.morphemes.only(words, ()), unaligned_in)


def unaligned_in(notes: Notes, analysis: Analysis) -> Unaligned:
    """Without a line that a person's cells have replaced."""
    unfit, given = _unfit(notes), morphemes.given_part(analysis)
    return Unaligned._make(
        unescaped(_value(notes, LINES[cell]))
        if LINES[cell] in unfit and morphemes.line(given, cell) == BLANK
        else BLANK
        for cell in _UNALIGNED
    )


def with_unaligned(notes: Notes, old: Unaligned, new: Unaligned) -> Notes:
    def items(lines: Unaligned) -> dict[str, str]:
        return {LINES[cell]: escaped(getattr(lines, cell)) for cell in _UNALIGNED}

    return _updated(notes, items(old), items(new))


def notes_of(cell: str) -> Notes:
    return () if cell == BLANK else tuple(cell.split("|"))


def times(begin: int | None, end: int | None) -> Notes:
    """The notes of a word at which a recording's sentence begins or ends, in milliseconds."""
    named = (BEGINS, begin), ("AlignEnd", end)
    return tuple(f"{key}={time}" for key, time in named if time is not None)


def spacing_in(notes: Notes) -> str:
    if _value(notes, "SpaceAfter") == "No":
        return ""
    return " " if (spaces := _value(notes, "SpacesAfter")) == BLANK else spaces


def with_spacing(notes: Notes, spacing: str) -> Notes:
    def items(gap: str) -> dict[str, str]:
        return {"SpaceAfter": BLANK if gap else "No", "SpacesAfter": gap.strip(" ") or BLANK}

    return _updated(notes, items(spacing_in(notes)), items(spacing))


def _value(notes: Notes, key: str) -> str:
    start = f"{key}="
    for item in notes:
        if item.startswith(start):
            return item[len(start) :].strip(" ") or BLANK
    return BLANK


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


@lru_cache(maxsize=1 << 16)
def _sizes(notes: Notes) -> dict[str, int]:
    """The number of morphemes in each line that the word has."""
    lines = {key: unescaped(v) for key in LINES.values() if (v := _value(notes, key)) != BLANK}
    if "MSeg" in lines:
        lines["MSeg"] = leipzig.edges(lines["MSeg"])[1]
    return {key: len(leipzig.cut(line)) for key, line in lines.items()}


def _unfit(notes: Notes) -> set[str]:
    """The keys of the lines that have another number of morphemes than the first."""
    sizes = _sizes(notes)
    return {key for key, size in sizes.items() if size != next(iter(sizes.values()))}


def _without_stale_lines(notes: Notes, guesses: Mapping[str, str]) -> Notes:
    """A guessed line is void once a person has typed its key a second time, or has cut the word
    into more or fewer morphemes.
    """
    if {*guesses.values()} == {BLANK}:
        return notes
    ours = {f"{key}={unquote(v) if key == 'Gloss' else v}": key for key, v in guesses.items()}
    typed = {item.partition("=")[0] for item in notes if item.rstrip(" ") not in ours}
    notes = tuple(item for item in notes if ours.get(item.rstrip(" ")) not in typed)
    sizes = _sizes(notes)
    own = [size for key, size in sizes.items() if key in typed]
    stale = {key for key, size in sizes.items() if own and size != own[0]}
    return tuple(item for item in notes if ours.get(item.rstrip(" ")) not in stale)


def _question_marks(forms: Column, notes: Column[Notes]) -> Column[bool]:
    """The words whose lines have `?` for the word itself, and not for a gap."""
    if not any(f"MSeg={GAP}" in own for own in notes.values):
        return Column.filled(len(forms), False)
    return forms.map(GAP.__eq__)


@lru_cache(maxsize=1 << 16)
def _analysis(notes: Notes, is_mark: bool) -> Analysis:
    keys = "StemTag", *LINES.values()
    return _analysis_of(is_mark, *(_value(notes, key) for key in keys)) if notes else ()


@lru_cache(maxsize=1 << 16)
def _analysis_of(is_mark: bool, stem_tag: str, forms: str, *others: str) -> Analysis:
    """A line with another number of morphemes than the first stays a note."""
    opening, forms, closing = leipzig.edges(unescaped(forms))
    lines = [
        [] if line == BLANK else leipzig.cut(line) for line in (forms, *map(unescaped, others))
    ]
    first = next(filter(None, lines), [])
    cells = (
        [BLANK if cell.strip() == GAP and not is_mark else cell.strip() or cell for _, cell in line]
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


def _with_analysis(notes: Notes, analysis: Analysis, is_mark: bool) -> Notes:
    old = _analysis(notes, is_mark)
    return notes if old == analysis else _updated(notes, _items(old), _items(analysis))


@lru_cache(maxsize=1 << 16)
def _items(analysis: Analysis) -> dict[str, str]:
    lines = {key: morphemes.line(analysis, cell) for cell, key in LINES.items()}
    lines["StemTag"] = as_xpos(morphemes.stem_tag(analysis)) if analysis[1:] else BLANK
    return {key: escaped(lines[key]) for key in sorted(lines)}
