"""The Morphemes and Consistency views, in a real browser."""

import pytest

from bluejay import read_lexicon
from tests.workbench.analysed import SENTENCES, analysed_flex, lines
from tests.workbench.person import expect

NAMES = "#morpheme-table td:first-child"


@pytest.fixture
def bench(start):
    bench = start(analysed_flex([*SENTENCES, "lup-oni/fish-PL/n"]), "story.flextext")
    bench.guess_analyses({"kalota": ["ka-lota PST-go"]})
    return bench


def test_renaming_merging_and_exporting(bench, visit, tmp_path):
    page = (person := visit(bench, "morphemes")).page
    assert person.texts("#morpheme-table .guessed")[:2] == ["ka-", "PST"]
    person.press("/")
    page.keyboard.type("woman")
    person.press("Escape")
    assert person.texts(NAMES) == ["mira"]
    page.fill("#morpheme-names [name=gloss]", "")
    person.compose("<i>")
    page.keyboard.press("Enter")  # it is the input method's
    person.settle()
    assert not page.is_visible("#renaming")
    person.compose("<i>", "<i>女")
    person.press("Enter")
    assert person.texts("#renaming ins")[0] == "<i>女"
    # An edit elsewhere makes the preview stale, so the click only renews it.
    bench.edit(1, "lemma", 1, "mira")
    person.click("#apply-renaming")
    expect(page.locator("#renaming-renewed")).to_be_visible()
    assert lines(bench, 1).split()[1] == "woman"
    person.click("#apply-renaming")
    assert lines(bench, 1).split()[1] == "<i>女"

    page.fill("#morpheme-filter", "plur")
    person.press("Escape", "m")
    page.wait_for_selector("#prompt[open]")
    page.keyboard.type("-ni")
    person.press("Enter", "Enter")
    assert page.inner_text("#renaming-title") == "Merging “-ne” with “-ni”"
    person.click("#apply-renaming")
    assert lines(bench, 4).split()[0] == "<i>女-PL"
    path = person.download("#morpheme-exports [value='.lift']", tmp_path)
    assert read_lexicon(path).glosses["-ne"] == ("PL",)
    page.fill("#morpheme-filter", "-ni")
    person.settle()
    person.click("#morpheme-links button")
    expect(page.locator("#search-view")).to_contain_text("3 lines")


def test_mending_and_dismissing_by_the_keys(bench, visit):
    page = (person := visit(bench, "consistency")).page
    assert person.texts(".variant .label") == ["3dl", "3du"]
    person.press("d")
    assert person.texts("#consistency-lists small") == ["", "1", "", "1"]
    person.press("Control+z", "b")
    person.click("#apply-renaming")
    assert lines(bench, 1).startswith("3du.nfut-see")
    person.click("#consistency-lists [value=analyses]")
    assert person.texts(".differs") == ["lupo-ni", "lup-oni"]
    person.press("o")
    assert "#gloss/6" in page.url
    person.open("consistency")
    person.click("#consistency-lists [value=analyses]")
    person.click(".prefer >> nth=0")
    assert lines(bench, 6, "form") == "lupo-ni"
    assert page.inner_text("#inconsistencies") == "Nothing is listed here."
