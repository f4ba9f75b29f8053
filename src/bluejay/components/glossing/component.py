"""The component for morphemes and glosses."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import ClassVar

from bluejay import progress
from bluejay.components.glossing.analyser import Analyser
from bluejay.components.glossing.analyses import letters_of
from bluejay.components.glossing.answers import Analysed
from bluejay.components.glossing.examples import Examples
from bluejay.components.glossing.meanings import LastMeanings
from bluejay.components.glossing.raw.blending import WEIGHED, blended, say_of_raw
from bluejay.components.glossing.raw.cutter import Cutter, LastCutter
from bluejay.components.lesson import Lesson, News
from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LABELS, LayeredText
from bluejay.data.likely_meanings import LikelyMeanings, meanings_from_json
from bluejay.data.morphemes import Alternative, with_guess
from bluejay.data.notes import acceptable
from bluejay.data.record import Record, Training
from bluejay.io.misc import unaligned


@dataclass(frozen=True, eq=False)
class Glossing:
    """A stem's headword comes with its morphemes, and is the word's guessed lemma."""

    kind: ClassVar = "glossing"
    reads: ClassVar = frozenset(["form", "translations", "lexicon"])
    writes: ClassVar = frozenset(ANALYSES)

    analyser: Analyser | None
    """None until something is analysed or listed."""
    cutter: Cutter | None = None
    """None once so much is that the raw words have no say."""
    meanings: LikelyMeanings = field(default_factory=dict)
    """For the stems that the cutter finds, by the words' letters."""

    @classmethod
    def learn(cls, lesson: Lesson) -> "Glossing | None":
        with progress.stage("Learning morphemes and glosses"):
            given, sources = _given(lesson.given), lesson.sources
            analyser = Analyser.learn(given, sources.lexicon, lesson.settings.seed, sources.prior)
            examples, cutter = cls(analyser)._examples, None
            letters = given.form.compact().map(letters_of)
            if say_of_raw(letters.values, examples):
                pieces = examples.pieces if examples else {}
                words = acceptable(given).text.compact()
                cutter = lesson.memory(LastCutter).learn(words, pieces, lesson.settings.seed)
            meanings = lesson.memory(LastMeanings).of(given, letters) if cutter else {}
        return cls(analyser, cutter, meanings) if analyser or cutter else None

    @property
    def _examples(self) -> Examples | None:
        return self.analyser.knowledge.inventory.examples if self.analyser else None

    @property
    def training(self) -> Training:
        if self.analyser:
            return self.analyser.training
        return Training(curve=self.cutter.segmenter.curve if self.cutter else ())

    def _analyse(self, given: LayeredText, most: int) -> Analysed:
        found = Analysed([()] * len(given.form))
        if self.analyser:
            found = self.analyser.analyse(given, max(most, WEIGHED) if self.cutter else most)
        if not self.cutter:
            return found
        return blended(given, found, self.cutter, self._examples, self.meanings, most)

    def updated(self, news: News) -> "Glossing | None":
        analyser = self.analyser.updated(news) if self.analyser else None
        if not self.analyser and len(news.added):  # the first analyses, so there is little to learn
            given, seed = _given(news.added), news.settings.seed
            analyser = Analyser.learn(given, news.lexicon, seed, news.prior)
        return Glossing(analyser, self.cutter, self.meanings) if analyser or self.cutter else None

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        return _with_best(text, self._analyse(_given(text), 1))

    def alternatives(self, text: LayeredText, most: int) -> list[tuple[Alternative, ...]]:
        """By word, the best first. A word with nothing to guess has none."""
        return self.with_alternatives(text, most)[1]

    def with_alternatives(
        self, text: LayeredText, most: int
    ) -> tuple[LayeredText, list[tuple[Alternative, ...]]]:
        """`annotate` and `alternatives` for the price of one."""
        found = self._analyse(given := _given(text), most)
        words = zip(found.answers, given.morphemes, ~unaligned(text), strict=True)
        return _with_best(text, found), [
            tuple(
                each._replace(morphemes=with_guess(own, each.morphemes))
                for each, _, _ in ranked[:most]
            )
            if fits
            else ()
            for ranked, own, fits in words
        ]

    def record(self) -> Record:
        parts = {"analyser": self.analyser, "cutter": self.cutter}
        fields = {"meanings": self.meanings} if self.meanings else {}
        return Record(self.kind, fields, parts={name: p.record() for name, p in parts.items() if p})

    @classmethod
    def restore(cls, record: Record) -> "Glossing":
        parts = record.parts
        cutter = Cutter.restore(parts["cutter"]) if "cutter" in parts else None
        has_analyser = "analyser" in parts or not cutter
        analyser = Analyser.restore(parts["analyser"]) if has_analyser else None
        return cls(analyser, cutter, meanings_from_json(record.fields.get("meanings", {})))


def _with_best(text: LayeredText, found: Analysed) -> LayeredText:
    best = [each[0].alternative if each else Alternative((), BLANK, 0) for each in found.answers]
    analyses = Column.of([guess.morphemes for guess in best]).only(fits := ~unaligned(text), ())
    glosses = Column.of([guess.gloss for guess in best]).only(fits)
    return provenance.with_guessed_analyses(text, analyses, glosses, found.confidences)


def _given(text: LayeredText) -> LayeredText:
    """Guessed tags and lemmas are left out too, since they were guessed from glosses."""
    return provenance.without_word_tags(provenance.without_guesses(text, (*LABELS, *ANALYSES)))
