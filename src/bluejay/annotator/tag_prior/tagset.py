"""The tags that a tagger chooses among: a person's own, and the UPOS tags that they leave out."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bluejay.annotator.feedforward import softmax
from bluejay.annotator.given_tags import as_xpos
from bluejay.annotator.tag_prior.known_tags import KnownTags, normalized
from bluejay.annotator.tag_prior.regression import regress
from bluejay.data.arrays import Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.engine.features import Features
from bluejay.errors import InputError
from bluejay.io.lexicons.tag_names import guess_tag_map
from bluejay.published.settings import MOST_TAGS
from bluejay.published.tagging.tagger import listed_tags

if TYPE_CHECKING:  # a saved model starts sooner without the code that learns
    from bluejay.annotator.tag_prior.profile import Profile

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tagset:
    tags: tuple[str, ...] = UPOS
    upos: tuple[str, ...] = UPOS

    @classmethod
    def of(cls, own: Mapping[str, str]) -> "Tagset":
        """From own tags and their UPOS."""
        upos = {**own, **{tag: tag for tag in UPOS if tag not in (*own, *own.values())}}
        tags = tuple(sorted(upos))
        return cls(tags, tuple(upos[tag] for tag in tags))

    @cached_property
    def columns(self) -> Ints:
        """The position of each tag's UPOS."""
        return np.array([UPOS.index(tag) for tag in self.upos])

    def merge(self, table: Floats) -> Floats:
        """From [row, tag] to the sums by [row, UPOS]."""
        if self.upos == UPOS:
            return table
        return table @ np.eye(len(UPOS), dtype=table.dtype)[self.columns]

    def evidence(self, words: Sequence[str], lexicon: Lexicon | None) -> KnownTags:
        columns = {tag: column for column, tag in enumerate(self.tags)}
        return KnownTags.of(words, lexicon, columns, len(columns))

    def divide(self, guess: Floats, known: Floats, profile: "Profile") -> Floats:
        """Split each UPOS tag's share among its own tags, as in known words of the same groups."""
        if len(set(self.upos)) == len(self.tags):
            return normalized(guess[:, self.columns])
        features = Features.of_groups(profile.groupings)
        base, weights = regress(features, normalized(known).astype(float))
        votes = softmax(base + features.times(weights)) + 1e-9
        return normalized(guess[:, self.columns] * votes / self.merge(votes)[:, self.columns])


UNIVERSAL = Tagset()


def choose_tagset(
    profile: "Profile",
    lexicon: Lexicon | None,
    own: Column,
    upos: Column,
    guess: Callable[[Tagset], Floats],
) -> Tagset:
    """Give a UPOS to each tag of the lexicon, and to each that the tokens have in `own`.

    It is the lexicon's, or the commonest that was given beside it, or what its name says, or else
    what its words seem to be in `guess`, which is [word of the profile, UPOS].
    """
    listed = lexicon.tags if lexicon else ()
    if len(listed) > MOST_TAGS:
        raise InputError(
            f"the lexicon has {len(listed):,} different tags and the limit is {MOST_TAGS:,}: "
            "is the right column taken for the tag?"
        )
    given = sorted(set(own.compact().values) - {BLANK, *UPOS, *map(as_xpos, listed)})
    if len(listed) + len(given) > MOST_TAGS:
        log.warning("XPOS has over %s different tags; they guide nothing", f"{MOST_TAGS:,}")
        given = []
    known = guess_tag_map(given)
    both = own.annotated & (upos.index_in(UPOS) >= 0)
    pairs = Counter(zip(own.take(both), upos.take(both), strict=True))
    known |= {name: tag for (name, tag), _ in reversed(pairs.most_common()) if name in given}
    if lexicon:
        known |= {name: tag for name in (*listed, *given) if (tag := lexicon.upos(name))}
    if unknown := [name for name in (*listed, *given) if name not in known]:
        members = np.zeros((len(profile.text.vocabulary), len(unknown)), bool)
        if lexicon:
            members = listed_tags(lexicon, profile.text.vocabulary, unknown)
        columns = own.index_in(unknown)
        members[profile.text.words[columns >= 0], columns[columns >= 0]] = True
        votes = members.T @ guess(Tagset.of(known))
        votes[:, UPOS.index("X")] += 1e-6
        known |= {name: UPOS[at] for name, at in zip(unknown, votes.argmax(axis=1), strict=True)}
        taken = ", ".join(f"{name} = {known[name]}" for name in unknown)
        log.info("Judging by their words, taking %s (--tag-map overrides this)", taken)
    return Tagset.of(known)
