"""How often the parts of some analyses occur, alone and together, among the examples."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from rapidfuzz.distance import Prefix

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import Analyses, Unit
from bluejay.components.glossing.examples import STEM
from bluejay.components.glossing.inventory import NEW, OTHER_STEMS, Inventory
from bluejay.data.arrays import Floats, Ints
from bluejay.engine.keys import Tally, key, mixed, sequence_keys


class Keyed:
    """The keys by which some analyses and their units are counted.

    A name that ends in 1 or 2 is of the unit so many places before. A frame is an analysis without
    its stem, unless that is a class of its own.
    """

    def __init__(self, analyses: Analyses, word: Ints, inventory: Inventory) -> None:
        self.analyses, classes = analyses, inventory.classes_of(analyses)
        self.side, self.is_open = inventory.side_of_class[classes], inventory.is_open[classes]
        self.kind = np.where(classes == NEW, OTHER_STEMS, classes)
        self.form, self.gloss, self.entry = analyses.form, analyses.gloss, analyses.entry
        self.piece = np.where(self.form == key(processes.COPY), self.form, analyses.piece)
        self.first = analyses.keys(lambda unit: unit.form[:1])
        self.last = analyses.keys(lambda unit: unit.form[-1:])
        self.ending = analyses.keys(_change_at_end)
        self.framing = np.where(self.is_open, 0, self.entry)
        self.kind1, self.entry1 = np.roll(self.kind, 1), np.roll(self.entry, 1)
        self.kind2 = np.where(self.kind1 == 0, 0, np.roll(self.kind, 2))
        self.form1, self.last1 = np.roll(self.form, 1), np.roll(self.last, 1)
        self.framing1, self.next_form = np.roll(self.framing, 1), np.roll(self.form, -1)
        self.next_piece, self.next_first = np.roll(self.piece, -1), np.roll(self.first, -1)

        size = analyses.each(lambda unit: len(unit.form), int)
        likeness = (size + 1000 * self.is_open + 500 * (self.side == STEM)) << 32
        highest = np.maximum.reduceat(likeness - np.arange(len(size)), analyses.offsets[:-1])
        self.main = -highest & 0xFFFFFFFF
        """By analysis: the unit that is most like a stem."""
        self.is_main = np.bincount(self.main, minlength=len(size)) > 0
        self.stem, self.stem_form = (k[self.main][analyses.owner] for k in (self.entry, self.form))
        self.word, self.anything = word[analyses.owner], np.zeros(len(size), np.int64)

        # These are by analysis.
        self.Word, self.Whole = word, analyses.whole
        self.Glosses, self.Breaks = analyses.glosses, analyses.breaks
        self.Frame = sequence_keys(self.framing, analyses.offsets)
        self.Outline = sequence_keys(np.where(self.is_open, 0, self.piece), analyses.offsets)

    def __getitem__(self, names: str) -> Ints:
        return mixed(*(getattr(self, name) for name in names.split()))

    @cached_property
    def taken(self) -> Ints:
        """By unit: the class of an affix, or an edge of the word that the stem touches, or -1."""
        beyond = (self.kind == 0) & ~np.roll(self.is_main, 1)
        bare_start = np.where(self.kind1 == 0, NEW, -1)
        return np.where(self.is_main, bare_start, np.where(beyond, -1, self.kind))


def _change_at_end(unit: Unit) -> str:
    if unit.piece[-2:] == unit.form[-2:]:
        return ""
    same = Prefix.similarity(unit.piece, unit.form)
    return f"{unit.form[same:][-3:]} {unit.piece[same:][-3:]}"


class Counts:
    """The tallies of the examples, each made when it is first asked for."""

    def __init__(self, inventory: Inventory, last_view_only: bool = False) -> None:
        examples = inventory.examples
        self.inventory, self.seen = inventory, Keyed(examples.analyses, examples.word, inventory)
        present = np.minimum(examples.tokens[:, -1:] - examples.tokens, 1)
        self._weights = {
            "types": examples.types,
            "tokens": examples.glossed,
            "cuts": examples.tokens,
            "folds": present.sum(axis=1, keepdims=True) - present,
            "lexicon": examples.in_lexicon,
        }
        if last_view_only:
            self._weights = {name: table[:, -1:] for name, table in self._weights.items()}
        self.tally: Callable[[str, str], Tally] = cache(self._tally)
        self._paradigms = cache(self._paradigms_in)

    def _tally(self, names: str, by: str) -> Tally:
        weights = self._weights[by]
        rows = weights if names[0].isupper() else weights[self.seen.analyses.owner]
        return Tally(self.seen[names], rows)

    def fit(self, asked: Keyed, view: int) -> Floats:
        """By unit: the log odds of its class, given those that its stem is known to take."""
        numbers, odds = self._paradigms(view)
        stem = numbers(asked.stem).astype(int) - 1
        return np.where(asked.taken < 0, 0, odds[stem, asked.taken])

    def _paradigms_in(self, view: int) -> tuple[Tally, Floats]:
        """A stem that takes one class tends to take those that others take beside that one."""
        seen, size = self.seen, len(self.inventory.side_of_class)
        stems, stem = np.unique(seen.stem, return_inverse=True)
        counted = seen.taken >= 0
        cells, weights = (stem * size + seen.taken)[counted], self.inventory.weights[counted, view]
        takes = np.sqrt(np.bincount(cells, weights, (len(stems) + 1) * size)).reshape(-1, size)
        shares = takes / (takes.sum(axis=1, keepdims=True) + 1e-9)
        together = takes.T @ shares - np.diag((takes * shares).sum(axis=0) / 2)
        usual = (together.sum(axis=0) + 0.1) / (together.sum() + 0.1 * size)
        together = (together + usual) / (together.sum(axis=1, keepdims=True) + 1)
        expected = (takes @ together + 0.3 * usual) / (takes.sum(axis=1, keepdims=True) + 0.3)
        numbers = Tally(stems, np.arange(1.0, len(stems) + 1)[:, None])
        return numbers, np.log(expected / usual).astype(np.float32)
