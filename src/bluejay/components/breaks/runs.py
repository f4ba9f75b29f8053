"""A text as the strings that a segmenter takes, and what a person has said of their breaks."""

from dataclasses import dataclass

import numpy as np

from bluejay.components.breaks.syllables import FOREIGN, MARK, NUMBER, Syllabifier, syllabifier
from bluejay.data import provenance
from bluejay.data.arrays import Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.provenance import GUESSED
from bluejay.data.text import Text
from bluejay.data.tokens import Tokens
from bluejay.engine.segmenter.spans import CUT, JOINED, OPEN, Strings


@dataclass(frozen=True, eq=False)
class Runs:
    """A run is the syllables between two spaces or punctuation marks."""

    strings: Strings
    ends: Ints
    """By letter of those: how many characters of all the text's tokens end with it."""
    settled: Ints
    """The same for the breaks that no model is asked about."""

    @classmethod
    def of(cls, text: LayeredText, syllables: Syllabifier | None = None) -> "Runs":
        tokens = Tokens.of(text)
        pieces = tokens.form.map(syllables or syllabifier("".join(tokens.form.values)))
        rows, offsets = take_rows(offsets_of(list(map(len, pieces.values))), pieces.codes)
        sizes = np.array([size for own in pieces.values for size, _ in own], np.int64)[rows]
        letters = Column.of([letter for own in pieces.values for _, letter in own]).take(rows)
        token, is_own = row_of_each(offsets), letters.index_in([NUMBER, FOREIGN, MARK]) < 0
        ends_token, is_mark = np.diff(token, append=-1) != 0, letters.index_in([MARK]) == 0
        sentence, last_word = tokens.sentences[token], tokens.words[1:][token] - 1
        is_spaced = ends_token & text.spacing.test(bool)[last_word]
        is_guess = (provenance.status(text, "form") == GUESSED)[last_word]

        # Where a person put a space between all the words, the spaces are the breaks to learn.
        is_last = np.diff(sentence, append=-1) != 0
        attached = ends_token & ~is_spaced & ~is_last & is_own & np.roll(is_own, -1)
        is_spaced &= np.bincount(sentence, attached | is_guess)[sentence] > 0
        settled = is_last | is_spaced | is_mark | np.roll(is_mark, -1)
        settled |= ~(is_own | np.roll(is_own, -1))

        is_sure = provenance.confirmed_breaks(text)[last_word]
        between = np.where(is_sure | np.roll(is_sure, -1), CUT, OPEN)
        given = np.where(ends_token, between, np.where(is_sure, JOINED, OPEN)).astype(np.int8)
        run = offsets_of(settled)[:-1]
        kept = np.bincount(run, is_own)[run] > 0
        own = letters.take(kept).compact()
        bounds = np.append(0, np.flatnonzero(settled[kept]) + 1)
        given = np.where(settled, OPEN, given)[kept]
        strings = Strings(Text(own.codes, bounds, own.values), np.zeros_like(given), given)
        return cls(strings, sizes.cumsum()[kept], sizes.cumsum()[settled])
