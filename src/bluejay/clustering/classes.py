"""The result of clustering."""

from dataclasses import dataclass

from bluejay.data.arrays import Ints
from bluejay.errors import UsageError

MAX_CLASSES = 10_000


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


def check_class_count(classes: int) -> None:
    if not 1 <= classes <= MAX_CLASSES:
        raise UsageError(
            f"the number of classes must be from 1 to {MAX_CLASSES:,}, not {classes:,}"
        )
