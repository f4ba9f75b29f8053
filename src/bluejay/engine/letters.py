"""The spelling of many words at once, in array operations that leave Python's lock free."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import category

import numpy as np

from bluejay.data.arrays import Ints, find, offsets_of

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)


class Letters:
    """It gives any part of a word a 64-bit key, a polynomial in its letters (Karp & Rabin 1987)."""

    def __init__(self, words: Sequence[str]) -> None:
        self.lengths = np.fromiter(map(len, words), np.int64, len(words))
        self._offsets = offsets_of(self.lengths)
        self._points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
        powers, self._inverses = (
            np.full(len(self._points) + 1, base, np.uint64).cumprod() for base in (_BASE, _INVERSE)
        )
        self._sums = np.zeros_like(powers)
        np.cumsum((self._points + 1) * powers[:-1], out=self._sums[1:])

    def prefixes(self, length: int | Ints) -> Ints:
        """The key of each word's first letters, or of all that it has."""
        starts = self._offsets[:-1]
        return self._keys(starts, starts + np.minimum(length, self.lengths))

    def suffixes(self, length: int | Ints) -> Ints:
        """The key of each word's last letters, or of all that it has."""
        ends = self._offsets[1:]
        return self._keys(ends - np.minimum(length, self.lengths), ends)

    def kinds(self) -> Ints:
        """The same number for words that have the same kinds of character, and start with one."""
        points = np.unique(self._points)
        by_point = np.zeros(points.max(initial=0) + 1, np.int32)
        by_point[points] = [_kind(chr(point)) for point in points.tolist()]
        kinds, starts = np.append(by_point.take(self._points), 0), self._offsets[:-1]
        return (np.bitwise_or.reduceat(kinds, starts) << 12 | kinds[starts]) * (self.lengths > 0)

    def _keys(self, starts: Ints, ends: Ints) -> Ints:
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]


def _kind(character: str) -> int:
    flags = [category(character)[0] == kind for kind in "LMNPSZC"]
    flags += [character.isupper(), character.islower(), character.istitle(), character.isdigit()]
    return sum(flag << bit for bit, flag in enumerate([*flags, character == "-"]))


@dataclass(frozen=True, eq=False)
class KeyedNames:
    """The numbers of the names with one label, such as `suffix=`, by the key of what follows it."""

    keys: Ints
    numbers: Ints

    @classmethod
    def of(cls, numbers: Mapping[str, int], label: str, missing: int = -1) -> "KeyedNames":
        names = [name for name in numbers if name.startswith(label)]
        letters = Letters([name[len(label) :] for name in names])
        keys = letters.prefixes(letters.lengths)
        order = np.argsort(keys)
        found = np.array([numbers[name] for name in names], np.int32)[order]
        return cls(keys[order], np.append(found, np.int32(missing)))

    def __getitem__(self, keys: Ints) -> Ints:
        return self.numbers[find(self.keys, keys) if len(self.keys) else np.full(len(keys), -1)]
