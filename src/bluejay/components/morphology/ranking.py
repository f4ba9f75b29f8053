"""A log-linear ranker, which picks the best of several strings that were proposed for a word."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.text import numbered
from bluejay.engine.optimize import maximize

FOLDS = 5
MOST_HELD_OUT = 2000
"""So many words are enough to fit a few weights."""
L2 = 1.0
ITERATIONS = 60


class Query(NamedTuple):
    """A folded word, with its tag and gloss."""

    word: str
    tag: int = 0
    gloss: str = ""


class Candidates(NamedTuple):
    offsets: Ints
    """Query i has the answers from ``offsets[i]`` to ``offsets[i + 1]``, and at least one."""
    answers: list[str]
    evidence: Floats
    """[answer, kind of evidence]"""

    def best(self, weights: Floats) -> list[str]:
        order = np.lexsort((-_scores(self.evidence, weights), row_of_each(self.offsets)))
        return [self.answers[choice] for choice in order[self.offsets[:-1]].tolist()]


Solved: TypeAlias = Sequence[tuple[Query, str]]


def fit_ranker(
    examples: Solved, propose: Callable[[Solved, Sequence[Query]], Candidates], prior: Floats
) -> Floats:
    """Weights by cross-validation: each word is ranked as if new, knowing only the other folds.

    `propose` takes the known examples and the queries. The weights are pulled toward `prior`.
    """
    numbers = numbered(query.word for query, _ in examples)
    sizes: list[int] = []
    evidence, right = [], []
    for fold in range(min(FOLDS, len(numbers))):
        known = [pair for pair in examples if numbers[pair[0].word] % FOLDS != fold]
        held_out = [pair for pair in examples if numbers[pair[0].word] % FOLDS == fold]
        queries, answers = zip(*held_out[-MOST_HELD_OUT:], strict=True)
        found = propose(known, queries)
        asked = row_of_each(found.offsets).tolist()
        right += [answer == answers[row] for answer, row in zip(found.answers, asked, strict=True)]
        sizes += np.diff(found.offsets).tolist()
        evidence.append(found.evidence)
        if len(sizes) >= MOST_HELD_OUT:
            break
    if not any(right):
        return prior
    offsets, hits = offsets_of(sizes), np.array(right)
    kept, offsets = take_rows(offsets, row_of_each(offsets)[hits])
    return _likeliest_weights(offsets, np.concatenate(evidence)[kept], hits[kept], prior)


def named_weights(saved: Mapping[str, Any], names: Sequence[str]) -> Floats:
    """The weights of a model file, in the order of the evidence."""
    weights = np.array([float(saved[name]) for name in names])
    if not np.isfinite(weights).all():
        raise ValueError("its ranker's weights are not finite")
    return weights


def _scores(evidence: Floats, weights: Floats) -> Floats:
    # Unlike BLAS, einsum gives the same sums at any thread count.
    return np.asarray(np.einsum("ak,k->a", evidence, weights))


def _likeliest_weights(offsets: Ints, evidence: Floats, right: Bools, prior: Floats) -> Floats:
    rows = row_of_each(offsets)

    def log_posterior(weights: Floats) -> tuple[float, Floats]:
        scores, moved = _scores(evidence, weights), weights - prior
        scores -= np.maximum.reduceat(scores, offsets[:-1])[rows]
        scores -= np.log(np.add.reduceat(np.exp(scores), offsets[:-1]))[rows]
        gradient = np.einsum("ak,a->k", evidence, right - np.exp(scores))
        return scores[right].sum() - L2 / 2 * (moved**2).sum(), gradient - L2 * moved

    with progress.listening(progress.silence):
        return maximize(log_posterior, prior, ITERATIONS, tolerance=1e-5)[0]
