"""Which words of an interlinear file get which tags of a corpus, in a copy of the file."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.matching import same_sentences, same_words
from bluejay.errors import InputError
from bluejay.io.interlinear.layers import as_xpos
from bluejay.io.interlinear.own_tags import NewTag
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, is_filled, one_line
from bluejay.io.interlinear.tokens import Cutter

log = logging.getLogger(__name__)


def new_tags(
    sentences: Sequence[Phrase], cut: Cutter, tagged: LayeredText, name: str
) -> dict[AnalysedWord, NewTag]:
    words = [word for sentence in sentences for word in sentence.words]
    own = [m.tag for word in words for m in word.analysis()] + [word.tag for word in words]
    spelled = {as_xpos(tag): tag for tag in dict.fromkeys(own)}
    new, clashes = {}, []
    for word, (tag, is_guess) in _matched(sentences, cut, tagged, name):
        shown = [(as_xpos(m.tag), m.guessed) for m in word.analysis()]
        if is_filled(word.tag):
            clashes += [word.form] * (not is_guess and tag != as_xpos(word.tag))
        elif shown == [(tag, frozenset())] and not is_filled(word.guess):
            continue  # the file shows it already, under the word's only morpheme
        elif any(map(str.isalnum, word.form)) and (not is_guess or tag != as_xpos(word.guess)):
            new[word] = NewTag(spelled.get(tag, tag), is_guess)
    if clashes:
        log.warning(
            "%s: keeping its own tag where the corpus has another, as for %r (%d in all)",
            *(name, clashes[0], len(clashes)),
        )
    return new


def _matched(
    sentences: Sequence[Phrase], cut: Cutter, tagged: LayeredText, name: str
) -> Iterator[tuple[AnalysedWord, NewTag]]:
    """Each word that the corpus has too, with its tag there."""
    tags, guessed = provenance.shown_tags(tagged)
    rows, starts = list(map(cut, sentences)), tagged.offsets.tolist()
    ours = [[one_line(token.form) for token in row] for row in rows]
    forms = tagged.form.map(one_line).tolist()
    theirs = [forms[start:end] for start, end in pairwise(starts)]
    found = same_sentences(ours, theirs)
    for sentence, other in found.items():
        for at, place in same_words(ours[sentence], theirs[other]):
            word, there = rows[sentence][at].word, starts[other] + place
            if word and tags[there] != BLANK:
                yield word, NewTag(tags[there], bool(guessed[there]))
    if sentences and not found:
        raise InputError(f"{name}: none of its sentences is in the tagged corpus")
    if missing := [sentence.line for at, sentence in enumerate(sentences) if at not in found]:
        log.warning(
            "%s, line %d: no tags for a sentence that the corpus lacks (%d in all)",
            *(name, missing[0], len(missing)),
        )
