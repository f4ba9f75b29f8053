"""Writing a model's guesses around a person's labels, in the same way for every front end."""

import logging
from collections.abc import Collection, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bluejay.components.breaks.component import BREAKS, WordBreaks
from bluejay.data import provenance
from bluejay.data.arrays import Floats
from bluejay.data.as_read import as_unlabelled
from bluejay.data.given_arcs import warn_of, with_faults_set_aside
from bluejay.data.layered_text import ANALYSES, TAGS, LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.provenance import GIVEN, GUESSED
from bluejay.data.universal_tags import UPOS, as_upos
from bluejay.data.word_tags import unlisted_tags, with_word_tags
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.errors import InputError, some_of
from bluejay.evidence.block import Sources
from bluejay.pipeline.model import Model, annotate

log = logging.getLogger(__name__)

MOST_NAMED = 10


class TagPosteriors(NamedTuple):
    """``probabilities[word, i]`` is the probability that a word of the corpus has ``tags[i]``."""

    tags: tuple[str, ...]
    probabilities: Floats


@dataclass(frozen=True)
class Drafter:
    """Annotates any run of sentences with one model."""

    model: Model
    layers: Set[str]
    """Their guesses are made anew. Those in other layers stay, and the components read them."""
    lexicon: Lexicon = NO_LEXICON
    """It has the words that are tagged everywhere."""
    ignored: Collection[str] = ()
    """For measuring: the layers whose cells are guessed again, whoever filled them."""
    clean: bool = False
    cuts: bool = True
    """Whether word breaks are guessed anew."""

    @property
    def accepts(self) -> bool:
        """Whether guesses come out as a person's labels."""
        return self.clean

    def __call__(self, text: LayeredText) -> LayeredText:
        text = self._opened(text, self.layers)
        if "head" in self.layers:
            text, most = with_faults_set_aside(text), LONGEST_SENTENCE
            too_long = f"Over {most} words are parsed in pieces, and joined under one root"
            warn_of(text, np.diff(text.offsets) > most, too_long)
            if (foreign := text.upos.annotated & (text.upos.map(as_upos).index_in(UPOS) < 0)).any():
                tag = text.upos[int(foreign.argmax())]
                log.warning("%r is no UPOS tag; such tags are kept, but parsing uses a guess", tag)
        draft = annotate(self.model.components, text, self.layers - {"form"})
        if "upos" in self.layers and (tagger := self.model.tagger) and tagger.lexicon:
            _report_overruled(draft, tagger.lexicon)
        if self.clean and self.ignored:  # these guesses are no corrections of the file's labels
            draft = as_unlabelled(draft, noted=True)
        return provenance.accepted(draft) if self.clean else draft

    def posteriors(self, text: LayeredText) -> TagPosteriors:
        if (tagger := self.model.tagger) is None:
            name = self.model.name
            raise InputError(f"the model: this is a {name}, not a tagger, and it holds none")
        text = self._opened(text, {*self.layers, *TAGS})
        shares = tagger.tagging.tag_posteriors(text).astype(float)
        return TagPosteriors(tagger.tags, shares / shares.sum(axis=1, keepdims=True))

    def _opened(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        """In its final words, with all that a person has said and no guess in these layers."""
        if self.cuts and ("head" not in layers or "upos" in layers):  # a new word needs a tag
            text = self._cut(text)
        if layers == {*ANALYSES}:  # glossing writes no tag
            return provenance.without_guesses(text, layers)
        text = provenance.with_morpheme_tags(provenance.without_labels(text, self.ignored))
        if "lemma" in text.confidences and not self.model.writer("lemma"):
            layers = layers - {"lemma"}  # nothing would replace the headwords from `gloss`
        text = annotate(self.model.components, text, layers & {"form"})
        return with_word_tags(provenance.without_guesses(text, layers - {"form"}), self.lexicon)

    def _cut(self, text: LayeredText) -> LayeredText:
        """A model of a script with spaces knows no breaks, so they are learned from this text."""
        if not provenance.has_guessed_breaks(text):
            return text
        breaks = self.model.writer(BREAKS) or WordBreaks.learn(text, Sources(self.lexicon))
        return breaks.annotate(text, {BREAKS})


class TagState(NamedTuple):
    """Whether some word of a text is so."""

    untagged: bool
    """It has no universal tag."""
    guessed: bool
    corrected: bool
    """It has a person's tag that the last run did not have."""
    parsed: bool
    """It has a guessed head, with which its tag was guessed."""

    @classmethod
    def of(cls, text: LayeredText) -> "TagState":
        flags = (
            text.upos.map(as_upos).index_in(UPOS) < 0,
            provenance.having(text, GUESSED, TAGS),
            ~provenance.source(text, "upos").annotated,
            provenance.having(text, GUESSED, ["head"]),
        )
        return cls(*np.any(flags, axis=1).tolist())

    def needs_tagging(self, has_lexicon: bool) -> bool:
        """A parser keeps a tagger's tags, unless it knows more than that tagger did."""
        return self.untagged or (self.guessed and (self.corrected or self.parsed or has_lexicon))


def _report_overruled(draft: LayeredText, lexicon: Lexicon) -> None:
    given = provenance.having(draft, GIVEN, TAGS)
    own = provenance.without_guesses(draft, TAGS)
    for text, words, whose in (own, given, "Your"), (draft, ~given, "Guessed"):
        if found := unlisted_tags(text, lexicon, words):
            named = [f"{remark} ({count:,})" for remark, count in found.most_common()]
            log.warning("%s tags overrule the lexicon: %s", whose, some_of(named, MOST_NAMED, "; "))
