"""Lexicons in TSV, CSV and xlsx."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from bluejay.io.lexicons.collector import Collector, by_hyphens
from bluejay.io.lexicons.columns import find_header, find_layout
from bluejay.io.lexicons.rows import Sheet, read_delimited, read_workbook
from bluejay.io.lexicons.tag_names import is_familiar, is_qualifier, names_affix
from bluejay.io.options import LexiconOptions
from bluejay.io.sheet import unescaped
from bluejay.io.text_file import TextFile

_NO_TAG = frozenset(["", "_", "-", "–", "—", "?", "??", "???", "n/a", "#n/a"])
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|ERROR!|N/A)|Err:5\d\d")


def read_table(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    if (sheet := read_delimited(file)).rows:
        _read_sheet(sheet, options.lexicon_columns, found)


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


def _read_sheet(sheet: Sheet, columns: str | None, found: Collector) -> None:
    layout = find_layout(sheet.rows, columns, found)
    found.notes.append(f"sheet {sheet.name!r}: {layout}" if sheet.name else str(layout))
    for row in sheet.rows[: len(sheet.rows) - len(layout.body)]:
        if row is not layout.header:
            found.skip("above the header", " ".join(row.cells), row.line)
    lone_tags = {row.cell(column) for row in layout.body for column in layout.tags}
    tags_in = cache(lambda cell: split_tags(cell, lone_tags))
    is_sheet, escaped = layout.is_sheet, layout.header is not None and sheet.name is None
    past_title = layout.header is not None
    for row in layout.body:
        word = unescaped(row.cell(layout.word)) if escaped else row.cell(layout.word)
        tags = [tag for column in layout.tags for tag in tags_in(row.cell(column))]
        if layout.header and row.cells == layout.header.cells:
            continue
        if _SPREADSHEET_ERROR.fullmatch(word):
            found.skip("that the spreadsheet took for a formula", word, row.line)
            continue
        bare, kind = by_hyphens(word)
        if is_sheet:  # its words come from a corpus
            kind = "word"
        if kind != "word":
            found.add(bare, tags, row.line, kind)
            tags = [tag for tag in tags if not names_affix(tag)]
        if kind == "word" or tags:  # some tokenizers leave the hyphen on a clitic
            found.add(word, tags, row.line, spaces=past_title)
        past_title = past_title or (bool(tags) and " " not in word)


def split_tags(cell: str, lone_tags: Collection[str]) -> Sequence[str]:
    """The tags in a cell, such as `n, v` or `NOUN VERB`. `,` and `proper noun` are one each."""
    if cell.lower() in _NO_TAG:
        return ()
    listed = [piece.strip() for piece in re.split(r"[,;|\n]", cell) if piece.strip()]
    if len(listed) > 1 and all(re.search(r"\w", p) and not is_qualifier(p) for p in listed):
        return [tag for piece in listed for tag in split_tags(piece, lone_tags)]
    pieces = re.split(r"[\s/]+", cell)
    known = all(piece in lone_tags or is_familiar(piece) for piece in pieces)
    codes = all(piece.isupper() and len(piece) <= 5 for piece in pieces)
    return pieces if known and all(pieces) and (codes or not is_familiar(cell)) else [cell]
