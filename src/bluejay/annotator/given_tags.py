"""How a person's tags constrain a chain tagger."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bluejay.annotator.guesses import Guesses
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.published.loading import AnyTagger
from bluejay.published.tagging.tagger import ChainTagger, listed_tags
from bluejay.published.tagging.voting import VotingTagger

log = logging.getLogger(__name__)


class Given(NamedTuple):
    """The two tag columns, blank except for a person's tags."""

    upos: Column
    xpos: Column

    @classmethod
    def of(cls, corpus: Corpus) -> "Given":
        given = provenance.given(corpus)
        return cls(given.upos, given.xpos)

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
                "%d given tags, such as %s, are neither UPOS nor the model's. They are kept but "
                "guide nothing; your own tags belong in XPOS",
                unknown.total(),
                ", ".join(name for name, _ in unknown.most_common(3)),
            )


def narrowed(allowed: Bools) -> Bools:
    """The words whose given tag rules out some of the model's."""
    return np.asarray(~allowed.all(axis=1))


def guess_tags(tagger: ChainTagger | VotingTagger, corpus: Corpus) -> Guesses:
    """The tags of a corpus whose filled cells are all given."""
    given, text = Given(corpus.upos, corpus.xpos), corpus.text
    allowed = given.allowed(tagger.tags, tagger.upos)
    tags, confidence = tagger.predict(text, allowed)
    limited = np.zeros(len(tags), bool) if allowed is None else narrowed(allowed)
    return tag_guesses(tagger, corpus, tags, confidence, limited)


def tag_guesses(
    tagger: AnyTagger, corpus: Corpus, tags: Ints, confidence: Floats, limited: Bools
) -> Guesses:
    """The columns for some tags. `limited` says where a given tag narrowed the choice."""
    given, text = Given(corpus.upos, corpus.xpos), corpus.text
    upos = Column.coded(tags, tagger.upos)
    xpos = Column.coded(tags, [BLANK if tag in UPOS else as_xpos(tag) for tag in tagger.tags])
    steered = given.upos.annotated | (given.xpos.annotated & xpos.annotated) | limited
    in_lexicon = np.zeros(len(tags), bool)
    if tagger.lexicon is not None:
        listed = listed_tags(tagger.lexicon, text.vocabulary, tagger.tags)
        in_lexicon = listed[text.words, tags]
        clashes = limited & ~in_lexicon & (listed.sum(axis=1) > 0)[text.words]
        _report_clashes(corpus, given, tagger.lexicon, clashes)
    source = Column(np.where(steered, 2, in_lexicon), provenance.SOURCES)
    return Guesses({"upos": upos, "xpos": xpos}, confidence, source)


def as_xpos(tag: str) -> str:
    """XPOS allows no white space."""
    return re.sub(r"\s", "_", tag)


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
