"""A word's analysis, lemma and tag as one value, so that the words alike are looked at once."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.morphemes import Analysis, Unaligned, given_part
from bluejay.data.provenance import GUESSED

WORD_CELLS = ("gloss", "lemma", *TAGS)
WORD_LAYERS = ("form", "morphemes", *WORD_CELLS)


class WordLabels(NamedTuple):
    form: str
    morphemes: Analysis
    gloss: str = BLANK
    lemma: str = BLANK
    upos: str = BLANK
    xpos: str = BLANK
    guessed: frozenset[str] = frozenset()
    """Those of `WORD_CELLS` that a person did not give to this token."""
    unaligned: Unaligned = Unaligned()

    @property
    def given(self) -> "WordLabels":
        blanks: dict[str, Any] = dict.fromkeys(self.guessed, BLANK)
        return self._replace(morphemes=given_part(self.morphemes), guessed=frozenset(), **blanks)


def word_labels(
    text: LayeredText, words: Ints, unaligned: Column[Unaligned] | None = None
) -> Column[WordLabels]:
    follows = text.everywhere.array(bool) & ~text.by_word(text.checked)
    flags = [(provenance.status(text, n) == GUESSED) | (follows & (n in TAGS)) for n in WORD_CELLS]
    columns = [text.layer(name).take(words) for name in WORD_LAYERS]
    columns.append(
        Column.filled(len(words), Unaligned()) if unaligned is None else unaligned.take(words)
    )
    columns += [Column.flags(each[words]) for each in flags]
    codes = np.zeros(len(words), np.int64)
    for column in columns:
        keys = codes * len(column.values) + column.codes
        _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    rows = zip(*(column.take(first) for column in columns), strict=True)
    found = (
        WordLabels._make([*row[:6], frozenset(compress(WORD_CELLS, row[7:])), row[6]])
        for row in rows
    )
    return Column(codes, tuple(found))
