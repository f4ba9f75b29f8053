from dataclasses import replace

import numpy as np
import pytest

from bluejay.data.arrays import offsets_of
from bluejay.nn.adam import Adam, SparseGradient
from bluejay.nn.examples import Examples
from bluejay.nn.network import Network, Pass

pytestmark = pytest.mark.quick


def small_problem(own):
    random, lengths = np.random.default_rng(1), [3, 1, 5, 3]
    words = sum(lengths)
    network = Network.random(6, 4, random)
    if own:
        network = network.extended(6, 5, np.array([0, 0, 3, 7]), np.array([1, 1, 2]))
    weights = {name: random.normal(0, 0.4, t.shape) for name, t in network.weights.items()}
    tags = random.random((words, len(network.upos))) < 0.3
    tags[:, 0], tags[3] = True, True
    return replace(network, weights=weights), Examples(
        offsets_of(lengths),
        random.normal(size=(words, 6)),
        random.normal(size=tags.shape),
        random.integers(6, size=(words, 3)) if own else None,
        tags,
        np.array([2, 0, 2, 0, 5, -1, 0, 3, 3, -1, 1, 0]),
        random.integers(-1, 3, size=words),
        random.random(words),
    )


@pytest.mark.parametrize("own", [False, True])
def test_the_gradient_agrees_with_finite_differences(own):
    network, batch = small_problem(own)

    def loss():
        masks = np.random.default_rng(2)
        return Pass(network, batch, lambda table: 2.0 * (masks.random(table.shape) < 0.7)).loss()

    gradients, random = loss()[1], np.random.default_rng(3)
    assert gradients.keys() == network.weights.keys()
    for name, table in network.weights.items():
        direction, gradient = random.normal(size=table.shape), gradients[name]
        if isinstance(gradient, SparseGradient):
            direction[0], gradient = 0, np.zeros_like(table)
            gradient[gradients[name].rows] = gradients[name].values
        table += 1e-6 * direction
        above = loss()[0]
        table -= 2e-6 * direction
        below = loss()[0]
        table += 1e-6 * direction
        assert (above - below) / 2e-6 == pytest.approx((gradient * direction).sum(), 1e-4), name


def test_a_sentences_scores_do_not_depend_on_its_batch():
    network, batch = small_problem(True)
    together, alone = Pass(network, batch), Pass(network, batch.take(np.array([3])))
    np.testing.assert_allclose(together.tag_scores[-3:], alone.tag_scores)
    np.testing.assert_allclose(together.head_scores()[-3:, :4], alone.head_scores())


def test_adam_moves_only_the_rows_of_a_sparse_gradient():
    dense, sparse = np.ones((2, 3, 2), np.float32)
    gradient = np.array([[0, 0], [2, -3], [0, 0]], np.float32)
    Adam([dense, sparse]).descend([gradient, SparseGradient(np.array([1]), gradient[1:2])], 0.1)
    np.testing.assert_allclose(dense[1], [0.9, 1.1], 1e-5)
    assert sparse.tolist() == [[1, 1], dense[1].tolist(), [1, 1]]
