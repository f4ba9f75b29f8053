"""Each word of some sentences, with the few analyses that its own letters and history allow."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Analyses
from bluejay.components.glossing.candidates import Proposer, Query
from bluejay.components.glossing.counting import Counts
from bluejay.components.glossing.ranker import Choices, Ranker, highest, places
from bluejay.components.glossing.translations import GlossSources
from bluejay.components.glossing.word_features import WordFeatures
from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.engine.keys import distinct, key, mixed, sequence_keys
from bluejay.evidence.translations.links import Pairs
from bluejay.threads import map_threads

RIGHT, GLOSSES_ONLY, BREAKS_ONLY, WRONG = range(4)
"""The outcomes of an analysis. Any but the first says that no other analysis does better."""
WORDS_AT_ONCE = 1800
MOST_KEPT = 12
LEAST_KEPT = 1e-3


class Shortlist(NamedTuple):
    choices: Choices
    analyses: Analyses
    chance: Floats
    """By analysis: that its glosses or its breaks are the best that any has."""
    is_main: Bools
    is_open: Bools
    kind: Ints
    """These three are by unit, as `Keyed` has them."""


@dataclass(frozen=True, eq=False)
class Questions:
    """Word i has the rows ``offsets[i]`` to ``offsets[i + 1]``. A row is of one analysis."""

    text: LayeredText
    translations: GlossSources
    pairs: Pairs
    letters: Column
    view: Ints
    """These two are by word."""
    shortlist: Shortlist
    offsets: Ints
    analysis: Ints

    @property
    def analyses(self) -> Analyses:
        return self.shortlist.analyses

    @cached_property
    def word(self) -> Ints:
        """By row, as are `chance`, `stem` and `unglossed`."""
        return row_of_each(self.offsets)

    @cached_property
    def chance(self) -> Floats:
        return self.shortlist.chance[self.analysis]

    @cached_property
    def stem(self) -> Ints:
        """Its unit among those of `analyses`."""
        return np.flatnonzero(self.shortlist.is_main)[self.analysis]

    @cached_property
    def unglossed(self) -> Bools:
        return self.analyses.is_blank[self.stem]

    @cached_property
    def sentence(self) -> Ints:
        """By word, as are the rest."""
        return row_of_each(self.text.offsets)

    @cached_property
    def is_capital(self) -> Bools:
        return self.text.form.test(lambda form: form[:1].isupper())

    @cached_property
    def is_first(self) -> Bools:
        return self.text.positions == 1

    def lacking(self, truth: Analyses, counts: Counts) -> Bools:
        """By unit of an analysis for each word: whether the word's view has no such morpheme."""
        view = self.view[truth.owner]
        known = (counts.tally("entry", by)(truth.entry, view) for by in ("types", "lexicon"))
        return (sum(known) == 0) & ~truth.is_end

    def outcomes(self, truth: Analyses, counts: Counts) -> Bools:
        """[row, outcome]. A new stem's blank gloss is right if no row has the true one."""
        own, word = self.analyses, self.word
        blanked = sequence_keys(
            np.where(self.lacking(truth, counts), key(BLANK), truth.gloss), truth.offsets
        )

        def anywhere(rows: Bools) -> Bools:
            return highest(rows, self.offsets) > 0

        glosses = own.glosses[self.analysis] == truth.glosses[word]
        glosses |= (own.glosses[self.analysis] == blanked[word]) & ~anywhere(glosses)
        breaks = own.breaks[self.analysis] == truth.breaks[word]
        both = glosses & breaks
        rest = glosses & ~anywhere(both), breaks & ~anywhere(glosses), ~anywhere(glosses | breaks)
        return np.stack([both, *rest], axis=1)


def ask(
    text: LayeredText,
    translations: GlossSources,
    pairs: Pairs,
    queries: Column[Query],
    view: Ints,
    proposer: Proposer,
    counts: Counts,
    ranker: Ranker | None,
) -> Questions:
    """With no ranker, every candidate is kept."""
    first, query = distinct(mixed(queries.codes, view))
    runs = [
        run
        for own in (np.flatnonzero(view[first] == each) for each in np.unique(view))
        for run in np.array_split(own, 1 + len(own) // WORDS_AT_ONCE)
    ]

    def shortlist(run: Ints) -> Shortlist:
        candidates = proposer(queries.take(first[run]).tolist(), int(view[first[run[0]]]))
        features = WordFeatures(candidates, counts)
        choices, keyed = Choices.of(candidates.offsets, features.named()), features.asked
        chance = (
            ranker(choices)[:, :WRONG].sum(axis=1) if ranker else np.ones(len(choices.features))
        )
        order, place = places(chance, choices.offsets)
        likely = (place < MOST_KEPT) & (
            chance[order] > LEAST_KEPT * highest(chance, choices.offsets)
        )
        rows = order[likely | (place == 0) | (ranker is None)]
        offsets = offsets_of(np.bincount(candidates.word[rows]))
        units = take_rows(candidates.analyses.offsets, rows)[0]
        return Shortlist(
            Choices(offsets, choices.names, choices.features[rows].astype(np.float16)),
            candidates.analyses.take(rows),
            chance[rows],
            keyed.is_main[units],
            keyed.is_open[units],
            keyed.kind[units],
        )

    choices, analyses, *rest = zip(*map_threads(shortlist, runs), strict=True)
    found = Shortlist(Choices.join(choices), Analyses.join(analyses), *map(np.concatenate, rest))
    analysis, offsets = take_rows(found.choices.offsets, np.argsort(np.concatenate(runs))[query])
    letters = queries.map(lambda query: query.word)
    return Questions(text, translations, pairs, letters, view, found, offsets, analysis)
