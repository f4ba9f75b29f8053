"""Learning to score a word's paths through its units, and finding the best ones.

Counts give each path a fixed score, and learned weights are added to it. The objective has a
supervised term for analysed words, each with the counts of the other folds, and a contrastive term
for the other words, which prefers each to its versions with two letters swapped or one dropped.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from bluejay import progress
from bluejay.components.glossing.analyses import END, Analyses, Unit
from bluejay.components.glossing.examples import FOLDS
from bluejay.components.glossing.inventory import NEW, Inventory
from bluejay.components.glossing.processes import INFIX
from bluejay.components.glossing.units import Units, units_for
from bluejay.data.arrays import Floats, Ints, Tables, offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.record import Record
from bluejay.data.text import Text, encode, numbered
from bluejay.engine.features import Features
from bluejay.engine.keys import ALL
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.engine.optimize import maximize
from bluejay.engine.segments import SegmentModel, best_paths
from bluejay.evidence.translations.words import plain

BEAM = 13.0
MOST_WORDS, MOST_SUPERVISED = 800, 700
"""The words that teach. The contrastive term has those that the supervised one leaves."""
LONGEST_CONTRASTED = 20
CONTRAST = 0.1
"""The weight of the contrastive term, where the supervised one has 1."""
ALPHA = 1.0
"""The weight of the input cost, which counts the pairs of letters that the real word lacks."""
L2 = 4.0
ITERATIONS = 6


@dataclass(frozen=True, eq=False)
class PathWeights:
    traits: Mapping[str, float]
    transitions: Floats
    curve: Sequence[float] = ()

    @classmethod
    def learn(cls, inventory: Inventory, random: np.random.Generator) -> "PathWeights":
        examples = inventory.examples
        # Paths matter most for words that were never analysed, so only such ones teach.
        only_in = (examples.tokens[:, :ALL] == 0) & (examples.tokens[:, [ALL]] > 0)
        folds = [
            random.permutation(np.flatnonzero(fold))[: MOST_SUPERVISED // FOLDS].tolist()
            for fold in only_in.T
        ]
        taught = [examples.words[at] for fold in folds for at in fold]
        unanalysed = sorted(set(inventory.vocabulary) - set(examples.words)) if CONTRAST else []
        short = [w for w in unanalysed if 1 < len(w) <= LONGEST_CONTRASTED and w[0].isalpha()]
        others = [short[at] for at in random.permutation(len(short))[: MOST_WORDS - len(taught)]]
        units = units_for([*taught, *others, *chain(*map(_damaged, others))], inventory)
        terms = _contrastive(others, units) if others else []
        for fold, chosen in enumerate(folds):
            terms += _supervised([examples.listed[at].units for at in chosen], units, fold)
        features, names = Features.named(units.traits)
        model = SegmentModel(features, units.classes, len(inventory.side_of_class))
        weights: Floats = np.zeros(model.size)
        with progress.listening(progress.silence):
            objective = Objective(model, terms, L2)
            weights, curve = maximize(objective, weights, ITERATIONS) if terms else (weights, [])
        by_trait, transitions = np.split(weights, [len(names)])
        traits = dict(zip(names, by_trait.tolist(), strict=True))
        return cls(traits, transitions.reshape(model.class_count, -1), curve)

    def factors(self, units: Units) -> Tables:
        features = Features.known(units.traits, numbered(self.traits))
        model = SegmentModel(features, units.classes, len(self.transitions))
        return model.factors(np.append(list(self.traits.values()), self.transitions))

    def record(self) -> Record:
        fields = {"traits": self.traits, "curve": self.curve}
        return Record("paths", fields, {"transitions": self.transitions})

    @classmethod
    def restore(cls, record: Record, classes: int) -> "PathWeights":
        traits = {name: float(weight) for name, weight in record.fields["traits"].items()}
        transitions = record.arrays["transitions"].reshape(classes, classes)
        return cls(traits, transitions, record.fields["curve"])


def _supervised(analyses: Sequence[Sequence[Unit]], units: Units, fold: int) -> list[Term]:
    paths = {_path_of(each, units, fold): "".join(u.piece for u in each) for each in analyses}
    paths.pop((), None)
    if not paths:
        return []
    given = Text(np.concatenate(list(paths)), offsets_of([*map(len, paths)]), ())
    every = units.segments.lattices(Lattices.of_sentences(units.spelled(list(paths.values()))))
    counted = _counted(units, fold)
    return [Term(1, Lattices.of_sentences(given), counted), Term(-1, every, counted)]


def _contrastive(words: Sequence[str], units: Units) -> list[Term]:
    text, counted = units.spelled(words), _counted(units, ALL)
    damaged = with_input_cost(neighborhood_lattices("del-or-trans1", text), text, "match", ALPHA)
    real = Lattices.of_sentences(text)
    terms = contrast(units.segments.lattices(real), units.segments.lattices(damaged))
    return [replace(term, sign=CONTRAST * term.sign, offsets=counted) for term in terms]


def _damaged(word: str) -> Iterator[str]:
    """Its neighborhood, so that the units hold the morphemes that only those strings have."""
    for at in range(len(word)):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]


def _counted(units: Units, view: int) -> Tables:
    with np.errstate(divide="ignore"):
        return {name: np.log(table) for name, table in units.factors(view).items()}


def _path_of(analysis: Sequence[Unit], units: Units, view: int) -> tuple[int, ...]:
    """Its symbols, with a new stem for what that view lacks. Empty if no lattice has that path."""
    path, new = [], 0
    for at, unit in enumerate(analysis):
        symbol = units.symbols.get(unit, -1)
        if at and not (unit.piece or analysis[at - 1].piece):
            return ()
        if symbol < 0 or units.chances[symbol, view] == 0:
            if (new := new + 1) > 1 or not plain(unit.piece[:1]) or INFIX in unit.piece:
                return ()
            symbol = units.new_stems.get(
                unit.piece, int(units.segments.unlisted[len(unit.piece) - 1])
            )
        path.append(symbol)
    return tuple(path)


class Found(NamedTuple):
    """Some analyses, each with its word's number and its log score."""

    analyses: Analyses
    word: Ints
    score: Floats


def search(words: Sequence[str], units: Units, factors: Tables, most: int) -> Found:
    lattices = units.segments.lattices(Lattices.of_sentences(units.spelled(words)))
    paths = best_paths(factors, lattices, units.classes, most, BEAM, NEW)
    symbol, listed = lattices.symbol[paths.arcs], len(units.listed)
    new = np.flatnonzero(symbol >= listed)
    word, start = (
        paths.lattice[row_of_each(paths.offsets)[new]],
        lattices.source[paths.arcs[new]] // 2,
    )
    spans = zip(
        word.tolist(), start.tolist(), (start + symbol[new] - listed + 1).tolist(), strict=True
    )
    codes, stems = encode([words[at][first:last] for at, first, last in spans])
    symbol[new] = listed + codes
    used, codes = np.unique(symbol, return_inverse=True)
    names = (
        END
        if s < 0
        else units.listed[s]
        if s < listed
        else Unit(stems[s - listed], stems[s - listed])
        for s in used.tolist()
    )
    return Found(
        Analyses(paths.offsets, Column.coded(codes, list(names))), paths.lattice, paths.score
    )
