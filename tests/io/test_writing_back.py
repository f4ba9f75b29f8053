"""Whose label a copy gets when both the file and the corpus may have changed, and what is said."""

import logging
import re
from dataclasses import replace

import pytest

from bluejay import read, write
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.disagreements import Disagreement, with_disagreements
from bluejay.data.notes import AS_READ
from tests.io.interlinear_files import cldf, elan, toolbox

pytestmark = pytest.mark.quick

SAVERS = {".eaf": elan, ".sfm": toolbox, ".csv": cldf}


def text(ka="pro", go="go", again="pro", see="sanu"):
    """Two sentences, of which the first has `ka` twice."""
    first = [("v", [("tolu", go, "***"), ("mi", "PST", "***")]), (again, [("ka", "1SG", "***")])]
    return [
        [(ka, [("ka", "1SG", "***")]), *first],
        [("n", [("ŋora", "river", "")]), ("v", [(see, "see", "")]), ("", [("pekuni", "well", "")])],
    ]


def retyped(draft, *replacements):
    for old, new in replacements:
        draft, count = re.subn(old, new, draft, count=1)
        assert count, old
    return draft


@pytest.fixture(params=SAVERS)
def back(request, saved, tmp_path, caplog):
    """Draft Monday's file, edit the draft, write it onto Wednesday's file, and read that."""
    suffix = request.param

    def write_back(wednesday, *edits, monday=None, change=lambda corpus: corpus):
        write(read(saved(SAVERS[suffix](monday or text()), f"in{suffix}")), draft := saved("", "d"))
        corpus = read(saved(retyped(draft.read_text("utf-8"), *edits), "draft.conllu"))
        original = saved(SAVERS[suffix](wednesday), f"later/in{suffix}")
        (copy := tmp_path / f"copy{suffix}").unlink(missing_ok=True)
        caplog.clear()
        write(change(corpus), copy, original=original)
        said = "\n".join(r.getMessage() for r in caplog.records if r.levelno >= logging.WARNING)
        return read(copy), said

    return write_back


FIRST_KA, GO = (r"_\tpro", "_\tdem"), ("MGloss=go", "MGloss=run")
NO_NOTES = [(f"# {AS_READ} .*\n", "")] * 2


def test_a_correction_replaces_a_label_that_is_as_it_was_read(back):
    copy, said = back(text(), FIRST_KA, GO)
    assert (copy.xpos[:3], copy.gloss[1]) == (["dem", "v", "pro"], "run-PST")
    assert "(2 in all): 'ka'" in said and "tag 'pro' is now 'dem'" in said and "\n" not in said


def test_an_older_draft_does_not_undo_what_was_corrected_in_the_file(back):
    copy, said = back(text(ka="det", go="walk", again=""))
    assert (copy.xpos[:3], copy.gloss[1], said) == (["det", "v", "_"], "walk-PST", "")


def test_each_side_may_change_another_label_of_one_word(back):
    copy, said = back(text(go="walk"), (r"_\tv", "_\tvi"))
    assert (copy.xpos[1], copy.gloss[1]) == ("vi", "walk-PST")
    assert "both" not in said


def test_where_both_changed_a_label_the_files_stays_and_is_listed(back):
    copy, said = back(text(ka="det", go="walk"), FIRST_KA, GO)
    assert (copy.xpos[0], copy.gloss[1]) == ("det", "walk-PST")
    assert "(2 in all)" in said and "tag 'det' stays, not 'dem'" in said and "run-PST" in said


def test_a_word_that_recurs_is_not_taken_for_its_other_token(back):
    copy, said = back(text(ka="dem", again="dem"), monday=text(again="dem"))
    assert (copy.xpos[:3], said) == (["dem", "v", "dem"], "")


def test_a_new_label_is_not_taken_for_that_of_another_token(back):
    later = text(ka="")
    later[0][:0] = [("", [(form, "", "")]) for form in ("ka", "zindo", "mirot")]
    later[0][3:3] = monday = [("", [(form, "", "")]) for form in ("belatu", "lupsa")]
    monday = [monday + later[0][5:], later[1]]
    copy, _ = back(later, ("(3\tka\t_\t_\t)_", r"\1pro"), monday=monday)
    assert copy.xpos[:8] == [*"_____", "pro", "v", "pro"]


def test_a_draft_with_no_note_wins(back):
    copy, said = back(text(ka="det", go="walk"), *NO_NOTES)
    assert (copy.xpos[0], copy.gloss[1]) == ("pro", "go-PST") and "(2 in all)" in said


@pytest.mark.parametrize("side", ["file", "draft"])
def test_a_respelled_word_is_known_to_be_as_it_was_read(back, side):
    later = text(see="saanu" if side == "file" else "sanu")
    edits = [("2\tsanu", "2\tsaanu")] * (side == "draft")
    copy, said = back(later, ("(sanu\t_\t_\t)v", r"\1vt"), *edits)
    assert copy.xpos[4] == "vt" and "both" not in said


def test_a_blank_or_a_guess_removes_nothing(back):
    def guessed(corpus):
        blank = provenance.without_labels(corpus, ["xpos", "morphemes", "gloss"])
        return provenance.with_guesses(blank, {"xpos": Column.filled(6, "x")})

    copy, said = back(text(), change=guessed)
    assert (copy.xpos[:], copy.gloss[1], said) == (["pro", "v", "pro", "n", "v", "x"], "go-PST", "")


@pytest.mark.parametrize("notes", [[], NO_NOTES])
@pytest.mark.parametrize(("upos", "tag"), [("NOUN", "n"), ("ADV", "ADV")])
def test_upos_replaces_a_name_of_the_files_only_if_it_corrects_it(back, notes, upos, tag):
    assert back(text(), (r"_\tn\t", f"{upos}\t_\t"), *notes)[0].xpos[3] == tag


def test_upos_that_was_corrected_beside_a_name_is_said_to_be_left_out(back):
    copy, said = back(text(), (r"_\tn\t", "VERB\tn\t"), (r"_\tv\t", "VERB\tv\t"))
    assert copy.xpos[3] == "n" and "UPOS is not written" in said and "(1 in all): 'ŋora'" in said


def test_upos_corrects_a_file_that_is_tagged_with_upos(back):
    words = [[("NOUN", [("ŋora", "river", "")]), ("VERB", [("sanu", "see", "")])]]
    assert back(words, ("NOUN\tNOUN", "ADJ\tNOUN"), monday=words)[0].xpos[:] == ["ADJ", "VERB"]


def test_a_label_in_dispute_is_not_written(back):
    dispute = Disagreement(0, 0, "ka", "tag", "dem", "det")
    copy, said = back(text(), FIRST_KA, change=lambda own: with_disagreements(own, [dispute]))
    assert copy.xpos[0] == "pro" and "disagree" in said


def test_new_labels_with_no_place_in_the_file_are_named(back):
    lacking, split = text(), text()
    del lacking[1][0]
    split[1][:1] = ("", [("ŋo", "", "")]), ("", [("ra", "", "")])
    for later in lacking, split, text()[:1]:
        copy, said = back(later, (r"_\tn\t", "_\tnprop\t"))
        assert "nprop" not in copy.xpos and "(1 in all): 'ŋora' (sentence in-2)" in said
        assert back(later)[1] == ""  # the linguist has deleted labels of their own


def test_trees_and_translations_are_said_to_be_left_out(back):
    _, said = back(text(), (r"(\tv\t_\t)_\t_", r"\g<1>0\troot"), ("Free one 2", "Well seen"))
    assert "cannot hold trees" in said and "translations are not written (1 in all)" in said


def test_nothing_is_said_of_the_other_files_of_a_corpus(saved, tmp_path, caplog):
    other = [[("", [(form, "", "")]) for form in ("mirot", "zindo", "bela")]]
    corpus = read([path := saved(elan(text()), "a.eaf"), saved(elan(other), "b.eaf")])
    corpus = replace(corpus, xpos=corpus.xpos.map(lambda tag: tag.replace("_", "q")))
    write(corpus, copy := tmp_path / "copy.eaf", original=path)
    assert read(copy).xpos[5] == "q"
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_a_file_with_no_labels_has_not_had_them_removed(saved, tmp_path):
    corpus = read(saved(elan(text()), "in.eaf"))
    bare = saved("\\ref r1\n\\tx ka tolumi ka\n\n\\ref r2\n\\tx ŋora sanu pekuni\n", "bare.sfm")
    write(corpus, copy := tmp_path / "copy.sfm", original=bare)
    assert (read(copy).xpos[:], read(copy).gloss[:]) == (corpus.xpos[:], corpus.gloss[:])


@pytest.mark.parametrize("source", ["text", "ignored"])
def test_an_accepted_guess_replaces_no_label(saved, run, tmp_path, source):
    words = [[(f"own{at}", own) for at, (_, own) in enumerate(row)] for row in text()]
    path, copy = saved(toolbox(words), "in.sfm"), tmp_path / "copy.sfm"
    flags = [saved("ka tolumi ka\nŋora sanu pekuni\n"), "--original", path]
    flags = flags if source == "text" else [path, "--ignore-labels", "tags"]
    flags += ["--lexicon", saved("word,tag\nka,pro\nsanu,v\nŋora,n\n", "words.csv")]
    outcome = run("tag", *flags, "--clean", "-o", copy, "--threads", "1")
    assert (outcome.status, copy.read_bytes()) == (0, path.read_bytes())
    assert "the file's stays" in outcome.err
