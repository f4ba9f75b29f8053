"""How far two people agree on the words that both have labelled."""

from typing import NamedTuple

import numpy as np

from bluejay.data import labels, morphemes
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText


class Agreement(NamedTuple):
    words: int
    agreed: int
    kappa: float | None
    """Cohen's. None if both always gave one and the same label."""


def agreement(ours: LayeredText, theirs: LayeredText) -> dict[str, Agreement]:
    """By layer, of two texts that have the same words and only people's labels."""
    found = {}
    for (name, one), other in zip(_layers(ours).items(), _layers(theirs).values(), strict=True):
        if (both := one.annotated & other.annotated).any():
            joint = Column.join([one.take(both), other.take(both)])
            first, second = np.split(joint.codes, 2)
            counts = (np.bincount(own, minlength=len(joint.values)) for own in (first, second))
            words, agreed = len(first), int((first == second).sum())
            chance = float(np.dot(*counts)) / words**2
            kappa = (agreed / words - chance) / (1 - chance) if chance < 1 else None
            found[name] = Agreement(words, agreed, kappa)
    return found


def _layers(own: LayeredText) -> dict[str, Column]:
    # A head counts by where it stands from its word, since its number says nothing by chance.
    steps = np.where(own.heads == 0, 0, own.heads - own.positions)
    return {
        **{layer: own.layer(layer) for layer in ("upos", "xpos", "lemma")},
        "feats": labels.shown(own, "features").map(lambda feats: feats or BLANK),
        "head": Column.of(steps.tolist()).map(str).only(own.heads >= 0),
        "deprel": own.deprel,
        **{
            name: own.morphemes.map(lambda analysis, cell=cell: morphemes.line(analysis, cell))  # type: ignore[misc]
            for name, cell in morphemes.LINES.items()
        },
        "gloss": own.gloss,
    }
