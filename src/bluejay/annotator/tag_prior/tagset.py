"""The tags that a tagger chooses among: a lexicon's own, and the UPOS tags that it leaves out."""

from dataclasses import dataclass

import numpy as np

from bluejay.annotator.feedforward import softmax
from bluejay.annotator.tag_prior.evidence import normalized
from bluejay.annotator.tag_prior.profile import Profile
from bluejay.annotator.tag_prior.regression import regress
from bluejay.data.arrays import Floats, Ints
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.engine.features import Features
from bluejay.errors import InputError
from bluejay.published.settings import MOST_TAGS
from bluejay.published.tagging.tagger import listed_tags


@dataclass(frozen=True, eq=False)
class Tagset:
    tags: tuple[str, ...]
    upos: tuple[str, ...]

    @classmethod
    def of(cls, lexicon: Lexicon | None, profile: Profile, guess: Floats) -> "Tagset":
        """A tag with no known UPOS takes the one that its words were guessed to have."""
        if lexicon is None:
            return cls(UPOS, UPOS)
        own = lexicon.tags
        if len(own) > MOST_TAGS:
            raise InputError(
                f"the lexicon has {len(own):,} different tags and the limit is {MOST_TAGS:,}: "
                "is the right column taken for the tag?"
            )
        votes = listed_tags(lexicon, profile.text.vocabulary, own).T @ guess
        votes[:, UPOS.index("X")] += 1e-6
        upos = {
            tag: lexicon.upos(tag) or UPOS[best]
            for tag, best in zip(own, votes.argmax(axis=1), strict=True)
        }
        upos |= {tag: tag for tag in UPOS if tag not in (*upos, *upos.values())}
        tags = tuple(sorted(upos))
        return cls(tags, tuple(upos[tag] for tag in tags))

    @property
    def columns(self) -> Ints:
        """The position of each tag's UPOS."""
        return np.array([UPOS.index(tag) for tag in self.upos])

    def divide(self, guess: Floats, known: Floats, profile: Profile) -> Floats:
        """Split each UPOS tag's share among its own tags, as in known words of the same groups."""
        if len(set(self.upos)) == len(self.tags):
            return normalized(guess[:, self.columns])
        features = Features.of_groups(profile.groupings)
        base, weights = regress(features, normalized(known).astype(float))
        votes = softmax(base + features.times(weights)) + 1e-9
        together = np.equal.outer(self.columns, self.columns)
        return normalized(guess[:, self.columns] * votes / (votes @ together))
