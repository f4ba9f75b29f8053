"""What blocks of evidence say about the tokens of a corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bluejay.data.arrays import Floats, Ints, take_rows
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False)
class Hints:
    """Log odds are already weighted by trust, and are 0 where nothing is said."""

    tags: Floats
    """[token, UPOS] log odds."""
    heads: Floats | None = None
    """Log odds in the layout of `Arcs(corpus.offsets)`."""
    relations: Floats | None = None
    """[token, RELATIONS] log odds."""
    features: Floats | None = None
    """[token, width] inputs for a network that is tuned on this language. None is much above 1."""

    @classmethod
    def silent(cls, tokens: int) -> "Hints":
        return cls(np.zeros((tokens, len(UPOS)), np.float32))

    def __add__(self, other: "Hints") -> "Hints":
        return Hints(
            self.tags + other.tags,
            _join(self.heads, other.heads, np.add),
            _join(self.relations, other.relations, np.add),
            _join(self.features, other.features, lambda a, b: np.hstack([a, b])),
        )

    def take(self, offsets: Ints, sentences: Ints) -> "Hints":
        """The hints for `corpus.take(sentences)`, given the whole corpus's offsets."""
        tokens, _ = take_rows(offsets, sentences)
        return Hints(
            self.tags[tokens],
            None if self.heads is None else self.heads[take_rows(Arcs(offsets).rows, tokens)[0]],
            None if self.relations is None else self.relations[tokens],
            None if self.features is None else self.features[tokens],
        )


def _join(a: Part | None, b: Part | None, both: Callable[[Part, Part], Part]) -> Part | None:
    return b if a is None else a if b is None else both(a, b)
