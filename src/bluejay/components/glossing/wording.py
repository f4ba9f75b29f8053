"""From the model's units to morphemes as this person writes them, with their tags and headwords."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import Unit, as_written, letters_of
from bluejay.components.glossing.examples import AFTER, BEFORE, GIVEN, LISTED, STEM, UNCUT
from bluejay.components.glossing.gathering import glosses_are_lines
from bluejay.components.glossing.inventory import LISTED_COUNT, Entry, Inventory
from bluejay.components.glossing.keys import ALL
from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis, Morpheme, plain_line

Value = TypeVar("Value")
DOUBT = 0.1
"""The count of a label that was never seen, beside those that were."""


class Worded(NamedTuple):
    analysis: Analysis
    gloss: str
    """Of the word."""
    tags_share: float
    gloss_share: float
    """The chance that the tags, and the word's gloss, are right if the rest is."""


def _usual(counts: Counter[Value], otherwise: Value) -> tuple[Value, float]:
    value, count = max(counts.items(), key=lambda item: item[1], default=(otherwise, 0))
    return value, count / (counts.total() + DOUBT)


class Wording:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory, examples = inventory, inventory.examples
        self.are_lines = glosses_are_lines(examples.listed)
        self.wholes = defaultdict[Hashable, Counter[Analysis]](Counter)
        self.morphemes = defaultdict[Entry, Counter[Morpheme]](Counter)
        self.cells = defaultdict[Hashable, Counter[str]](Counter)
        """Boundaries, tags of stems and glosses of words, each by what they depend on."""
        self.keeps_capitals, self.is_line = Counter[bool](), Counter({True: 0.5, False: 0.5})
        for example, count in zip(examples.listed, examples.tokens[:, ALL].tolist(), strict=True):
            entries = tuple(unit[1:] for unit in example.units)
            count = count or LISTED_COUNT
            apart = (
                example.analysis
                if example.source == UNCUT
                else processes.unfolded(example.analysis)
            )
            for at, (entry, morpheme, side) in enumerate(
                zip(entries, apart, example.sides, strict=True)
            ):
                self.morphemes[entry][morpheme._replace(boundary="", gloss=entry[1])] += count
                if side == STEM and morpheme.tag != BLANK:
                    self.cells["tag", *self._around(entries, at)][morpheme.tag] += 1
                    self.cells["tag"][morpheme.tag] += 1
                if side == STEM and morpheme.gloss[:1].isupper() and morpheme.gloss[1:].islower():
                    self.keeps_capitals[morpheme.form[:1].isupper()] += 1
                if example.source == LISTED:
                    self.cells[side, entry][morpheme.boundary or "-"] += count
                elif at and morpheme.boundary:
                    for name in entries[at - 1 : at + 1], (AFTER, entry), (BEFORE, entries[at - 1]):
                        self.cells[name][morpheme.boundary] += count
            word = letters_of(example.word), entries
            if example.source in (GIVEN, UNCUT):
                self.wholes[word][example.analysis] += count
            if example.gloss != BLANK:
                self.cells[word][example.gloss] += count
                self.is_line[example.gloss == plain_line(example.analysis)] += bool(entries[1:])

    def __call__(self, word: str, units: Sequence[Unit], new_gloss: str = BLANK) -> Worded:
        """`new_gloss` is for the stem that has none."""
        entries = tuple(unit[1:] for unit in units)
        whole = letters_of(word), entries
        if new_gloss == BLANK and (seen := self.wholes.get(whole)):
            analysis = _usual(seen, ())[0]
            tags = [m.tag for m in analysis]
            share = sum(n for other, n in seen.items() if [m.tag for m in other] == tags) / (
                seen.total() + DOUBT
            )
        if new_gloss != BLANK or not seen or (BLANK in tags and "tag" in self.cells):
            analysis, share = self._assembled(word, units, new_gloss)
        gloss, gloss_share = _usual(self.cells.get(whole, Counter()), plain_line(analysis))
        usual = (
            1.0 if self.are_lines or not units[1:] else self.is_line[True] / self.is_line.total()
        )
        return Worded(analysis, gloss, share, gloss_share or usual)

    def _assembled(
        self, word: str, units: Sequence[Unit], new_gloss: str
    ) -> tuple[Analysis, float]:
        entries, found, share = [unit[1:] for unit in units], list[Morpheme](), 1.0
        blank = (at for at, (_, gloss) in enumerate(entries) if gloss == BLANK)
        stem = max(
            blank, key=lambda at: (self._side(entries[at]) == STEM, len(entries[at][0])), default=-1
        )
        for at, (unit, entry) in enumerate(zip(units, entries, strict=True)):
            seen = self.morphemes.get(entry, Counter())
            morpheme = _usual(seen, Morpheme(as_written(unit.form, word), unit.gloss, kind="stem"))[
                0
            ]
            tags = Counter[str]()
            for other, count in seen.items():
                tags[other.tag] += count
            tags.pop(BLANK, None)
            if not tags and self._side(entry) == STEM:
                tags = self.cells.get(("tag", *self._around(entries, at))) or self.cells.get(
                    "tag", tags
                )
            tag, sure = _usual(tags, BLANK)
            form = as_written(unit.piece, word) if unit.form == processes.COPY else morpheme.form
            if (
                at == stem
                and not seen
                and new_gloss[:1].isupper()
                and _usual(self.keeps_capitals, True)[0]
            ):
                form = form[:1].upper() + form[1:]
            found.append(
                morpheme._replace(
                    form=form,
                    gloss=new_gloss if at == stem else morpheme.gloss,
                    tag=tag,
                    boundary=self._boundary(entries[at - 1], entry) if at else "",
                    closing=morpheme.closing * (morpheme.kind == "infix"),
                )
            )
            share *= sure
        return processes.refolded(
            tuple(found), [unit.piece for unit in units], letters_of(word)
        ), share

    def _side(self, entry: Entry) -> int:
        number = self.inventory.numbers.get(entry)
        return STEM if number is None else int(self.inventory.sides[number])

    def _around(self, entries: Sequence[Entry], at: int) -> tuple[str, str]:
        return entries[at - 1][1] if at else "", entries[at + 1][1] if entries[at + 1 :] else ""

    def _boundary(self, before: Entry, after: Entry) -> str:
        """A mark belongs to the affix or clitic on its side away from the stem."""
        owner = (BEFORE, before) if self._side(before) == BEFORE else (AFTER, after)
        return _usual(self.cells.get((before, after)) or self.cells.get(owner, Counter()), "-")[0]
