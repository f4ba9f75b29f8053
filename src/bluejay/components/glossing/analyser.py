"""Ranks the ways to analyse each word of a text. docs/glossing.md tells how."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Analyses, letters_of
from bluejay.components.glossing.answers import Analysed, Answers
from bluejay.components.glossing.candidates import Query
from bluejay.components.glossing.examples import UNGLOSSED
from bluejay.components.glossing.gathering import Gathered, gather
from bluejay.components.glossing.keys import ALL
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.questions import BREAKS_ONLY
from bluejay.components.glossing.ranker import BATCH, Ranker
from bluejay.components.glossing.ranking import Lessons, Rankers, Ranking
from bluejay.components.glossing.wording import Wording
from bluejay.data.arrays import Bools, Floats, first_rows, runs_of, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record, Training
from bluejay.io.model_file import PriorLike, prior_part
from bluejay.threads import together

PRIOR = "morphemes"
"""The name of the rankers in a prior."""
MOST_TAUGHT = 70_000
"""The words of so many analysed ones teach the rankers and the context. All are counted."""
EPOCHS, MOST_STEPS, RATE = 4, 500, 0.003
WORDS_AT_ONCE = 25_000


@dataclass(frozen=True, eq=False)
class Analyser:
    knowledge: Knowledge
    rankers: Rankers
    context: Floats

    @classmethod
    def learn(
        cls,
        given: LayeredText,
        lexicon: Lexicon | None,
        seed: int,
        prior: "PriorLike | None" = None,
    ) -> "Analyser | None":
        """From a text with no guessed morpheme or gloss. None if nothing is analysed or listed."""
        gathered, random = gather(given, lexicon), np.random.default_rng(seed)
        if not gathered.examples.listed:
            return None
        rankers = prior_part(PRIOR, prior, Rankers.restore)
        knowledge = Knowledge.learn(given, gathered, random)
        held_out = HeldOut.of(given, gathered, knowledge, rankers.words, random)
        if held_out is None:
            return cls(knowledge, rankers, np.zeros(1, np.float16))
        ranking, truth, known, right = held_out
        first, second = random.spawn(2)
        (context, scores), stems = together(
            lambda: ranking.context.learn(right[:, :BREAKS_ONLY].any(axis=1), first),
            lambda: _tuned(rankers.stems, ranking.stem_lessons(truth, known), second),
        )
        words = random.permutation(np.flatnonzero(known))[: MOST_STEPS * BATCH]
        choices = ranking.choices(words, scores, ranking.gloss_chances(stems))
        lessons = Lessons(choices, right[take_rows(ranking.questions.offsets, words)[0]])
        sentences = _tuned(rankers.sentences, lessons, random)
        return cls(knowledge, Rankers(rankers.words, stems, sentences), context)

    @property
    def training(self) -> Training:
        return Training(curve=self.knowledge.paths.curve)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.knowledge.inventory)

    def analyse(self, text: LayeredText, most: int = 1) -> Analysed:
        """Up to so many alternatives for each word of a text with no guessed morpheme or gloss."""
        knowledge, rankers = self.knowledge, self.rankers
        answers = Answers(text, knowledge.inventory.examples, self._wording, most)
        sentences = np.flatnonzero(text.any_word(answers.open))
        for run in filter(len, runs_of(take_rows(text.offsets, sentences)[1], WORDS_AT_ONCE)):
            words = take_rows(text.offsets, sentences[run])[0]
            queries, view = answers.queries.take(words).compact(), np.full(len(words), ALL)
            questions = knowledge.ask(text.take(sentences[run]), queries, view, rankers.words)
            ranking = Ranking(questions, knowledge.counts, knowledge.bilingual)
            glosses = ranking.gloss_chances(rankers.stems)
            choices = ranking.choices(
                np.arange(len(words)), ranking.context.scores(self.context), glosses
            )
            answers.add(words, ranking, rankers.sentences(choices), glosses)
        return answers.analysed

    def record(self) -> Record:
        parts = {"knowledge": self.knowledge.record(), "rankers": self.rankers.record()}
        return Record("analyser", arrays={"context": self.context}, parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Analyser":
        context, parts = record.arrays["context"], record.parts
        if context.ndim != 1 or len(context).bit_count() != 1 or not np.isfinite(context).all():
            raise ValueError("its weights for context are malformed")
        return cls(
            Knowledge.restore(parts["knowledge"]), Rankers.restore(parts["rankers"]), context
        )


class HeldOut(NamedTuple):
    """The analysed sentences, each asked as if its fold had never been analysed."""

    ranking: Ranking
    truth: Analyses
    known: Bools
    """By word: whether the truth is a person's."""
    right: Bools
    """[row, outcome], and all False where the word is not known."""

    @classmethod
    def of(
        cls,
        text: LayeredText,
        given: Gathered,
        knowledge: Knowledge,
        ranker: Ranker,
        random: np.random.Generator,
    ) -> "HeldOut | None":
        known = (given.example >= 0) & (given.examples.source[given.example] != UNGLOSSED)
        sentences = random.permutation(np.flatnonzero(text.any_word(known)))
        if len(np.unique(given.fold[sentences])) < 2:
            return None
        sentences = np.sort(first_rows(sentences, np.diff(text.offsets), MOST_TAUGHT))
        words, some = take_rows(text.offsets, sentences)[0], text.take(sentences)
        queries = some.form.compact().map(lambda form: Query(letters_of(form)))
        questions = knowledge.ask(
            some, queries, given.fold[sentences].repeat(np.diff(some.offsets)), ranker
        )
        truth = given.examples.analyses.take(np.maximum(given.example[words], 0))
        right = questions.outcomes(truth, knowledge.counts) & known[words][questions.word, None]
        return cls(
            Ranking(questions, knowledge.counts, knowledge.bilingual), truth, known[words], right
        )


def _tuned(ranker: Ranker, lessons: Lessons | None, random: np.random.Generator) -> Ranker:
    steps = 0 if lessons is None else min(EPOCHS * len(lessons.choices) // BATCH, MOST_STEPS)
    return ranker.tuned(*lessons, steps, RATE, random) if lessons and steps else ranker
