"""Posterior regularization (Graça et al. 2011): EM that wants each word to take few tags.

The E-step minimizes KL(q‖p) + σ Σ over words and tags of the largest q among the word's tokens.
In its dual, q ∝ p × exp(−λ), with a λ ≥ 0 for each token and tag that sums to σ over a word.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, repeat

import numpy as np

from bluejay.data.arrays import Floats, Tables, offsets_of
from bluejay.data.text import Text
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.kernels.linear import add_rows, dot, project_columns
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.lbfgs import ascend
from bluejay.engine.objective import Model, penalize
from bluejay.engine.optimize import iterate
from bluejay.published.runs import Run
from bluejay.published.tagging.task import Setup, TaggingTask

LEAST_COUNT = 10
PLAIN_ITERATIONS = 30
DUAL_STEPS, DUAL_TOLERANCE = 10, 1e-4
M_STEP_ITERATIONS = 3


class SparseEStep:
    """Solves the dual by projected gradient, starting each time from the last solution."""

    def __init__(self, text: Text, tags: int, strength: float, least: int = LEAST_COUNT) -> None:
        # The penalized tokens get symbols of their own, grouped by word, before all the words.
        tokens = np.flatnonzero(text.counts[text.words] >= least)
        self.tokens = tokens[np.argsort(text.words[tokens], kind="stable")]
        symbols = text.words + len(tokens)
        symbols[self.tokens] = np.arange(len(tokens))
        self.lattices = Lattices.of_sentences(Text(symbols, text.offsets, ()))
        self.rows = np.concatenate([text.words[self.tokens], np.arange(len(text.vocabulary))])
        self.groups, self.strength = offsets_of(text.counts[text.counts >= least]), float(strength)
        self.duals, self.step = self._projected(np.zeros((len(tokens), tags))), 2.0

    def __call__(
        self,
        model: Model,
        factors: Tables,
        steps: int = DUAL_STEPS,
        tolerance: float = DUAL_TOLERANCE,
    ) -> tuple[float, Tables]:
        """The log-likelihood less the KL and the penalty, and the counts under q."""
        value, counts = self.expect(model, factors, self.duals)
        for _ in range(steps):
            posteriors = counts["emission"][: len(self.duals)]
            duals = self._projected(self.duals + self.step * posteriors)
            promised = dot(posteriors.ravel(), (duals - self.duals).ravel())
            new_value, new_counts = self.expect(model, factors, duals)
            gain = value - new_value
            if gain >= 0:
                self.duals, value, counts = duals, new_value, new_counts
            if promised <= tolerance * abs(value):
                break
            self.step *= 1.2 if gain > 0.4 * promised else 0.6
        by_word = np.zeros_like(factors["emission"])
        add_rows(by_word, self.rows, counts["emission"])
        return value, counts | {"emission": by_word}

    def expect(self, model: Model, factors: Tables, duals: Floats) -> tuple[float, Tables]:
        """log Z and the counts by symbol, under some duals."""
        emission = factors["emission"].take(self.rows, axis=0)
        emission[: len(duals)] *= np.exp(-np.minimum(duals, 100))
        return model.expect(factors | {"emission": emission}, self.lattices)

    def _projected(self, duals: Floats) -> Floats:
        project_columns(self.groups, duals, self.strength)
        return duals


def train_multinomial(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)

    def steps() -> Iterator[tuple[Tables, float]]:
        factors = setup.start_factors()
        for e_step in _e_steps(setup):
            value, counts = e_step(setup.hmm, factors)
            yield factors, value
            factors = setup.hmm.normalize(counts, run.smoothing)

    return setup.from_factors(*iterate(steps(), run.iterations, run.tolerance))


def train_log_linear(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, replace(run, normalized=True))

    def steps() -> Iterator[tuple[Floats, float]]:
        weights = 0.1 * setup.start_weights()
        for e_step in _e_steps(setup):
            value, counts = e_step(setup.log_linear, setup.log_linear.factors(weights))
            yield weights, value
            weights = _m_step(setup, weights, counts)

    return setup.from_weights(*iterate(steps(), run.iterations, run.tolerance))


def _e_steps(setup: Setup) -> Iterator[Callable[[Model, Tables], tuple[float, Tables]]]:
    """The E-step of each iteration: plain at first, and then regularized."""
    sentences = setup.task.part.sentences
    yield from repeat(lambda model, factors: model.expect(factors, sentences), PLAIN_ITERATIONS)
    yield from repeat(SparseEStep(setup.task.text, len(setup.tags), setup.run.sparsity))


def _m_step(setup: Setup, weights: Floats, counts: Tables) -> Floats:
    """Transitions in closed form, and a few steps toward the best emission weights."""
    model, weights = setup.log_linear, weights.copy()
    transition = model.normalize(counts, 0.01)["transition"]
    model.split(weights)[1][...] = np.log(transition)
    emitted = counts["emission"]
    # Counts differ by orders of magnitude between features, so each is scaled by its curvature.
    scale = np.zeros(model.size)
    model.split(scale)[0][...] = (model.features.transposed.times(emitted) + 1) ** -0.5

    def expected_likelihood(change: Floats) -> tuple[float, Floats]:
        moved = weights + scale * change
        factors = model.factors(moved)
        logs = np.log(factors["emission"] + np.finfo(float).tiny)
        gradient = model.gradient(factors, counts)
        penalty = penalize(gradient, moved, setup.run.l2)
        return dot(emitted.ravel(), logs.ravel()) - penalty, scale * gradient

    *_, best = islice(ascend(expected_likelihood, np.zeros(model.size)), M_STEP_ITERATIONS + 1)
    return weights + scale * best.weights
