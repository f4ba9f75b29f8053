from collections import Counter
from dataclasses import replace

import numpy as np
import pycrfsuite
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp

import bluejay
from bluejay.data.column import Column
from bluejay.data.text import Text
from bluejay.engine.features import spelling_features
from bluejay.published.methods import METHODS
from bluejay.published.runs import Run
from bluejay.published.tagging import supervised
from bluejay.published.tagging.task import Setup, TaggingTask
from tests.engine import reference
from tests.published import toy

SUPERVISED = [name for (_, name), method in METHODS.items() if method.supervised]
TEXT, GOLD = Text.of(["aab", "bca", "c", "ab"]), "PQR_PQ_PR"
GAINS = {
    "crf": lambda s, errors: logsumexp(s[errors == 0]) - logsumexp(s),
    "softmax-margin": lambda s, errors: logsumexp(s[errors == 0]) - logsumexp(s + errors),
    "soft-ramp": lambda s, errors: logsumexp(s - errors) - logsumexp(s + errors),
    "perceptron": lambda s, errors: s[errors == 0].max() - s.max(),
    "hinge": lambda s, errors: s[errors == 0].max() - (s + errors).max(),
    "ramp": lambda s, errors: s.max() - (s + errors).max(),
}


def setup_of(method, order):
    task = TaggingTask(TEXT, gold=Column.of(list(GOLD)))
    setup = Setup(task, Run(method=method, order=order, spelling=True))
    return setup, np.random.default_rng(0).standard_normal(setup.log_linear.size)


def gain(setup, weights, sentence):
    tagger, tokens = setup.from_weights(weights, []), slice(*TEXT.offsets[sentence : sentence + 2])
    tags, _, scores = reference.taggings(TEXT.words[tokens], tagger.emission, tagger.transition)
    gold = np.array(["PQR".find(tag) for tag in GOLD[tokens]])
    return GAINS[setup.run.method](scores, ((tags != gold) & (gold >= 0)).sum(axis=1))


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("method", ["crf", "softmax-margin", "soft-ramp"])
def test_smooth_gains_and_their_gradients(method, order):
    setup, weights = setup_of(method, order)
    objective = supervised.supervised_objective(setup)
    expected = sum(gain(setup, weights, sentence) for sentence in range(len(TEXT)))
    assert objective(weights)[0] == pytest.approx(expected, rel=0, abs=1e-9)
    reference.check_gradient(objective, weights, np.random.default_rng(1))


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("method", ["perceptron", "hinge", "ramp"])
@pytest.mark.parametrize("sentence", range(len(TEXT)))
def test_an_online_step_is_the_gradient_of_the_gain(method, order, sentence):
    setup, start = setup_of(method, order)
    features, gold = setup.log_linear.features, setup.task.gold.index_in(setup.tags)
    data = TEXT.offsets, TEXT.words, gold, features.offsets, features.columns, np.zeros((3, 3))

    def step(weights):
        by_feature, transition = setup.log_linear.split(weights)
        tables = [np.array([table, 0 * table]) for table in (by_feature, transition.reshape(-1, 4))]
        costs = supervised.COSTS[method]
        value = supervised.online_pass(np.array([sentence]), *data, costs, 1.0, 5, *tables)
        moved, weighted = np.concatenate([table.reshape(2, -1) for table in tables], axis=1)
        assert_allclose(weighted, 5 * (moved - weights), atol=1e-9)
        return value, moved - weights

    start *= 0.3  # small enough for the cost to change the best tags
    assert step(start)[0] == pytest.approx(gain(setup, start, sentence), rel=0, abs=1e-9)
    reference.check_gradient(step, start, np.random.default_rng(1))


def test_the_crf_reaches_crfsuites_objective(tmp_path):
    corpus, l2 = toy.corpus(40), 0.5
    late = set(corpus.form) - set(corpus.form.take(slice(corpus.offsets[36])))
    peer = pycrfsuite.Trainer(verbose=False)
    for sentence, start in zip(corpus.text, corpus.offsets, strict=False):
        items = [[w, *spelling_features(w), *["?"] * (w in late)] for w in sentence]
        items[0].append("<start>")
        items[-1].append("<end>")
        peer.append(items, corpus.upos.take(slice(start, start + len(items))).tolist())
    every_pair = {"feature.possible_states": True, "feature.possible_transitions": True}
    peer.set_params({"c2": l2 / 2, "epsilon": 1e-9, "delta": 1e-12, **every_pair})
    peer.train(str(tmp_path / "model"))
    ours = bluejay.train(corpus, method="crf", l2=l2, iterations=300)
    assert -ours.training.curve[-1] == pytest.approx(peer.logparser.last_iteration["loss"], 1e-6)


def test_the_hmm_counts_and_normalizes():
    corpus = toy.corpus(30)
    model = bluejay.train(corpus, method="hmm", smoothing=0.5)
    pairs = Counter(zip(corpus.form, corpus.upos, strict=True))
    counts = np.array(
        [[pairs[word, tag] + 0.5 for tag in model.tags] for word in model.tagging.vocabulary]
    )
    assert_allclose(np.exp(model.tagging.emission), counts / counts.sum(axis=0))
    assert_allclose(np.exp(model.tagging.transition[-1]), np.array([30.5, 0.5, 0.5, 0.5]) / 32)


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("method", SUPERVISED)
@pytest.mark.parametrize("share", [1.0, 0.4], ids=["tagged", "partly tagged"])
def test_every_method_learns_to_tag_new_text(method, order, share):
    corpus = toy.corpus()
    kept = np.random.default_rng(0).random(len(corpus.form)) < share
    corpus = replace(corpus, upos=corpus.upos.where(kept, Column.filled(len(kept))))
    model = bluejay.train(corpus, method=method, order=order)
    assert model.tags == tuple(toy.WORDS)
    assert toy.accuracy(model, toy.corpus(seed=1)) > 0.95


def test_xpos_can_be_learned():
    corpus = toy.corpus()
    corpus = replace(corpus, xpos=corpus.upos.map(str.lower))
    assert bluejay.train(corpus, method="hmm", labels="xpos").tags == ("det", "noun", "verb")


def test_missing_and_forbidden_tags_are_refused():
    with pytest.raises(bluejay.InputError, match="has none"):
        bluejay.train(toy.unlabelled(toy.corpus()), method="crf")
    with pytest.raises(bluejay.InputError, match="'saw' as VERB, which the dictionary forbids"):
        bluejay.train(toy.corpus(), method="crf", dictionary={"saw": "NOUN"})
