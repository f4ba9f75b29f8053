"""Writing a model's guesses around a person's labels."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bluejay.annotator import models
from bluejay.annotator.given_arcs import report_faulty_heads
from bluejay.annotator.guesses import Guesses, TagPosteriors
from bluejay.data import provenance
from bluejay.data.arrays import Bools, any_in_row
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.provenance import GIVEN, GUESSED, TAGS
from bluejay.data.spelling import compose
from bluejay.published.loading import AnyModel
from bluejay.published.parsing.words import UNKNOWN, tag_numbers
from bluejay.published.trained import Parser

log = logging.getLogger(__name__)


class TagState(NamedTuple):
    """By sentence: whether some word is so."""

    untagged: Bools
    """It has no universal tag."""
    guessed: Bools
    corrected: Bools
    """It has a person's tag that the last run did not have."""

    @classmethod
    def of(cls, corpus: Corpus) -> "TagState":
        upos, xpos = (provenance.status(corpus)[field] for field in TAGS)
        seen = provenance.source(corpus, "tag").test(provenance.FROM_PERSON.__eq__)
        corrected = (upos == GIVEN) & ~seen
        corrected |= (xpos == GIVEN) & provenance.once_guessed(corpus, "xpos")
        flags = tag_numbers(corpus) == UNKNOWN, (upos == GUESSED) | (xpos == GUESSED), corrected
        return cls(*(any_in_row(words, corpus.offsets) for words in flags))


@dataclass(frozen=True)
class Drafter:
    """Annotates any run of sentences with one model."""

    model: AnyModel
    ignored: Collection[str] = ()
    """The fields whose cells are guessed again, whoever filled them."""
    clean: bool = False
    keeps_tags: bool = False
    """Whether a parser leaves an earlier run's tags in the sentences with no new correction."""

    def __call__(self, corpus: Corpus) -> Corpus:
        corpus = models.split_tokens(self.model, corpus)
        opened = provenance.without(corpus, self.ignored)
        settled, given = self._settled(opened), provenance.given(opened)
        tags = {f: getattr(opened, f).where(settled, getattr(given, f)) for f in TAGS}
        guesses = models.guess(self.model, replace(given, **tags) if settled.any() else given)
        if "head" in guesses.cells:
            report_faulty_heads(given)
        if "xpos" in self.ignored:
            opened = replace(opened, xpos=_other_tagset(corpus, guesses.cells["xpos"]))
        if "upos" in guesses.cells and settled.any():
            guesses = _with_earlier_tags(guesses, opened, settled)
        draft = provenance.write_guesses(opened, **guesses._asdict())
        return provenance.clean(draft) if self.clean else draft

    def posteriors(self, corpus: Corpus) -> TagPosteriors:
        corpus = models.split_tokens(self.model, corpus)
        given = provenance.given(provenance.without(corpus, self.ignored))
        return models.tag_posteriors(self.model, given)

    def _settled(self, corpus: Corpus) -> Bools:
        """The words whose tags a parser takes as they are."""
        if not isinstance(self.model, Parser) or self.model.tagger is None:
            return np.full(len(corpus.form), isinstance(self.model, Parser))
        state = TagState.of(corpus)
        stale = state.guessed & state.corrected if self.keeps_tags else state.guessed
        if self.model.training.settings.get("tags"):  # it guesses tags and trees together
            stale |= state.guessed & any_in_row(
                provenance.once_guessed(corpus, "head"), corpus.offsets
            )
        return np.repeat(~(stale | state.untagged), np.diff(corpus.offsets))


def lexicon_behind(draft: Corpus) -> Lexicon | None:
    """The entries that a draft shows of the lexicon that it was tagged with, if any."""
    listed = provenance.source(draft, "tag").test(provenance.FROM_LEXICON.__eq__)
    status = provenance.status(draft)
    listed &= status["upos"] == GUESSED
    listed &= (status["xpos"] == GUESSED) == provenance.once_guessed(draft, "xpos")
    names = draft.xpos.where(status["xpos"] == GUESSED, draft.upos)
    rows = zip(*(column.take(listed) for column in (draft.form, names, draft.upos)), strict=True)
    entries: dict[str, tuple[str, ...]] = {}
    tag_map = {}
    for form, name, upos in dict.fromkeys(rows):
        entries[compose(form)] = (*entries.get(compose(form), ()), name)
        tag_map[name] = upos
    if not entries:
        return None
    log.info("Using the %d lexicon words in the draft; --lexicon gives all of it", len(entries))
    return Lexicon(entries, tag_map=tag_map)


def _other_tagset(corpus: Corpus, guessed: Column) -> Column:
    """The given XPOS that retagging leaves: those of another tagset, unless we need the cell."""
    own = set(guessed.values)
    foreign = provenance.given(corpus).xpos.map(lambda tag: BLANK if tag in own else tag)
    return Column.filled(len(guessed)).where(guessed.annotated, foreign)


def _with_earlier_tags(guesses: Guesses, corpus: Corpus, words: Bools) -> Guesses:
    assert guesses.tag_confidence is not None and guesses.tag_source is not None
    tags = {field: getattr(corpus, field).where(words, guesses.cells[field]) for field in TAGS}
    earlier = provenance.confidence(corpus, "tag")
    return guesses._replace(
        cells=guesses.cells | tags,
        tag_confidence=np.where(words, earlier, guesses.tag_confidence),
        tag_source=provenance.source(corpus, "tag").where(words, guesses.tag_source),
    )
