"""Which differences of spelling to overlook: case, apostrophes, invisible marks and accents."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, TypeAlias

import regex

Casing: TypeAlias = Literal["default", "turkish", "exact"]

APOSTROPHES = "'’‘ʼʻꞌꞋ´`′"
"""What people and word processors type for an apostrophe or a glottal letter."""
_STRAIGHTEN = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_JOINERS = "\u200c\u200d"
_ACCENT = regex.compile(r"[\p{Diacritic}&&\p{M}]", regex.V1)
_STRESS = re.compile("[\u0300\u0301]")


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold_case(word: str, casing: Casing = "default") -> str:
    """The word in small letters and NFC. İ becomes a plain i, and in Turkish I becomes ı."""
    word = compose(word)
    if casing == "exact":
        return word
    if casing == "turkish":
        word = word.replace("I", "ı")
    return compose(word.lower().replace("i\u0307", "i"))


def straighten(word: str) -> str:
    """The word with every kind of apostrophe as the ASCII one."""
    return word if word.isascii() and "`" not in word else word.translate(_STRAIGHTEN)


def visible(word: str) -> str:
    """The word without soft hyphens, direction marks and the like. Joiners are spelling."""
    if word.isprintable():
        return word
    return compose("".join(c for c in word if c in _JOINERS or unicodedata.category(c) != "Cf"))


def is_right_to_left(words: Iterable[str]) -> bool:
    """Whether most words are, so that a borrowed first word does not decide."""
    return sum(map(_direction, words)) < 0


@lru_cache(maxsize=1 << 16)
def _direction(word: str) -> int:
    """1 for left to right, -1 for right to left, and 0 for digits and punctuation."""
    kinds = map(unicodedata.bidirectional, word)
    return next((1 if kind == "L" else -1 for kind in kinds if kind in ("L", "R", "AL")), 0)


def without_accents(word: str) -> str:
    return word if word.isascii() else compose(_ACCENT.sub("", unicodedata.normalize("NFD", word)))


def unstressed(word: str) -> str:
    """The word without acute and grave accents. Other marks, as on й and ё, stay."""
    return compose(_STRESS.sub("", unicodedata.normalize("NFD", word)))
