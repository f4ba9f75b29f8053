"""What kind of characters a word is made of."""

from collections.abc import Sequence
from unicodedata import category, name

import numpy as np

from bluejay.data.arrays import Bools

_COMMAS, _STOPS = ("COMMA",), ("FULL STOP", "QUESTION", "EXCLAMATION", "DANDA")
TRAITS = ("shape", "frequency", "length", "affixes", "capitals", "left", "right", "position")
"""The blocks that describe a word, of which only the first needs no text."""


def shapes_of(words: Sequence[str]) -> Bools:
    """[word, flag]. Most words have only letters, and so no flag."""
    table = np.zeros((len(words), 7), bool)
    for at in np.flatnonzero(~np.fromiter(map(str.isalpha, words), bool, len(words))).tolist():
        table[at] = _shape(words[at])
    return table


def _shape(word: str) -> tuple[bool, ...]:
    """Whether a word is punctuation, a comma, a stop, a symbol or a number, and what it holds."""
    kinds = {category(character)[0] for character in word}
    mark = kinds <= {"P"}
    called = name(word[0], "") if mark and word else ""
    return (
        mark,
        any(part in called for part in _COMMAS),
        any(part in called for part in _STOPS),
        kinds <= {"P", "S"} and ("S" in kinds or word in "%#&*@/§"),
        "N" in kinds and "L" not in kinds,
        "N" in kinds and "L" in kinds,
        "P" in kinds and "L" in kinds,
    )
