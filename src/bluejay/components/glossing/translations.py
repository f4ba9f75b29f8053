"""Which glosses the words of each sentence's translation spell."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import Prefix
from scipy.sparse import csr_array

from bluejay.data import leipzig
from bluejay.data.arrays import Floats, Ints, row_of_each, take_rows
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.text import Text
from bluejay.evidence.translations.words import WORD, Translations, lines_in, plain

_LABEL = regex.compile(r"\$\w+|\b\p{Lu}{2,}\b")
FOUND = 0.5
"""A gloss is found in a translation that has a word at least so like it."""


@lru_cache(maxsize=1 << 16)
def words_of_gloss(gloss: str) -> tuple[str, ...]:
    """Those that a translation might have too: all but its labels."""
    lexical = "" if leipzig.is_grammatical(gloss) else _LABEL.sub("", gloss)
    return tuple(map(plain, WORD.findall(lexical)))


def is_name(gloss: str) -> bool:
    return gloss[:1].isupper() and gloss[1:].islower()


def language_of_glosses(text: LayeredText) -> str:
    """Of the languages that the text is translated into, the one that has most of its glosses."""
    lines = defaultdict[str, list[str]](list)
    for header in text.headers:
        for language, line in header.translations:
            lines[language].append(line)
    if len(lines) < 2:
        return next(iter(lines), "")
    glosses = {word for gloss in text.glosses.values for word in words_of_gloss(gloss)}
    words = {name: WORD.findall(plain(" ".join(own))) for name, own in lines.items()}
    return max(words, key=lambda name: len(glosses.intersection(words[name])))


class GlossSources(Translations):
    """Translations as the glosser reads them."""

    @classmethod
    def of(cls, text: LayeredText, language: str) -> "GlossSources":
        """An uncut word's gloss joins its sentence's translation."""
        glosses, lines = text.gloss.only(~text.morphemes.test(bool)), lines_in(text, language)
        for at in np.flatnonzero(text.any_word(glosses.annotated)).tolist():
            own = glosses[text.offsets[at] : text.offsets[at + 1]]
            lines[at] += " ".join(["", *(_LABEL.sub("", gloss) for gloss in own if gloss != BLANK)])
        return cls.of_lines(lines)

    @cached_property
    def incidence(self) -> csr_array:
        """[sentence, word of `small`]"""
        small = self.small
        cells = np.ones(len(small.words), np.float32), (row_of_each(small.offsets), small.words)
        return csr_array(cells, (len(small), len(small.vocabulary) + 1)).sign()

    def likeness(self, words: Sequence[str]) -> csr_array:
        """[plain word, word of `small`]: 1 if they are the same, and less if they start alike."""
        groups = defaultdict[str, tuple[list[int], list[int]]](lambda: ([], []))
        for side, strings in enumerate((words, self.plains)):
            for number, string in enumerate(strings):
                groups[string[:2]][side].append(number)
        groups.pop("", None)
        cells = [(np.zeros(0), np.zeros(0, int), np.zeros(0, int))]
        for own, theirs in filter(all, groups.values()):
            first, second = [words[at] for at in own], [self.plains[at] for at in theirs]
            same = process.cdist(first, second, scorer=Prefix.similarity, dtype=np.int32)
            lost, added = np.array([*map(len, first)])[:, None] - same, [*map(len, second)] - same
            alike = same / (same + lost + 0.35 * added + 0.3 * (lost + added > 0))
            row, column = np.nonzero(alike > 0.45)
            cells.append((alike[row, column], np.array(own)[row], np.array(theirs)[column]))
        values, rows, columns = map(np.concatenate, zip(*cells, strict=True))
        return csr_array((values, (rows, columns)), (len(words), len(self.plains) + 1), np.float32)

    def overlap(self, glosses: Sequence[str], gloss: Ints, sentence: Ints) -> tuple[Floats, Floats]:
        """For pairs of a gloss and a sentence: how like one of the translation's words the gloss's
        are, on average and at most. A label has 0.
        """
        parts, size = Text.of(map(words_of_gloss, glosses)), len(self.small)
        pairs, pair = np.unique(gloss.astype(np.int64) * size + sentence, return_inverse=True)
        part, offsets = take_rows(parts.offsets, pairs // size)
        owner, best = row_of_each(offsets), np.zeros(len(pairs))
        if not len(part):
            return best[pair], best[pair]
        alike = self.likeness(parts.vocabulary)[parts.words[part]]
        found = alike.multiply(self.incidence[pairs[owner] % size]).max(axis=1).toarray()
        np.maximum.at(best, owner, found)
        mean = np.bincount(owner, found, len(pairs)) / np.maximum(np.diff(offsets), 1)
        return mean[pair], best[pair]
