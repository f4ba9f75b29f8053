"""A model is a list of components, of which each fills some layers of a text."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import ClassVar, cast

from bluejay.components.breaks.component import BREAKS
from bluejay.components.features.component import FeatureGuesser
from bluejay.components.glossing.component import Glossing
from bluejay.data.layered_text import ANALYSES, LABELS, TAGS, LayeredText
from bluejay.data.lexicon import GlossMap, Lexicon
from bluejay.data.morphemes import Alternative
from bluejay.data.record import Record, Training
from bluejay.io.model_file import Saveable
from bluejay.pipeline.component import Component, Tagging, Trained


def writer(components: Sequence[Component], layer: str) -> Component | None:
    """A tagger that was put before a parser gives the tags, and leaves it the rest."""
    ranked = components if layer in Tagger.layers else reversed(components)
    return next((part for part in ranked if layer in part.writes), None)


def annotate(components: Sequence[Component], text: LayeredText, layers: Set[str]) -> LayeredText:
    for component in components:
        if wanted := {layer for layer in layers if writer(components, layer) is component}:
            text = component.annotate(text, wanted)
    return text


@dataclass(frozen=True, eq=False, repr=False)
class Model(Saveable):
    components: tuple[Component, ...]

    name: ClassVar[str]
    task: ClassVar[str]
    layers: ClassVar[frozenset[str]]
    """Those that its task fills. With "form", it may split tokens into words."""
    main_layer: ClassVar[str]

    def writer(self, layer: str) -> Component | None:
        return writer(self.components, layer)

    @property
    def training(self) -> Training:
        return cast(Trained, self.writer(self.main_layer)).training

    @property
    def curves(self) -> dict[str, Sequence[float]]:
        """The objective by iteration, for the model and for those that it is made of."""
        own = cast(Trained | None, self.writer("upos"))
        tagger = (
            {"Its tagger": own.training.curve} if own and own.training is not self.training else {}
        )
        return {"The model": self.training.curve, **tagger}

    @property
    def tagger(self) -> "Tagger | None":
        """The components that give tags, for words that come without one."""
        writers = dict.fromkeys(filter(None, map(self.writer, (BREAKS, "form", "upos"))))
        return Tagger(tuple(writers)) if self.writer("upos") else None

    @property
    def glosser(self) -> "Glosser | None":
        """The components that give morphemes and glosses, if it has such."""
        writers = filter(None, map(self.writer, (BREAKS, "morphemes")))
        return Glosser(tuple(writers)) if self.writer("morphemes") else None

    def record(self) -> Record:
        parts = {str(number): part.record() for number, part in enumerate(self.components)}
        return Record("model", {"task": self.task}, parts=parts)


class Glosser(Model):
    """A trained glosser. Pass it to `gloss` as the model, or `save` it."""

    name, task, layers, main_layer = "glosser", "gloss", frozenset(ANALYSES), "morphemes"

    def __repr__(self) -> str:
        return "<Glosser>"

    def alternatives(self, corpus: LayeredText, most: int = 10) -> list[tuple[Alternative, ...]]:
        """For each word of a `Corpus`, the ways to analyse it, the best first.

        All agree with what a person gave the word. One with nothing to guess has none.
        """
        return cast(Glossing, self.writer("morphemes")).alternatives(corpus.without_empty(), most)


class Tagger(Model):
    """A trained tagger of any kind. Pass it to `tag` as the model, or `save` it."""

    name, task, layers, main_layer = "tagger", "tag", frozenset(["form", *TAGS]), "upos"

    def __repr__(self) -> str:
        return f"<Tagger with {len(self.tags)} tags>"

    @property
    def tagging(self) -> Tagging:
        return cast(Tagging, self.writer("upos"))

    @property
    def tagger(self) -> "Tagger":
        return self

    @property
    def tags(self) -> tuple[str, ...]:
        return self.tagging.tagset.tags

    @property
    def upos(self) -> tuple[str, ...]:
        """The universal name of each tag, or X."""
        return self.tagging.tagset.upos

    @property
    def lexicon(self) -> Lexicon | None:
        return self.tagging.lexicon


class Parser(Model):
    """A trained parser of any kind. Pass it to `parse` as the model, or `save` it."""

    name, task, layers, main_layer = "parser", "parse", frozenset(["form", *LABELS]), "head"

    def __repr__(self) -> str:
        return f"<Parser{' with a tagger' if self.tagger else ''}>"

    def with_gloss_map(self, gloss_map: GlossMap) -> "Parser":
        """Its rows outrank those that the model was saved with."""
        return Parser(
            tuple(
                part.with_gloss_map(gloss_map) if isinstance(part, FeatureGuesser) else part
                for part in self.components
            )
        )

    def with_tagger(self, tagger: Tagger) -> "Parser":
        """Words are still cut as the parser learned them."""
        kept = (part for part in self.components if not part.writes <= tagger.layers)
        return Parser((*tagger.components, *kept))
