import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import bluejay
from bluejay.data.text import Text
from bluejay.io import model_file as storage
from tests.published import toy

pytestmark = pytest.mark.quick

SAVED = Path(__file__).parents[1] / "saved" / "format-1"
NEW = Text.of([["the", "saw", "saw", "a", "yak"]])


def test_a_tagger_of_format_1_still_tags():
    model = bluejay.load(SAVED / "tagger.model")
    tagged = bluejay.tag(bluejay.Corpus.from_sentences(NEW), model=model).corpus
    assert tagged.upos.tolist() == ["DET", "NOUN", "VERB", "DET", "NOUN"]


def test_a_vote_of_format_1_still_tags():
    model = bluejay.load(SAVED / "vote.model")
    the, saw, _, a, yak = model.tagging.predict(NEW).tags
    assert the == a != saw == yak


@pytest.mark.parametrize(
    "settings",
    [
        {"classes": 3},
        {"classes": 3, "order": 3, "decoding": "viterbi"},
        {"classes": 3, "method": "em", "restarts": 3, "vote": "aligned"},
        {"dictionary": toy.DICTIONARY, "l2": [0.1, 1]},
    ],
    ids=["plain", "trigram", "vote", "dictionary"],
)
def test_saving_changes_nothing(settings, tmp_path):
    model = bluejay.train(toy.corpus(30), iterations=5, **settings)
    model.save(tmp_path / "first")
    loaded = bluejay.load(tmp_path / "first")
    np.testing.assert_array_equal(loaded.tagging.predict(NEW), model.tagging.predict(NEW))
    loaded.save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_own_features_score_new_words_and_must_be_given_again(tmp_path):
    def features(word):
        return ["animal"] * (word in (*toy.WORDS["NOUN"], "yak"))

    bluejay.train(toy.corpus(), method="crf", features=features).save(tmp_path / "model")
    with pytest.raises(bluejay.UsageError, match="features=that_function"):
        bluejay.load(tmp_path / "model")
    model = bluejay.load(tmp_path / "model", features=features)
    animal, other = model.tagging.scores(["yak", "zak"])[:, model.tags.index("NOUN")]
    assert animal > other + 1


def refusal(run, model, tmp_path):
    (tmp_path / "text.txt").write_text("the dog\n")
    outcome = run("tag", tmp_path / "text.txt", "--model", model)
    assert (outcome.status, outcome.out) == (1, "")
    assert str(model) in outcome.err
    return outcome.err


@pytest.mark.parametrize("kept", [100, 1000, -1])
def test_a_truncated_file(run, tmp_path, kept):
    (tmp_path / "model").write_bytes((SAVED / "tagger.model").read_bytes()[:kept])
    assert "truncated or damaged" in refusal(run, tmp_path / "model", tmp_path)


@pytest.mark.parametrize("data", [b"", b"the\tDET\n", safetensors.numpy.save({"w": np.ones(2)})])
def test_a_foreign_file(run, tmp_path, data):
    (tmp_path / "model").write_bytes(data)
    assert "not a bluejay model" in refusal(run, tmp_path / "model", tmp_path)


def test_a_newer_file(run, tmp_path, monkeypatch):
    model = bluejay.load(SAVED / "tagger.model")
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
        model.save(tmp_path / "model")
    assert "by a newer bluejay" in refusal(run, tmp_path / "model", tmp_path)


@pytest.mark.parametrize(
    ("kind", "array", "damage"),
    [
        ("tagger", "emission", lambda array: array[:, 1:]),
        ("tagger", "transition", lambda array: array * np.nan),
        ("vote", "renamings", lambda array: array + 1),
        ("vote", "renamings", lambda array: array[1:]),
    ],
)
def test_arrays_that_do_not_fit(run, tmp_path, kind, array, damage):
    model = bluejay.load(SAVED / f"{kind}.model")
    damaged = replace(model.tagging, **{array: damage(getattr(model.tagging, array))})
    replace(model, components=(damaged,)).save(tmp_path / "model")
    assert "do not fit together" in refusal(run, tmp_path / "model", tmp_path)


@pytest.mark.parametrize("command", ["train", "tag"])
def test_ctrl_c_while_writing_leaves_the_old_file(run, tmp_path, monkeypatch, command):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    text, output = tmp_path / "text.conllu", tmp_path / "output.conllu"
    bluejay.write(toy.corpus(), text)
    output.write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    options = {"train": ["--method", "hmm"], "tag": ["--model", SAVED / "tagger.model"]}
    assert run(command, text, "-o", output, *options[command]).status == 130
    assert output.read_text() == "old"
    assert set(tmp_path.iterdir()) == {text, output}
