"""A text's glosses: a person's, and apart from them the guessed ones with their trust."""

from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Floats
from bluejay.data.column import Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.provenance import GIVEN, GUESSED

LEAST_TRUST = 0.3
"""A wrong guess often has the right labels, or a stem of the right class."""


class Guesses(NamedTuple):
    glosses: Column
    """Blank where a person gave the word's gloss, or all those of its morphemes."""
    confidence: Floats
    """0 for a blank. FLEx's guesses only repeat a person's analyses, and have 1."""

    @classmethod
    def of(cls, text: LayeredText) -> "Guesses":
        word, line = (provenance.status(text, name) for name in ("gloss", "morpheme_glosses"))
        guessed = ((word == GUESSED) | (line == GUESSED)) & (word != GIVEN) & (line != GIVEN)
        if not guessed.any():
            return cls(Column.filled(len(guessed)), np.zeros(len(guessed)))
        glosses = _meant(text, text.glosses.only(guessed))
        sure = (provenance.confidence(text, name) for name in ("gloss", "morpheme_glosses"))
        confidence = np.nan_to_num(np.where(word == GUESSED, *sure), nan=1)
        return cls(glosses, confidence * glosses.annotated)

    @property
    def trust(self) -> Floats:
        return (LEAST_TRUST + (1 - LEAST_TRUST) * self.confidence) * self.glosses.annotated


def own_glosses(text: LayeredText) -> Column:
    """Those that a person gave."""
    if provenance.having(text, GUESSED, ("gloss", "morpheme_glosses")).any():
        text = provenance.without_guesses(text, ANALYSES)
    return _meant(text, text.glosses)


def _meant(text: LayeredText, glosses: Column) -> Column:
    """Punctuation, which is often glossed as itself, has none."""
    return glosses.only(glosses.test(_has_letters) & text.form.test(_has_letters)).compact()


def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))
