"""What a text shows of its word breaks by itself, and what other languages make of that.

A break is likely where the next letter is hard to predict (Harris 1955), and where the letters on
its two sides are seldom seen together.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints, beside
from bluejay.data.record import Record
from bluejay.engine.keys import distinct, mixed, totals
from bluejay.engine.segmenter.model import Columns
from bluejay.engine.segmenter.spans import Strings

ORDER = 4
"""The longest n-gram whose neighbors count. Two longer ones are only counted."""
COUNT, NEXT, PREVIOUS, LAST, FIRST = range(5)
"""Of an n-gram: its log count, its branching entropies, and how often it ends and starts a run."""


@dataclass(frozen=True, eq=False)
class NgramStatistics:
    ngrams: Columns
    """Those that occur twice or more. A new one is like one that occurs once."""
    table: Floats
    summary: Floats
    """The log of the text's size, the entropy of a letter, and two letters' mutual information."""

    @classmethod
    def of(cls, strings: Strings) -> "NgramStatistics":
        found, rows = [], [np.zeros((1, 5))]
        for length in range(1, ORDER + 3):
            start, keys = _ngrams(strings, length)
            first, number = distinct(keys)
            count = np.bincount(number)
            entropies, edges = [], []
            for step in length, -1:
                near = beside(strings.letter_keys, strings.letters.offsets, step, 0)[start]
                # Each edge of a run counts as another neighbor.
                together = np.where(near == 0, 1, totals(mixed(keys, near), near == near))
                entropies.append(np.bincount(number, np.log(count[number] / together)) / count)
                edges.append(5 * np.bincount(number, near == 0) / (count + 2))
            found.append(keys[first][count > 1])
            rows.append(np.column_stack([np.log(count), *entropies, *edges])[count > 1])
        ngrams, table = Columns(np.concatenate(found)), np.vstack(rows).astype(np.float16)
        size = np.log(len(strings.string))
        letters, pairs = (table[_rows(ngrams, strings, n), COUNT].astype(float) for n in (1, 2))
        start = _ngrams(strings, 2)[0]
        shared = (size + pairs[start] - letters[start] - letters[start + 1]).sum()
        summary = [size, size - letters.mean(), shared / max(len(start), 1)]
        return cls(ngrams, table, np.array(summary))

    def inputs(self, strings: Strings) -> Floats:
        """[letter, input], of the point after the letter. No input names a letter or a script."""
        rows = {n: _rows(self.ngrams, strings, n) for n in range(1, ORDER + 3)}
        offsets, found = strings.letters.offsets, list[Floats]()

        def add(length: int, before: int, *columns: int) -> None:
            """Of the n-gram that has so many of its letters before the point."""
            own = beside(rows[length], offsets, 1 - before, 0)
            found.extend(self._columns[column].take(own) for column in columns)

        for length in range(1, ORDER + 1):
            for before in range(length + 1):
                add(length, before, COUNT, NEXT, PREVIOUS)
            for before in (0, length) * (length <= 2):
                add(length, before, LAST, FIRST)
        for length, before in (5, 2), (5, 3), (6, 3):
            add(length, before, COUNT)
        letters, pairs = (self._columns[COUNT].take(rows[length]) for length in (1, 2))
        inside = np.ones(len(letters), np.float32)
        shared = (self.summary[0] + pairs - letters - np.roll(letters, -1)) / 2
        shared *= beside(inside, offsets, 1, 0)
        found += (beside(shared, offsets, step, 0) for step in range(-2, 3))
        found += (2 - 2 * beside(inside, offsets, step, 0) for step in (-2, -1, 2, 3))
        found += (value * inside for value in self.summary - (10, 5, 2))
        return np.array(found, np.float32).T

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.table.T, np.float32)

    def record(self) -> Record:
        arrays = {"ngrams": self.ngrams.keys, "table": self.table, "summary": self.summary}
        return Record("n-grams", arrays=arrays)

    @classmethod
    def restore(cls, record: Record) -> "NgramStatistics":
        ngrams = restored_columns(record, "ngrams", "table", 5)
        return cls(*ngrams, restored(record, "summary", 3))


def restored(record: Record, name: str, *shape: int) -> Floats:
    if not np.isfinite(values := record.arrays[name].reshape(shape)).all():
        raise ValueError("its weights for word breaks are malformed")
    return values


def restored_columns(record: Record, keys: str, name: str, *shape: int) -> tuple[Columns, Floats]:
    columns = Columns(record.arrays[keys].astype(np.int64).ravel())
    return columns, restored(record, name, len(columns), *shape)


def _ngrams(strings: Strings, length: int) -> tuple[Ints, Ints]:
    """Where each starts, and its key."""
    room = strings.letters.offsets[strings.string + 1] - np.arange(len(strings.string))
    start = np.flatnonzero(room >= length)
    return start, strings.keys_between(start, start + length)


def _rows(ngrams: Columns, strings: Strings, length: int) -> Ints:
    """By letter: the row of the n-gram that starts there, or 0."""
    rows, (start, keys) = np.zeros(len(strings.string), np.intp), _ngrams(strings, length)
    rows[start] = ngrams(keys)
    return rows
