"""Each word with all that interlinear text shows under it."""

from typing import Any, NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Analysis, plain_line


class GlossedWord(NamedTuple):
    form: str
    morphemes: Analysis
    gloss: str
    gloss_is_guess: bool
    confidence: float | None
    """Of its guessed glosses, or where none is guessed, of its guessed breaks or morpheme tags."""
    tag: str
    tag_is_guess: bool
    tag_confidence: float | None

    @property
    def is_analysed(self) -> bool:
        return bool(self.morphemes) or self.gloss != BLANK

    @property
    def is_guess(self) -> bool:
        """Whether a break or a morpheme's gloss is, or with no morphemes, its own gloss."""
        guessed = any(m.guessed & m.filled & {"form", "gloss"} for m in self.morphemes)
        return guessed if self.morphemes else self.gloss_is_guess

    @property
    def is_spelled(self) -> bool:
        """Punctuation and numbers need no analysis."""
        return any(map(str.isalpha, self.form))


def analysed(text: LayeredText) -> Bools:
    return text.morphemes.test(bool) | text.gloss.annotated


def glossed_words(text: LayeredText) -> Column[GlossedWord]:
    # A gloss that only repeats those of the morphemes adds nothing, even as a guess.
    text = provenance.blanked(text, ["gloss"], text.gloss.equals(text.morphemes.map(plain_line)))
    confidence = Column[float | None].filled(len(text.form), None)
    for name in "morpheme_tags", "gloss", "morphemes", "morpheme_glosses":  # the last one wins
        guessed = provenance.status(text, name) == provenance.GUESSED
        confidence = text.record("confidences", name).where(guessed, confidence)
    gloss_is_guess = provenance.status(text, "gloss") == provenance.GUESSED
    tags, tag_is_guess = provenance.shown_tags(text)
    rated = tag_is_guess & ~np.isnan(provenance.confidence(text, "upos"))
    columns: tuple[Column[Any], ...] = (
        *(text.form, text.morphemes, text.gloss, Column.flags(gloss_is_guess), confidence),
        *(tags, Column.flags(tag_is_guess), text.record("confidences", "upos").only(rated, None)),
    )
    rows = Column[tuple[Any, ...]].filled(len(text.form), ())
    for column in columns:
        rows = rows.combine(column, lambda row, cell: (*row, cell))
    return rows.map(GlossedWord._make)
