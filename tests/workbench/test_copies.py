"""Copies that were sent back to FLEx or Toolbox, and the files that come after them."""

from contextlib import closing

import pytest

from bluejay import read
from tests.workbench.bench import Bench, copy_of
from tests.workbench.exports import RIVER, changed, counts, flex, toolbox

pytestmark = pytest.mark.quick
LATER = changed(RIVER, "far", "off")


def take(bench, text, name):
    assert bench.upload(text.encode(), name) is None
    return counts(bench.accept())


def sent(bench, folder, clean=False):
    return copy_of(bench, folder, clean).read_text(encoding="utf-8")


def test_a_copy_has_the_work_and_comes_back_as_an_update(start, tmp_path):
    notes = "\\ref 1\n\\tx ka  mira  tolu\n\\ge the woman see\n\n"
    notes += "\\ref 2\n\\tx ni keno  peku\n\\ge a  heron eat\n"
    bench = start(notes, "notes.sfm")
    bench.guess()
    bench.edit(1, "tag", 2, "VERB")
    assert read(copy_of(bench, tmp_path, clean=True))[0][0].status["upos"] == "given"
    copy = read(path := copy_of(bench, tmp_path))
    assert path.name == "notes-bluejay.sfm"
    assert [(w.upos, w.status["upos"]) for w in copy[0]][1:] == [
        ("NOUN", "guessed"),
        ("VERB", "given"),
    ]
    bench.upload(path.read_bytes().replace(b"heron", b"egret"), path.name)
    shown = bench.accept()
    assert (shown["kind"], counts(shown)) == ("update", {"label": 1})
    assert read(bench.path).upos[:] == ["_", "_", "VERB", "_", "_", "_"]


@pytest.mark.parametrize("guessed", [False, True])
@pytest.mark.parametrize(
    ("here", "there", "kept", "disputes"),
    [
        ("watch", "sight", "sight", 0),
        ("sight", "watch", "sight", 0),
        (None, "watch", "see", 0),
        ("sight", "gazes", "sight", 1),
    ],
)
def test_changes_count_from_what_was_sent(here, there, kept, disputes, guessed, start, tmp_path):
    bench = start(toolbox(RIVER), "river.sfm")
    if guessed:
        bench.guess()
    bench.edit(1, "gloss", 2, "watch")
    copy = sent(bench, tmp_path).replace("watch", there).replace("far", "off")
    if here:
        bench.edit(1, "gloss", 2, here)
    else:
        bench.undo()
    take(bench, copy, "renamed.sfm")
    assert (bench.column(1, "gloss")[2], bench.column(3, "gloss")[3]) == (kept, "off")
    assert bench.status()["disagreements"] == disputes


def test_the_only_tag_stays_undone(start, tmp_path):
    bench = start(toolbox(RIVER), "river.sfm")
    bench.edit(1, "tag", 2, "VERB")
    copy = sent(bench, tmp_path)
    bench.undo()
    assert take(bench, copy.replace("house", "abode"), "river.sfm") == {"label": 1}


def test_accepted_guesses_come_in_with_their_copy(start, tmp_path):
    bench = start(toolbox(RIVER), "river.sfm")
    bench.guess()
    bench.edit(1, "tag", 2, "VERB")
    take(bench, sent(bench, tmp_path, clean=True), "river.sfm")
    assert read(bench.path).upos[:3] == ["NOUN", "NOUN", "VERB"]


@pytest.mark.parametrize("came_back", [False, True])
def test_an_export_that_never_had_the_labels_deletes_none(came_back, start, tmp_path):
    bench = start(toolbox(RIVER), "river.sfm")
    bench.edit(1, "gloss", 2, "watch")
    copy = sent(bench, tmp_path)
    if came_back:
        take(bench, copy.replace("heron", "egret"), "river.sfm")
    assert take(bench, toolbox(LATER), "river.sfm") == {"label": 1}
    assert bench.column(1, "gloss")[2] == "watch"


def test_typing_some_labels_into_the_original_deletes_no_other(start, tmp_path):
    bench = start(toolbox(RIVER), "river.sfm")
    for number, word, gloss in (1, 2, "spy"), (2, 1, "egret"), (3, 3, "off"):
        bench.edit(number, "gloss", word, gloss)
    sent(bench, tmp_path)
    assert take(bench, toolbox(changed(LATER, "heron", "egret")), "river.sfm") == {}
    assert bench.column(1, "gloss")[2] == "spy"


@pytest.mark.parametrize("guessed", [False, True])
@pytest.mark.parametrize("whose", ["mine", "hers", "first"])
def test_a_flex_copy_is_no_base_for_an_export(whose, guessed, start, tmp_path):
    (export := tmp_path / "river.flextext").write_text(flex(river=RIVER), encoding="utf-8")
    with closing(Bench(tmp_path / "story.bluejay", export)) as maker:
        if guessed:
            maker.guess()
        maker.edit(1, "gloss", 2, "watch")
        copy = sent(maker, tmp_path).replace(">heron<", ">egret<")
    if whose != "mine":
        for file in tmp_path.glob("story.bluejay*"):
            file.unlink()
    bench = start(copy if whose == "first" else flex(river=RIVER), "river.flextext")
    if whose != "first":
        take(bench, copy, "river.flextext")
    take(bench, flex(river=LATER), "river.flextext")
    assert (bench.column(1, "gloss")[2], bench.column(2, "gloss")[1]) == ("watch", "egret")
    assert bench.status()["disagreements"] == (3 if whose == "first" else 0)


def test_corrections_still_go_back_after_a_copy_and_after_an_export(start, tmp_path):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.edit(1, "gloss", 2, "watch")
    take(bench, sent(bench, tmp_path), "copy.flextext")
    assert read(copy_of(bench, tmp_path))[0][2].gloss == "watch"
    take(bench, flex(river=changed(RIVER, "see", "watch")), "river.flextext")
    bench.edit(1, "gloss", 2, "see")
    assert read(copy_of(bench, tmp_path))[0][2].gloss == "see"
