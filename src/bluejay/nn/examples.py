"""Sentences as the network reads them, with whatever labels are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, runs_of, take_rows
from bluejay.engine.arcs import Arcs


@dataclass(frozen=True, eq=False)
class Examples:
    """The arrays have a row for each word, unless they say otherwise."""

    offsets: Ints
    inputs: Floats
    tag_bias: Floats
    """[word, tag], added to the network's scores."""
    features: Ints | None = None
    """[word, slot]: rows of the embedding table, of which row 0 stands for none."""
    tags: Bools | None = None
    """[word, tag]: which tags agree with what is given. All do where nothing is."""
    heads: Ints | None = None
    relations: Ints | None = None
    """Like the heads, -1 where unknown."""
    weights: Floats | None = None
    """Of each word's head and relation in the loss."""
    relation_bias: Floats | None = None
    """[word, universal relation]"""
    head_bias: Floats | None = None
    """In the layout of `Arcs`."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, sentences: Ints) -> "Examples":
        words, offsets = take_rows(self.offsets, sentences)
        arrays = self._arrays()
        cells = take_rows(self._arcs.rows, words)[0] if "head_bias" in arrays else words
        taken = {
            n: rows.take(cells if n == "head_bias" else words, 0) for n, rows in arrays.items()
        }
        return Examples(offsets, **taken)

    def with_features_dropped(
        self, rate: float | Sequence[float], random: np.random.Generator
    ) -> "Examples":
        """The rate may be one for each slot."""
        assert self.features is not None
        return replace(self, features=self.features * (random.random(self.features.shape) >= rate))

    @cached_property
    def _arcs(self) -> Arcs:
        return Arcs(self.offsets)

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
        names = parts[0]._arrays()
        return cls(offsets, **{n: np.concatenate([getattr(p, n) for p in parts]) for n in names})

    def _arrays(self) -> dict[str, np.ndarray]:
        named = ((field.name, getattr(self, field.name)) for field in fields(self)[1:])
        return {name: rows for name, rows in named if rows is not None}


def by_length(sentences: Ints, lengths: Ints, words: int) -> list[Ints]:
    """Batches of about so many words, each of sentences of similar length."""
    ordered = sentences[np.argsort(lengths[sentences], kind="stable")]
    return [ordered[run] for run in runs_of(offsets_of(lengths[ordered]), words)]


def shuffled_batches(
    draws: Iterator[Ints], lengths: Ints, words: int, random: np.random.Generator
) -> Iterator[Ints]:
    """Each draw of sentences, as batches in random order."""
    for drawn in draws:
        batches = by_length(drawn, lengths, words)
        yield from (batches[number] for number in random.permutation(len(batches)))
