"""Cutting a chunk of text, which has no white space, into tokens."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from bluejay.data.spelling import APOSTROPHES
from bluejay.io import limits
from bluejay.io.raw.conventions import Conventions
from bluejay.io.raw.letters import with_lookalikes
from bluejay.io.raw.stops import CASELESS, CLOSER, pauses, stop_pattern
from bluejay.io.unsegmented import SYLLABLE_MARKS, UNSPACED_LETTER, has_unspaced_script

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
# With no space after them, these also occur in words, so the letters around them must agree.
_AMBIGUOUS = ".!?․﹒．…;"
_WIDE_STOPS = "。！？｡"
"""They hold their own space, so that even a number may start the next sentence."""
_OPENERS = r"[\p{Ps}\p{Pi}¿¡]*"
_SMALL = r"(?:\p{Ll}\p{M}*)"
RUN_AND_GAP = re.compile(r"\S+\s+")
_MARK_BEFORE_LETTER = regex.compile(rf"[\p{{P}}|]\p{{L}}|[{_WIDE_STOPS}]\p{{P}}{{0,4}}\p{{N}}")
_HAS_ADDRESS = regex.compile(r"://|www\.|@")
_BEFORE_ADDRESS = regex.compile(rf"(?<={UNSPACED_LETTER}\p{{M}}*)(?=[a-z]{{2,8}}://)", regex.V1)
_NOTES = regex.compile(f"{_NOTE}+")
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
    """Whether a sentence may end inside it, or with its first mark and the one before."""
    space_after: bool = True


class Tokenizer:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        first, inner, last = map(with_lookalikes, conventions.letters)
        inner, last = inner + SYLLABLE_MARKS, last + SYLLABLE_MARKS
        run = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*+"
        join = rf"(?!\.{_NOTE}){_any_of(_JOINERS + inner)}{_ATTACHED}*|(?<=\d)[,:/٫٬](?=\d)"
        join += rf"|{_any_of(inner + last)}{{1,2}}{_any_of('-' + inner)}{_any_of(first)}?"
        join += rf"|-{_any_of(first)}"
        word = rf"{_any_of(first)}?{run}(?:(?:{join}){run})*+{_any_of(last)}?"
        token = rf"\p{{Cf}}*+(?:{_ADDRESS}|{_EMOTICON}|{word}|{_RUN}|\X){_ATTACHED}*|\p{{Cf}}+"
        self._token = regex.compile(token)
        stop = stop_pattern(conventions.stand_ins)
        self._stop = regex.compile(stop)
        self._halves = frozenset(pauses() + "".join(conventions.stand_ins))
        self._ending = regex.compile(rf"{stop}{CLOSER}*{_NOTE}*$", regex.REVERSE)
        self._closing = regex.compile(rf"(?:{stop}|[\p{{Pe}}\p{{Pf}}])+")
        self._inner_end = _inner_end(stop, first + inner)
        self.cut = lru_cache(maxsize=1 << 17)(self._cut)

    def pieces(self, line: str) -> Iterator[tuple[str, Chunk]]:
        """Cut a line at its spaces, and where a sentence ends without one."""
        piece = ""
        for run in RUN_AND_GAP.findall(line + " "):
            half = piece[-2:] if self._stop.fullmatch(piece[-2:] + run[0]) else ""  # as in `፡ ፡`
            is_cut = self.cut(run.rstrip()).ends_inside
            for part in self._inner_end.split(half + run) if is_cut else [half + run]:
                piece = part.removeprefix(half)
                chunk = self.cut(piece.rstrip())._replace(space_after=piece[-1].isspace())
                if half:
                    ends, half = bool(self._ending.match(part.rstrip())), ""
                    chunk = chunk._replace(ends_sentence=ends, continues_sentence=True)
                yield piece, chunk

    def _cut(self, chunk: str) -> Chunk:
        if len(chunk) > limits.SENTENCE_WORDS:  # it is refused later, unless it holds sentences
            start = chunk[: limits.WORD_CHARACTERS]
            ends = has_unspaced_script(start) and bool(self._inner_end.search(start))
            return Chunk((chunk,), False, False, ends)
        if chunk.isalpha():
            is_small = chunk[0].islower() and self.conventions.capitalizes
            return Chunk((chunk,), False, is_small, False)
        parts = _BEFORE_ADDRESS.split(chunk) if "://" in chunk else [chunk]
        tokens = self._rejoined([m[0] for part in parts for m in self._token.finditer(part)])
        in_word = _FIRST_LETTER.search(tokens[-1]) and not _NOTES.fullmatch(tokens[-1])
        letter = _FIRST_LETTER.search(chunk)
        small = bool(letter and letter[0].islower()) and self.conventions.capitalizes
        return Chunk(
            tuple(tokens),
            not in_word and bool(self._ending.match(chunk)),
            small or bool(_CONTINUING.match(chunk) or self._closing.fullmatch(chunk)),
            chunk[0] in self._halves or self._ends_inside(chunk, tokens),
        )

    def _ends_inside(self, chunk: str, tokens: list[str]) -> bool:
        if not _MARK_BEFORE_LETTER.search(chunk):  # the usual case, made quick
            return False
        if not self._inner_end.search(chunk):
            return False
        if _HAS_ADDRESS.search(chunk) and not has_unspaced_script(chunk):
            return False
        lexicon = self.conventions.lexicon
        return not (lexicon and any("." in t[1:-1] and lexicon.lookup(t) for t in tokens))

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


def _inner_end(stop: str, letters: str) -> "regex.Pattern[str]":
    """Where a sentence ends with no space after it."""
    closers, marks = r"[\p{Pe}\p{Pf}]*", _any_of("".join(sorted(set("!?") - set(letters))))
    return regex.compile(
        rf"(?<=\W)(?:(?<={stop}(?<![{_AMBIGUOUS}]){closers})(?={_OPENERS}\p{{L}})"
        rf"|(?<=[{_WIDE_STOPS}]{closers})(?={_OPENERS}\p{{N}})"
        rf"|(?<={_SMALL}{{2}}(?:\.|{marks})+{closers})(?={_OPENERS}\p{{Lu}}\p{{M}}*\p{{Ll}})"
        rf"|(?<={CASELESS}{marks}+{closers})(?={_OPENERS}{CASELESS}))"
    )


def _any_of(marks: str) -> str:
    return f"[{''.join(map(regex.escape, marks))}]" if marks else "(?:(?!))"
