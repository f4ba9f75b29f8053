"""The words of each sentence's translation."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Self

import numpy as np
import regex

from bluejay.data.arrays import Bools
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import fold_case
from bluejay.data.text import Text

WORD = regex.compile(r"\p{Ideographic}|[[\p{L}\p{M}\p{N}]--\p{Ideographic}]+", regex.V1)
MOST_WORDS = 150
"""The rest of a longer translation is not read."""


@lru_cache(maxsize=1 << 17)
def plain(word: str) -> str:
    """In small letters, without accents, tone marks and vowel points. Indic vowel signs stay."""
    apart = unicodedata.normalize("NFD", fold_case(word))
    return apart if apart.isascii() else "".join(filterfalse(unicodedata.combining, apart))


def commonest_language(text: LayeredText) -> str:
    """The name under which most sentences have a translation."""
    names = Counter(name for header in text.headers for name, line in header.translations if line)
    return max(names, key=names.__getitem__, default="")


def lines_in(text: LayeredText, language: str) -> list[str]:
    """Each sentence's translation under this name, or else its only one, or else nothing."""
    found = (dict(header.translations) for header in text.headers)
    return [own.get(language) or " ".join(own.values()) * (len(own) == 1) for own in found]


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
