"""What a model says of a corpus."""

from typing import NamedTuple

from bluejay.data.arrays import Floats
from bluejay.data.column import Column


class Guesses(NamedTuple):
    """The arguments of `provenance.write_guesses`. Each has a value for every word."""

    cells: dict[str, Column]
    """By field. A guess for a cell that was given is never written."""
    tag_confidence: Floats | None = None
    tag_source: Column | None = None
    head_confidence: Floats | None = None


class TagPosteriors(NamedTuple):
    """``probabilities[word, i]`` is the probability that a word of the corpus has ``tags[i]``."""

    tags: tuple[str, ...]
    probabilities: Floats
