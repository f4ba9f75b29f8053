"""Fitting the rankers of `gloss` to glossed texts, of which more or less is hidden.

No feature of theirs names a language, so they hold no word of these texts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyser import HeldOut
from bluejay.components.glossing.analyses import Analyses, letters_of
from bluejay.components.glossing.candidates import Query
from bluejay.components.glossing.examples import AFTER, BEFORE, GIVEN, STEM
from bluejay.components.glossing.gathering import Gathered, gather
from bluejay.components.glossing.keys import ALL
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.questions import BREAKS_ONLY, Questions
from bluejay.components.glossing.ranker import Choices, Ranker
from bluejay.components.glossing.ranking import Lessons, Ranking
from bluejay.data import provenance
from bluejay.data.arrays import Bools, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.lexicon import Lexicon

FEWEST_WORDS = 500


class Case(NamedTuple):
    """What some user has: so many analysed words, and perhaps more."""

    analysed: int
    lexicon: bool = False
    only_breaks: bool = False
    """Whether as many words again have breaks and no glosses."""
    translated: bool = True
    unanalysed: int = 25_000


CASES = (
    Case(0, lexicon=True),
    Case(30, unanalysed=3000),
    Case(150),
    Case(300, lexicon=True, unanalysed=3000),
    Case(500, unanalysed=1500),
    Case(800),
    Case(1000, only_breaks=True, unanalysed=5000),
    Case(2000, translated=False, unanalysed=5000),
    Case(3000, lexicon=True, unanalysed=5000),
    Case(6000),
    Case(20_000),
    Case(60_000),
)
ASKED = 2500


@dataclass(eq=False)
class Trial:
    """One case in one language, and some of its hidden words."""

    text: LayeredText
    given: Gathered
    knowledge: Knowledge
    asked: LayeredText
    queries: Column[Query]
    truth: Analyses
    known: Bools

    def ask(self, ranker: Ranker | None) -> tuple[Questions, Bools]:
        questions = self.knowledge.ask(
            self.asked, self.queries, np.full(len(self.known), ALL), ranker
        )
        return questions, questions.outcomes(self.truth, self.knowledge.counts)


def trials_of(text: LayeredText, random: np.random.Generator) -> Iterator[Trial]:
    text = provenance.without_guesses(text, ANALYSES)
    whole = gather(text, None)
    known = (whole.example >= 0) & (whole.examples.source[whole.example] == GIVEN)
    text = text.take(np.flatnonzero(text.any_word(known)))
    whole, size = gather(text, None), len(text.form)
    asked = min(ASKED, size // 5)
    for case in CASES:
        if case.analysed > 3 * size:
            continue
        # The hidden words come from another stretch of the text, as a user's next ones do.
        order = np.roll(np.arange(len(text)), random.integers(len(text)))
        place = np.empty(len(text), int)
        place[order] = np.cumsum(np.diff(text.offsets)[order])
        analysed = min(case.analysed, (size - asked) // (1 + case.only_breaks))
        is_asked = place > size - asked
        kept = is_asked | (place <= analysed * (1 + case.only_breaks) + case.unanalysed)
        is_given, is_cut = (
            text.by_word(~is_asked & (place <= n))
            for n in (analysed, analysed * (1 + case.only_breaks))
        )
        unglossed = text.morphemes.map(lambda ms: tuple(m.only({"form"}) for m in ms))
        shown = replace(
            text,
            morphemes=text.morphemes.where(is_given, unglossed.only(is_cut, ())),
            gloss=text.gloss.only(is_given),
        )
        if not case.translated:
            shown = replace(
                shown, headers=[header._replace(translations=()) for header in shown.headers]
            )
        lexicon = _lexicon(whole, text.by_word(~is_asked), random) if case.lexicon else None
        learned = shown.take(order[kept[order]])
        given = gather(learned, lexicon)
        if not given.examples.listed:
            continue
        example = whole.example[text.by_word(is_asked)]
        truth = whole.examples.analyses.take(np.maximum(example, 0))
        known = (example >= 0) & (whole.examples.source[example] == GIVEN)
        hidden = shown.take(np.flatnonzero(is_asked))
        cut = known & (random.random(len(known)) < (0.5 if case.only_breaks else 0.03))
        queries = [
            Query(
                letters_of(form), tuple(u._replace(gloss=BLANK) for u in truth[at]) * bool(cut[at])
            )
            for at, form in enumerate(hidden.form)
        ]
        yield Trial(
            learned,
            given,
            Knowledge.learn(learned, given, random),
            hidden,
            Column.of(queries),
            truth,
            known,
        )


def _lexicon(whole: Gathered, words: Bools, random: np.random.Generator) -> Lexicon:
    """Most of the morphemes of these words."""
    kinds, lexemes = {BEFORE: "prefix", STEM: "stem", AFTER: "suffix"}, {}
    for number in np.unique(whole.example[words & (whole.example >= 0)]).tolist():
        example = whole.examples.listed[number]
        for morpheme, side in zip(example.analysis, example.sides, strict=False):
            senses = (Sense((morpheme.gloss,), (morpheme.tag,) * (morpheme.tag != BLANK)),)
            lexemes[morpheme[:2]] = Lexeme("", "", (Allomorph(morpheme.form, kinds[side]),), senses)
    return Lexicon({}, lexemes=tuple(each for each in lexemes.values() if random.random() < 0.9))


def word_lessons(trial: Trial) -> Lessons:
    questions, right = trial.ask(None)
    rows, offsets = take_rows(questions.offsets, np.flatnonzero(trial.known))
    choices = questions.shortlist.choices
    return Lessons(
        Choices(
            offsets, choices.names, choices.features[questions.analysis[rows]].astype(np.float16)
        ),
        right[rows],
    )


def fit(
    lessons: Sequence[Lessons], hidden: Sequence[int], steps: int, random: np.random.Generator
) -> Ranker:
    choices, right = (
        Choices.join([each.choices for each in lessons]),
        np.concatenate([each.right for each in lessons]),
    )
    ranker = Ranker.untrained(choices.names, [*hidden, right.shape[1]], random)
    return ranker.tuned(choices, right, steps, 0.006, random, 256)


def later(trial, words, random):
    knowledge = trial.knowledge
    held_out = HeldOut.of(trial.text, trial.given, knowledge, words, random)
    context = (
        np.zeros(1)
        if held_out is None
        else held_out.ranking.context.learn(held_out.right[:, :BREAKS_ONLY].any(axis=1), random)[0]
    )
    questions, right = trial.ask(words)
    ranking = Ranking(questions, knowledge.counts, knowledge.bilingual)
    return ranking, right, ranking.context.scores(context)
