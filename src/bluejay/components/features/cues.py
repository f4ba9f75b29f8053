"""The cues to a word's features: its spelling, lemma and gloss, and the words around it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from bluejay.components.morphology.edits import edits_between
from bluejay.components.morphology.words import (
    TaggedWords,
    distinct_rows,
    folded,
    gloss_parts,
    indicators,
    unmarked,
)
from bluejay.data.arrays import Floats, Ints
from bluejay.data.column import Column
from bluejay.data.universal_tags import UPOS


@dataclass(frozen=True, eq=False)
class Cues:
    """Named cues in groups, so that those of a word type are spelled out and scored once."""

    groups: list[list[str]]
    """Saved models depend on these names."""
    of_words: Ints
    """[word, template]: the groups that each word has."""
    strengths: list[float]
    """By template: the value of its cues. Spelling has so many that it would drown the others."""

    @classmethod
    def of(cls, words: TaggedWords, lemmas: Column | None, chosen: Ints) -> "Cues":
        """The cues of the chosen words."""
        forms, tags = words.forms.map(folded), Column(words.tags, UPOS)
        templates: list[tuple[Callable[..., list[str]], list[Column], float]] = [
            (_spelling, [forms, tags], 0.6),
            (_gloss, [words.glosses], 1.5),
            (_tags, [tags, words.beside(tags, -1), words.beside(tags, 1)], 1.0),
        ]
        endings = forms.map(lambda word: word[-2:])
        for distance, strength in (-2, 0.6), (-1, 1.0), (1, 1.0), (2, 0.6):
            for name, column in (_neighbor, forms), (_ending_of_neighbor, endings):
                templates.append(
                    (partial(name, distance), [words.beside(column, distance)], strength)
                )
        if lemmas is not None:
            templates.append((_lemma, [forms, lemmas], 1.3))
        groups: list[list[str]] = []
        of_words = []
        for name, columns, _ in templates:
            first, rows = distinct_rows(*(column.codes[chosen] for column in columns))
            of_words.append(len(groups) + rows)
            groups += map(name, *(column.take(chosen[first]) for column in columns))
        return cls(groups, np.stack(of_words, axis=1), [strength for *_, strength in templates])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(chain.from_iterable(self.groups)))

    def matrix(self, columns: Mapping[str, int]) -> csr_array:
        """[word, cue]"""
        return self._membership() @ indicators(self.groups, columns)

    def scores(self, columns: Mapping[str, int], weights: Floats) -> Floats:
        """The product of `matrix` and the weights."""
        return np.asarray(self._membership() @ (indicators(self.groups, columns) @ weights))

    def _membership(self) -> csr_array:
        words, templates = self.of_words.shape
        values = np.tile(np.array(self.strengths, np.float32), words)
        cells = values, self.of_words.ravel(), np.arange(words + 1) * templates
        return csr_array(cells, shape=(words, len(self.groups)))


def _spelling(word: str, tag: str) -> list[str]:
    plain = unmarked(word)
    names = [f"word={word}", f"plain={plain}", f"end={word[-2:]}", f"end={word[-3:]}"]
    names += [f"suffix={plain[-n:]}" for n in range(1, min(len(plain), 6) + 1)]
    names += [f"prefix={plain[:n]}" for n in range(1, min(len(plain), 4) + 1)]
    names += [f"inside={plain[at : at + n]}" for n in (2, 3) for at in range(len(plain) - n + 1)]
    names += [f"{tag} word={word}", f"{tag} suffix={plain[-1:]}", f"{tag} suffix={plain[-2:]}"]
    names += [f"{tag} prefix={plain[:1]}", f"{tag} prefix={plain[:2]}"]
    return list(dict.fromkeys(names))


def _gloss(gloss: str) -> list[str]:
    return [f"gloss={gloss}", *(f"glossed={part}" for part in gloss_parts(gloss))] if gloss else []


def _tags(tag: str, before: str, after: str) -> list[str]:
    return [f"tag={tag}", f"{tag} after={before}", f"{tag} before={after}"]


def _neighbor(distance: int, word: str) -> list[str]:
    return [f"{distance} word={word}"]


def _ending_of_neighbor(distance: int, ending: str) -> list[str]:
    names = [f"{distance} end={ending}", f"{distance} last={ending[-1:]}"]
    return names if abs(distance) == 1 else names[:1]


def _lemma(word: str, lemma: str) -> list[str]:
    (cut, prefix), (end, suffix) = edits_between(word, folded(lemma)) or ((len(word), ""), (0, ""))
    return [f"lemma={lemma}", f"edit={cut} {prefix} {end} {suffix}"]
