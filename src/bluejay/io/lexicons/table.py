"""Lexicons in TSV, CSV, xlsx and DataFrames."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Protocol, runtime_checkable

from bluejay.data.lexeme import Sense
from bluejay.data.tag_names import names_affix, split_tags, tag_name
from bluejay.data.universal_tags import UPOS
from bluejay.io.lexicons.collector import Collector, allomorph, by_hyphens
from bluejay.io.lexicons.columns import find_header, find_layout
from bluejay.io.options import LexiconOptions
from bluejay.io.sheet import unescaped
from bluejay.io.tables import Row, Worksheet, delimited_rows, read_workbook, row_of
from bluejay.io.text_file import TextFile

_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|ERROR!|N/A)|Err:5\d\d")


@runtime_checkable
class DataFrame(Protocol):
    """A table of pandas, which is never imported."""

    def itertuples(self, index: bool) -> Iterable[Any]: ...


def read_table(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    if rows := list(delimited_rows(file)):
        _read_sheet(Worksheet(None, rows), options.lexicon_columns, found)


def read_xlsx(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    """Every sheet with the usual headings, or else the one with the most rows of several cells."""
    found.unit, sheets = "row", read_workbook(file)
    chosen = [sheet for sheet in sheets if find_header(sheet.rows)]
    if not chosen and sheets:
        chosen = [max(sheets, key=lambda sheet: sum(len(row.cells) > 1 for row in sheet.rows))]
    for sheet in sheets:
        if sheet in chosen:
            _read_sheet(sheet, options.lexicon_columns, found)
        else:
            found.skip("among the sheets, for want of the headings word and tag", sheet.name or "")


def read_frame(frame: Any, options: LexiconOptions, found: Collector) -> None:
    """Rows are counted from 1. An index of words counts as a column."""
    frame = frame if frame.index.dtype.kind in "iu" else frame.reset_index()
    records = frame.astype(object).where(frame.notna(), "").itertuples(index=False)
    rows = [row_of(number, map(_as_text, cells)) for number, cells in enumerate(records, 1)]
    is_named = any(isinstance(name, str) for name in frame.columns)
    header = row_of(0, map(str, frame.columns)) if is_named else None
    found.unit = "row"
    if rows := [row for row in rows if row.cells]:
        rows = [header, *rows] if header else rows
        _read_sheet(Worksheet("", rows), options.lexicon_columns, found, header)


def _as_text(cell: object) -> str:
    if isinstance(cell, Iterable) and not isinstance(cell, str):  # several tags
        return ", ".join(map(str, cell))
    return str(cell)


def _read_sheet(
    sheet: Worksheet, columns: str | None, found: Collector, header: Row | None = None
) -> None:
    layout = find_layout(sheet.rows, columns, found, header)
    found.notes.append(f"sheet {sheet.name!r}: {layout}" if sheet.name else str(layout))
    for row in sheet.rows[: len(sheet.rows) - len(layout.body)]:
        if row is not layout.header:
            found.skip("above the header", " ".join(row.cells), row.line)
    lone_tags = {row.cell(column) for row in layout.body for column in layout.tags}
    tags_in = cache(lambda cell: split_tags(cell, lone_tags))
    is_sheet, escaped = layout.is_sheet, layout.header is not None and sheet.name is None
    past_title, upos_at = layout.header is not None, layout.upos
    for row in layout.body:
        word = unescaped(row.cell(layout.word)) if escaped else row.cell(layout.word)
        tags = [tag for column in layout.tags for tag in tags_in(row.cell(column))]
        if layout.header and row.cells == layout.header.cells:
            continue
        if _SPREADSHEET_ERROR.fullmatch(word):
            found.skip("that the spreadsheet took for a formula", word, row.line)
            continue
        if upos_at is not None and len(tags) == 1 and row.cell(upos_at) in UPOS:
            found.kinds[tag_name(tags[0])].add(row.cell(upos_at))
        glosses = [] if layout.gloss is None else [row.cell(layout.gloss)]
        bare, kind = by_hyphens(word)
        if is_sheet:  # its words come from a corpus
            kind = "word"
        elif any(glosses) and kind != "stem":  # `gloss` needs the mark, and each sense's own tags
            found.add_lexeme("", "", [allomorph(word)], [Sense((*glosses,), (*tags,))])
        if kind != "word":
            found.add(bare, tags, row.line, kind, glosses=glosses)
            tags = [tag for tag in tags if not names_affix(tag)]
        if kind == "word" or tags:  # some tokenizers leave the hyphen on a clitic
            found.add(word, tags, row.line, glosses=glosses, spaces=past_title)
        past_title = past_title or (bool(tags or glosses) and " " not in word)
