"""A week with FLEx and a colleague, in Chromium. Each test goes on from the one before."""

import os
from contextlib import closing

import pytest

import bluejay
from benchmarks.workbench_client import Session
from tests.workbench.bench import Bench
from tests.workbench.exports import MARKET, NIGHT, RIVER, changed, flex
from tests.workbench.person import at_the_page, expect

MARKUP = "<i>eats<i>"
LATER = changed(changed(RIVER, "keno", "kenno"), "far", "away") | NIGHT


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    (export := folder / "river.flextext").write_text(flex(river=RIVER), encoding="utf-8")
    with closing(Bench(folder / "river.bluejay", export)) as me:
        me.guess()
        me.edit(1, "tag", 0, "DET")
        me.edit(1, "tag", 2, "VERB")
        me.edit(2, "check")
    with closing(Bench(folder / "ana.bluejay", export)) as ana:
        for word, tag in enumerate(["PRON", "NOUN", "VERB"]):
            ana.edit(1, "tag", word, tag)
        ana.edit(2, "tag", 2, "VERB")
        ana.edit(2, "gloss", 2, MARKUP)
        ana.edit(3, "gloss", 3, "distant")
    export.write_text(flex(river=LATER), encoding="utf-8")
    os.utime(export, (4e9, 4e9))
    return folder


@pytest.fixture(scope="module")
def person(browser, folder):
    with (
        Session("annotate", "river.flextext", "--threads", 1, folder=folder) as session,
        at_the_page(browser, session) as person,
    ):
        yield person


def choose(person, box, *files):
    person.page.set_input_files(box, files)
    person.settle()


def test_an_update_from_the_command_waits_and_can_be_undone(person):
    page = person.page
    person.open("")
    assert page.inner_text("#proposal-title") == "Update from river.flextext?"
    assert "1 sentence reworded" in person.texts(".figures span")
    assert ("far", "away") in zip(person.texts("del"), person.texts("ins"), strict=True)
    # After an edit in another tab, the preview is worked out again.
    person.session.change(person.session.call("sentence", number=4), "lemma", 0, "mir")
    with page.expect_response("**/api/proposal"):
        person.look_again()
    person.settle()
    assert person.column(3, "gloss")[3] == "far"
    person.click("#accept")
    assert page.is_hidden("#proposal") and person.column(3, "gloss")[3] == "away"
    person.press("Control+z")
    assert "4 sentences" in page.inner_text("#shelf") and page.is_hidden("#review-link")
    person.press("Control+y", "9")
    expect(page.locator("#rechecks bdi")).to_have_text(["ni kenno peku lupo"])
    page.click("#rechecks a")
    expect(page.locator("#where")).to_have_text("Sentence 2 of 5")


def test_a_colleagues_project_is_taken_in_and_settled(person, folder):
    page = person.page
    person.open("files")
    choose(person, "#colleague", folder / "ana.bluejay")
    assert person.texts(".agreement td")[:4] == ["universal tag", "3", "33.3%", "0.14"]
    assert MARKUP in person.texts("ins") and not page.locator("#proposal i").count()
    person.click("#accept")
    page.click("#review-link")
    expect(page.locator("#dispute-place")).to_have_text("Disagreement 1 of 3")
    assert person.texts("#dispute mark .form") + person.texts("#choices bdi") == [
        "ka",
        "DET",
        "PRON",
    ]
    assert page.inner_text("#dispute-translation") == "The woman sees the river."
    person.press("ArrowRight", "t", "Control+z")
    assert person.column(2, "upos")[2] == "NOUN"
    person.stop_time()
    page.keyboard.type("tt")  # a slip of the finger settles no second one
    person.settle()
    person.press("ArrowLeft")
    page.dblclick("#keep", delay=60)
    person.settle()
    assert page.inner_text("#dispute-place") == "Disagreement 1 of 1"
    person.click("#take")
    assert page.is_hidden("#dispute") and page.inner_text("#review-count") == "1"
    assert (person.column(1, "upos")[0], person.column(2, "upos")[2]) == ("DET", "VERB")
    assert person.column(3, "gloss")[3] == "distant"


def test_the_work_goes_back_to_flex(person, tmp_path):
    page = person.page
    person.session.wait()
    person.open("files")
    assert "2096" in page.inner_text("#copies")
    for status in "guessed", "given":
        page.set_checked("#clean", status == "given")
        page.click("#copies .primary")
        text = bluejay.read(person.download("#copies .download:has-text('.flextext')", tmp_path))
        assert (text[2][3].gloss, text[4][0].status["upos"]) == ("distant", status)
        assert "Back up" in person.texts("#copies ol li")[0]
    assert "trees" in page.inner_text("#copies .remarks")


def test_a_refused_file_stops_no_other_and_the_boxes_are_emptied(person, tmp_path):
    page = person.page
    (tmp_path / "a.txt").write_bytes(b"%PDF-1.4")
    (tmp_path / "b.txt").write_bytes("Мама мыла раму.".encode("cp1251"))
    (tmp_path / "c.sfm").write_text("\\ref 1\n\\tx ko\n\\mb ko  wulimes\n\\ge one lost\n")
    person.open("files")
    page.fill("#encoding", "cp1251")
    choose(person, "#file", *sorted(tmp_path.iterdir()))
    refused, added, _, warning = person.texts("#arrivals li")
    assert "a.txt was not taken" in refused and "Added b.txt: 1 sentence" in added
    assert "lines up with no word" in warning
    assert (page.input_value("#encoding"), person.column(6, "form")[0]) == ("", "Мама")


def test_tiers_are_chosen_and_chosen_again(person, tmp_path):
    page = person.page
    (export := tmp_path / "market.flextext").write_text(flex(market=MARKET), encoding="utf-8")
    person.open("files")
    page.fill("#tiers", "gloss=fr")
    choose(person, "#file", export)
    assert person.column(8, "gloss")[0] == "CHILD"
    item = page.locator("#shelf .item").last
    item.locator("summary").click()
    item.locator(".tiers").fill("gloss=en")
    person.press("Enter")
    assert person.texts(".figures span") == ["8 labels changed"]
    person.click("#accept")
    assert person.column(8, "gloss")[0] == "child"


def test_a_file_is_named_as_a_version_of_a_text(person, tmp_path):
    (story := tmp_path / "unlike.txt").write_text("Nothing here is known.\n", encoding="utf-8")
    person.open("files")
    with person.page.expect_file_chooser() as chooser:
        person.page.locator("#shelf .version").last.click()
    chooser.value.set_files(story)
    person.page.wait_for_selector("#proposal-note:has-text('It goes into market.flextext')")
    person.click("#decline")


def test_a_text_is_removed_after_a_look_at_its_work(person):
    page = person.page
    person.open("files")
    for button, left in ("#decline", 4), ("#accept", 3):
        person.click("#shelf .remove >> nth=0")
        assert "distant" in person.texts("ins")
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        person.click(button)
        assert page.locator("#shelf .item").count() == left
    person.click("#undo")
    assert person.column(3, "gloss")[3] == "distant"
