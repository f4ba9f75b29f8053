"""Ways to average something over the words that are related to each word."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from bluejay.data.arrays import Floats, Ints
from bluejay.threads import map_blocks

NEAREST = 12
ANCHORS = 2000
"""Only the commonest words have contexts that are worth comparing with."""


@dataclass(frozen=True, eq=False)
class Pool:
    """A linear map from a row for each word to the mean over its relatives, itself left out.

    The mean shrinks to 0 where a word has few relatives, so its size tells how far to trust it.
    """

    to_words: csr_array
    to_hubs: csr_array
    own_share: Floats

    def __call__(self, table: Floats) -> Floats:
        return self.to_words @ (self.to_hubs @ table) - self.own_share * table

    @classmethod
    def direct(cls, links: csr_array) -> "Pool":
        """Over the words that each row of `links` counts."""
        size = links.shape[0]
        identity = eye_array(size, dtype=np.float32, format="csr")
        return cls(row_shares(links), identity, np.zeros((size, 1), np.float32))

    @classmethod
    def sharing(cls, links: csr_array) -> "Pool":
        """Over the words that occur with the same hubs: neighbors, endings or classes."""
        votes = links.copy()
        votes.data = np.log1p(votes.data) / np.float32(np.log(2))  # common words must not drown all
        to_words = row_shares(links)
        to_words.data /= votes.sum(axis=0)[votes.indices] - votes.data + 1
        return cls(to_words, votes.T.tocsr(), (to_words * votes).sum(axis=1)[:, None])

    @classmethod
    def grouped(cls, groups: Ints, counts: Ints) -> "Pool":
        """Over the words of the same group. A word of group -1 has none."""
        words = np.flatnonzero(groups >= 0)
        return cls.sharing(tally(words, groups[words], len(groups), weights=counts[words]))

    @classmethod
    def nearest(cls, contexts: csr_array, counts: Ints) -> "Pool":
        """Over the common words whose contexts are most alike, by Hellinger distance."""
        anchors = np.argsort(-counts, kind="stable")[:ANCHORS]
        anchors = anchors[: max(np.count_nonzero(counts[anchors] > 2), 2)]
        vectors = row_shares(contexts).sqrt()
        compared = vectors[anchors].toarray().T.copy()
        keep = min(NEAREST, len(anchors))

        def search(start: int, end: int) -> tuple[Ints, Floats]:
            likeness = vectors[start:end] @ compared
            itself = np.flatnonzero((anchors >= start) & (anchors < end))
            likeness[anchors[itself] - start, itself] = 0
            best = _largest(likeness, keep)
            return anchors[best], np.take_along_axis(likeness, best, axis=1) ** 8 + 1e-12

        found, weights = map(
            np.concatenate, zip(*map_blocks(search, len(counts), 500), strict=True)
        )
        words = np.repeat(np.arange(len(counts)), keep)
        return cls.direct(tally(words, found.ravel(), len(counts), len(counts), weights.ravel()))


def _largest(table: Floats, count: int) -> Ints:
    """The columns of each row's largest numbers. They lie in the groups with the largest ones."""
    if table.shape[1] < ANCHORS:
        return np.argpartition(table, -count, axis=1)[:, -count:]
    groups = _largest(table.reshape(len(table), 16, -1).max(axis=1), count)
    columns = (groups[:, None] + np.arange(0, ANCHORS, ANCHORS // 16)[:, None]).reshape(
        len(table), -1
    )
    return np.take_along_axis(columns, _largest(np.take_along_axis(table, columns, 1), count), 1)


def tally(
    rows: Ints,
    columns: Ints,
    height: int,
    width: int | None = None,
    weights: Floats | Ints | None = None,
) -> csr_array:
    """How often each row goes with each column."""
    data = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    shape = height, int(columns.max(initial=0)) + 1 if width is None else width
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def row_shares(table: csr_array) -> csr_array:
    shares = table.copy()
    shares.data /= np.repeat(table.sum(axis=1), np.diff(table.indptr))
    return shares
