"""A line of interlinear text, and what its layout says of the cells under each word.

Toolbox counts columns in bytes or in characters. Editors and changes of encoding often spoil them.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple, TypeAlias

from bluejay.data.leipzig import BOUNDARIES

Layout: TypeAlias = list[range]
"""For each cell of a line, the cells of another line that stand under it."""
Width: TypeAlias = Callable[[str], int]

_PIECE = re.compile(r"\S+\s*")
_PADDING = re.compile(r"^\s|\S(?:\s\s|\t)\s*\S")


class Line(NamedTuple):
    """The cells of one tier. In Toolbox it is a field, which may go on over several lines."""

    marker: str
    text: str
    """As it was typed. Empty if the cells have no columns."""
    tokens: Sequence[str]
    number: int = 0
    last_number: int = 0

    @property
    def is_padded(self) -> bool:
        return bool(_PADDING.search(self.text))


def width_in_bytes(text: str) -> int:
    return len(text.encode())


def width_on_screen(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)


WIDTHS: tuple[Width, ...] = (len, width_in_bytes, width_on_screen)


def pieces_of(line: Line) -> list[str]:
    """Its cells, each with the spaces after it."""
    return _PIECE.findall(line.text)


def columns_of(line: Line, width: Width) -> list[int]:
    indent = len(line.text) - len(line.text.lstrip())
    return list(accumulate(map(width, pieces_of(line)), initial=indent))[:-1]


def is_joined(cells: Sequence[str], at: int) -> bool:
    """Whether a hyphen or the like ties this cell to the one before."""
    return 0 < at < len(cells) and any(
        mark and mark in BOUNDARIES for mark in (cells[at][:1], cells[at - 1][-1:])
    )


def hyphenated(cells: Sequence[str], mark: str = "-") -> str:
    """The cells of one word, with a mark between those that bring none."""
    cells = list(filter(None, cells))
    parts = (mark * (at > 0 and not is_joined(cells, at)) + cell for at, cell in enumerate(cells))
    return re.sub(r"-([-=])|(=)-", r"\1\2", "".join(parts)) if cells[1:] else "".join(cells)


def by_hyphens(cells: Sequence[str]) -> Layout:
    """The morphemes of each word, in a line such as `na- bit soba -ni`."""
    starts = [at for at in range(len(cells)) if not is_joined(cells, at)]
    return list(map(range, starts, [*starts[1:], len(cells)]))


def by_tabs(upper: Line, lower: Line) -> Line:
    """The lower line cut at its tabs, if that gives each of the upper's cells one, even empty."""
    cells = [cell.strip() for cell in lower.text.rstrip().split("\t")]
    if cells[1:] and len(cells) == len(upper.tokens) == len(upper.text.strip().split("\t")):
        return lower._replace(text="", tokens=cells)
    return lower


def by_columns(upper: Line, lower: Line) -> Iterator[Layout]:
    """Each way of counting by which the cells under a word begin in its column."""
    for above, below in _countings(upper, lower):
        starts = [bisect_left(below, column) for column in above]
        layout = list(map(range, starts, [*starts[1:], len(below)]))
        if not starts[0] and all(
            below[cells.start] == column
            for cells, column in zip(layout, above, strict=True)
            if cells
        ):
            yield layout


def shared_columns(upper: Line, lower: Line) -> set[tuple[int, int]]:
    """The pairs of cells that begin in one column, where padding shows that columns are meant."""
    if not (upper.is_padded or lower.is_padded):
        return set()

    def pairs(above: list[int], below: list[int]) -> set[tuple[int, int]]:
        places = {column: at for at, column in enumerate(below)}
        return {(at, places[column]) for at, column in enumerate(above) if column in places}

    found = max((pairs(*both) for both in _countings(upper, lower)), key=len, default=set())
    # Every line begins at the margin.
    return found if any(at == 1 for at, _ in found) else found - {(0, 0)}


def fits(upper: Line, lower: Line) -> bool:
    """Whether by its layout the lower line has something for each cell of the upper."""
    sizes = len(lower.tokens), len(by_hyphens(lower.tokens))
    return len(upper.tokens) in sizes or any(map(all, by_columns(upper, lower)))


def is_spaced_once(line: Line, cells: range) -> bool:
    """Whether these cells follow each other as the words of one gloss do, with no padding."""
    pieces = pieces_of(line)
    return all(
        len(pieces[before]) == len(line.tokens[before]) + 1 or is_joined(line.tokens, at)
        for before, at in pairwise(cells)
    )


def _countings(upper: Line, lower: Line) -> Iterator[tuple[list[int], list[int]]]:
    """Toolbox counts from the end of the marker, and people from the start of the line."""
    if not (upper.text.strip() and lower.text.strip()):
        return
    widths = WIDTHS[:1] if upper.text.isascii() and lower.text.isascii() else WIDTHS
    for shift, width in product(dict.fromkeys([0, len(lower.marker) - len(upper.marker)]), widths):
        yield columns_of(upper, width), [column + shift for column in columns_of(lower, width)]
