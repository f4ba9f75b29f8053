"""The result of clustering."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Ints

MAX_CLASSES = 10_000
_CLASSES_SHOWN, _WORDS_SHOWN, _WIDTH = 10, 8, 79


@dataclass(frozen=True, eq=False)
class Clustering:
    """A class for each word, numbered from 0. A word under the minimum count has class -1."""

    vocabulary: tuple[str, ...]
    counts: Ints
    classes: Ints
    paths: tuple[str, ...] | None = None
    """For Brown clusters: the bits that lead from the root of the hierarchy to each class."""

    @property
    def size(self) -> int:
        """The number of classes."""
        return int(self.classes.max(initial=-1)) + 1

    def summary(self) -> str:
        """The commonest classes, each with its share of the text and its commonest words."""
        classed, order = self.classes >= 0, np.argsort(-self.counts, kind="stable")
        shares = np.bincount(self.classes[classed], self.counts[classed]) / self.counts.sum()
        rare = f", and {(~classed).sum():,} too rare for one" * (not classed.all())
        lines = [f"{classed.sum():,} distinct words in {self.size:,} classes{rare}. The commonest:"]
        for label in np.argsort(-shares, kind="stable")[:_CLASSES_SHOWN]:
            words = (
                self.vocabulary[at] for at in order[self.classes[order] == label][:_WORDS_SHOWN]
            )
            lines.append(f"  {shares[label]:6.1%}  {' '.join(words)}"[:_WIDTH])
        return "\n".join(lines)
