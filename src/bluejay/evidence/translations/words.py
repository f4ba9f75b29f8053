"""The words of each sentence's translation, and what is read in them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import NamedTuple, Self

import numpy as np
import regex

from bluejay.data.arrays import Bools, Floats, Ints, beside
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.relations import RELATIONS
from bluejay.data.spelling import fold_case
from bluejay.data.text import Text
from bluejay.data.trees import NONE
from bluejay.data.universal_tags import UPOS

WORD = regex.compile(r"\p{Ideographic}|[[\p{L}\p{M}\p{N}]--\p{Ideographic}]+", regex.V1)
MOST_WORDS = 150
"""The rest of a longer translation is not read."""


@lru_cache(maxsize=1 << 17)
def plain(word: str) -> str:
    """In small letters, without accents, tone marks and vowel points. Indic vowel signs stay."""
    apart = unicodedata.normalize("NFD", fold_case(word))
    return apart if apart.isascii() else "".join(filterfalse(unicodedata.combining, apart))


def lines_in(text: LayeredText, *names: str) -> list[str]:
    """Each sentence's translation under the first of these names that it has, or else its first."""
    found = (dict(header.translations) for header in text.headers)
    return [next(filter(None, (*map(own.get, names), *own.values())), "") for own in found]


@dataclass(frozen=True, eq=False)
class Translations:
    written: Text
    """A sentence for each of the text's. It is empty where there is no translation."""

    @classmethod
    def of_lines(cls, lines: Iterable[str]) -> Self:
        return cls(Text.of(WORD.findall(line)[:MOST_WORDS] for line in lines))

    @cached_property
    def small(self) -> Text:
        return self.written.respell([fold_case(word) for word in self.written.vocabulary])

    @cached_property
    def plains(self) -> list[str]:
        """By word of `small`."""
        return [plain(word) for word in self.small.vocabulary]

    @cached_property
    def named(self) -> Bools:
        """By token: whether it has a capital that most of its uses have, not at the start."""
        written, small = self.written, self.small
        capital = np.array([word[0].isupper() for word in written.vocabulary], bool)[written.words]
        inner = np.ones(len(capital) + 1, bool)
        inner[written.offsets[:-1]] = False
        usual = np.bincount(small.words, (2 * capital - 1) * (0.01 + inner[:-1])) > 0
        return capital & usual[small.words]


class Reading(NamedTuple):
    """The tags and trees of the translations, by token."""

    tags: Floats
    relations: Floats
    """The probability of each. All are 0 where nothing is known."""
    parents: Ints
    """As in `data.trees`."""

    @classmethod
    def by_shape(cls, translations: Translations) -> "Reading":
        """In any language, one can tell marks, numbers and names."""
        written, size = translations.written, len(translations.written.words)
        words = Column(written.words, written.vocabulary)
        named = translations.named & beside(np.ones(size, bool), written.offsets, -1, False)
        named &= words.test(lambda word: len(word) > 1)
        tags = np.where(named, UPOS.index("PROPN"), words.map(_shape).index_in(UPOS))
        by_tag = np.float32(1) * (tags[:, None] == np.arange(len(UPOS)))
        return cls(by_tag, np.zeros((size, len(RELATIONS)), np.float32), np.full(size, NONE))

    @property
    def is_read(self) -> Bools:
        return np.asarray(self.relations.any(axis=1))

    def take(self, tokens: Ints) -> "Reading":
        """Of some whole sentences."""
        parents = self.parents[tokens]
        moved = np.where(parents == NONE, NONE, parents - tokens + np.arange(len(tokens)))
        return Reading(self.tags[tokens], self.relations[tokens], moved)


def _shape(word: str) -> str:
    return "NUM" if word[0].isdigit() else "" if any(map(str.isalpha, word)) else "PUNCT"
