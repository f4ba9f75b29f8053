import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

import bluejay
from bluejay.data.lexicon import Lexicon
from bluejay.data.text import Text
from bluejay.data.universal_tags import TWELVE
from bluejay.engine.lattices.packed import Lattices
from bluejay.published.runs import OWN, Functions, Run
from bluejay.published.tagging.contrastive import contrastive_objective, train_contrastive
from bluejay.published.tagging.task import Setup, TaggingTask
from bluejay.published.tagging.trainer import TaggerLearner
from bluejay.published.tagging.universal_cost import (
    BIGRAMS,
    UNIGRAMS,
    cheapest_order,
    universal_cost,
)
from tests.engine import reference
from tests.engine.lattices.reference import (
    EDITS,
    SHARED,
    input_cost,
    neighbors,
    own_cost,
    own_neighborhood,
    spelled,
)
from tests.published import toy

SENTENCES = [tuple(sentence) for sentence in ("aab", "bab", "c", "aab", "cc")]
TEXT = Text.of(SENTENCES)
DICTIONARY = Lexicon({"a": ("P", "Q"), "b": ("R",)})
UNSHARED = [*EDITS, "shuffle", OWN]


def own_output_cost(tags, words):
    random = np.random.default_rng(1)
    shapes = {"emission": (len(words), len(tags)), "transition": (len(tags) + 1,) * 2}
    return {name: random.random(shape) for name, shape in shapes.items()}


def neighborhoods_of(run):
    if run.neighborhood == OWN:
        return [{s, *own_neighborhood(s)} - {()} for s in SENTENCES]
    if run.neighborhood == "shuffle":
        ends = spelled(replace(run, input_cost=None).lattices(TEXT, Functions()), TEXT.vocabulary)
        return [[string for string, _ in paths] for _, paths in ends]
    return [neighbors(run.neighborhood, s, SENTENCES) for s in SENTENCES]


def check_objective(run, dictionary=None):
    parts = {"neighborhood": own_neighborhood, "input_cost": own_cost}
    parts["output_cost"] = own_output_cost
    own = Functions(**{name: part for name, part in parts.items() if getattr(run, name) == OWN})
    setup, objective = contrastive_objective(TaggingTask(TEXT, dictionary, own=own), run)
    random = np.random.default_rng(0)
    weights = random.standard_normal(setup.log_linear.size)
    tagger, costs = setup.from_weights(weights, []), {}
    if run.output_cost:
        costs = (own.output_cost or universal_cost)(setup.tags, setup.words)

    def log_z(strings, beta):
        tables = [getattr(tagger, n) + beta * costs.get(n, 0) for n in ("emission", "transition")]
        numbered = [([setup.words.index(w) for w in s], weight) for s, weight in strings]
        return reference.expect(numbered, *tables)[0]

    expected, cost = -run.l2 / 2 * weights @ weights, own.input_cost or run.input_cost
    for sentence, strings in zip(SENTENCES, neighborhoods_of(run), strict=True):
        weighted = [(s, run.alpha * input_cost(cost, sentence, s, SENTENCES)) for s in strings]
        expected += log_z([(sentence, 0.0)], -run.beta) - log_z(weighted, run.beta)
    assert objective(weights)[0] == pytest.approx(expected, rel=0, abs=1e-9)
    reference.check_gradient(objective, weights, random)


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("neighborhood", [*UNSHARED, *SHARED])
@pytest.mark.parametrize(
    ("settings", "dictionary"),
    [
        ({"classes": 3, "spelling": True, "l2": 0.1}, None),
        ({"classes": 3, "normalized": True}, None),
        ({"output_cost": "universal", "beta": 0.01}, None),
        ({"output_cost": OWN, "beta": 0.5}, DICTIONARY),
        ({"normalized": True, "spelling": True}, DICTIONARY),
    ],
    ids=["plain", "normalized", "universal", "dictionary and own cost", "normalized dictionary"],
)
def test_the_objective_and_its_gradient(order, neighborhood, settings, dictionary):
    check_objective(Run(order=order, neighborhood=neighborhood, **settings), dictionary)


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize(
    ("neighborhood", "cost"),
    [(n, c) for n in UNSHARED for c in ("match", "match-lm", OWN) if (n, c) != (OWN, "match-lm")],
)
def test_both_costs_together(order, neighborhood, cost):
    costs = {"input_cost": cost, "alpha": 0.4, "output_cost": OWN, "beta": 0.5}
    check_objective(Run(classes=3, order=order, neighborhood=neighborhood, **costs))


def test_held_out_scores_leave_out_the_costs():
    held_out = [tuple("abz"), tuple("yc")]
    costs = {"input_cost": "match", "alpha": 0.5, "output_cost": OWN, "beta": 0.5}
    task = TaggingTask(TEXT, own=Functions(output_cost=own_output_cost))
    run = Run(classes=3, initializer="random", iterations=3, **costs)
    tagger = TaggerLearner(task, Text.of(held_out))(run)
    emission, objective, likelihood = tagger.scores("abczy"), 0.0, 0.0
    shares = emission - logsumexp(emission[:4], axis=0)  # z and y are the one unknown word
    for sentence in held_out:
        real, damaged = (
            [(["abczy".index(word) for word in string], 0.0) for string in strings]
            for strings in ([sentence], EDITS["trans1"](sentence))
        )
        log_z, emitted, _ = reference.expect(real, emission, tagger.transition)
        objective += log_z - reference.expect(damaged, emission, tagger.transition)[0]
        likelihood += (emitted * shares).sum()
    expected = {"objective": objective, "likelihood": likelihood}
    assert tagger.training.held_out == pytest.approx(expected)


def test_late_words_stand_for_the_unknown_word_and_keep_their_spelling():
    text = Text.of([("the", "dog")] * 9 + [("the", "Fog-3")])
    setup = Setup(TaggingTask(text), Run(classes=3, spelling=True, clusters=True))
    tagger = setup.from_weights(np.random.default_rng(0).random(setup.log_linear.size), [])
    assert {"capital", "hyphen", "digit", "suffix=3", "suffix=g-3"} <= set(tagger.feature_names)
    late, alike, lower, known, like_known = tagger.scores(
        ["Fog-3", "Bag-3", "bag-3", "dog", "xdog"]
    )
    assert late == pytest.approx(alike)
    assert late != pytest.approx(lower)
    assert known != pytest.approx(like_known)


def test_the_unknown_word_is_clustered_like_any_other():
    known = [(article, noun) for article in ("a", "the") for noun in ("cat", "dog")] * 9
    task = TaggingTask(Text.of(known + [("the", noun) for noun in ("elk", "fox", "gnu", "hen")]))
    assert all(len(set(classes[-5:])) == 1 and classes[-1] >= 0 for classes in task.clusters)
    setup = Setup(task, Run(classes=3, clusters=True))
    tagger = setup.from_weights(np.ones(setup.log_linear.size), [])
    assert tagger.scores(["dog", "fox", "new"]).tolist() == [[4.0] * 3] * 3


def test_it_finds_the_parts_of_speech_of_a_toy_language():
    gold = toy.corpus()
    model = bluejay.train(toy.unlabelled(gold), classes=3, l2=0.1, restarts=4)
    scores = bluejay.score(gold, bluejay.tag(toy.unlabelled(gold), model=model).corpus)
    assert scores["tags"]["upos"]["one_to_one_greedy"] > 90


def test_the_universal_cost_is_the_published_one(shared):
    costs = universal_cost(TWELVE, ())["transition"]
    own = np.append(np.log(max(UNIGRAMS) / np.array(UNIGRAMS)), 0)
    with (shared / "data" / "universal_tag_bigrams.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert len(rows) >= 168
    for row in rows:
        a, b = (TWELVE.index(t) if t in TWELVE else 12 for t in (row["prev"], row["next"]))
        assert costs[a, b] - own[b] == pytest.approx(float(row["cost"]), abs=0.006)


def test_shuffled_universal_counts_get_their_common_names_back():
    shuffle = np.append(np.random.default_rng(3).permutation(12), 12)
    order = cheapest_order(np.array(BIGRAMS, float)[np.ix_(shuffle, shuffle)])
    assert shuffle[order].tolist()[:6] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("order", [2, 3])
def test_naming_lowers_the_cost_and_keeps_the_classes(order):
    task = TaggingTask(toy.corpus(20).text)
    run = Run(order=order, initializer="random", iterations=0, output_cost="universal", beta=1e-5)
    named, plain = train_contrastive(task, run), train_contrastive(task, replace(run, beta=0.0))
    posteriors = [np.sort(tagger.posteriors(task.text)) for tagger in (named, plain)]
    np.testing.assert_allclose(*posteriors, atol=1e-9)
    model, sentences = Setup(task, run).hmm, Lattices.of_sentences(task.text)
    after, before = (
        model.expect(tagger.factors(task.text.vocabulary), sentences)[1]["transition"]
        * universal_cost(TWELVE, ())["transition"]
        for tagger in (named, plain)
    )
    assert after.sum() < before.sum()
