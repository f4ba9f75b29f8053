import numpy as np
import pytest

from bluejay.components.word_types.pools import Pool, tally
from bluejay.components.word_types.profile import Profile
from bluejay.data.text import Text
from bluejay.nn.feedforward import FeedForward

pytestmark = pytest.mark.quick


def test_a_shared_pool_is_the_mean_over_the_other_words_of_each_hub():
    random = np.random.default_rng(0)
    words, hubs = np.append(np.arange(6), random.integers(6, size=30)), random.integers(4, size=36)
    links, table = tally(words, hubs, 6), random.random((6, 3))
    counts, expected = links.toarray(), np.zeros((6, 3))
    for word, hub in zip(*counts.nonzero(), strict=True):
        votes = np.log2(1 + counts[:, hub]) * (np.arange(6) != word)
        expected[word] += counts[word, hub] / counts[word].sum() * votes @ table / (votes.sum() + 1)
    assert Pool.sharing(links)(table) == pytest.approx(expected, abs=1e-5)


def test_no_pool_tells_a_word_its_own_tag(language):
    """Or a network would learn from listed words to trust what unlisted ones never have."""
    profile = Profile.of(language[0].text)
    own = np.eye(len(profile.text.vocabulary), 40, dtype=np.float32)
    for name, pool in profile.relatives.items():
        assert pool(own).diagonal() == pytest.approx(0, abs=1e-5), name
        assert pool(own).sum() > 0 or name == "folded"


def test_neighbors_end_with_the_sentence():
    text = Text.of([["a", "b", "c"], ["c", "a"]])
    assert text.neighbors(1).tolist() == [1, 2, 3, 0, 3]
    assert text.neighbors(-2).tolist() == [3, 3, 0, 3, 3]


def test_a_capital_stays_only_where_no_sentence_start_explains_it():
    text = Text.of([["Ka", "mira", "Tolu", "."], ["Tolu", "ka", "mira", "."]])
    assert Profile.of(text).text.vocabulary == ("ka", "mira", "Tolu", ".")


def test_the_networks_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    network = FeedForward([random.normal(size=shape) for shape in ((5, 6), (7, 3))])
    inputs, slope = random.normal(size=(8, 4)), random.normal(size=(8, 3))
    gradients = network.gradients(network.activations(inputs), slope)
    for layer, gradient in zip(network.layers, gradients, strict=True):
        for cell in np.ndindex(layer.shape):
            before = (network(inputs) * slope).sum()
            layer[cell] += 1e-7
            change = (network(inputs) * slope).sum() - before
            assert gradient[cell] == pytest.approx(change / 1e-7, abs=1e-4)
