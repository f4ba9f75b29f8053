from collections import Counter
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings

from bluejay.data.text import Text
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.kneser_ney import KneserNey
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import END
from bluejay.errors import UsageError
from tests.engine.lattices import reference
from tests.engine.lattices.test_neighborhoods import texts


def check_weights(neighborhood, cost, sentences, extra=()):
    text = Text.of(sentences)
    plain = neighborhood_lattices(neighborhood, text)
    costed = with_input_cost(plain, text, cost, 0.5, Text.of(extra) if extra else None)
    ends = (reference.spelled(lattices, text.vocabulary) for lattices in (plain, costed))
    for sentence, (_, before), (_, after) in zip(sentences, *ends, strict=True):
        assert sorted(string for string, _ in after) == sorted(string for string, _ in before)
        for string, weight in after:
            expected = reference.input_cost(cost, sentence, string, [*sentences, *extra])
            assert weight == pytest.approx(0.5 * expected, abs=1e-9)


@pytest.mark.parametrize("neighborhood", [*reference.EDITS, "shuffle"])
@pytest.mark.parametrize("cost", ["match", "match-lm", reference.own_cost])
@settings(max_examples=12)
@given(texts)
def test_each_string_weighs_its_cost(neighborhood, cost, sentences):
    check_weights(neighborhood, cost, sentences)


@pytest.mark.parametrize("cost", ["match", reference.own_cost])
def test_costs_on_an_own_neighborhood_with_new_words(cost):
    check_weights(reference.own_neighborhood, cost, [tuple("abab"), ("c",)])


def test_extra_text_joins_the_language_model():
    check_weights("trans1", "match-lm", [tuple("abca")], [tuple("dbad"), tuple("ba")])


@pytest.mark.parametrize("name", reference.SHARED)
def test_a_shared_lattice_takes_no_cost(name):
    with pytest.raises(UsageError, match="cannot share a lattice"):
        check_weights(name, "match", [tuple("ab"), tuple("ba")])


def test_a_cost_must_be_finite():
    with pytest.raises(UsageError, match="finite"):
        check_weights("trans1", lambda *bigram: inf, [tuple("ab")])


def test_kneser_ney_with_estimated_discounts():
    random = np.random.default_rng(0)
    sentences = [[f"w{n}" for n in random.zipf(1.4, 8) % 300] for _ in range(120)]
    pairs = Counter(pair for sentence in sentences for pair in reference.bigrams(sentence))
    for counts in pairs, Counter(word for _, word in pairs):
        assert {1, 2, 3, 4} <= set(counts.values())
    text, expected = Text.of(sentences), reference.kneser_ney(sentences)
    model, names = KneserNey.fit(text), (*text.vocabulary, None)
    words = np.arange(END, len(text.vocabulary))
    for previous in END, 0, 1, 20, words[-1]:
        found = model.probability(np.full(len(words), previous), words)
        assert found.sum() == pytest.approx(1)
        assert found == pytest.approx([expected(names[previous], names[w]) for w in words])
