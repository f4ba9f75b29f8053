"""From the model's units to morphemes as this person writes them, with tags and headwords."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import Unit, as_written, letters_of
from bluejay.components.glossing.examples import AFTER, BEFORE, GIVEN, LISTED, STEM, UNCUT, Example
from bluejay.components.glossing.gathering import share_of_lines
from bluejay.components.glossing.inventory import Entry, Inventory
from bluejay.components.glossing.translations import is_name
from bluejay.data.column import BLANK
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import Analysis, Morpheme, plain_line
from bluejay.engine.keys import ALL

Value = TypeVar("Value")
TOKEN = 10
"""What a word of the text counts for, where the lexicon has 1 and so has a label never seen."""


class Worded(NamedTuple):
    analysis: Analysis
    gloss: str
    """Of the word. It is empty if it is the line of the morphemes' glosses."""
    tags_share: float
    gloss_share: float
    """The chance that the tags, and the word's gloss, are right if the rest is."""


def _usual(counts: Counter[Value] | None, otherwise: Value) -> tuple[Value, float]:
    """The commonest, and its share."""
    if not counts:
        return otherwise, 0.0
    value = max(counts, key=counts.__getitem__)
    return value, counts[value] / (counts.total() + 1)


class Wording:
    def __init__(self, inventory: Inventory, earlier: "Wording | None" = None) -> None:
        """With that of an earlier inventory, only the examples that differ are counted."""
        self.inventory, examples = inventory, inventory.examples
        self.wholes: dict[Hashable, Counter[Analysis]] = defaultdict(Counter)
        self.morphemes: dict[Entry, Counter[Morpheme]] = defaultdict(Counter)
        self.word_glosses: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self.marks: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self.stem_tags: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self.copy_names: dict[Entry, str] = dict(earlier.copy_names) if earlier else {}
        """Such as `RED`, where this person does not spell a reduplicant out."""
        counts = np.maximum(TOKEN * examples.tokens[:, ALL], 1).astype(int).tolist()
        self._counted: dict[Hashable, tuple[Example, int]] = {
            (id(example), count): (example, count)
            for example, count in zip(examples.listed, counts, strict=True)
        }
        old = earlier._counted if earlier else {}
        for own, others, sign in (self._counted, old, 1), (old, self._counted, -1):
            for example, count in (pair for key, pair in own.items() if key not in others):
                self._count(example, sign * count, sign)
        if earlier:
            for name in "wholes", "morphemes", "word_glosses", "marks", "stem_tags":
                setattr(self, name, _summed(getattr(earlier, name), getattr(self, name)))
        known = [morpheme for seen in self.morphemes.values() for morpheme in seen]
        capitals = Counter(m.form[:1].isupper() for m in known if is_name(m.gloss))
        self.keeps_capitals = capitals[True] >= capitals[False]
        self.all_capitals = 2 * sum(morpheme.form.isupper() for morpheme in known) > len(known)
        self.cells = frozenset().union(*(morpheme.filled for morpheme in known))
        """Those that this person, or their lexicon, fills."""
        self.line_share: float = (
            earlier.line_share if earlier and inventory.similar else share_of_lines(examples.listed)
        )
        self._known = cache(self._commonest)

    def _count(self, example: Example, count: int, sign: int) -> None:
        word, entries = letters_of(example.word), tuple(unit[1:] for unit in example.units)
        if example.source in (GIVEN, UNCUT):
            self.wholes[word, entries][example.analysis] += count
        if example.gloss != BLANK:
            is_own = example.gloss != plain_line(example.analysis)
            self.word_glosses[word, entries][example.gloss * is_own] += count
        for at, (entry, morpheme) in enumerate(zip(entries, example.morphemes, strict=True)):
            self.morphemes[entry][morpheme] += count
            piece = example.units[at].piece.strip(BOUNDARIES)
            if entry[0] == processes.COPY and letters_of(morpheme.form) != piece and sign > 0:
                self.copy_names[entry] = morpheme.form
            if example.sides[at] == STEM and morpheme.tag != BLANK:
                self.stem_tags[_around(entries, at)][morpheme.tag] += sign * TOKEN
                self.stem_tags[()][morpheme.tag] += sign * TOKEN
            if example.source == LISTED:
                self.marks[example.sides[at], entry][morpheme.boundary or "-"] += count
            elif at and morpheme.boundary:
                pair = entries[at - 1 : at + 1]
                for name in _pair(*pair), (AFTER, entry), (BEFORE, pair[0]):
                    self.marks[name][morpheme.boundary] += count

    def __call__(self, word: str, units: Sequence[Unit], new_gloss: str = BLANK) -> Worded:
        """`new_gloss` is for the stem that has none."""
        whole = letters_of(word), tuple(unit[1:] for unit in units)
        seen = self.wholes.get(whole, Counter())
        analysis = _usual(seen, ())[0]
        tags = [morpheme.tag for morpheme in analysis]
        same = sum(n for other, n in seen.items() if [m.tag for m in other] == tags)
        share = same / (seen.total() + 1)
        if new_gloss != BLANK or not seen or (BLANK in tags and "tag" in self.cells):
            analysis, share = self._assembled(word, units, new_gloss)
        if glosses := self.word_glosses.get(whole):
            gloss, gloss_share = _usual(glosses, BLANK)
            return Worded(analysis, gloss, share, gloss_share)
        if gloss := self.inventory.examples.word_glosses.get(whole[0], ""):
            return Worded(analysis, gloss, share, 1.0)
        return Worded(analysis, "", share, self.line_share if units[1:] else 1.0)

    def _commonest(self, entry: Entry) -> tuple[Morpheme, Counter[str]]:
        """Of a known morpheme: the one with the most cells, and its tags."""
        seen, tags = self.morphemes[entry], Counter[str]()
        for morpheme, count in seen.items():
            if morpheme.tag != BLANK:
                tags[morpheme.tag] += count
        return max(seen, key=lambda m: (len(m.filled), seen[m]))._replace(gloss=entry[1]), tags

    def _assembled(self, word: str, units: Sequence[Unit], gloss: str) -> tuple[Analysis, float]:
        entries, found, share = [unit[1:] for unit in units], list[Morpheme](), 1.0
        blank = [at for at, unit in enumerate(units) if unit.gloss == BLANK]
        stem = max(
            blank, key=lambda at: (self._side(entries[at]) == STEM, len(units[at].form)), default=-1
        )
        for at, (unit, entry) in enumerate(zip(units, entries, strict=True)):
            if entry in self.morphemes:
                morpheme, tags = self._known(entry)
            else:
                form, tags = as_written(unit.form, word), Counter()
                if self.all_capitals:
                    form = form.upper()
                elif self.keeps_capitals and is_name(gloss if at == stem else unit.gloss):
                    form = form[:1].upper() + form[1:]
                morpheme = Morpheme(form, unit.gloss, kind="stem")
            if not tags and self._side(entry) == STEM:
                tags = self.stem_tags.get(_around(entries, at)) or self.stem_tags.get((), tags)
            if unit.form == processes.COPY:
                spelled = as_written(unit.piece.strip(BOUNDARIES), word)
                morpheme = morpheme._replace(form=self.copy_names.get(entry, spelled))
            tag, sure = _usual(tags, BLANK)
            share *= sure or 1
            found.append(
                morpheme._replace(
                    gloss=gloss if at == stem else morpheme.gloss,
                    tag=tag,
                    boundary=self._boundary(entries[at - 1], entry) if at else "",
                    closing=morpheme.closing * (morpheme.kind == "infix"),
                )
            )
        pieces = [unit.piece for unit in units]
        return processes.refolded(tuple(found), pieces, letters_of(word)), share

    def _side(self, entry: Entry) -> int:
        number = self.inventory.numbers.get(entry)
        return STEM if number is None else int(self.inventory.sides[number])

    def _boundary(self, before: Entry, after: Entry) -> str:
        """A mark belongs to the affix or clitic on its side away from the stem."""
        owner = (BEFORE, before) if self._side(before) == BEFORE else (AFTER, after)
        return _usual(self.marks.get(_pair(before, after)) or self.marks.get(owner), "-")[0]


def _summed(
    old: dict[Hashable, Counter[Value]], change: dict[Hashable, Counter[Value]]
) -> dict[Hashable, Counter[Value]]:
    table = dict(old)
    for key, counts in change.items():
        if total := table.pop(key, Counter()) + counts:
            table[key] = total
    return table


def _pair(before: Entry, after: Entry) -> Hashable:
    """All doubled morphemes are joined alike."""
    return "doubled" if before == after else (before, after)


def _around(entries: Sequence[Entry], at: int) -> tuple[str, str]:
    """The glosses on both sides."""
    return entries[at - 1][1] if at else "", entries[at + 1][1] if entries[at + 1 :] else ""
