"""A hidden Markov model with the network's tags: many times as fast, and a little less right."""

import math

import numpy as np

from bluejay.components.syntax.inputs import shifted
from bluejay.components.syntax.model import JointModel
from bluejay.components.word_types.unseen import fit_speller
from bluejay.data.arrays import Floats
from bluejay.data.text import Text
from bluejay.engine.chain_tagger import ChainTagger

UNLISTED_PENALTY = 8.0
CONTEXT = 0.5
"""The power of the transitions. The network's tags for a word already reflect its contexts."""


def distill(tagger: JointModel, text: Text, posteriors: Floats) -> ChainTagger:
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
