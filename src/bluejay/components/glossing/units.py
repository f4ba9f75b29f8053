"""The units that some words might be cut into, with the scores that counts give them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import LONGEST_WORD, Analyses, Unit
from bluejay.components.glossing.inventory import NEW, Inventory
from bluejay.data import leipzig
from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.column import Column
from bluejay.data.text import Text, numbered
from bluejay.engine.keys import Tally, mixed, summed
from bluejay.engine.lattices.kneser_ney import bigrams
from bluejay.engine.segments import Segments

MOST_LETTERS = 400
ANY_COPY = 0.3
"""The chance of a reduplicant's piece, which its neighbor fixes but for its length."""


@dataclass(frozen=True, eq=False)
class Units:
    """The symbols are the `listed` units, then a new stem of each length, and then `END`."""

    listed: Sequence[Unit]
    segments: Segments
    classes: Ints
    chances: Floats
    """[symbol, view]: its probability in its class. That of a new stem's letters is on its arc."""
    traits: list[list[str]]
    """By symbol: the names of its weights."""
    transitions: Floats

    def factors(self, view: int) -> Tables:
        return {"emission": self.chances[:, view].copy(), "transition": self.transitions[view]}

    def spelled(self, words: Sequence[str]) -> Text:
        """Each word as a sentence of letters."""
        return Text.of(words).extending(self.segments.spellings.vocabulary)

    @cached_property
    def symbols(self) -> dict[Unit, int]:
        """Of the known morphemes."""
        return {unit: at for at, unit in enumerate(self.listed) if self.classes[at] != NEW}

    @cached_property
    def new_stems(self) -> dict[str, int]:
        """The symbols of the strings that recur."""
        return {unit.piece: at for at, unit in enumerate(self.listed) if self.classes[at] == NEW}


def units_for(words: Sequence[str], inventory: Inventory) -> Units:
    words = [word for word in words if len(word) <= LONGEST_WORD]
    words += [way for word in words for way in processes.respellings(word, inventory.infixes)]
    copying = any(form == processes.COPY for form, _ in inventory.numbers)
    copies = {copy: ANY_COPY for word in words * copying for copy in processes.copies_in(word)}
    recurring = sorted(stem for stem, n in inventory.stems.support.items() if n > 1)
    inside = _inside(words, set(recurring).union(copies, *inventory.allomorphs.values()))
    by_rule = dict(_allomorphs(copies, inside, inventory))
    known, numbers = list(by_rule), [inventory.numbers[unit[1:]] for unit in by_rule]
    classes, stems = inventory.classes[numbers], inventory.stems
    sizes = summed(inventory.classes, inventory.counts, len(inventory.side_of_class))
    chances = inventory.counts[numbers] / (sizes[classes] + 0.5) * _spellings(by_rule, inventory)

    recurring = [stem for stem in recurring if stem in inside]
    listed = [*known, *(Unit(stem, stem) for stem in recurring)]
    spellings = Text.of([unit.piece for unit in listed])
    alphabet = tuple(numbered([*spellings.vocabulary, *"".join(words)]))
    lengths = range(1, max(map(len, words), default=1) + 1)
    segments = Segments(
        replace(spellings, vocabulary=alphabet),
        np.repeat([False, True], [len(known), len(recurring)]),
        len(listed) + np.arange(len(lengths)),
        *_letters_of_stems(inventory, alphabet),
    )
    traits = [
        [f"side {side}, {min(len(unit.piece), 4)} letters, changed {unit.piece != unit.form}"]
        for unit, side in zip(known, inventory.sides[numbers].tolist(), strict=True)
    ]
    for stem in recurring:
        recurs = f"{min(len(stem), 5)} letters recur {stems.support[stem].bit_length()}"
        traits.append([*_new(len(stem)), recurs, *["is a word"] * (stem in stems.words)])
    new = len(recurring) + len(lengths)
    return Units(
        listed,
        segments,
        np.concatenate([classes, np.full(new, NEW), [0]]).astype(np.int64),
        np.vstack([chances, np.ones((new + 1, chances.shape[1]))]),
        [*traits, *map(_new, lengths), []],
        inventory.transitions,
    )


def _new(length: int) -> list[str]:
    return ["new", f"new, {min(length, 10)} letters"]


def _inside(words: Sequence[str], pieces: set[str]) -> set[str]:
    """Those that some word has, also with a boundary. All substrings would take much memory."""
    marks = set(leipzig.BOUNDARIES).intersection("".join(words))
    wanted = pieces.union(marks, *((m + piece, piece + m) for m in marks for piece in pieces))
    return wanted.intersection(
        word[a:b] for word in words for a in range(len(word)) for b in range(a, len(word) + 1)
    )


def _allomorphs(
    copies: dict[str, float], inside: Set[str], inventory: Inventory
) -> Iterator[tuple[Unit, float]]:
    """Each known morpheme with each piece that it was seen with or that a rule gives it.

    With each comes the chance that the rules give that piece.
    """
    marks = [mark for mark in leipzig.BOUNDARIES if mark in inside]
    for (form, gloss), pieces in inventory.allomorphs.items():
        if form == processes.COPY:
            pieces = copies
        for piece in filter(inside.__contains__, pieces):
            yield Unit(piece, form, gloss), pieces[piece]
            # Some people write the boundary in the word itself.
            for marked in (way for mark in marks for way in (mark + piece, piece + mark)):
                if piece and marked in inside and marked not in pieces:
                    yield Unit(marked, form, gloss), max(pieces[piece], 0.01)


def _spellings(by_rule: dict[Unit, float], inventory: Inventory) -> Floats:
    """[unit, view]: P(piece | morpheme), which backs off to its form and then to the rules."""
    units = Analyses(np.arange(len(by_rule) + 1), Column(np.arange(len(by_rule)), tuple(by_rule)))
    seen = inventory.examples.analyses
    chances = np.fromiter(by_rule.values(), float)[:, None]
    for known, asked, room in (seen.form, units.form, 2), (seen.entry, units.entry, 3):
        both = Tally(mixed(known, seen.piece), inventory.with_listed).views(
            mixed(asked, units.piece)
        )
        chances = (both + room * chances) / (
            Tally(known, inventory.with_listed).views(asked) + room
        )
    return chances


@lru_cache(maxsize=1)
def _spelled_out(vocabulary: tuple[str, ...]) -> tuple[Text, Counter[str]]:
    return Text.of(vocabulary), Counter("".join(vocabulary))


def _letters_of_stems(inventory: Inventory, alphabet: Sequence[str]) -> tuple[Ints, Floats]:
    """Each letter's kind, and a bigram model of those. Rare letters and new ones are all kind 0.

    The words of the text stand in while few stems are known.
    """
    units = inventory.examples.analyses.units.values
    stems = sorted({unit.piece for unit in units if unit.piece and inventory.is_stem(unit[1:])})
    (words, letters), known = _spelled_out(tuple(inventory.vocabulary)), Text.of(stems)
    seen = letters + Counter("".join(stems))
    special = (
        letter
        for letter in alphabet
        if unicodedata.combining(letter) or letter in leipzig.BOUNDARIES + processes.INFIX
    )
    kinds = numbered(
        ["any other", *(letter for letter, _ in seen.most_common(MOST_LETTERS)), *special]
    )

    def kinds_of(letters: Iterable[str]) -> Ints:
        return np.array([kinds.get(letter, 0) for letter in letters], np.int64)

    counts = np.zeros((2, len(kinds) + 1, len(kinds) + 1))
    for count, text in zip(counts, (words, known), strict=True):
        kind = np.append(kinds_of(text.vocabulary), -1)
        np.add.at(count, tuple(kind[side] for side in bigrams(text)), 1)
    totals = counts.sum(axis=2, keepdims=True)
    counts[:, :, 0] /= max(len(seen.keys() - kinds.keys()), 1)
    chances = (counts[0].sum(axis=0) + 1) / (totals[0].sum() + 30)
    for count, total, room in zip(counts, totals, (3, 30), strict=True):
        chances = (count + room * chances) / (total + room)
    spelling = np.log(chances)
    for letter, number in kinds.items():
        if letter == processes.INFIX:
            spelling[:, number] = -np.inf
        elif letter in leipzig.BOUNDARIES:
            spelling[-1, number] = spelling[number, -1] = -30
        elif unicodedata.combining(letter[0]):
            spelling[-1, number] = -np.inf
    return kinds_of(alphabet), spelling
