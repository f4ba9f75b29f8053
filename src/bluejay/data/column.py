"""One value for each word of a text, stored once for each distinct value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat
from operator import ne
from typing import Any, Generic, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from bluejay.data.arrays import Bools, Ints, offsets_of
from bluejay.data.text import encode

BLANK = "_"

Value = TypeVar("Value", default=str)
Other = TypeVar("Other", default=str)
Result = TypeVar("Result", default=str)


@dataclass(frozen=True, eq=False)
class Column(Generic[Value]):
    """Cell i is ``values[codes[i]]``. The values are distinct; some may be unused."""

    codes: Ints
    values: tuple[Value, ...]

    @staticmethod
    def of(cells: Sequence[Other]) -> "Column[Other]":
        return Column(*encode(cells))

    @staticmethod
    def coded(codes: Ints, names: Sequence[Other]) -> "Column[Other]":
        """The column of ``names[code]``, where names may repeat."""
        ids, values = encode(names)
        return (
            Column.filled(len(codes), *values)
            if len(values) == 1
            else Column(ids.take(codes), values)
        )

    @staticmethod
    def filled(size: int, value: Other = BLANK) -> "Column[Other]":  # type: ignore[assignment]
        """It takes no memory, so a layer that a text lacks costs nothing."""
        return Column(np.broadcast_to(np.int32(0), size), (value,))

    @staticmethod
    def flags(flags: Bools) -> "Column[bool]":
        return Column(flags.view(np.int8), (False, True))

    @staticmethod
    def join(columns: Sequence["Column[Other]"]) -> "Column[Other]":
        starts = offsets_of([len(column.values) for column in columns])[:-1]
        codes = [column.codes + start for column, start in zip(columns, starts, strict=True)]
        names = list(chain.from_iterable(column.values for column in columns))
        return Column.coded(np.concatenate(codes), names)

    def __len__(self) -> int:
        return len(self.codes)

    @overload
    def __getitem__(self, words: int) -> Value: ...

    @overload
    def __getitem__(self, words: slice) -> list[Value]: ...

    def __getitem__(self, words: int | slice) -> Value | list[Value]:
        if isinstance(words, slice):
            return [self.values[code] for code in self.codes[words].tolist()]
        return self.values[self.codes[words]]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.tolist())

    def tolist(self) -> list[Value]:
        return np.fromiter(self.values, object, len(self.values))[self.codes].tolist()

    def array(self, dtype: type) -> NDArray[Any]:
        """Of a column of numbers or flags. None becomes NaN."""
        return self._spread(np.array(self.values, dtype))

    def take(self, words: Ints | Bools | slice) -> "Column[Value]":
        codes = self.codes[words]
        return Column(codes, self.values) if self.values[1:2] else Column.coded(codes, self.values)

    def counts(self) -> dict[Value, int]:
        """How many cells have each value that is used."""
        counts = np.bincount(self.codes, minlength=len(self.values)).tolist()
        return {value: count for value, count in zip(self.values, counts, strict=True) if count}

    def compact(self) -> "Column[Value]":
        """The same cells, without the values that none of them has."""
        if len(self.values) < 2:
            return self
        used = np.bincount(self.codes, minlength=len(self.values)) > 0
        codes = (np.cumsum(used, dtype=np.int32) - 1).take(self.codes)
        return Column(codes, tuple(compress(self.values, used.tolist())))

    def map(self, change: Callable[[Value], Result]) -> "Column[Result]":
        return Column.coded(self.codes, [change(value) for value in self.values])

    def test(self, predicate: Callable[[Value], object]) -> Bools:
        return self._spread(np.array([bool(predicate(value)) for value in self.values], bool))

    @property
    def annotated(self) -> Bools:
        """Which cells are not blank."""
        return self._spread(np.fromiter(map(ne, self.values, repeat(BLANK)), bool))

    def index_in(self, names: Sequence[Value]) -> Ints:
        """Each cell's position among the names, or -1."""
        positions = {name: position for position, name in enumerate(names)}
        return self._spread(np.array([positions.get(value, -1) for value in self.values], np.int32))

    def equals(self, other: "Column[Value]") -> Bools:
        return self.index_in(other.values) == other.codes

    def where(self, kept: Bools, other: "Column[Value]") -> "Column[Value]":
        """This column's cell where ``kept`` holds, and the other's elsewhere."""
        if kept.all() or not kept.any():
            return self if kept.all() else other
        codes = np.where(kept, self.codes, other.codes.astype(np.int32) + len(self.values))
        return Column.coded(codes, self.values + other.values)

    def only(self, kept: Bools, blank: Value = BLANK) -> "Column[Value]":  # type: ignore[assignment]
        """This column's cell where ``kept`` holds, and a blank elsewhere."""
        return self.where(kept, Column.filled(len(self), blank))

    def with_cells(self, cells: Mapping[int, Value]) -> "Column[Value]":
        """With other values for some words."""
        if not cells:
            return self
        codes = self.codes.astype(np.int32)
        codes[list(cells)] = len(self.values) + np.arange(len(cells))
        return Column.coded(codes, (*self.values, *cells.values()))

    def combine(
        self, other: "Column[Other]", join: Callable[[Value, Other], Result]
    ) -> "Column[Result]":
        """Join the two cells of each word, calling ``join`` once for each distinct pair."""
        if (width := len(other.values)) == 1:
            return self.compact().map(lambda value: join(value, other.values[0]))
        if len(self.values) == 1:
            return other.compact().map(lambda value: join(self.values[0], value))
        pairs, codes = np.unique(self.codes.astype(int) * width + other.codes, return_inverse=True)
        names = [join(self.values[p // width], other.values[p % width]) for p in pairs.tolist()]
        return Column.coded(codes, names)

    def _spread(self, by_value: NDArray[Any]) -> NDArray[Any]:
        return np.full(len(self), by_value[0]) if len(by_value) == 1 else by_value.take(self.codes)
