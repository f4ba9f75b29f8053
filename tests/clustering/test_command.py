import os
import subprocess
import sys

import pytest

import bluejay
from tests.clustering.reference import classes_by_word, groups_of, random_sentences

ALGORITHMS = ["brown", "exchange"]
TOKENIZED = ["--input-format", "tokenized"]


def rows_in(text):
    return [line.split("\t") for line in text.splitlines()]


def conllu(*words):
    return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)) + "\n"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_parts_of_speech_of_a_toy_grammar_are_found(corpus, word_groups, algorithm):
    for seed in range(5):
        found = bluejay.cluster(corpus, classes=3, algorithm=algorithm, seed=seed)
        assert groups_of(classes_by_word(found)) == set(map(frozenset, word_groups))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_shared_case_of_three_classes(shared, algorithm):
    found = bluejay.cluster(shared / "cases/10_train.txt", classes=3, algorithm=algorithm)
    assert sorted(map(len, groups_of(classes_by_word(found)))) == [2, 3, 4]
    assert {"ka", "ni"} in groups_of(classes_by_word(found))
    assert {"tolu", "sanu", "peku"} in groups_of(classes_by_word(found))


def test_the_three_formats(run, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("b a b\nb a Z\n")
    command = ["cluster", path, "--classes", 2, "--min-count", 2, *TOKENIZED]
    assert run(*command).out == "0\tb\t3\n1\ta\t2\n"
    assert run(*command, "--output-format", "clustercat").out == "b\t0\na\t1\n"
    assert run(*command, "--algorithm", "exchange").out == "Z\t1\na\t3\nb\t2\n"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_reserved_words_are_words_and_too_few_bring_a_warning(run, tmp_path, algorithm):
    words = ["#", "$", "<s>", "</s>", "<unk>", "UNK", "_"]
    path = tmp_path / "in.txt"
    path.write_text(" ".join(words) + "\n\n#\n")
    flags = ["--classes", 50, "--algorithm", algorithm, "--output-format", "clustercat"]
    outcome = run("cluster", path, *flags, *TOKENIZED)
    assert outcome.status == 0
    assert groups_of(dict(rows_in(outcome.out))) == {frozenset([word]) for word in words}
    assert (
        "warning: 50 classes were asked for, but the number of distinct words is 7" in outcome.err
    )


def test_a_space_in_a_word_is_escaped(run, tmp_path):
    path = tmp_path / "in.conllu"
    path.write_text(conllu("3 500", "3_500"))
    assert {row[1] for row in rows_in(run("cluster", path, "--classes", 2).out)} == {
        "3␣500",
        "3_500",
    }
    assert bluejay.cluster(path, classes=2).vocabulary == ("3 500", "3_500")


@pytest.mark.parametrize(
    ("text", "flags", "status", "cause"),
    [
        ("", "--classes 2", 1, "no words"),
        ("a b", "--classes 2 --min-count 5", 1, "no word occurs at least 5 times"),
        ("a b", "--classes 0", 2, "from 1 to 10,000"),
        ("a b", "--classes 2 --min-count 0", 2, "minimum count"),
        ("a b", "--classes 2 --seed -1", 2, "seed"),
        ("a b", "--classes 2 --threads 0", 2, "threads"),
        ("a b", "--classes 2 --restarts 2", 2, "restarts need exchange"),
        ("a b", "--classes 2 --algorithm exchange --restarts 0", 2, "restarts"),
        ("a b", "--classes 2 --algorithm exchange --output-format paths", 2, "hierarchy"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_output(run, tmp_path, text, flags, status, cause):
    path, output = tmp_path / "in.txt", tmp_path / "out"
    path.write_text(text)
    output.write_text("old")
    outcome = run("cluster", path, "-o", output, *flags.split(), *TOKENIZED)
    assert outcome.status == status
    assert cause in outcome.err.splitlines()[-1]
    assert output.read_text() == "old"
    assert set(tmp_path.iterdir()) == {path, output}


def test_python_refuses_an_unknown_algorithm():
    with pytest.raises(bluejay.UsageError, match="brown, exchange"):
        bluejay.cluster([["a"]], classes=1, algorithm="k-means")


@pytest.mark.parametrize("flags", ["--algorithm brown", "--algorithm exchange --restarts 3"])
def test_the_same_bytes_at_any_thread_count_and_hash_seed(run, tmp_path, flags):
    path = tmp_path / "in.txt"
    path.write_text("\n".join(map(" ".join, random_sentences(0, types=200, sentences=300))))
    command = ["cluster", str(path), "--classes", "9", *flags.split(), *TOKENIZED]
    expected = run(*command, "--threads", 1).out
    other_process = subprocess.check_output(
        [sys.executable, "-m", "bluejay", *command, "--threads", "2"],
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    assert other_process == expected.encode()


def test_the_command_ends_with_a_summary(run, tmp_path):
    (tmp_path / "in.txt").write_text("a x\n" * 3 + "b x\nb y\na y\nb rare\n")
    outcome = run("cluster", tmp_path / "in.txt", "--classes", 2, "--min-count", 2)
    assert outcome.err.splitlines()[-3:] == [
        "4 distinct words in 2 classes, and 1 too rare for one. The commonest:",
        "   50.0%  a b",
        "   42.9%  x y",
    ]
