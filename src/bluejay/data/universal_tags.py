"""The 17 tags of Universal Dependencies, and the 12 of Petrov, Das & McDonald (2012)."""

import re
from typing import Literal, TypeAlias

LabelColumn: TypeAlias = Literal["upos", "xpos"]

MOST_TAGS = 1000
UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
TWELVE = ("NOUN", ".", "VERB", "ADP", "ADJ", "DET", "PRON", "CONJ", "ADV", "PRT", "NUM", "X")
_MERGED = {
    "PROPN": "NOUN", "AUX": "VERB", "CCONJ": "CONJ", "SCONJ": "CONJ",
    "PART": "PRT", "PUNCT": ".", "INTJ": "X", "SYM": "X",
}  # fmt: skip


def as_xpos(tag: str) -> str:
    """XPOS allows no white space."""
    return re.sub(r"\s", "_", tag)


def as_upos(tag: str) -> str:
    """The twelve older tags are understood too. Any other name stays as it is."""
    return from_twelve(tag) if tag in TWELVE else tag


def to_twelve(tag: str) -> str:
    """The coarse tag of a UPOS tag. Any other name stays as it is."""
    return _MERGED.get(tag, tag)


def from_twelve(tag: str) -> str:
    """The commonest UPOS tag under a coarse one, and X for any other name."""
    return tag if tag in UPOS else {".": "PUNCT", "CONJ": "CCONJ", "PRT": "PART"}.get(tag, "X")
