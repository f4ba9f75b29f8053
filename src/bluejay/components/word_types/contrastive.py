"""Contrastive estimation of a text's word order, with the prior's guesses as bias and cost."""

from dataclasses import dataclass

import numpy as np

from bluejay.components.word_types.known_tags import LEAST_SHARE
from bluejay.components.word_types.profile import Profile
from bluejay.data.arrays import Floats, Ints
from bluejay.data.text import Text
from bluejay.engine.chain import ChainModel
from bluejay.engine.features import Features
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Objective, contrast
from bluejay.engine.optimize import maximize

# Chosen by accuracy on the prior's languages, each guessed by networks that never saw it.
ITERATIONS, ALPHA, BETA, L2_A_SENTENCE = 20, 0.01, 0.3, 0.002
MOST_WORDS = 60_000
"""The penalty grows with the text, so more words change only about one tag in 400."""


@dataclass(frozen=True, eq=False)
class Chain:
    """A bigram tagger's scores, to which the log of the prior's shares is added."""

    by_word: Floats
    transition: Floats
    curve: list[float]


def word_features(profile: Profile) -> Features:
    """A constant, the word, and its groups."""
    groupings = (grouping[profile.rows] for grouping in profile.groupings)
    return Features.of_groups([np.zeros_like(profile.rows), profile.rows, *groupings])


def swaps_of(text: Text) -> Lattices:
    """The versions with two adjacent words swapped, of each sentence that `learn_chain` reads."""
    text, _ = _thinned(text)
    return with_input_cost(neighborhood_lattices("trans1", text), text, "match-lm", ALPHA)


def learn_chain(text: Text, features: Features, swaps: Lattices, shares: Floats) -> Chain:
    """Prefer the sentences to their swaps. `shares` is [word, tag], and 0 forbids a pair."""
    text, words = _thinned(text)
    (own, columns), shares = features.take(words), shares[words]
    with np.errstate(divide="ignore"):
        model = ChainModel(own, shares.shape[1], bias=np.log(shares, dtype=float))
    cost = {"emission": -np.log(shares.clip(LEAST_SHARE), dtype=float)}
    terms = contrast(Lattices.of_sentences(text), swaps, cost, BETA)
    objective = Objective(model, terms, L2_A_SENTENCE * len(text))
    weights, curve = maximize(objective, np.zeros(model.size), ITERATIONS)
    by_feature = np.zeros((features.width, model.tags))
    by_feature[columns], transition = model.split(weights)
    return Chain(features.times(by_feature), transition.copy(), curve)


def _thinned(text: Text) -> tuple[Text, Ints]:
    """Evenly spaced sentences with at most about `MOST_WORDS`, over only their words; and those."""
    step = max(len(text.words) / MOST_WORDS, 1)
    text = text.take(np.arange(0, len(text) - 0.5, step).astype(int))
    words, codes = np.unique(text.words, return_inverse=True)
    vocabulary = tuple(text.vocabulary[word] for word in words.tolist())
    return Text(codes.astype(np.int32), text.offsets, vocabulary), words
