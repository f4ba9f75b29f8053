"""Which words of the translations go with which words of the text, learned with no label.

IBM Model 1 (Brown and others 1993) runs in both directions, and a link counts as far as the two
agree (Liang, Taskar & Klein 2006). That is done for several views of a word, such as its stem.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.components.glossing.stems import Stems
from bluejay.components.glossing.translations import Translations
from bluejay.data.arrays import Floats, Ints, row_of_each, take_rows
from bluejay.data.column import Column
from bluejay.engine.keys import Tally, distinct, keys, mixed
from bluejay.threads import map_threads

ITERATIONS = 3
UNLINKED = 0.003
WEAKEST = 0.02
VIEWS = 3


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each word of a text with each word of its sentence's translation."""

    words: Column
    sentences: Ints
    """The offsets of the sentences."""
    translations: Translations
    stems: Stems

    @cached_property
    def _listed(self) -> tuple[Ints, Ints]:
        return take_rows(self.translations.small.offsets, row_of_each(self.sentences))

    @property
    def offsets(self) -> Ints:
        """Word i has the pairs ``offsets[i]`` to ``offsets[i + 1]``."""
        return self._listed[1]

    @cached_property
    def word(self) -> Ints:
        return row_of_each(self.offsets)

    @property
    def translated(self) -> Ints:
        return self._listed[0]

    @cached_property
    def views(self) -> list[tuple[Ints, Ints]]:
        """Each view's key for each word of the text, and for each word of the translations."""
        values, plains = self.words.values, self.translations.plains
        own = (values, 99), (map(self.stems.likeliest, values), 4), ((w[:4] for w in values), 5)
        theirs = self.translations.small.words
        return [
            (keys(strings)[self.words.codes], keys(word[:size] for word in plains)[theirs])
            for strings, size in own
        ]

    @cached_property
    def distance(self) -> Floats:
        """Between their places in their sentences, each from 0 to 1."""
        theirs = _places(self.translations.small.offsets)[self.translated]
        return np.abs(_places(self.sentences)[self.word] - theirs)

    def keys(self, view: int) -> Ints:
        own, theirs = self.views[view]
        return mixed(own[self.word], theirs[self.translated])

    def learn(self) -> list[Tally]:
        """For each view, a pair's share of the word's links and of the other's, and its count."""
        return map_threads(self._learn, range(len(self.views)))

    def _learn(self, view: int) -> Tally:
        found = self.keys(view)
        first, pair = distinct(found)
        own, theirs = (distinct(side)[1] for side in self.views[view])
        sizes = (
            np.bincount(own)[own[self.word[first]]],
            np.bincount(theirs)[theirs[self.translated[first]]],
        )
        counts = np.minimum(np.bincount(pair), np.minimum(*sizes))
        forward = backward = counts / (sizes[0] + sizes[1] + 1)
        for _ in range(ITERATIONS):
            counts = np.bincount(pair, self._agreed(forward[pair], backward[pair], UNLINKED))
            forward, backward = counts / (sizes[0] + 1), counts / (sizes[1] + 1)
        kept = counts > WEAKEST
        return Tally(found[first[kept]], np.stack([forward, backward, counts], axis=1)[kept])

    def _agreed(self, forward: Floats, backward: Floats, unlinked: float) -> Floats:
        into = np.bincount(self.translated, forward) + unlinked
        out_of = np.bincount(self.word, backward) + unlinked
        return np.sqrt(forward * backward / (into[self.translated] * out_of[self.word]))

    def strongest(self, links: Sequence[Tally]) -> tuple[Ints, Floats]:
        """By word: the translation's token that it is most likely linked to, and how likely."""
        found = self.keys(1)
        strength = np.sqrt(links[1](found, 0) * links[1](found, 1)) * np.exp(-2 * self.distance)
        strength = self._agreed(strength, strength, 0.01)
        token, best = np.zeros(len(self.words), np.int64), np.zeros(len(self.words))
        np.maximum.at(best, self.word, strength)
        chosen = strength == best[self.word]
        token[self.word[chosen]] = self.translated[chosen]
        return token, best


def _places(offsets: Ints) -> Floats:
    row = row_of_each(offsets)
    return ((np.arange(len(row)) - offsets[row] + 0.5) / np.diff(offsets)[row]).astype(np.float32)
