"""Hits counted by one layer or by two, with a person's labels and guesses apart."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast, get_args

import numpy as np

from bluejay.data.arrays import Ints, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.provenance import GIVEN, GUESSED, UNKNOWN
from bluejay.data.search.finding import Matches
from bluejay.data.search.layers import Place, SearchedText, layer_named
from bluejay.data.spelling import compose, fold_case
from bluejay.errors import UsageError, some_of

MOST_CELLS, MOST_COLUMNS = 1_000_000, 4_000
"""Of a whole table, as a spreadsheet has it."""
LISTED_FORMS = 50
PLACE_TITLES: dict[Place, str] = {
    "word": "",
    "head": " of its head",
    "before": " of the word before",
    "after": " of the word after",
}
_ALPHABETICAL = ("grammar", "glosses", "feature")
_SIDES = ("before", "after", "root")


class Count(NamedTuple):
    checked: int = 0
    """Hits for which every cell that the search and the count used is a person's."""
    guessed: int = 0
    blank: int = 0
    """Hits for which one of those cells is still empty."""

    @classmethod
    def of(cls, status: Ints) -> "Count":
        counts = np.bincount(status, minlength=3).tolist()
        return cls(counts[GIVEN], counts[GUESSED], counts[UNKNOWN])

    @property
    def total(self) -> int:
        return sum(self)


class Axis(NamedTuple):
    layer: str
    place: Place = "word"

    @classmethod
    def named(cls, name: str) -> "Axis":
        """Such as `tag`, or `head.tag`."""
        place, _, layer = name.partition(".")
        axis = cls(layer, cast(Place, place)) if layer and place in get_args(Place) else cls(name)
        layer_named(axis.layer)
        return axis

    @property
    def title(self) -> str:
        return layer_named(self.layer).title + PLACE_TITLES[self.place]


class Crosstab:
    """Counted by a layer of morphemes, a hit stands under each morpheme that met a condition,
    or under all of its morphemes if none did. With one axis, the only column is blank.
    """

    def __init__(self, matches: Matches, axes: Sequence[Axis]) -> None:
        self.axes = axes
        layers = matches.layers | {axis.layer for axis in axes}
        starred = matches.searched.starred[matches.words] & ("judgement" not in layers)
        self.starred = int(starred.sum())
        """How many hits are left out, since their sentences are judged unacceptable."""
        self._matches = replace(matches.take(~starred), layers=layers)
        hits, status, values = _entries(self._matches, axes)
        values += [Column.filled(len(hits))] * (len(axes) == 1)
        self.rows, rows = _sorted(values[0], axes[0].layer)
        self.columns, columns = _sorted(values[1], axes[-1].layer)
        cells = rows.astype(np.int64) * len(self.columns) + columns
        # A word counts once in a cell, by the best of its morphemes there.
        order = np.lexsort((-status, hits, cells))
        is_first = (np.diff(cells[order], prepend=-1) | np.diff(hits[order], prepend=-1)) != 0
        order = order[is_first]
        self._cells, self._hits, self._status = cells[order], hits[order], status[order]

    def count(self, row: str, column: str = BLANK) -> Count:
        return Count.of(self._status[self._span(row, column)])

    @property
    def total(self) -> Count:
        return Count.of(self._status)

    def matches(self, row: str, column: str = BLANK) -> Matches:
        """The hits of one cell."""
        span = self._span(row, column)
        return replace(self._matches.take(self._hits[span]), status=self._status[span])

    def forms(self, row: str, column: str = BLANK) -> list[tuple[str, bool]]:
        """A cell's words, the commonest first, and whether each is there only through guesses."""
        matches = self.matches(row, column)
        codes, names = self._forms.codes[matches.words], self._forms.values
        distinct, counts = np.unique(codes, return_counts=True)
        checked = set(codes[matches.status == GIVEN].tolist())
        guessed = set(codes[matches.status == GUESSED].tolist()) - checked
        ranked = distinct[np.argsort(-counts, kind="stable")].tolist()
        return [(names[code], code in guessed) for code in ranked]

    def sheet(self, forms: bool = False) -> list[list[str | float]]:
        """A header and rows, with a column for each kind of count under each of `columns`."""
        height, width = len(self.rows), len(self.columns)
        if height * width > MOST_CELLS or width > MOST_COLUMNS:
            raise UsageError(
                f"a table of {height:,} rows and {width:,} columns is too large: the most is "
                f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Narrow the search"
            )
        counts = np.bincount(self._cells * 3 + self._status, minlength=height * width * 3)
        kinds = {"checked": GIVEN, "guessed": GUESSED}
        kinds |= {"blank": UNKNOWN} if self.total.blank else {}
        numbers = counts.reshape(height, width, 3)[:, :, list(kinds.values())].tolist()
        names = [f"{column}: " * (len(self.axes) > 1) for column in self.columns]
        heads = [name + kind for name in names for kind in [*["words"] * forms, *kinds]]
        table: list[list[str | float]] = [[self.axes[0].title, *heads]]
        for row, cells in zip(self.rows, numbers, strict=True):
            table.append([row])
            for column, cell in zip(self.columns, cells, strict=True):
                if forms:
                    table[-1].append(listed_forms(self.forms(row, column)) if any(cell) else "")
                table[-1] += cell
        return table

    @cached_property
    def _forms(self) -> Column:
        return _spelled(self._matches, "word", self._matches.searched.text.form)

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        return [{name: at for at, name in enumerate(own)} for own in (self.rows, self.columns)]

    def _span(self, row: str, column: str) -> slice:
        rows, columns = self._numbers
        if (row := compose(row)) not in rows or (column := compose(column)) not in columns:
            return slice(0, 0)
        cell = rows[row] * len(columns) + columns[column]
        return slice(*self._cells.searchsorted([cell, cell + 1]).tolist())


def paradigm_layers(searched: SearchedText) -> tuple[str, str]:
    """Those of its rows and columns. Lemmas keep a stem's allomorphs in one column."""
    if not (is_cut := searched.text.morphemes.test(bool)).any():
        return "feature", "lemma"
    return "grammar", "lemma" if searched.lemma.values.annotated[is_cut].mean() > 0.5 else "stem"


def listed_forms(forms: Sequence[tuple[str, bool]], most: int = LISTED_FORMS) -> str:
    return some_of([form + " (guessed)" * is_guess for form, is_guess in forms], most)


def _entries(matches: Matches, axes: Sequence[Axis]) -> tuple[Ints, Ints, list[Column]]:
    """For each time that a hit is counted: which hit, its status, and its value on each axis."""
    searched, hits = matches.searched, np.arange(len(matches))
    cells = [searched.cells(axis.layer)[0] for axis in axes]
    places = {axis.place: searched.at(axis.place) for axis in axes}
    morphemes: dict[Place, Ints] = {}
    for (_, place), own in zip(axes, cells, strict=True):
        if own.by_morpheme and place not in morphemes:  # two axes on one word share a morpheme
            entries, chosen = _morphemes(matches, place, places[place][0][matches.words[hits]])
            hits = hits[entries]
            morphemes = {other: each[entries] for other, each in morphemes.items()} | {
                place: chosen
            }
    status, values = matches.status[hits], []
    for (layer, place), own in zip(axes, cells, strict=True):
        words, whose = (each[matches.words[hits]] for each in places[place])
        at = morphemes[place] if own.by_morpheme else words
        status = np.minimum(status, np.where(words >= 0, np.minimum(whose, own.status[at]), whose))
        values.append(_spelled(matches, layer, own.values.take(at).only(words >= 0).compact()))
    return hits, status, values


def _morphemes(matches: Matches, place: Place, words: Ints) -> tuple[Ints, Ints]:
    """The morphemes to count of some words, each after the number of its word among them."""
    morphemes, offsets = take_rows(matches.searched.runs, np.maximum(words, 0))
    owners = row_of_each(offsets)
    if place not in matches.marked:
        return owners, morphemes
    marked = matches.marked[place][morphemes]
    kept = marked | (np.bincount(owners, marked, len(words)) == 0)[owners]
    return owners[kept], morphemes[kept]


def _spelled(matches: Matches, layer: str, values: Column) -> Column:
    """A word at the start of a sentence is the same word."""
    if layer == "word":
        return values.map(lambda form: fold_case(form, matches.searched.casing))
    return values.map(compose)


def _sorted(values: Column, layer: str) -> tuple[list[str], Ints]:
    """The values, the commonest first unless they have an order, and each cell's number there."""
    ranks = {value: -count for value, count in values.counts().items()}
    if layer == "order":
        ranks = {value: (*_SIDES, BLANK).index(value) for value in ranks}
    elif layer.partition(":")[0] in _ALPHABETICAL:
        ranks = dict.fromkeys(ranks, 0)
    names = sorted(ranks, key=lambda value: (value == BLANK, ranks[value], value))
    return names, values.index_in(names)
