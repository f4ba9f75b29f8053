"""Adding labels to CLDF's examples: in the standard columns where that is safe, or else in ours."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import accumulate, chain, pairwise, zip_longest
from typing import NamedTuple

from bluejay.data.matching import letters
from bluejay.data.morphemes import FIELDS, GAP
from bluejay.io.interlinear.fitting import (
    Cells,
    Speller,
    as_one_cell,
    corrected,
    fitted,
    with_marks,
)
from bluejay.io.interlinear.labels import Change, Labels
from bluejay.io.interlinear.lines import Lines
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_cells import NAMES, RECORD, own_cells, record_of
from bluejay.io.interlinear.own_lines import own_rows, with_old_checks
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase
from bluejay.io.sheet import escaped
from bluejay.io.tables import has_quoted_cells
from bluejay.io.text_file import BOM, TextFile

SEPARATOR = re.compile(r"\t|\\t")  # many data sets spell the tab with a backslash
OWN_COLUMNS = (*NAMES.values(), RECORD)


class Table(NamedTuple):
    file: TextFile
    line: int
    """That of its header."""
    delimiter: str
    header: Sequence[str]
    columns: Mapping[str, str]
    """By key, those of its columns that we may fill or add."""
    others: Mapping[str, str]
    """Those of tags and lemmas, where we only correct."""


class Example(NamedTuple):
    record: Mapping[str, str]
    lines: Lines


def cells_of(text: str) -> list[str]:
    """Empty ones count, at the ends too."""
    return [c.strip() for c in SEPARATOR.split(text)] if SEPARATOR.search(text) else text.split()


def bare_file(phrases: Sequence[Phrase]) -> str:
    ids = [re.sub(r"[^a-zA-Z0-9_-]", "_", phrase.ref) for phrase in phrases]
    records = []
    for at, phrase in enumerate(phrases):
        text = " ".join("_".join(word.form.split()) for word in phrase.words)
        record = {"ID": ids[at], "Language_ID": "und", "Primary_Text": text}
        record |= dict.fromkeys(["Analyzed_Word", "Gloss", "Translated_Text"], "")
        for number, (name, own) in enumerate(phrase.translations):
            record[f"Translation_{name}" if number else "Translated_Text"] = own
        more = {"Speaker_ID": phrase.speaker, "Grammaticality_Judgement": phrase.judgement}
        more["Comment"] = " ".join(note for _, note in phrase.notes)
        records.append(record | {name: cell for name, cell in more.items() if cell})
    for number, record in enumerate(records if len(set(ids)) < len(ids) else (), 1):
        record["ID"] = str(number)
    header = list(dict.fromkeys(name for record in records for name in record))
    rows = [header, *([escaped(record.get(name, "")) for name in header] for record in records)]
    # Excel knows UTF-8 only by its BOM.
    return BOM + "".join(_row(row, ",") + "\n" for row in rows)


def copy(
    table: Table,
    examples: Mapping[int, Example],
    changes: Mapping[AnalysedWord, Change],
    apart: Set[AnalysedWord],
) -> bytes:
    """A row keeps its bytes, unless one of the cells that it has is changed."""
    original = Original.of(table.file)
    has_tabs = table.delimiter != "\t" and b"\\t" not in original.data
    new = {
        line: _new_cells(example, table, "\t" if has_tabs else "\\t", changes, apart)
        for line, example in examples.items()
        if any(word in changes for word in example.lines.words)
    }
    filled = {name for cells in new.values() for name in cells if cells[name]} - {*table.header}
    added = [name for name in (*table.columns.values(), *OWN_COLUMNS) if name in filled]
    is_quoted = table.delimiter != "\t" or has_quoted_cells(table.file)
    spell = partial(_row, delimiter=table.delimiter) if is_quoted else "\t".join
    rows, edits = list(_stored_rows(original, table, is_quoted)), []
    header = rows[0][3]
    for line, start, end, row in rows:
        cells = dict(zip(added, added, strict=True)) if row == header else new.get(line, {})
        old = row + [""] * (len(header) - len(row))
        changed = [cells.get(name, cell) for name, cell in zip_longest(table.header, old)]
        changed[len(header) : len(header)] = [cells.get(name, "") for name in added]
        if changed[: len(row)] != row:
            edits.append(Edit(start, end, spell(changed)))
        elif any(row) and (added or any(changed[len(row) :])):
            edits.append(Edit(end, end, spell(["", *changed[len(row) :]])))
    return original.edited(edits)


def _stored_rows(
    original: Original, table: Table, is_quoted: bool
) -> Iterator[tuple[int, int, int, list[str]]]:
    """From the header on: each row's line, the range of its bytes, and its cells."""
    stored = original.data.splitlines(keepends=True)
    starts, line = [0, 0, *accumulate(map(len, stored))], table.line
    reader = csv.reader(
        (own.decode() for own in stored[line - 1 :]),
        delimiter=table.delimiter,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    for row in reader:
        last = table.line + reader.line_num - 1
        yield line, starts[line], starts[last] + len(stored[last - 1].rstrip(b"\r\n")), row
        line = last + 1


def _new_cells(
    example: Example,
    table: Table,
    tab: str,
    changes: Mapping[AnalysedWord, Change],
    apart: Set[AnalysedWord],
) -> dict[str, str]:
    """By column."""
    words, columns = example.lines.words, {**table.columns, **table.others}
    old = {key: cells_of(example.record.get(name, "")) for key, name in columns.items()}
    is_even = all(len(old[key]) == len(words) or not any(old[key]) for key in table.columns)
    # Otherwise it may have a cell for each morpheme, and there we only correct.
    sizes = [1 if is_even else len(word.morphemes) for word in words]
    gaps = [GAP if letters(word.form) else word.form for word in words]
    old |= {key: gaps for key in table.columns if is_even and not any(old[key])}
    spans = list(pairwise(accumulate(sizes, initial=0)))
    grid: dict[str, list[Sequence[str]]] = {
        key: [row[start:end] for start, end in spans]
        for key, row in old.items()
        if len(row) == sum(sizes)
    }
    is_safe = table.columns.keys() <= grid.keys() and not example.lines.unplaced
    spell = as_one_cell if is_even else partial(with_marks, gap=GAP)
    cells, touched = [], set()
    for at, word in enumerate(words):
        if change := changes.get(word):
            shown = change.shown
            if is_safe and word not in apart and (is_even or change.corrects):
                before = {key: row[at] for key, row in grid.items()}
                after, shown = _fitted(change, before, table, spell)
                for key in (key for key in after if after[key] != before[key]):
                    grid[key][at] = [cell or GAP for cell in after[key] or [""]]
                    touched.add(key)
        cells.append(own_cells(change.new, shown) if change else word.own)
    rows = {NAMES[key]: row for key, row in own_rows(cells).items()}
    rows |= {columns[key]: list(chain.from_iterable(grid[key])) for key in touched}
    found = {name: tab.join(row) for name, row in rows.items()} | {
        RECORD: record_of(words, with_old_checks(example.lines, cells))
    }
    return dict.fromkeys(OWN_COLUMNS, "") | {name: escaped(cell) for name, cell in found.items()}


def _fitted(change: Change, old: Cells, table: Table, spell: Speller) -> tuple[Cells, Labels]:
    """A word's cell in a column may be of the word, or a line of its morphemes."""
    shown, cells = change.shown, dict(old)
    for field in FIELDS if change.corrects else ():
        if field in old:
            cells[field], shown = corrected(change, shown, field, old[field], True)
    had = {field for morpheme in shown.morphemes for field in morpheme.filled}
    lines = {key: own for key, own in cells.items() if key in table.columns or key in had}
    new, shown = fitted(change._replace(shown=shown), lines, spell)
    return {**cells, **new}, shown


def _row(cells: Sequence[str], delimiter: str) -> str:
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerow(cells)
    return text.getvalue().removesuffix("\r\n")
