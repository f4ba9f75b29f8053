import numpy as np
import pytest
from scipy.sparse import csr_array

from bluejay.components.word_types.pools import ANCHORS, NEAREST, Pool

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("words", [50, ANCHORS + 100])
def test_a_words_nearest_are_the_common_words_with_the_likest_contexts(words):
    contexts = np.random.default_rng(0).random((words, 8), np.float32) ** 4
    pool = Pool.nearest(csr_array(contexts), np.full(words, 3))
    vectors = np.sqrt(contexts / contexts.sum(axis=1, keepdims=True))
    likeness = vectors @ vectors[:ANCHORS].T
    np.fill_diagonal(likeness, 0)
    found = np.take_along_axis(likeness, pool.to_words.indices.reshape(words, NEAREST), 1)
    np.testing.assert_allclose(np.sort(found), np.sort(likeness)[:, -NEAREST:], atol=1e-6)
