"""What the watched sentences learn from an edit before the next whole round."""

import time
from contextlib import closing
from dataclasses import replace
from itertools import product

import pytest

from bluejay.data.morphemes import line
from bluejay.pipeline.editing.analysing import with_lines
from bluejay.workbench.learning import Learning
from tests.workbench.bench import Bench

STEMS = {"lota": "go", "sanu": "hen", "peku": "eat", "miri": "see", "dobe": "dog", "gali": "run"}
ENDINGS = {"ni": "PL", "ka": "PST", "mo": "LOC"}
OPEN = "tuvarni lotaka", "sanuni tuvarmo", "dobeka tuvarni"


def conllu(*sentences):
    row = "{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{}\n"
    return "".join(
        "".join(row.format(at, *word) for at, word in enumerate(words, 1)) + "\n"
        for words in sentences
    )


def analysed(stem, end):
    return stem + end, f"MGloss={STEMS[stem]}-{ENDINGS[end]}|MSeg={stem}-{end}"


BARE = conllu(*([(form, "_") for form in sentence.split()] for sentence in OPEN))
GLOSSED = BARE + conllu(*([analysed(*pair)] * 2 for pair in product(STEMS, ENDINGS)))


def gloss(bench, position, index, forms, glosses):
    workbench, id = bench.workbench, int(bench.workbench.outline.ids[position])
    with workbench.lock, workbench.edit("glossing") as edit, workbench.revising(edit, [id]) as own:
        own[id].words[index].morphemes = with_lines((), {"form": forms, "gloss": glosses})


def guess(bench, position, index):
    with bench.workbench.lock:
        return line(bench.workbench.sentence_at(position).words[index].morphemes, "gloss")


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    (text := tmp_path_factory.mktemp("quick") / "text.conllu").write_text(GLOSSED)
    with closing(Bench(text.with_suffix(".bluejay"), text)) as bench:
        bench.learn(watched=[0, 1, 2])
        yield bench


@pytest.fixture
def bench(learned):
    """Each test's edits are undone, and that must leave the guesses exactly as they were."""

    def guesses():
        learned.learn_quickly([0, 1, 2])
        return [learned.sentence(number)["words"] for number in (1, 2, 3)]

    before, position = guesses(), learned.workbench.project.position
    yield learned
    while learned.workbench.project.position > position:
        learned.undo()
    assert guesses() == before


def test_a_new_stem_reaches_other_uses_and_other_words(bench):
    gloss(bench, 0, 0, "tuvar-ni", "canoe-PL")
    bench.learn_quickly([1, 2])
    assert (guess(bench, 1, 1), guess(bench, 2, 1)) == ("canoe-LOC", "canoe-PL")
    assert bench.workbench.snapshot().whole.text.glosses[3] == "canoe-LOC"


def test_a_second_analysis_of_a_known_word_is_offered(bench):
    gloss(bench, 6, 0, "sa-nuni", "NEG-sleep")
    bench.learn_quickly([1])
    offered = bench.workbench.sentence_at(1).words[0].alternatives
    assert {"hen-PL", "NEG-sleep"} <= {line(each.morphemes, "gloss") for each in offered}


def test_the_other_words_keep_their_alternatives_through_an_edit(bench):
    before = bench.workbench.sentence_at(0).words
    gloss(bench, 0, 0, "tuvar-ni", "canoe-PL")
    first, second = bench.workbench.sentence_at(0).words
    assert before[0].alternatives and not first.alternatives
    assert second.alternatives == before[1].alternatives != ()


def test_a_checked_sentence_teaches_tags_lemmas_and_relations(bench):
    for edit in ("tag", 0, "INTJ"), ("lemma", 0, "tuvar"), ("head", 1, 0), ("relation", 0, "my"):
        bench.edit(1, *edit)
    bench.edit(1, "check")
    assert bench.column(3, "upos")[1] != "INTJ"
    bench.learn_quickly([2])
    assert (bench.column(3, "upos")[1], bench.column(3, "lemma")[1]) == ("INTJ", "tuvar")


def test_a_whole_draft_does_not_replace_guesses_that_know_of_later_edits(bench):
    workbench = bench.workbench
    gloss(bench, 0, 0, "tuvar-ni", "canoe-PL")
    bench.learn_quickly([1])
    whole, recent = workbench.latest.whole, workbench.latest.drafts[0]
    assert 1 in workbench.outline.positions(recent.ids)
    workbench.take_draft(whole)
    assert guess(bench, 1, 1) == "canoe-LOC"
    workbench.take_draft(replace(whole, asked=10_000))
    assert guess(bench, 1, 1) != "canoe-LOC"
    workbench.take_draft(whole)


def test_the_first_analysis_shows_on_screen_while_a_whole_round_is_held_up(start):
    def wait(condition):
        while not condition(status := learning.status()):
            assert status["state"] != "failed", status
            time.sleep(0.02)
        return status

    bench = start(BARE, "text.conllu")
    with closing(Learning(bench.workbench, {"threads": 1})) as learning:
        learning.watch([2])
        learning.ask()
        assert wait(lambda status: status["state"] == "current")["onScreen"]
        with learning._turn:
            gloss(bench, 0, 0, "tuvar-ni", "canoe-PL")
            learning.ask()
            assert wait(lambda status: status["onScreen"])["state"] == "waiting"
            assert guess(bench, 2, 1).startswith("canoe")
        wait(lambda status: status["state"] == "current")
        assert guess(bench, 1, 1).startswith("canoe")
