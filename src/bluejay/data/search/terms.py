"""Whether a cell matches what a person typed."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from bluejay.data import leipzig
from bluejay.data.arrays import Bools
from bluejay.data.column import BLANK, Column
from bluejay.data.spelling import Casing, compose, fold_case, straighten, visible, without_accents
from bluejay.data.universal_tags import as_xpos
from bluejay.errors import UsageError

TERM_CHARACTERS = 500
MOST_REPEATS = 100_000
"""Of a pattern's counts multiplied, since compiling writes each repeat out, and one more."""
PATTERN_SECONDS, SECONDS_A_VALUE = 1.0, 3e-5

_QUOTED = regex.compile(r'["“„](.+)["”“]', regex.DOTALL)
# Scripts that are written without spaces do not show where a word ends.
_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Line_Break=Ideographic}\p{Line_Break=Complex_Context}]]"
_PART_EDGES = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))", rf"(?:(?!{_LETTER})|(?<!{_LETTER}))"


class Strictness(NamedTuple):
    pattern: bool = False
    match_case: bool = False
    ignore_accents: bool = False


class Term:
    """What was typed: a whole value, one in quotes, `-ending`, `beginning-`, or a pattern."""

    def __init__(self, typed: str, strictness: Strictness, casing: Casing) -> None:
        if len(typed) > TERM_CHARACTERS:
            raise UsageError(f"a search may have {TERM_CHARACTERS} characters at most")
        self._strictness, self._casing, self._seconds = strictness, casing, PATTERN_SECONDS
        self._typed = text = compose(visible(typed)).strip()
        self._is_quoted, before, after = False, "", ""
        if strictness.pattern:
            pass
        elif quoted := _QUOTED.fullmatch(text):
            self._is_quoted, text = True, quoted[1]
        else:
            before, text, after = leipzig.edges(text)
        self._text, self._is_open = text, (bool(before), bool(after))
        is_plain = not (strictness.pattern or self._is_quoted)
        self.is_affix = any(self._is_open)
        self.has_morphemes = not strictness.pattern and len(leipzig.cut(text)) > 1
        self.words = self._typed.split() if is_plain else [self._typed]

    def matches(self, kind: str, columns: Sequence[Column]) -> list[Bools]:
        """For each cell of some columns of one kind of layer. A blank matches nothing."""
        exact = self._strictness.match_case
        if kind == "tag" and not self.is_affix:  # a person's `adj` is not the universal `ADJ`
            exact |= any(as_xpos(self._text) in map(as_xpos, c.compact().values) for c in columns)
        found = []
        for column in columns:
            if self._strictness.pattern:
                flags = self._match_pattern(column.values)
            else:
                flags = self._match_text(column.values, kind, self._folding(kind, exact))
            found.append(np.array(flags, bool)[column.codes])
        return found

    def _folding(self, kind: str, exact: bool) -> Callable[[str], str]:
        # How the language treats its capitals says nothing of labels and translations.
        casing: Casing = "exact" if exact else self._casing if kind == "form" else "default"

        def folded(value: str) -> str:
            if casing == "default" and kind != "tag" and value.isascii() and "`" not in value:
                return value.lower()
            if kind == "gloss" and not value.isascii():
                value = leipzig.in_capitals(value)
            value = straighten(fold_case(visible(value), casing))
            value = without_accents(value) if self._strictness.ignore_accents else value
            return as_xpos(value) if kind == "tag" else value

        return folded

    def _match_text(
        self, values: Sequence[str], kind: str, folded: Callable[[str], str]
    ) -> list[bool]:
        start, end = ("^", "$") if self._is_quoted or kind in ("form", "tag") else _PART_EDGES
        start, end = "" if self._is_open[0] else start, "" if self._is_open[1] else end
        text = folded(self._text)
        # A letter is another one if a mark follows it, whether or not Unicode composes the two.
        source = start + regex.escape(text) + r"(?![\p{Diacritic}&&\p{M}])" + end
        search = regex.compile(source, regex.V1 | regex.MULTILINE).search
        return [
            text in (value := folded(own)) and own != BLANK and bool(search(value))
            for own in values
        ]

    def _match_pattern(self, values: Sequence[str]) -> list[bool]:
        spelled = without_accents if self._strictness.ignore_accents else compose
        flags = regex.MULTILINE | (0 if self._strictness.match_case else regex.IGNORECASE)
        search = self._compiled(spelled(self._text), flags).search
        deadline, found = time.thread_time() + self._seconds + SECONDS_A_VALUE * len(values), []
        try:
            for at, value in enumerate(values):
                if at % 4 == 3 and time.thread_time() > deadline:
                    raise TimeoutError
                match = search(spelled(value), timeout=PATTERN_SECONDS / 2)
                found.append(value != BLANK and match is not None)
        except (TimeoutError, MemoryError):
            raise UsageError(
                f"the pattern “{self._typed}” takes too long; try one with fewer repeats in repeats"
            ) from None
        self._seconds = min(deadline - time.thread_time(), PATTERN_SECONDS)
        return found

    def _compiled(self, source: str, flags: int) -> "regex.Pattern[str]":
        counts = regex.findall(r"\{(\d+)|\)\+", "".join(source.split()))
        try:
            if "\n" in source:  # a comment could hide a count
                raise ValueError("it has a line break")
            if math.prod(int(count or 1) + 1 for count in counts) > MOST_REPEATS:
                raise ValueError("its counts of repeats are too large")
            return regex.compile(source, flags)
        except (regex.error, ValueError, LookupError, OverflowError, RecursionError) as error:
            raise UsageError(f"“{self._typed}” is no valid pattern: {error}") from None
