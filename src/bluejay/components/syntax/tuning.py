"""Tuning the network on the sentences in which a person gave labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from bluejay.components.syntax.decoding import crossing_share
from bluejay.components.syntax.descent import Descent, descend
from bluejay.components.syntax.inputs import FeatureIndex
from bluejay.components.syntax.model import JointModel, rounded
from bluejay.components.syntax.statistics import CorpusStatistics
from bluejay.components.word_types.contrastive import Chain
from bluejay.components.word_types.guesser import WordGuesser
from bluejay.components.word_types.known_words import KnownWords
from bluejay.components.word_types.labels import Labels
from bluejay.data.arrays import Bools, Floats, Ints, first_rows, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.relations import RELATIONS, universal_columns
from bluejay.engine.arcs import heads_in_pieces
from bluejay.evidence.block import Hints
from bluejay.nn.examples import Examples, shuffled_batches
from bluejay.threads import map_threads

DESCENT = Descent(
    2000, rate=2e-3, decay=0.0, dropout=0.3, input_dropout=0.1, speeds={"embeddings": 8}
)
BATCH_WORDS, FEATURE_DROPOUT = 128, 0.25
STEPS_SCALE, STEPS_POWER = 0.9, 0.83
FOLDS = 4
FEWEST_LABELS, FEWEST_MARKS, MOST_WORDS = 5, 10, 100_000
GROWTH = 1.4
"""Tuning goes on from where it was until the labels have grown so much, and then starts anew."""
WARM_STEPS, WARM_RATE = 12, 0.4
TAG_POWER, HEAD_POWER = 0.47, 0.33


@dataclass(frozen=True, eq=False)
class LabelledSentences:
    labels: Labels
    sentences: Ints
    size: int
    """Their words with a label to learn from."""

    @classmethod
    def of(cls, labels: Labels, trees: bool, seed: int) -> "LabelledSentences | None":
        """None if there is too little, or if a parser would only learn tags that are all given."""
        text, attached = labels.given.text, labels.heads >= 0
        useful = attached if trees and labels.tagged.all() else attached | labels.trusted
        arcs, sizes = (np.bincount(row_of_each(text.offsets), at) for at in (attached, useful))
        chosen = np.random.default_rng(seed).permutation(np.flatnonzero(sizes))
        chosen = chosen[np.argsort(arcs[chosen] == 0, kind="stable")]
        chosen = first_rows(chosen, text.lengths, MOST_WORDS)
        size = int(sizes[chosen].sum())
        return cls(labels, chosen, size) if size >= FEWEST_LABELS else None

    @property
    def steps(self) -> int:
        return min(int(STEPS_SCALE * self.size**STEPS_POWER), DESCENT.steps)

    @cached_property
    def summaries(self) -> list[int]:
        """A number for each sentence that changes with its labels."""
        labels, offsets = self.labels, self.labels.given.offsets
        spans = (slice(offsets[at], offsets[at + 1]) for at in self.sentences.tolist())
        columns = labels.given.upos, labels.given.xpos, labels.given.head, labels.given.deprel
        return [hash((at.start, *(tuple(column[at]) for column in columns))) for at in spans]


@dataclass(frozen=True, eq=False)
class Tuned:
    tagger: JointModel
    chain: Chain
    learned: frozenset[int]
    filled: Bools
    first_size: int
    """Of the labels when tuning last started anew."""

    def can_go_on(self, labelled: LabelledSentences) -> bool:
        """Not if a label was withdrawn, since nothing would make the network forget it."""
        if (self.filled & ~labelled.labels.filled).any():
            return False
        return self.first_size / GROWTH < labelled.size < self.first_size * GROWTH


@dataclass(frozen=True, eq=False)
class Tuner:
    untuned: JointModel
    statistics: CorpusStatistics
    guesser: WordGuesser
    chain: Chain
    labelled: LabelledSentences

    def tune(self, earlier: Tuned | None, seed: int) -> Tuned:
        labelled, labels = self.labelled, self.labelled.labels
        tagger = self._reader.extended(labelled.sentences)
        summaries, descent = labelled.summaries, replace(DESCENT, steps=labelled.steps)
        chances: Floats = np.ones(len(summaries))
        if earlier:
            _copy_weights(earlier.tagger, tagger)
            new = ~np.isin(summaries, list(earlier.learned))
            steps = WARM_STEPS * bool(new.any()) + int(labelled.steps * new.mean())
            descent = replace(descent, steps=steps, rate=WARM_RATE * descent.rate)
            # The new sentences come often, among enough old ones that nothing is forgotten.
            chances = np.where(new, 1, min(1, max(20, 3 * new.sum()) / len(new)))
        if descent.steps:
            examples, chances = self._examples(tagger, chances, 2 if earlier else FOLDS)
            random = np.random.default_rng([seed, labelled.size])
            batches = _batches(examples, chances, random)
            descend(tagger.network, batches, descent, random, "Learning from your labels")
        crossing = crossing_share(labels.heads, labels.given.offsets)
        marks = (labels.heads >= 0) & labels.given.upos.test("PUNCT".__eq__)
        margin = float(-np.log(crossing) / 2) if crossing else np.inf
        tagger = replace(
            tagger,
            network=rounded(tagger.network),
            margin=margin,
            own_punctuation=bool(marks.sum() >= FEWEST_MARKS),
            tag_power=TAG_POWER,
            head_power=HEAD_POWER,
        )
        first_size = earlier.first_size if earlier else labelled.size
        return Tuned(tagger, self.chain, frozenset(summaries), labels.filled, first_size)

    @property
    def _reader(self) -> "LessonReader":
        return LessonReader(self.untuned, self.labelled.labels, self.statistics.hints)

    def _examples(self, tagger: JointModel, chances: Floats, folds: int) -> tuple[Examples, Floats]:
        """Each sentence with its tags hidden, and if other sentences come with tags, shown too."""
        labels = self.labelled.labels
        sentences = self.labelled.sentences
        text = self.statistics.text

        def hidden(fold: int) -> tuple[Examples, Floats]:
            # Word types are tagged without the fold's tags, or the network would learn to copy.
            tokens, _ = take_rows(text.offsets, sentences[fold::folds])
            type_tags = self.guesser.type_tags(labels.counts, fold, without=tokens)
            reader = replace(tagger, words=KnownWords.of(self.guesser, type_tags, self.chain))
            return self._reader.read(reader, sentences[fold::folds], chances[fold::folds], False)

        parts = map_threads(hidden, range(min(folds, len(sentences))))
        headless = labels.heads < 0
        shown = (headless & labels.tagged).sum() / headless.sum() if headless.any() else 0.2
        if shown > 0.1 and not headless.all():
            parts = [(examples, weights * max(1 - shown, 0.4)) for examples, weights in parts]
            parts.append(self._reader.read(tagger, sentences, chances * shown, True))
        return Examples.join([p[0] for p in parts]), np.concatenate([p[1] for p in parts])


@dataclass(frozen=True, eq=False)
class LessonReader:
    """Turns labelled sentences into examples, and makes a network that can learn from them."""

    start: JointModel
    labels: Labels
    hints: Hints | None

    def extended(self, sentences: Ints) -> JointModel:
        """A copy to tune, with zero weights for the features and relations that are new."""
        start, text, hints = self.start, self.labels.given.text, self.hints
        words = [text.vocabulary[word] for word in np.unique(text.take(sentences).words)]
        features = FeatureIndex.of(words, start.words.describe(words)["classes"])
        if start.features:
            features = FeatureIndex((*dict.fromkeys([*start.features.names, *features.names]),))
        own = set(self.labels.given.deprel.compact().values) - {BLANK, *start.relations}
        relations = (*start.relations, *sorted(own))
        inputs = sum(start.layout.values())
        inputs += 0 if hints is None or hints.features is None else hints.features.shape[1]
        network = start.network.extended(
            inputs, len(features.names), start.network.upos, universal_columns(relations)
        )
        tagger = replace(start, network=network, features=features, relations=relations)
        if start.features:
            _copy_weights(start, tagger)
        return tagger

    def read(
        self, tagger: JointModel, sentences: Ints, chances: Floats, show_tags: bool
    ) -> tuple[Examples, Floats]:
        labels, whole = self.labels, self.labels.given.text
        at, text = take_rows(whole.offsets, sentences)[0], whole.take(sentences).compact()
        hints = self.hints and self.hints.take(whole.offsets, sentences)
        allowed, heads, names = labels.allowed[at], labels.heads[at], labels.given.deprel.take(at)
        relations, weights = names.index_in(tagger.relations), np.ones(len(at), np.float32)
        # With few given arcs, the network's own earlier trees keep it from forgetting how to parse.
        guess_weight = 15 / (30 + np.count_nonzero(labels.heads >= 0))
        if guess_weight > 0.03 and (unknown := heads < 0).any():
            trees = self.start.trees(text, allowed, hints, heads, names.index_in(RELATIONS))
            heads, weights[unknown] = trees.heads, guess_weight
            relations = np.where(unknown & (relations < 0), trees.relations, relations)
        examples = tagger.examples(text, allowed | (not show_tags), hints)
        examples = replace(
            examples,
            tags=allowed | ~labels.trusted[at, None],
            heads=heads_in_pieces(heads, text.offsets, examples.offsets),
            relations=relations,
            weights=weights,
        )
        return examples, chances[row_of_each(text.offsets)[examples.offsets[:-1]]]


def tuned_briefly(reader: LessonReader, seed: int) -> JointModel:
    """On all of the reader's sentences, which are few."""
    sentences = np.arange(len(reader.labels.given))
    tagger, random = reader.extended(sentences), np.random.default_rng(seed)
    batches = _batches(*reader.read(tagger, sentences, np.ones(len(sentences)), False), random)
    descent = replace(DESCENT, steps=WARM_STEPS, rate=WARM_RATE * DESCENT.rate)
    descend(tagger.network, batches, descent, random, "Learning from your labels")
    return tagger


def _batches(
    examples: Examples, chances: Floats, random: np.random.Generator
) -> Iterator[Examples]:
    orders = (random.permutation(len(examples)) for _ in count())
    draws = (order[random.random(len(order)) < chances[order]] for order in orders)
    for sentences in shuffled_batches(filter(len, draws), examples.lengths, BATCH_WORDS, random):
        yield examples.take(sentences).with_features_dropped(FEATURE_DROPOUT, random)


def _copy_weights(old: JointModel, new: JointModel) -> None:
    """Features, tags and relations are matched by name."""
    assert old.features is not None and new.features is not None
    names: dict[str, tuple[Sequence[str], Sequence[str]]] = {
        "embeddings": (("", *old.features.names), ("", *new.features.names)),
        "own tags": (old.words.tagset.tags, new.words.tagset.tags),
        "own relations": (old.relations, new.relations),
    }
    for name, table in new.network.weights.items():
        source = old.network.weights[name]
        if name not in names:
            table[:] = source
            continue
        places = Column.of(names[name][1]).index_in(names[name][0])
        if name != "embeddings":
            table, source = table.T, source.T
        table[places >= 0] = source[places[places >= 0]]
