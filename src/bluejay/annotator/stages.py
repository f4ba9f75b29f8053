"""Learning the default model from a text and from whatever labels a person gave."""

from dataclasses import dataclass, replace

import numpy as np

from bluejay import progress
from bluejay.annotator.beliefs import WordGuesser
from bluejay.annotator.contrastive import Chain
from bluejay.annotator.evidence.block import Sources
from bluejay.annotator.given_tags import Given
from bluejay.annotator.known_words import KnownWords
from bluejay.annotator.labels import Labels, stem_tags, universal_tags
from bluejay.annotator.morphology.model import Morphology
from bluejay.annotator.morphology.splitter import Splitter
from bluejay.annotator.morphology.words import finished
from bluejay.annotator.network_tagger import WORDS_AT_A_TIME, NetworkTagger
from bluejay.annotator.study import Study
from bluejay.annotator.tuning import LabelledSentences, Tuned, Tuner
from bluejay.data import provenance
from bluejay.data.arrays import Ints, offsets_of, take_rows
from bluejay.data.corpus import Corpus
from bluejay.data.tokens import Tokens
from bluejay.published.trained import Training

WORDS_FOR_MEANS = 40_000
TAG_POWERS = (0.0, 1.0), (0.27, 0.5)
"""What calibrates an untuned network's tags, by the share of tokens whose word is known."""


@dataclass
class Memory:
    """What one round of learning leaves for the next."""

    study: Study | None = None
    chain: Chain | None = None
    tuned: Tuned | None = None


def learn_tagger(
    given: Corpus, sources: Sources, strict: bool, trees: bool, seed: int, memory: Memory
) -> NetworkTagger:
    """`trees` says whether the model is wanted for parsing. Only then does it learn morphology."""
    with progress.stage("Comparing the words with those of other languages"):
        if memory.study is None or not memory.study.holds_for(given, sources.lexicon):
            memory.study, memory.chain, memory.tuned = Study.of(given, sources, seed), None, None
        study, own = memory.study, given.xpos.where(given.xpos.annotated, stem_tags(given))
        guesser = study.guesser(sources.lexicon, strict).with_own_tags(own, universal_tags(given))
        labels = Labels(given, guesser.tagset)
        Given(universal_tags(given), given.xpos).report_unknown(guesser.tagset.tags)
    labelled = LabelledSentences.of(labels, trees, seed)
    if not (labelled and memory.tuned and memory.tuned.can_go_on(labelled)):
        memory.chain = memory.tuned = None
    tagger, memory.chain = _untuned(study, guesser, labels, memory.chain, seed)
    if labelled:
        memory.tuned = Tuner(tagger, study, guesser, memory.chain, labelled).tune(
            memory.tuned, seed
        )
        tagger = memory.tuned.tagger
    elif not labels.tagged.all():
        tagger = _with_word_means(tagger, study, labels, seed)
    return replace(tagger, morphology=_morphology(tagger, study, labels, seed)) if trees else tagger


def learn_splitter(given: Corpus) -> Splitter | None:
    """None if the unfinished sentences have their multiword tokens already."""
    tokens = Tokens.of(given)
    done = finished(given, provenance.checked(given))[tokens.sentences]
    several = np.diff(tokens.words) > 1
    if not done.any() or (not done.all() and 2 * several[~done].mean() >= several[done].mean()):
        return None
    return Splitter.learn(given)


def _untuned(
    study: Study, guesser: WordGuesser, labels: Labels, chain: Chain | None, seed: int
) -> tuple[NetworkTagger, Chain]:
    beliefs, tagset, text = guesser.believe(labels.counts), guesser.tagset, study.text
    chain = chain or study.chain(tagset.merge(beliefs.shares))
    coverage = np.average(beliefs.known[:, 0], weights=text.counts)
    tagger = NetworkTagger(
        tags=tagset.tags,
        upos=tagset.upos,
        lexicon=guesser.lexicon,
        training=Training({"method": "prior", "seed": seed}, chain.curve),
        words=KnownWords.of(guesser, beliefs, chain),
        transition=chain.transition,
        word_order=None,
        layout=study.network.layout,
        network=replace(study.network.network, upos=tagset.columns),
        tag_power=float(np.interp(coverage, *TAG_POWERS)),
        evidence=study.evidence,
    )
    sentences = _sample(study, seed)
    hints = study.hints and study.hints.take(text.offsets, sentences)
    allowed = labels.allowed[take_rows(text.offsets, sentences)[0]]
    tokens, _ = tagger.tokens(text.take(sentences).compact(), allowed, hints)
    return replace(tagger, word_order=tokens.order), chain


def _with_word_means(
    tagger: NetworkTagger, study: Study, labels: Labels, seed: int
) -> NetworkTagger:
    """Multiply each token's tags by its word's mean, since most words keep to one tag."""
    text, sentences, tagset = study.text, _sample(study, seed), tagger.words.tagset
    at, tables = take_rows(text.offsets, sentences)[0], tagger.words.tables
    hints = study.hints and study.hints.take(text.offsets, sentences)
    posteriors = tagger.posteriors(
        text.take(sentences), labels.allowed[at], hints, calibrated=False
    )
    sums = tagset.merge(np.exp(tables["scores"].astype(np.float32))) / 10
    free = ~labels.tagged[at]
    np.add.at(sums, text.words[at][free], tagset.merge(posteriors[free]))
    means = np.log(sums / sums.sum(axis=1, keepdims=True) + 1e-4).astype(np.float16)
    return replace(tagger, words=replace(tagger.words, tables=tables | {"means": means}))


def _sample(study: Study, seed: int) -> Ints:
    order = np.random.default_rng(seed).permutation(len(study.text))
    return np.sort(order[offsets_of(study.text.lengths[order])[:-1] < WORDS_FOR_MEANS])


def _morphology(
    tagger: NetworkTagger, study: Study, labels: Labels, seed: int
) -> Morphology | None:
    given, tagset = labels.given, tagger.words.tagset
    if not (given.lemma.annotated.any() or given.feats.annotated.any()):
        return None
    # The examples nearly all have given tags, so Q is good enough for the other words.
    by_word = np.exp(tagger.words.tables["scores"].astype(np.float32)) + np.float32(1e-9)
    words = study.text.words
    runs = np.array_split(np.arange(len(words)), 1 + len(words) // WORDS_AT_A_TIME)
    shares = np.vstack([tagset.merge(by_word[words[at]] * labels.allowed[at]) for at in runs])
    shares /= shares.sum(axis=1, keepdims=True)
    with progress.stage("Learning lemmas and features"):
        return Morphology.learn(given, provenance.checked(given), shares, tagger.lexicon, seed)
