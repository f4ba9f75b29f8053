"""Learning the joint model from a text, and from whatever labels a person gave."""

import logging
import math
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from bluejay import progress
from bluejay.components.lesson import Lesson
from bluejay.components.syntax.inputs import shifted
from bluejay.components.syntax.model import JointModel
from bluejay.components.syntax.statistics import CorpusStatistics
from bluejay.components.syntax.tuning import LabelledSentences, Tuned, Tuner
from bluejay.components.word_types.contrastive import Chain
from bluejay.components.word_types.guesser import WordGuesser
from bluejay.components.word_types.known_words import LEAST_MEAN, MOST_GIVEN, KnownWords, usual_odds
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
TUNINGS_KEPT = 4

UNLISTED_PENALTY = 8.0
CONTEXT = 0.5
"""The power of the transitions. The network's tags for a word already reflect its contexts."""


@dataclass
class Memory:
    """What one lesson leaves for the next."""

    statistics: CorpusStatistics | None = None
    tuned: list[Tuned] = field(default_factory=list)
    """The latest first. Undoing a label goes back to one that never saw it."""


def learn_model(lesson: Lesson) -> JointModel:
    given, sources, memory = lesson.given, lesson.sources, lesson.memory(Memory)
    seed, trees = lesson.settings.seed, "head" in lesson.settings.layers
    check_tag_count(sources.lexicon)
    with progress.stage("Comparing the words with those of other languages"):
        if memory.statistics is None or not memory.statistics.holds_for(given, sources.lexicon):
            memory.statistics, memory.tuned = CorpusStatistics.of(given, sources, seed), []
        statistics, given = memory.statistics, with_stem_tags(given)
        guesser = statistics.guesser(sources.lexicon, lesson.settings.strict).with_own_tags(given)
        labels = Labels(given, guesser.tagset)
        _report_unknown_tags(labels)
    labelled = LabelledSentences.of(labels, trees, seed)
    earlier = _to_go_on_from(memory.tuned, labelled) if labelled else None
    model, chain = _untuned(statistics, guesser, labels, earlier.chain if earlier else None, seed)
    given_tags = _given_tags(guesser, labels)
    if labelled:
        tuned = Tuner(model, statistics, guesser, chain, labelled).tune(earlier, seed)
        others = (other for other in memory.tuned if other.learned != tuned.learned)
        memory.tuned = [tuned, *others][:TUNINGS_KEPT]
        model = _with_table(tuned.tagger, "usual", usual_odds(given_tags))
    elif not labels.tagged.all():
        model = _with_word_means(model, statistics, labels, seed)
    if given_tags.any():  # for `KnownWords.recounted`
        model = _with_table(model, "given", given_tags.clip(0, MOST_GIVEN))
    if sources.lexicon and sources.lexicon.everywhere:  # tuning must still see the exceptions
        model = replace(model, words=model.words.limited())
    return model


def _to_go_on_from(tunings: list[Tuned], labelled: LabelledSentences) -> Tuned | None:
    usable, labels = [t for t in tunings if t.can_go_on(labelled)], frozenset(labelled.summaries)
    return max(usable, key=lambda tuned: tuned.learned == labels, default=None)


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


def _given_tags(guesser: WordGuesser, labels: Labels) -> Floats:
    """[word, tag]: how often a person gave the pair."""
    profile = guesser.profile
    counts = np.zeros((len(profile.text.vocabulary), labels.counts.shape[1]), np.float32)
    np.add.at(counts, profile.text.words[labels.tagged], labels.counts[labels.tagged])
    return counts[profile.rows]


def _with_table(tagger: JointModel, name: str, table: Floats) -> JointModel:
    return replace(tagger, words=tagger.words.with_table(name, table.astype(np.float16)))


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
    means = np.log(sums / sums.sum(axis=1, keepdims=True) + LEAST_MEAN)
    return _with_table(tagger, "means", means)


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
