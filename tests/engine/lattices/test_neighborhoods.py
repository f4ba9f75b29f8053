import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import bluejay
from bluejay.data.text import Text
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.errors import InputError, UsageError
from tests.engine.lattices import reference

pytestmark = pytest.mark.quick

texts = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=6).map(tuple), min_size=1, max_size=4
)


def strings(neighborhood, sentences, **options):
    """Sorted lists and not sets, so that a string with two paths shows."""
    text = Text.of(sentences)
    ends = reference.spelled(neighborhood_lattices(neighborhood, text, **options), text.vocabulary)
    return [sorted(s for s, _ in paths) for count, paths in ends for _ in range(int(count))]


@pytest.mark.parametrize("name", reference.EDITS)
@given(texts)
@example([tuple("aab"), tuple("aaaa"), tuple("ababab"), ("a",)])
def test_each_edited_string_is_one_path(name, sentences):
    assert strings(name, sentences) == [sorted(reference.EDITS[name](s)) for s in sentences]


@pytest.mark.parametrize("name", reference.SHARED)
@given(texts)
@example([tuple("ab"), tuple("b"), tuple("ab"), tuple("ba")])
def test_a_shared_lattice_counts_once_for_each_sentence(name, sentences):
    expected = [sorted(reference.neighbors(name, s, sentences)) for s in sentences]
    assert sorted(strings(name, sentences)) == sorted(expected)


def test_a_partition_of_ones_own():
    found = strings("partition", [("a", "b"), ("b",), ("a",)], partition=lambda s: s[0])
    assert found == [[("a",), ("a", "b")]] * 2 + [[("b",)]]


@given(texts)
def test_shuffle_holds_the_sentence_and_distinct_permutations(sentences):
    for sentence, found in zip(sentences, strings("shuffle", sentences), strict=True):
        assert sentence in found
        assert len(set(found)) == len(found)
        assert all(sorted(string) == sorted(sentence) for string in found)


def test_shuffle_draws_ten_by_the_seed():
    first, again, other = (strings("shuffle", [tuple("abcdefghij")], seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert len(first[0]) == 11


@given(texts)
def test_own_strings_become_a_set_with_the_sentence(sentences):
    expected = [sorted({s, *reference.own_neighborhood(s)} - {()}) for s in sentences]
    assert strings(reference.own_neighborhood, sentences) == expected


@given(texts)
def test_an_own_lattice_may_be_ambiguous_and_have_dead_ends(sentences):
    def swaps(x):
        arcs = [(i, word, i + 1) for i, word in enumerate(x)] + [(0, "a", "nowhere")]
        for i in range(len(x) - 1):
            arcs += [(i, x[i + 1], (i, "swapping")), ((i, "swapping"), x[i], i + 2)]
        return bluejay.Lattice(arcs, start=0, ends=[len(x)])

    assert strings(swaps, sentences) == [sorted(reference.many_swaps(s)) for s in sentences]


@pytest.mark.parametrize(
    ("neighborhood", "message"),
    [
        (lambda x: bluejay.Lattice([(0, "a", 1), (1, "a", 0)], 0, [1]), "no cycles"),
        (lambda x: ["a b"], "sequences of words"),
        (lambda x: [(1, 2)], "sequences of words"),
        (lambda x: None, "sequences of words"),
        ("trans2", "no neighborhood named"),
    ],
)
def test_bad_neighborhoods_are_refused(neighborhood, message):
    with pytest.raises(UsageError, match=message):
        strings(neighborhood, [("a", "b")])


def test_a_quadratic_neighborhood_of_a_huge_sentence_is_refused():
    with pytest.raises(InputError, match="shorter sentences"):
        strings("del1-subsequence", [("a", "b") * 20_000])
