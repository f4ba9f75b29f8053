from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bluejay
from bluejay.io.model_file import write_record
from bluejay.published.parsing.arc_prior.relations import Labeller
from bluejay.published.parsing.words import Words
from tests.language import corpus_of, treebank, without

SAVED = Path(__file__).parents[1] / "saved" / "format-1"


def accuracy(gold, **options):
    parsed = bluejay.parse(without(gold, "head", "deprel"), **options).corpus
    return bluejay.score(gold, parsed)["trees"]["without_punctuation"]["all"]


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
    prior, words = deepcopy(Labeller.shipped()), Words.of(gold, gold.heads)
    assert "dep" not in prior.label(words).tolist()
    prior.network.layers[-1][:] = 0
    assert set(prior.label(words)) == {"dep", "root"}


def test_a_head_has_one_subject_and_one_object_at_most():
    corpus, prior = (
        corpus_of("a/NOUN/4 b/NOUN/4 c/NOUN/4 d/VERB/0", "a/NOUN/2 d/VERB/0"),
        deepcopy(Labeller.shipped()),
    )
    last_layer = prior.network.layers[-1]
    last_layer[:] = 0
    last_layer[-1, [prior.relations.index(name) for name in ("nsubj", "obj", "obl")]] = 30, 20, 10
    labels = prior.label(Words.of(corpus, corpus.heads))
    assert " ".join(labels) == "nsubj obj obl root nsubj root"


def test_files_of_format_1_still_work(caplog):
    gold = treebank(30, seed=5)
    assert accuracy(gold, prior=SAVED / "arcs.prior") == accuracy(gold)
    assert "are not used" in caplog.text
    parsed = bluejay.parse(without(gold, "upos", "head", "deprel"), model=SAVED / "parser.model")
    assert bluejay.score(gold, parsed.corpus)["trees"]["with_punctuation"]["all"]["labelled"] > 95


@pytest.mark.parametrize(
    "path", ["attach", "stop", "prior/scorer/readout", "prior/scorer/gaps",
             "prior/scorer/encoder/1", "prior/labeller/0", "prior/usage/habits"],
)  # fmt: skip
@pytest.mark.parametrize("damage", [lambda a: a[..., 1:], lambda a: a * np.nan])
def test_a_damaged_model_is_refused(tagged, tmp_path, path, damage):
    def damaged(record, name, *rest):
        if rest:
            return replace(record, parts={**record.parts, name: damaged(record.parts[name], *rest)})
        return replace(record, arrays={**record.arrays, name: damage(record.arrays[name])})

    write_record(
        damaged(bluejay.load(SAVED / "parser.model").record(), "1", *path.split("/")),
        tmp_path / "bad.model",
    )
    with pytest.raises(bluejay.InputError, match=r"bad\.model.*damaged"):
        bluejay.parse(tagged, model=tmp_path / "bad.model")
