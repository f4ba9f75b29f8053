from dataclasses import replace

import pytest

import bluejay
from bluejay.data.column import Column
from bluejay.data.lexicon import Lexicon
from bluejay.data.text import Text
from bluejay.published.tagging.task import TaggingTask
from tests.published import toy

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    "settings",
    [
        {"neighborhood": "trans1"},
        {"neighborhood": "length"},
        {"neighborhood": "length", "normalized": True},
        {"output_cost": "universal", "spelling": True},
        {"method": "em"},
        {"method": "stepwise-em", "iterations": 5},
        {"method": "pr", "iterations": 35, "sparsity": 1},
        {"method": "pr-log-linear", "iterations": 35, "sparsity": 1},
    ],
    ids=str,
)
def test_context_settles_what_the_dictionary_leaves_open(settings, tmp_path):
    dictionary = {word: tags for word, tags in toy.DICTIONARY.items() if word != "cat"}
    corpus = toy.unlabelled(toy.corpus())
    bluejay.train(corpus, dictionary=dictionary, **settings).save(tmp_path / "model")
    model = bluejay.load(tmp_path / "model")
    assert model.tagging.transition.ndim == 3
    assert toy.accuracy(model, toy.corpus(seed=1)) > 0.98


def test_the_dictionary_binds_even_words_that_training_never_saw():
    model = bluejay.train(toy.corpus(), dictionary=toy.DICTIONARY | {"eats": "VERB"})
    text = Text.of([["the", word, "sees"] for word in ("likes", "eats", "yak")])
    assert [model.tags[tag] for tag in model.tagging.predict(text).tags[1::3]] == [
        "VERB",
        "VERB",
        "NOUN",
    ]


def test_a_given_tag_outranks_the_dictionary():
    model = bluejay.train(toy.corpus(), dictionary=toy.DICTIONARY, method="em", iterations=5)
    corpus = bluejay.Corpus.from_sentences([["the", "likes", "saw"]])
    tagged = bluejay.tag(replace(corpus, upos=Column.of(["_", "NOUN", "_"])), model=model)
    assert tagged.corpus.upos.tolist() == ["DET", "NOUN", "VERB"]


def test_a_tagged_corpus_is_a_dictionary(tmp_path):
    bluejay.write(toy.corpus(), tmp_path / "gold.conllu")
    model = bluejay.train(toy.corpus(), dictionary=tmp_path / "gold.conllu", iterations=1)
    assert {word: sorted(tags) for word, tags in model.lexicon.entries.items()} == toy.DICTIONARY


@pytest.mark.parametrize(
    ("dilution", "kept"),
    [(None, "abcdz"), ("first-500", "ab"), ("count-2", "acd"), ("count-3", "ad")],
)
def test_dilutions(dilution, kept):
    text = Text.of(["a"] * 499 + ["b", "cc", "ddd"])
    dictionary = Lexicon({word: (word.upper(),) for word in "abcdz"})
    mask = TaggingTask(text, dictionary, dilution).mask("abcdz", dictionary.tags)
    assert (mask == 0).sum(axis=1).tolist() == [1 if word in kept else 5 for word in "abcdz"]
