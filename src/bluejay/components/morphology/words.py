"""Words as the lemmatizer and the feature classifier see them."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from bluejay.data import leipzig
from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import fold_case
from bluejay.data.tagset import upos_numbers
from bluejay.data.universal_tags import UPOS

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class TaggedWords:
    offsets: Ints
    forms: Column
    tags: Ints
    """Positions in `UPOS`."""
    glosses: Column

    @classmethod
    def of(cls, text: LayeredText) -> "TaggedWords":
        tags, glosses = upos_numbers(text), text.glosses.map(lambda g: "" if g == BLANK else g)
        return cls(
            text.offsets,
            text.form.compact(),
            np.where(tags < 0, UPOS.index("X"), tags),
            glosses.compact(),
        )

    def beside(self, column: Column, distance: int) -> Column:
        """The cell so many words further on, or a line break outside the sentence."""
        sentences = row_of_each(self.offsets)
        places = np.arange(len(column)) + distance
        inside = (self.offsets[sentences] <= places) & (places < self.offsets[sentences + 1])
        codes = np.where(inside, column.codes[places * inside], len(column.values))
        return Column(codes, (*column.values, "\n"))


def gloss_parts(gloss: str) -> list[str]:
    """The words and labels of a gloss: `3SG-go.out` has 3, SG, go and out."""
    parts = (atom.person_and_number or [atom.text] for atom in leipzig.atoms(gloss))
    return list(dict.fromkeys(chain.from_iterable(parts)))


@lru_cache(maxsize=1 << 17)
def folded(word: str) -> str:
    """The word in small letters, with each accent as a character of its own."""
    return unicodedata.normalize("NFD", fold_case(word))


class _Marks(dict[int, int | None]):
    """A table for `str.translate` that drops accents, tone marks and vowel points."""

    def __missing__(self, code: int) -> int | None:
        # Indic vowel signs have class 0, and stay.
        self[code] = None if unicodedata.combining(chr(code)) else code
        return self[code]


_MARKS = _Marks()


def unmarked(word: str) -> str:
    """A folded word without its accents."""
    return word if word.isascii() else word.translate(_MARKS)


def with_capitals(small: str, form: str) -> str:
    """A string with the form's capitals, as far as the two start alike. Tabs are passed over."""
    letters, at = list(small), 0
    for place, letter in enumerate(small):
        if letter != "\t":
            if at == len(form) or folded(letter) != folded(form[at]):
                break
            letters[place], at = form[at], at + 1
    return "".join(letters)


def finished(corpus: LayeredText) -> Bools:
    """By sentence: whether it is checked, or a person gave all its tags."""
    return corpus.checked | ~corpus.any_word(~corpus.upos.annotated)


def counts_of(column: Column) -> dict[str, int]:
    column = column.compact()
    return dict(zip(column.values, np.bincount(column.codes).tolist(), strict=True))


def commonest(votes: Iterable[tuple[Hashable, Value, int]]) -> dict[Hashable, Value]:
    """The value with the most votes for each key. A tie goes to the first."""
    tallies: dict[Hashable, dict[Value, int]] = defaultdict(dict)
    for key, value, count in votes:
        tallies[key][value] = tallies[key].get(value, 0) + count
    return {key: max(tally, key=tally.__getitem__) for key, tally in tallies.items()}


def distinct_rows(*codes: Ints) -> tuple[Ints, Ints]:
    """The first word with each combination of codes, and each word's combination."""
    keys = np.zeros(len(codes[0]), np.int64)
    for column in codes:
        keys = keys * (int(column.max(initial=0)) + 1) + column
    _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
    return first, rows


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


def indicators(rows: Sequence[Sequence[str]], columns: Mapping[str, int]) -> csr_array:
    """A matrix with a one for each name in each row. Names without a column are left out."""
    offsets = offsets_of([len(row) for row in rows])
    found = np.fromiter(map(columns.get, chain.from_iterable(rows), repeat(-1)), np.int32)
    kept = found >= 0
    cells = np.ones(int(kept.sum()), np.float32), found[kept], offsets_of(kept)[offsets]
    return csr_array(cells, shape=(len(rows), len(columns)))
