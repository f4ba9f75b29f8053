"""`train --task segment` and `segment`, with Morfessor's files."""

from collections import Counter

import numpy as np
import pytest

import bluejay
from bluejay.data.morphemes import line
from bluejay.io.word_lists import word_counts
from tests.components.glossing.languages import paradigm_words

pytestmark = pytest.mark.quick

CUTS = dict(paradigm_words())
COUNTS = dict.fromkeys(CUTS, 2)


@pytest.fixture(scope="module")
def model():
    return bluejay.train(COUNTS, task="segment")


def test_it_finds_the_morphs_of_a_regular_language(model):
    morphs = bluejay.segment(COUNTS, model=model).morphs
    assert np.mean(["-".join(morphs[word]) == right for word, right in CUTS.items()]) > 0.75
    assert model.training.curve[-1] > model.training.curve[0]


def test_the_commands_read_and_write_morfessors_files(run, tmp_path):
    (words := tmp_path / "words.txt").write_text("".join(f"2 {word}\n" for word in CUTS))
    (new := tmp_path / "new.txt").write_text("# a comment\n3 woJumbalta\n1 ,\n4\twoJumbalta\n")
    assert run("train", words, "--task", "segment", "-o", tmp_path / "m").status == 0
    assert run("segment", new, "--model", tmp_path / "m").out == "7 wo + Jumbal + ta\n1 ,\n"


def test_gloss_takes_the_model_and_keeps_a_persons_breaks(model):
    learner = bluejay.Learner([["wotolakta", "wotolakta", "."]], glosses=True)
    learner.correct_analysis(0, 0, "wot-olakta")
    found = bluejay.gloss(learner.corpus, model=model)
    assert [line(w.morphemes, "form") for w in found[0]] == ["wot-olakta", "wo-tolak-ta", "_"]
    assert found.alternatives(0, 1)[0].morphemes == found[0][1].morphemes


@pytest.mark.parametrize(
    "settings",
    [
        *({"neighborhood": name} for name in ("del1", "del1-subsequence", "dynasearch", "shuffle")),
        {"input_cost": "match-lm", "alpha": 0.3},
        {"output_cost": "size"},
        {"corpus_weight": 5},
        {"lexicon_weight": 0},
    ],
    ids=str,
)
def test_each_setting_changes_the_objective(model, settings):
    other = bluejay.train(COUNTS, task="segment", iterations=1, **settings)
    assert other.training.curve[0] != pytest.approx(model.training.curve[0])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"neighborhood": "length"}, "length is shared"),
        ({"l2": [1, 2]}, "one run"),
        ({"output_cost": "universal"}, "size"),
        ({"method": "em"}, "a segmenter is trained by ce"),
        ({"held_out": "x.txt"}, "does not apply"),
        ({"task": "tag", "output_cost": "size"}, "segment"),
        ({"task": "tag", "corpus_weight": 1}, "does not apply"),
    ],
)
def test_what_cannot_apply_is_refused(settings, message):
    with pytest.raises(bluejay.UsageError, match=message):
        bluejay.train(COUNTS, **{"task": "segment"} | settings)


@pytest.mark.parametrize("seed", range(10))
def test_a_word_list_is_read_however_it_is_spaced(seed, tmp_path):
    random, lines, counts = np.random.default_rng(seed), [], Counter()
    for _ in range(random.integers(5, 30)):
        word, count = "".join(random.choice([*"aŋЖ'+7"], 2)), int(random.integers(1, 999))
        is_counted = seed % 3 and len(lines) % 4 < 3
        lines.append(
            f"{count:4}{random.choice([' ', '  ', chr(9)])}{word} " if is_counted else word
        )
        counts[word] += count if is_counted else 1
    text = random.choice(["\n", "\r\n", "\n\n"]).join(lines)
    (path := tmp_path / "list").write_bytes(text.encode(random.choice(["utf-8", "utf-16"])))
    assert word_counts(path) == counts


@pytest.mark.parametrize("text", ["3 ka\n2 ni\n1 mi ra\n", "#\n\nka 3\nni 2\n", "3 a\n2 b\n-1 c"])
def test_a_faulty_line_of_a_list_is_refused(text, tmp_path):
    (path := tmp_path / "list").write_text(text)
    with pytest.raises(bluejay.InputError, match="line 3: a line of a word list"):
        word_counts(path)


def test_the_words_of_a_text_are_counted(tmp_path):
    (path := tmp_path / "story.txt").write_text("Ka mira tolu.\nNi mira sanu.\n")
    assert word_counts(path) == {"Ka": 1, "mira": 2, "tolu": 1, ".": 2, "Ni": 1, "sanu": 1}
