"""The known morphemes: their classes, and what counts say of their order and their spelling."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TypeAlias

import numpy as np

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import END, Analyses, Unit
from bluejay.components.glossing.changes import Changes
from bluejay.components.glossing.examples import AFTER, BEFORE, EDGE, STEM, Examples
from bluejay.components.glossing.stems import Stems
from bluejay.data import leipzig
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.text import numbered
from bluejay.engine.keys import ALL, summed

Entry: TypeAlias = tuple[str, str]
"""A form and its gloss."""
Class: TypeAlias = tuple[int, str]
"""A side, and a name. With none, it has the morphemes of that side that are in no other class."""

_FIRST_CLASSES = (EDGE, ""), (STEM, "new"), (STEM, ""), (BEFORE, ""), (AFTER, "")
NEW, OTHER_STEMS = 1, 2
MOST_CLASSES = 160
FEWEST_OF_A_CLASS, FEWEST_OF_A_STEM = 3, 40
SIMILAR = 0.05
LISTED_COUNT = 0.3
"""What an entry of the lexicon counts for, beside one analysed word."""
_ORDER = np.array([[1, 3, 0.02, 0.02], [0.1, 0.3, 2, 2], [0.02, 0.1, 1, 3], [1, 3, 0.02, 1e-9]])
"""Made-up counts of each side after each side, so that a lexicon is enough to start from."""


@dataclass(frozen=True, eq=False)
class Inventory:
    examples: Examples
    vocabulary: Sequence[str]
    """The words of the text, analysed or not."""
    similar: "Inventory | None" = None
    """One with nearly the same examples, whose costly rules hold for this one too."""

    def with_examples(self, examples: Examples) -> "Inventory":
        growth = abs(len(examples.listed) - len(self.examples.listed))
        is_similar = growth < SIMILAR * np.count_nonzero(self.examples.tokens[:, ALL])
        return Inventory(examples, self.vocabulary, self if is_similar else None)

    @cached_property
    def entries(self) -> Column[Entry]:
        """By unit of the examples."""
        return self.examples.analyses.units.map(lambda unit: unit[1:])

    @cached_property
    def numbers(self) -> dict[Entry, int]:
        return {entry: number for number, entry in enumerate(self.entries.values)}

    @cached_property
    def weights(self) -> Floats:
        """[unit of the examples, view]"""
        return self.examples.types[self.examples.analyses.owner]

    @cached_property
    def with_listed(self) -> Floats:
        """`weights`, with the lexicon's units too."""
        return self.weights + LISTED_COUNT * self.examples.in_lexicon[self.examples.analyses.owner]

    @cached_property
    def counts(self) -> Floats:
        """[entry, view]"""
        return summed(self.entries.codes, self.with_listed, len(self.numbers))

    @cached_property
    def sides(self) -> Ints:
        """By entry: its commonest."""
        votes = np.eye(4)[self.examples.sides] * self.with_listed[:, [ALL]]
        return summed(self.entries.codes, votes, len(self.numbers)).argmax(axis=1)

    @cached_property
    def _classes(self) -> Column[Class]:
        """By entry. Each label and each very common stem is a class, as is each tag of stems."""
        tags = {
            unit[1:]: morpheme.tag
            for example in self.examples.listed
            if any(morpheme.tag != BLANK for morpheme in example.analysis)
            for unit, morpheme in zip(example.units, example.morphemes, strict=True)
            if morpheme.tag != BLANK
        }
        counts, names = self.counts[:, ALL].tolist(), list[Class]()
        for (form, gloss), side, count in zip(
            self.numbers, self.sides.tolist(), counts, strict=True
        ):
            if side != STEM or leipzig.is_grammatical(gloss):
                names.append((side, form if gloss == BLANK else gloss))
            elif count >= FEWEST_OF_A_STEM:
                names.append((side, f"{form} {gloss}"))
            else:
                names.append((side, f" {tags[form, gloss]}" if (form, gloss) in tags else ""))
        sizes = Counter[Class]()
        for name, count in zip(names, counts, strict=True):
            sizes[name] += count
        kept = {name for name, size in sizes.most_common(MOST_CLASSES) if size >= FEWEST_OF_A_CLASS}
        found = Column.of([*_FIRST_CLASSES, *(n if n in kept else (n[0], "") for n in names)])
        return Column(found.codes[len(_FIRST_CLASSES) :].astype(np.int64), found.values)

    @property
    def classes(self) -> Ints:
        """By entry."""
        return self._classes.codes

    def classes_in(self, other: "Inventory") -> Ints:
        """By class: its number in another inventory, or else that of the rest of its side."""
        numbers = numbered(other._classes.values)
        return np.array([numbers.get(c, numbers[c[0], ""]) for c in self._classes.values])

    @cached_property
    def side_of_class(self) -> Ints:
        return np.array([side for side, _ in self._classes.values])

    @cached_property
    def is_open(self) -> Bools:
        """By class: whether it is one that new stems might join."""
        named = (side == STEM and name[:1] in ("", " ") for side, name in self._classes.values)
        return np.fromiter(named, bool) | (np.arange(len(self.side_of_class)) == NEW)

    def classes_of(self, analyses: Analyses) -> Ints:
        numbers = analyses.each(lambda unit: self.numbers.get(unit[1:], -1), np.int64)
        return np.append(self.classes, NEW)[numbers]

    @cached_property
    def transitions(self) -> Floats:
        """[view, class, next class]. A stem of few words also stands for a new one."""
        size, side = len(self.side_of_class), self.side_of_class
        own = self.classes[self.entries.codes]
        rare = (self.counts[self.entries.codes, ALL] < 3) & (side[own] == STEM)
        pairs = np.concatenate([np.roll(c, 1) * size + c for c in (own, np.where(rare, NEW, own))])
        counts = summed(pairs, np.vstack([self.weights] * 2) / 2, size**2).T.reshape(-1, size, size)
        of_side = np.eye(4)[side]
        order = of_side.T @ counts @ of_side + _ORDER
        order /= order.sum(axis=2, keepdims=True)
        share = counts.sum(axis=1) + summed(own, self.with_listed - self.weights, size).T / 10 + 0.5
        share /= (share @ of_side)[:, side]
        usual = order[:, side][:, :, side] * share[:, None]
        room = np.minimum(counts, 1).sum(axis=2, keepdims=True) + 1
        return (counts + room * usual) / (counts.sum(axis=2, keepdims=True) + room)

    @cached_property
    def changes(self) -> dict[bool, Changes]:
        """Of stems, and of other morphemes."""
        if self.similar:
            return self.similar.changes
        units = self.examples.analyses.units
        counts = np.bincount(units.codes, self.weights[:, ALL], len(units.values)).tolist()
        spellings = {
            is_stem: defaultdict[tuple[str, str], float](float) for is_stem in (True, False)
        }
        for unit, count in zip(units.values, counts, strict=True):
            if unit != END and count and unit.form != processes.COPY:
                spellings[self.is_stem(unit[1:])][unit.form, unit.piece] += count
        return {is_stem: Changes.learn(found) for is_stem, found in spellings.items()}

    @cached_property
    def allomorphs(self) -> dict[Entry, dict[str, float]]:
        """The pieces that each was seen with or that a rule gives it, with the rules' chance."""
        seen, found = defaultdict[str, dict[str, float]](dict), {}
        for unit in self.examples.analyses.units.values:
            seen[unit.form][unit.piece] = 0.0
        for form, gloss in filter(all, self.numbers):
            changes = self.changes[self.is_stem((form, gloss))]
            changed = changes.pieces(form) if processes.is_plain(form) else {}
            found[form, gloss] = seen[form] | changed | {form: 0.8}
        return found

    def is_stem(self, entry: Entry) -> bool:
        return bool(self.sides[self.numbers[entry]] == STEM)

    @cached_property
    def stems(self) -> Stems:
        return self.similar.stems if self.similar else Stems.of(self.examples, self.vocabulary)

    @cached_property
    def infixes(self) -> dict[tuple[str, ...], int]:
        """The runs of them that a word might have, and how deep in its host each may lie."""
        found = dict[tuple[str, ...], int]()
        for example, word in zip(self.examples.listed, self.examples.words, strict=True):
            if not any(unit.form[0] == processes.INFIX for unit in example.units):
                continue
            for run in processes.infixes_in([unit.form for unit in example.units]):
                seen = max(processes.depth_of("".join(run), u.piece, word) for u in example.units)
                # One that lies deep is placed from the end, so it is deeper in a longer host.
                depth = processes.DEEPEST if seen <= processes.DEEPEST else 2 * seen
                for each in run, *zip(run):
                    found[each] = max(found.get(each, 0), depth)
        return dict(sorted(found.items()))

    @cached_property
    def doubles_by_copying(self) -> bool:
        """Whether this person has reduplicants, and never the same morpheme twice in a row."""
        copies = any(form == processes.COPY for form, _ in self.numbers)
        return copies and not self.examples.analyses.is_doubled.any()

    @cached_property
    def zeros(self) -> dict[Unit, list[tuple[Unit, ...]]]:
        """The runs of several zero morphs, by their first."""
        found = defaultdict[Unit, list[tuple[Unit, ...]]](list)
        for example in self.examples.listed:
            for is_zero, units in groupby(example.units, lambda unit: unit.is_zero):
                if is_zero and (run := tuple(units))[1:] and run not in found[run[0]]:
                    found[run[0]].append(run)
        return dict(found)
