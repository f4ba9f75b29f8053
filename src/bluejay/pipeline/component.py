"""What a component must do. A new one is a folder in `components`, and a line in `COMPONENTS`."""

from collections.abc import Set
from typing import ClassVar, Protocol

from bluejay.components.features.component import FeatureGuesser
from bluejay.components.glossing.component import Glossing
from bluejay.components.lemmas.lemmatizer import Lemmatizer
from bluejay.components.lesson import Lesson
from bluejay.components.multiword.splitter import Splitter
from bluejay.components.syntax.component import TagsAndTrees
from bluejay.data.arrays import Floats
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record, Training
from bluejay.data.tagset import Tagset


class Component(Protocol):
    kind: ClassVar[str]
    """That of its record."""
    reads: ClassVar[frozenset[str]]
    """Layers, "lexicon" and "translations". It also learns from a person's cells in `writes`."""
    writes: ClassVar[frozenset[str]]

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        """Guess the open cells of these layers, which are among those that it writes.

        Each cell that is filled is a person's, or the guess of a component that comes before.
        """

    def record(self) -> Record: ...

    @classmethod
    def restore(cls, record: Record) -> "Component": ...


class Learnable(Component, Protocol):
    @classmethod
    def learn(cls, lesson: Lesson) -> Component | None:
        """None if there is nothing to learn from."""


class Trained(Component, Protocol):
    """One that writes tags, heads or morphemes."""

    @property
    def training(self) -> Training: ...


class Tagging(Trained, Protocol):
    """One that writes tags."""

    @property
    def tagset(self) -> Tagset: ...

    @property
    def lexicon(self) -> Lexicon | None: ...

    def tag_posteriors(self, text: LayeredText) -> Floats:
        """[word, tag], up to a factor for each word."""


COMPONENTS: tuple[type[Learnable], ...] = (
    Splitter, Glossing, TagsAndTrees, Lemmatizer, FeatureGuesser,
)  # fmt: skip
"""What a `Learner` learns, in the order in which it runs."""
