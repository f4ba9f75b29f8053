"""From the rankers' probabilities to each word's alternatives, and how sure the first one is."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import letters_of
from bluejay.components.glossing.candidates import Query
from bluejay.components.glossing.examples import GIVEN, UNCUT, Examples
from bluejay.components.glossing.gathering import Labels, examples_of, labels_of
from bluejay.components.glossing.keys import ALL, distinct, mixed, totals
from bluejay.components.glossing.questions import BREAKS_ONLY, GLOSSES_ONLY, RIGHT
from bluejay.components.glossing.ranker import places
from bluejay.components.glossing.ranking import Ranking
from bluejay.components.glossing.wording import Worded, Wording
from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import SURE_OF, Alternative, with_guess

LEAST_GLOSS = 0.08
"""A new stem whose best gloss has a smaller chance is shown as unknown."""
BREAKS = 0.2
"""What right breaks are worth in choosing an analysis, where right glosses are worth 1."""
CUT_WELL = 0.6
"""About how often a word that we cut to fit its gloss is cut as a person would."""


class Analysed(NamedTuple):
    alternatives: list[tuple[Alternative, ...]]
    """By word, the best first. Each agrees with all that a person gave the word, and has their
    cells as they were. A word with nothing open, or with no guess, has none.
    """
    confidences: Mapping[str, Floats]
    """For each of `SURE_OF`, by word: the probability that the first one has that line right."""


class Answers:
    """Collects them for a text. A word whose morphemes are all glossed needs no ranking."""

    def __init__(self, text: LayeredText, examples: Examples, wording: Wording, most: int) -> None:
        self.labels, self.wording, self.most = labels_of(text), wording, most
        known = {Labels(*e[:3]): e for e in examples.listed if e.source in (GIVEN, UNCUT)}
        others = [each for each in self.labels.values if each not in known]
        known |= zip(others, examples_of(others, wording.are_lines, examples.listed), strict=True)
        given = self.labels.map(lambda each: known[each])
        self.queries = self.labels.combine(
            given, lambda each, e: Query(letters_of(each.word), e.units if e else ())
        )
        tokens = examples.tokens[:, ALL]
        self.cut_well = 1 - (1 - CUT_WELL) * (tokens @ (examples.source == UNCUT)) / max(
            tokens.sum(), 1
        )
        # Most people leave punctuation alone, and some gloss it as itself.
        marks = {word for word in examples.words if word and not any(map(str.isalnum, word))}
        wanted = self.queries.test(
            lambda q: len(marks) > 2 or q.word in marks or any(map(str.isalnum, q.word))
        )
        complete = self.queries.test(
            lambda q: q.given and all(unit.gloss != BLANK for unit in q.given)
        )
        unusable = ~given.test(bool) & self.labels.test(lambda each: each.analysis)
        self.is_open = wanted & ~complete & ~unusable

        alternatives = [()] * len(self.labels.values)
        sure = np.full((len(alternatives), len(SURE_OF)), np.nan)
        for code in np.unique(self.labels.codes[complete]).tolist():
            example = known[each := self.labels.values[code]]
            worded = wording(each.word, example.units)
            breaks = CUT_WELL if example.source == UNCUT and example.units[1:] else 1.0
            alternatives[code] = (
                _alternative(each, worded._replace(analysis=worded.analysis), breaks),
            )
            sure[code] = (
                breaks,
                1.0,
                worded.tags_share,
                worded.gloss_share,
                worded.tags_share or 0.9,
            )
        self._alternatives = [alternatives[code] for code in self.labels.codes.tolist()]
        self._sure = sure[self.labels.codes]

    @property
    def analysed(self) -> Analysed:
        return Analysed(self._alternatives, dict(zip(SURE_OF, self._sure.T, strict=True)))

    def add(self, words: Ints, ranking: Ranking, outcomes: Floats, gloss_chances: Floats) -> None:
        """For these words of the text, which are those of the ranking's questions."""
        questions, analyses = ranking.questions, ranking.questions.analyses

        def chance(line: Ints, *among: int) -> Floats:
            return totals(mixed(line, questions.word), outcomes[:, among].sum(axis=1))

        glosses = chance(analyses.glosses[questions.analysis], RIGHT, GLOSSES_ONLY)
        breaks = chance(analyses.breaks[questions.analysis], RIGHT, BREAKS_ONLY)
        stem = chance(analyses.entry[questions.stem], RIGHT, GLOSSES_ONLY)
        row, new_gloss, share = _with_new_glosses(ranking, gloss_chances, self.most)
        offsets = offsets_of(np.bincount(questions.word[row]))
        order, place = places(
            glosses[row] * share + BREAKS * breaks[row] * (0.9 + 0.1 * share), offsets
        )
        chosen = order[(place < self.most) & self.is_open[words][questions.word[row]]]
        row, new_gloss, share = row[chosen], new_gloss.take(chosen), share[chosen]
        word = words[questions.word[row]]
        blanks = analyses.sum(analyses.is_blank)[questions.analysis[row]] - new_gloss.annotated
        glossed, breaks = glosses[row] * share * (blanks == 0), breaks[row] * self.cut_well
        whole = outcomes[row, RIGHT] * np.where(new_gloss.annotated, share, 1) * self.cut_well
        worded = cache(lambda form, analysis, gloss: self.wording(form, analyses[analysis], gloss))
        fields = word, questions.analysis[row], whole, breaks, glossed, stem[row]
        for gloss, (at, analysis, p, cut, line, lemma) in zip(
            new_gloss, zip(*(f.tolist() for f in fields), strict=True), strict=True
        ):
            each = self.labels[at]
            found = worded(each.word, analysis, gloss)
            if not self._alternatives[at]:
                tags = (line if gloss == BLANK and line else cut) * found.tags_share
                self._sure[at] = cut, line, tags, line * found.gloss_share, lemma
            self._alternatives[at] += (_alternative(each, found, p),)


def _alternative(given: Labels, worded: Worded, probability: float) -> Alternative:
    analysis = with_guess(given.analysis, worded.analysis)
    return Alternative(analysis, worded.gloss if given.gloss == BLANK else given.gloss, probability)


def _with_new_glosses(ranking: Ranking, chances: Floats, most: int) -> tuple[Ints, Column, Floats]:
    """Each row, or if its stem is new, the row with each of the best glosses and its chance."""
    questions, stems = ranking.questions, ranking.new_stems
    asker, glosses, *_ = stems.offers
    first = distinct(mixed(glosses.codes, asker))[0]
    first = first[chances[first] > LEAST_GLOSS]
    offsets = offsets_of(np.bincount(stems.words[asker[first]], minlength=len(questions.view)))
    order = places(chances[first], offsets)[0]
    offered = np.minimum(np.diff(offsets), most)[questions.word] * questions.unglossed
    starts = offsets_of(np.maximum(offered, 1))
    row = row_of_each(starts)
    offer = np.append(first[order], -1)[
        np.where(
            offered[row] > 0, offsets[questions.word[row]] + np.arange(len(row)) - starts[row], -1
        )
    ]
    named = Column.coded(
        np.append(glosses.codes, len(glosses.values))[offer], (*glosses.values, BLANK)
    )
    return row, named, np.where(questions.unglossed[row], np.append(chances, 0)[offer], 1)
