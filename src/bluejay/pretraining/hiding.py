"""Glossed texts with most of their analyses hidden, as users of `gloss` might have them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Analyses, letters_of
from bluejay.components.glossing.candidates import Query
from bluejay.components.glossing.examples import AFTER, BEFORE, GIVEN, STEM
from bluejay.components.glossing.gathering import Gathered, gather
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.questions import Questions
from bluejay.components.glossing.ranker import Ranker
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.lexicon import Lexicon
from bluejay.engine.keys import ALL
from bluejay.errors import InputError

FEWEST_WORDS, MOST_ASKED = 300, 2500


class Case(NamedTuple):
    """So many analysed words, and so many others."""

    analysed: int
    others: int
    lexicon: bool = False
    only_breaks: bool = False
    """Whether as many words again have breaks and no glosses."""
    translated: bool = True


CASES = (
    Case(0, 25_000, lexicon=True),
    Case(0, 3000, lexicon=True, translated=False),
    Case(30, 3000),
    Case(150, 25_000),
    Case(300, 3000, lexicon=True),
    Case(500, 1500),
    Case(800, 25_000),
    Case(1000, 5000, only_breaks=True),
    Case(2000, 5000, translated=False),
    Case(3000, 5000, lexicon=True),
    Case(6000, 25_000),
    Case(20_000, 25_000),
    Case(60_000, 0),
)


@dataclass(frozen=True, eq=False)
class Trial:
    """One case in one language, and some of its hidden words."""

    text: LayeredText
    given: Gathered
    knowledge: Knowledge
    asked: LayeredText
    queries: Column[Query]
    truth: Analyses
    known: Bools

    def ask(self, ranker: Ranker | None) -> Questions:
        return self.knowledge.ask(self.asked, self.queries, np.full(len(self.known), ALL), ranker)


def trials_of(name: str, text: LayeredText, random: np.random.Generator) -> Iterator[Trial]:
    text = provenance.without_guesses(text, ANALYSES)
    text = text.take(np.flatnonzero(text.any_word(text.morphemes.test(bool))))
    if (size := len(text.form)) < FEWEST_WORDS or len(text) < 10:
        raise InputError(f"{name}: it needs 10 glossed sentences, and {FEWEST_WORDS} words in all")
    whole, asked = gather(text, None), min(MOST_ASKED, size // 5)
    for case in (case for case in CASES if case.analysed <= 3 * size):
        # The hidden words come from another stretch of the text, as a user's next ones do.
        order = np.roll(np.arange(len(text)), random.integers(len(text)))
        end = np.cumsum(np.diff(text.offsets)[order])[np.argsort(order)]
        analysed = min(case.analysed, (size - asked) // (1 + case.only_breaks))
        is_asked, cut = end > size - asked, analysed * (1 + case.only_breaks)
        shown = _shown(text, *(~is_asked & (end <= most) for most in (analysed, cut)))
        if not case.translated:
            shown = replace(shown, headers=[h._replace(translations=()) for h in shown.headers])
        learned = shown.take(order[(is_asked | (end <= cut + case.others))[order]])
        lexicon = _lexicon(whole, text.by_word(~is_asked), random) if case.lexicon else None
        if (given := gather(learned, lexicon)).examples.listed:
            hidden = shown.take(np.flatnonzero(is_asked))
            share_cut = 0.5 if case.only_breaks else 0.03
            answers = _answers(hidden, whole, text.by_word(is_asked), share_cut, random)
            yield Trial(learned, given, Knowledge.learn(learned, given, random), hidden, *answers)


def _shown(text: LayeredText, analysed: Bools, cut: Bools) -> LayeredText:
    """Some sentences keep their analyses, and some their breaks."""
    breaks = text.morphemes.map(lambda analysis: tuple(m.only({"form"}) for m in analysis))
    kept = text.by_word(analysed)
    morphemes = text.morphemes.where(kept, breaks.only(text.by_word(cut), ()))
    return replace(text, morphemes=morphemes, gloss=text.gloss.only(kept))


def _answers(
    hidden: LayeredText, whole: Gathered, words: Bools, share: float, random: np.random.Generator
) -> tuple[Column[Query], Analyses, Bools]:
    """Such a share of the words are asked with their breaks."""
    example: Ints = whole.example[words]
    truth = whole.examples.analyses.take(np.maximum(example, 0))
    known = (example >= 0) & (whole.examples.source[example] == GIVEN)
    is_cut = (known & (random.random(len(known)) < share)).tolist()
    queries = [
        Query(
            letters_of(form), tuple(unit._replace(gloss=BLANK) for unit in truth[at]) * is_cut[at]
        )
        for at, form in enumerate(hidden.form)
    ]
    return Column.of(queries), truth, known


def _lexicon(whole: Gathered, words: Bools, random: np.random.Generator) -> Lexicon:
    """Most of the morphemes of these words."""
    kinds, lexemes = {BEFORE: "prefix", STEM: "stem", AFTER: "suffix"}, {}
    for number in np.unique(whole.example[words & (whole.example >= 0)]).tolist():
        example = whole.examples.listed[number]
        for morpheme, side in zip(example.morphemes, example.sides, strict=True):
            senses = (Sense((morpheme.gloss,), (morpheme.tag,) * (morpheme.tag != BLANK)),)
            lexemes[morpheme[:2]] = Lexeme("", "", (Allomorph(morpheme.form, kinds[side]),), senses)
    return Lexicon({}, lexemes=tuple(each for each in lexemes.values() if random.random() < 0.9))
