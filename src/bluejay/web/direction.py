"""Which way a sentence is written."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_STRONG = {"L": 1, "R": -1, "AL": -1}


def is_right_to_left(words: Iterable[str]) -> bool:
    """Whether most words are, so that a borrowed first word does not decide."""
    return sum(map(_direction, words)) < 0


@lru_cache(maxsize=1 << 16)
def _direction(word: str) -> int:
    """1 for left to right, -1 for right to left, and 0 for digits and punctuation."""
    kinds = map(unicodedata.bidirectional, word)
    return next((_STRONG[kind] for kind in kinds if kind in _STRONG), 0)
