"""`Morphology`: the lemmatizer and the feature classifier, each only if it had examples."""

from dataclasses import dataclass

import numpy as np

from bluejay.annotator.morphology.feats import FeatureClassifier
from bluejay.annotator.morphology.lemmas import Lemmatizer
from bluejay.annotator.morphology.words import Words, finished
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints, any_in_row, row_of_each
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.io.model_file import Record


@dataclass(frozen=True, eq=False)
class Morphology:
    lemmatizer: Lemmatizer | None
    classifier: FeatureClassifier | None

    @classmethod
    def learn(
        cls,
        corpus: Corpus,
        checked: Bools,
        tags: Floats,
        lexicon: Lexicon | None = None,
        seed: int = 0,
    ) -> "Morphology | None":
        """Learn from a whole text that has only a person's labels. None if it has no examples.

        `checked` says by sentence whether its blanks are meant, and `tags` is [word, UPOS].
        """
        has_feats = corpus.feats.annotated.any()
        if not (has_feats or corpus.lemma.annotated.any()):
            return None
        words = Words.of(corpus, tags)
        lemmatizer = Lemmatizer.learn(words, corpus.lemma, lexicon)
        if not has_feats:
            return cls(lemmatizer, None)
        examples = _examples_of_features(corpus, checked, words.tags)
        lemmas = lemmatizer.predict(words, examples) if lemmatizer else None
        return cls(lemmatizer, FeatureClassifier.learn(words, lemmas, corpus.feats, examples, seed))

    def predict(self, corpus: Corpus, tags: Floats) -> dict[str, Column]:
        """A guess for every word, under "lemma" and "feats". Only forms and glosses are read."""
        words, columns = Words.of(corpus, tags), {}
        if self.lemmatizer:
            columns["lemma"] = self.lemmatizer.predict(words, np.arange(len(tags)))
        if self.classifier:
            columns["feats"] = self.classifier.predict(words, columns.get("lemma"))
        return columns

    def record(self) -> Record:
        parts = {"lemma": self.lemmatizer, "feats": self.classifier}
        return Record("morphology", parts={k: part.record() for k, part in parts.items() if part})

    @classmethod
    def restore(cls, record: Record) -> "Morphology":
        lemma, feats = record.parts.get("lemma"), record.parts.get("feats")
        return cls(
            Lemmatizer.restore(lemma) if lemma else None,
            FeatureClassifier.restore(feats) if feats else None,
        )


def _examples_of_features(corpus: Corpus, checked: Bools, tags: Ints) -> Ints:
    """The words whose FEATS is filled, was emptied, or is blank in a finished sentence.

    People often add features to only some of the sentences that they have tagged. So a sentence
    with under half the features that its tags call for is taken to be unfinished, unless it is
    checked and has some.
    """
    sentence, filled = row_of_each(corpus.offsets), corpus.feats.annotated
    done = finished(corpus, checked)
    begun = any_in_row(filled, corpus.offsets)
    # Sentences with one filled cell would make it seem usual to have no more.
    found = np.bincount(sentence, filled)
    telling = (done & (found >= min(2, found[done].max(initial=0))) & begun)[sentence]
    rates = np.bincount(tags, filled & telling) / np.bincount(tags, telling).clip(1)
    expected = np.bincount(sentence, rates[tags])
    complete = (done & telling.any() & (2 * found + 1 > expected)) | (checked & begun)
    emptied = (provenance.status(corpus)["feats"] == provenance.GIVEN) & ~checked[sentence]
    return np.flatnonzero(filled | emptied | complete[sentence])
