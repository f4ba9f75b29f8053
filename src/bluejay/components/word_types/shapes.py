"""What kind of characters a word is made of."""

from unicodedata import category, name

_COMMAS, _STOPS = ("COMMA",), ("FULL STOP", "QUESTION", "EXCLAMATION", "DANDA")
TRAITS = ("shape", "frequency", "length", "affixes", "capitals", "left", "right", "position")
"""The blocks that describe a word, of which only the first needs no text."""


def shape(word: str) -> tuple[bool, ...]:
    """Whether a word is punctuation, a comma, a stop, a symbol or a number, and what it holds."""
    if word.isalpha():
        return (False,) * 7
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
