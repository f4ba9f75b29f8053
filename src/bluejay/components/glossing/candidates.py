"""The analyses worth ranking for some words: earlier ones, those of near words, and best paths."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import LONGEST_WORD, Analyses, Unit
from bluejay.components.glossing.inventory import Inventory
from bluejay.components.glossing.keys import ALL, distinct, mixed
from bluejay.components.glossing.paths import Found, PathWeights, search
from bluejay.components.glossing.units import Units
from bluejay.data.arrays import Floats, Ints, Tables, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column

RARE = 2
"""A word that was analysed fewer times may be a new spelling of another, or have a new stem."""
MOST_PATHS, MOST_PATHS_OF_KNOWN = 24, 12
MOST_NEAR = 8
MOST_COMPLETIONS = 40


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
    def __init__(self, inventory: Inventory, units: Units, weights: PathWeights) -> None:
        self.inventory, self.units, self.learned = inventory, units, weights.factors(units)
        self.examples = defaultdict[str, list[int]](list)
        for number, word in enumerate(inventory.examples.words):
            self.examples[word].append(number)
        self.shortened = defaultdict[str, list[str]](list)
        for word in filter(None, self.examples):
            for shorter in _shortened(word):
                self.shortened[shorter].append(word)
        self.senses = defaultdict[str, list[str]](list)
        for number in np.argsort(-inventory.counts[:, ALL], kind="stable").tolist():
            form, gloss = inventory.entries.values[number]
            self.senses[form].append(gloss)

    def __call__(self, queries: Sequence[Query], view: int) -> Candidates:
        examples = self.inventory.examples
        counts = examples.tokens[:, view].tolist()
        factors = {name: t * self.learned[name] for name, t in self.units.factors(view).items()}
        rare, common, earlier = list[int](), list[int](), list[tuple[int, int, float]]()
        made = list[tuple[int, Sequence[Unit]]]()
        for at, (word, given) in enumerate(queries):
            own = [number for number in self.examples.get(word, ()) if counts[number]]
            if given:
                made += [(at, analysis) for analysis in self._completions(given)]
                continue
            earlier += [(at, number, 0) for number in own]
            if sum(counts[number] for number in own) >= RARE:
                common.append(at)
                continue
            rare.append(at)
            made.append((at, [Unit(word, word)]))
            near = dict.fromkeys(w for s in _shortened(word) for w in self.shortened.get(s, ()))
            numbers = (
                n for other in near if other != word for n in self.examples[other] if counts[n]
            )
            earlier += [
                (at, n, counts[n]) for n in sorted(numbers, key=lambda n: -counts[n])[:MOST_NEAR]
            ]

        paths = [
            self._search(queries, common, factors, MOST_PATHS_OF_KNOWN),
            _with_changed_stems(self._search(queries, rare, factors, MOST_PATHS), self.inventory),
        ]
        asker, number, times = np.array(earlier, np.int64).reshape(-1, 3).T
        others = Analyses.of([analysis for _, analysis in made])
        analyses = Analyses.join(
            [examples.analyses.take(number), *(p.analyses for p in paths), others]
        )
        word = np.concatenate([asker, *(p.word for p in paths), [at for at, _ in made]]).astype(int)
        first, same = distinct(mixed(analyses.whole, word))
        scores = np.exp(np.concatenate([p.score for p in paths]))
        with np.errstate(divide="ignore"):
            path = np.log(np.bincount(same[len(asker) :][: len(scores)], scores, len(first)))
        nearness = np.bincount(same[: len(asker)], times, len(first))
        order = np.argsort(word[first], kind="stable")
        offsets = offsets_of(np.bincount(word[first], minlength=len(queries)))
        return Candidates(
            queries, view, offsets, analyses.take(first[order]), path[order], nearness[order]
        )

    def _completions(self, given: Sequence[Unit]) -> Iterator[Sequence[Unit]]:
        """With the commonest glosses of its unglossed forms."""
        open_cells = sum(unit.gloss == BLANK for unit in given)
        most = round(MOST_COMPLETIONS ** (1 / max(open_cells, 1)))
        options = [
            [unit._replace(gloss=gloss) for gloss in self.senses.get(unit.form, [BLANK])[:most]]
            if unit.gloss == BLANK
            else [unit]
            for unit in given
        ]
        return islice(product(*options), 2 * MOST_COMPLETIONS)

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
        special = analyses.each(lambda unit: unit.form[:1] in (processes.COPY, processes.INFIX))
        kept = np.ones(len(analyses), bool)
        for row in np.flatnonzero(analyses.sum(special)).tolist():
            kept[row] = processes.is_possible(analyses[row])
        word = np.array([at for at, _ in ways], np.int64)[way_of]
        return Found(analyses.take(np.flatnonzero(kept)), word[kept], score[kept])


def _with_changed_stems(found: Found, inventory: Inventory) -> Found:
    """The new stem of a good path may have undergone a change, so its form may be another."""
    paths, word, score = found
    best = np.full(word.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, word, score)
    slots = np.flatnonzero(paths.is_blank & (score > best[word] - 3)[paths.owner])
    units, forms = paths.units, dict[int, list[tuple[float, Unit]]]()
    for code in np.unique(units.codes[slots]).tolist():
        piece = units.values[code].piece
        likely = ((form, p) for form, p in inventory.changes[True].forms(piece) if p > 0.02)
        odds = [(p * inventory.stems.odds(form, piece), Unit(piece, form)) for form, p in likely]
        forms[code] = [pair for pair in sorted(odds, reverse=True)[:3] if pair[0] > 0.01]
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


def _shortened(word: str) -> list[str]:
    """Two words that differ in one letter, or in where it is, share one of these."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word) * (3 < len(word) < 30)))]
