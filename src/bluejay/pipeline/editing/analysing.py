"""A person's correction of a word's morphemes, their glosses and their tags."""

import re
from collections.abc import Mapping

from bluejay.data import leipzig, morphemes
from bluejay.data.column import BLANK
from bluejay.data.morphemes import GAP, Analysis, Cell, Morpheme
from bluejay.errors import InputError


def with_lines(analysis: Analysis, lines: Mapping[Cell, str]) -> Analysis:
    """With these typed lines as a person's, and so the breaks too. `?` hands a cell back.

    Other breaks than the word had leave nothing of its analysis, and `_` leaves no analysis.
    """
    for line in lines.values():
        check_cell(line)
    if lines.get("form") == BLANK:
        return ()
    if "form" in lines and lines["form"] != morphemes.line(analysis, "form"):
        analysis = _cut(lines["form"])
    if not analysis:
        raise InputError("the word has no morphemes yet, so give those too")
    for cell in lines.keys() - {"form"}:
        line = lines[cell]
        cells = [BLANK] * len(analysis) if line == BLANK else [c for _, c in leipzig.cut(line)]
        if len(cells) != len(analysis):
            forms = morphemes.line(analysis, "form")
            raise InputError(f"{line!r} needs one part for each morpheme of {forms!r}")
        analysis = tuple(
            m._replace(**{cell: BLANK if text == GAP else text})  # type: ignore[arg-type]
            for m, text in zip(analysis, cells, strict=True)
        )
    return morphemes.with_kinds(morphemes.accepted(analysis, {"form", *lines}))


def check_cell(text: str) -> None:
    if not re.fullmatch(r"[^\t\n\r]+", text):
        raise InputError(f"{text!r} cannot be part of an analysis: it is empty or has a tab")


def _cut(line: str) -> Analysis:
    opening, forms, closing = leipzig.edges(line)
    *found, last = (Morpheme(form, boundary=mark or opening) for mark, form in leipzig.cut(forms))
    return *found, last._replace(closing=closing)
