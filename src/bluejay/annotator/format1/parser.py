"""The parser of model format 1: a DMV over UPOS tags, guided by the prior on arcs."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from bluejay.annotator.format1.arc_prior.prior import ArcPrior
from bluejay.annotator.format1.arc_prior.usage import Usage
from bluejay.annotator.format1.guided_dmv import learn_guided
from bluejay.annotator.format1.priors import old_part
from bluejay.annotator.given_arcs import usable_heads, warn_of
from bluejay.annotator.prior_file import Prior
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.published.parsing.decoding import decode
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.parsing.punctuation import with_punctuation
from bluejay.published.parsing.words import PUNCT, UNKNOWN, Words
from bluejay.threads import serial_blas


def learn_parser(tagged: Corpus, prior: Prior, seed: int) -> DmvParser:
    """Learn from a corpus that has a tag for every word, and no heads but given ones."""
    words = Words.of(tagged, usable_heads(tagged))
    arc_prior = replace(old_part("arcs", prior, ArcPrior.restore), usage=Usage.of(words))
    with serial_blas():
        parser = learn_guided(words, arc_prior.head_scores(words), seed)
    return replace(parser, prior=arc_prior.record())


def guess_arcs(parser: DmvParser, tagged: Corpus) -> dict[str, Column]:
    """Each word's head and relation, in a tree that has the usable given heads."""
    given_heads, prior = usable_heads(tagged), arc_prior_of(parser)
    words = Words.of(tagged, given_heads)
    too_long = f"Over {LONGEST_SENTENCE} words are parsed in pieces, and joined under one root"
    warn_of(tagged, words.text.lengths > LONGEST_SENTENCE, too_long)
    scores = prior.head_scores(words) if parser.prior else None
    words = replace(words, heads=decode(parser, words, scores))
    heads = np.where(given_heads == UNKNOWN, with_punctuation(tagged, words), given_heads)

    relations = prior.label(words)
    codes = np.full(len(heads), len(relations.values))
    labelled = (words.tags != PUNCT) | (words.heads == 0)
    codes[words.tokens[labelled]] = relations.codes[labelled]
    return {
        "head": Column(heads, tuple(map(str, range(heads.max() + 1)))),
        "deprel": Column.coded(codes, (*relations.values, "punct")),
    }


@lru_cache(maxsize=1)
def arc_prior_of(parser: DmvParser) -> ArcPrior:
    """A published parser has no prior, and takes only its relations from the one that ships."""
    if parser.prior is None:
        return old_part("arcs", None, ArcPrior.restore)
    return ArcPrior.restore(parser.prior)
