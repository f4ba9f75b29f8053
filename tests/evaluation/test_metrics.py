from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, v_measure_score
from sklearn.metrics.cluster import contingency_matrix

from bluejay.evaluation import metrics

pytestmark = pytest.mark.quick

pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=40)


@given(pairs)
def test_scores_agree_with_scikit_learn(pairs):
    gold, predicted = np.array(pairs).T
    table = contingency_matrix(gold, predicted)
    used = np.ix_(np.unique(gold), np.unique(predicted))
    assert (metrics.confusion(gold, predicted)[used] == table).all()
    assert metrics.accuracy(gold, predicted) == pytest.approx(100 * accuracy_score(gold, predicted))
    assert metrics.many_to_one(gold, predicted) == 100 * table.max(axis=0).sum() / len(pairs)
    expected = 100 * v_measure_score(gold, predicted)
    assert metrics.v_measure(gold, predicted) == pytest.approx(expected, abs=1e-9)


@given(pairs)
def test_optimal_pairing_is_the_best_of_all(pairs):
    counts = Counter(pairs)
    best = max(sum(counts[pair] for pair in enumerate(order)) for order in permutations(range(5)))
    assert metrics.optimal_one_to_one(*np.array(pairs).T) == 100 * best / len(pairs)


@given(pairs, st.permutations(range(5)))
def test_greedy_pairing_ignores_the_numbering(pairs, numbers):
    gold, predicted = np.array(pairs).T
    renumbered = metrics.greedy_one_to_one(gold, np.array(numbers)[predicted])
    assert metrics.greedy_one_to_one(gold, predicted) == renumbered


def test_greedy_pairing_can_miss_the_best():
    gold, predicted = np.array([(0, 0)] * 4 + [(0, 1)] * 3 + [(1, 0)] * 3).T
    assert metrics.greedy_one_to_one(gold, predicted) == 40
    assert metrics.optimal_one_to_one(gold, predicted) == 60
    assert metrics.many_to_one(gold, predicted) == 70


def test_attachment():
    offsets = np.array([0, 2, 5, 7])
    gold = np.array([2, 0, 0, 1, 2, -1, 0])
    predicted = np.array([2, 0, 2, 0, 2, -1, 9])
    assert metrics.directed_hits(gold, predicted).tolist() == [1, 1, 0, 0, 1, 0, 0]
    assert metrics.undirected_hits(gold, predicted, offsets).tolist() == [1, 1, 1, 0, 1, 0, 0]


def test_baselines_skip_ineligible_words_and_stay_in_the_sentence():
    offsets, eligible = np.array([0, 4, 5, 7]), np.array([1, 0, 1, 0, 0, 1, 1], bool)
    assert metrics.attach_right(offsets, eligible).tolist() == [3, 3, 0, 0, 0, 2, 0]
    assert metrics.attach_left(offsets, eligible).tolist() == [0, 1, 1, 3, 0, 0, 1]
