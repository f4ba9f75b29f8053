"""Adding tags to a Toolbox file, on lines of their own."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from bluejay.io.interlinear.columns import WIDTHS, Line, Width, columns_of
from bluejay.io.interlinear.lines import Lines
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_tags import NewTag
from bluejay.io.interlinear.phrase import AnalysedWord
from bluejay.io.interlinear.toolbox_markers import OWN_MARKER, Bundle, Markers

_NO_TAG = "_"


class Place(NamedTuple):
    """Where the tags of some words go."""

    bundle: Bundle
    lines: Lines


def with_tags(
    original: Original,
    markers: Markers,
    places: Sequence[Place],
    tags: Mapping[AnalysedWord, NewTag],
) -> bytes:
    """Each bundle with a new tag gets a line of our own, below its aligned lines."""
    stored = original.data.splitlines(keepends=True)
    starts = [0, 0, *accumulate(map(len, stored))]  # by line number
    newline = re.search(rb"\r\n|\r|\n|\Z", original.data)[0].decode() or "\n"  # type: ignore[index]
    width = _usual_width(places, markers)

    def end_of(line: Line) -> int:
        return starts[line.last_number] + len(stored[line.last_number - 1].rstrip(b"\r\n"))

    edits = []
    for bundle, lines in places:
        old, words = bundle.get(OWN_MARKER), lines.words
        if not any(word in tags for word in words):
            continue
        if any(role == "own_cell" for role, _ in lines.unplaced):
            continue  # the line holds a person's tags, and we cannot tell of which words
        if old and any(old.number < line.number < old.last_number for line in bundle.values()):
            continue  # it is in several pieces, with other lines between them
        cells = [str(tags.get(word, word.own_cell)) for word in words]
        upper = lines.text if lines.text.tokens else Line("", " ".join(w.form for w in words), ())
        text = f"\\{OWN_MARKER} " + _in_columns(cells, columns_of(upper, width), width)
        if old:
            edits.append(Edit(starts[old.number], end_of(old), text))
        else:
            _, block = next(groupby(bundle.values(), lambda line: line.marker in markers.aligned))
            end = end_of(list(block)[-1])
            edits.append(Edit(end, end, newline + text))
    return original.edited(edits)


def _usual_width(places: Sequence[Place], markers: Markers) -> Width:
    """How this file measures its columns."""
    votes = Counter(
        width
        for bundle, lines in places[:500]
        for marker, line in bundle.items()
        if marker in markers.aligned
        for width in WIDTHS
        if set(columns_of(lines.text, width)) <= set(columns_of(line, width))
    )
    return max(WIDTHS, key=votes.__getitem__)


def _in_columns(cells: Sequence[str], columns: Sequence[int], width: Width) -> str:
    """A cell that is too long pushes the next ones to the right."""
    text, used = "", 0
    for cell, column in zip(cells, columns, strict=False):
        piece = " " * max(column - used, bool(text)) + ("_".join(cell.split()) or _NO_TAG)
        text, used = text + piece, used + width(piece)
    return text
