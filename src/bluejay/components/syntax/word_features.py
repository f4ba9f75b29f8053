"""A word's own features, for which tuning learns embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.spelling import fold_case

SUFFIXES, PREFIXES = (1, 2, 3, 4), (1, 2, 3, 5)


def feature_names(word: str, classes: Sequence[float]) -> list[str]:
    """Saved models depend on these names."""
    word = fold_case(word)
    return [
        f"word={word}",
        *(f"suffix {length}={word[-length:]}" for length in SUFFIXES),
        *(f"prefix {length}={word[:length]}" for length in PREFIXES),
        *(f"class {number}={label:.0f}" for number, label in enumerate(classes)),
    ]


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    names: tuple[str, ...]

    @classmethod
    def of(cls, words: Sequence[str], classes: Floats) -> "FeatureIndex":
        named = map(feature_names, words, classes.tolist())
        return cls(tuple(dict.fromkeys(name for names in named for name in names)))

    def rows(self, words: Sequence[str], classes: Floats) -> Ints:
        """[word, slot]: rows of the embedding table, counted from 1."""
        named, rows = map(feature_names, words, classes.tolist()), self._rows
        return np.array([[rows.get(name, 0) for name in names] for names in named], np.int32)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names, 1)}
