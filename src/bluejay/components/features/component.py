"""The component for FEATS."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bluejay import progress
from bluejay.components.features.classifier import FeatureClassifier
from bluejay.components.lesson import Lesson
from bluejay.components.morphology.words import TaggedWords, finished
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import GlossMap
from bluejay.data.record import Record
from bluejay.evidence.glosses.glossary import Glossary


@dataclass(frozen=True, eq=False)
class FeatureGuesser:
    kind: ClassVar = "features"
    reads: ClassVar = frozenset(["form", "lemma", "upos", "gloss", "morphemes", "lexicon"])
    writes: ClassVar = frozenset(["feats"])

    classifier: FeatureClassifier | None
    glossary: Glossary | None
    """It speaks only for the words that a person's examples say nothing about."""

    @classmethod
    def learn(cls, lesson: Lesson) -> "FeatureGuesser | None":
        given, classifier = lesson.given, None
        if given.feats.annotated.any():
            worked_on = finished(given) | given.any_word(
                given.feats.annotated | given.featureless.array(bool)
            )
            text = lesson.drafted(worked_on, {"upos", "lemma"})
            words, own = TaggedWords.of(text), given.take(np.flatnonzero(worked_on))
            complete = own.by_word(_complete(own, words.tags))
            examples = np.flatnonzero(own.feats.annotated | own.featureless.array(bool) | complete)
            with progress.stage("Learning features"):
                classifier = FeatureClassifier.learn(
                    words,
                    _lemmas(text),
                    own.feats,
                    examples,
                    complete[examples],
                    lesson.settings.seed,
                )
        glossary = Glossary.of(given, lesson.sources)
        return cls(classifier, glossary) if classifier or glossary else None

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        feats = self.glossary.feats(text) if self.glossary else Column.filled(len(text.form))
        if self.classifier:
            feats = self.classifier.predict(TaggedWords.of(text), _lemmas(text), feats)
        return provenance.with_guesses(text, {"feats": feats})

    def with_gloss_map(self, gloss_map: GlossMap) -> "FeatureGuesser":
        if (glossary := self.glossary) is None:
            return self
        usual = replace(glossary.usual, gloss_map={**glossary.usual.gloss_map, **gloss_map})
        return replace(self, glossary=replace(glossary, usual=usual))

    def record(self) -> Record:
        parts = {"classifier": self.classifier, "glossary": self.glossary}
        return Record(self.kind, parts={name: p.record() for name, p in parts.items() if p})

    @classmethod
    def restore(cls, record: Record) -> "FeatureGuesser":
        classifier, glossary = record.parts.get("classifier"), record.parts.get("glossary")
        return cls(
            FeatureClassifier.restore(classifier) if classifier else None,
            Glossary.restore(glossary) if glossary else None,
        )


def _lemmas(text: LayeredText) -> Column | None:
    return text.lemma if text.lemma.annotated.any() else None


def _complete(given: LayeredText, tags: Ints) -> Bools:
    """The sentences in which a blank means that a word has no features.

    People often add features to only some of the sentences that they have tagged. So a sentence
    with under half the features that its tags call for is taken to be unfinished, unless it is
    checked and has some.
    """
    sentence, filled, done = row_of_each(given.offsets), given.feats.annotated, finished(given)
    begun = given.any_word(filled)
    # Sentences with one filled cell would make it seem usual to have no more.
    found = np.bincount(sentence, filled)
    telling = (done & (found >= min(2, found[done].max(initial=0))) & begun)[sentence]
    rates = np.bincount(tags, filled & telling) / np.bincount(tags, telling).clip(1)
    expected = np.bincount(sentence, rates[tags])
    return (done & telling.any() & (2 * found + 1 > expected)) | (given.checked & begun)
