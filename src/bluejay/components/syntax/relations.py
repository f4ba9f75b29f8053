"""Choosing relations that keep the rules of Universal Dependencies.

A person's relation is never changed, and a relation that is not universal follows no rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data import ud_rules
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.relations import universal
from bluejay.data.trees import NONE
from bluejay.data.universal_tags import UPOS

_NOMINALS = ("nsubj", "obj", "iobj", "obl", "vocative", "dislocated", "expl", "nmod")
_NOUNS = [UPOS.index(tag) for tag in ("NOUN", "PROPN", "PRON")]
PUNCT, PROPN = UPOS.index("PUNCT"), UPOS.index("PROPN")


@dataclass(frozen=True, eq=False)
class Rules:
    relations: Sequence[str]

    def among(self, *names: str) -> Bools:
        """Which relations are one of these, or a subtype of one."""
        return np.array([name in names for name in self._universal])

    @cached_property
    def _universal(self) -> list[str]:
        return list(map(universal, self.relations))

    @cached_property
    def by_tag(self) -> Bools:
        """[UPOS, relation]: whether they go together."""
        table = np.ones((len(UPOS), len(self.relations)), bool)
        for relation, tags in ud_rules.TAGS_OF.items():
            table[np.ix_(~np.isin(UPOS, list(tags)), self.among(relation))] = False
        # The root follows from the head, and `goeswith` needs more than a label.
        table[:, self.among("root", "goeswith")] = False
        table[PUNCT] = self.among("punct")
        return table

    @cached_property
    def forbidden_under(self) -> Bools:
        """[a head's relation, its dependent's]"""
        table = np.zeros((len(self.relations),) * 2, bool)
        for relation, dependents in ud_rules.DEPENDENTS_OF.items():
            table[self.among(relation)] = ~self.among(*dependents)
        table[np.ix_(~self.among(*ud_rules.HEADS_OF_ORPHANS), self.among("orphan"))] = True
        return table

    @cached_property
    def of_leaves(self) -> Bools:
        return self.among(*ud_rules.DEPENDENTS_OF)

    def label(self, shares: Floats, upos: Ints, parents: Ints, given: Ints) -> Ints:
        """The likeliest relations that keep the rules. `shares` is [word, relation]."""
        words, free = np.arange(len(upos)), (given < 0) & (parents != NONE)
        shares = (shares + 1e-20) * self.by_tag.take(upos, axis=0)
        for relation in np.flatnonzero(self.among(*ud_rules.HEAD_FIRST)):
            shares[:, relation] *= parents <= words
        shares[np.ix_(upos[parents] == PROPN, self.among("fixed"))] = 0
        labels = np.where(given < 0, self.relations.index("root"), given)
        labels = np.where(free, shares.argmax(axis=1), labels)
        changed = words[free]
        while len(changed):  # each pass rules out more, so this ends
            changed = words[self._broken(labels, shares[words, labels], upos, parents, free) & free]
            changed = changed[np.count_nonzero(shares[changed], axis=1) > 1]
            shares[changed, labels[changed]] = 0
            labels[changed] = shares[changed].argmax(axis=1)
        return labels

    def _broken(self, labels: Ints, sure: Floats, upos: Ints, parents: Ints, free: Bools) -> Bools:
        """The words whose relation must give way."""
        attached, above = parents != NONE, labels[parents]
        clash = attached & self.forbidden_under[above, labels]
        heads_fault = clash & free[parents] & ~self.among("orphan")[labels]
        broken = clash & ~heads_fault
        broken[parents[heads_fault]] = True

        for names in ud_rules.ROLES.values():
            role = self.among(*names) & ~np.char.endswith(self.relations, ":outer")
            claims = np.flatnonzero(role[labels] & attached)
            claims = claims[np.bincount(parents[claims])[parents[claims]] > 1]
            claims = claims[np.lexsort((-sure[claims], free[claims], parents[claims]))]
            broken[claims[1:][np.diff(parents[claims]) == 0]] = True

        in_clause = np.zeros(len(labels), bool)
        in_clause[parents[self.among("cop", "nsubj", "csubj")[labels] & attached]] = True
        nominal = np.isin(upos, _NOUNS) & self.among(*_NOMINALS)[labels] & ~in_clause
        broken |= self.among("obl")[labels] & nominal[parents]

        fixed, before = self.among("fixed")[labels], np.arange(len(labels)) - 1
        unbroken = (parents == before) | (fixed[before] & (parents[before] == parents))
        return broken | (fixed & ~unbroken)
