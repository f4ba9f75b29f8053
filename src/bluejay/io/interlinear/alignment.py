"""Which cells of a line stand under each cell of the line above. Equal counts do not settle it.

The layout proposes an answer. Morphemes are then held against the spelling of their words, and
glosses and tags against those that the same forms have in the rest of the file.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import inf, log

from bluejay.data import leipzig
from bluejay.data.matching import (
    UNLIKE,
    Cost,
    Match,
    letters,
    likeness,
    spelling_cost,
    sure_matches,
)
from bluejay.io.interlinear.columns import (
    Layout,
    Line,
    by_columns,
    by_hyphens,
    is_joined,
    is_spaced_once,
    shared_columns,
)
from bluejay.io.interlinear.phrase import is_filled

# For spelling, in edits of one letter.
_UNTIED, _TORN, _SAME_COLUMN = 2.0, 1.5, 1.5
# For glosses and tags, in natural logarithms of the odds against.
_GAP, _STRAY, _SECOND_WORD, _RUN_TOGETHER, _OTHER_HYPHENS = 3.0, 5.0, 3.0, 4.0, 4.0
_IN_COLUMN, _MOST_FOR, _MOST_AGAINST, _MARGIN = 2.0, 4.0, 2.5, 1.5


def morpheme_matches(words: Line, morphemes: Line) -> list[Match]:
    """A cell with spaces in it may stand under several words."""
    forms, cells = words.tokens, morphemes.tokens
    for layout, least in _proposals(words, morphemes):
        if _is_spelled(forms, ["".join(cells[own.start : own.stop]) for own in layout], least):
            return _matches(layout)
    longest = max(*map(len, by_hyphens(cells)), len(cells) - len(forms)) + 1
    widest = max(len(cell.split()) for cell in cells), min(longest, len(cells))
    found = sure_matches((len(forms), len(cells)), _spelling_cost(words, morphemes), widest)
    return [match for at, match in enumerate(found) if _is_borne_out(found, at, forms, cells)]


def _spelling_cost(words: Line, morphemes: Line) -> Cost:
    forms, cells = words.tokens, morphemes.tokens
    # A hyphen that stands alone may be a dash, and an infix may be written on either side.
    lone = [cell != "" and not cell.strip(leipzig.BOUNDARIES) for cell in cells]
    infixes = [all(leipzig.edges(cell)) for cell in cells]
    unspelled = [
        is_infix or cell in leipzig.ZEROS for cell, is_infix in zip(cells, infixes, strict=True)
    ]
    spelled = [
        "" if no else leipzig.unsegmented(cell) for cell, no in zip(cells, unspelled, strict=True)
    ]
    joined = [is_joined(cells, at) for at in range(len(cells))]
    tied = [
        joined[at] and not any(lone[i] or infixes[i] or "=" in cells[i] for i in (at - 1, at))
        for at in range(len(cells))
    ]
    whole = set(map(letters, forms))
    spelling, columns = spelling_cost(forms, spelled), shared_columns(words, morphemes)

    def cost(upper: range, lower: range) -> float:
        if not lower:
            return spelling(upper, lower)
        first, last = lower[0], lower[-1]
        if not upper:
            return spelling(upper, lower) + _TORN * (tied[first] + infixes[first] * 2)
        word = letters(forms[upper.start])
        if len(upper) > len(cells[first].split() or [""]) or (word and (lone[first] or lone[last])):
            return inf
        edits = spelling(upper, lower)
        if word and len(lower) == 1 and _has_gap(cells[first]):
            edits = min(edits, 1.0)  # it holds the place of what is not analysed
        elif any(infixes[first : last + 1]):
            unexplained = len(word) - len(letters("".join(spelled[first : last + 1])))
            edits += 1 - max(0, min(unexplained, 4))
        is_exact = not edits and whole.isdisjoint(map(letters, spelled[first : last + 1]))
        opens, closes = (upper.start, first) in columns, (upper.stop, lower.stop) in columns
        untied = (
            _UNTIED
            * joined[first + 1 : last + 1].count(False)
            / (1 + 3 * ((opens and closes) or is_exact))
        )
        return edits + untied + _TORN * tied[first] - _SAME_COLUMN * opens

    return cost


@lru_cache(maxsize=1 << 16)
def _has_gap(cell: str) -> bool:
    return not all(is_filled(part) for _, part in leipzig.cut(cell))


def _proposals(upper: Line, lower: Line) -> Iterator[tuple[Layout, float]]:
    """Each with the least likeness that bears it out. Columns may agree by chance."""
    if len(upper.tokens) == len(lower.tokens):
        yield _one_each(upper), 0.5
    elif len(groups := by_hyphens(lower.tokens)) == len(upper.tokens):
        yield groups, 0.5
    yield from ((layout, 0.75) for layout in by_columns(upper, lower))


def _is_spelled(forms: Sequence[str], analyses: Sequence[str], least: float) -> bool:
    """Whether each word is like its analysis, and no neighbor's analysis holds a part of it."""
    words, others = list(map(letters, forms)), list(map(letters, analyses))
    for at, (word, other) in enumerate(zip(words, others, strict=True)):
        if word != other and not (word and _has_gap(analyses[at] or "x")):
            own = likeness(word, other)
            wider = ("".join(others[max(at - 1, 0) : at + 1]), "".join(others[at : at + 2]))
            if own < least or any(likeness(word, more) > own + 0.15 for more in wider):
                return False
    return True


def _is_borne_out(
    found: Sequence[Match], at: int, forms: Sequence[str], cells: Sequence[str]
) -> bool:
    """A word that is spelled unlike its morphemes, as `went` is, needs both neighbors placed."""
    upper, lower = found[at]
    form = "".join(forms[upper.start : upper.stop])
    if likeness(form, "".join(cells[lower.start : lower.stop])) >= UNLIKE:
        return True
    starts = (found[at - 1].upper.stop, found[at - 1].lower.stop) if at else (0, 0)
    later = found[at + 1 : at + 2]
    ends = (later[0].upper.start, later[0].lower.start) if later else (len(forms), len(cells))
    skipped = (
        *forms[starts[0] : upper.start], *forms[upper.stop : ends[0]],
        *cells[starts[1] : lower.start], *cells[lower.stop : ends[1]],
    )  # fmt: skip
    return not any(map(letters, skipped))


class Usage:
    """How often each form has each cell under it, in the lines whose layout says so."""

    def __init__(self, lines: Iterable[tuple[Line, Line]]) -> None:
        self.pairs = Counter(pair for both in lines for pair in _pairs(*both, _proposal(*both)))
        self.forms, self.cells = Counter[str](), Counter[str]()
        for (form, cell), count in self.pairs.items():
            self.forms[form] += count
            self.cells[cell] += count
        self.total = self.pairs.total()

    def matches(self, upper: Line, lower: Line) -> list[Match]:
        """Two forms share a cell if their own cells have run together in it."""
        layout = _proposal(upper, lower)
        if layout and not self._is_shifted(upper, lower, layout):
            return _matches(layout)
        own = _pairs(upper, lower, layout)
        self._count(own, -1)  # a line is no evidence for itself
        try:
            return self._searched(upper, lower, layout)
        finally:
            self._count(own, 1)

    def apart(self, first: str, second: str, cell: str) -> list[str]:
        """The two usual cells that make up this one, if one of the forms has its own elsewhere."""
        for at in range(1, min(len(cell), 60)):
            pairs = (_key(first), _key(cell[:at])), (_key(second), _key(cell[at:]))
            if all(self.cells.get(own) for _, own in pairs) and any(map(self.pairs.get, pairs)):
                return [cell[:at], cell[at:]]
        return []

    def _is_shifted(self, upper: Line, lower: Line, layout: Layout) -> bool:
        """Whether a form has an unusual cell or none, and its usual one stands next to that."""
        forms, cells, pairs = map(_key, upper.tokens), list(map(_key, lower.tokens)), self.pairs
        for form, own in zip(forms, layout, strict=True):
            start, stop = own.start, own.stop
            if stop - start != 1 or pairs.get((form, cells[start]), 0) <= 1:
                near = *cells[max(start - 2, 0) : start], *cells[stop : stop + 2]
                if any(pairs.get((form, c), 0) > ([c] == cells[start:stop]) for c in near):
                    return True
        return False

    def _searched(self, upper: Line, lower: Line, layout: Layout) -> list[Match]:
        forms, cells, columns = upper.tokens, lower.tokens, shared_columns(upper, lower)
        proposed = {(at, own.start, len(own)) for at, own in enumerate(layout)}
        is_hyphenated = len(by_hyphens(cells)) < len(cells)

        def cost(above: range, below: range) -> float:
            if not above:
                return _STRAY * _is_wordlike(cells[below.start])
            form, is_proposed = (
                forms[above.start],
                (above.start, below.start, len(below)) in proposed,
            )
            if not below:
                return 0 if is_proposed else _GAP * _is_wordlike(form)
            cell = one_cell(cells[below.start : below.stop])
            if len(above) > 1:
                parts = self.apart(form, forms[above[1]], cell)
                own = (self._odds(forms[at], part) for at, part in zip(above, parts, strict=True))
                return _RUN_TOGETHER - sum(own) if parts else inf
            opens, closes = (
                (above.start, below.start) in columns,
                (above.stop, below.stop) in columns,
            )
            more = _SECOND_WORD / (1 + 2 * (opens and closes))
            is_whole = not is_joined(forms, above.stop)  # a word, whose gloss may be in pieces
            shape = sum(0.5 if is_whole and is_joined(cells, at) else more for at in below[1:])
            if is_hyphenated and leipzig.edges(form)[::2] != leipzig.edges(cell)[::2]:
                shape += _OTHER_HYPHENS
            if is_filled(cell) and _is_wordlike(form) != _is_wordlike(cell):
                shape += _GAP
            return shape * (not is_proposed) - _IN_COLUMN * opens - self._odds(form, cell)

        widest = 2, max(4, *map(len, by_hyphens(cells)))
        return sure_matches((len(forms), len(cells)), cost, widest, _MARGIN)

    def _odds(self, form: str, cell: str) -> float:
        """The logarithm of how much likelier the cell is under this form than under any."""
        form, cell = _key(form), _key(cell)
        usual = (self.cells[cell] + 0.5) / (self.total + 30)
        ratio = (self.pairs[form, cell] / usual + 1) / (self.forms[form] + 1)
        return max(-_MOST_AGAINST, min(log(ratio), _MOST_FOR)) if form and cell else 0

    def _count(self, pairs: Sequence[tuple[str, str]], times: int) -> None:
        for form, cell in pairs:
            self.pairs[form, cell] += times
            self.forms[form] += times
            self.cells[cell] += times
            if not self.pairs[form, cell]:
                del self.pairs[form, cell]


def one_cell(tokens: Sequence[str]) -> str:
    return re.sub(r" ?([-=]) ?", r"\1", " ".join(tokens)) if tokens[1:] else tokens[0]


def _proposal(upper: Line, lower: Line) -> Layout:
    """What the layout says of glosses or tags, if anything."""
    is_counted = len(upper.tokens) == len(lower.tokens)
    one_each = _one_each(upper) if is_counted else []
    if is_counted and not lower.is_padded:
        return one_each
    # Under `ka- sanu`, the line `1SG- old hen` has two groups only by chance.
    is_cut = lower.is_padded and len(by_hyphens(upper.tokens)) < len(upper.tokens)
    if not (is_counted or is_cut) and len(groups := by_hyphens(lower.tokens)) == len(upper.tokens):
        return groups
    for layout in by_columns(upper, lower):
        long = [own for own in layout if len(own) > 1]
        if (layout[-1] or not long) and all(is_spaced_once(lower, own) for own in long):
            return layout
    return one_each


def _one_each(line: Line) -> Layout:
    return list(map(range, range(len(line.tokens)), range(1, len(line.tokens) + 1)))


def _matches(layout: Layout) -> list[Match]:
    return [Match(range(at, at + 1), own) for at, own in enumerate(layout) if own]


def _pairs(upper: Line, lower: Line, layout: Layout) -> list[tuple[str, str]]:
    """Without a cell before a gap, which may hold the next one too."""
    cells = (
        one_cell(lower.tokens[own.start : own.stop]) if own and after else ""
        for own, after in pairwise([*layout, range(1)])
    )
    return list(filter(all, zip(map(_key, upper.tokens), map(_key, cells), strict=False)))


@lru_cache(maxsize=1 << 16)
def _key(cell: str) -> str:
    """Empty for a placeholder."""
    return (cell.strip('.,;:!?"«»“”()') or cell).lower() if is_filled(cell) else ""


def _is_wordlike(cell: str) -> bool:
    """Punctuation often has nothing under it."""
    return bool(letters(cell)) or (not is_filled(cell) and cell not in ("?", "…", "..."))
