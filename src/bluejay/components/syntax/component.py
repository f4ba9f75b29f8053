"""The component for tags and trees, which one network guesses together."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bluejay.components.lesson import Lesson, News
from bluejay.components.syntax.decoding import Trees, best_tags
from bluejay.components.syntax.model import JointModel
from bluejay.components.word_types.labels import Labels
from bluejay.data import punctuation
from bluejay.data.arrays import Floats
from bluejay.data.column import Column
from bluejay.data.given_arcs import with_trees
from bluejay.data.layered_text import ARCS, TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record, Training
from bluejay.data.relations import universal
from bluejay.data.tagset import Tagset
from bluejay.data.universal_tags import UPOS
from bluejay.engine.chain_tagger import ChainTagger


@dataclass(frozen=True, eq=False)
class TagsAndTrees:
    kind: ClassVar = "tags and trees"
    reads: ClassVar = frozenset(["form", "gloss", "morphemes", "lexicon", "translations"])
    writes: ClassVar = frozenset([*TAGS, *ARCS])

    model: JointModel

    @classmethod
    def learn(cls, lesson: Lesson) -> "TagsAndTrees | ChainTagger":
        # A saved model starts sooner without the code that learns.
        from bluejay.components.syntax.learning import distill, learn_model

        learned = cls(learn_model(lesson))
        if not lesson.settings.fast:
            return learned
        uncalibrated = cls(replace(learned.model, tag_power=1.0))
        return distill(learned.model, lesson.given.text, uncalibrated.tag_posteriors(lesson.given))

    def updated(self, news: News) -> "TagsAndTrees":
        from bluejay.components.syntax.updating import updated

        return TagsAndTrees(updated(self.model, news))

    @property
    def tagset(self) -> Tagset:
        return self.model.words.tagset

    @property
    def lexicon(self) -> Lexicon | None:
        return self.model.words.lexicon

    @property
    def training(self) -> Training:
        return self.model.training

    def tag_posteriors(self, text: LayeredText) -> Floats:
        allowed = Labels(text, self.tagset).allowed
        return self.model.posteriors(text.text, allowed, self.model.evidence.hints(text))

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        labels = Labels(text, self.tagset)
        if "head" in layers:
            trees = self._trees(labels)
            posteriors, relations = trees.tags, Column(trees.relations, self.model.relations)
            text = with_trees(text, trees.heads, relations, trees.confidence)
        else:
            hints = self.model.evidence.hints(text)
            posteriors = self.model.posteriors(text.text, labels.allowed, hints)
        if layers.isdisjoint(TAGS):
            return text
        tags, _ = best_tags(posteriors, self.tagset.columns)
        confidence = posteriors[np.arange(len(tags)), tags]
        return self.tagset.tagged(text, tags, confidence, labels.allowed, self.lexicon)

    def _trees(self, labels: Labels) -> Trees:
        text, names = labels.given, self.model.relations
        known = text.deprel.map(lambda name: name if name in names else universal(name))
        hints, relations = self.model.evidence.hints(text), known.index_in(names)
        trees = self.model.trees(text.text, labels.allowed, hints, labels.heads, relations)
        if self.model.own_punctuation:
            return trees
        # The network has learned many treebanks' habits, so UD's guidelines decide instead.
        is_mark = best_tags(trees.tags, self.tagset.columns)[1] == UPOS.index("PUNCT")
        kept = punctuation.tree_words(is_mark, trees.heads, text.offsets)
        among = punctuation.heads_among(kept, trees.heads, text.offsets)
        heads = punctuation.with_punctuation(text, np.flatnonzero(kept), among)
        moved = (heads != trees.heads) & (labels.heads < 0)
        return trees._replace(
            heads=np.where(moved, heads, trees.heads),
            confidence=np.where(moved, np.nan, trees.confidence),
        )

    def record(self) -> Record:
        return self.model.record()

    @classmethod
    def restore(cls, record: Record) -> "TagsAndTrees":
        return cls(JointModel.restore(record))
