"""Lattices of segments, their sums and their best paths, against listing every cut."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import logsumexp

from bluejay.data.arrays import offsets_of
from bluejay.data.text import Text
from bluejay.engine import segments as module
from bluejay.engine.features import Features
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import END, Lattices
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.engine.segments import SegmentModel, Segments, best_paths, expect_segments

pytestmark = pytest.mark.quick

LETTERS, KINDS = tuple("abcd"), np.array([0, 1, 2, 2])
WORDS = ["a", "ab", "abca", "bdab", "cc"]
CLASSES = 4


def spelled(words):
    return Text.of(words).extending(LETTERS)


class Toy:
    """`ab` and `ca` are also open symbols, and no other one has two letters or starts with `b`."""

    def __init__(self, empty=2):
        random = np.random.default_rng(empty)
        self.listed = ["ab", "ca", "a", "a", "b", "ab", "c", "d", "bca", *[""] * empty]
        size = len(self.listed)
        self.unlisted, self.spelling = [size, -1, size + 1], random.normal(size=(4, 4))
        self.spelling[-1, 1] = -np.inf
        is_open, unlisted = np.arange(size) < 2, np.array(self.unlisted)
        self.segments = Segments(spelled(self.listed), is_open, unlisted, KINDS, self.spelling)
        self.classes = np.array([1, 1, *random.integers(2, CLASSES, size - 2), 1, 1, 0])
        self.factors = {
            "emission": random.uniform(0.1, 2, size + 3),
            "transition": random.uniform(0.1, 2, (CLASSES, CLASSES)),
        }

    def lattices(self, words):
        return self.segments.lattices(Lattices.of_sentences(spelled(words)))

    def symbols(self, piece):
        yield from ((at, 0.0) for at, own in enumerate(self.listed) if at > 1 and own == piece)
        if piece:
            at = self.listed[:2].index(piece) if piece in self.listed[:2] else None
            symbol = self.unlisted[len(piece) - 1] if at is None else at
            kinds = [-1, *(KINDS[LETTERS.index(letter)] for letter in piece), -1]
            weight = sum(self.spelling[pair] for pair in pairwise(kinds))
            if symbol >= 0 and weight > -np.inf:
                yield symbol, weight

    def cuts(self, word, after_empty=False):
        if not word:
            yield (END,), 0.0
        for size in range(after_empty, min(len(word), len(self.unlisted)) + 1):
            for symbol, weight in self.symbols(word[:size]):
                for rest, more in self.cuts(word[size:], size == 0):
                    yield (symbol, *rest), weight + more

    def pairs(self, path):
        return list(pairwise([0, *self.classes[list(path)]]))

    def scores(self, word):
        emission, transition = map(np.log, self.factors.values())
        return {
            path: weight + emission[list(path)].sum() + sum(transition[p] for p in self.pairs(path))
            for path, weight in self.cuts(word)
        }


def paths_in(lattices, number):
    start, end = lattices.first_state[number : number + 2]
    found = [[((), 0.0)]]
    for state in range(start + 1, end):
        arcs = range(*lattices.first_arc[state : state + 2])
        found.append(
            [
                ((*path, int(lattices.symbol[arc])), weight + lattices.weight[arc])
                for arc in arcs
                for path, weight in found[lattices.source[arc]]
            ]
        )
    return found[-1]


def assert_same(found, expected):
    found, expected = (sorted((p, round(w, 8)) for p, w in each) for each in (found, expected))
    assert found == expected


@pytest.mark.parametrize(("empty", "room"), [(0, 80), (1, 80), (2, 80), (2, 0)])
def test_a_lattice_has_each_cut_once(empty, room, monkeypatch):
    monkeypatch.setattr(module, "ARCS_FOR_A_STATE", room)
    toy, words = Toy(empty), [*WORDS, ""]
    lattices = toy.lattices(words)
    for number, word in enumerate(words):
        assert_same(paths_in(lattices, number), toy.cuts(word))


def neighborhood(words):
    text = spelled(words)
    return with_input_cost(neighborhood_lattices("del-or-trans1", text), text, "match", 0.7)


def test_a_neighborhood_has_the_cuts_of_each_string_with_its_cost():
    toy, letters = Toy(1), neighborhood(WORDS[1:])
    assert letters.weight.any()
    lattices = toy.segments.lattices(letters)
    for number in range(len(letters)):
        expected = [
            (path, cost + weight)
            for string, cost in paths_in(letters, number)
            for path, weight in toy.cuts("".join(LETTERS[letter] for letter in string[:-1]))
        ]
        assert_same(paths_in(lattices, number), expected)


@pytest.mark.parametrize("empty", [0, 2])
def test_sums_and_expected_counts_are_those_of_all_cuts(empty):
    toy, total = Toy(empty), 0.0
    emitted, passed = map(np.zeros_like, toy.factors.values())
    for scores in map(toy.scores, WORDS):
        total += (log_z := logsumexp(list(scores.values())))
        for path, score in scores.items():
            np.add.at(emitted, list(path), math.exp(score - log_z))
            np.add.at(passed, tuple(np.transpose(toy.pairs(path))), math.exp(score - log_z))
    value, counts = expect_segments(toy.factors, toy.lattices(WORDS), toy.classes)
    assert value == pytest.approx(total)
    np.testing.assert_allclose(counts["emission"], emitted)
    np.testing.assert_allclose(counts["transition"], passed)


def test_a_string_with_no_cut_has_no_sum_and_no_path():
    toy = Toy(0)
    toy.factors["emission"][toy.listed.index("b")] = 0
    lattices = toy.lattices(["a", "b", "c"])
    with pytest.raises(FloatingPointError):
        expect_segments(toy.factors, lattices, toy.classes)
    assert best_paths(toy.factors, lattices, toy.classes).lattice.tolist() == [0, 2]


@pytest.mark.parametrize("once", [-1, 1, 2])
@pytest.mark.parametrize(("most", "beam"), [(1, math.inf), (7, math.inf), (10_000, 2), (5, 1)])
def test_the_best_paths_are_the_best_cuts_that_are_allowed(most, beam, once):
    toy = Toy()
    lattices = toy.lattices(WORDS)
    paths = best_paths(toy.factors, lattices, toy.classes, most, beam, once)
    found = np.split(lattices.symbol[paths.arcs], paths.offsets[1:-1])
    for number, scores in enumerate(map(toy.scores, WORDS)):
        floor = max(scores.values()) - beam
        allowed = {
            path: score
            for path, score in scores.items()
            if score > floor and (toy.classes[list(path)] == once).sum() < 2
        }
        own = np.flatnonzero(paths.lattice == number)
        assert paths.score[own] == pytest.approx(sorted(allowed.values(), reverse=True)[:most])
        assert paths.score[own] == pytest.approx([allowed[tuple(found[at])] for at in own])
        assert len({tuple(found[at]) for at in own}) == len(own)


def test_a_few_of_countless_equal_paths_are_found():
    closed = np.zeros(8, bool)
    segments = Segments(spelled(["a"] * 8), closed, np.array([-1]), KINDS, np.zeros((4, 4)))
    lattices = segments.lattices(Lattices.of_sentences(spelled(["a" * 40])))
    factors = {"emission": np.ones(9), "transition": np.ones((2, 2))}
    paths = best_paths(factors, lattices, np.array([1] * 8 + [0]), 5)
    assert np.diff(paths.offsets).tolist() == [41] * 5


def model_of(toy):
    traits = [[f"symbol {at}", f"odd {at % 2}"] for at in range(len(toy.classes))]
    return SegmentModel(Features.named(traits)[0], toy.classes, CLASSES)


def test_the_gradient_of_supervised_and_contrastive_terms_is_their_slope():
    toy, words = Toy(1), WORDS[1:]
    given = [next(toy.cuts(word))[0][:-1] for word in words]
    paths = Lattices.of_sentences(Text(np.concatenate(given), offsets_of([*map(len, given)]), ()))
    counted = {name: np.log(table) for name, table in toy.factors.items()}
    contrasted = contrast(toy.lattices(words), toy.segments.lattices(neighborhood(words)))
    terms = [Term(1, paths, counted), Term(-1, toy.lattices(words), counted)]
    terms += [replace(term, sign=0.1 * term.sign, offsets=counted) for term in contrasted]
    objective = Objective(model := model_of(toy), terms, 0.5)
    weights = np.random.default_rng(0).normal(0, 0.5, model.size)
    steps = 1e-6 * np.eye(model.size)
    slopes = [(objective(weights + s)[0] - objective(weights - s)[0]) / 2e-6 for s in steps]
    np.testing.assert_allclose(objective(weights)[1], slopes, atol=1e-6)


def test_normalized_factors_sum_to_one_in_each_class():
    factors = model_of(toy := Toy()).normalize(toy.factors, 0.1)
    np.testing.assert_allclose(np.bincount(toy.classes, factors["emission"]), 1)
    np.testing.assert_allclose(factors["transition"].sum(axis=1), 1)


@pytest.mark.parametrize("weight", [100, np.nan])
@pytest.mark.parametrize("at", [0, -1])
def test_a_weight_too_large_to_compute_with_is_refused(weight, at):
    weights = np.zeros((model := model_of(Toy())).size)
    weights[at] = weight
    with pytest.raises(FloatingPointError):
        model.factors(weights)
