"""The component for morphemes and glosses."""

from collections.abc import Set
from dataclasses import dataclass
from typing import ClassVar

from bluejay import progress
from bluejay.components.glossing.analyser import Analyser
from bluejay.components.glossing.answers import Analysed
from bluejay.components.lesson import Lesson, News
from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LABELS, LayeredText
from bluejay.data.morphemes import Alternative, with_guess
from bluejay.data.record import Record, Training
from bluejay.io.misc import unaligned


@dataclass(frozen=True, eq=False)
class Glossing:
    """A stem's headword comes with its morphemes, and is the word's guessed lemma."""

    kind: ClassVar = "glossing"
    reads: ClassVar = frozenset(["form", "translations", "lexicon"])
    writes: ClassVar = frozenset(ANALYSES)

    analyser: Analyser

    @classmethod
    def learn(cls, lesson: Lesson) -> "Glossing | None":
        with progress.stage("Learning morphemes and glosses"):
            given, sources = _given(lesson.given), lesson.sources
            analyser = Analyser.learn(given, sources.lexicon, lesson.settings.seed, sources.prior)
        return None if analyser is None else cls(analyser)

    @property
    def training(self) -> Training:
        return self.analyser.training

    def updated(self, news: News) -> "Glossing | None":
        analyser = self.analyser.updated(news)
        return Glossing(analyser) if analyser else None

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        return _with_best(text, self.analyser.analyse(_given(text)))

    def alternatives(self, text: LayeredText, most: int) -> list[tuple[Alternative, ...]]:
        """By word, the best first. A word with nothing to guess has none."""
        return self.with_alternatives(text, most)[1]

    def with_alternatives(
        self, text: LayeredText, most: int
    ) -> tuple[LayeredText, list[tuple[Alternative, ...]]]:
        """`annotate` and `alternatives` for the price of one."""
        found = self.analyser.analyse(given := _given(text), most)
        words = zip(found.alternatives, given.morphemes, ~unaligned(text), strict=True)
        return _with_best(text, found), [
            tuple(each._replace(morphemes=with_guess(own, each.morphemes)) for each in ranked)
            if fits
            else ()
            for ranked, own, fits in words
        ]

    def record(self) -> Record:
        return Record(self.kind, parts={"analyser": self.analyser.record()})

    @classmethod
    def restore(cls, record: Record) -> "Glossing":
        return cls(Analyser.restore(record.parts["analyser"]))


def _with_best(text: LayeredText, found: Analysed) -> LayeredText:
    best = [each[0] if each else Alternative((), BLANK, 0) for each in found.alternatives]
    analyses = Column.of([guess.morphemes for guess in best]).only(fits := ~unaligned(text), ())
    glosses = Column.of([guess.gloss for guess in best]).only(fits)
    return provenance.with_guessed_analyses(text, analyses, glosses, found.confidences)


def _given(text: LayeredText) -> LayeredText:
    """Guessed tags and lemmas are left out too, since they were guessed from glosses."""
    return provenance.without_word_tags(provenance.without_guesses(text, (*LABELS, *ANALYSES)))
