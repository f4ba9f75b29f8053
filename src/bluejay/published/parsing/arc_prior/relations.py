"""What the network that names relations sees of a tree, and the rule that it must keep."""

from collections.abc import Sequence

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.punctuation import MARK_KINDS
from bluejay.data.trees import parents_of
from bluejay.data.ud_rules import ROLES
from bluejay.published.parsing.arc_prior.usage import TAGS, neighbors
from bluejay.published.parsing.words import Words

_LENGTHS = (-6, -3, -2, -1, 0, 2, 3, 4, 7)
"""Where each class of signed arc lengths starts."""
INPUTS = 7 * TAGS + 3 * (TAGS + 1) + len(_LENGTHS) + 1 + 2 * MARK_KINDS + 1


def arc_inputs(words: Words) -> Floats:
    """A row for each word: its tag and its head's, and the tags that depend on the two."""
    one_hot, arcs = np.eye(TAGS + 1, dtype=np.float32), words.arcs
    parents, length = parents_of(words.heads, arcs.offsets), arcs.positions - words.heads
    own = one_hot[words.tags, :TAGS]
    # A spare last row takes the roots, whose parent is -1.
    cells = (parents % (len(words) + 1) * 2 + (length > 0)) * TAGS + words.tags
    dependents = np.bincount(cells, minlength=(len(words) + 1) * 2 * TAGS).astype(np.float32)
    dependents = dependents.reshape(-1, 2, TAGS)
    siblings = dependents[parents]
    siblings[np.arange(len(words)), (length > 0).astype(int), words.tags] -= 1

    order = np.argsort(parents, kind="stable")
    running, earlier = own[order].cumsum(axis=0) - own[order], np.empty_like(own)
    earlier[order] = running - running[np.searchsorted(parents[order], parents[order])]
    head_of_head = np.where(parents[parents] < 0, TAGS, words.tags[parents[parents]])
    adjacent = [one_hot[neighbors(words, step)] for step in (-1, 1)]
    columns = [
        own,
        own[parents],
        *(
            table.reshape(len(words), -1).clip(0, 2)
            for table in (dependents[:-1], siblings, earlier)
        ),
        one_hot[head_of_head],
        *adjacent,
        np.eye(len(_LENGTHS) + 1)[np.searchsorted(_LENGTHS, length, side="right")],
        words.marks.reshape(len(words), -1),
        (words.tags == words.tags[parents])[:, None],
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def keep_single(shares: Floats, names: Sequence[str], words: Words) -> None:
    """Leave each head its likeliest subject and object, by zeroing those shares of their rivals."""
    parents = parents_of(words.heads, words.text.offsets)
    # A word that loses one role may claim the other, so each is settled more than once.
    for role in [*ROLES.values()] * 3:
        columns = np.isin(names, list(role))
        claims = np.flatnonzero(columns[shares.argmax(axis=1)] & (parents >= 0))
        claims = claims[np.lexsort((-shares[claims].max(axis=1), parents[claims]))]
        rivals = claims[1:][np.diff(parents[claims]) == 0]
        shares[np.ix_(rivals, columns)] = 0
