"""The one reader of tables: TSV, CSV and xlsx, however they were saved."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, islice, repeat
from operator import is_not
from typing import Any, NamedTuple

from bluejay.data.spelling import compose
from bluejay.errors import InputError
from bluejay.io import limits
from bluejay.io.text_file import TextFile

ZIP_SIGNATURE = b"PK\x03\x04"
_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 500, 1 << 18
_XLSX_COLUMNS = 256
_XLSX_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr=["'](\d+))?""")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped and in NFC. At least one is filled."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Worksheet(NamedTuple):
    name: str | None
    """None for TSV and CSV."""
    rows: list[Row]


def is_workbook(file: TextFile) -> bool:
    return file.start(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE


def read_sheets(file: TextFile) -> list[Worksheet]:
    """The sheets of a workbook, or the one of TSV or CSV, apart from empty ones."""
    sheets = (
        read_workbook(file) if is_workbook(file) else [Worksheet(None, list(delimited_rows(file)))]
    )
    return [sheet for sheet in sheets if sheet.rows]


def delimited_rows(
    file: TextFile, delimiter: str | None = None, padding: str | None = None
) -> Iterator[Row]:
    """The rows that are not empty, in constant memory. The delimiter is guessed by default.

    Cells are stripped of the characters in `padding`, or by default of all white space.
    """
    head = file.head(_SAMPLE_CHARACTERS)
    declared = _DECLARED_DELIMITER.match(head)
    delimiter = declared[1] if declared else delimiter or _guess_delimiter(head)
    records: Iterator[tuple[int, list[str]]]
    if delimiter == " ":
        records = ((line, text.split()) for line, text in file.lines())
    elif delimiter == "\t" and not has_quoted_cells(file):
        records = ((line, text.split("\t")) for line, text in file.lines())
    else:
        records = _csv_records(file, delimiter)
    rows = (row for line, cells in records if (row := row_of(line, cells, padding)).cells)
    return islice(rows, 1 if declared else 0, None)


def row_of(line: int, cells: Iterable[str], padding: str | None = None) -> Row:
    stripped = [compose(cell.strip(padding)) for cell in cells]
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


def has_quoted_cells(file: TextFile) -> bool:
    """Spreadsheets quote the cells of TSV. Scripts do not, so that " is just a word."""
    if not any('"' in block.text for block in file.blocks()):
        return False
    try:
        deque(_csv_records(file, "\t"), 0)
    except InputError:
        return False
    return True


def _csv_records(file: TextFile, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    padding = re.compile(rf'" +(?=[{re.escape(delimiter)}\n])')
    lines = chain.from_iterable(io.StringIO(padding.sub('"', text)) for text, _ in file.blocks())
    reader, line = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > line and any(_swallows_rows(cell, delimiter) for cell in cells):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error) and reader.line_num == line:
            cause = f"a cell is over {csv.field_size_limit():,} characters long"
            raise file.error(line, cause) from None
        raise file.error(line, 'a cell opens with " and does not close with it') from None


def _swallows_rows(cell: str, delimiter: str) -> bool:
    """Whether the quotes around a cell are really two words in different rows."""
    return "\n" in cell and (cell.startswith(delimiter) or (delimiter == "\t" and "\t" in cell))


def read_workbook(file: TextFile) -> list[Worksheet]:
    """The sheets that are visible and not empty."""
    from openpyxl import load_workbook

    try:
        with file.open() as packed, warnings.catch_warnings(action="ignore"):
            stream = packed if packed.seekable() else io.BytesIO(packed.read())
            _check_size(zipfile.ZipFile(stream), file)
            workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            sheets = [Worksheet(sheet.title, list(_sheet_rows(sheet))) for sheet in visible]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets every kind of error through
        cause = "this is not an xlsx workbook, or it is damaged; save it as xlsx or CSV"
        raise InputError(f"{file.name}: {cause}") from error
    return [sheet for sheet in sheets if sheet.rows]


def _check_size(archive: zipfile.ZipFile, file: TextFile) -> None:
    """Go by the bytes, since openpyxl takes many seconds to reach a limit."""
    if sum(part.file_size for part in archive.filelist) > limits.XLSX_BYTES:
        cause = f"the workbook unpacks to over {limits.XLSX_BYTES // 10**6} MB"
        raise InputError(f"{file.name}: {cause}; save its sheet as CSV")
    for part in archive.filelist:
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile  # xlsx has no other, and zipfile unpacks those without bound
        with archive.open(part) as content:
            numbers = _XLSX_ROW.findall(content.read(part.file_size))
        if max(len(numbers), max(map(float, filter(None, numbers)), default=0)) > limits.XLSX_ROWS:
            raise InputError(f"{file.name}: a sheet has over {limits.XLSX_ROWS:,} rows")


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape  # Excel writes a carriage return as _x000D_

    sheet.reset_dimensions()  # some programs declare a size of one cell
    far: dict[int, None] = {}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > limits.XLSX_ROWS:  # a row's number was spelled in some other way
            raise ValueError(number)
        if len(values) > _XLSX_COLUMNS:  # a stray cell far to the right must not widen each row
            beyond = values[_XLSX_COLUMNS:]
            far |= dict.fromkeys(compress(count(), map(is_not, beyond, repeat(None))))
            values = [
                *values[:_XLSX_COLUMNS],
                *(beyond[at] if at < len(beyond) else None for at in far),
            ]
        cells = ["" if value is None else unescape(str(value)) for value in values]
        if (row := row_of(number, cells)).cells:
            yield row
