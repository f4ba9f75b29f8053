"""The 37 dependency relations of Universal Dependencies."""

from collections.abc import Sequence

import numpy as np

from bluejay.data.arrays import Ints

RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
)  # fmt: skip


def universal(relation: str) -> str:
    """The relation without its subtype."""
    return relation.partition(":")[0]


def universal_columns(relations: Sequence[str]) -> Ints:
    """Where each one's universal relation is in `RELATIONS`. `dep` stands in for any other."""
    names = (name if name in RELATIONS else "dep" for name in map(universal, relations))
    return np.array([RELATIONS.index(name) for name in names])
