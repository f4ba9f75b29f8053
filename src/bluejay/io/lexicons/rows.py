"""The rows of a TSV, CSV or xlsx file, however it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from bluejay.data.spelling import compose
from bluejay.errors import InputError
from bluejay.io import limits
from bluejay.io.text_file import TextFile

ZIP_SIGNATURE = b"PK\x03\x04"
_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES = 500
_XLSX_COLUMNS = 256


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped and in NFC. At least one is filled."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    name: str | None
    """None for TSV and CSV."""
    rows: list[Row]


def is_workbook(file: TextFile) -> bool:
    return file.start(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE


def read_delimited(file: TextFile) -> Sheet:
    text = "".join(block.text for block in file.blocks())
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = _guess_delimiter(text)
    rows = (_row(line, cells) for line, cells in _records(text, delimiter, file))
    return Sheet(None, [row for row in rows if row.cells])


def _row(line: int, cells: Sequence[str]) -> Row:
    stripped = [compose(cell.strip()) for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return Row(line, stripped)


def _guess_delimiter(text: str) -> str:
    """The mark that cuts the most lines into the same number of cells, or else a space."""
    lines = list(islice((line for line in io.StringIO(text) if line.strip()), _SAMPLE_LINES))
    lines = [re.sub(r'(?<![^\t;,|])"(?:[^"\t]|"")*+"', "x", line) for line in lines]
    counts = {mark: Counter(line.count(mark) for line in lines) for mark in _DELIMITERS}
    for widths in counts.values():
        del widths[0]
    if 2 * counts["\t"].total() >= len(lines):
        return "\t"
    # A tie goes against the marks of glosses, which have a space after them.
    marks = sorted(_DELIMITERS, key=lambda mark: all(f"{mark} " in line for line in lines[1:]))
    best = max(marks, key=lambda mark: max(counts[mark].values(), default=0))
    spaced = sum(len(line.split()) > 1 for line in lines)
    return best if 2 * counts[best].total() >= spaced else " "


def _records(text: str, delimiter: str, file: TextFile) -> list[tuple[int, list[str]]]:
    lines = enumerate(text.split("\n"), 1)
    if delimiter == " ":
        return [(number, line.split()) for number, line in lines]
    records, line = [], 1
    padded = re.sub(rf'" +(?=[{re.escape(delimiter)}\n])', '"', text)
    reader = csv.reader(
        io.StringIO(padded), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    try:
        for cells in reader:
            if any(_swallows_rows(cell, delimiter) for cell in cells):
                raise csv.Error
            records.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        if delimiter == "\t":  # scripts write TSV without quoting, so that " is just a word
            return [(number, text.split("\t")) for number, text in lines]
        raise file.error(line, 'a cell opens with " and does not close with it') from None
    return records


def _swallows_rows(cell: str, delimiter: str) -> bool:
    """Whether the quotes around a cell are really two words in different rows."""
    return "\n" in cell and (cell.startswith(delimiter) or (delimiter == "\t" and "\t" in cell))


def read_workbook(file: TextFile) -> list[Sheet]:
    """The sheets that are visible and not empty."""
    from openpyxl import load_workbook

    try:
        with file.path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in zipfile.ZipFile(stream).filelist) > limits.XLSX_BYTES:
                cause = f"the workbook unpacks to over {limits.XLSX_BYTES // 10**6} MB"
                raise InputError(f"{file.name}: {cause}; save its sheet as CSV")
            workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            sheets = [Sheet(sheet.title, list(_sheet_rows(sheet, file))) for sheet in visible]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets every kind of error through
        cause = "this is not an xlsx workbook, or it is damaged; save it as xlsx or CSV"
        raise InputError(f"{file.name}: {cause}") from error
    return [sheet for sheet in sheets if sheet.rows]


def _sheet_rows(sheet: Any, file: TextFile) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a size of one cell
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > limits.XLSX_ROWS:
            raise InputError(f"{file.name}: a sheet has over {limits.XLSX_ROWS:,} rows")
        cells = ["" if value is None else str(value) for value in values[:_XLSX_COLUMNS]]
        if (row := _row(number, cells)).cells:
            yield row
