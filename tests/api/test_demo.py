"""The demo's invented language, and what glossing makes of it."""

import pytest

import bluejay
from bluejay.api.demo import GIVEN_SENTENCES, OPEN_SENTENCES, glossing_demo
from bluejay.io.invented_language import invented_text


@pytest.fixture(scope="module")
def result():
    return glossing_demo(threads=1)


def test_the_answers_are_hidden_and_the_stated_accuracy_is_the_score(result):
    gold = invented_text(GIVEN_SENTENCES + OPEN_SENTENCES)
    row = bluejay.score(gold.take(range(GIVEN_SENTENCES, len(gold))), result.guessed)["glossing"]
    assert (row["glosses"]["given"], row["glosses"]["accuracy"]) == (0, result.accuracy)
    seen = set(gold.form[: gold.offsets[GIVEN_SENTENCES]])
    assert result.unseen.tolist() == [form not in seen for form in result.guessed.form]


def test_words_that_were_never_seen_whole_are_glossed(result):
    assert result.unseen.mean() > 0.3
    assert result.unseen_accuracy > 80
