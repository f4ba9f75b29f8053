"""From what is projected to log odds: linear models, fitted to translated treebanks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Floats, Ints, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.engine.keys import mixed, totals
from bluejay.engine.optimize import maximize
from bluejay.evidence.block import Hints
from bluejay.evidence.translations.aligner import is_mark
from bluejay.evidence.translations.projection import SHAPES, SIDES, WIDE, WIDTHS, Pools, Projection
from bluejay.nn.feedforward import softmax

TAG_SCALE, HEAD_SCALE, RELATION_SCALE = 1.4, 1.1, 1.4
"""The fit cannot see what the annotator knows anyway, so these were chosen by its drafts."""
SHAPE_ODDS = 2.0
"""For a name or a number in an unknown language. Fitted weights did harm to some languages."""
L2, ITERATIONS = 2e-3, 60
EXAMPLES_A_TEXT, CANDIDATES = 1500, 16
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

    @classmethod
    def fit(
        cls, texts: Iterable[tuple[LayeredText, Inputs, float]], random: np.random.Generator
    ) -> "Trust | None":
        """From excerpts of treebanks, each with its inputs and its weight."""
        drawn = [_draw(corpus, inputs, weight, random) for corpus, inputs, weight in texts]
        if not drawn:
            return None
        joined = (
            _Examples(*map(np.concatenate, zip(*own, strict=True)))
            for own in zip(*drawn, strict=True)
        )
        tags, relations, heads = map(_regress, joined)
        return cls(tags[: WIDE + sum(WIDTHS)], relations, heads)

    def record(self) -> Record:
        return Record("trust in translations", arrays=self._asdict())

    @classmethod
    def restore(cls, record: Record) -> "Trust":
        trust, inputs = cls(**record.arrays), WIDE + sum(WIDTHS)
        shapes = [(inputs, len(UPOS)), (inputs, len(RELATIONS)), (ARC_INPUTS, 1)]
        if [table.shape for table in trust if np.abs(table).max() < 1e3] != shapes:
            raise ValueError("its arrays do not fit together")
        return trust


class _Examples(NamedTuple):
    inputs: Floats
    """[example, input], or [example, label, input] where all labels share their weights."""
    known: Floats
    """[example, label]: log odds that would be known anyway, so that the weights add only news."""
    labels: Ints
    weights: Floats


def _draw(
    corpus: LayeredText, inputs: Inputs, weight: float, random: np.random.Generator
) -> tuple[_Examples, _Examples, _Examples]:
    """Examples of tags, of relations and of heads."""
    text, tags = corpus.text, corpus.upos.index_in(UPOS)
    relations, counts = corpus.deprel.map(universal).index_in(RELATIONS), text.counts[text.words]
    chances = (tags >= 0) * counts**-0.3
    at = random.choice(len(tags), EXAMPLES_A_TEXT, p=chances / chances.sum())
    rows = np.hstack([inputs.by_token[at], inputs.by_word[text.words[at]]])
    weights = np.full(len(at), weight, np.float32)
    # The annotator sees these for itself, so their weights are fitted and then dropped.
    words = Column(text.words[at], text.vocabulary)
    marks = is_mark(text)[at]
    own = [np.ones(len(at)), marks, words.test(str.istitle), words.test(str.isdigit)]
    by_tag = np.full((len(UPOS), len(RELATIONS)), 0.3)
    np.add.at(by_tag, (tags, relations), 1)
    with_own = np.hstack([rows, 5 * np.column_stack(own).astype(np.float32)])
    parsed = weights * ((relations >= 0) & (corpus.heads >= 0))[at]
    return (
        _Examples(with_own, np.zeros((len(at), len(UPOS))), tags[at], weights),
        _Examples(rows, np.log(by_tag)[tags[at]], relations[at], parsed),
        _Examples(*_candidates(corpus, inputs, at), np.zeros(len(at), int), parsed * ~marks),
    )


def _candidates(corpus: LayeredText, inputs: Inputs, words: Ints) -> tuple[Floats, Floats]:
    """For each word's head and those after it: the inputs, and log odds by tags and distance."""
    arcs, tags = Arcs(corpus.offsets), corpus.upos.index_in(UPOS) + 1
    word = row_of_each(arcs.rows)
    head = np.arange(len(word)) - arcs.rows[word]
    distance, is_arc = (head - arcs.positions[word]) * (head > 0), head == corpus.heads[word]
    pair = mixed(
        tags[word], tags[arcs.sentence_start[word] + head - 1] * (head > 0), np.sign(distance)
    )
    known = sum(
        0.7 * np.log((totals(group, is_arc) + 0.3) / (totals(group, np.ones(len(word))) + 4))
        for group in (pair, np.abs(distance).clip(0, 10))
    ) - 30 * (head == arcs.positions[word])
    table = np.zeros((len(word), ARC_INPUTS), np.float32)
    for column, (at, values) in enumerate(inputs.by_arc()):
        table[at, column] = values
    steps, sizes = np.arange(CANDIDATES), np.diff(arcs.rows)[words, None]
    cells = arcs.rows[words, None] + (corpus.heads[words, None] + steps) % sizes
    return table[cells], known[cells] - 30 * (steps >= sizes)


def _regress(examples: _Examples) -> Floats:
    inputs = examples.inputs.reshape(-1, examples.inputs.shape[-1])
    known, right = (
        examples.known.astype(np.float32),
        (np.arange(len(examples.labels)), examples.labels),
    )
    worth = examples.weights / max(examples.weights.sum(), 1)

    def gain(flat: Floats) -> tuple[float, Floats]:
        scores = inputs @ flat.reshape(inputs.shape[1], -1).astype(np.float32)
        shares = softmax(known + scores.reshape(known.shape)) + np.float32(1e-12)
        value = worth @ np.log(shares[right], dtype=float) - L2 / 2 * flat @ flat
        shares[right] -= 1
        gradient = inputs.T @ (shares * worth[:, None]).reshape(scores.shape)
        return value, -gradient.ravel() - L2 * flat

    with progress.listening(progress.silence):
        flat = maximize(gain, np.zeros(inputs.shape[1] * known.size // len(inputs)), ITERATIONS)[0]
    return flat.reshape(inputs.shape[1], -1).astype(np.float32)
