"""Scoring morpheme breaks and glosses."""

from dataclasses import replace

import pytest

import bluejay
from bluejay.data.column import Column
from tests.glossed import glossed
from tests.language import with_misc

pytestmark = pytest.mark.quick

GOLD = glossed(
    "kalota ka-lota PST-sleep",
    "Mirini miri-ni dog-PL, kasuni ka-su-ni PST-go-PL, tolu tolu house, vaki va-ki eat-FUT, . . .",
)
DRAFT = glossed(
    "kalota ka-lota PST-sleep",
    "Mirini Miri-ni dog-PL 0.99, kasuni kasu-ni ?-PL 0.96, tolu, vaki va-ki eat-FUT 0.95, . . . 1",
)


def test_whole_lines_are_scored_and_given_words_are_left_out():
    rows = bluejay.score(GOLD, DRAFT)["glossing"]
    assert rows == {
        # A full stop has no breaks, case is overlooked, and a word that was not cut is whole.
        "breaks": {"scored": 4, "given": 1, "accuracy": 75, "sure": 50, "sure_accuracy": 50},
        "glosses": {"scored": 5, "given": 1, "accuracy": 60, "sure": 60, "sure_accuracy": 200 / 3},
    }


def test_morphemes_are_scored_in_any_order_and_in_their_place():
    rows = bluejay.score(GOLD, DRAFT)["morphemes"]
    found = {name: [round(value) for value in row.values()] for name, row in rows.items()}
    assert found == {  # scored, given, precision, recall, F1, accuracy
        "forms": [8, 2, 86, 75, 80, 62],
        "glosses": [8, 2, 100, 62, 77, 50],
        "stems": [4, 1, 100, 50, 67, 50],
        "labels": [4, 1, 100, 75, 86, 50],
    }


def test_the_command_scores_a_toolbox_file_that_has_no_tags(run, tmp_path):
    gold, draft = tmp_path / "gold.sfm", tmp_path / "draft.conllu"
    gold.write_text("\\ref 1\n\\tx mirini vaki\n\\mb miri-ni va-ki\n\\ge dog-PL eat-FUT\n")
    bluejay.write(glossed("mirini miri-ni dog-PL 0.99, vaki va-ki eat-PST 0.5"), draft)
    lines = [line.split() for line in run("score", gold, draft).out.splitlines()]
    assert lines[1:3] == [
        ["breaks", "2", "0", "100.0", "50.0", "100.0"],
        ["glosses", "2", "0", "50.0", "50.0", "100.0"],
    ]


def test_all_of_another_tools_output_is_scored_even_where_its_lines_do_not_fit():
    gold = glossed("ab a-b x-Y-Z, cd c-d x-Y")
    row = bluejay.score(gold, glossed("ab ab x-Y-Z, cd c-d x"))["glossing"]["glosses"]
    assert row == {"scored": 2, "given": 0, "accuracy": 50, "sure": None, "sure_accuracy": None}


def test_given_breaks_leave_the_glosses_to_be_scored():
    misc = "MSeg=ka-lota|MGloss=PST-sleep|MGlossGuess=PST-sleep"
    draft = with_misc(bluejay.Corpus.from_sentences([["kalota"]]), [misc])
    assert list(bluejay.score(GOLD[:1], draft)["glossing"]) == ["glosses"]


def test_word_glosses_and_morpheme_tags_are_scored_where_gold_has_them():
    words = bluejay.Corpus.from_sentences([["ab", "cd"]])
    gold = with_misc(words, ["Gloss=dogs|MSeg=a-b|MPos=n-sfx", "Gloss=ran"])
    other = with_misc(words, ["Gloss=dogs|MSeg=a-b|MPos=v-sfx", "Gloss=run|MSeg=cd|MPos=v"])
    rows = bluejay.score(gold, other)["glossing"]
    found = {name: (row["scored"], row["accuracy"]) for name, row in rows.items()}
    assert found == {"breaks": (1, 100), "morpheme_tags": (1, 0), "word_glosses": (2, 50)}


def test_a_word_that_is_cut_otherwise_is_wrong():
    rows = bluejay.score(glossed("ab ab x, c c y"), glossed("a a x 1, b b x 1, c c y 1"))[
        "glossing"
    ]
    assert [(row["accuracy"], row["sure"]) for row in rows.values()] == [(50, 50), (50, 50)]


def test_what_passed_through_is_not_scored(parser_file):
    with pytest.raises(bluejay.InputError, match="every gold break and gloss was given"):
        bluejay.score(GOLD, bluejay.tag(GOLD, model=parser_file))
    gold, draft = (replace(text, upos=Column.filled(6, "NOUN")) for text in (GOLD, DRAFT))
    assert bluejay.score(gold, draft)["tags"]["upos"] == {"scored": 0, "given": 6}
