"""Cutting a chunk of text, which has no white space, into tokens."""

from functools import lru_cache
from typing import NamedTuple

import regex

from bluejay.data.spelling import APOSTROPHES
from bluejay.io import limits
from bluejay.io.raw.conventions import CLOSER, TERMINAL, Conventions
from bluejay.io.raw.letters import with_lookalikes

# Hyphens, periods, the middle dot, the Hebrew geresh, and Armenian marks that sit on a vowel.
_JOINERS = APOSTROPHES + "-‐‑._·׳״՚՛՜՞"
_ADDRESS = (
    r"(?:[a-zA-Z]{2,8}://|www\.|mailto:)[^<>\"]*[\w/=]"
    r"|\w[\w.+-]{0,64}@\w[\w-]{0,64}(?:\.\w[\w-]{0,64})*"
)
_ATTACHED = r"[\p{M}\p{Cf}]"
_EMOTICON = r"^[:;]-?[()DP]+$"
_RUN = r"""[.!?]{2,}|(?P<mark>[^\p{Ps}\p{Pe}\p{Pi}\p{Pf}"'])(?P=mark)+"""
_DOTTED = regex.compile(r"(?:\p{L}\p{M}*\.)+\p{L}\p{M}*")
_NOTE = r"(?:\[\w{1,4}\]|[⁰¹²³⁴-⁹†‡])"
_ENDING = regex.compile(rf"{TERMINAL}{CLOSER}*{_NOTE}*$", regex.REVERSE)
INNER_END = regex.compile(
    r"(?<=(?![.!?․﹒．])\p{Sentence_Terminal}[\p{Pe}\p{Pf}]*)(?=[\p{Ps}\p{Pi}]*\p{L})(?<=\w\W+)"
)
"""Where a sentence ends with no space. The Latin marks also occur in words and addresses."""
_NOTES = regex.compile(f"{_NOTE}+")
_CLOSING = regex.compile(rf"(?:{TERMINAL}|[\p{{Pe}}\p{{Pf}}])+")
_CONTINUING = regex.compile(r"[,;:]")
_FIRST_LETTER = regex.compile(r"[\p{L}\p{N}]")
_LONGEST_LISTED = 5
"""The most tokens that are put together again because the lexicon lists them as one word."""


class Chunk(NamedTuple):
    tokens: tuple[str, ...]
    ends_sentence: bool
    """Whether it ends with a period or the like, that is not part of a word."""
    continues_sentence: bool
    """Whether no sentence starts like this."""
    ends_inside: bool
    """Whether it has an `INNER_END`."""
    space_after: bool = True


class Tokenizer:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        first, inner, last = map(with_lookalikes, conventions.letters)
        run = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*+"
        join = rf"(?!\.{_NOTE}){_any_of(_JOINERS + inner)}{_ATTACHED}*|(?<=\d)[,:/٫٬](?=\d)"
        join += rf"|{_any_of(inner + last)}{{1,2}}{_any_of('-' + inner)}{_any_of(first)}?"
        join += rf"|-{_any_of(first)}"
        word = rf"{_any_of(first)}?{run}(?:(?:{join}){run})*+{_any_of(last)}?"
        token = rf"\p{{Cf}}*+(?:{_ADDRESS}|{_EMOTICON}|{word}|{_RUN}|\X){_ATTACHED}*|\p{{Cf}}+"
        self._token = regex.compile(token)
        self.cut = lru_cache(maxsize=1 << 17)(self._cut)

    def _cut(self, chunk: str) -> Chunk:
        if chunk.isalpha() or len(chunk) > limits.SENTENCE_WORDS:  # too long is refused later
            tokens = [chunk]
        else:
            tokens = self._rejoined([match[0] for match in self._token.finditer(chunk)])
        in_word = _FIRST_LETTER.search(tokens[-1]) and not _NOTES.fullmatch(tokens[-1])
        letter = _FIRST_LETTER.search(chunk)
        small = bool(letter and letter[0].islower()) and self.conventions.capitalizes
        return Chunk(
            tuple(tokens),
            not in_word and bool(_ENDING.search(chunk)),
            small or bool(_CONTINUING.match(chunk) or _CLOSING.fullmatch(chunk)),
            len(tokens) > 2 and not chunk.isascii() and bool(INNER_END.search(chunk)),
        )

    def _rejoined(self, tokens: list[str]) -> list[str]:
        """Put abbreviations and listed words together again, the longest first."""
        joined, start = [], 0
        while start < len(tokens):
            ends = range(min(len(tokens), start + _LONGEST_LISTED), start + 1, -1)
            end = next((end for end in ends if self._is_word(tokens[start:end])), start + 1)
            joined.append("".join(tokens[start:end]))
            start = end
        return joined

    def _is_word(self, tokens: list[str]) -> bool:
        lexicon, first = self.conventions.lexicon, tokens[0]
        if tokens[1:] == ["."]:
            initial = len(first) == 1 and first.isupper()
            if lexicon and lexicon.lookup(first) and not initial:
                return False
            if initial or first in self.conventions.abbreviations or _DOTTED.fullmatch(first):
                return True
        word = "".join(tokens)
        return bool(lexicon and _FIRST_LETTER.search(word) and lexicon.lookup(word))


def _any_of(marks: str) -> str:
    return f"[{''.join(map(regex.escape, marks))}]" if marks else "(?:(?!))"
