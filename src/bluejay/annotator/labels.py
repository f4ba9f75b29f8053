"""A person's labels as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.annotator.given_arcs import usable_heads
from bluejay.annotator.given_tags import Given, as_xpos, narrowed
from bluejay.annotator.tag_prior.tagset import Tagset
from bluejay.data.arrays import Bools, Floats, Ints, row_of_each
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.misc import split_misc
from bluejay.data.tagsets import TWELVE, UPOS, from_twelve

MOSTLY = 2 / 3
STEM_WEIGHT = 0.5
TRUSTED = 0.3
"""The least count of a word's given tags at which the network is tuned on them."""


def stem_tags(corpus: Corpus) -> Column:
    """Of interlinear text in which only the morphemes have tags."""
    return split_misc(corpus.misc, ["StemTag"])[1]["StemTag"]


def universal_tags(corpus: Corpus) -> Column:
    """The twelve older tags are understood too."""
    return corpus.upos.map(lambda tag: from_twelve(tag) if tag in TWELVE else tag)


@dataclass(frozen=True, eq=False)
class Labels:
    given: Corpus
    tagset: Tagset

    @cached_property
    def allowed(self) -> Bools:
        """[token, tag]. Where UPOS and XPOS disagree about the tagset, UPOS counts."""
        tags, upos, xpos = self.tagset, universal_tags(self.given), self.given.xpos
        implied = np.append(tags.columns, -1)[xpos.index_in(list(map(as_xpos, tags.tags)))]
        stated = upos.index_in(UPOS)
        xpos = xpos.where((stated < 0) | (stated == implied), Column.filled(len(xpos)))
        allowed = Given(upos, xpos).allowed(tags.tags, tags.upos)
        return np.ones((len(xpos), len(tags.tags)), bool) if allowed is None else allowed

    @cached_property
    def tagged(self) -> Bools:
        return narrowed(self.allowed)

    @cached_property
    def heads(self) -> Ints:
        return usable_heads(self.given)

    @property
    def filled(self) -> Bools:
        """[column, token]: which tags, heads and relations are given."""
        given = self.given
        return np.array([c.annotated for c in (given.upos, given.xpos, given.head, given.deprel)])

    @cached_property
    def counts(self) -> Floats:
        """[token, tag]: what each token adds to the counts of its word's tags."""
        counts = np.zeros(self.allowed.shape, np.float32)
        allowed = self.allowed[self.tagged]
        counts[self.tagged] = allowed * (self._worth[self.tagged] / allowed.sum(axis=1))[:, None]
        stems = stem_tags(self.given).index_in(list(map(as_xpos, self.tagset.tags)))
        hinted = (stems >= 0) & ~self.tagged
        counts[hinted, stems[hinted]] = STEM_WEIGHT
        return counts

    @cached_property
    def trusted(self) -> Bools:
        """The given tags that say something of their word, and not just of an exception."""
        words = self.given.text.words
        return self.tagged & (np.bincount(words, self._worth * self.tagged)[words] >= TRUSTED)

    @cached_property
    def _worth(self) -> Floats:
        """How much a token's given tag counts.

        A sentence that is mostly tagged is a fair sample. Elsewhere people correct the exceptions,
        so a tag counts for less the more often its word was left alone: in the sentences that they
        worked on, or anywhere if the word has just one given tag.
        """
        text, tagged = self.given.text, self.tagged
        sentence = row_of_each(text.offsets)
        lettered = np.array([any(map(str.isalnum, word)) for word in text.vocabulary])[text.words]
        done, size = (np.bincount(sentence, tokens) for tokens in (tagged & lettered, lettered))
        worked_on = (np.bincount(sentence, tagged) > 0)[sentence]
        given, passed, alone = (
            np.bincount(text.words, tokens)[text.words]
            for tokens in (tagged, ~tagged & worked_on, ~tagged)
        )
        worth = given / (given + 2 * np.where(given > 1, passed, alone)).clip(1)
        return np.where((done >= MOSTLY * size.clip(1))[sentence], 1, worth)
