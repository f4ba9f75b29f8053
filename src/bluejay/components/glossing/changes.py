"""Sound changes, learned as rules from how given morphemes are spelled in their words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

EDGE = "\n"
FEWEST_FORMS = 2
RAREST, COMMON = 0.002, 0.02
LONGEST = 4
DAMPING = 0.3
"""A form in n words counts as n to this power, since its words are little new evidence."""


class Change(NamedTuple):
    """`EDGE` in both strings ties it to the start or the end of a morpheme."""

    old: str
    new: str


@lru_cache(maxsize=1 << 16)
def changes_in(form: str, piece: str) -> tuple[Change, ...]:
    """Each run of edits. Inside a morpheme, letters are added after some letter."""
    runs: list[list[int]] = []
    for tag, *bounds in Levenshtein.opcodes(form, piece).as_list():
        if tag != "equal" and runs and runs[-1][1] == bounds[0] and runs[-1][3] == bounds[2]:
            runs[-1][1], runs[-1][3] = bounds[1], bounds[3]
        elif tag != "equal":
            runs.append(bounds)
    found = []
    for start, end, new_start, new_end in runs:
        before, after = EDGE * (start == 0), EDGE * (end == len(form))
        if start == end and not (before or after):
            before = form[start - 1]
        found.append(
            Change(before + form[start:end] + after, before + piece[new_start:new_end] + after)
        )
    return tuple(found)


@dataclass(frozen=True, eq=False)
class Changes:
    rules: Mapping[str, list[tuple[str, float]]]
    """By old string: each new one, and how often it takes that one's place."""
    _pieces: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def learn(cls, spellings: Mapping[tuple[str, str], float]) -> "Changes":
        """From the count of each form with each piece, which is above 0."""
        by_form, shown = defaultdict[str, float](float), defaultdict[Change, float](float)
        forms = defaultdict[Change, set[str]](set)
        for (form, _), count in spellings.items():
            by_form[form] += count
        for (form, piece), count in spellings.items():
            share = count / by_form[form] * by_form[form] ** DAMPING
            for change in changes_in(form, piece) if form != piece else ():
                shown[change] += share
                forms[change].add(form)
        chances = defaultdict[str, float](float)
        for form, count in by_form.items():
            for _, old in _parts(form):
                chances[old] += count**DAMPING
        rules = defaultdict(list)
        for change, share in shown.items():
            chance = share / (chances[change.old] + 3)
            if len(forms[change]) >= FEWEST_FORMS and chances[change.old] and chance > RAREST:
                rules[change.old].append((change.new, chance))
        return cls(dict(rules))

    def pieces(self, form: str) -> dict[str, float]:
        """What one change makes of a form, and how likely it is."""
        if form not in self._pieces:
            self._pieces[form] = dict(_rewritten(form, self.rules))
        return self._pieces[form]

    def forms(self, piece: str) -> Iterator[tuple[str, float]]:
        """The forms that one common change turns into this piece."""
        return _rewritten(piece, self._undone)

    @cached_property
    def _undone(self) -> Mapping[str, list[tuple[str, float]]]:
        rules = defaultdict(list)
        for old, found in self.rules.items():
            for new, chance in found:
                if chance > COMMON:
                    rules[new].append((old, chance))
        return dict(rules)


def _parts(form: str) -> Iterator[tuple[int, str]]:
    text = EDGE + form + EDGE
    for start in range(len(text)):
        for end in range(start + 1, min(start + LONGEST, len(text)) + 1):
            yield start, text[start:end]


def _rewritten(
    form: str, rules: Mapping[str, list[tuple[str, float]]]
) -> Iterator[tuple[str, float]]:
    text = EDGE + form + EDGE
    for old in filter(text.__contains__, rules):
        start = -1
        while (start := text.find(old, start + 1)) >= 0:
            for new, chance in rules[old]:
                changed = text[:start] + new + text[start + len(old) :]
                if len(changed) > 2 and changed[0] == changed[-1] == EDGE:
                    yield changed[1:-1], chance
