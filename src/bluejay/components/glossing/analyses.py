"""Many analyses of words in flat arrays, as the model sees them: folded, and cut into pieces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from bluejay.components.morphology.words import folded
from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.leipzig import ZEROS
from bluejay.data.spelling import compose, straighten, visible
from bluejay.engine.keys import key, keys, mixed, sequence_keys

_LETTER = regex.compile(r"\X")
_AS_SPACES = str.maketrans("\t\n", "  ")
LONGEST_WORD = 60
"""A word of more letters is not cut."""


class Unit(NamedTuple):
    """A morpheme where it stands."""

    piece: str
    """The letters of the word that stand for it, which may be none."""
    form: str
    gloss: str = BLANK

    @property
    def is_zero(self) -> bool:
        return not self.piece and self.form in ZEROS


END = Unit("", "", "")
"""It closes each analysis, so that the edge of the word is a neighbor like any other."""


@lru_cache(maxsize=1 << 17)
def letters_of(word: str) -> str:
    """Without the differences that no analysis depends on. Each accent is a letter."""
    # Tabs and newlines mark infixes and copies.
    return (straighten(folded(visible(word))) or word).translate(_AS_SPACES)


def as_written(letters: str, word: str) -> str:
    """Some of a word's `letters_of`, with accents and apostrophes encoded as the word has them."""
    own = {letters_of(each): each for each in _LETTER.findall(word) if each == each.lower()}
    return _LETTER.sub(lambda found: own.get(found[0]) or compose(found[0]), letters)


@dataclass(frozen=True, eq=False)
class Analyses:
    """Analysis i has the units ``offsets[i]`` to ``offsets[i + 1]``."""

    offsets: Ints
    units: Column[Unit]

    @classmethod
    def of(cls, analyses: Sequence[Sequence[Unit]]) -> "Analyses":
        units = list(chain.from_iterable((*analysis, END) for analysis in analyses))
        return cls(offsets_of([len(analysis) + 1 for analysis in analyses]), Column.of(units))

    @classmethod
    def join(cls, parts: Sequence["Analyses"]) -> "Analyses":
        offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
        return cls(offsets, Column.join([part.units.compact() for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> list[Unit]:
        return self.units[self.offsets[row] : self.offsets[row + 1] - 1]

    def take(self, rows: Ints) -> "Analyses":
        units, offsets = take_rows(self.offsets, rows)
        return Analyses(offsets, Column(self.units.codes[units], self.units.values).compact())

    def each(self, measure: Callable[[Unit], object], dtype: type = np.float32) -> NDArray[Any]:
        """By unit."""
        return np.fromiter(map(measure, self.units.values), dtype)[self.units.codes]

    def keys(self, name: Callable[[Unit], str]) -> Ints:
        return keys(map(name, self.units.values))[self.units.codes]

    @cached_property
    def owner(self) -> Ints:
        return row_of_each(self.offsets)

    @cached_property
    def piece(self) -> Ints:
        return self.keys(itemgetter(0))

    @cached_property
    def form(self) -> Ints:
        return self.keys(itemgetter(1))

    @cached_property
    def gloss(self) -> Ints:
        return self.keys(itemgetter(2))

    @cached_property
    def entry(self) -> Ints:
        """The key of a form with its gloss."""
        return mixed(self.form, self.gloss)

    @cached_property
    def is_end(self) -> Bools:
        return self.gloss == key("")

    @cached_property
    def is_blank(self) -> Bools:
        return self.gloss == key(BLANK)

    @cached_property
    def is_doubled(self) -> Bools:
        """Whether it is the morpheme before it once more."""
        return np.asarray(self.entry == np.roll(self.entry, 1))

    @cached_property
    def whole(self) -> Ints:
        """By analysis, as are `breaks` and `glosses`."""
        return sequence_keys(self.entry, self.offsets)

    @cached_property
    def breaks(self) -> Ints:
        return sequence_keys(self.form, self.offsets)

    @cached_property
    def glosses(self) -> Ints:
        return sequence_keys(self.gloss, self.offsets)

    def sum(self, by_unit: Floats | Ints | Bools) -> Floats:
        return np.add.reduceat(by_unit, self.offsets[:-1], dtype=np.float32)

    def least(self, by_unit: Floats, among: Bools, otherwise: float = 0.0) -> Floats:
        found = np.minimum.reduceat(np.where(among, by_unit, np.inf), self.offsets[:-1])
        return np.where(found == np.inf, otherwise, found)
