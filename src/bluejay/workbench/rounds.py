"""What the server and its two workers tell each other about a round of learning."""

from typing import NamedTuple

from bluejay.data.arrays import Ints
from bluejay.workbench.draft import Draft


class State(NamedTuple):
    """What a round learns from. Versions never change, so their ids are enough."""

    ids: Ints
    trees: bool
    lexicon: int = 0
    """A number that changes whenever the project's lexicon does."""
    asked: int = 0


class Learned(NamedTuple):
    """What a whole round has learned so far, for quick rounds to start from."""

    model: bytes
    """Only a `QuickWorker` opens it."""
    has_glosser: bool
    draft: Draft | None = None
