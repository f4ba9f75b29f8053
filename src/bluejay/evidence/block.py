"""What a block of evidence must do, and the hints that it gives about a corpus's tokens.

A new block also takes a line in `table.BLOCKS`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

import numpy as np

from bluejay.data.arrays import Floats, Ints, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.io.model_file import PriorLike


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


def _join(a: Floats | None, b: Floats | None, both: Callable[..., Floats]) -> Floats | None:
    return b if a is None else a if b is None else both(a, b)


@dataclass(frozen=True)
class Sources:
    """What the user gave besides the corpus."""

    lexicon: Lexicon | None = None
    encoder: str | None = None
    """A name on the model hub, or a folder."""
    prior: "PriorLike | None" = None


class Block(Protocol):
    name: ClassVar[str]
    """Also that of its part of a prior, and of its shipped file."""
    version: ClassVar[int]

    @classmethod
    def fit(
        cls, treebanks: Mapping[str, LayeredText], sources: Sources, seed: int
    ) -> Record | None:
        """Its part of a prior, or None if there is nothing here to learn from."""

    @classmethod
    def adapt(cls, corpus: LayeredText, sources: Sources) -> Self | None:
        """Judge how far to trust it on this corpus, and log that. None if it has nothing to say."""

    def hints(self, corpus: LayeredText) -> Hints:
        """For any corpus of the language that it was adapted to."""

    def record(self) -> Record: ...

    @classmethod
    def restore(cls, record: Record) -> Self: ...
