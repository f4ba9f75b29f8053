"""A person's labels as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints, row_of_each
from bluejay.data.column import Column
from bluejay.data.given_arcs import usable_heads
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import given_part
from bluejay.data.provenance import stem_tags
from bluejay.data.tagset import Tagset, narrowed
from bluejay.data.universal_tags import UPOS, as_upos

MOSTLY = 2 / 3
TRUSTED = 0.3
"""The least count of a word's given tags at which the network is tuned on them."""


def tag_names(given: LayeredText) -> Column:
    """Each token's XPOS. In a finished sentence, a blank one means that the UPOS is all."""
    finished = ~given.any_word(~given.upos.annotated) & given.any_word(given.xpos.annotated)
    plain = given.by_word(given.checked | finished) & (given.upos.index_in(UPOS) >= 0)
    return given.upos.where(plain & ~given.xpos.annotated, given.xpos)


def with_stem_tags(given: LayeredText) -> LayeredText:
    """For learning, a stem's tag stands in for that of a word which is tagged nowhere.

    It is no more than that, since an affix may derive another part of speech.
    """
    if not (stems := stem_tags(given)).annotated.any():
        return given
    words, tagged = given.text.words, given.upos.annotated | given.xpos.annotated
    tagged &= given.morphemes.test(lambda analysis: len(given_part(analysis)) != 1)
    untagged = (np.bincount(words, tagged)[words] == 0) & ~given.upos.annotated
    return replace(given, xpos=stems.where(untagged & ~given.xpos.annotated, given.xpos))


def mostly_tagged(given: LayeredText, tagged: Bools) -> Bools:
    """The tokens of the sentences that are a fair sample. Elsewhere people correct exceptions."""
    lettered = given.form.test(lambda word: any(map(str.isalnum, word)))
    sentence = row_of_each(given.offsets)
    done, size = (np.bincount(sentence, tokens) for tokens in (tagged & lettered, lettered))
    return (done >= MOSTLY * size.clip(1))[sentence]


@dataclass(frozen=True, eq=False)
class Labels:
    given: LayeredText
    tagset: Tagset
    uses: Ints | None = None
    """By word, if these sentences are only a few of a text's: how often that text has it."""

    @cached_property
    def allowed(self) -> Bools:
        """[token, tag]. Where UPOS and XPOS disagree about the tagset, UPOS counts."""
        upos, names = self.given.upos.map(as_upos), tag_names(self.given)
        implied = np.append(self.tagset.columns, -1)[self.tagset.numbers(names)]
        stated = upos.index_in(UPOS)
        return self.tagset.allowed(upos, names.only((stated < 0) | (stated == implied)))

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
        return counts

    @cached_property
    def trusted(self) -> Bools:
        """The given tags that say something of their word, and not just of an exception."""
        words = self.given.text.words
        return self.tagged & (np.bincount(words, self._worth * self.tagged)[words] >= TRUSTED)

    @cached_property
    def _worth(self) -> Floats:
        """How much a token's given tag counts.

        Outside a fair sample, it counts for less the more often its word was left alone: in the
        sentences that a person worked on, or anywhere if the word has just one given tag.
        """
        text, tagged = self.given.text, self.tagged
        worked_on = self.given.by_word(self.given.any_word(tagged))
        given, passed, alone = (
            np.bincount(text.words, tokens)[text.words]
            for tokens in (tagged, ~tagged & worked_on, ~tagged)
        )
        if self.uses is not None:
            alone = np.maximum(alone, self.uses[text.words] - given)
        worth = given / (given + 2 * np.where(given > 1, passed, alone)).clip(1)
        return np.where(mostly_tagged(self.given, tagged), 1, worth)
