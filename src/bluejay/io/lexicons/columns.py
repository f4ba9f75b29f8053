"""Finding a table's header, and its columns of words and tags."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from bluejay.errors import UsageError
from bluejay.io.lexicons.collector import Collector
from bluejay.io.lexicons.rows import Row
from bluejay.io.lexicons.tag_names import is_familiar, words_of

# The best first, each as its letters alone.
_WORD_NAMES = (
    "word words wordform form forms token headword lexeme lexemeform citationform entry lx "
    "vernacular orthography lemma term mot forme palabra palavra forma lema wort kata kelime "
    "sozcuk слово"
)
_TAG_NAMES = (
    "tag tags pos postag partofspeech partsofspeech upos xpos ps wordclass lexicalcategory "
    "grammaticalcategory grammaticalinfo gramcat category cat class categorie "
    "categoriegrammaticale nature categoria categoriagramatical clase classe classegramatical "
    "wortart kelaskata tur частьречи"
)
_WORD_HEADINGS, _TAG_HEADINGS = _WORD_NAMES.split(), _TAG_NAMES.split()
_UNMISTAKABLE = frozenset(_TAG_HEADINGS[: _TAG_HEADINGS.index("gramcat")])
_HEADER_ROWS = 30
_SAMPLE_ROWS = 1000
_HINT = "name the word's and the tag's, as in --lexicon-columns 1,3"


class Layout(NamedTuple):
    word: int
    tags: tuple[int, ...]
    header: Row | None
    body: Sequence[Row]

    @property
    def is_sheet(self) -> bool:
        """Whether `bluejay suggest` wrote the table."""
        return self.header is not None and "guess" in map(_letters, self.header.cells)

    def __str__(self) -> str:
        def name(column: int) -> str:
            heading = self.header.cell(column) if self.header else ""
            return f"{column + 1} ({heading[:40]!r})" if heading else str(column + 1)

        tags = " and ".join(map(name, self.tags))
        return f"words from column {name(self.word)}, tags from column {tags}"


def find_layout(rows: Sequence[Row], columns: str | None, found: Collector) -> Layout:
    if columns:
        return _chosen_layout(rows, columns, found)
    header = find_header(rows) or _unfamiliar_header(rows)
    body = _below(header, rows)
    headings = [_letters(cell) for cell in header.cells] if header else []
    word, tag = _first_of(_WORD_HEADINGS, headings), _first_of(_TAG_HEADINGS, headings)
    if tag is None and "guess" in headings and header:
        raise found.error(header.line, "the sheet has lost its column named tag")
    sample = [row for row in body[:: len(body) // _SAMPLE_ROWS + 1] if len(row.cells) > 1]
    by_column = _filled_columns(sample or body[:_SAMPLE_ROWS])
    if tag is None:
        tags = _tag_columns(by_column, word, rows[0].line, found)
    else:  # such as "POS 1" and "POS 2"
        tags = tuple(at for at, heading in enumerate(headings) if heading == headings[tag])
    if word is None:
        word = next((at for at in by_column if at not in tags), 0)
    return Layout(word, tags, header, body)


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row near the top that has the usual headings."""
    top = [row for row in rows[:_HEADER_ROWS] if len(row.cells) > 1]
    for row in top:
        headings = set(map(_letters, row.cells))
        if headings & set(_WORD_HEADINGS) and headings & {*_TAG_HEADINGS, "guess"}:
            return None if _is_entry(row) else row  # such as the word "word", glossed "class"
    for row in top:
        if _is_entry(row):
            break
        if set(map(_letters, row.cells[1:])) & _UNMISTAKABLE:
            return row
    return None


def _is_entry(row: Row) -> bool:
    """Whether the row has a tag. Headings such as Number and Name look like tags, though."""
    names = ("number", "name", "n", "num", "nom", "nombre", "nome", "numero", "pos", "article")
    return any(_letters(c) not in ("", *names) and is_familiar(c) for c in row.cells[1:2])


def _unfamiliar_header(rows: Sequence[Row]) -> Row | None:
    """A first row that has a heading or capitals where familiar tags and small letters follow."""
    wide = [row for row in rows[:_SAMPLE_ROWS] if len(row.cells) > 1]
    if len(wide) < 2 or any(map(is_familiar, wide[0].cells)):
        return None
    first, *rest = wide
    tagged = sum(any(map(is_familiar, row.cells)) for row in rest) > 0.8 * len(rest)
    titled = all(cell[:1].isupper() for cell in first.cells if cell[:1].isalpha())
    small = sum(row.cells[0][:1].isupper() for row in rest) < len(rest) / 2
    named = _letters(first.cells[0]) in _WORD_HEADINGS
    repeated = any(first.cells[1] == row.cells[1] for row in rest)
    return first if tagged and not repeated and (named or (titled and small)) else None


def _chosen_layout(rows: Sequence[Row], columns: str, found: Collector) -> Layout:
    choices = [choice.strip() for choice in columns.split(",")]
    if len(choices) < 2 or not all(choices) or any(c.isdecimal() and not int(c) for c in choices):
        raise UsageError(f"{columns!r} does not give two columns, counted from 1: {_HINT}")
    names = {_spelling(choice) for choice in choices if not choice.isdecimal()}
    if names:
        named = (row for row in rows[:_HEADER_ROWS] if names <= set(map(_spelling, row.cells)))
        if (header := next(named, None)) is None:
            closest = find_header(rows) or rows[0]
            cause = f"the columns {columns!r} are not among {[c[:20] for c in closest.cells[:12]]}"
            raise found.error(closest.line, cause)
    else:
        header = find_header(rows) or _unfamiliar_header(rows)
    headings = [_spelling(cell) for cell in header.cells] if header else []
    word, *tags = (int(c) - 1 if c.isdecimal() else headings.index(_spelling(c)) for c in choices)
    return Layout(word, tuple(tags), header, _below(header, rows))


def _filled_columns(rows: Sequence[Row]) -> dict[int, list[str]]:
    """The filled cells of each column, other than a first column that numbers the rows."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for at, cell in enumerate(row.cells):
            if cell:
                columns.setdefault(at, []).append(cell)
    filled = sorted(columns.items())
    if len(filled) > 2 and all(map(str.isdecimal, filled[0][1])):
        del filled[0]
    return dict(filled)


def _tag_columns(
    columns: dict[int, list[str]], word: int | None, line: int, found: Collector
) -> tuple[int, ...]:
    others = {at: cells for at, cells in columns.items() if at != word}
    if len(columns) < 2:
        raise found.error(line, "a lexicon needs a column of words and a column of tags")
    shares = {at: sum(map(_starts_with_tag, c)) / len(c) for at, c in others.items()}
    best = max(reversed(others), key=lambda at: round(shares[at] * len(others[at])))
    if shares[best] > 0.5 and (best != min(columns) or len(set(others[best])) < len(others[best])):
        familiar = [at for at in others if shares[at] > 0.5 and at != min(columns)]
        first = best if best == min(columns) else familiar[0]
        return (first, *(at for at in familiar if at > first and shares[at] == 1))
    if word is None:
        del others[min(columns)]
    first = min(others)
    if all(set(cells) <= set(others[first]) for cells in others.values()):
        return tuple(others)
    repeating = [at for at, cells in others.items() if 1 < len(set(cells)) <= len(cells) / 2]
    if len(repeating) != 1:
        raise found.error(line, f"cannot tell which column holds the tags; {_HINT}")
    return (repeating[0],)


def _starts_with_tag(cell: str) -> bool:
    return is_familiar(cell) or is_familiar(regex.split(r"[,;|/ ]", cell, maxsplit=1)[0])


def _below(header: Row | None, rows: Sequence[Row]) -> Sequence[Row]:
    return [row for row in rows if row.line > header.line] if header else rows


def _first_of(wanted: Sequence[str], headings: Sequence[str]) -> int | None:
    return next((headings.index(heading) for heading in wanted if heading in headings), None)


def _letters(heading: str) -> str:
    """A heading's letters, without a remark in brackets."""
    return "".join(words_of(heading.partition("(")[0]))


def _spelling(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())
