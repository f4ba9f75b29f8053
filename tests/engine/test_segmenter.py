"""The segmenter against enumeration and finite differences."""

from itertools import pairwise, product

import numpy as np
import pytest

from bluejay.data.text import Text
from bluejay.engine.keys import mixed
from bluejay.engine.segmenter.learning import Schedule, _Lessons, learn
from bluejay.engine.segmenter.model import Traits, posteriors
from bluejay.engine.segmenter.neighbors import Neighbors
from bluejay.engine.segmenter.segmenter import Segmenter
from bluejay.engine.segmenter.spans import CUT, JOINED, OPEN, PREFIX, STEM, SUFFIX, Spans, Strings
from bluejay.engine.segmenter.usage import Usage

pytestmark = pytest.mark.quick


class Cues:
    longest, trust = 3, (-0.7, -1.0)

    def entries(self, spans):
        return spans.keys_with_roles

    def evidence(self, spans, real):
        return lambda uses, total: [spans.length * np.exp(-uses), np.ones(len(spans))]

    def traits(self, spans):
        return Traits([spans.keys], [spans.strings.window(0, 1)])


def marked(*strings):
    """`|` after a letter is a person's cut, and `+` denies one."""
    found = Strings.of(string.replace("|", "").replace("+", "") for string in strings)
    pairs = (pair for string in strings for pair in pairwise(string + " ") if pair[0] not in "|+")
    found.given[:] = [{"|": CUT, "+": JOINED}.get(after, OPEN) for _, after in pairs]
    return found


def ways(points, longest, longest_affix):
    """Each as its (start, end, role)."""
    choices = ([False, True] if point == OPEN else [point == CUT] for point in points)
    for cuts in product(*choices):
        spans = list(pairwise([0, *(np.flatnonzero(cuts) + 1).tolist()]))
        sizes = [0 if OPEN not in points[a : b - 1] else b - a for a, b in spans]
        for stem in range(len(spans)) if longest_affix else [None]:
            roles = [None] * len(spans)
            if longest_affix:
                roles = [PREFIX] * stem + [STEM] + [SUFFIX] * (len(spans) - stem - 1)
            limits = [longest if role in (None, STEM) else longest_affix for role in roles]
            if all(np.less_equal(sizes, limits)):
                yield [(*span, role) for span, role in zip(spans, roles, strict=True)]


@pytest.mark.parametrize("longest_affix", [0, 2])
@pytest.mark.parametrize("seed", range(8))
def test_sums_and_posteriors_are_those_of_every_allowed_way(seed, longest_affix):
    random = np.random.default_rng(seed)
    strings = Strings.of("abcdefg"[:size] for size in random.integers(1, 8, 4))
    strings.fixed[:] = random.choice([JOINED, OPEN, OPEN, CUT], len(strings.fixed))
    spans = Spans.of(strings, 3).with_roles(longest_affix)
    roles = spans.role.tolist() if longest_affix else [None] * len(spans)
    number = {key: n for n, key in enumerate(zip(spans.start, spans.end, roles, strict=True))}
    emission = np.append(random.uniform(0.1, 3, len(spans)), 1)
    sums, counts = [], np.zeros(len(spans))
    for start, end in pairwise(strings.letters.offsets):
        every = ways(strings.known[start:end].tolist(), 3, longest_affix)
        paths = [[number[start + a, start + b, role] for a, b, role in way] for way in every]
        sums.append(sum(emission[path].prod() for path in paths))
        for path in paths:
            counts[path] += emission[path].prod() / sums[-1]
    log_z, found = posteriors(emission, spans.lattices())
    assert np.exp(log_z) == pytest.approx(sums) and found[:-1] == pytest.approx(counts)

    weight = random.normal(size=4)
    shared = posteriors(emission, spans.lattices(None, np.array([0, 0, 0, 1]), weight))[0]
    assert np.exp(shared) == pytest.approx(np.add.reduceat(sums * np.exp(weight), [0, 3]))


def test_a_span_has_one_key_wherever_it_stands():
    spans = Spans.of(Strings.of(["abab", "bab", "cba"]), 4)
    letters = ["ababbabcba"[a:b] for a, b in zip(spans.start, spans.end, strict=True)]
    assert spans.keys.tolist() == [Strings.of([each]).keys[0] for each in letters]
    assert len(set(spans.keys)) == len(set(letters))


def test_neighbors_are_all_listed_with_their_costs_or_else_stand_for_the_rest():
    strings, owner, weight = Neighbors.of(Text.of(["aab", "abc"]), "trans1", 5, "match", 0.5)
    rows = list(zip(owner.tolist(), map("".join, strings.letters), weight.tolist(), strict=True))
    assert rows[0] == (0, "aab", 0) and rows[2] == (1, "abc", 0)
    assert sorted(rows[1:2] + rows[3:]) == [(0, "aba", 1), (1, "acb", 1.5), (1, "bac", 1.5)]
    strings, _, weight = Neighbors.of(Text.of(["abcdefghijkl"]), "dynasearch", 9, None, 0)
    assert len(set(strings.letters)) == len(strings) in (10, 11)
    assert np.exp(weight[1:]) == pytest.approx(233 / 10)  # a Fibonacci number of strings


def test_no_string_is_its_own_evidence():
    segment, string = mixed(np.array([1, 1, 1, 2]), 0), mixed(np.array([7, 7, 8, 8]), 0)
    usage = Usage.of(segment, string, np.array([0.5, 0.25, 1, 1]))
    assert usage.elsewhere(segment, string).tolist() == [1, 1, 0.75, 0]


@pytest.mark.parametrize("longest_affix", [0, 2])
def test_the_gradient_is_that_of_finite_differences(longest_affix):
    strings, random = marked("a+b|c+a", "ab|cab", "abca", "cabc", "bcab"), np.random.default_rng(0)
    schedule = Schedule(longest_affix, doubt=0.5, input_cost="match", alpha=0.3, beta=0.2)
    usage = learn(strings, Cues(), schedule).usage
    objective = _Lessons(strings, Cues(), schedule, random).objective(usage)
    assert [term.sign for term in objective.terms] == [1, -1, 0.1, -0.1]
    weights = np.append(0, random.normal(size=objective.model.size - 1))
    steps = 1e-5 * np.eye(len(weights))[1:]
    slopes = [(objective(weights + s)[0] - objective(weights - s)[0]) / 2e-5 for s in steps]
    assert objective(weights)[1][1:] == pytest.approx(slopes, abs=1e-5)


def test_a_persons_cuts_are_learned_and_kept_in_a_string_of_any_length():
    taught = marked("a+b|c+d", "c+d|e", "e|a+b", "c+d|a+b|e", "a+b|a+b", "e|c+d|c+d", "w+x+y+z")
    learned = learn(taught, Cues(), Schedule(l2=0.1))
    segmenter = Segmenter.restore(learned.record(), Cues())
    found = segmenter.cut(marked("abecd" * 2000, "a|bcd", "w+x+y+z"))
    assert found.segments.length.tolist() == [2, 1, 2] * 2000 + [1, 1, 2, 4]
    assert found.probability[2] == pytest.approx(1)
    every = segmenter.cut(marked("xyzw"), most=9).probability
    assert len(every) == 7 and every.sum() == pytest.approx(1) and (np.diff(every) <= 1e-12).all()
