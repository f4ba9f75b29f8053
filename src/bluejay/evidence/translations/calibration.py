"""Fitting the trust in translations to treebanks, by logistic regression."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Floats, Ints, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.engine.keys import mixed, totals
from bluejay.engine.optimize import maximize
from bluejay.evidence.translations.aligner import is_mark
from bluejay.evidence.translations.trust import ARC_INPUTS, Inputs, Trust
from bluejay.nn.feedforward import softmax

L2, ITERATIONS = 2e-3, 60
EXAMPLES_A_TEXT, CANDIDATES = 1500, 16
COUNT_POWER = 0.7
"""A word is drawn by this power of its count."""


def fit_trust(
    texts: Iterable[tuple[LayeredText, Inputs, float]], random: np.random.Generator
) -> Trust | None:
    """From excerpts of treebanks, each with its inputs and its weight."""
    drawn = [_draw(corpus, inputs, weight, random) for corpus, inputs, weight in texts]
    if not drawn:
        return None
    tags, relations, heads = (_regress(_Examples.join(own)) for own in zip(*drawn, strict=True))
    return Trust(tags[: len(relations)], relations, heads)


class _Examples(NamedTuple):
    inputs: Floats
    """[example, input], or [example, label, input] where all labels share their weights."""
    known: Floats
    """[example, label]: log odds that would be known anyway, so that the weights add only news."""
    labels: Ints
    weights: Floats

    @classmethod
    def join(cls, parts: Sequence["_Examples"]) -> "_Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def _draw(
    corpus: LayeredText, inputs: Inputs, weight: float, random: np.random.Generator
) -> tuple[_Examples, _Examples, _Examples]:
    """Examples of tags, of relations and of heads."""
    text, tags = corpus.text, corpus.upos.index_in(UPOS)
    relations, counts = corpus.deprel.map(universal).index_in(RELATIONS), text.counts[text.words]
    chances = (tags >= 0) * counts ** (COUNT_POWER - 1)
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
    """For each word's head and some rivals: the inputs, and log odds by tags and distance."""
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
    known = examples.known.astype(np.float32)
    right = np.arange(len(known)), examples.labels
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
