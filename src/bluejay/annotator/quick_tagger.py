"""A hidden Markov model with the network's tags: many times as fast, and a little less right."""

import math
from dataclasses import replace

import numpy as np

from bluejay.annotator.network.inputs import shifted
from bluejay.annotator.network_guesses import posteriors_of
from bluejay.annotator.network_tagger import NetworkTagger
from bluejay.annotator.tag_prior.unseen import fit_speller
from bluejay.data.corpus import Corpus
from bluejay.published.tagging.tagger import ChainTagger

UNLISTED_PENALTY = 8.0
CONTEXT = 0.5
"""The power of the transitions. The network's tags for a word already reflect its contexts."""


def distill(tagger: NetworkTagger, given: Corpus) -> ChainTagger:
    text, posteriors = given.text, posteriors_of(replace(tagger, tag_power=1.0), given)
    counts = np.column_stack([np.bincount(text.words, column) for column in posteriors.T])
    with np.errstate(divide="ignore"):
        emission = np.log(counts / text.counts[:, None])
    following = shifted(posteriors, text.offsets, 1)
    opening = np.append(posteriors[text.offsets[:-1]].sum(axis=0), 0)
    pairs = np.vstack([posteriors.T @ following, opening]).astype(float)
    chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / pairs.sum()
    speller = fit_speller(text.vocabulary, text.counts, emission, tagger.upos)
    return ChainTagger(
        tags=tagger.tags,
        upos=tagger.upos,
        vocabulary=text.vocabulary,
        emission=emission,
        transition=CONTEXT * np.log((pairs + 1) / (chance + 1)),
        unknown=speller.base,
        feature_names=speller.names,
        feature_weights=speller.weights,
        lexicon=tagger.lexicon,
        unlisted_penalty=math.inf if tagger.words.strict else UNLISTED_PENALTY,
        folds_case=True,
        confidence_power=tagger.tag_power,
        training=tagger.training,
    )
