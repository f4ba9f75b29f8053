"""The network that annotates agrees with the one that learns."""

from dataclasses import replace

import numpy as np
import pytest

from bluejay.data.arrays import offsets_of
from bluejay.engine.arcs import Arcs
from bluejay.engine.kernels.quantized import ByteMatrix, product
from bluejay.nn.examples import Examples
from bluejay.nn.inference import FrozenNetwork, Scores
from bluejay.nn.network import Network, Pass

pytestmark = pytest.mark.quick


def tuned_problem(units):
    random, lengths = np.random.default_rng(1), [3, 1, 30, *range(2, 20)]
    network = Network.random(6, units, random).extended(6, 5, np.array([0, 0, 3]), np.array([1, 2]))
    for table in network.weights.values():
        table[:] = random.normal(0, 0.7 / units**0.5, table.shape)
    arcs, words = Arcs(offsets_of(lengths)), sum(lengths)
    inputs, tags, relations = (random.normal(size=(words, n)).astype("f4") for n in (6, 3, 37))
    features, heads = random.integers(6, size=(words, 3)), random.normal(size=arcs.rows[-1])
    examples = Examples(arcs.offsets, inputs, tags, features, relation_bias=relations)
    return network, replace(examples, head_bias=heads.astype("f4"))


@pytest.mark.parametrize("units", [5, 40])
def test_scores_in_bytes_are_close_to_those_in_floats(units):
    network, batch = tuned_problem(units)
    exact, rounded = Pass(network, batch), Scores(FrozenNetwork.of(network), batch)
    real = np.arange(31) <= batch.lengths.repeat(batch.lengths)[:, None]
    heads = np.random.default_rng(0).integers(batch.lengths.repeat(batch.lengths) + 1)
    np.testing.assert_allclose(rounded.tags, exact.tag_scores, atol=0.03)
    np.testing.assert_allclose(rounded.heads(), exact.head_scores()[real], atol=0.08)
    np.testing.assert_allclose(rounded.relations(heads), exact.relation_scores(heads), atol=0.06)


def test_inputs_that_are_summed_by_word_give_the_same_scores():
    network, batch = tuned_problem(8)
    frozen, columns = FrozenNetwork.of(network), np.array([False, True, True, False, True])
    by_word = frozen.for_words(columns, batch.inputs[::-1, [1, 2, 4]], batch.features[::-1])
    words = np.arange(len(batch.inputs))[::-1, None]
    rest = replace(batch, inputs=batch.inputs[:, [0, 3, 5]], features=words)
    np.testing.assert_allclose(Scores(by_word, rest).tags, Scores(frozen, batch).tags, atol=1e-3)


@pytest.mark.parametrize("shape", [(1, 1, 1), (7, 9, 65), (37, 384, 130)])
def test_products_of_whole_numbers_are_exact_even_at_the_extremes(shape):
    (rows, inputs, columns), random = shape, np.random.default_rng(0)
    left = random.integers(-63, 64, (rows, inputs)).astype("f4")
    right = random.integers(-127, 128, (inputs, columns)).astype("f4")
    left[0], left[:, 0], right[0], right[:, 0] = 63, -63, -127, -127
    found = product(left, ByteMatrix.of(right, np.ones(columns, "f4")))
    np.testing.assert_allclose(found[:, :columns], left @ right + 1, rtol=3e-7, atol=1e-6)
