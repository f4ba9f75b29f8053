"""The lines that we add to Toolbox text and CLDF's rows, which have one cell for each word."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from bluejay.data.column import BLANK
from bluejay.data.matching import Match, letters
from bluejay.io.interlinear.alignment import Usage, one_cell
from bluejay.io.interlinear.columns import Line, by_columns, pieces_of
from bluejay.io.interlinear.lines import Lines
from bluejay.io.interlinear.own_cells import CHECKS, NAMES, follow, given_cells, recorded_words
from bluejay.io.interlinear.phrase import AnalysedWord

_SPACE, _STAND_IN = "\xa0", "\x80"
"""A cell's own spaces are no-break ones. While a line is cut they are a letter of equal width."""


def own_rows(cells: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """By key, the lines that any of these words has a cell on."""
    return {
        key: [_SPACE.join(own.get(key, BLANK).split()) for own in cells]
        for key in NAMES
        if any(key in own for own in cells)
    }


def with_old_checks(lines: Lines, cells: Sequence[Mapping[str, str]]) -> list[Mapping[str, str]]:
    """Guesses that line up with no word must still be guesses once the lines are mended."""
    found = list(cells)
    for at, word in enumerate(lines.words if lines.unplaced else ()):
        both = re.findall("...", found[at].get(CHECKS, "") + word.own.get(CHECKS, ""))
        found[at] = {**found[at], CHECKS: "".join(dict.fromkeys(both))} if both else found[at]
    return found


def own_line(line: Line) -> Line:
    text = line.text.replace(_SPACE, _STAND_IN)
    return line._replace(text=text, tokens=text.split())


def take_own_lines(sentences: Sequence[Lines]) -> None:
    """Give the words our cells, once they are lined up. A person's that fit none are unplaced."""

    @cache
    def usage(key: str) -> Usage:
        pairs = [(_upper(lines), lines.own[key]) for lines in sentences if key in lines.own]
        for lines in sentences if key == "word_tag" else ():
            pairs += ((lines.above(at)[0], line) for role, at, line in lines.below if role == "tag")
        return Usage(pairs)

    for lines in sentences:
        recorded, strays = recorded_words(lines.record), []
        checks = "".join(word.own.get(CHECKS, "") for word in recorded)
        for key, line in lines.own.items():
            cells = [cell.replace(_STAND_IN, " ") for cell in line.tokens]
            if len(cells) == len(recorded) or _is_in_place(line, lines):
                words = recorded if len(cells) == len(recorded) else lines.words
                for word, cell in zip(words, cells, strict=True):
                    word.own |= {key: cell} if cell != BLANK else {}
                continue
            matches = _matches(usage(key), _upper(lines), line) if lines.words else []
            for upper, lower in matches:
                own = [one_cell(cells[lower.start : lower.stop])]
                if upper[1:]:
                    first, second = (lines.words[at].form for at in upper)
                    own = usage(key).apart(first, second, own[0])
                for at, cell in zip(upper, own, strict=False):
                    lines.words[at].own |= {key: cell} if cell != BLANK else {}
            placed = {at for match in matches for at in match.lower}
            left = (cell for at, cell in enumerate(cells) if at not in placed and letters(cell))
            strays += [AnalysedWord("", own={key: cell, CHECKS: checks}) for cell in left]
        lines.set_aside(given_cells([*strays, *follow(recorded, lines.words)]))


def _is_in_place(line: Line, lines: Lines) -> bool:
    """Whether columns, or in a table the words' morphemes, bear out a cell for each word."""
    if len(line.tokens) != len(lines.words):
        return False
    if not line.text:
        return lines.cut is not None and not lines.unplaced
    return lines.text.is_padded and any(map(all, by_columns(lines.text, line)))


def _matches(usage: Usage, text: Line, line: Line) -> list[Match]:
    """The text has changed, so the columns may mislead. Other evidence adds to what they say."""
    found = usage.matches(text, line)
    for more in (
        usage.matches(text._replace(text=""), line._replace(text="")),
        _by_widths(text, line),
    ):
        found = more if {*found} < {*more} else found
    return found


def _by_widths(text: Line, line: Line) -> list[Match]:
    """Where words were added above a padded line, its cells may fit their widths in one way."""
    above, below = ([len(piece) for piece in pieces_of(own)] for own in (text, line))
    if not line.is_padded or not 1 < len(below) < len(above):
        return []
    below[-1] = above[-1] = 0  # the last ones are not padded, and might be of any width

    def places(order: Iterable[int], widths: Iterable[int]) -> list[int]:
        left = iter(order)
        return [next((at for at in left if width in (0, above[at])), -1) for width in widths]

    first = places(range(len(above)), below)
    is_sole = -1 not in first and first == places(reversed(range(len(above))), below[::-1])[::-1]
    return [Match(range(a, a + 1), range(b, b + 1)) for b, a in enumerate(first)] * is_sole


def _upper(lines: Lines) -> Line:
    forms = [word.form for word in lines.words]
    return lines.text if len(lines.text.tokens) == len(forms) else Line("", "", forms)
