"""What a block of evidence must do. A new one also takes a line in `table.BLOCKS`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record
from bluejay.evidence.hints import Hints
from bluejay.io.prior_file import PriorLike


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
