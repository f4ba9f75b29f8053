"""From the rankers' probabilities to each word's alternatives, and how sure the first one is."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Unit, letters_of
from bluejay.components.glossing.candidates import Query
from bluejay.components.glossing.examples import GIVEN, UNCUT, Example, Examples
from bluejay.components.glossing.gathering import Labels, examples_of, labels_of
from bluejay.components.glossing.questions import BREAKS_ONLY, GLOSSES_ONLY, RIGHT
from bluejay.components.glossing.ranker import best_of, places
from bluejay.components.glossing.ranking import Ranking
from bluejay.components.glossing.wording import Worded, Wording
from bluejay.data import leipzig
from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import SURE_OF, Alternative, plain_line, with_guess
from bluejay.engine.keys import ALL, distinct, mixed, totals

LEAST_GLOSS = 0.05
"""A new stem whose best gloss has a smaller chance is shown as unknown."""
BREAKS = 0.3
"""What right breaks are worth in choosing an analysis, where right glosses are worth 1."""
CUT_WELL = 0.95, 0.55, 0.4, 0.3
"""How often a word that we cut to fit 1, 2, 3 or more glosses is cut as a person cut it, on
average over Lezgi, Nyangbo, Tsez and Uspanteko.
"""
UNDIVIDED = 0.5
"""The share of their words that are one morpheme. A free gloss, as `he went`, tells no more."""
FEWEST_DIVIDED = 0.1
"""If a smaller share of the word glosses has a hyphen, they are all taken to be free."""
_pieces = lru_cache(maxsize=1 << 16)(leipzig.pieces)


class Answer(NamedTuple):
    alternative: Alternative
    pieces: tuple[str, ...]
    sure: tuple[float, ...]
    """For each of `SURE_OF`: the probability that it has that line right."""


class Analysed(NamedTuple):
    answers: list[tuple[Answer, ...]]
    """By word, the best first. Each agrees with all that a person gave the word, and has their
    cells as they were. A word with nothing open, or with no guess, has none.
    """

    @property
    def confidences(self) -> Mapping[str, Floats]:
        """By word, of the first answer."""
        none = (np.nan,) * len(SURE_OF)
        sure = np.array([each[0].sure if each else none for each in self.answers], float)
        return dict(zip(SURE_OF, sure.reshape(-1, len(SURE_OF)).T, strict=True))


class Answers:
    """Collects them for a text. The words that are `open` are left for `add`."""

    def __init__(self, text: LayeredText, examples: Examples, wording: Wording, most: int) -> None:
        self.labels, self.wording, self.most = labels_of(text), wording, most
        known: dict[Labels, Example | None]
        known = {Labels(*e[:3]): e for e in examples.listed if e.source == GIVEN}
        others = [each for each in self.labels.values if each not in known]
        known |= {Labels(e.word, (), e.gloss): e for e in examples.listed if e.source == UNCUT}
        others = [each for each in others if each not in known]
        found = examples_of(others, wording.line_share >= 0.5, examples.listed)
        known |= zip(others, found, strict=True)
        given = Column(self.labels.codes, tuple(known[each] for each in self.labels.values))
        self.queries = self.labels.map(
            lambda each: Query(letters_of(each.word), e.units if (e := known[each]) else ())
        )
        tokens = examples.tokens[:, ALL]
        self.share_uncut = float(tokens @ (examples.source == UNCUT) / max(tokens.sum(), 1))
        sizes = np.array([e.gloss != BLANK and _pieces(e.gloss) for e in examples.listed])
        self.are_free = bool(tokens @ (sizes > 1) < FEWEST_DIVIDED * tokens @ (sizes > 0))
        # Most people leave punctuation alone, and some gloss it as itself.
        marks = {word for word in examples.words if word and not any(map(str.isalnum, word))}
        wanted = self.queries.test(
            lambda q: len(marks) > 2 or q.word in marks or any(map(str.isalnum, q.word))
        )
        glossed = given.test(lambda e: e and all(unit.gloss != BLANK for unit in e.units))
        unusable = ~given.test(bool) & self.labels.test(lambda each: each.analysis)
        self.open = wanted & ~glossed & ~unusable

        rows = [
            self._completed(*pair) for pair in zip(self.labels.values, given.values, strict=True)
        ]
        self.analysed = Analysed([rows[code] for code in self.labels.codes.tolist()])

    def _completed(self, labels: Labels, example: Example | None) -> tuple[Answer, ...]:
        """A word whose morphemes are all glossed may still lack what this person gives others."""
        wording = self.wording
        if example is not None and all(unit.gloss != BLANK for unit in example.units):
            lacks_gloss = labels.gloss == BLANK and bool(wording.word_glosses)
            lacks_cells = any(m.filled < wording.cells for m in labels.analysis)
            if lacks_gloss or lacks_cells or example.source == UNCUT:
                worded = self._worded(labels, example.units)
                cut = line = 1.0
                if example.source == UNCUT:
                    cut = self._cut_well(example.units)
                if not labels.analysis:
                    line = UNDIVIDED if self._is_free(example.units) else wording.line_share
                sure = cut, line, worded.tags_share, worded.gloss_share, 0.9 * cut
                return (Answer(Alternative(*worded[:2], cut), _pieces_of(example.units), sure),)
        return ()

    def _is_free(self, units: Sequence[Unit]) -> bool:
        return len(units) == 1 and (self.are_free or " " in units[0].gloss)

    def _cut_well(self, units: Sequence[Unit]) -> float:
        return UNDIVIDED if self._is_free(units) else CUT_WELL[min(len(units), len(CUT_WELL)) - 1]

    def add(self, words: Ints, ranking: Ranking, outcomes: Floats, gloss_chances: Floats) -> None:
        """For these words of the text, which are those of the ranking's questions."""
        questions, analyses = ranking.questions, ranking.questions.analyses
        row, new_gloss, share = _with_new_glosses(ranking, gloss_chances, self.most)

        def chance(line: Ints, *among: int) -> Floats:
            return totals(mixed(line, questions.word), outcomes[:, among].sum(axis=1))[row]

        glosses = chance(analyses.glosses[questions.analysis], RIGHT, GLOSSES_ONLY)
        breaks = chance(analyses.breaks[questions.analysis], RIGHT, BREAKS_ONLY)
        stem = chance(analyses.entry[questions.stem], RIGHT, GLOSSES_ONLY)
        analysis, word = questions.analysis[row], words[questions.word[row]]
        blanks = analyses.sum(analyses.is_blank)[analysis] - new_gloss.annotated
        probability = outcomes[row, RIGHT] * np.where(new_gloss.annotated, share, 1)
        # The first is what goes into the text, so its glosses should be right. The rest are
        # offered to choose from, and one with an unknown gloss saves little work.
        offsets = offsets_of(np.bincount(questions.word[row]))
        first = best_of(glosses * share + BREAKS * breaks * (0.9 + 0.1 * share), offsets)
        worth = outcomes[row, :BREAKS_ONLY].sum(axis=1) * np.maximum(share, LEAST_GLOSS)
        worth[first] = np.inf
        order, place = places(worth, offsets)

        codes, chosen = self.labels.codes.tolist(), order[(place < self.most) & self.open[word]]

        @cache
        def worded(code: int, number: int, gloss: str) -> tuple[Worded, tuple[str, ...]]:
            units = analyses[number]
            return self._worded(self.labels.values[code], units, gloss), _pieces_of(units)

        whole = probability, breaks, glosses * share * (blanks == 0)
        fields = (each[chosen].tolist() for each in (word, analysis, *whole, glosses, stem))
        for gloss, *row_fields in zip(new_gloss.take(chosen), *fields, strict=True):
            at, number, likely, cut, line, rest, lemma = row_fields
            found, pieces = worded(codes[at], number, gloss)
            if self.share_uncut and not self.labels.values[codes[at]].analysis:
                # The rankers only know how well they repeat our own cuts.
                trust = 1 - self.share_uncut * (1 - self._cut_well(analyses[number]))
                likely, cut = trust * likely, trust * cut
            sure = cut, line, rest * found.tags_share, line * found.gloss_share, lemma
            self.analysed.answers[at] += (Answer(Alternative(*found[:2], likely), pieces, sure),)

    def _worded(self, given: Labels, units: Sequence[Unit], new_gloss: str = BLANK) -> Worded:
        analysis, gloss, *shares = self.wording(given.word, units, new_gloss)
        analysis = with_guess(given.analysis, analysis)
        gloss = gloss or plain_line(analysis)
        return Worded(analysis, gloss if given.gloss == BLANK else given.gloss, *shares)


def _pieces_of(units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple([unit.piece for unit in units])


def _with_new_glosses(ranking: Ranking, chances: Floats, most: int) -> tuple[Ints, Column, Floats]:
    """Each row, and where its stem is new, a copy for each of the best glosses, with its chance."""
    questions, stems = ranking.questions, ranking.new_stems
    asker, glosses, *_ = stems.offers
    first = distinct(mixed(glosses.codes, asker))[0]
    first = first[chances[first] > LEAST_GLOSS]
    offsets = offsets_of(np.bincount(stems.words[asker[first]], minlength=len(questions.view)))
    ranked = np.append(first[places(chances[first], offsets)[0]], -1)
    offered = np.minimum(np.diff(offsets), most)[questions.word] * questions.unglossed
    row = row_of_each(starts := offsets_of(np.maximum(offered, 1)))
    place = offsets[questions.word[row]] + np.arange(len(row)) - starts[row]
    offer = ranked[np.where(offered[row] > 0, place, -1)]
    named = Column.join([glosses, Column.filled(1)]).take(offer)
    return row, named, np.where(questions.unglossed[row], np.append(chances, 0)[offer], 1)
