"""Words as the lemmatizer and the feature classifier see them."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, filterfalse
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from bluejay.data import leipzig
from bluejay.data.arrays import Bools, Ints, beside
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import fold_case
from bluejay.data.tagset import upos_numbers
from bluejay.data.universal_tags import UPOS
from bluejay.engine.features import Features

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
        codes = beside(column.codes, self.offsets, distance, len(column.values))
        return Column(codes, (*column.values, "\n"))


def gloss_parts(gloss: str) -> list[str]:
    """The words and labels of a gloss: `3SG-go.out` has 3, SG, go and out."""
    parts = (atom.person_and_number or [atom.text] for atom in leipzig.atoms(gloss))
    return list(dict.fromkeys(chain.from_iterable(parts)))


@lru_cache(maxsize=1 << 17)
def folded(word: str) -> str:
    """The word in small letters, with each accent as a character of its own."""
    return unicodedata.normalize("NFD", fold_case(word))


def unmarked(word: str) -> str:
    """A folded word without accents, tone marks and vowel points. Indic vowel signs stay."""
    return word if word.isascii() else "".join(filterfalse(unicodedata.combining, word))


def with_capitals(small: str, form: str) -> str:
    """A string with the form's capitals, as far as the two start alike. Tabs and newlines aside."""
    letters, at = list(small), 0
    for place, letter in enumerate(small):
        if letter not in "\t\n":
            if at == len(form) or folded(letter) != folded(form[at]):
                break
            letters[place], at = form[at], at + 1
    return "".join(letters)


def finished(corpus: LayeredText) -> Bools:
    """By sentence: whether it is checked, or a person gave all its tags."""
    return corpus.checked | ~corpus.any_word(~corpus.upos.annotated)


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


def indicators(rows: Sequence[Sequence[str]], columns: Mapping[str, int]) -> csr_array:
    """`Features.known`, as SciPy's matrix."""
    found = Features.known(rows, columns)
    cells = np.ones(len(found.columns), np.float32), found.columns, found.offsets
    return csr_array(cells, shape=(len(rows), len(columns)))
