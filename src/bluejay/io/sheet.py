"""The sheet of words for the user to tag. Once filled in, it is a lexicon."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from bluejay.data.likely_meanings import LikelyMeaning, in_one_cell
from bluejay.errors import InputError
from bluejay.io.files import PathLike, output_stream, suffix_of
from bluejay.io.text_file import TextFile

HEADER = ("word", "tag", "guess", "confidence", "occurrences")
LIKELY = "likely meaning"
"""How the heading of a column of guessed meanings starts. No lexicon is read from it."""
_FORMULA = re.compile(r"'*[=+\-@]")
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WIDTHS = (24, 14, 14, 12, 12, 60)
_OWN_WIDTHS = {"gloss": 18, f"{LIKELY}s": 36}

Cells: TypeAlias = Sequence[str | float]


class Suggestion(NamedTuple):
    """A word that is worth tagging, with the model's guess and a few of its contexts."""

    word: str
    occurrences: int
    guess: str
    confidence: float
    examples: tuple[str, ...]
    meanings: tuple[LikelyMeaning, ...] = ()


def word_rows(suggestions: Iterable[Suggestion]) -> list[Cells]:
    """A header, and a row for each word. `tag` is empty, as is `gloss` beside any meanings."""
    suggestions = list(suggestions)
    named = ("gloss", f"{LIKELY}s") * any(s.meanings for s in suggestions)

    def cells(s: Suggestion) -> Cells:
        meanings = ("", in_one_cell(s.meanings)) if named else ()
        return s.word, "", s.guess, s.confidence, s.occurrences, *meanings, *s.examples

    rows, most = [*map(cells, suggestions)], max((len(s.examples) for s in suggestions), default=0)
    header = (*HEADER, *named, *(f"example {n}" for n in range(1, most + 1)))
    return [header, *((*row, *[""] * (len(header) - len(row))) for row in rows)]


def write_table(
    rows: Sequence[Cells], path: PathLike | None, widths: Sequence[int] = _WIDTHS
) -> None:
    """Write a header and rows so that a spreadsheet takes no cell for a formula."""
    suffix = suffix_of(path or "")
    data = table_bytes(rows, suffix, widths)
    with output_stream(path, same_office_file if suffix == ".xlsx" else None) as stream:
        stream.write(data)


def table_bytes(rows: Sequence[Cells], suffix: str, widths: Sequence[int] = _WIDTHS) -> bytes:
    """The last of the columns' widths holds for all the rest."""
    if suffix == ".xlsx":
        return _workbook(rows, widths)
    if suffix == ".csv":
        return _delimited(rows, ",").encode("utf-8-sig")  # Excel knows UTF-8 only by its BOM
    return _delimited(rows, "\t").encode()


def escaped(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    """A cell of TSV or CSV without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _delimited(rows: Sequence[Cells], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def same_office_file(old: Path, new: Path) -> bool:
    """Apart from when they were made."""

    def members(path: Path) -> dict[str, tuple[int, int]]:
        with TextFile.at(path).open() as stream, zipfile.ZipFile(io.BytesIO(stream.read())) as book:
            listed = [info for info in book.infolist() if info.filename != "docProps/core.xml"]
            return {info.filename: (info.file_size, info.CRC) for info in listed}

    try:
        return members(old) == members(new)
    except zipfile.BadZipFile:
        return False


def _workbook(rows: Sequence[Cells], widths: Sequence[int]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    workbook = Workbook()
    sheet = workbook.active
    for number, row in enumerate(rows, 1):
        if NOT_IN_XML.search(str(row[0])):
            raise InputError(f"xlsx cannot hold the control character in {row[0]!r}: write TSV")
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            if isinstance(value, str):
                cell.value = NOT_IN_XML.sub(" ", value) or None
                cell.data_type, cell.number_format = "s", "@"
            else:
                cell.value = value
    for at, cell in enumerate(sheet[1]):
        cell.font = Font(bold=True)
        usual = widths[min(at, len(widths) - 1)]
        sheet.column_dimensions[cell.column_letter].width = _OWN_WIDTHS.get(cell.value, usual)
    sheet.freeze_panes = "B2"
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()
