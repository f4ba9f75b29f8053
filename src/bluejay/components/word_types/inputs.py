"""What the iterations read of each word: its traits, and its relatives' traits or last guesses."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bluejay.components.word_types.clauses import clause_traits
from bluejay.components.word_types.known_tags import KnownTags
from bluejay.components.word_types.profile import RELATIVES, Profile
from bluejay.components.word_types.shapes import TRAITS
from bluejay.data.arrays import Floats
from bluejay.nn.input_blocks import InputBlocks, side_by_side

KNOWN_WEIGHT = 4
"""In a pool, a word whose tag is known counts as so many more words."""


@dataclass(frozen=True, eq=False)
class Seen:
    """All that an iteration's inputs are computed from."""

    profile: Profile
    evidence: KnownTags
    guess: Floats
    """The last iteration's, [word, UPOS]. The first iteration does not read it."""

    @cached_property
    def shares(self) -> Floats:
        return self.evidence.revise(self.guess)

    @cached_property
    def votes(self) -> Floats:
        known = self.evidence.known
        weight = 1 + KNOWN_WEIGHT * known
        return np.hstack([weight * self.shares, weight * known, weight, np.ones_like(weight)])


def _trait(name: str, seen: Seen) -> Floats:
    return seen.profile.traits[name]


def _traits_of_relatives(name: str, seen: Seen) -> Floats:
    return seen.profile.relatives[name](side_by_side(seen.profile.traits))


def _tags_of_relatives(name: str, seen: Seen) -> Floats:
    """Their weighted mean tags, and the share of them that is known."""
    total = seen.profile.relatives[name](seen.votes).clip(0)
    return np.sqrt(total[:, :-2] * (total[:, -1:] / (total[:, -2:-1] + np.float32(1e-4))))


def _tags_of_neighbors(seen: Seen) -> Floats:
    return np.sqrt(np.hstack([pool(seen.shares) for pool in seen.profile.neighbors]))


BLOCKS = InputBlocks[Seen](
    {
        **{f"{name} v1": partial(_trait, name) for name in TRAITS},
        **{f"traits by {name} v1": partial(_traits_of_relatives, name) for name in RELATIVES},
        **{f"tags by {name} v1": partial(_tags_of_relatives, name) for name in RELATIVES},
        "clauses v1": lambda seen: clause_traits(seen.profile),
        "listed parts v1": lambda seen: seen.evidence.inside,
        "last guess v1": lambda seen: np.sqrt(seen.guess),
        "tags of neighbors v1": _tags_of_neighbors,
    }
)
FIRST_ITERATION = (
    *(f"{name} v1" for name in TRAITS),
    "clauses v1",
    *(f"traits by {name} v1" for name in ("class 0", "class 2", "suffix 2", "nearest")),
)
# Later iterations see few of the word's own traits, so that they rely on its relatives.
LATER_ITERATIONS = (
    *("shape v1", "frequency v1", "length v1"),
    *("listed parts v1", "last guess v1", "tags of neighbors v1"),
    *(f"tags by {name} v1" for name in RELATIVES),
)
