"""The analyses worth ranking for some words: earlier ones, those of near words, and best paths."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import LONGEST_WORD, Analyses, Unit
from bluejay.components.glossing.inventory import Inventory
from bluejay.components.glossing.paths import Found, PathWeights, search
from bluejay.components.glossing.recall import Recall
from bluejay.components.glossing.units import Units
from bluejay.data.arrays import Floats, Ints, Tables, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.engine.keys import distinct, mixed

RARE = 2
"""A word that was analysed fewer times may be a new spelling of another, or have a new stem."""
MOST_PATHS, MOST_PATHS_OF_KNOWN = 18, 7


class Query(NamedTuple):
    word: str
    given: tuple[Unit, ...] = ()
    """A person's breaks, which every candidate keeps, with such glosses as they gave."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """Word i has the analyses ``offsets[i]`` to ``offsets[i + 1]``, and at least one."""

    queries: Sequence[Query]
    view: int
    offsets: Ints
    analyses: Analyses
    path: Floats
    """By analysis: the log score of its paths, or -inf."""
    near: Floats
    """By analysis: how often the words that are spelled almost the same had it."""

    @cached_property
    def word(self) -> Ints:
        return row_of_each(self.offsets)


class Proposer:
    def __init__(
        self, inventory: Inventory, recall: Recall, units: Units, weights: PathWeights
    ) -> None:
        self.inventory, self.recall = inventory, recall
        self.units, self.learned = units, weights.factors(units)

    def __call__(self, queries: Sequence[Query], view: int) -> Candidates:
        factors: Tables = {
            name: t * self.learned[name] for name, t in self.units.factors(view).items()
        }
        rare, common, recalled = list[int](), list[int](), list[tuple[int, Sequence[Unit], float]]()
        for at, (word, given) in enumerate(queries):
            if given:
                recalled += [(at, units, 0) for units in self.recall.completions(given)]
                continue
            earlier = self.recall.earlier(word, view)
            recalled += [(at, example.units, 0) for example, _ in earlier]
            if sum(count for _, count in earlier) >= RARE:
                common.append(at)
            else:
                rare.append(at)
                recalled += [(at, *pair) for pair in self.recall.near(word, view)]
                recalled.append((at, [Unit(word, word)], 0))
        paths = [
            self._search(queries, common, factors, MOST_PATHS_OF_KNOWN),
            _with_other_stems(self._search(queries, rare, factors, MOST_PATHS), self.inventory),
        ]
        asker, units, times = zip(*recalled, strict=True)
        analyses = Analyses.join([*(found.analyses for found in paths), Analyses.of(units)])
        owner = np.concatenate([*(found.word for found in paths), asker])
        first, same = distinct(mixed(analyses.whole, owner))
        scores = np.exp(np.concatenate([found.score for found in paths]))
        with np.errstate(divide="ignore"):
            path = np.log(np.bincount(same[: len(scores)], scores, len(first)))
        near = np.bincount(same[len(scores) :], times, len(first)).astype(float)
        order = np.argsort(owner[first], kind="stable")
        offsets = offsets_of(np.bincount(owner[first]))
        return Candidates(
            queries, view, offsets, analyses.take(first[order]), path[order], near[order]
        )

    def _search(
        self, queries: Sequence[Query], chosen: list[int], factors: Tables, most: int
    ) -> Found:
        ways = [
            (at, way)
            for at in chosen
            if len(word := queries[at].word) <= LONGEST_WORD
            for way in (word, *processes.respellings(word, self.inventory.infixes))
        ]
        analyses, way_of, score = search([way for _, way in ways], self.units, factors, most)
        special = analyses.each(lambda unit: not processes.is_plain(unit.form))
        kept = np.ones(len(analyses), bool)
        if self.inventory.doubles_by_copying:
            kept = analyses.sum(analyses.is_doubled) == 0
        for row in np.flatnonzero(analyses.sum(special) * kept).tolist():
            kept[row] = processes.is_possible(analyses[row])
        owner = np.array([at for at, _ in ways], np.int64)[way_of]
        found = Found(analyses.take(np.flatnonzero(kept)), owner[kept], score[kept])
        return _with_more_zeros(found, self.inventory, factors["transition"])


def _with_more_zeros(found: Found, inventory: Inventory, transition: Floats) -> Found:
    """No path has two empty pieces in a row, so a zero morph also stands for the runs it starts."""
    paths, word, score = found
    slots = np.flatnonzero(paths.each(inventory.zeros.__contains__, bool)).tolist()
    if not slots:
        return found

    def order(units: Sequence[Unit]) -> float:
        classes = inventory.classes_of(Analyses.of([units]))
        return float(np.log(transition[np.roll(classes, 1), classes]).sum())

    rows, scores, longer = [], [], []
    for slot, row in zip(slots, paths.owner[slots].tolist(), strict=True):
        units, at = paths[row], slot - paths.offsets[row]
        for run in inventory.zeros[units[at]]:
            longer.append([*units[:at], *run, *units[at + 1 :]])
            scores.append(score[row] + order(longer[-1]) - order(units))
            rows.append(row)
    joined = Analyses.join([paths, Analyses.of(longer)])
    return Found(joined, np.append(word, word[rows]), np.append(score, scores))


def _with_other_stems(found: Found, inventory: Inventory) -> Found:
    """A good path's new stem may have undergone a change. Its changed stem may be a new form."""
    paths, word, score = found
    best = np.full(word.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, word, score)
    doubtful = paths.is_blank | (paths.piece != paths.form)
    slots = np.flatnonzero(doubtful & (score > best[word] - 3)[paths.owner])
    units = paths.units
    forms = {c: _other_stems(units.values[c], inventory) for c in set(units.codes[slots].tolist())}
    changed = [(slot, *pair) for slot in slots.tolist() for pair in forms[int(units.codes[slot])]]
    if not changed:
        return found
    slot, chance, stems = zip(*changed, strict=True)
    rows = np.append(np.arange(len(paths)), paths.owner[list(slot)])
    copied, offsets = take_rows(paths.offsets, rows)
    codes = units.codes[copied]
    place = offsets[len(paths) : -1] + slot - paths.offsets[rows[len(paths) :]]
    codes[place] = len(units.values) + np.arange(len(stems))
    scores = score[rows] + np.append(np.zeros(len(paths)), np.log(np.minimum(chance, 1)))
    return Found(Analyses(offsets, Column.coded(codes, units.values + stems)), word[rows], scores)


def _other_stems(unit: Unit, inventory: Inventory) -> list[tuple[float, Unit]]:
    """Each after its odds."""
    piece = unit.piece
    if not piece or not processes.is_plain(unit.form):
        return []
    if unit.gloss != BLANK:
        is_stem = len(piece) > 2 and inventory.is_stem(unit[1:])
        return [(0.3, Unit(piece, piece, unit.gloss))] * is_stem
    likely = inventory.changes[True].forms(piece)
    odds = [(p * inventory.stems.odds(form, piece), Unit(piece, form)) for form, p in likely]
    return [pair for pair in sorted(odds, reverse=True)[:3] if pair[0] > 0.01]
