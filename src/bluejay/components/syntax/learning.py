"""Learning the joint model from a text, and from whatever labels a person gave."""

import logging
import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from bluejay import progress
from bluejay.components.lesson import Lesson
from bluejay.components.syntax.inputs import shifted
from bluejay.components.syntax.model import JointModel
from bluejay.components.syntax.statistics import CorpusStatistics
from bluejay.components.syntax.tuning import LabelledSentences, Tuned, Tuner
from bluejay.components.word_types.contrastive import Chain
from bluejay.components.word_types.guesser import WordGuesser
from bluejay.components.word_types.known_words import KnownWords
from bluejay.components.word_types.labels import Labels, with_stem_tags
from bluejay.components.word_types.own_tags import check_tag_count
from bluejay.components.word_types.unseen import fit_speller
from bluejay.data.arrays import Floats, Ints, first_rows, take_rows
from bluejay.data.record import Training
from bluejay.data.text import Text
from bluejay.engine.chain_tagger import ChainTagger

log = logging.getLogger(__name__)

WORDS_FOR_MEANS = 40_000
TAG_POWERS = (0.0, 1.0), (0.27, 0.5)
"""What calibrates an untuned network's tags, by the share of tokens whose word is known."""
USUAL_LOG_ODDS, USUAL_COUNT = 2.0, 10
"""The most that a word's commonest given tag gains, and the count at which it gains half of it."""

UNLISTED_PENALTY = 8.0
CONTEXT = 0.5
"""The power of the transitions. The network's tags for a word already reflect its contexts."""


@dataclass
class Memory:
    """What one lesson leaves for the next."""

    statistics: CorpusStatistics | None = None
    chain: Chain | None = None
    tuned: Tuned | None = None


def learn_model(lesson: Lesson) -> JointModel:
    given, sources, memory = lesson.given, lesson.sources, lesson.memory(Memory)
    seed, trees = lesson.settings.seed, "head" in lesson.settings.layers
    check_tag_count(sources.lexicon)
    with progress.stage("Comparing the words with those of other languages"):
        if memory.statistics is None or not memory.statistics.holds_for(given, sources.lexicon):
            memory.statistics, memory.tuned = CorpusStatistics.of(given, sources, seed), None
        statistics, given = memory.statistics, with_stem_tags(given)
        guesser = statistics.guesser(sources.lexicon, lesson.settings.strict).with_own_tags(given)
        labels = Labels(given, guesser.tagset)
        _report_unknown_tags(labels)
    labelled = LabelledSentences.of(labels, trees, seed)
    if not (labelled and memory.tuned and memory.tuned.can_go_on(labelled)):
        memory.chain = memory.tuned = None
    model, memory.chain = _untuned(statistics, guesser, labels, memory.chain, seed)
    if labelled:
        tuner = Tuner(model, statistics, guesser, memory.chain, labelled)
        memory.tuned = tuner.tune(memory.tuned, seed)
        model = _with_usual_tags(memory.tuned.tagger, guesser, labels)
    elif not labels.tagged.all():
        model = _with_word_means(model, statistics, labels, seed)
    if sources.lexicon and sources.lexicon.everywhere:  # tuning must still see the exceptions
        model = replace(model, words=model.words.limited())
    return model


def _report_unknown_tags(labels: Labels) -> None:
    names = labels.given.upos.where(labels.given.upos.annotated, labels.given.xpos)
    if unknown := Counter(names.take(names.annotated & ~labels.tagged)):
        log.warning(
            "%d given tags, such as %s, are neither UPOS nor the model's. They are kept but "
            "guide nothing; your own tags belong in XPOS",
            unknown.total(),
            ", ".join(name for name, _ in unknown.most_common(3)),
        )


def _untuned(
    statistics: CorpusStatistics,
    guesser: WordGuesser,
    labels: Labels,
    chain: Chain | None,
    seed: int,
) -> tuple[JointModel, Chain]:
    type_tags, tagset, text = guesser.type_tags(labels.counts), guesser.tagset, statistics.text
    chain = chain or statistics.chain(tagset.merge(type_tags.shares))
    coverage = np.average(type_tags.known[:, 0], weights=text.counts)
    tagger = JointModel(
        training=Training({"method": "prior", "seed": seed}, chain.curve),
        words=KnownWords.of(guesser, type_tags, chain),
        transition=chain.transition,
        word_order=None,
        layout=statistics.network.layout,
        network=replace(statistics.network.network, upos=tagset.columns),
        tag_power=float(np.interp(coverage, *TAG_POWERS)),
        evidence=statistics.evidence,
    )
    sentences = _sample(statistics, seed)
    hints = statistics.hints and statistics.hints.take(text.offsets, sentences)
    allowed = labels.allowed[take_rows(text.offsets, sentences)[0]]
    tokens, _ = tagger.tokens(text.take(sentences).compact(), allowed, hints)
    return replace(tagger, word_order=tokens.order), chain


def _with_usual_tags(tagger: JointModel, guesser: WordGuesser, labels: Labels) -> JointModel:
    """Context must speak clearly to overrule the tag that a person usually gave a word.

    People's habits drift from text to text, so the network alone can lose to a plain look-up.
    """
    profile = guesser.profile
    counts = np.zeros((len(profile.text.vocabulary), labels.counts.shape[1]), np.float32)
    np.add.at(counts, profile.text.words, labels.counts)
    counts *= counts == counts.max(axis=1, keepdims=True)
    usual = (USUAL_LOG_ODDS * counts / (counts + USUAL_COUNT))[profile.rows].astype(np.float16)
    return replace(tagger, words=tagger.words.with_table("usual", usual))


def _with_word_means(
    tagger: JointModel, statistics: CorpusStatistics, labels: Labels, seed: int
) -> JointModel:
    """Multiply each token's tags by its word's mean, since most words keep to one tag."""
    text, sentences, tagset = statistics.text, _sample(statistics, seed), tagger.words.tagset
    at, tables = take_rows(text.offsets, sentences)[0], tagger.words.tables
    hints = statistics.hints and statistics.hints.take(text.offsets, sentences)
    posteriors = tagger.posteriors(
        text.take(sentences), labels.allowed[at], hints, calibrated=False
    )
    sums = tagset.merge(np.exp(tables["scores"].astype(np.float32))) / 10
    free = ~labels.tagged[at]
    np.add.at(sums, text.words[at][free], tagset.merge(posteriors[free]))
    means = np.log(sums / sums.sum(axis=1, keepdims=True) + 1e-4).astype(np.float16)
    return replace(tagger, words=tagger.words.with_table("means", means))


def _sample(statistics: CorpusStatistics, seed: int) -> Ints:
    order = np.random.default_rng(seed).permutation(len(statistics.text))
    return np.sort(first_rows(order, statistics.text.lengths, WORDS_FOR_MEANS))


def distill(tagger: JointModel, text: Text, posteriors: Floats) -> ChainTagger:
    """A hidden Markov model with the network's tags: many times as fast, a little less right."""
    tagset = tagger.words.tagset
    counts = np.column_stack([np.bincount(text.words, column) for column in posteriors.T])
    with np.errstate(divide="ignore"):
        emission = np.log(counts / text.counts[:, None])
    following = shifted(posteriors, text.offsets, 1)
    opening = np.append(posteriors[text.offsets[:-1]].sum(axis=0), 0)
    pairs = np.vstack([posteriors.T @ following, opening]).astype(float)
    chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / pairs.sum()
    speller = fit_speller(text.vocabulary, text.counts, emission, tagset)
    return ChainTagger(
        tagset=tagset,
        vocabulary=text.vocabulary,
        emission=emission,
        transition=CONTEXT * np.log((pairs + 1) / (chance + 1)),
        unknown=speller.base,
        feature_names=speller.names,
        feature_weights=speller.weights,
        lexicon=tagger.words.lexicon,
        unlisted_penalty=math.inf if tagger.words.strict else UNLISTED_PENALTY,
        folds_case=True,
        confidence_power=tagger.tag_power,
        training=tagger.training,
    )
