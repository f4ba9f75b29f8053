"""Ranks the ways to analyse each word of a text. docs/glossing.md tells how."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Analyses, letters_of
from bluejay.components.glossing.answers import Analysed, Answers
from bluejay.components.glossing.candidates import Query
from bluejay.components.glossing.examples import UNGLOSSED
from bluejay.components.glossing.gathering import Gathered, gather, regather
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.questions import GLOSSES_ONLY, RIGHT
from bluejay.components.glossing.ranker import BATCH, Ranker
from bluejay.components.glossing.ranking import Lessons, Rankers, Ranking
from bluejay.components.glossing.wording import Wording
from bluejay.components.lesson import News
from bluejay.data.arrays import Bools, Floats, first_rows, runs_of, take_rows
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record, Training
from bluejay.engine.keys import ALL
from bluejay.io.model_file import PriorLike, prior_part
from bluejay.threads import map_blocks, together

PRIOR = "morphemes"
"""The name of the rankers in a prior."""
MOST_TAUGHT = 70_000
"""The words of so many analysed ones teach the rankers and the context. All are counted."""
EPOCHS, MOST_STEPS, RATE = 4, 220, 0.003
WORDS_AT_ONCE, BLOCK = 50_000, 2000


@dataclass(frozen=True, eq=False)
class Analyser:
    knowledge: Knowledge
    rankers: Rankers
    context: Floats
    earlier: "Analyser | None" = None
    """The one that it was `updated` from."""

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
        learned, stems = together(
            lambda: held_out.context(first),
            lambda: _tuned(rankers.stems, ranking.stem_lessons(truth, known), second),
        )
        context, scores = learned
        words = random.permutation(np.flatnonzero(known))[: MOST_STEPS * BATCH]
        choices = ranking.choices(scores, ranking.gloss_chances(stems))(words)
        lessons = Lessons(choices, right[take_rows(ranking.questions.offsets, words)[0]])
        sentences = _tuned(rankers.sentences, lessons, random)
        return cls(knowledge, Rankers(rankers.words, stems, sentences), context)

    def updated(self, news: News) -> "Analyser | None":
        """None if no example is left."""
        examples = regather(self.knowledge.inventory.examples, news)
        if not examples.listed:
            return None
        return replace(self, knowledge=self.knowledge.with_examples(examples), earlier=self)

    @property
    def training(self) -> Training:
        return Training(curve=self.knowledge.paths.curve)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.knowledge.inventory, self.earlier._wording if self.earlier else None)

    def analyse(self, text: LayeredText, most: int = 1) -> Analysed:
        """Up to so many alternatives for each word of a text with no guessed morpheme or gloss."""
        answers = Answers(text, self.knowledge.inventory.examples, self._wording, most)
        sentences = np.flatnonzero(text.any_word(answers.open))
        for run in filter(len, runs_of(take_rows(text.offsets, sentences)[1], WORDS_AT_ONCE)):
            words = take_rows(text.offsets, sentences[run])[0]
            answers.add(
                words, *self._ranked(text.take(sentences[run]), answers.queries.take(words))
            )
        return answers.analysed

    def _ranked(self, text: LayeredText, queries: Column[Query]) -> tuple[Ranking, Floats, Floats]:
        """With the chance of each row's outcomes, and of each gloss for a new stem."""
        view, rankers = np.full(len(queries), ALL), self.rankers
        questions = self.knowledge.ask(text, queries.compact(), view, rankers.words)
        ranking = Ranking(questions, self.knowledge)
        context, glosses = together(
            lambda: ranking.context.scores(self.context),
            lambda: ranking.gloss_chances(rankers.stems),
        )
        return ranking, outcomes_of(ranking, rankers.sentences, context, glosses), glosses

    def record(self) -> Record:
        parts = {"knowledge": self.knowledge.record(), "rankers": self.rankers.record()}
        return Record("analyser", arrays={"context": self.context}, parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Analyser":
        context, parts = record.arrays["context"], record.parts
        if context.ndim != 1 or len(context).bit_count() != 1 or not np.isfinite(context).all():
            raise ValueError("its weights for context are malformed")
        knowledge = Knowledge.restore(parts["knowledge"])
        return cls(knowledge, Rankers.restore(parts["rankers"]), context)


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
        return cls(Ranking(questions, knowledge), truth, known[words], right)

    def context(self, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Its weights, and each row's score without the row's own fold."""
        return self.ranking.context.learn(
            self.right[:, RIGHT] | self.right[:, GLOSSES_ONLY], random
        )


def outcomes_of(ranking: Ranking, ranker: Ranker, context: Floats, glosses: Floats) -> Floats:
    """[row, outcome]: the chances that the ranker of sentences gives."""
    choices, words = ranking.choices(context, glosses), len(ranking.questions.view)
    blocks = map_blocks(lambda start, end: ranker(choices(np.arange(start, end))), words, BLOCK)
    return np.concatenate(blocks)


def _tuned(ranker: Ranker, lessons: Lessons | None, random: np.random.Generator) -> Ranker:
    steps = 0 if lessons is None else min(EPOCHS * len(lessons.choices) // BATCH, MOST_STEPS)
    return ranker.tuned(*lessons, steps, RATE, random) if lessons and steps else ranker
