"""A word's new cells on a file's own lines, spelled as that file spells them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from bluejay.data import morphemes
from bluejay.data.column import BLANK
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import FIELDS, Analysis, Field, Morpheme
from bluejay.io.interlinear.labels import Change, Label, Labels
from bluejay.io.interlinear.phrase import is_filled, one_line

Cells: TypeAlias = Mapping[str, Sequence[str]]
"""What a word has on some lines, by their keys in `own_cells.NAMES`."""
Speller: TypeAlias = Callable[[Analysis, Field], list[str]]
FIELD_OF: dict[str, Field] = {
    "gloss": "gloss", "tag": "tag", "lemma": "headword", "homograph": "homograph",
}  # fmt: skip
"""By the role of a line, what it holds of a morpheme."""


def as_one_cell(analysis: Analysis, field: Field) -> list[str]:
    """As in `ka-lota`."""
    line = morphemes.plain_line(analysis, field)
    return [line] * (line != BLANK)


def with_marks(
    analysis: Analysis, field: Field, gap: str = "***", joins_stems: bool = True
) -> list[str]:
    """A cell for each morpheme, with each boundary on the affix, as in `ka-`, `lota`, `=ni`."""
    if not analysis:
        return []
    kinds = [morpheme.kind for morpheme in analysis]
    stem = kinds.index("stem") if "stem" in kinds else 0
    cells = [gap if getattr(m, field) == BLANK else getattr(m, field) for m in analysis]
    for at, morpheme in enumerate(analysis[1:], 1):
        mark, before, own = morpheme.boundary, kinds[at - 1], kinds[at]
        if before == own == "stem" and mark == "-" and not joins_stems:
            continue
        closes = at <= stem or before in ("prefix", "infix")
        cells[at - 1] += mark * closes
        opens = own == "infix" or not closes or (at > stem and own not in ("stem", "prefix"))
        cells[at] = mark * opens + cells[at]
    if field == "form":
        cells[0] = analysis[0].boundary + cells[0]
        cells[-1] += analysis[-1].closing
    return cells


def corrected(
    change: Change, shown: Labels, field: Field, cells: Sequence[str], is_of_word: bool
) -> tuple[Sequence[str], Labels]:
    """A word's cells on one line with a person's corrections, and what the file then shows.

    Only the labels are replaced, so the line keeps its own ways. `fitted` is for new breaks.
    A cell that they took back is empty.
    """
    new, removes = change.new.given, change.removes
    part = "lemma" if field == "headword" else field
    # A line of glosses that fits no morphemes, as under punctuation, is read as the word's.
    is_of_word |= field == "gloss" and morphemes.line(change.shown.morphemes, field) == BLANK
    if is_of_word and part in ("gloss", "tag", "lemma"):
        old, label = getattr(change.shown, part), getattr(new, part)
        if old.is_given and old.text == one_line(" ".join(cells)):
            is_new = label != old and (label.is_given or removes)
            return ([label.text], shown._replace(**{part: label})) if is_new else (cells, shown)
    before = shown.morphemes
    given = new.morphemes or (Morpheme(BLANK),) * len(before)
    if len(before) != len(given):
        return cells, shown
    mark = "headword" if field == "homograph" else field
    after = tuple(
        m._replace(**{field: getattr(other, field)})
        if (removes or mark in other.filled & m.filled)
        and mark not in m.guessed
        and getattr(m, field) != BLANK
        else m
        for m, other in zip(before, given, strict=True)
    )
    olds, news = ([getattr(m, field) for m in own] for own in (before, after))
    if olds == news:
        return cells, shown
    left = shown._replace(morphemes=after * any(m.filled for m in after))
    if list(map(one_line, cells)) == as_one_cell(before, field):
        return as_one_cell(after, field) or [""], left
    bare = [cell.strip(BOUNDARIES) for cell in cells]
    rows = list(zip(cells, bare, olds, news, strict=False))
    if len(cells) != len(olds) or any(a != b and one_line(own) != a for _, own, a, b in rows):
        return cells, shown
    retyped = [c if a == b else c.replace(own, b, 1) if b != BLANK else "" for c, own, a, b in rows]
    return retyped, left


def fitted(change: Change, old: Cells, spell: Speller) -> tuple[Cells, Labels]:
    """The word's cells on these lines, and what they then show.

    They stay as they are if they hold anything that we would not spell the same way again.
    """
    shown, new = change.shown, change.new
    wanted = shown
    if "form" in old:
        absent = dict.fromkeys(set(FIELDS) - old.keys(), BLANK)
        kept = (m._replace(**absent) for m in new.morphemes)  # type: ignore[arg-type]
        analysis = tuple(m._replace(guessed=m.guessed & m.filled) for m in kept)
        wanted = shown._replace(morphemes=analysis * any(m.form != BLANK for m in analysis))
    if "word_gloss" in old and (new.gloss.text or new.word_gloss.is_guess or shown.gloss.text):
        wanted = wanted._replace(gloss=new.word_gloss)
    before, after = (_spelled(labels, old, spell) for labels in (shown, wanted))
    for key, label in ("gloss", shown.gloss), ("tag", shown.tag):
        if label == Label(_said(old.get(key, ())), True) and not any(old.get(f"word_{key}", ())):
            before = {**before, key: old[key]}  # our line, under breaks that were changed since
            wanted = wanted if f"word_{key}" in old else wanted._replace(**{key: Label()})  # type: ignore[arg-type]
    if before == after:
        return old, wanted
    cells = dict(old)
    for key, own in old.items():
        is_ours = _said(own) in ("", _said(before[key]))
        if not is_ours and (before[key] != after[key] or len(own) != len(before[key])):
            return old, shown
        if before[key] != after[key] or (_said(own) and len(own) != len(after[key])):
            cells[key] = after[key]  # also if it has a cell with a space in it
    return cells, wanted


def _spelled(labels: Labels, keys: Cells, spell: Speller) -> Cells:
    cells: dict[str, list[str]] = {f: spell(labels.morphemes, f) for f in FIELDS if f in keys}
    return cells | {"word_gloss": [labels.gloss.text] * bool(labels.gloss.text)}


def _said(cells: Sequence[str]) -> str:
    """Without what stands for a gap, and the words that Toolbox stars when it cannot parse them."""
    return one_line(" ".join(c for c in cells if is_filled(c) and not c.startswith("*")))
