"""Which tokens of a Toolbox line stand under each token of the line above.

Toolbox lines up columns by bytes or by characters. Editors and changes of encoding often spoil
them, so counts, hyphens and spelling are tried as well.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, product
from typing import NamedTuple, TypeAlias

from bluejay.io.interlinear.phrase import group_by_hyphens

Alignment: TypeAlias = list[range]
Width: TypeAlias = Callable[[str], int]

_PIECE = re.compile(r"\S+\s*")
_MOST_PAIRS = 2500
_MOST_PARTS = 4


class Line(NamedTuple):
    """A field: a marker with its text, which may go on over several lines of the file."""

    marker: str
    text: str
    tokens: Sequence[str]
    number: int
    last_number: int


def width_in_bytes(text: str) -> int:
    return len(text.encode())


def width_on_screen(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)


WIDTHS: tuple[Width, ...] = (len, width_in_bytes, width_on_screen)


def columns_of(line: Line, width: Width) -> list[int]:
    indent = len(line.text) - len(line.text.lstrip())
    return list(accumulate(map(width, _PIECE.findall(line.text)), initial=indent))[:-1]


def align(upper: Line, lower: Line, *, gaps: bool = True) -> Alignment | None:
    """For glosses or tags. With `gaps`, tokens of the upper line may have nothing under them."""
    if len(upper.tokens) == len(lower.tokens):
        return [range(at, at + 1) for at in range(len(upper.tokens))]
    return _by_layout(upper, lower) or (_by_columns(upper, lower, gaps=True) if gaps else None)


def align_morphemes(words: Line, morphemes: Line) -> Alignment | None:
    return _by_layout(words, morphemes) or _by_spelling(words, morphemes) or align(words, morphemes)


def _by_layout(upper: Line, lower: Line) -> Alignment | None:
    """Columns may agree by chance, and a hyphen that stands alone may be a dash."""
    if "-" in lower.tokens:
        return _by_columns(upper, lower) or _by_hyphens(upper, lower)
    return _by_hyphens(upper, lower) or _by_columns(upper, lower)


def _by_columns(upper: Line, lower: Line, gaps: bool = False) -> Alignment | None:
    for above, below in _columns(upper, lower):
        if set(below) <= set(above) if gaps else set(above) <= set(below):
            starts = [bisect_left(below, column) for column in above]
            return list(map(range, starts, [*starts[1:], len(below)]))
    return None


def _columns(upper: Line, lower: Line) -> Iterator[tuple[list[int], list[int]]]:
    """Toolbox counts from the end of the marker, and people from the start of the line."""
    widths = WIDTHS[:1] if upper.text.isascii() and lower.text.isascii() else WIDTHS
    for shift, width in product(dict.fromkeys([0, len(lower.marker) - len(upper.marker)]), widths):
        yield columns_of(upper, width), [column + shift for column in columns_of(lower, width)]


def _by_hyphens(upper: Line, lower: Line) -> Alignment | None:
    groups = group_by_hyphens(lower.tokens)
    return groups if len(groups) == len(upper.tokens) else None


def _by_spelling(words: Line, morphemes: Line) -> Alignment | None:
    """Give each word the next few groups of morphemes, so that the spellings agree best."""
    groups = group_by_hyphens(morphemes.tokens)
    if len(groups) * len(words.tokens) > _MOST_PAIRS:
        return None
    spellings = [_letters("".join(morphemes.tokens[at] for at in group)) for group in groups]
    bounds = [*(group.start for group in groups), len(morphemes.tokens)]
    # By the number of groups used so far: the best score, and each word's morphemes.
    best: dict[int, tuple[float, Alignment]] = {0: (0.0, [])}
    for word in map(_letters, words.tokens):
        reached = {used: (score, [*found, range(0)]) for used, (score, found) in best.items()}
        for used, (score, found) in best.items():
            for end in range(used + 1, min(used + _MOST_PARTS, len(groups)) + 1):
                total = score + SequenceMatcher(None, word, "".join(spellings[used:end])).ratio()
                if end not in reached or total > reached[end][0]:
                    reached[end] = total, [*found, range(bounds[used], bounds[end])]
        best = reached
    score, found = best.get(len(groups), (0.0, []))
    return found if score >= 0.6 * min(len(groups), len(words.tokens)) else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text[:60].lower())))
