"""Whatever the scores are, the result is a tree that keeps the given cells and UD's rules."""

import numpy as np
import pytest

from bluejay.components.syntax.decoding import Decoder, crossed
from bluejay.components.syntax.relations import PUNCT, Rules
from bluejay.data.arrays import offsets_of
from bluejay.data.relations import RELATIONS
from bluejay.data.trees import impossible_heads, parents_of
from bluejay.engine.arcs import Arcs, pieces
from bluejay.nn.examples import Examples
from bluejay.nn.inference import FrozenNetwork, Scores
from bluejay.nn.network import Network
from tests.engine import tree_reference as reference

pytestmark = pytest.mark.quick


def noise(seed, lengths, given=0.0):
    random, offsets = np.random.default_rng(seed), offsets_of(lengths)
    network, size = Network.random(5, 8, random), offsets[-1]
    for table in network.weights.values():
        table[:] = random.normal(0, 0.5, table.shape)
    heads = random.integers(np.repeat(lengths, lengths) + 1)
    heads[(random.random(size) >= given) | impossible_heads(heads, offsets)] = -1
    inputs, bias = (random.normal(0, 3, (size, width)).astype("f4") for width in (5, 17))
    cut = pieces(offsets, np.zeros(size))
    return network, Examples(cut, inputs, bias, heads=heads, relations=np.full(size, -1)), offsets


@pytest.mark.parametrize("seed", range(5))
def test_the_tree_is_the_best_projective_one(seed):
    network, examples, offsets = noise(seed, [5])
    examples.tag_bias[:, PUNCT] = -1000
    scores = Scores(FrozenNetwork.of(network), examples).heads().reshape(5, 6)
    scores = (scores - scores.max(axis=1, keepdims=True)).clip(-12)
    best = max(scores[np.arange(5), list(heads)].sum() for heads in reference.trees(5))
    heads = Decoder(FrozenNetwork.of(network), Rules(RELATIONS), np.inf, 1)(examples, offsets).heads
    assert scores[np.arange(5), heads].sum() == pytest.approx(best)


@pytest.mark.parametrize("margin", [0.1, np.inf])
@pytest.mark.parametrize("given", [0, 0.3])
def test_noise_gives_trees_that_keep_the_rules(margin, given):
    network, examples, offsets = noise(7, [1, 2, 3, *range(4, 30), 121, 300], given)
    trees = Decoder(FrozenNetwork.of(network), Rules(RELATIONS), margin, 1)(examples, offsets)
    known, parents = examples.heads >= 0, parents_of(trees.heads, offsets)
    assert (trees.heads[known] == examples.heads[known]).all()
    assert not impossible_heads(trees.heads, offsets).any()
    names, marks = np.array(RELATIONS)[trees.relations], trees.tags.argmax(axis=1) == PUNCT
    assert ((names == "root") == (trees.heads == 0)).all()
    assert ((names == "punct") == (marks & (trees.heads > 0))).all()
    under_function_words = np.isin(names[parents], ["aux", "cop"]) & (parents >= 0)
    assert set(names[under_function_words]) <= {"fixed", "reparandum", "conj", "cc", "punct"}
    assert np.bincount(parents[np.isin(names, ["nsubj", "csubj"])]).max(initial=0) <= 1
    assert (parents < np.arange(len(names)))[np.isin(names, ["conj", "flat", "appos"])].all()
    if not given:
        sentences = zip(
            *(np.split(a, offsets[1:-1]) for a in (trees.heads, Arcs(offsets).positions)),
            strict=True,
        )
        crossing = np.concatenate([crossed(heads, places, heads) for heads, places in sentences])
        assert crossing.any() == (margin < 1) and not (crossing & marks).any()
