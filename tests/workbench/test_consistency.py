"""Mending and dismissing inconsistencies, and the model's doubts."""

import json
import time

import pytest

from bluejay import check
from bluejay.workbench.workbench import Stale
from tests.workbench.analysed import SENTENCES, analysed_flex, lines, with_two_slips


def listed(bench, which):
    """As it reaches the page."""
    return json.loads(json.dumps(bench.inconsistencies(which, 20)))["found"]


def labels(one):
    return [(variant["label"], variant["count"]) for variant in one["variants"]]


def test_a_label_in_a_words_gloss_is_compared_with_its_morphemes(start):
    (one,) = listed(bench := start(analysed_flex(), "story.flextext"), "labels")
    assert (one["subject"], labels(one)) == ("lu-", [("3dl", 4), ("3du", 2)])
    use = one["variants"][1]["uses"][0]
    assert (use["number"], use["index"], use["glosses"]) == (2, 0, ["3dl.nfut-eat", "3du-eat"])
    assert bench.inconsistencies("doubts", 20)["opinion"] == "too few"


def test_merging_two_senses_leaves_other_morphemes_alone(start):
    text = ["ka-tolu/PST-look mu-tolu/FUT-see", "ka-hama/PST-look hama/look hama/look"]
    (one,) = listed(bench := start(analysed_flex(text), "story.flextext"), "labels")
    forms = next(own["forms"] for own in one["variants"] if own["label"] == "look")
    wanted = {"which": "labels", "old": "look", "new": "see", "forms": forms}
    bench.rename(wanted, bench.preview_renaming(wanted)["seal"])
    assert bench.column(1, "gloss") == lines(bench, 1).split() == ["PST-see", "FUT-see"]
    assert bench.column(2, "gloss") == lines(bench, 2).split() == ["PST-look", "look", "look"]


def test_one_analysis_is_given_to_the_words_that_were_shown(start):
    bench = start(analysed_flex([*SENTENCES, "lup-oni/fish-PL/n/fishes"]), "story.flextext")
    (one,) = listed(bench, "analyses")
    assert labels(one) == [("lupo-ni ‘fish-PL’", 2), ("lup-oni ‘fish-PL’", 1)]
    bench.edit(6, "lemma", 0, "lupo")
    with pytest.raises(Stale):
        bench.mend(one["key"], one["seal"], 0)
    (one,) = listed(bench, "analyses")
    bench.mend(one["key"], one["seal"], 0)
    assert (lines(bench, 6, "form"), bench.column(6, "gloss")) == ("lupo-ni", ["fishes"])
    assert listed(bench, "analyses") == []
    bench.undo()
    assert lines(bench, 6, "form") == "lup-oni"


def test_a_dismissal_lasts_also_for_check(start):
    (one,) = listed(bench := start(analysed_flex(), "story.flextext"), "labels")
    assert len(check(bench.path).inconsistencies) == 1
    bench.dismiss(one["key"], one["subject"])
    bench.edit(1, "gloss", 0, "3du-see")
    bench = start(analysed_flex(), "story.flextext")
    assert (listed(bench, "labels"), check(bench.path).inconsistencies) == ([], ())
    assert labels(listed(bench, "dismissed")[0]) == [("3dl", 4), ("3du", 3)]
    bench.dismiss(one["key"], one["subject"], is_intended=False)
    assert len(listed(bench, "labels")) == 1


def test_the_model_doubts_the_slips_and_its_labels_can_be_taken(start):
    bench = start(analysed_flex(with_two_slips()), "story.flextext")
    assert bench.inconsistencies("doubts", 20)["opinion"] == "working"
    doubts = [str(one) for _, one in check(bench.path).inconsistencies if one.is_doubt]
    assert sorted(doubts) == [
        "kapeku: ka-peku ‘PST-swim’ (1), but expected ka-peku ‘PST-eat’",
        "soba: v (1), but expected n",
    ]
    while bench.second_opinion() == "working":
        time.sleep(0.05)
    bench.edit(121, "lemma", 0, "mira")  # another version of the sentence keeps its doubt
    for left in 2, 1:
        found = listed(bench, "doubts")
        assert len(found) == left
        bench.mend(found[0]["key"], found[0]["seal"], 1)
    assert lines(bench, 51) == " ".join(bench.column(51, "gloss")) == "heron PST-eat fish"
    assert (bench.column(121, "xpos")[2], lines(bench, 121, "tag")) == ("n", "n ?-v n")
    assert listed(bench, "doubts") == []


def test_a_word_keeps_its_free_gloss_when_it_takes_another_analysis(start):
    words = ["lupo-ni/fish-PL/n/shoal " * 2, "lup-oni/fish-PL/n/fishes"]
    (one,) = listed(bench := start(analysed_flex(words), "story.flextext"), "analyses")
    bench.mend(one["key"], one["seal"], 0)
    assert (lines(bench, 2, "form"), bench.column(2, "gloss")) == ("lupo-ni", ["fishes"])
