"""Fitting a whole prior to treebanks: the rounds, the network, and the blocks of evidence."""

from collections.abc import Mapping

import numpy as np

from bluejay import progress
from bluejay.annotator.augmentation import Variant, variants_of
from bluejay.annotator.families import Families
from bluejay.annotator.network.fitting import fit_network
from bluejay.annotator.network.prior import NetworkPrior
from bluejay.annotator.prior_file import prior_part
from bluejay.annotator.tag_prior.fitting import fit_tag_prior
from bluejay.data.corpus import Corpus
from bluejay.data.tagsets import UPOS
from bluejay.data.trees import depths, parents_of
from bluejay.errors import InputError
from bluejay.io.model_file import Record


def fit_prior(
    treebanks: Mapping[str, Corpus], family_of: Mapping[str, str], trees: bool, seed: int
) -> dict[str, Record]:
    """Without trees, the network starts as the shipped one and keeps its way of parsing."""
    if trees and not any(map(_has_a_tree, treebanks.values())):
        raise InputError(
            "a prior for parsing needs sentences with UPOS tags and whole trees; "
            "for a prior on tags alone, give --task tag"
        )
    variants, generators = list[Variant](), np.random.default_rng(seed).spawn(len(treebanks))
    with progress.stage("Describing the treebanks' words", len(treebanks)) as advance:
        for (language, corpus), random in zip(treebanks.items(), generators, strict=True):
            variants += variants_of(language, corpus, random)
            advance(1)
    families = Families.of(treebanks, family_of)
    rounds, guesses = fit_tag_prior(variants, families, seed)
    start = None if trees else prior_part("network", None, NetworkPrior.restore)
    network = fit_network(variants, guesses, families, start, seed)
    return {"tags": rounds.record(), "network": network.record()}


def _has_a_tree(corpus: Corpus) -> bool:
    sound = (corpus.heads >= 0) & (depths(parents_of(corpus.heads, corpus.offsets)) >= 0)
    sound &= corpus.upos.index_in(UPOS) >= 0
    return bool(np.logical_and.reduceat(sound, corpus.offsets[:-1]).any())
