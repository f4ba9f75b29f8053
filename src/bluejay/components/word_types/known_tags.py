"""What a lexicon and a person's own tags say about the words of a text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Bools, Floats
from bluejay.data.lexicon import Lexicon
from bluejay.nn.feedforward import softmax

LEAST_SHARE = 1e-5
GUESS_COUNT = 0.5
"""What the guess for a word counts for, beside its given tags."""
LEXICON_TRUST = 0.95
"""The share of a listed word's occurrences that are expected to have a listed tag."""
LETTER_ODDS, MOST_LETTERS = 5.0, 4
"""Each letter of a listed stem or affix makes its tags likelier, as a chance match gets rarer."""


@dataclass(frozen=True, eq=False)
class KnownTags:
    """Tables by word and tag."""

    listed: Floats
    """1 where the lexicon lists the pair."""
    given: Floats
    """How often the text came with the pair."""
    inside: Floats
    """How much of the word is a listed headword or stem with that tag."""
    bound: Floats
    """How many of the word's letters are in a listed stem, prefix or suffix with that tag."""
    hinted: Floats | None = None
    """Log odds from glosses or an encoder."""

    @classmethod
    def of(
        cls,
        words: Sequence[str],
        lexicon: Lexicon | None,
        columns: dict[str, int],
        width: int,
    ) -> "KnownTags":
        """`columns` says where each of the lexicon's tags goes."""
        listed, given, inside, bound = np.zeros((4, len(words), width), np.float32)
        if lexicon is None:
            return cls(listed, given, inside, bound)
        for row, word in enumerate(words):
            for tag in lexicon.lookup(word):
                if tag in columns:
                    listed[row, columns[tag]] = 1
            size, kinds = len(lexicon.key(word)), set()
            for part in lexicon.parts(word):
                free = part.kind == "headword"
                if part.kind in kinds or (free and part.start and part.end < size):
                    continue
                kinds.add(part.kind)  # the longest of each kind speaks
                tags = [columns[tag] for tag in part.tags if tag in columns]
                bound[row, tags] += 0 if free else part.end - part.start
                if free or part.kind == "stem":
                    inside[row, tags] = (part.end - part.start) / size
        return cls(listed, given, inside, bound)

    @classmethod
    def by_name(
        cls, words: Sequence[str], lexicon: Lexicon | None, tags: Sequence[str]
    ) -> "KnownTags":
        return cls.of(words, lexicon, {tag: column for column, tag in enumerate(tags)}, len(tags))

    @property
    def named(self) -> Bools:
        """Where the lexicon has the tag for the word, for a bound part of it, or for most of it."""
        return (self.listed > 0) | (self.bound > 0) | (self.inside > 0.6)

    @property
    def known(self) -> Floats:
        """A column that is 1 for each word that is listed or was given a tag."""
        return (self.listed + self.given).max(axis=1, keepdims=True).clip(0, 1)

    def with_hints(self, guess: Floats) -> Floats:
        if self.hinted is None:
            return guess
        return softmax(np.log(guess + np.float32(1e-4)) + self.hinted)

    def revise(self, guess: Floats) -> Floats:
        """Guessed shares of each word's tags, with this evidence counted."""
        guess = self.with_hints(guess)
        odds = LETTER_ODDS ** self.bound.clip(0, MOST_LETTERS)
        shares = normalized(guess * odds + 0.01 * (odds - 1))  # even a tag guessed to be impossible
        # The root evens out the listed tags: that each is listed says that each occurs.
        among_listed = normalized(self.listed * np.sqrt(shares + 1e-6))
        shares += LEXICON_TRUST * (among_listed - self.listed.max(axis=1, keepdims=True) * shares)
        return normalized(self.given + GUESS_COUNT * shares)


def final_shares(
    guess: Floats, evidence: KnownTags, strict: bool, permitted: Bools | bool = True
) -> Floats:
    shares = (evidence.revise(guess) + LEAST_SHARE) * permitted
    if strict:
        shares *= ~evidence.listed.any(axis=1, keepdims=True) | (evidence.listed > 0)
    return normalized(shares)


def normalized(table: Floats) -> Floats:
    """Each row divided by its sum. A row of zeros stays so."""
    return table / np.maximum(table.sum(axis=1, keepdims=True), np.float32(1e-30))
