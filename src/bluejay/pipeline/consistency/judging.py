"""Asks the model about a person's labels, each time having taught it only the others."""

from collections.abc import Iterator

import numpy as np

from bluejay.components.features.second_opinion import tag_opinions
from bluejay.components.glossing.second_opinion import second_opinions
from bluejay.data.arrays import Bools, Ints, first_rows, runs_of, take_rows
from bluejay.data.column import BLANK
from bluejay.data.labels import shown_tag
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import accepted
from bluejay.data.notes import unacceptable
from bluejay.data.word_labels import WordLabels
from bluejay.pipeline.consistency.doubts import FEWEST_WORDS, Doubt, labelled
from bluejay.pipeline.consistency.inconsistency import Variant, analysis_label
from bluejay.pipeline.consistency.two_analyses import complete_lines

WORDS_AT_ONCE = 30_000
LISTED = 0.9
"""How sure the model must be of another label."""
MOST_TAGS = 200
"""More names than this spell out a word's features, and only its UPOS is judged."""


def doubts_in(own: LayeredText, lexicon: Lexicon, most: int | None = None) -> Iterator[Doubt]:
    """Of a text with only `persons_labels`, up to about so many words of its labelled sentences."""
    for judge, is_labelled in zip((_analyses, _tags), labelled(own), strict=True):
        for sentences in _runs(own, is_labelled, most) if is_labelled.sum() >= FEWEST_WORDS else ():
            words = take_rows(own.offsets, sentences)[0].tolist()
            for doubt in judge(own.take(sentences).compact(), lexicon):
                yield doubt._replace(word=words[doubt.word])


def _runs(text: LayeredText, words: Bools, most: int | None) -> list[Ints]:
    """The sentences with these words, in equal parts that are each judged alone."""
    lengths = np.diff(text.offsets)
    chosen = text.any_word(words) & ~unacceptable(text) & (lengths < WORDS_AT_ONCE)
    sentences = first_rows(np.flatnonzero(chosen), lengths, most or len(words))
    offsets = take_rows(text.offsets, sentences)[1]
    size = offsets[-1] // (1 + offsets[-1] // WORDS_AT_ONCE) + 1
    return [sentences[run] for run in runs_of(offsets, size) if len(run) > 1]


def _analyses(text: LayeredText, lexicon: Lexicon) -> Iterator[Doubt]:
    for at, best in second_opinions(text, lexicon if lexicon.has_words else None).items():
        if best.probability < LISTED:
            continue
        own = WordLabels(text.form[at], text.morphemes[at], text.gloss[at])
        morphemes = accepted(best.morphemes) if own.morphemes else ()
        gloss = BLANK if own.gloss == BLANK else best.gloss
        lines = {complete_lines(WordLabels(own.form, morphemes, gloss)), complete_lines(own)}
        if len(lines - {None}) == 2:
            expected = Variant(analysis_label(morphemes, gloss), morphemes=morphemes, gloss=gloss)
            label = analysis_label(own.morphemes, own.gloss)
            yield Doubt("doubted analysis", at, label, expected, float(best.probability))


def _tags(text: LayeredText, lexicon: Lexicon) -> Iterator[Doubt]:
    xpos = text.xpos.only(np.full(len(text.form), len(text.xpos.values) <= MOST_TAGS))
    given = text.upos.combine(xpos, lambda *both: both)
    expected, sure = tag_opinions(text, given, text.upos.annotated | xpos.annotated)
    for at in np.flatnonzero((sure >= LISTED) & ~expected.equals(given)).tolist():
        (upos, name), (kind, other) = (_with_kind(tags[at], lexicon) for tags in (given, expected))
        # A finer name, as `vt` is beside `v`, is rare because it was chosen with care.
        if BLANK != upos != kind != BLANK or (
            BLANK not in (name, other) and not name.startswith(other)
        ):
            variant = Variant(shown_tag(*expected[at]), tags=expected[at])
            label = shown_tag(text.upos[at], text.xpos[at])
            yield Doubt("doubted tag", at, label, variant, float(sure[at]))


def _with_kind(tags: tuple[str, str], lexicon: Lexicon) -> tuple[str, str]:
    upos, xpos = tags
    return (lexicon.upos(xpos) or BLANK) if upos == BLANK else upos, xpos
