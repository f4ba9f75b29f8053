from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bluejay
from bluejay.annotator.arc_prior.guided import guided_objective
from bluejay.annotator.arc_prior.prior import ArcPrior
from bluejay.annotator.arc_prior.scorer import INPUTS, ArcScorer
from bluejay.annotator.arc_prior.treebank import RELATIONS, Treebank
from bluejay.data.trees import parents_of
from bluejay.io.model_file import write_record
from bluejay.published.parsing.words import Words
from tests.parsing import reference
from tests.parsing.language import corpus_of, treebank, without

SAVED = Path(__file__).parents[1] / "data" / "format-1"


def accuracy(gold, **options):
    parsed = bluejay.parse(without(gold, "head", "deprel"), **options).corpus
    return bluejay.score(gold, parsed)["trees"]["without_punctuation"]["all"]


def test_the_scorers_gradient_matches_finite_differences():
    random, words = np.random.default_rng(0), Words.of(gold := treebank(3), gold.heads)
    scorer = ArcScorer.random(6, 5, random)
    scorer.readout[:] *= 10
    inputs = random.normal(size=(len(words), INPUTS)).astype(np.float32)
    _, gradients = scorer.loss(inputs, words.arcs, words.heads)
    for array, gradient in zip(scorer.parameters, gradients, strict=True):
        for cell in np.argsort(-np.abs(gradient), axis=None)[:8]:
            values = []
            for step in 1e-3, -2e-3:
                array.flat[cell] += step
                values.append(scorer.loss(inputs, words.arcs, words.heads)[0])
            array.flat[cell] += 1e-3
            assert gradient.flat[cell] == pytest.approx((values[0] - values[1]) / 2e-3, abs=3e-3)


def test_the_guided_objective_matches_enumeration_and_finite_differences():
    words = Words.of(corpus_of("a/DET b/NOUN c/VERB", "b/NOUN c/VERB"))
    scores = np.random.default_rng(0).normal(size=words.arcs.rows[-1])
    _, objective = guided_objective(words, lambda batch: scores)
    weights = np.random.default_rng(1).normal(size=objective.model.size)
    tables, costs = objective.model.tables(weights), np.log(words.arcs.factors(scores.copy()))
    expected = -objective.l2 / 2 * weights @ weights
    for start, tags in (0, (0, 1, 2)), (3, (1, 2)):
        rows = words.arcs.rows[start : start + len(tags)]
        trees = reference.trees(len(tags))
        own = [reference.score(tables, tags, heads) + costs[rows + heads].sum() for heads in trees]
        rivals = dict.fromkeys(reference.neighbors("length", tags, [], 3), 0)
        expected += np.logaddexp.reduce(own) - reference.expect(tables, rivals)[0]
    value, gradient = objective(weights)
    steps = 1e-5 * np.eye(len(weights))
    slopes = [(objective(weights + s)[0] - objective(weights - s)[0]) / 2e-5 for s in steps]
    assert value == pytest.approx(expected)
    assert gradient == pytest.approx(slopes, abs=1e-6)


def test_reordering_moves_phrases_and_keeps_their_arcs(gold):
    def arcs(bank):
        words = bank.words
        parents = parents_of(words.heads, words.text.offsets)
        heads = np.where(parents < 0, -1, words.tokens[parents])
        return set(zip(words.tokens, heads, words.tags, bank.relations, strict=True))

    original = Treebank.of(gold)
    donor = Treebank.of(corpus_of(*["a/NOUN/3/obj b/ADP/1/case c/VERB/0/root"] * 20))
    copies = [original.reordered([donor], np.random.default_rng(seed)) for seed in range(4)]
    for copy in copies:
        assert arcs(copy) == arcs(original)
        for heads in np.split(copy.words.heads, copy.words.text.offsets[1:-1]):
            assert reference.is_projective(heads)
    for relation, borrowed in ("case", 1), ("obj", 0):
        assert borrowed in {copy.rightness[RELATIONS.index(relation)] for copy in copies}


def test_a_prior_of_ones_own_teaches_its_conventions(run, tmp_path):
    """Here determiners and adpositions depend on the verb, which UD does not allow."""
    gold = treebank(50)
    verb = np.repeat(gold.heads[gold.offsets[1:] - 1], np.diff(gold.offsets))
    heads = np.where(gold.upos.index_in(["DET", "ADP"]) >= 0, verb, gold.heads)
    odd = replace(gold, head=gold.head.of([str(head) for head in heads]))
    bluejay.write(odd, tmp_path / "odd.conllu")
    prior = tmp_path / "odd.prior"
    assert run("prior", tmp_path / "odd.conllu", "--task", "parse", "-o", prior).status == 0
    own = accuracy(odd, prior=prior)
    assert own["labelled"] > 97
    assert accuracy(odd)["directed"] < 90


def test_a_prior_needs_whole_trees(tagged):
    broken = corpus_of("a/NOUN/2 b/VERB/1", "a/NOUN/2 b/VERB", "a/_/2 b/VERB/0")
    with pytest.raises(bluejay.InputError, match="whole trees"):
        bluejay.prior({"a": tagged, "b": broken}, task="parse")


def test_an_unsure_relation_is_dep(gold):
    prior, words = ArcPrior.load(), Words.of(gold, gold.heads)
    assert "dep" not in prior.label(words).tolist()
    prior.labeller.layers[-1][:] = 0
    assert set(prior.label(words)) == {"dep", "root"}


def test_a_head_has_one_subject_and_one_object_at_most():
    corpus, prior = (
        corpus_of("a/NOUN/4 b/NOUN/4 c/NOUN/4 d/VERB/0", "a/NOUN/2 d/VERB/0"),
        ArcPrior.load(),
    )
    last_layer = prior.labeller.layers[-1]
    last_layer[:] = 0
    last_layer[-1, [RELATIONS.index(name) for name in ("nsubj", "obj", "obl")]] = 30, 20, 10
    labels = prior.label(Words.of(corpus, corpus.heads))
    assert " ".join(labels) == "nsubj obj obl root nsubj root"


def test_files_of_format_1_still_work():
    gold = treebank(30, seed=5)
    assert accuracy(gold, prior=SAVED / "arcs.prior")["labelled"] > 95
    parsed = bluejay.parse(without(gold, "upos", "head", "deprel"), model=SAVED / "parser.model")
    assert bluejay.score(gold, parsed.corpus)["trees"]["with_punctuation"]["all"]["labelled"] > 95


@pytest.mark.parametrize(
    "path", ["attach", "stop", "prior/scorer/readout", "prior/scorer/gaps",
             "prior/scorer/encoder/1", "prior/labeller/0", "prior/usage/habits"],
)  # fmt: skip
@pytest.mark.parametrize("damage", [lambda a: a[..., 1:], lambda a: a * np.nan])
def test_a_damaged_model_is_refused(parser, tagged, tmp_path, path, damage):
    def damaged(record, name, *rest):
        if rest:
            return replace(record, parts={**record.parts, name: damaged(record.parts[name], *rest)})
        return replace(record, arrays={**record.arrays, name: damage(record.arrays[name])})

    write_record(damaged(parser.record(), *path.split("/")), tmp_path / "bad.model")
    with pytest.raises(bluejay.InputError, match=r"bad\.model.*damaged"):
        bluejay.parse(tagged, model=tmp_path / "bad.model")
