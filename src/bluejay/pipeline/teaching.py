"""Learning a list of components, and later only those that an edit has made stale."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from bluejay.components.lesson import Lesson, Settings
from bluejay.data import provenance
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.evidence.block import Sources
from bluejay.pipeline.component import COMPONENTS, Component, Learnable
from bluejay.pipeline.model import annotate

Meanwhile: TypeAlias = Callable[[tuple[Component, ...]], None]
"""It is given the components so far, as soon as each is learned."""


@dataclass
class Teacher:
    settings: Settings
    _learned: dict[str, tuple[Lesson, Component | None]] = field(default_factory=dict)
    _memories: dict[type, Any] = field(default_factory=dict)

    def teach(
        self, given: LayeredText, sources: Sources, meanwhile: Meanwhile | None = None
    ) -> tuple[list[Component], set[str]]:
        """The components, and the layers whose guesses may have changed since the last call."""
        components, stale = list[Component](), set[str]()
        for kind in self._kinds:
            before = partial(annotate, tuple(components))
            lesson = Lesson(given, sources, self.settings, before, self._memories)
            last, old = self._learned.get(kind.kind, (None, None))
            component = old
            if (
                last is None
                or kind.reads & stale
                or _differ(last, lesson, kind.reads | kind.writes)
            ):
                component = kind.learn(lesson)
            self._learned[kind.kind] = lesson, component
            if component is not old:
                stale |= kind.writes
            if component is not None:
                components.append(component)
                if meanwhile:
                    meanwhile(tuple(components))
                given = annotate([component], given, {"form"})
                if (
                    kind is not self._kinds[-1]
                ):  # tags and features are learned from guessed glosses
                    given = annotate([component], given, {*ANALYSES})
        return components, stale

    @property
    def _kinds(self) -> list[type[Learnable]]:
        return [kind for kind in COMPONENTS if kind.writes & self.settings.layers]

    def affected(self, layers: Set[str]) -> set[str]:
        """These layers, those that are guessed with them, and those that are guessed from them."""
        found = set(layers)
        for kind in self._kinds:
            if (kind.reads | kind.writes) & found:
                found |= kind.writes
        return found


def _differ(old: Lesson, new: Lesson, inputs: Set[str]) -> bool:
    if "lexicon" in inputs and old.sources.lexicon != new.sources.lexicon:
        return True
    a, b = old.given, new.given
    if not np.array_equal(a.offsets, b.offsets) or not np.array_equal(a.checked, b.checked):
        return True
    if "form" in inputs and [h.tokens for h in a.headers] != [h.tokens for h in b.headers]:
        return True
    if "translations" in inputs and any(
        one.translations != other.translations
        for one, other in zip(a.headers, b.headers, strict=True)
    ):
        return True
    return not all(
        a.layer(name).equals(b.layer(name)).all()
        and np.array_equal(provenance.status(a, name), provenance.status(b, name))
        for name in inputs - {"lexicon", "translations"}
    )
