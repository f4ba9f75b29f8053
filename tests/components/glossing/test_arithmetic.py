"""Counting by keys, and the rankers' steps against finite differences."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import logsumexp

from bluejay.components.glossing import ranker as module
from bluejay.components.glossing.ranker import Choices, Ranker
from bluejay.engine.kernels.hashing import LANES, rank_by_pairs
from bluejay.engine.keys import Tally, distinct, mixed, sequence_keys, totals
from bluejay.nn.feedforward import FeedForward

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("size", [0, 1, 2, 64, 3000])
def test_a_tally_counts_as_a_counter_does(size):
    random = np.random.default_rng(size)
    pool = np.array([0, -1, 2**63 - 1, -(2**63), *(np.arange(1, 500) << 40), *range(1, 500)])
    seen, weights = random.choice(pool, size), random.integers(0, 4, (size, 3)).astype(float)
    counters = [Counter(seen.repeat(view.astype(int)).tolist()) for view in weights.T]
    expected = np.array([[counter[key] for counter in counters] for key in pool.tolist()])
    tally, views = Tally(seen, weights), random.integers(0, 3, len(pool))
    for each in tally, Tally.restore(tally.arrays("t"), "t", 3):
        assert (each.views(pool) == expected).all()
        assert (each(pool) == expected[:, -1]).all()
        assert (each(pool, views) == expected[np.arange(len(pool)), views]).all()


def test_keys_are_numbered_as_they_first_come():
    keys = np.array([7, 0, 7, -3, 0, 7])
    assert [each.tolist() for each in distinct(keys)] == [[0, 1, 3], [0, 1, 0, 2, 1, 0]]
    assert totals(keys, np.arange(6.0)).tolist() == [7, 5, 7, 3, 5, 7]


def test_different_combinations_have_different_keys():
    items = np.indices((30, 30, 30)).reshape(3, -1)
    assert len(set(mixed(*items))) == 30**3
    assert len(set(sequence_keys(items.T.ravel(), 3 * np.arange(30**3 + 1)))) == 30**3


def slopes(function, array, step):
    found = np.zeros(array.shape)
    for at in np.ndindex(array.shape):
        old = array[at]
        array[at] = old + step
        above = function()
        array[at] = old - step
        found[at], array[at] = (above - function()) / (2 * step), old
    return found


def test_a_ranker_descends_the_loss_of_its_right_cells(monkeypatch):
    random, names, taken = np.random.default_rng(0), ("a", "b", "c"), []
    choices = Choices(np.array([0, 1, 4, 6]), names, random.normal(size=(6, 3)).astype(np.float32))
    right = np.array([[0, 1], [1, 0], [0, 0], [0, 1], [0, 0], [1, 0]], bool)
    layers = [random.normal(size=shape).astype(np.float32) for shape in ((4, 5), (6, 2))]
    ranker = Ranker(names, FeedForward(layers))
    monkeypatch.setattr(module.Adam, "descend", lambda _, gradients, rate: taken.extend(gradients))
    ranker.tuned(choices, right, 1, 0.1, random, batch=3)

    def loss():
        chances = np.add.reduceat((ranker(choices) * right).sum(axis=1), choices.offsets[:-1])
        return -np.log(chances).mean()

    for layer, gradient in zip(layers, taken, strict=True):
        np.testing.assert_allclose(gradient, slopes(loss, layer, 1e-3), atol=2e-3)


def test_a_ranker_knows_its_features_by_name():
    random = np.random.default_rng(0)
    ranker = Ranker.untrained(("a", "b"), [4, 2], random)
    rows, offsets = random.normal(size=(3, 3)).astype(np.float32), np.array([0, 3])
    expected = ranker(Choices(offsets, ("a", "b"), rows[:, [2, 0]]))
    np.testing.assert_allclose(ranker(Choices(offsets, ("b", "new", "a"), rows)), expected, 1e-5)


def test_each_model_of_pairs_climbs_its_slope_at_its_own_rate():
    random, order, right = np.random.default_rng(0), np.array([0]), np.array([True, False, True])
    cues = np.array([[11, 2000, 30]], np.int32), np.array([[1, 0.5, 0]], np.float32)
    choices = tuple(map(np.array, ([0, 3], [0, 3], [101, 505, 909], [0, 1, 3, 4], [0, 1, 2, 2])))
    base, rates = np.array([0.3, 0.0, -0.5]), np.float32([[0.1, 0.2, 0, 0, 0, 0]])
    weights = np.zeros((256, LANES), np.float32)
    weights[:, :6] = random.normal(0, 0.2, (256, 1))

    def likelihood():
        scores = rank_by_pairs(order, cues, choices, base, right, 0 * rates, weights.copy())
        return logsumexp((base + scores[:, 0])[right]) - logsumexp(base + scores[:, 0])

    slope, after = slopes(likelihood, weights[:, 0], 1e-2), weights.copy()
    rank_by_pairs(order, cues, choices, base, right, rates, after)
    assert np.count_nonzero(slope) == 6
    np.testing.assert_allclose(after[:, -1], slope**2, atol=1e-4)
    expected = (slope / np.sqrt(1 + slope**2))[:, None] * rates
    np.testing.assert_allclose((after - weights)[:, :6], expected, atol=1e-5)
