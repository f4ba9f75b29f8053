"""What a component learns from, and how many examples a name of a person's own needs."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.evidence.block import Sources
from bluejay.io.model_file import PriorLike

Memory = TypeVar("Memory")
FEWEST_WORDS = 3
"""A name is guessed for other words once it was given to so many different ones."""
FEWEST_OF_A_CLASS = 10
"""If those were picked out, and not met in finished sentences, their class needs so many."""


@dataclass(frozen=True)
class Settings:
    layers: Set[str]
    """Those that the model is wanted for. With "form", it may split tokens into words."""
    strict: bool = False
    fast: bool = False
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Lesson:
    given: LayeredText
    """With no guess of the model's own. A word that is tagged everywhere is in the lexicon."""
    sources: Sources
    settings: Settings
    annotate: Callable[[LayeredText, Set[str]], LayeredText]
    """Fills some layers by the components that come before this one."""
    memories: dict[type, Any]

    def drafted(self, sentences: Bools, layers: Set[str]) -> LayeredText:
        """Some sentences, with guesses where a person left these layers open."""
        text = self.given.take(np.flatnonzero(sentences))
        lacking = {n for n in layers if provenance.having(text, provenance.UNKNOWN, [n]).any()}
        return self.annotate(text, lacking)

    def memory(self, kind: type[Memory]) -> Memory:
        """What a component keeps from one lesson to the next."""
        return self.memories.setdefault(kind, kind())


@dataclass(frozen=True, eq=False)
class News:
    """What has changed since a lesson. An edited sentence is both removed and added."""

    added: LayeredText
    """The latest last."""
    removed: LayeredText
    rehearsed: LayeredText
    """A few labelled sentences of the lesson, so that the new ones do not crowd them out."""
    lexicon: Lexicon
    settings: Settings
    prior: "PriorLike | None"
