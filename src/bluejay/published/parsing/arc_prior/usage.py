"""How a corpus uses its tags and its words: what the prior is told about the language."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.data.universal_tags import UPOS
from bluejay.published.parsing.words import Words

TAGS = len(UPOS)
EDGE = TAGS
"""Stands for the tag beyond either end of a sentence."""
AFFIX_LETTERS = 2
TAG_FEATURES = 3 * (TAGS + 1) + 22
HABIT_FEATURES = 2 * (TAGS + 1) + 2 + 1


@dataclass(frozen=True, eq=False)
class Usage:
    by_tag: Floats
    """For each tag: which tags it keeps to the left or the right of, and which it is drawn to."""
    keys: tuple[str, ...]
    """Words and endings, each with a tag."""
    habits: Floats
    """For each key: how its neighbors differ from its tag's. A last row of 0 is for all others."""

    def habit_rows(self, words: Words) -> Ints:
        """By word: the rows of `habits` for its form and for its ending."""
        rows = [
            np.array([self._rows.get(name, -1) for name in names])[codes]
            for names, codes in _keys(words)
        ]
        return np.column_stack(rows)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @classmethod
    def restore(cls, record: Record) -> "Usage":
        usage = cls(record.arrays["by_tag"], tuple(record.fields["keys"]), record.arrays["habits"])
        shapes = (TAGS, TAG_FEATURES), (len(usage.keys) + 1, HABIT_FEATURES)
        for array, shape in zip((usage.by_tag, usage.habits), shapes, strict=True):
            if array.shape != shape or not np.abs(array).max() < 1e3:
                raise ValueError("its statistics do not fit together")
        return usage


def neighbors(words: Words, step: int) -> Ints:
    """The tag of the word so many places on."""
    arcs = words.arcs
    place = arcs.positions + step
    inside = (place > 0) & (place <= np.repeat(arcs.lengths, arcs.lengths))
    return np.where(inside, np.roll(words.tags, -step), EDGE)


def _keys(words: Words) -> list[tuple[list[str], Ints]]:
    """The names of the words' forms and of their endings, each with a tag, and each word's own."""
    endings = words.text.respell([form[-AFFIX_LETTERS:] for form in words.text.vocabulary])
    found: list[tuple[list[str], Ints]] = []
    for joiner, text in (" ", words.text), ("-", endings):
        pairs, codes = np.unique(text.words.astype(int) * TAGS + words.tags, return_inverse=True)
        names = [
            UPOS[pair % TAGS] + joiner + text.vocabulary[pair // TAGS] for pair in pairs.tolist()
        ]
        found.append((names, codes))
    return found
