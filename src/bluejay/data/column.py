"""One string for each word of a corpus, stored once for each distinct string."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import overload

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of
from bluejay.data.text import encode

BLANK = "_"


@dataclass(frozen=True, eq=False)
class Column:
    """Cell i is ``values[codes[i]]``. The values are distinct; some may be unused."""

    codes: Ints
    values: tuple[str, ...]

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Column":
        return cls(*encode(cells))

    @classmethod
    def coded(cls, codes: Ints, names: Sequence[str]) -> "Column":
        """The column of ``names[code]``, where names may repeat."""
        ids, values = encode(names)
        return cls(ids[codes], values)

    @classmethod
    def filled(cls, size: int, value: str = BLANK) -> "Column":
        return cls(np.zeros(size, np.int32), (value,))

    @classmethod
    def join(cls, columns: Sequence["Column"]) -> "Column":
        if len(values := {column.values for column in columns}) == 1:
            return cls(np.concatenate([column.codes for column in columns]), *values)
        starts = offsets_of([len(column.values) for column in columns])[:-1]
        codes = [column.codes + start for column, start in zip(columns, starts, strict=True)]
        names = list(chain.from_iterable(column.values for column in columns))
        return cls.coded(np.concatenate(codes), names)

    def __len__(self) -> int:
        return len(self.codes)

    @overload
    def __getitem__(self, words: int) -> str: ...
    @overload
    def __getitem__(self, words: slice) -> list[str]: ...
    def __getitem__(self, words: int | slice) -> str | list[str]:
        if isinstance(words, slice):
            return [self.values[code] for code in self.codes[words].tolist()]
        return self.values[self.codes[words]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tolist())

    def tolist(self) -> list[str]:
        return np.array(self.values, dtype=object)[self.codes].tolist()

    def take(self, words: Ints | Bools | slice) -> "Column":
        return Column(self.codes[words], self.values)

    def compact(self) -> "Column":
        """The same cells, without the values that none of them has."""
        used = np.bincount(self.codes, minlength=len(self.values)) > 0
        codes = (np.cumsum(used, dtype=np.int32) - 1)[self.codes]
        return Column(codes, tuple(compress(self.values, used.tolist())))

    def map(self, change: Callable[[str], str]) -> "Column":
        return Column.coded(self.codes, [change(value) for value in self.values])

    def test(self, predicate: Callable[[str], bool]) -> Bools:
        return np.array([predicate(value) for value in self.values], bool)[self.codes]

    @property
    def annotated(self) -> Bools:
        """Which cells are not blank."""
        return self.test(lambda value: value != BLANK)

    def index_in(self, names: Sequence[str]) -> Ints:
        """Each cell's position among the names, or -1."""
        positions = {name: position for position, name in enumerate(names)}
        return np.array([positions.get(value, -1) for value in self.values], np.int32)[self.codes]

    def equals(self, other: "Column") -> Bools:
        return self.index_in(other.values) == other.codes

    def where(self, kept: Bools, other: "Column") -> "Column":
        """This column's cell where ``kept`` holds, and the other's elsewhere."""
        codes = np.where(kept, self.codes, other.codes + len(self.values))
        return Column.coded(codes, self.values + other.values)

    def combine(self, other: "Column", join: Callable[[str, str], str]) -> "Column":
        """Join the two cells of each word, calling ``join`` once for each distinct pair."""
        width = len(other.values)
        keys = self.codes.astype(np.int64) * width + other.codes
        pairs, codes = np.unique(keys, return_inverse=True)
        names = [join(self.values[p // width], other.values[p % width]) for p in pairs.tolist()]
        return Column.coded(codes, names)
