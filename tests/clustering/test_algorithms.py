from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import entropy

from bluejay.clustering.bigrams import Bigrams
from bluejay.clustering.brown import brown
from bluejay.clustering.exchange import exchange
from bluejay.clustering.graph import FIXED_NODES, Graph
from bluejay.data.text import Text
from bluejay.engine.kernels import brown as brown_kernel
from bluejay.engine.kernels import exchange as exchange_kernel
from bluejay.threads import using_threads
from tests.clustering.reference import (
    brown_levels,
    classes_by_word,
    groups_of,
    hierarchy,
    log_likelihood,
    random_sentences,
)

pytestmark = pytest.mark.quick


@pytest.fixture(params=[1 << 18, 8], ids=["tabulated", "computed"])
def any_count(request, monkeypatch):
    """A short table of n log n takes the path that the counts of a large corpus take."""
    monkeypatch.setattr(brown_kernel, "TABULATED", request.param)
    monkeypatch.setattr(exchange_kernel, "TABULATED", request.param)


def subtrees_of(clustering):
    """The words under each prefix of the paths, which must form a full binary tree."""
    paths = {word: clustering.paths[label] for word, label in classes_by_word(clustering).items()}
    prefixes = {path[:length] for path in clustering.paths for length in range(len(path) + 1)}
    assert len(prefixes) == 2 * clustering.size - 1
    return {frozenset(word for word in paths if paths[word].startswith(bits)) for bits in prefixes}


def test_the_likelihood_equals_its_definition():
    sentences = random_sentences(0)
    text = Text.of(sentences)
    classes = np.arange(len(text.vocabulary)) % 4 - 1
    expected = log_likelihood(sentences, dict(zip(text.vocabulary, classes.tolist(), strict=True)))
    events = len(text.words) + len(text)
    likelihood = Bigrams.of(text).mutual_information(classes) - entropy([*text.counts, len(text)])
    assert likelihood * events == pytest.approx(expected, abs=1e-9)


def test_counting_in_chunks_equals_counting_at_once():
    sentences = random_sentences(1, types=30)
    whole = Bigrams.of(Text.of(sentences))
    cuts = pairwise([0, 1, 2, 9, 10, 30, 40])
    joined = Bigrams.of_chunks(Text.of(sentences[start:end]) for start, end in cuts)
    assert joined.vocabulary == whole.vocabulary
    for name in ("first", "second", "counts"):
        assert getattr(joined, name).tolist() == getattr(whole, name).tolist()


@pytest.mark.usefixtures("any_count")
@pytest.mark.parametrize(("classes", "min_count"), [(2, 1), (5, 1), (4, 7)])
def test_brown_makes_the_greedy_merges_and_its_paths_record_them(classes, min_count):
    compared = 0
    for seed in range(6):
        sentences = random_sentences(seed)
        if not (levels := brown_levels(sentences, classes, min_count)):
            continue
        found = brown(Text.of(sentences), classes, min_count=min_count)
        assert groups_of(classes_by_word(found)) == levels[0]
        assert subtrees_of(found) == set().union(*levels)
        compared += 1
    assert compared >= 4


@pytest.mark.parametrize("min_count", [1, 5])
def test_sweeps_improve_brown_and_the_hierarchy_follows_them(min_count):
    sentences = random_sentences(0, types=60, sentences=120)
    plain, swept = (brown(Text.of(sentences), 6, min_count=min_count, sweeps=n) for n in (0, 3))
    before, after = classes_by_word(plain), classes_by_word(swept)
    assert log_likelihood(sentences, after) > log_likelihood(sentences, before)
    assert subtrees_of(swept) == set().union(*hierarchy(sentences, groups_of(after)))


@pytest.mark.usefixtures("any_count")
@pytest.mark.parametrize("slack", [0.0, 1.5])
@pytest.mark.parametrize(("seed", "min_count"), [(0, 1), (1, 1), (2, 6)])
def test_a_sweep_makes_the_moves_that_rescoring_would(seed, min_count, slack):
    sentences, classes = random_sentences(seed, types=20, sentences=60), 4
    text = Text.of(sentences)
    graph = Graph.of(Bigrams.of(text), min_count)
    words = [text.vocabulary[word] for word in graph.words]
    expected = {word: rank % classes for rank, word in enumerate(words)}
    labels = np.array([*expected.values(), classes, classes + 1])
    pairs = graph.class_bigrams(labels, classes + FIXED_NODES)
    partition = exchange_kernel.new_partition(labels, pairs)
    moves = 0
    for word in words:
        old = expected[word]
        scores = [log_likelihood(sentences, expected | {word: label}) for label in range(classes)]
        scores[old] += exchange_kernel.LEAST_GAIN - slack
        if list(expected.values()).count(old) > 1:
            expected[word] = int(np.argmax(scores))
            moves += expected[word] != old
    assert exchange_kernel.sweep(partition, graph.arrays, np.full(len(words), slack)) == moves > 0
    assert labels[: len(words)].tolist() == list(expected.values())
    assert (partition.pairs == graph.class_bigrams(labels, classes + FIXED_NODES)).all()


@pytest.mark.parametrize("seed", range(3))
def test_exchange_ends_where_no_move_gains(seed):
    sentences = random_sentences(seed, types=25, sentences=80)
    found = classes_by_word(exchange(Text.of(sentences), 5, seed))
    assert set(found.values()) == set(range(5))
    moves = [found | {word: label} for word in found for label in range(5)]
    best = max(log_likelihood(sentences, moved) for moved in moves)
    assert best < log_likelihood(sentences, found) + 2 * exchange_kernel.LEAST_GAIN


def test_more_restarts_keep_the_likeliest_at_any_thread_count():
    bigrams = Bigrams.of(Text.of(random_sentences(3, types=150, sentences=300)))
    results = [exchange(bigrams, 8, restarts=restarts).classes for restarts in range(1, 8)]
    scores = [bigrams.mutual_information(classes) for classes in results]
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]
    for threads in (2, 3):
        with using_threads(threads):
            assert exchange(bigrams, 8, restarts=7).classes.tolist() == results[-1].tolist()


@pytest.mark.parametrize("algorithm", [brown, partial(brown, sweeps=1), exchange])
@pytest.mark.parametrize(
    ("line", "classes", "min_count", "expected"),
    [
        ("a", 5, 1, [0]),
        ("a a a", 1, 1, [0]),
        ("a b a c", 1, 1, [0, 0, 0]),
        ("a b a c", 3, 1, [0, 1, 2]),
        ("a b a c", 50, 1, [0, 1, 2]),
        ("a b a c", 50, 2, [-1, -1, 0]),
        ("a b a c", 2, 9, [-1, -1, -1]),
    ],
)
def test_very_few_words(algorithm, line, classes, min_count, expected):
    found = algorithm(Text.of([line.split()]), classes, min_count=min_count)
    assert sorted(found.classes.tolist()) == expected


@pytest.mark.parametrize("algorithm", [brown, exchange])
def test_a_word_that_never_occurs_has_no_class(algorithm):
    text = Text.of([["gone"], ["a", "b", "c"]]).take(np.array([1]))
    assert set(classes_by_word(algorithm(text, 2))) == {"a", "b", "c"}
