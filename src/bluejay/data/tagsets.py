"""The 17 tags of Universal Dependencies, and the 12 of Petrov, Das & McDonald (2012)."""

from typing import Literal, TypeAlias

LabelColumn: TypeAlias = Literal["upos", "xpos"]

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
TWELVE = ("NOUN", ".", "VERB", "ADP", "ADJ", "DET", "PRON", "CONJ", "ADV", "PRT", "NUM", "X")
_MERGED = {
    "PROPN": "NOUN", "AUX": "VERB", "CCONJ": "CONJ", "SCONJ": "CONJ",
    "PART": "PRT", "PUNCT": ".", "INTJ": "X", "SYM": "X",
}  # fmt: skip


def to_twelve(tag: str) -> str:
    """The coarse tag of a UPOS tag. Any other name stays as it is."""
    return _MERGED.get(tag, tag)


def from_twelve(tag: str) -> str:
    """The commonest UPOS tag under a coarse one, and X for any other name."""
    return tag if tag in UPOS else {".": "PUNCT", "CONJ": "CCONJ", "PRT": "PART"}.get(tag, "X")
