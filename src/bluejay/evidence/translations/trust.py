"""From what is projected to log odds: linear models, fitted to translated treebanks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.evidence.block import Hints
from bluejay.evidence.translations.projection import SHAPES, SIDES, WIDE, WIDTHS, Pools, Projection

TAG_SCALE, HEAD_SCALE, RELATION_SCALE = 1.4, 1.1, 1.4
"""The fit cannot see what the annotator knows anyway, so these were chosen by its drafts."""
SHAPE_ODDS = 2.0
"""For a name or a number in an unknown language. Fitted weights did harm to some languages."""
FAINT = 0.01
"""A projected arc counts by the log of its chance, from about here on."""
ARC_INPUTS = 6
CELLS_A_WORD, FREE_CELLS = 100, 4_000_000
"""A text with more possible arcs, from sentences of thousands of words, gets no hints of heads."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """All are 0 where the translations say nothing."""

    projection: Projection
    by_token: Floats
    by_word: Floats

    @classmethod
    def of(cls, projection: Projection, pools: Pools) -> "Inputs":
        means = pools.means(projection.text.vocabulary)
        return cls(projection, np.sqrt(projection.by_token), np.sqrt(means))

    def by_arc(self) -> Iterator[tuple[Ints | slice, Floats]]:
        """For each input: cells of `Arcs`, and its values there."""
        for cells, chances in self.projection.by_arc():
            yield cells, np.log1p(chances / FAINT) / 2
        # A word, and one with its start, tends to have its head on the same side everywhere.
        text = self.projection.text
        arcs = Arcs(text.offsets)
        left = arcs.positions - 1
        sizes = np.column_stack([np.ones_like(left), left, np.diff(arcs.rows) - left - 1])
        for start in 0, sum(WIDTHS[:2]):
            sides = self.by_word[:, start:][:, SIDES]
            sides = sides / np.sqrt((sides**2).sum(axis=1, keepdims=True) + FAINT)
            yield slice(None), 2 * sides[text.words].ravel().repeat(sizes.ravel())


class Trust(NamedTuple):
    tags: Floats
    relations: Floats
    """[input of the token and then of its word, label]"""
    heads: Floats
    """[input of the arc, 1]"""

    def hints(self, inputs: Inputs, scale: float) -> Hints:
        text = inputs.projection.text

        def odds(weights: Floats) -> Floats:
            by_word = inputs.by_word @ weights[WIDE:]
            return inputs.by_token @ weights[:WIDE] + by_word[text.words]

        heads, cells = None, text.lengths @ (text.lengths + 1)
        if cells <= FREE_CELLS + CELLS_A_WORD * len(text.words):
            heads = np.zeros(cells, np.float32)
            for weight, (at, values) in zip(self.heads[:, 0], inputs.by_arc(), strict=True):
                heads[at] += scale * HEAD_SCALE * weight * values
        tags, relations = TAG_SCALE * odds(self.tags), RELATION_SCALE * odds(self.relations)
        shapes = slice(WIDE - len(SHAPES), WIDE)
        by_shape = inputs.by_token[:, shapes] + inputs.by_word[:, shapes][text.words]
        tags[:, SHAPES] += SHAPE_ODDS * by_shape
        return Hints(scale * tags, heads, scale * relations)

    def record(self) -> Record:
        return Record("trust in translations", arrays=self._asdict())

    @classmethod
    def restore(cls, record: Record) -> "Trust":
        trust, inputs = cls(**record.arrays), WIDE + sum(WIDTHS)
        shapes = [(inputs, len(UPOS)), (inputs, len(RELATIONS)), (ARC_INPUTS, 1)]
        if [table.shape for table in trust if np.abs(table).max() < 1e3] != shapes:
            raise ValueError("its arrays do not fit together")
        return trust
