import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bluejay.data.arrays import offsets_of
from bluejay.data.text import Text
from bluejay.engine.arcs import Arcs
from bluejay.engine.dmv import DependencyModel
from bluejay.engine.kernels.trees import ROOT, UNUSED
from bluejay.engine.lattices.building import split_by_depth
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.threads import using_threads
from tests.engine import tree_reference as reference

pytestmark = pytest.mark.quick

TAGS = 3
EDITS = ["del1", "trans1", "del-or-trans1", "del1-subsequence", "dynasearch"]
NEIGHBORHOODS = [*EDITS, "shuffle", "length", "corpus", "partition"]
CASES = [(name, 0.0) for name in NEIGHBORHOODS] + [(name, 0.7) for name in [*EDITS, "shuffle"]]

sentences = st.lists(st.integers(0, TAGS - 1), min_size=1, max_size=4).map(tuple)
corpora = st.lists(sentences, min_size=1, max_size=2)
seeds = st.integers(0, 1000)


def text_of(corpus):
    offsets = offsets_of([len(sentence) for sentence in corpus])
    return Text(np.concatenate(corpus).astype(np.int32), offsets, tuple("abc"))


def random_model(seed, spread=1.0):
    random = np.random.default_rng(seed)
    model = DependencyModel(TAGS, {"distance": random.normal(size=6)})
    weights = spread * random.normal(size=model.size)
    return model, weights, model.tables(weights) | model.bias


def lattices_of(name, alpha, corpus):
    lattices = neighborhood_lattices(name, text_of(corpus))
    if alpha:
        lattices = with_input_cost(lattices, text_of(corpus), "match", alpha)
    return split_by_depth(lattices)


def weighted_strings(name, alpha, corpus):
    for index, sentence in enumerate(corpus):
        if name == "shuffle":
            strings = reference.paths(neighborhood_lattices(name, text_of(corpus)), index)
        else:
            strings = reference.neighbors(name, sentence, corpus, TAGS)
        yield {s: alpha * reference.unmatched_bigrams(sentence, s) for s in strings}


def test_uniform_weights_count_the_projective_trees():
    model = DependencyModel(TAGS)
    for length, count in enumerate([1, 2, 7, 30, 143, 728], 1):
        lattices = Lattices.of_sentences(text_of([(0,) * length]))
        log_z, _ = model.expect(model.factors(np.zeros(model.size)), lattices)
        assert np.exp(log_z) == pytest.approx(count)


@pytest.mark.parametrize(("name", "alpha"), CASES)
@settings(max_examples=8)
@given(corpus=corpora, seed=seeds)
def test_scores_and_counts_match_enumeration(name, alpha, corpus, seed):
    model, weights, tables = random_model(seed)
    log_z, counts = model.expect(model.factors(weights), lattices_of(name, alpha, corpus))
    slow = [reference.expect(tables, strings) for strings in weighted_strings(name, alpha, corpus)]
    assert log_z == pytest.approx(sum(value for value, _ in slow))
    for table in tables:
        assert counts[table] == pytest.approx(sum(expected[table] for _, expected in slow))


@pytest.mark.parametrize(("name", "alpha"), CASES)
@settings(max_examples=8)
@given(sentence=sentences, seed=seeds)
def test_the_best_string_and_tree_match_enumeration(name, alpha, sentence, seed):
    model, weights, tables = random_model(seed)
    lattices = lattices_of(name, alpha, [sentence])
    total, arc_heads = model.best(model.factors(weights), lattices)
    (strings,) = weighted_strings(name, alpha, [sentence])
    best = max(
        weight + reference.score(tables, tags, heads)
        for tags, weight in strings.items()
        for heads in reference.trees(len(tags))
    )
    used = np.flatnonzero(arc_heads != UNUSED).tolist()
    tags = tuple(arc % TAGS if name == "length" else lattices.symbol[arc] for arc in used)
    heads = tuple(0 if head == ROOT else used.index(head) + 1 for head in arc_heads[used])
    assert heads in reference.trees(len(tags))
    assert total == pytest.approx(best)
    assert strings[tags] + reference.score(tables, tags, heads) == pytest.approx(best)


@pytest.mark.parametrize(("name", "alpha"), CASES)
def test_gradients_match_finite_differences(name, alpha):
    corpus = [(0, 1, 1, 2, 0), (2,), (1, 0, 2), (2, 2, 1)]
    model, weights, _ = random_model(1)
    cost = model.tables(np.random.default_rng(2).random(model.size))
    observed = Lattices.of_sentences(text_of(corpus))
    objective = Objective(model, contrast(observed, lattices_of(name, alpha, corpus), cost, 0.3), 2)
    steps = 1e-5 * np.eye(model.size)
    slopes = [(objective(weights + s)[0] - objective(weights - s)[0]) / 2e-5 for s in steps]
    assert objective(weights)[1] == pytest.approx(slopes, abs=1e-6)


@given(lengths=st.lists(st.integers(1, 5), min_size=1, max_size=3), seed=seeds)
def test_arc_marginals_and_best_trees_match_enumeration(lengths, seed):
    arcs = Arcs(offsets_of(lengths))
    scores = np.random.default_rng(seed).normal(size=arcs.rows[-1])
    factors = arcs.factors(scores.copy())
    expected, best = np.zeros(len(scores)), []
    for start, length in zip(arcs.offsets, lengths, strict=False):
        cells = arcs.rows[start : start + length] + np.array(reference.trees(length))
        weights = np.exp(scores[cells].sum(axis=1))
        np.add.at(expected, cells, (weights / weights.sum())[:, None])
        best += reference.trees(length)[weights.argmax()]
    model = arcs.model(np.zeros_like(arcs.positions), 1)
    tables = model.factors(np.zeros(model.size)) | {"pair": factors}
    assert model.expect(tables, arcs.lattices)[1]["pair"] == pytest.approx(expected)
    assert arcs.best_trees(np.log(factors)).tolist() == best


def test_extreme_weights_match_enumeration():
    model, weights, tables = random_model(3, spread=30)
    sentence = (0, 1, 2, 1, 0)
    log_z, _ = model.expect(model.factors(weights), Lattices.of_sentences(text_of([sentence])))
    assert log_z == pytest.approx(reference.expect(tables, {sentence: 0})[0])


def test_a_long_sentence_has_one_head_for_each_word():
    model, weights, _ = random_model(4, spread=5)
    lattices = Lattices.of_sentences(text_of([np.random.default_rng(0).integers(TAGS, size=300)]))
    _, counts = model.expect(model.factors(weights), lattices)
    assert (counts["root"].sum(), counts["attach"].sum()) == pytest.approx((1, 299))


def test_any_thread_count_gives_the_same_bits():
    model, weights, _ = random_model(5)
    lattices = lattices_of("trans1", 0, list(np.random.default_rng(0).integers(3, size=(300, 10))))
    objective = Objective(model, [Term(1, lattices)])
    value, gradient = objective(weights)
    with using_threads(3):
        again = objective(weights)
    assert (value, gradient.tobytes()) == (again[0], again[1].tobytes())
