"""Gold trees to fit the prior to, and copies of them in the word order of other languages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints, offsets_of, take_rows
from bluejay.data.corpus import Corpus
from bluejay.data.trees import depths, parents_of
from bluejay.published.parsing.words import UNKNOWN, Words, tag_numbers

RELATIONS = (
    "dep", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf",
    "compound", "conj", "cop", "csubj", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis",
    "reparandum", "vocative", "xcomp",
)  # fmt: skip
"""Those that are guessed. `root` and `punct` follow from the tree, and `goeswith` is for typos."""

# Relations whose sides are borrowed together, since they go together in real languages.
_FAMILIES = (
    ("obj", "iobj", "xcomp", "ccomp", "aux", "cop"),
    ("obl", "advcl", "advmod"),
    ("nsubj", "csubj"),
    ("case", "mark"),
    ("nmod", "acl", "compound"),
    ("amod", "det", "nummod"),
)
LONGEST = 100


@dataclass(frozen=True, eq=False)
class Treebank:
    words: Words
    relations: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> "Treebank | None":
        """The sentences that have UPOS tags and a whole tree, if there are any."""
        heads, starts = corpus.heads, corpus.offsets[:-1]
        sound = (heads >= 0) & (depths(parents_of(heads, corpus.offsets)) >= 0)
        sound &= tag_numbers(corpus) != UNKNOWN
        whole = np.logical_and.reduceat(sound, starts) & (np.diff(corpus.offsets) <= LONGEST)
        if not whole.any():
            return None
        corpus = corpus.take(np.flatnonzero(whole))
        words = Words.of(corpus, corpus.heads)
        relations = corpus.deprel.map(lambda name: name.partition(":")[0]).index_in(RELATIONS)
        return cls(words, relations.clip(0)[words.tokens])

    def take(self, sentences: Ints) -> "Treebank":
        chosen, offsets = take_rows(self.words.text.offsets, sentences)
        return Treebank(self.words.rearranged(chosen, offsets), self.relations[chosen])

    @cached_property
    def rightness(self) -> Floats:
        """By relation: how often it follows its head. NaN if it is rare."""
        uses = np.bincount(self.relations, minlength=len(RELATIONS))
        after = self.words.arcs.positions > self.words.heads
        return np.bincount(self.relations, after, len(RELATIONS)) / np.where(
            uses < 20, np.nan, uses
        )

    def reordered(self, donors: Sequence["Treebank"], random: np.random.Generator) -> "Treebank":
        """The same trees, with some relations on the side where other languages have them.

        A few dozen languages show few of the possible orders (Wang & Eisner 2016).
        """
        wanted = self.rightness.copy()
        pair = random.integers(len(donors), size=2)
        for family in _FAMILIES:
            if random.random() < 0.6:
                members = [RELATIONS.index(name) for name in family]
                wanted[members] = donors[random.choice(pair)].rightness[members]
        # As few words as possible change sides.
        arcs, heads = self.words.arcs, self.words.heads
        side, have, want = (
            arcs.positions - heads,
            *(r[self.relations] for r in (self.rightness, wanted)),
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            stays = np.where(side > 0, want / have, (1 - want) / (1 - have))
        side = np.where(random.random(len(side)) > stays, -side, side)

        parents = parents_of(heads, arcs.offsets)
        place = _linearize(parents, side)
        order = np.argsort(place)
        heads = np.where(parents < 0, 0, place[parents] - arcs.sentence_start + 1)
        # Punctuation stays at the edges of the sentence, and moves with the words elsewhere.
        words = replace(self.words, heads=heads).rearranged(order, arcs.offsets)
        gaps = self.words.marks[:, 1].copy()
        gaps[arcs.offsets[1:] - 1] = False
        words.marks[:, 1] = gaps[order]
        words.marks[arcs.offsets[1:] - 1, 1] = self.words.marks[arcs.offsets[1:] - 1, 1]
        words.marks[1:, 0] = words.marks[:-1, 1]
        words.marks[arcs.offsets[:-1], 0] = self.words.marks[arcs.offsets[:-1], 0]
        return Treebank(words, self.relations[order])


def _linearize(parents: Ints, side: Ints) -> Ints:
    """Each word's place when every phrase is unbroken, and dependents are in order of `side`."""
    words, depth = np.arange(len(parents)), depths(parents)
    levels = [np.flatnonzero(depth == level) for level in range(1, depth.max() + 1)]
    sizes = np.ones(len(parents), int)
    for level in reversed(levels):
        np.add.at(sizes, parents[level], sizes[level])
    # A phrase is made of its head and its dependents' phrases. The roots make up one more.
    owner = np.concatenate([words, parents])
    order = np.lexsort((np.concatenate([0 * words, np.where(parents < 0, words, side)]), owner))
    before = offsets_of(np.concatenate([np.ones_like(sizes), sizes])[order])[:-1]
    within = np.empty(len(owner), int)
    within[order] = before - before[np.searchsorted(owner[order], owner[order])]
    own, start = np.split(within, 2)
    for level in levels:
        start[level] += start[parents[level]]
    return start + own
