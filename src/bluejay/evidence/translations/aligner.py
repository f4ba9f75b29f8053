"""The links between a text and its translations: what the aligner sees of the two sides."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from bluejay.data.arrays import Bools, Floats, Ints, beside, offsets_of, runs_of, take_rows
from bluejay.data.column import Column
from bluejay.data.text import Text
from bluejay.data.trees import NONE
from bluejay.engine.keys import keys
from bluejay.evidence.translations.links import Cues, LinkModel, Pairs, View, places
from bluejay.evidence.translations.words import MOST_WORDS, Reading, Translations, plain
from bluejay.threads import map_threads

WHOLE, START = slice(None), slice(4)
VIEWS = (WHOLE, WHOLE), (START, START), (slice(3), START), (slice(-4, None), START)
"""The letters that each view reads of a word, and of its translation."""
AFFIXES = slice(2), slice(-2, None)
"""They show which tags a word's translation is likely to have."""
PLACES = 5
KINDS = len(AFFIXES) + 1
ITERATIONS = 5
MARK_WITH_WORD = 0.01
SPELLING, FEWEST_LETTERS, MOST_LETTERS = 0.5, 4, 30
WEAKEST = 0.01
MOST_PAIRS, PAIRS_AT_A_TIME = 2_000_000, 200_000
"""A text with more pairs is learned from a sample of its sentences."""


class Links(NamedTuple):
    """In the order of the text's words."""

    word: Ints
    translated: Ints
    """A token of the text, and one of the translations."""
    posterior: Floats


def align(text: Text, translations: Translations) -> Links:
    """From the words alone."""
    bitext = Bitext(text, translations, Reading.by_shape(translations))
    return bitext.links(bitext.sample().learn())


def by_token(text: Text, letters: slice) -> Ints:
    """A key for those letters of each word."""
    return _by_word(text.vocabulary, letters.start, letters.stop)[text.words]


@lru_cache(maxsize=32)
def _by_word(words: tuple[str, ...], start: int | None, stop: int | None) -> Ints:
    return keys([word[start:stop] for word in map(plain, words)])


def is_mark(text: Text) -> Bools:
    marks = [not (word.isalnum() or any(map(str.isalnum, word))) for word in text.vocabulary]
    return np.array(marks, bool)[text.words]


@dataclass(frozen=True, eq=False)
class Bitext:
    text: Text
    translations: Translations
    reading: Reading

    def take(self, sentences: Ints) -> "Bitext":
        if len(sentences) == len(self.text):
            return self
        written = self.translations.written
        return Bitext(
            self.text.take(sentences),
            Translations(written.take(sentences)),
            self.reading.take(take_rows(written.offsets, sentences)[0]),
        )

    @property
    def pair_counts(self) -> Ints:
        """By sentence. A very long one has none, since its translation is cut short."""
        lengths = self.text.lengths
        return lengths * self.translations.written.lengths * (lengths <= MOST_WORDS)

    def sample(self) -> "Bitext":
        """The sentences to learn from: all that are translated, or some at even steps."""
        usable = np.flatnonzero(sizes := self.pair_counts)
        share = MOST_PAIRS / max(sizes.sum(), MOST_PAIRS)
        return self.take(usable[np.diff(np.ceil(np.arange(len(usable) + 1) * share)) > 0])

    def learn(self) -> LinkModel:
        return LinkModel.learn(self._pairs, self._pairs.views, self._cues, ITERATIONS)

    def links(self, model: LinkModel) -> Links:
        """Each sentence's links depend on that sentence and the model alone."""
        usable = np.flatnonzero(sizes := self.pair_counts)

        def of_run(run: Ints) -> Links:
            part, sides = self.take(usable[run]), (self.text, self.translations.written)
            own, theirs = (take_rows(side.offsets, usable[run])[0] for side in sides)
            posteriors = model.posteriors(pairs := part._pairs, part._cues)
            kept = np.flatnonzero(posteriors > WEAKEST)
            return Links(own[pairs.word[kept]], theirs[pairs.translated[kept]], posteriors[kept])

        runs = runs_of(offsets_of(sizes[usable]), PAIRS_AT_A_TIME)
        return Links(*map(np.concatenate, zip(*map_threads(of_run, runs), strict=True)))

    @cached_property
    def _pairs(self) -> Pairs:
        written = self.translations.written
        views = [(by_token(self.text, own), by_token(written, theirs)) for own, theirs in VIEWS]
        return Pairs(self.text.offsets, written.offsets, views)

    @cached_property
    def _cues(self) -> Cues:
        text, written, pairs = self.text, self.translations.written, self._pairs
        reading = self.reading
        tags = np.where(reading.tags.any(axis=1), reading.tags.argmax(axis=1), -1)
        kinds: list[View] = [(by_token(text, letters), tags) for letters in AFFIXES]
        own, theirs = ((PLACES * places(side.offsets)).astype(int) for side in (text, written))
        unlike = is_mark(text)[pairs.word] != is_mark(written)[pairs.translated]
        # With no tree, each word is taken to depend on the next.
        following = beside(np.arange(len(tags)), written.offsets, 1, NONE)
        return Cues(
            [*kinds, (own, theirs)],
            SPELLING * self._likeness(),
            np.where(unlike, np.float32(MARK_WITH_WORD), np.float32(1)),
            pairs.steps(np.where(reading.is_read, reading.parents, following)),
        )

    def _likeness(self) -> Floats:
        """By pair. Only words with the same first letter are compared, or for names the second."""
        pairs, sides = self._pairs, (self.text, self.translations.written)
        own, theirs = (Column(side.words, side.vocabulary) for side in sides)

        def same(letter: slice) -> Bools:
            first, second = (by_token(side, letter) for side in sides)
            return first[pairs.word] == second[pairs.translated]

        at = same(slice(1)) | (same(slice(1, 2)) & theirs.test(str.istitle)[pairs.translated])
        compared = own.take(pairs.word[at]).combine(theirs.take(pairs.translated[at]), _alike)
        found = np.zeros(len(at), np.float32)
        found[at] = compared.array(float)
        return found


def _alike(word: str, other: str) -> float:
    """Names, numbers and loans are spelled much the same on both sides."""
    word, other = plain(word), plain(other)
    if FEWEST_LETTERS <= len(word) <= MOST_LETTERS and len(other) >= FEWEST_LETTERS:
        return max(2 * Indel.normalized_similarity(word, other) - 1, 0) ** 2
    return float(word == other)
