"""The default tagger: the prior's guess for each word, refined by contrastive estimation."""

import logging
import math
from dataclasses import dataclass, replace

import numpy as np

from bluejay.annotator.given_tags import Given
from bluejay.annotator.tag_prior.evidence import Evidence, normalized
from bluejay.annotator.tag_prior.prior import TagPrior
from bluejay.annotator.tag_prior.profile import Profile
from bluejay.annotator.tag_prior.tagset import Tagset
from bluejay.annotator.tag_prior.unseen import fit_speller
from bluejay.data.arrays import Bools, Floats
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.data.text import Text
from bluejay.engine.chain import ChainModel
from bluejay.engine.features import Features
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.engine.optimize import maximize
from bluejay.published.tagging.tagger import ChainTagger
from bluejay.published.trained import Training

log = logging.getLogger(__name__)

LEAST_SHARE = 1e-5
UNLISTED_PENALTY = 8.0
CONFIDENCE_POWERS = (0.0, 1.0), (0.38, 0.62)
"""Training makes probabilities too sharp, the more so the fewer tokens are of known words."""


@dataclass(frozen=True)
class Recipe:
    """Chosen by accuracy on the prior's languages, each guessed by networks that never saw it."""

    iterations: int = 20
    alpha: float = 0.01
    beta: float = 0.3
    l2_a_sentence: float = 0.002


@dataclass(frozen=True, eq=False)
class Beliefs:
    """What is known of each word before its contexts are learned."""

    tagset: Tagset
    profile: Profile
    shares: Floats
    """By word of the text and tag. 0 forbids the pair."""
    allowed: Bools | None
    """By token and tag: whether it agrees with the given one."""
    coverage: float
    """The share of tokens whose word is listed, or has a given tag somewhere."""


def learn_chain(text: Text, beliefs: Beliefs, lexicon: Lexicon | None, strict: bool) -> ChainTagger:
    """A tagger for this text, and by their spelling for words that it lacks."""
    tagger = refine(text, beliefs, Recipe())
    speller = fit_speller(text, tagger.emission, tagger.upos)
    return replace(
        tagger,
        unknown=speller.base,
        feature_names=speller.names,
        feature_weights=speller.weights,
        lexicon=lexicon,
        unlisted_penalty=math.inf if strict else UNLISTED_PENALTY,
        folds_case=True,
    )


def believe(
    text: Text,
    profile: Profile,
    prior: TagPrior,
    lexicon: Lexicon | None,
    strict: bool,
    given: Given,
) -> Beliefs:
    forms = profile.text.vocabulary
    given_upos = _given_counts(profile.text, given.allowed(UPOS, UPOS), len(UPOS))

    def guessed(names: dict[str, str | None]) -> Floats:
        columns = {tag: UPOS.index(upos) for tag, upos in names.items() if upos}
        return prior.guess(profile, Evidence.of(forms, lexicon, columns, given_upos))

    mapped = {tag: lexicon.upos(tag) for tag in lexicon.tags} if lexicon else {}
    guess = guessed(mapped)
    tagset = Tagset.of(lexicon, profile, guess)
    if None in mapped.values():
        names = dict(zip(tagset.tags, tagset.upos, strict=True))
        taken = ", ".join(f"{tag} = {names[tag]}" for tag, upos in mapped.items() if not upos)
        log.info("Judging by their words, taking %s (--tag-map overrides this)", taken)
        guess = guessed(dict(names))

    allowed = given.allowed(tagset.tags, tagset.upos)
    columns = {tag: column for column, tag in enumerate(tagset.tags)}
    given_tags = _given_counts(profile.text, allowed, len(columns))[profile.rows]
    evidence = Evidence.of(text.vocabulary, lexicon, columns, given_tags)
    known = np.zeros((len(forms), len(columns)), np.float32)
    known[profile.rows] = evidence.listed + evidence.given
    shares = evidence.revise(tagset.divide(guess, known, profile)[profile.rows]) + LEAST_SHARE
    if strict and lexicon:
        unlisted = ~evidence.listed.any(axis=1, keepdims=True)
        shares *= unlisted | (evidence.listed > 0)
    coverage = float(np.average(evidence.known[:, 0], weights=text.counts))
    return Beliefs(tagset, profile, normalized(shares).astype(float), allowed, coverage)


def _given_counts(text: Text, allowed: Bools | None, tags: int) -> Floats:
    """A wholly tagged sentence is a fair sample of its words' tags.

    Elsewhere people correct the exceptions, so a tag counts for less the more often its word
    was left alone.
    """
    counts = np.zeros((len(text.vocabulary), tags))
    if allowed is not None:
        free = allowed.all(axis=1)
        partly = np.repeat(np.logical_or.reduceat(free, text.offsets[:-1]), text.lengths)
        left_alone = np.bincount(text.words, free)[text.words]
        worth = np.where(partly, 1 / (1 + 2 * left_alone), 1)
        np.add.at(counts, text.words[~free], worth[~free, None] * normalized(1.0 * allowed[~free]))
    return counts


def refine(text: Text, beliefs: Beliefs, recipe: Recipe) -> ChainTagger:
    """Learn which tags follow which, with the beliefs as the bias and as the output cost."""
    with np.errstate(divide="ignore"):
        bias = np.log(beliefs.shares)
    tags = beliefs.tagset.tags
    model = ChainModel(_features(beliefs.profile), len(tags), bias=bias)
    swaps = with_input_cost(neighborhood_lattices("trans1", text), text, "match-lm", recipe.alpha)
    cost = {"emission": -np.log(beliefs.shares.clip(LEAST_SHARE))}
    terms = contrast(_observed(text, beliefs), swaps, cost, recipe.beta)
    objective = Objective(model, terms, recipe.l2_a_sentence * len(text))
    weights, curve = maximize(objective, np.zeros(model.size), recipe.iterations)
    by_feature, transition = model.split(weights)
    return ChainTagger(
        tags=tags,
        upos=beliefs.tagset.upos,
        vocabulary=text.vocabulary,
        emission=model.features.times(by_feature) + bias,
        transition=transition.copy(),
        unknown=np.zeros(len(tags)),
        confidence_power=float(np.interp(beliefs.coverage, *CONFIDENCE_POWERS)),
        training=Training({"method": "prior"}, curve),
    )


def _features(profile: Profile) -> Features:
    """A constant, the word, and its groups."""
    groupings = (grouping[profile.rows] for grouping in profile.groupings)
    return Features.of_groups([np.zeros_like(profile.rows), profile.rows, *groupings])


def _observed(text: Text, beliefs: Beliefs) -> Term:
    """The real sentences. A token with a given tag is a symbol of its own, limited to that tag."""
    if beliefs.allowed is None:
        return Term(1, Lattices.of_sentences(text))
    # A given tag that a strict lexicon forbids is kept in the output, but cannot be learned from.
    usable = (beliefs.allowed & (beliefs.shares > 0)[text.words]).any(axis=1)
    tokens = np.flatnonzero(usable & ~beliefs.allowed.all(axis=1))
    pairs = np.column_stack([text.words[tokens], beliefs.allowed[tokens]])
    limited, numbers = np.unique(pairs, axis=0, return_inverse=True)
    size, symbols = len(text.vocabulary), text.words.copy()
    symbols[tokens] = size + numbers.ravel()
    mask = np.vstack([np.zeros_like(beliefs.shares), np.where(limited[:, 1:], 0, -np.inf)])
    rows = np.append(np.arange(size), limited[:, 0])
    sentences = Lattices.of_sentences(replace(text, words=symbols))
    return Term(1, sentences, {"emission": mask}, {"emission": rows})
