"""A saved glosser, and its draft in each format, still give the same analyses."""

from pathlib import Path

import pytest

import bluejay
from bluejay.data.morphemes import line

pytestmark = pytest.mark.quick

DATA = Path(__file__).parent / "format-3"
GUESSES = [
    ("numor", "dog", 0.28),
    ("tarut-sun", "house-ABL", 0.97),
    ("hemer-du", "walk-PST", 0.87),
]


def assert_as_saved(corpus):
    assert {m.status["gloss"] for word in corpus[0] for m in word.morphemes} == {"given"}
    for word, (breaks, glosses, sure) in zip(corpus[1], GUESSES, strict=True):
        assert (line(word.morphemes, "form"), line(word.morphemes, "gloss")) == (breaks, glosses)
        assert {m.status[cell] for m in word.morphemes for cell in ("form", "gloss")} == {"guessed"}
        assert word.confidences["morpheme_glosses"] == pytest.approx(sure, abs=0.1)


@pytest.mark.parametrize("ending", ["conllu", "flextext", "eaf", "sfm", "csv"])
def test_a_draft_keeps_its_guesses_apart(ending):
    assert_as_saved(bluejay.read(DATA / f"glossed.{ending}"))


def test_a_glosser_gives_what_it_gave_even_if_saved_again(tmp_path):
    bluejay.load(DATA / "glosser.model").save(tmp_path / "again.model")
    for model in DATA / "glosser.model", tmp_path / "again.model":
        assert_as_saved(bluejay.gloss(DATA / "glossed.conllu", model=model).corpus)
