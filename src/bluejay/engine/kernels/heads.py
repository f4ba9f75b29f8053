"""A score for each head of each word of plain sentences, and the best tree for such scores.

Scores are in the layout of `Arcs`: a row for each word, with the root in column 0.
"""

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import borrowing, kernel


@kernel
def score_heads(
    offsets: Ints, queries: Floats, keys: Floats, classes: Ints, scores: Floats
) -> None:
    """The product of a word's query and its head's key, plus a term for their distance.

    A query's further columns are those terms, by ``classes[position, head]``. The last is all of
    the root's score.
    """
    cell, units = 0, keys.shape[1]
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for word in range(length):
            query, scores[cell] = queries[start + word], queries[start + word, -1]
            for head in range(length):
                key, score = keys[start + head], np.float32(0)
                for at in range(units):
                    score += query[at] * key[at]
                score += query[units + classes[word, head + 1]]
                scores[cell + 1 + head] = -np.inf if head == word else score
            cell += length + 1


@borrowing
def _best(first: Floats, second: Floats, low: int, high: int, shift: int) -> tuple[np.float32, int]:
    """The largest ``first[k] + second[k + shift]`` for k from low to high, and its first k."""
    most, split = np.float32(-np.inf), low
    for k in range(low, high):
        score = first[np.uint64(k)] + second[np.uint64(k + shift)]
        split, most = (k if score > most else split), max(most, score)
    return most, split


@kernel
def best_trees(offsets: Ints, longest: int, scores: Floats, heads: Ints) -> None:
    """The projective trees with one root and the largest sums (Eisner 1996).

    `half[head, edge]` is a head with its dependents on one side, out to that word, and
    `link[head, child]` is their arc with all that lies between them.
    """
    chart = np.empty((3, longest, longest), np.float32)
    half, by_edge, link = chart[0], chart[1], chart[2]
    splits, waiting = (
        np.empty((2, longest, longest), np.int64),
        np.empty((2, 2 * longest), np.int64),
    )
    cell = 0
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for word in range(length):
            half[word, word] = by_edge[word, word] = 0
        for width in range(1, length):
            for left in range(length - width):
                right = left + width
                between, splits[0, left, right] = _best(half[left], half[right], left, right, 1)
                link[left, right] = between + scores[cell + right * (length + 1) + left + 1]
                link[right, left] = between + scores[cell + left * (length + 1) + right + 1]
                for side in range(2):
                    head, edge = (left, right) if side else (right, left)
                    most, child = _best(link[head], by_edge[edge], left + side, right + side, 0)
                    half[head, edge], by_edge[edge, head], splits[1, head, edge] = most, most, child
        top, best = 0, -np.inf
        for word in range(length):
            tree = half[word, 0] + half[word, length - 1] + scores[cell + word * (length + 1)]
            if tree > best:
                top, best = word, tree
        heads[start + top], cell = 0, cell + length * (length + 1)
        # A stack of the halves that are still to be taken apart.
        owners, edges, count = waiting[0], waiting[1], 2
        owners[0], edges[0], owners[1], edges[1] = top, 0, top, length - 1
        while count:
            count -= 1
            head, edge = owners[count], edges[count]
            if head != edge:
                child = splits[1, head, edge]
                heads[start + child] = head + 1
                middle = splits[0, min(head, child), max(head, child)]
                edges[count] = middle + (child < head)
                owners[count + 1], edges[count + 1] = child, middle + (child > head)
                owners[count + 2], edges[count + 2] = child, edge
                count += 3
