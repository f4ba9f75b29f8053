"""Glosses for a stem that has none: a word of the translation, one like it, or the stem itself."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from bluejay.components.glossing.analyses import as_written
from bluejay.components.glossing.bilingual import Bilingual
from bluejay.components.glossing.inventory import Inventory
from bluejay.components.glossing.translations import words_of_gloss
from bluejay.data import leipzig
from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.spelling import fold_case
from bluejay.evidence.translations.words import plain

MOST_CITED, MOST_ALIKE = 4, 3
LEAST_LIKENESS = 0.66
WORDS_AT_ONCE = 500
KINDS = "translated", "cited", "known", "name", "copied", "copied name", "spelled alike"
TRANSLATED, CITED, KNOWN, NAME, COPIED, COPIED_NAME, ALIKE = range(len(KINDS))

Source = TypeVar("Source", bound=Hashable)
Offer = tuple[str, int, float]
"""A gloss, its kind, and the chance of making it from a word of the translation."""


class Offers(NamedTuple):
    source: Ints
    """The number of what it was made from."""
    glosses: Column
    kind: Ints
    chance: Floats

    @classmethod
    def of(cls, sources: Column[Source], offer: Callable[[Source], Iterable[Offer]]) -> "Offers":
        made = [list(filter(_is_no_label, offer(source))) for source in sources.values]
        rows, offsets = take_rows(offsets_of(np.array([*map(len, made)], int)), sources.codes)
        glosses, kinds, chances = ([each[at] for own in made for each in own] for at in range(3))
        kind, chance = np.array(kinds, int)[rows], np.array(chances, float)[rows]
        return cls(row_of_each(offsets), Column.of(glosses).take(rows).map(str), kind, chance)

    def take(self, rows: Ints | Bools) -> "Offers":
        return Offers(
            self.source[rows], self.glosses.take(rows), self.kind[rows], self.chance[rows]
        )


def _is_no_label(offer: Offer) -> bool:
    """A grammatical label is the person's to invent."""
    return not (leipzig.is_grammatical(offer[0]) and any(map(str.isalpha, offer[0])))


class Offerer:
    def __init__(self, inventory: Inventory, bilingual: Bilingual) -> None:
        self.bilingual, self.containing = bilingual, defaultdict[str, list[str]](list)
        stems = (entry for entry in inventory.numbers if inventory.is_stem(entry))
        known = sorted({gloss for _, gloss in stems if words_of_gloss(gloss)})
        for gloss in known:
            for word in words_of_gloss(gloss):
                self.containing[word].append(gloss)
        self.pool = dict.fromkeys([*known, *bilingual.counts])
        """All that is known of the language of the glosses."""

    def from_translation(self, words: Column[tuple[str, bool]]) -> Offers:
        """Each is a word as it was written, and whether it is a name."""
        return Offers.of(
            words, lambda word: [(word[0], NAME, 0.0)] * word[1] + self._cited(word[0])
        )

    def _cited(self, written: str) -> list[Offer]:
        if not _is_no_label((written, TRANSLATED, 0.0)):  # `I` and `FBI` are not `i` and `fbi`
            return []
        word = fold_case(written)
        shorter = (word[:size] for size in range(max(len(word) - 3, 3), len(word)))
        forms = {s: 0.0 for s in shorter if s in self.pool} | self.bilingual.citation.forms(word)
        best = sorted(forms, key=lambda g: -(forms[g] + 0.02) * (1 + 3 * (g in self.pool)))
        found = {
            gloss: (KNOWN, forms[form])
            for form in best[1::-1]
            for gloss in self.containing.get(plain(form), ())[:3]
        }
        found |= {gloss: (CITED, forms[gloss]) for gloss in best[:MOST_CITED]}
        found[word] = TRANSLATED, forms[word]
        return [(gloss, *fields) for gloss, fields in found.items()]

    def from_spelling(self, words: Column[tuple[str, str]]) -> Offers:
        """For names and borrowed words. Each is a word as it was written, and its stem's piece."""
        alike = self._alike(sorted({plain(word) for word, _ in words.values}))

        def offer(source: tuple[str, str]) -> Iterable[Offer]:
            word, piece = source
            copy = as_written(piece, word) or word
            # Every word needs an offer, even one that looks like a label.
            yield copy if _is_no_label((copy, COPIED, 0.0)) else BLANK, COPIED, 0.0
            yield from [(copy[:1].upper() + copy[1:], COPIED_NAME, 0.0)] * word[:1].isupper()
            yield from ((gloss, ALIKE, 0.0) for gloss in alike[plain(word)][:MOST_ALIKE])

        return Offers.of(words, offer)

    def _alike(self, words: Sequence[str]) -> defaultdict[str, list[str]]:
        """The most alike first."""
        pool, plains, alike = [*self.pool], [*map(plain, self.pool)], defaultdict(list)
        for start in range(0, len(words) * bool(pool), WORDS_AT_ONCE):
            some, scorer = words[start : start + WORDS_AT_ONCE], Indel.normalized_similarity
            table = process.cdist(some, plains, scorer=scorer, score_cutoff=LEAST_LIKENESS)
            row, column = np.nonzero(table)
            for at in np.argsort(-table[row, column], kind="stable").tolist():
                alike[some[row[at]]].append(pool[column[at]])
        return alike
