"""Examples as a table: a row for each line, and a column for each word."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from bluejay.io.examples.example import NumberedExample, plain
from bluejay.io.sheet import Cells, table_bytes

HEADER = ("example", "text", "sentence", "speaker", "line")
_IS_HIT = attrgetter("is_hit")
_WIDTHS = (9, 20, 14, 10, 12, 18)


def table(examples: Sequence[NumberedExample], ending: str) -> bytes:
    return table_bytes(rows(examples), ending, _WIDTHS)


def rows(examples: Sequence[NumberedExample]) -> list[Cells]:
    """Every row has its example's number and reference, so that it can be filtered."""
    body: list[Cells] = [
        (number, *example.reference, name, *cells)
        for number, example in enumerate(examples, 1)
        for name, cells in _lines(example)
        if any(cells)
    ]
    width = max(map(len, body), default=0)
    header = (*HEADER, *(f"word {n}" for n in range(1, width - len(HEADER) + 1)))
    return [header, *((*row, *[""] * (width - len(row))) for row in body)]


def _lines(example: NumberedExample) -> Iterator[tuple[str, list[str]]]:
    """CSV has no styles, so rows of their own repeat what is a guess and what is a hit."""
    yield "judgement", [example.judgement]
    yield "text", [plain(example.text)]
    for name, cells in example.aligned.items():
        yield name, list(map(plain, cells))
    for name, cells in example.aligned.items():
        yield f"guessed {name}", [plain(c) if any(s.is_guess for s in c) else "" for c in cells]
    if example.aligned:
        yield "hits", [plain(s for s in cell if s.is_hit) for cell in example.aligned["morphemes"]]
    else:
        yield "hits", [plain(own) for is_hit, own in groupby(example.text, _IS_HIT) if is_hit]
    for translation in example.translations:
        yield "translation", [translation]
