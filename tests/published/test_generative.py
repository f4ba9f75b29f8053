from dataclasses import replace
from itertools import islice, pairwise, product

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from numpy.testing import assert_allclose
from scipy.optimize import LinearConstraint, minimize
from scipy.special import logsumexp

import bluejay
from bluejay.data.text import Text
from bluejay.published.runs import Run
from bluejay.published.tagging import generative, sparsity
from bluejay.published.tagging.task import Setup, TaggingTask
from tests.engine import reference
from tests.published import toy

pytestmark = pytest.mark.quick

RUN = Run(method="em", classes=3, initializer="random", iterations=8)


def logs(factors):
    return np.log(factors["emission"]), np.log(factors["transition"])


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("tags", [{"classes": 3}, {"dictionary": toy.DICTIONARY}])
def test_em_never_lowers_the_likelihood(order, tags):
    curve = bluejay.train(
        toy.corpus(), method="em", order=order, iterations=40, **tags
    ).training.curve
    assert np.diff(curve).min() > -1e-9
    assert curve[-1] > curve[0] + 100


def test_em_equals_hmmlearn_from_the_same_start():
    """hmmlearn has no end of a sentence, so that is one more state, with a word of its own."""
    task = TaggingTask(toy.corpus(30).text)
    text, start, words = task.text, Setup(task, RUN).start_factors(), len(task.text.vocabulary)
    peer = CategoricalHMM(4, n_iter=RUN.iterations, tol=-np.inf, init_params="")
    start["transition"][3, 3] = 0  # no sentence is empty
    nonempty = start["transition"][3].sum()
    peer.startprob_ = start["transition"][3] / nonempty
    peer.transmat_ = np.vstack([start["transition"][:3], [0, 0, 0, 1]])
    peer.emissionprob_ = np.pad(start["emission"].T, (0, 1))
    peer.emissionprob_[3, words] = 1
    peer.fit(np.insert(text.words, text.offsets[1:], words)[:, None], text.lengths + 1)

    ours = generative.train_em(task, RUN)
    assert_allclose(np.exp(ours.emission), peer.emissionprob_[:3, :words].T, atol=1e-9)
    assert_allclose(np.exp(ours.transition), [*peer.transmat_[:3], peer.startprob_], atol=1e-9)
    assert_allclose(ours.training.curve[1:-1], list(peer.monitor_.history)[1:], rtol=1e-9)


@pytest.mark.parametrize("order", [2, 3])
def test_stepwise_em_follows_its_definition(order):
    class InOrder:
        permutation = staticmethod(np.arange)

    text = toy.corpus(7).text
    setup = Setup(TaggingTask(text), replace(RUN, order=order))
    start, sentences = setup.start_factors(), np.split(text.words, text.offsets[1:-1])
    emitted, passed = start["emission"], start["transition"]
    for number, batch in enumerate([sentences[:3], sentences[3:6], sentences[6:]] * 2):
        tables = np.log(emitted / emitted.sum(0)), np.log(passed / passed.sum(-1, keepdims=True))
        counts = [reference.expect([(words, 0.0)], *tables) for words in batch]
        step = (number + 2) ** -0.7
        emitted = (1 - step) * emitted + step * sum(count[1] for count in counts)
        passed = (1 - step) * passed + step * sum(count[2] for count in counts)
    passes = generative.stepwise_passes(setup.hmm, text, start, InOrder())
    *_, (factors, _) = islice(passes, 3)
    assert_allclose(factors["emission"], emitted / emitted.sum(0), atol=1e-9)
    assert_allclose(factors["transition"], passed / passed.sum(-1, keepdims=True), atol=1e-9)


def test_the_sparse_e_step_equals_a_generic_solver():
    """The solver gets the primal: a q for each tagging, and a bound for each word and tag."""
    text, strength = Text.of(["ab", "ba", "ca"]), 0.8
    setup = Setup(TaggingTask(text), RUN)
    random = np.random.default_rng(0)
    factors = {"emission": random.random((3, 3)), "transition": random.random((4, 4))}
    listed = [
        reference.taggings(text.words[a:b], *logs(factors)) for a, b in pairwise(text.offsets)
    ]
    scores = np.concatenate([scores for *_, scores in listed])
    marginals = np.zeros((6, 3, 27))  # by token, tag and tagging
    for sentence, (tags, _, _) in enumerate(listed):
        for tagging, position in product(range(9), range(2)):
            marginals[2 * sentence + position, tags[tagging, position], 9 * sentence + tagging] = 1
    penalized = [token for token in range(6) if text.words[token] < 2]  # "c" is too rare
    bounds = np.eye(6).reshape(2, 3, 6)[text.words[penalized]]
    below = np.concatenate([marginals[penalized], -bounds], axis=2).reshape(-1, 33)
    sums = np.pad(np.repeat(np.eye(3), 9, axis=1), [(0, 0), (0, 6)])

    def loss(point):
        q, gradient = point[:27], np.log(point[:27]) - scores
        return q @ gradient + strength * point[27:].sum(), np.append(gradient + 1, [strength] * 6)

    constraints = [LinearConstraint(sums, 1, 1), LinearConstraint(below, ub=0)]
    problem = {"jac": True, "bounds": [(1e-9, 1)] * 33, "constraints": constraints, "tol": 1e-13}
    solved = minimize(loss, np.append([1 / 9] * 27, [0.5] * 6), method="SLSQP", **problem)
    expected = np.zeros((3, 3))
    np.add.at(expected, text.words, marginals @ solved.x[:27])

    value, counts = sparsity.SparseEStep(text, 3, strength, least=2)(setup.hmm, factors, 3000, 0.0)
    assert value == pytest.approx(-solved.fun, abs=1e-6)
    assert value < sum(logsumexp(scores) for *_, scores in listed) - 1
    assert_allclose(counts["emission"], expected, atol=1e-4)


@pytest.mark.parametrize("method", ["pr", "pr-log-linear"])
def test_the_penalty_gives_each_word_fewer_tags(method):
    corpus = toy.corpus(60)

    def tags_a_word(strength):
        model = bluejay.train(corpus, method=method, iterations=50, sparsity=strength)
        largest = np.zeros((len(corpus.text.vocabulary), 12))
        np.maximum.at(largest, corpus.text.words, model.tagging.posteriors(corpus.text))
        return largest.sum(axis=1).mean()

    assert tags_a_word(8) < 0.8 * tags_a_word(0)


@pytest.mark.parametrize("method", ["brown", "exchange"])
def test_a_clustering_tags_a_word_by_its_class_and_a_new_word_by_context(method):
    corpus = toy.corpus()
    model = bluejay.train(corpus, method=method, classes=3)
    pairs = set(zip(corpus.form, model.tagging.predict(corpus.text).tags, strict=True))
    assert len(pairs) == len(corpus.text.vocabulary)
    known, new = model.tagging.predict(Text.of([["the", w, "sees"] for w in ("dog", "yak")])).tags[
        1::3
    ]
    assert known == new
