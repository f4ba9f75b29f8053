"""What the report shows of each word: its spelling, one tag, and how sure that tag is."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import compose

SHOWN_CHARACTERS = 60


class Labels(NamedTuple):
    word: Column
    tag: Column
    source: Column
    confidence: Floats
    """1 for a tag that we did not guess."""

    @classmethod
    def of(cls, corpus: LayeredText, own_tags: Collection[str]) -> "Labels":
        """The tag is XPOS where that is the model's own or UPOS says nothing, and else UPOS."""
        is_own = corpus.xpos.test(own_tags.__contains__)
        is_own |= provenance.status(corpus, "xpos") == provenance.GUESSED
        unnamed = corpus.upos.test(lambda tag: tag == BLANK or tag == "X")
        tag = corpus.xpos.where(corpus.xpos.annotated & (is_own | unnamed), corpus.upos)
        source = provenance.source(corpus, "upos").map(
            lambda name: name if name in provenance.SOURCES else provenance.FROM_PERSON
        )
        confidence = np.nan_to_num(provenance.confidence(corpus, "upos"), nan=1)
        return cls(corpus.form.map(shown), tag.map(shown), source, confidence)


def shown(text: str) -> str:
    """Text in NFC, cut short if it would break the page's layout."""
    text = compose(text)
    return text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 1] + "…"
