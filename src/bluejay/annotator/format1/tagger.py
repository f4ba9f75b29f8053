"""The tagger that a prior of format 1 gives: its guesses, refined by contrastive estimation."""

import math
from dataclasses import replace

import numpy as np

from bluejay.annotator.beliefs import WordGuesser
from bluejay.annotator.contrastive import learn_chain, swaps_of, word_features
from bluejay.annotator.format1.priors import old_part
from bluejay.annotator.given_tags import Given
from bluejay.annotator.prior_file import Prior
from bluejay.annotator.tag_prior.known_tags import normalized
from bluejay.annotator.tag_prior.prior import TagPrior
from bluejay.annotator.tag_prior.profile import Profile
from bluejay.annotator.tag_prior.unseen import fit_speller
from bluejay.data.arrays import Bools, Floats
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.text import Text
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Term
from bluejay.published.tagging.tagger import ChainTagger
from bluejay.published.trained import Training

UNLISTED_PENALTY = 8.0
CONFIDENCE_POWERS = (0.0, 1.0), (0.38, 0.62)
"""Training makes probabilities too sharp, the more so the fewer tokens are of known words."""


def learn_tagger(
    given: Corpus, lexicon: Lexicon | None, prior: Prior, strict: bool, seed: int
) -> ChainTagger:
    text, rounds = given.text, old_part("tags", prior, TagPrior.restore)
    profile = Profile.of(text, lexicon.casing if lexicon else "default", seed)
    guesser = WordGuesser(text, profile, rounds, rounds.first_prediction(profile), lexicon, strict)
    guesser = guesser.with_own_tags(Column.filled(len(text.words)), given.upos)
    tagset, tags = guesser.tagset, Given(given.upos, given.xpos)
    allowed = tags.allowed(tagset.tags, tagset.upos)
    tags.report_unknown(tagset.tags)
    shares, known = guesser.believe(_given_counts(profile.text, allowed, len(tagset.tags)))
    shares = shares.astype(float)
    observed = None if allowed is None else _observed(text, shares, allowed)
    chain = learn_chain(text, word_features(profile), swaps_of(text), shares, observed)
    with np.errstate(divide="ignore"):
        emission = chain.by_word + np.log(shares)
    speller = fit_speller(text.vocabulary, text.counts, emission, tagset.upos)
    coverage = np.average(known[:, 0], weights=text.counts)
    return ChainTagger(
        tags=tagset.tags,
        upos=tagset.upos,
        vocabulary=text.vocabulary,
        emission=emission,
        transition=chain.transition,
        unknown=speller.base,
        feature_names=speller.names,
        feature_weights=speller.weights,
        lexicon=lexicon,
        unlisted_penalty=math.inf if strict else UNLISTED_PENALTY,
        folds_case=True,
        confidence_power=float(np.interp(coverage, *CONFIDENCE_POWERS)),
        training=Training({"method": "prior", "seed": seed}, chain.curve),
    )


def _given_counts(text: Text, allowed: Bools | None, tags: int) -> Floats:
    """Outside wholly tagged sentences, a tag counts for less the more its word was left alone."""
    if allowed is None:
        return np.zeros((len(text.words), tags), np.float32)
    free = allowed.all(axis=1)
    partly = np.repeat(np.logical_or.reduceat(free, text.offsets[:-1]), text.lengths)
    worth = np.where(partly, 1 / (1 + 2 * np.bincount(text.words, free)[text.words]), 1)
    return (worth * ~free)[:, None] * normalized(1.0 * allowed)


def _observed(text: Text, shares: Floats, allowed: Bools) -> Term:
    """The real sentences. A token with a given tag is a symbol of its own, limited to that tag."""
    # A given tag that a strict lexicon forbids is kept in the output, but cannot be learned from.
    usable = (allowed & (shares > 0)[text.words]).any(axis=1)
    tokens = np.flatnonzero(usable & ~allowed.all(axis=1))
    pairs = np.column_stack([text.words[tokens], allowed[tokens]])
    limited, numbers = np.unique(pairs, axis=0, return_inverse=True)
    size, symbols = len(text.vocabulary), text.words.copy()
    symbols[tokens] = size + numbers.ravel()
    mask = np.vstack([np.zeros_like(shares), np.where(limited[:, 1:], 0, -np.inf)])
    rows = np.append(np.arange(size), limited[:, 0])
    sentences = Lattices.of_sentences(replace(text, words=symbols))
    return Term(1, sentences, {"emission": mask}, {"emission": rows})
