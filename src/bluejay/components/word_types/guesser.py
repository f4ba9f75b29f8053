"""P(tag | word type): the prior's guess for each word of a text, with all that is known of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bluejay.components.word_types.known_tags import KnownTags, final_shares
from bluejay.components.word_types.own_tags import choose_tagset, divide
from bluejay.components.word_types.profile import Profile
from bluejay.components.word_types.tag_prior import TagPrior
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagset import Tagset
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS, as_upos


class TypeTags(NamedTuple):
    shares: Floats
    """[word, tag]. 0 forbids the pair."""
    known: Floats
    """[word, 1]: whether it is listed, or has a given tag somewhere."""


@dataclass(frozen=True, eq=False)
class WordGuesser:
    """It guesses again quickly for other given tags."""

    text: Text
    profile: Profile
    prior: TagPrior
    first: Floats
    """The prior's first prediction."""
    lexicon: Lexicon | None
    strict: bool
    hinted: Floats | None = None
    """[word, UPOS] log odds."""
    tagset: Tagset = Tagset()  # noqa: RUF009
    permitted: Bools | None = None
    """[word of the profile, tag]. `with_own_tags` sets both."""

    def with_own_tags(self, labelled: LayeredText) -> "WordGuesser":
        """Over the lexicon's tags and those that a person gave in the text."""

        def guess(tagset: Tagset) -> Floats:
            evidence = replace(self, tagset=tagset)._by_upos
            stated = labelled.upos.map(as_upos).index_in(UPOS)
            given = np.zeros_like(evidence.given)
            np.add.at(given, (self.profile.text.words[stated >= 0], stated[stated >= 0]), 1)
            evidence = replace(evidence, given=given)
            return evidence.revise(self.prior.guess(self.profile, evidence, self.first))

        tagset, permitted = choose_tagset(self.profile, self.lexicon, labelled, guess)
        return replace(self, tagset=tagset, permitted=permitted)

    def type_tags(
        self, counts: Floats, member: int | None = None, without: Ints | None = None
    ) -> TypeTags:
        """From the counts of given tags by token, with the whole prior or one of its members.

        The tokens in `without` do not count.
        """
        profile, tagset, permitted = self.profile, self.tagset, self.permitted
        assert permitted is not None
        given = np.zeros((len(profile.text.vocabulary), len(tagset.tags)))
        tokens = np.flatnonzero(counts.any(axis=1))
        tokens = tokens if without is None else np.setdiff1d(tokens, without)
        np.add.at(given, profile.text.words[tokens], counts[tokens])
        evidence = replace(self._by_upos, given=tagset.merge(given).astype(np.float32))
        prior = self.prior if member is None else self.prior.member(member)
        guess = evidence.with_hints(prior.guess(profile, evidence, self.first))

        evidence = replace(self._by_tag, given=given[profile.rows].astype(np.float32))
        known = np.zeros(given.shape, np.float32)
        known[profile.rows] = evidence.listed + evidence.given
        guess = divide(tagset, guess, known, permitted, profile)[profile.rows]
        return TypeTags(
            final_shares(guess, evidence, self.strict, permitted[profile.rows]), evidence.known
        )

    @cached_property
    def _by_upos(self) -> KnownTags:
        """For the profile's words."""
        columns = dict(zip(self.tagset.tags, self.tagset.columns.tolist(), strict=True))
        evidence = KnownTags.of(self.profile.text.vocabulary, self.lexicon, columns, len(UPOS))
        if self.hinted is None:
            return evidence
        hinted = np.zeros_like(evidence.listed)
        rarest_first = np.argsort(self.text.counts, kind="stable")
        hinted[self.profile.rows[rarest_first]] = self.hinted[rarest_first]
        return replace(evidence, hinted=hinted)

    @cached_property
    def _by_tag(self) -> KnownTags:
        return KnownTags.by_name(self.text.vocabulary, self.lexicon, self.tagset.tags)
