"""The geometry of the matrices and of the training curve."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bluejay.report.tally import Pair

MOST_TAGS = 50
CURVE_WIDTH, CURVE_HEIGHT, CURVE_POINTS = 560, 170, 500


class Cell(NamedTuple):
    column: str
    words: int
    share: float
    """Of its row."""
    agrees: bool


class Matrix(NamedTuple):
    columns: list[str]
    rows: dict[str, list[Cell]]
    complete: bool


def matrix(counts: Counter[Pair], order: Sequence[str], agreeing: Collection[Pair] = ()) -> Matrix:
    """The commonest rows and columns. Those named in `order` come first, and in that order."""
    row_totals, column_totals = Counter[str](), Counter[str]()
    for (row, column), count in counts.items():
        row_totals[row] += count
        column_totals[column] += count
    ranks = {tag: rank for rank, tag in enumerate(order)}
    rows, columns = (
        sorted(dict(totals.most_common(MOST_TAGS)), key=lambda tag: ranks.get(tag, len(ranks)))
        for totals in (row_totals, column_totals)
    )
    cells = {
        row: [
            Cell(tag, counts[row, tag], counts[row, tag] / row_totals[row], (row, tag) in agreeing)
            for tag in columns
        ]
        for row in rows
    }
    return Matrix(columns, cells, max(len(row_totals), len(column_totals)) <= MOST_TAGS)


class Curve(NamedTuple):
    title: str
    points: str
    """For an SVG polyline."""
    lowest: float
    highest: float
    iterations: int


def curve(title: str, values: Sequence[float]) -> Curve | None:
    """A line through the values, if there are enough to draw one."""
    finite = [(at, value) for at, value in enumerate(values) if math.isfinite(value)]
    if len(finite) < 2:
        return None
    lowest, highest = min(value for _, value in finite), max(value for _, value in finite)
    last, height = len(values) - 1, highest - lowest or 1
    points = " ".join(
        f"{CURVE_WIDTH * at / last:.1f},{CURVE_HEIGHT * (highest - value) / height:.1f}"
        for at, value in [*finite[: -1 : len(finite) // CURVE_POINTS + 1], finite[-1]]
    )
    return Curve(title, points, lowest, highest, last)
