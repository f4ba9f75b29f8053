"""Fitting a whole prior to treebanks: the iterations, the network, and the blocks of evidence."""

from collections.abc import Mapping

import numpy as np

from bluejay import progress
from bluejay.components.syntax.model import NetworkPrior
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.trees import rooted
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError, Option
from bluejay.io.model_file import prior_part
from bluejay.pretraining.augmentation import Families, Variant, variants_of
from bluejay.pretraining.syntax import fit_network
from bluejay.pretraining.synthetic import order_of
from bluejay.pretraining.word_types import fit_tag_prior

SYNTHETIC = 6
"""How many synthetic languages are made of each treebank."""


def fit_prior(
    treebanks: Mapping[str, LayeredText], family_of: Mapping[str, str], trees: bool, seed: int
) -> dict[str, Record]:
    """Without trees, the network starts as the shipped one and keeps its way of parsing."""
    if trees and not any(map(_has_a_tree, treebanks.values())):
        raise InputError(
            "a prior for parsing needs sentences with UPOS tags and whole trees; "
            "for a prior on tags alone, give %s",
            Option("task", "tag"),
        )
    variants, generators = list[Variant](), np.random.default_rng(seed).spawn(len(treebanks))
    families = Families.of(treebanks, family_of)
    orders = [order_of(corpus) for corpus in treebanks.values()]
    chances = np.array([families.weight[language] for language in treebanks]) / len(treebanks)
    with progress.stage("Describing the treebanks' words", len(treebanks)) as advance:
        for (language, corpus), random in zip(treebanks.items(), generators, strict=True):
            donors = random.choice(len(orders), SYNTHETIC, p=chances)
            variants += variants_of(language, corpus, [orders[at] for at in donors], random)
            advance(1)
    iterations, guesses = fit_tag_prior(variants, families, seed)
    start = None if trees else prior_part("network", None, NetworkPrior.restore)
    network = fit_network(variants, guesses, families, start, seed)
    return {"tags": iterations.record(), "network": network.record()}


def _has_a_tree(corpus: LayeredText) -> bool:
    sound = rooted(corpus.heads, corpus.offsets) & (corpus.upos.index_in(UPOS) >= 0)
    return bool(np.logical_and.reduceat(sound, corpus.offsets[:-1]).any())
