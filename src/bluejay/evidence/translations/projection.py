"""What the links carry over from the translations' tags and trees to the words of the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bluejay.data.arrays import Floats, Ints
from bluejay.data.relations import RELATIONS
from bluejay.data.text import Text
from bluejay.data.trees import NONE
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.engine.keys import Tally, keys
from bluejay.evidence.translations.aligner import Bitext, by_token
from bluejay.evidence.translations.links import LinkModel
from bluejay.evidence.translations.words import Reading, plain

POOLS = slice(None), slice(4), slice(3), slice(-3, None), slice(-2, None)
"""The letters by which words share their evidence. The first is the whole word."""

# The columns: tags, the head's side, relations, and the shapes in a translation that is not read.
SIDES = slice(len(UPOS), len(UPOS) + 3)
"""For a head that is the root, to the left and to the right."""
SHAPES = UPOS.index("PROPN"), UPOS.index("NUM")
SURE = 0.3
"""A shape counts only through a link so likely, since nothing else outweighs a stray one."""
NARROW, WIDE = SIDES.stop, SIDES.stop + len(RELATIONS) + len(SHAPES)
"""Only the token and its whole word have all the columns."""
WIDTHS = WIDE, *[NARROW] * (len(POOLS) - 1)


@dataclass(frozen=True, eq=False)
class Projection:
    text: Text
    reading: Reading
    links: csr_array
    """[token of the text, token of the translations]"""

    @classmethod
    def of(cls, bitext: Bitext, model: LinkModel) -> "Projection":
        links = bitext.links(model)
        shape = len(bitext.text.words), len(bitext.reading.tags)
        matrix = csr_array((links.posterior, (links.word, links.translated)), shape)
        return cls(bitext.text, bitext.reading, matrix)

    @cached_property
    def by_token(self) -> Floats:
        """[token, WIDE]: the sums over its links."""
        reading, links, arcs = self.reading, self.links, self._arcs.tocoo()
        relations, size = links @ reading.relations, links.shape[0]
        sides, read = (arcs.col < arcs.row, arcs.col > arcs.row), reading.is_read[:, None]
        columns = (
            links @ (reading.tags * read),
            relations[:, RELATIONS.index("root")],
            *(np.bincount(arcs.row, arcs.data * side, size) for side in sides),
            relations,
            links.multiply(links > SURE) @ (reading.tags[:, SHAPES] * ~read),
        )
        return np.column_stack(columns).astype(np.float32)

    def by_arc(self) -> list[tuple[Ints, Floats]]:
        """Cells of `Arcs`, and the chance that the two words' links are related in each way."""
        arcs, links = Arcs(self.text.offsets), self.links
        parent, grandparent, same = self._arcs, self._up @ self._tree @ links.T, links @ links.T
        found = [matrix.tocoo() for matrix in (parent, grandparent, same)]
        cells = [(arcs.rows[own.row] + arcs.positions[own.col], own.data) for own in found]
        return [*cells, (arcs.rows[:-1], self.by_token[:, SIDES.start])]

    @cached_property
    def _tree(self) -> csr_array:
        """[token, its parent], in the translations."""
        parents = self.reading.parents
        children = np.flatnonzero(parents != NONE)
        cells = np.ones(len(children), np.float32), (children, parents[children])
        return csr_array(cells, (len(parents),) * 2)

    @cached_property
    def _up(self) -> csr_array:
        return self.links @ self._tree

    @cached_property
    def _arcs(self) -> csr_array:
        return self._up @ self.links.T


@dataclass(frozen=True, eq=False)
class Pools:
    """The sums of `Projection.by_token` over all uses of a word, or of its start or end.

    They speak for a word in a sentence with no translation too.
    """

    tallies: Sequence[Tally]
    """The last column counts the tokens."""

    @classmethod
    def of(cls, projection: Projection) -> "Pools":
        linked = np.diff(projection.links.indptr) > 0
        found, text = projection.by_token[linked], projection.text
        return cls(
            [
                Tally(
                    by_token(text, letters)[linked], np.insert(found[:, :width], width, 1, axis=1)
                )
                for letters, width in zip(POOLS, WIDTHS, strict=True)
            ]
        )

    def means(self, words: Sequence[str]) -> Floats:
        """By word: all the pools' means, side by side."""
        found = [
            tally.views(keys(plain(word)[letters] for word in words))
            for tally, letters in zip(self.tallies, POOLS, strict=True)
        ]
        return np.hstack([sums[:, :-1] / (sums[:, -1:] + 0.5) for sums in found])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {
            k: v for n, own in enumerate(self.tallies) for k, v in own.arrays(f"pool {n}").items()
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]]) -> "Pools":
        return cls([Tally.restore(arrays, f"pool {n}", size + 1) for n, size in enumerate(WIDTHS)])
