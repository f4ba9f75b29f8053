"""Fitting the rankers of `gloss` to glossed texts, of which more or less is hidden.

No feature of theirs names a language, so they hold no word of these texts.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from bluejay import progress
from bluejay.components.glossing.analyser import PRIOR, HeldOut
from bluejay.components.glossing.ranker import Choices, Ranker
from bluejay.components.glossing.ranking import Lessons, Rankers, Ranking
from bluejay.data.arrays import Floats, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.errors import InputError
from bluejay.pretraining.hiding import Trial, trials_of

RATE, BATCH = 0.006, 256
EPOCHS, MOST_STEPS = 6, 3000


def fit_rankers(corpora: Mapping[str, LayeredText], seed: int) -> dict[str, Record]:
    """Each learns in turn, from what those before it make of the hidden words."""
    random, trials = np.random.default_rng(seed), list[Trial]()
    with progress.stage("Hiding analyses", len(corpora)) as advance:
        for name, text in corpora.items():
            trials += trials_of(name, text, random)
            advance(1)
    with progress.stage("Fitting the rankers"):
        words = _fit([_word_lessons(trial) for trial in trials], 48, random)
        rankings = [_ranking(trial, words, random) for trial in trials]
        asked = zip(trials, rankings, strict=True)
        new = [ranking.stem_lessons(t.truth, t.known) for t, (ranking, _) in asked]
        if not any(new):
            raise InputError("the texts are too small to learn from: no hidden stem is new")
        stems = _fit([lessons for lessons in new if lessons], 32, random)
        asked = zip(trials, rankings, strict=True)
        sentences = _fit([_sentence_lessons(t, *ranked, stems) for t, ranked in asked], 64, random)
    return {PRIOR: Rankers(words, stems, sentences).record()}


def _word_lessons(trial: Trial) -> Lessons:
    questions = trial.ask(None)
    rows, offsets = take_rows(questions.offsets, np.flatnonzero(trial.known))
    first, right = (
        questions.shortlist.choices,
        questions.outcomes(trial.truth, trial.knowledge.counts),
    )
    return Lessons(
        Choices(offsets, first.names, first.features[questions.analysis[rows]]), right[rows]
    )


def _ranking(trial: Trial, words: Ranker, random: np.random.Generator) -> tuple[Ranking, Floats]:
    """With the scores of the context that the analysed words teach."""
    held_out = HeldOut.of(trial.text, trial.given, trial.knowledge, words, random)
    weights = np.zeros(1) if held_out is None else held_out.context(random)[0]
    ranking = Ranking(trial.ask(words), trial.knowledge)
    return ranking, ranking.context.scores(weights)


def _sentence_lessons(trial: Trial, ranking: Ranking, context: Floats, stems: Ranker) -> Lessons:
    questions, words = ranking.questions, np.flatnonzero(trial.known)
    right = questions.outcomes(trial.truth, trial.knowledge.counts)
    choices = ranking.choices(context, ranking.gloss_chances(stems))(words)
    return Lessons(choices, right[take_rows(questions.offsets, words)[0]])


def _fit(lessons: Sequence[Lessons], units: int, random: np.random.Generator) -> Ranker:
    choices = Choices.join([each.choices for each in lessons])
    right = np.concatenate([each.right for each in lessons])
    ranker = Ranker.untrained(choices.names, [units, right.shape[1]], random)
    steps = min(200 + EPOCHS * len(choices) // BATCH, MOST_STEPS)
    return ranker.tuned(choices, right, steps, RATE, random, BATCH)
