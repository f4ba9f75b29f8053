import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal
from scipy.special import logsumexp

from bluejay.data.tagset import Tagset
from bluejay.data.text import Text
from bluejay.engine.chain import FEW_TAGS, expect_chain
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.features import Features
from bluejay.engine.kernels.linear import exponentiate
from bluejay.engine.kernels.ngram import LARGEST_SCORE
from bluejay.engine.lattices import building
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.lattices.shards import FEWEST_LANES, shards_of
from tests.engine import reference
from tests.engine.lattices.reference import EDITS, SHARED, own_neighborhood, spelled

TAGS = 3
KERNELS = pytest.mark.parametrize(("order", "sparse"), [(2, False), (2, True), (3, False)])
texts = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(tuple), min_size=1, max_size=6
)


def random_tables(seed, words, order, scale=1.0, tags=TAGS):
    """About a third of the words' tags are forbidden."""
    random = np.random.default_rng(seed)
    emission, chance = random.uniform(-scale, scale, (words, tags)), random.random((words, tags))
    emission[chance < 0.5 * chance.max(axis=1, keepdims=True)] = -np.inf
    return emission, random.uniform(-scale, scale, (tags + 1,) * order)


def computed(lattices, emission, transition, sparse=False, single=False):
    factors = {"emission": np.exp(emission), "transition": np.exp(transition)}
    value, counts = expect_chain(factors, lattices, sparse, single)
    return value, counts["emission"], counts["transition"]


def check_against_enumeration(text, lattices, tables, sparse):
    ids = {word: number for number, word in enumerate(text.vocabulary + lattices.new_words)}
    expected = [0.0, 0.0, 0.0]
    for count, paths in spelled(lattices, text.vocabulary):
        strings = [([ids[word] for word in string], weight) for string, weight in paths]
        parts = reference.expect(strings, *tables)
        expected = [total + count * part for total, part in zip(expected, parts, strict=True)]
    for found, wanted in zip(computed(lattices, *tables, sparse), expected, strict=True):
        assert_allclose(found, wanted, rtol=0, atol=1e-9)


@KERNELS
@pytest.mark.parametrize("neighborhood", [*EDITS, *SHARED, "shuffle", own_neighborhood])
@settings(max_examples=5)
@given(texts, st.integers(0, 99), st.sampled_from([1.0, 60.0]))
@example([tuple(s) for s in ("aab", "abab", "c", "aab", "ca", "bbb")], 0, 2.0)
def test_log_z_and_counts_equal_enumeration(neighborhood, order, sparse, sentences, seed, scale):
    text = Text.of(sentences)
    lattices = neighborhood_lattices(neighborhood, text)
    if neighborhood not in SHARED:
        lattices = with_input_cost(lattices, text, "match-lm", 0.3)
    tables = random_tables(seed, len(text.vocabulary + lattices.new_words), order, scale)
    check_against_enumeration(text, lattices, tables, sparse)


@pytest.mark.parametrize("tags", [1, 2, 4, 7, 12, 17, 65])
def test_more_tags(tags):
    text = Text.of(["ab", "b", "aa"])
    tables = random_tables(0, 2, 2, tags=tags)
    check_against_enumeration(text, neighborhood_lattices("del-or-trans1", text), tables, False)


@KERNELS
@pytest.mark.parametrize("shift", [-200.0, 200.0])
def test_a_long_sentence_with_extreme_scores(order, sparse, shift):
    """With no transition scores, each string's Z is a product over its words."""
    sentence = tuple("abcab" * 60)
    text, emission = Text.of([sentence]), random_tables(0, 3, order)[0] + shift
    by_word = dict(zip(text.vocabulary, logsumexp(emission, axis=1), strict=True))
    scores = [sum(map(by_word.get, string)) for string in EDITS["del-or-trans1"](sentence)]
    lattices = neighborhood_lattices("del-or-trans1", text)
    value, emitted, _ = computed(lattices, emission, np.zeros((TAGS + 1,) * order), sparse)
    assert value == pytest.approx(logsumexp(scores), rel=1e-12)
    assert emitted.sum() == pytest.approx(len(sentence) - (shift < 0))


def test_shards_add_up():
    sentences = [tuple("abca"), tuple("cb"), tuple("b")]
    tables = random_tables(0, 3, 2)
    once, often = (Lattices.of_sentences(Text.of(sentences * n)) for n in (1, 8000))
    for found, part in zip(computed(often, *tables), computed(once, *tables), strict=True):
        assert_allclose(found, 8000 * part, rtol=1e-9)


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("decoding", ["posterior", "viterbi"])
@settings(max_examples=10)
@given(texts, st.integers(0, 99))
def test_decoding_equals_enumeration(order, decoding, sentences, seed):
    text, names = Text.of(sentences), tuple("PQR")
    emission, transition = random_tables(seed, len(text.vocabulary), order, 2.0)
    scores = {"emission": emission, "transition": transition, "unknown": np.zeros(TAGS)}
    tagger = ChainTagger(
        tagset=Tagset(names, names), vocabulary=text.vocabulary, decoding=decoding, **scores
    )
    (found, confidence), posteriors = tagger.predict(text), tagger.posteriors(text)
    for tokens in np.split(np.arange(len(found)), text.offsets[1:-1]):
        own = emission[text.words[tokens]]
        marginals = reference.expect([(range(len(own)), 0.0)], own, transition)[1]
        assert_allclose(posteriors[tokens], marginals, rtol=0, atol=1e-9)
        assert_allclose(confidence[tokens], marginals[range(len(own)), found[tokens]], atol=1e-9)
        if decoding == "viterbi":
            tags, _, totals = reference.taggings(range(len(own)), own, transition)
            assert totals[(tags == found[tokens]).all(axis=1)] == pytest.approx(totals.max(), 1e-9)
        else:
            assert_allclose(confidence[tokens], marginals.max(axis=1), atol=1e-9)


@pytest.mark.parametrize("tags", [TAGS, 4, 11, 17, 65])
def test_features_multiply_as_a_dense_matrix(tags):
    named, _ = Features.named([["x", "y"], [], ["y", "z"]])
    features = Features.side_by_side([named, Features.one_hot(np.array([1, 0, -1]))])
    dense = np.array([[1, 1, 0, 0, 1], [0, 0, 0, 1, 0], [0, 1, 1, 0, 0]])
    table = np.random.default_rng(0).random((5, tags))
    assert_allclose(features.times(table), dense @ table)
    assert_allclose(features.transposed.times(table[:3]), dense.T @ table[:3])


def test_the_kernels_stay_in_bounds(tmp_path):
    # numba's cache does not record whether a kernel was compiled with the checks.
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
    tests = "(enumeration and (trans1 or length or viterbi)) or extreme or more_tags or empty"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", tests],
        cwd=Path(__file__).parents[2],
        env=os.environ | checked,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def random_text(sentences, words, seed=0):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 30, sentences)
    return Text.of([tuple(map(str, random.integers(words, size=length))) for length in lengths])


@pytest.mark.parametrize("neighborhood", ["trans1", "del-or-trans1", "shuffle", "length", "corpus"])
@pytest.mark.parametrize(("scale", "alpha"), [(1.0, 0.3), (20.0, 0.3), (200.0, 0.3), (1.0, -40.0)])
def test_single_precision_agrees_with_double_and_with_the_other_kernel(neighborhood, scale, alpha):
    """The last two settings are beyond the range of single precision."""
    text = random_text(60, 12)
    lattices = neighborhood_lattices(neighborhood, text)
    if neighborhood not in SHARED:
        lattices = with_input_cost(lattices, text, "match-lm", alpha)
    tables = random_tables(1, len(text.vocabulary), 2, scale, tags=7)
    single, double = (computed(lattices, *tables, single=single) for single in (True, False))
    for rough, exact, other in zip(single, double, computed(lattices, *tables, True), strict=True):
        assert_allclose(rough, exact, rtol=1e-5, atol=1e-5)
        assert_allclose(exact, other, rtol=1e-9, atol=1e-9)
    if (scale, alpha) == (1.0, 0.3):
        assert single[0] != double[0]


@pytest.mark.parametrize("sparse", [False, True])
def test_an_empty_string_goes_from_the_start_to_the_stop(sparse):
    text = Text(np.array([0, 1, 0]), np.array([0, 0, 2, 2, 3]), ("a", "b"))
    check_against_enumeration(text, Lattices.of_sentences(text), random_tables(0, 2, 2), sparse)


def test_exp_has_fifteen_digits():
    scores = np.linspace(-LARGEST_SCORE, LARGEST_SCORE - 1, 1001)
    factors = scores.copy()
    assert exponentiate(factors) == LARGEST_SCORE
    assert_allclose(factors, np.exp(scores), rtol=1e-15)


@pytest.mark.parametrize("neighborhood", ["del-or-trans1", "shuffle"])
def test_lattices_built_in_pieces_are_those_built_at_once(neighborhood, monkeypatch):
    def built():
        text = random_text(30, 12)
        return with_input_cost(neighborhood_lattices(neighborhood, text), text, "match-lm", 0.3)

    whole = built()
    monkeypatch.setattr(building, "WORDS_IN_A_PIECE", 20)
    assert_equal(vars(built()), vars(whole))


def test_one_huge_lattice_gets_few_lanes_and_the_same_counts():
    lattices = neighborhood_lattices("corpus", random_text(600, 12))
    tables = random_tables(0, 12, 2, tags=FEW_TAGS + 1)
    for found, wanted in zip(
        computed(lattices, *tables), computed(lattices, *tables, True), strict=True
    ):
        assert_allclose(found, wanted, rtol=1e-9)
    assert shards_of(lattices)[0][0].bundles(np.float64).factor.shape[1] == FEWEST_LANES


@pytest.mark.parametrize("single", [False, True])
def test_negligible_strings_are_not_counted(single):
    text = Text.of(["ab"])
    lattices = with_input_cost(neighborhood_lattices("trans1", text), text, "match", -15.0)
    emission, transition = np.array([[0, -np.inf], [-np.inf, 0]]), np.zeros((3, 3))
    assert_equal(computed(lattices, emission, transition, single=single)[2][[0, 1], [1, 0]], [1, 0])


def test_a_string_that_underflow_makes_look_negligible_is_counted():
    """In "b a", the tag that "b" finds e ** 95 times less likely is the one that "a" needs."""
    text = Text.of(["ab"])
    emission = np.array([[0, -np.inf, -np.inf], [-np.inf, 0, -95]])
    transition = np.zeros((4, 4))
    transition[3, 0], transition[0, 1:3], transition[1, 0] = -45, -50, -120
    lattices = neighborhood_lattices("trans1", text)
    expected = computed(lattices, emission, transition, sparse=True)
    assert expected[2][2, 0] == pytest.approx(0.5)
    for found, wanted in zip(
        computed(lattices, emission, transition, single=True), expected, strict=True
    ):
        assert_allclose(found, wanted, atol=1e-5)
