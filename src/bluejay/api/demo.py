"""`demo`: what can be shown with no text of the user's."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bluejay.api.annotated import Annotated
from bluejay.api.annotator import tag
from bluejay.api.glossing import gloss
from bluejay.data.arrays import Bools
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import plain_line
from bluejay.evaluation.metrics import percent
from bluejay.io.corpus import Corpus
from bluejay.io.invented_language import invented_text
from bluejay.io.python_reference import reference_sentences
from bluejay.pipeline.model import Tagger

GIVEN_SENTENCES, OPEN_SENTENCES = 60, 140


def demo(*, seed: int = 0, threads: int | None = None) -> Annotated[Tagger]:
    """Tag the prose of Python's language reference, with no labels and no lexicon."""
    return tag(LayeredText.from_sentences(reference_sentences()), seed=seed, threads=threads)


class GlossingDemo(NamedTuple):
    guessed: Corpus
    """The sentences that came with no analysis."""
    unseen: Bools
    """Which of their words are in no sentence that came with one."""
    accuracy: float
    unseen_accuracy: float
    """The percentages of their words, and of the unseen ones, whose glosses are all right."""


def glossing_demo(*, seed: int = 0, threads: int | None = None) -> GlossingDemo:
    """Gloss an invented language, given the analyses of its first sentences."""
    gold = invented_text(GIVEN_SENTENCES + OPEN_SENTENCES)
    given = gold.by_word(np.arange(len(gold)) < GIVEN_SENTENCES)
    text = replace(gold, morphemes=gold.morphemes.only(given, ()).compact())
    guessed = gloss(text, seed=seed, threads=threads).corpus[GIVEN_SENTENCES:]
    unseen = gold.form.take(~given).index_in(gold.form.take(given).tolist()) < 0
    right = gold.glosses.take(~given).equals(guessed.morphemes.map(plain_line))
    return GlossingDemo(guessed, unseen, percent(right), percent(right[unseen]))
