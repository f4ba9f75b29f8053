"""Telling a person's tags from our own earlier guesses, and writing new guesses around them.

`TagGuess` records what we wrote, as `UPOS` or `UPOS:XPOS`. A cell that still agrees with it is
guessed again, and any other filled cell is given.
"""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bluejay.data import marks
from bluejay.data.arrays import Bools, Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.published.loading import AnyTagger
from bluejay.published.tagging.tagger import listed_tags

log = logging.getLogger(__name__)

_CONFIDENCES = [f"{hundredths / 100:.2f}" for hundredths in range(101)]


class Given(NamedTuple):
    """The two tag columns, blank wherever they hold our own guess."""

    upos: Column
    xpos: Column

    @classmethod
    def of(cls, corpus: Corpus, retag: bool = False) -> "Given":
        blank = Column.filled(len(corpus.form))
        if retag:
            return cls(blank, blank)
        guess = marks.read_mark(corpus, marks.TAG_GUESS)
        guessed = guess.map(lambda g: g.partition(":")[0]), guess.map(lambda g: g.partition(":")[2])
        upos, xpos = (
            blank.where(column.map(_escaped).equals(ours), column)
            for column, ours in zip((corpus.upos, corpus.xpos), guessed, strict=True)
        )
        return cls(upos, xpos)

    def allowed(self, tags: Sequence[str], upos: Sequence[str]) -> Bools | None:
        """By word and tag: whether the tag agrees with what is given. None if all do.

        A given tag that the model does not know says nothing.
        """
        if not (self.upos.annotated.any() or self.xpos.annotated.any()):
            return None
        own, universal = np.array([as_xpos(tag) for tag in tags]), np.array(upos)
        by_upos, by_xpos = (
            np.array([(own == name) | (others == name) for name in column.values])[column.codes]
            for column, others in ((self.upos, universal), (self.xpos, own))
        )
        allowed = np.where(by_xpos.any(axis=1, keepdims=True), by_xpos, by_upos)
        allowed[~allowed.any(axis=1)] = True
        return None if allowed.all() else allowed

    def report_unknown(self, tags: Sequence[str]) -> None:
        """Warn of the words whose only given tags are neither universal nor the model's."""
        known = {*UPOS, *map(as_xpos, tags)}
        names = self.upos.where(self.upos.annotated, self.xpos)
        usable = self.upos.test(known.__contains__) | self.xpos.test(known.__contains__)
        if unknown := Counter(names.take(names.annotated & ~usable)):
            log.warning(
                "%d given tags, such as %s, are neither UPOS nor in the lexicon. They are kept but "
                "guide nothing; to learn from them, give the tagged file as a --lexicon too",
                unknown.total(),
                ", ".join(name for name, _ in unknown.most_common(3)),
            )


def only_xpos_corrected(corpus: Corpus) -> Bools:
    """The words whose XPOS we guessed and a person changed, while UPOS is still our guess."""
    given = Given.of(corpus)
    guessed = marks.read_mark(corpus, marks.TAG_GUESS).test(lambda guess: ":" in guess)
    return guessed & given.xpos.annotated & ~given.upos.annotated


def apply_tagger(tagger: AnyTagger, corpus: Corpus, retag: bool = False) -> Corpus:
    """Fill the tag columns where they are not given, and mark each word in MISC."""
    given, text = Given.of(corpus, retag), corpus.text
    allowed = given.allowed(tagger.tags, tagger.upos)
    tags, confidence = tagger.predict(text, allowed)
    upos = Column.coded(tags, tagger.upos)
    xpos = Column.coded(tags, [BLANK if tag in UPOS else as_xpos(tag) for tag in tagger.tags])

    kept_upos, kept_xpos = given.upos.annotated, given.xpos.annotated
    limited = np.zeros(len(tags), bool) if allowed is None else ~allowed.all(axis=1)
    is_given = kept_upos | (kept_xpos & xpos.annotated) | limited
    if retag:  # another tagset in XPOS stays, unless we need the cell
        own = set(xpos.values)
        given = given._replace(xpos=Given.of(corpus).xpos.map(lambda t: BLANK if t in own else t))
        kept_xpos = given.xpos.annotated & ~xpos.annotated
    source = np.where(is_given, 2, 0)
    if tagger.lexicon is not None:
        listed = listed_tags(tagger.lexicon, text.vocabulary, tagger.tags)
        agrees = listed[text.words, tags]
        source[agrees & ~is_given] = 1
        _report_clashes(
            corpus, given, tagger.lexicon, limited & ~agrees & listed[text.words].any(axis=1)
        )

    blank = Column.filled(len(tags))
    guess = Given(blank.where(kept_upos, upos), blank.where(kept_xpos, xpos))
    sources = Column.coded(source, (marks.GUESS, marks.LEXICON, marks.GIVEN))
    tagged = replace(
        corpus, upos=given.upos.where(kept_upos, upos), xpos=given.xpos.where(kept_xpos, xpos)
    )
    return with_guesses(tagged, guess, confidence, sources)


def with_guesses(corpus: Corpus, guess: Given, confidence: Floats, source: Column) -> Corpus:
    def joined(upos: str, xpos: str) -> str:
        return _escaped(upos) if xpos == BLANK else f"{_escaped(upos)}:{_escaped(xpos)}"

    hundredths = np.rint(100 * confidence).astype(np.int32)
    columns = {
        marks.TAG_CONFIDENCE: Column.coded(hundredths, _CONFIDENCES),
        marks.TAG_GUESS: guess.upos.combine(guess.xpos, joined),
        marks.TAG_SOURCE: source,
    }
    return marks.with_marks(corpus, columns)


def as_xpos(tag: str) -> str:
    """XPOS allows no white space."""
    return re.sub(r"\s", "_", tag)


def _escaped(tag: str) -> str:
    """A tag as it can stand in a MISC value."""
    return re.sub(r"[%|:=]", lambda found: f"%{ord(found[0]):02X}", tag)


def _report_clashes(corpus: Corpus, given: Given, lexicon: Lexicon, clashes: Bools) -> None:
    if clashes.any():
        word = int(clashes.argmax())
        tag = given.upos[word] if given.upos[word] != BLANK else given.xpos[word]
        log.warning(
            "Keeping %d given tags that the lexicon does not list, such as %r as %s (lexicon: %s)",
            clashes.sum(),
            corpus.form[word],
            tag,
            ", ".join(lexicon.lookup(corpus.form[word])),
        )
