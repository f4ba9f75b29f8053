"""Which words of an interlinear file get which labels of a corpus, in a copy of the file."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from bluejay.data import morphemes, provenance
from bluejay.data.layered_text import LayeredText
from bluejay.data.matching import same_sentences, same_words
from bluejay.errors import InputError
from bluejay.io.interlinear.labels import Change, Label, Labels, beyond, merged
from bluejay.io.interlinear.layers import as_xpos
from bluejay.io.interlinear.own_cells import Reading
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, one_line
from bluejay.io.interlinear.tokens import Token

log = logging.getLogger(__name__)


def changes(
    sentences: Sequence[Phrase],
    rows: Sequence[Sequence[Token]],
    readings: Mapping[AnalysedWord, Reading],
    corpus: LayeredText,
    name: str,
) -> dict[AnalysedWord, Change]:
    """The words that get new labels, and those that have cells of ours to bring up to date."""
    shown = dict.fromkeys(reading.shown for reading in readings.values())
    tags = [m.tag for own in shown for m in own.morphemes] + [own.tag.text for own in shown]
    spelled = {as_xpos(tag): tag for tag in tags}
    found, replaced, update = {}, [], cache(_updated)
    for word, theirs in _matched(sentences, rows, corpus, name):
        reading = readings[word]
        if word.is_closed or reading.stranded or not any(map(str.isalnum, word.form)):
            continue
        tag = theirs.tag._replace(text=spelled.get(theirs.tag.text, theirs.tag.text))
        new, replaces = update(reading.labels, theirs._replace(tag=tag))
        replaced += [word.form] * replaces
        if word.own or word.own_morphemes or not new.says_the_same(reading.labels):
            found[word] = Change(reading.shown, reading.labels, new)
    if replaced:
        log.warning(
            "%s: the copy replaces labels of its own, as for %r (%d in all)",
            *(name, replaced[0], len(replaced)),
        )
    return found


def _updated(old: Labels, theirs: Labels) -> tuple[Labels, bool]:
    """The file's labels with the corpus's, and whether a person's is replaced.

    This is the one place that settles whose label wins.
    """
    if as_xpos(theirs.tag.text) == as_xpos(old.tag.text):
        theirs = theirs._replace(tag=Label(old.tag.text, theirs.tag.is_guess))
    kept = old.given._replace(tag=old.tag, confidence=old.confidence) if theirs.morphemes else old
    new = merged(merged(theirs.given, kept), theirs)
    replaces = beyond(old.given, new) != Labels()
    lone = [(as_xpos(m.tag), "tag" in m.guessed) for m in new.morphemes]
    if not old.tag.text and lone == [(as_xpos(new.tag.text), False)]:
        new = new._replace(tag=Label())  # the file shows it, under the word's only morpheme
    return _without_repeats(new, old), replaces


def _without_repeats(new: Labels, old: Labels) -> Labels:
    """Leave out a gloss or a lemma that only repeats what the morphemes say."""
    bare, before = Labels(new.morphemes), Labels(old.morphemes)
    # Most formats cannot say which morpheme is the stem, and the reader may take another.
    unsure = Labels(morphemes.with_kinds(tuple(m._replace(kind=None) for m in new.morphemes)))
    glosses = bare.word_gloss, bare.given.word_gloss, before.word_gloss
    if not old.gloss.is_given and (
        new.gloss in glosses or (new.gloss.is_guess and bare.word_gloss.is_given)
    ):
        new = new._replace(gloss=Label())
    is_plain = new.lemma.text == bare.word_lemma.text == unsure.word_lemma.text
    is_plain &= new.lemma.is_guess or bare.word_lemma.is_given
    if not old.lemma.is_given and (is_plain or new.lemma == bare.word_lemma == before.word_lemma):
        new = new._replace(lemma=Label())
    return new


def _matched(
    sentences: Sequence[Phrase], rows: Sequence[Sequence[Token]], corpus: LayeredText, name: str
) -> Iterator[tuple[AnalysedWord, Labels]]:
    """Each word that the corpus has too, with its labels there."""
    labels, starts = _labels_of(corpus), corpus.offsets.tolist()
    ours = [[one_line(token.form) for token in row] for row in rows]
    forms = corpus.form.map(one_line).tolist()
    theirs = [forms[start:end] for start, end in pairwise(starts)]
    found = same_sentences(ours, theirs)
    for sentence, other in found.items():
        for at, place in same_words(ours[sentence], theirs[other]):
            if word := rows[sentence][at].word:
                yield word, labels[starts[other] + place]
    if sentences and not found:
        raise InputError(f"{name}: none of its sentences is in the corpus")
    if missing := [sentence.line for at, sentence in enumerate(sentences) if at not in found]:
        log.warning(
            "%s, line %d: nothing is added to a sentence that the corpus lacks (%d in all)",
            *(name, missing[0], len(missing)),
        )


def _labels_of(corpus: LayeredText) -> list[Labels]:
    cells = [
        (corpus.layer(layer), provenance.status(corpus, layer) == provenance.GUESSED)
        for layer in ("gloss", "lemma")
    ]
    labels = (
        map(cache(Label.of), column.map(one_line), guessed.tolist())
        for column, guessed in (*cells, provenance.shown_tags(corpus))
    )
    percents = np.nan_to_num(np.rint(100 * provenance.analysis_confidence(corpus)), nan=-1)
    sure = (f"{percent:.0f}%?" * (percent >= 0) for percent in percents.tolist())
    return list(map(Labels, corpus.morphemes.map(_tidied), *labels, sure))


def _tidied(analysis: morphemes.Analysis) -> morphemes.Analysis:
    """As a reader gives it."""
    return tuple(
        m._replace(
            form=one_line(m.form),
            gloss=one_line(m.gloss),
            tag=one_line(m.tag),
            headword=one_line(m.headword),
            guessed=m.guessed & m.filled,
        )
        for m in analysis
    )
