"""The expected counts whose M-step gives a parser's first weights."""

import numpy as np

from bluejay.data.arrays import Tables
from bluejay.data.text import Text
from bluejay.engine.dmv import LONGEST_SENTENCE, DependencyModel
from bluejay.engine.lattices.packed import Lattices

PSEUDOCOUNT = 0.1
SHIFT = 0.9


def local_counts(model: DependencyModel, text: Text) -> Tables:
    """An E-step in which a tree weighs the product of 1 + 1 / length over its arcs."""
    by_length = {"distance": 1 + 1 / np.arange(LONGEST_SENTENCE).clip(1)}
    return model.expect(
        model.factors(np.zeros(model.size)) | by_length, Lattices.of_sentences(text)
    )[1]


def harmonic_counts(model: DependencyModel, text: Text) -> Tables:
    """Klein & Manning's (2004) start: each word picks a head in proportion to 1 / distance.

    The picks are independent, so they need not form a tree.
    """
    counts = {name: np.full(shape, PSEUDOCOUNT) for name, shape in model.shapes.items()}
    with_room = np.zeros((model.tags, 2))  # by tag and side: the words that have a neighbor there
    for length in np.unique(text.lengths).tolist():
        positions = np.arange(length)
        tags = text.words[text.offsets[:-1][text.lengths == length, None] + positions]
        np.add.at(counts["root"], tags, 1 / length)
        np.add.at(counts["stop"][..., 0], tags, 1)
        head, child = np.nonzero(positions[:, None] != positions)
        nearness, side = 1 / np.abs(head - child), (child > head).astype(int)
        shares = (1 - 1 / length) * nearness / np.bincount(child, nearness)[child]
        shares = np.tile(shares, (len(tags), 1))
        np.add.at(counts["attach"], (tags[:, head], side, tags[:, child]), shares)
        np.add.at(counts["go"][..., 1], (tags[:, head], side), shares)
        np.add.at(with_room[:, 0], tags[:, 1:], 1)
        np.add.at(with_room[:, 1], tags[:, :-1], 1)

    # Make a first child likelier, and later ones less likely, while all counts stay positive.
    spare = np.minimum(counts["stop"][..., 0], counts["go"][..., 1])
    most = (spare[with_room > 0] / with_room[with_room > 0]).min(initial=1.0)
    shift = SHIFT * most * with_room[..., None] * [1, -1]
    counts["go"] += shift
    counts["stop"] -= shift
    return counts
