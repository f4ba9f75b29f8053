"""From the network's scores to tags, and to one labelled tree for each sentence."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bluejay.components.syntax.relations import PUNCT, Rules
from bluejay.data.arrays import Bools, Floats, Ints, take_rows
from bluejay.data.trees import crossed, heads_of, join_trees, parents_of
from bluejay.engine.arcs import heads_in_pieces
from bluejay.nn.examples import Examples, by_length
from bluejay.nn.feedforward import softmax
from bluejay.nn.inference import FrozenNetwork, Scores
from bluejay.threads import map_threads

BATCH_WORDS = 1200
LOWEST_SCORE = -12.0
RULED_OUT = -200.0
"""The score of an arc that contradicts a given one. Given arcs may cross, so it is finite."""


class Trees(NamedTuple):
    tags: Floats
    """[word, tag]"""
    heads: Ints
    confidence: Floats
    relations: Ints


def tag_posteriors(network: FrozenNetwork, examples: Examples) -> Floats:
    """[word, tag]"""
    posteriors = np.empty(examples.tag_bias.shape, np.float32)

    def fill(sentences: Ints) -> None:
        words, _ = take_rows(examples.offsets, sentences)
        posteriors[words] = softmax(Scores(network, examples.take(sentences)).tags)

    map_threads(fill, _batches(examples))
    return posteriors


@dataclass(frozen=True, eq=False)
class Decoder:
    network: FrozenNetwork
    rules: Rules
    margin: float
    """What a crossing arc must gain, as a log probability."""
    head_power: float

    def __call__(self, examples: Examples, offsets: Ints) -> Trees:
        """The examples are `pieces` of the sentences at these offsets, and hold the given arcs."""
        assert examples.heads is not None and examples.relations is not None
        given, size = examples.heads, len(examples.inputs)
        pieces = replace(examples, heads=heads_in_pieces(given, offsets, examples.offsets))
        tags, confidence = np.empty(examples.tag_bias.shape, "f4"), np.empty(size, "f4")
        heads, shares = np.empty(size, int), np.empty((size, len(self.rules.relations)), "f4")

        def fill(sentences: Ints) -> None:
            at, _ = take_rows(pieces.offsets, sentences)
            tags[at], heads[at], confidence[at], shares[at] = self._batch(pieces.take(sentences))

        map_threads(fill, _batches(pieces))
        guessed = parents_of(heads, pieces.offsets)
        parents = join_trees(guessed, given, offsets)
        joined = parents != guessed
        shares[joined], confidence[joined] = self.rules.among("dep"), 0
        upos = best_tags(tags, self.network.upos)[1]
        relations = self.rules.label(shares, upos, parents, examples.relations)
        return Trees(tags, heads_of(parents, offsets), confidence, relations)

    def _batch(self, batch: Examples) -> tuple[Floats, Ints, Floats, Floats]:
        assert batch.heads is not None and batch.relations is not None
        run = Scores(self.network, batch)
        arcs, known = run.arcs, batch.heads >= 0
        tags, relative = softmax(run.tags), arcs.relative(run.heads())
        upos = best_tags(tags, self.network.upos)[1]

        # Punctuation, and a word that was given a function word's relation, must be a leaf.
        leaves = (upos == PUNCT) | np.append(self.rules.of_leaves, False)[batch.relations]
        scores = chart = relative.clip(LOWEST_SCORE)
        scores[arcs.with_head(np.flatnonzero(leaves))] += 2 * LOWEST_SCORE
        scores[arcs.cells(arcs.positions)] = -np.inf
        if known.any():
            chart = np.where(arcs.spread(known), RULED_OUT, scores)
            chart[arcs.cells(batch.heads)[known]] = 0

        projective = arcs.best_trees(chart)
        parents = join_trees(parents_of(projective, arcs.offsets), batch.heads, arcs.offsets)
        heads, marks = heads_of(parents, arcs.offsets), (upos == PUNCT) & ~known
        movable, unsettled = ~known & ~marks, heads != projective
        if self.margin < np.inf:
            unsettled |= (-arcs.relative(scores)[arcs.cells(heads)] > self.margin) & movable
        for sentence in np.flatnonzero(np.logical_or.reduceat(unsettled, arcs.offsets[:-1])):
            start, end = arcs.offsets[sentence : sentence + 2]
            at, own = slice(start, end), scores[arcs.rows[start] : arcs.rows[end]]
            own = own.reshape(end - start, -1)
            climb(heads[at], own, movable[at], self.margin)
            if (upos[at] != PUNCT).any():
                uncross_punctuation(heads[at], own, marks[at], upos[at] != PUNCT)
        odds = np.exp(self.head_power * relative)
        confidence = odds[arcs.cells(heads)] / np.add.reduceat(odds, arcs.rows[:-1])
        return tags, heads, confidence, softmax(run.relations(heads))


def best_tags(posteriors: Floats, upos: Ints) -> tuple[Ints, Ints]:
    """Each word's likeliest tag among those of its likeliest UPOS, and that UPOS."""
    if len(set(upos.tolist())) < len(upos):
        together = np.equal.outer(upos, upos).astype(posteriors.dtype)
        totals = posteriors @ together
        posteriors = np.where(upos == upos[totals.argmax(axis=1), None], posteriors, -1)
    tags = posteriors.argmax(axis=1)
    return tags, upos[tags]


def _batches(examples: Examples) -> list[Ints]:
    return by_length(np.arange(len(examples)), examples.lengths, BATCH_WORDS)


def crossing_share(heads: Ints, offsets: Ints) -> float:
    """Of the arcs in the sentences with a whole tree, with a little smoothing."""
    whole = np.logical_and.reduceat(heads >= 0, offsets[:-1]) & (np.diff(offsets) < 200)
    trees = [heads[offsets[at] : offsets[at + 1]] for at in np.flatnonzero(whole)[:1000]]
    found = sum(int(crossed(tree, np.arange(1, len(tree) + 1), tree).sum()) for tree in trees)
    return found / (sum(map(len, trees)) + 200)


def climb(heads: Ints, scores: Floats, movable: Bools, margin: float) -> None:
    """Move each word of one sentence to its best head, if that gains enough and leaves a tree.

    This finds the crossing arcs that the chart cannot (McDonald & Pereira 2006).
    """
    best = scores.argmax(axis=1)
    gains = scores.max(axis=1) - scores[np.arange(len(heads)), heads]
    for word in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > margin)]:
        above = best[word]
        while above not in (0, word + 1):
            above = heads[above - 1]
        if movable[word] and heads[word] and best[word] and not above:
            heads[word] = best[word]


def uncross_punctuation(heads: Ints, scores: Floats, marks: Bools, hosts: Bools) -> None:
    """Give each mark whose arc crosses another the best host that avoids it."""
    positions = np.arange(1, len(heads) + 1)
    movable = marks & (heads > 0) & ~np.isin(positions, heads)
    faulty = np.flatnonzero(movable & crossed(heads, positions, heads))
    heads[faulty] = faulty + 1  # so that they are in no other mark's way
    for word in faulty:
        clear = ~crossed(heads, np.full(len(heads), word + 1), positions)
        heads[word] = np.where(hosts, scores[word, 1:] + 1000 * clear, -np.inf).argmax() + 1
