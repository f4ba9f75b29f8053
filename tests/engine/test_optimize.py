from itertools import count

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

import bluejay
from bluejay.engine.chain import ChainModel
from bluejay.engine.lbfgs import BLOCK
from bluejay.engine.optimize import PATIENCE, iterate, maximize
from tests.published import toy

pytestmark = pytest.mark.quick


def test_it_climbs_a_curved_valley():
    weights, curve = maximize(lambda w: (-rosen(w), -rosen_der(w)), np.full(10, -1.2), 150)
    assert weights == pytest.approx(1, abs=1e-5)
    assert np.diff(curve).min() >= 0


def test_it_solves_a_quadratic_of_several_blocks():
    curvature = np.resize([1.0, 30.0, 1000.0], 2 * BLOCK + 1)
    peak = np.random.default_rng(0).random(len(curvature))

    def function(weights):
        return -curvature @ (weights - peak) ** 2 / 2, curvature * (peak - weights)

    assert np.abs(maximize(function, 0 * peak, 25)[0] - peak).max() < 1e-6


@pytest.mark.parametrize("failure", ["raise", np.nan, np.inf, -np.inf])
def test_it_steps_back_from_an_overflow(failure):
    failed = []

    def function(weights):
        if weights[0] < 0.02:
            return -((weights[0] - 0.01) ** 2), 2 * (0.01 - weights)
        failed.append(weights)
        if failure == "raise":
            raise FloatingPointError
        return failure, np.array([failure])

    assert maximize(function, np.zeros(1), 20)[0] == pytest.approx([0.01])
    assert failed


def test_training_survives_weights_that_overflow(monkeypatch):
    """A huge cost that nothing penalizes drives the weights to the edge of the range."""
    overflows, factors = [], ChainModel.factors

    def watched(model, weights):
        try:
            return factors(model, weights)
        except FloatingPointError:
            overflows.append(weights)
            raise

    monkeypatch.setattr(ChainModel, "factors", watched)
    corpus = toy.corpus(20)
    model = bluejay.train(corpus, classes=3, input_cost="match", alpha=100, l2=0, iterations=40)
    assert overflows
    assert np.diff(model.training.curve).min() >= 0
    assert model.tagging.posteriors(corpus.text).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "cost", [{"input_cost": "match", "alpha": 1e4}, {"output_cost": "universal", "beta": 1e4}]
)
def test_a_start_that_overflows_is_refused(cost):
    with pytest.raises(bluejay.UsageError, match="smaller cost weights"):
        bluejay.train(toy.corpus(20), **cost)


def test_it_stops_at_the_budget_or_the_tolerance():
    def steps():
        return ((n, min(n, 10) - 100.0) for n in count())

    assert iterate(steps(), 50)[0] == 50
    assert iterate(steps(), 50, 1e-6)[0] == 10 + PATIENCE
