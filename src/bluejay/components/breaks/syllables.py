"""The pieces of a token that no word break goes through. Only Unicode's properties tell them."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TypeAlias

import regex

from bluejay.data.spelling import compose, visible
from bluejay.io.unsegmented import SYLLABLE_MARKS, UNSPACED_LETTER, has_unspaced_script

NUMBER, FOREIGN, MARK = "0", "a", "."
"""The letters that stand for any number, any word of a script with spaces, and any punctuation."""
NUMERAL = "numeral"

Syllable: TypeAlias = tuple[int, str]
"""Its number of characters, and the letter that the model sees. Often it is less than a spoken
syllable: a grapheme cluster with its vowels and silent letters, or a number or a Latin word.
"""
Syllabifier: TypeAlias = Callable[[str], tuple[Syllable, ...]]

_LEADING = r"\p{Logical_Order_Exception}"
_BINDS_NEXT = rf"[{_LEADING}\p{{InSC=Invisible_Stacker}}\u200d\u2060]"
_BINDS_LAST = (
    rf"(?!{_LEADING})[\p{{M}}\p{{Cf}}\p{{InSC=Vowel_Dependent}}{SYLLABLE_MARKS}]"
    r"|[[\p{lb=Nonstarter}\p{lb=Conditional_Japanese_Starter}]&&\p{L}]"
    r"|\p{L}\p{M}*?[\p{InSC=Consonant_Killer}\p{InSC=Pure_Killer}]"
)
_TIBETAN = r"[\p{Tibetan}&&[\p{L}\p{M}]]"
_IS_NUMERAL = regex.compile(r"\P{Numeric_Type=None}")


def syllabifier(sample: str) -> Syllabifier:
    """A script that is written both ways is cut only in a text that has no other to cut."""
    return _syllabifier(UNSPACED_LETTER if has_unspaced_script(sample) else r"\p{Lo}")


@cache
def _syllabifier(letter: str) -> Syllabifier:
    cluster = (
        rf"(?={letter})\X(?:(?<={_BINDS_NEXT})(?={letter})\X|(?={_BINDS_LAST})\X"
        rf"|(?<={_TIBETAN})(?={_TIBETAN})\X)*+"
    )
    other = rf"(?:(?!{letter})(?=[\p{{L}}\p{{N}}])\X\p{{Cf}}*+)++"
    word = rf"{other}(?:(?:://|[!#-&*-/:=?@_~'’·‐‑٫٬．]){{1,2}}{other})*+"
    pieces = regex.compile(rf"\p{{Cf}}*+(?:({cluster})|({word})|(\X)\3*+)|\p{{Cf}}+", regex.V1)
    has_letter = regex.compile(letter, regex.V1).search

    @lru_cache(maxsize=1 << 15)
    def syllables(token: str) -> tuple[Syllable, ...]:
        if not has_letter(token):
            return ((len(token), _stand_in(token)),)
        found = pieces.finditer(token)
        return tuple((len(m[0]), _letter(m[1]) if m[1] else _stand_in(m[0])) for m in found)

    return syllables


@lru_cache(maxsize=1 << 16)
def _letter(cluster: str) -> str:
    """A Tibetan syllable is the same one without its mark, as it stands before a stop."""
    return compose(visible(cluster)).rstrip(SYLLABLE_MARKS)


def _stand_in(piece: str) -> str:
    if any(map(str.isalpha, piece)):
        return FOREIGN
    return NUMBER if any(map(str.isnumeric, piece)) else MARK


@lru_cache(maxsize=1 << 16)
def script_of(letter: str) -> str:
    """The first word of its name in Unicode. Numerals count as a script."""
    if letter in (NUMBER, FOREIGN, MARK):
        return letter
    if _IS_NUMERAL.match(letter):
        return NUMERAL
    return unicodedata.name(letter[0], "").partition(" ")[0]
