"""Interlinear text in the report and in a notebook, as a reader sees it in Chromium."""

from dataclasses import replace

import numpy as np
import pytest

from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.io.source import Source
from bluejay.report import page as report_page
from tests.glossed import glossed
from tests.report.test_browser import centre, texts

TEXT = glossed(
    "mirini miri-ni dog-PL, kalota ka-lota PST-sleep.3SG, . . .",
    "vuni vu-ni ?-PL 0.3, kalota ka-lota PST-sleep.3SG 0.97, zo",
    translation="They slept.",
)


@pytest.fixture
def show(tmp_path, visit):
    def open_report(text, gold=None, with_tags=False):
        path, gold = tmp_path / "page.html", gold and Source.of(gold)
        report_page.write_report(path, iter([text]), (), {}, "text", gold, with_tags=with_tags)
        return visit(path)

    return open_report


@pytest.fixture(params=["report", "notebook"])
def draw(request, show, tmp_path, visit):
    def in_notebook(text):
        path = tmp_path / "notebook.html"
        path.write_text(
            f"<!DOCTYPE html><meta charset=utf-8>{text._repr_html_()}", encoding="utf-8"
        )
        return visit(path)

    return show if request.param == "report" else in_notebook


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def rows(page, section):
    return [row.split() for row in page.locator(f"{section} tr:has(td)").all_inner_texts()]


def test_a_report_on_glosses_says_what_is_filled_and_nothing_of_tags(show):
    page = show(TEXT)
    assert texts(page, "h2") == [
        *("What is filled", "Unknown stems", "Least sure analyses", "Morphemes"),
        "Interlinear text",
    ]
    assert texts(page, "nav a") == texts(page, "h2")
    assert [" ".join(row) for row in rows(page, "#filled")] == [
        *("Given 2 40%", "Guessed, above 95% 1 20%", "Guessed, below 50% 1 20%"),
        "Not analysed 1 20%",
    ]
    assert rows(page, "#unknown") == [["vu", "1", "vuni"]]
    assert rows(page, "#unsure-analyses") == [["vuni", "vu-ni", "?-PL", "1", "30%"]]
    assert rows(page, "#morphemes") == [
        ["-ni", "PL", "1", "1", "mirini", "vuni"],
        ["ka-", "PST", "1", "1", "kalota"],
        ["lota", "sleep.3SG", "1", "1", "kalota"],
        ["miri", "dog", "1", "0", "mirini"],
    ]


def test_a_given_analysis_stays_given_when_the_words_gloss_is_guessed(show):
    guesses, sure = Column.of(["dog-PL", "slept", "_"]), np.array([1, 0.6, np.nan])
    page = show(provenance.with_guesses(TEXT[:1], {"gloss": guesses}, {"gloss": sure}))
    assert rows(page, "#filled") == [["Given", "2", "100%"]]
    assert texts(page, ".igt-gloss .igt-guess") == ["slept"]
    assert texts(page, ".igt-sure") == ["", "60%", ""]


def test_a_morpheme_opens_its_sentences(show):
    page = show(TEXT)
    assert texts(page, "#examples figcaption") == ["(2)", "(1)"]
    page.uncheck("#guesses-first")
    assert texts(page, "#examples figcaption") == ["(1)", "(2)"]
    page.click("#unknown button >> nth=0")
    assert texts(page, ".igt-found .igt-form") == ["vuni"]
    page.fill("#morpheme", "3sg")
    assert texts(page, ".igt-found .igt-form") == ["kalota", "kalota"]
    page.fill("#morpheme", "ni sleep")
    assert texts(page, "#found") == ["0 sentences."]


def test_guesses_differ_by_more_than_colour_and_labels_are_small_capitals(draw):
    page = draw(TEXT)
    given, guess = (page.locator(".igt", has_text=word) for word in ("mirini", "vuni"))
    assert style(given.get_by_text("lota", exact=True), "textDecorationLine") == "none"
    assert style(guess.get_by_text("lota", exact=True), "textDecorationLine") == "underline"
    assert texts(guess, ".igt-sure") == ["30%", "97%", ""]
    assert texts(guess, ".igt-glosses:has(.igt-unknown)") == ["?-PL", "?"]
    assert not texts(given, ".igt-sure, .igt-unknown, .igt-guess")
    assert texts(given, ".igt-glosses") == ["dog-PL", "PST-sleep.3SG", ""]
    assert texts(given, ".igt-label") == ["PL", "PST", "3SG"]
    assert style(given.get_by_text("PST"), "fontVariantCaps") == "all-small-caps"
    assert texts(given, ".igt-free") == ["‘They slept.’"]


@pytest.mark.parametrize(("stem", "suffix", "direction"), [("miri", "ni", 1), ("كتاب", "ها", -1)])
def test_lines_align_and_wrap_in_the_direction_of_the_script(draw, stem, suffix, direction):
    page = draw(glossed(", ".join([f"{stem}{suffix} {stem}-{suffix} notebook-PL", stem] * 8)))
    page.set_viewport_size({"width": 400, "height": 800})
    first, second, *_, last = page.locator(".igt table").all()
    forms, glosses = (first.locator(f".igt-{row} td").all() for row in ("forms", "glosses"))
    assert list(map(centre, forms)) == list(map(centre, glosses))
    places = [*map(centre, forms), centre(second)]
    assert places == sorted(places)[::direction]
    tops = [word.locator(".igt-glosses").bounding_box()["y"] for word in (first, second, last)]
    assert tops[0] == tops[1] < tops[2]
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_markup_stays_text(draw):
    words = ["<b>x</b>", "</template><i>", "</script>", '"><i>', "&amp;", "a{{7*7}}", "<u>A</u>"]
    text = glossed(", ".join(f"{w} {w} {w} 0.5" for w in words), translation="<i>")
    headers = [text.headers[0]._replace(id="<b>", speaker="<u>")]
    page = draw(replace(text, xpos=text.form, gloss=text.form.map("{}!".format), headers=headers))
    for row in "form", "forms", "glosses", "tag":
        assert texts(page, f".igt-{row}") == words
    assert page.locator("b, i, u").count() == 0


def test_a_report_on_tags_has_the_interlinear_text_too(show):
    page = show(replace(TEXT[:1], upos=Column.of(["NOUN", "VERB", "PUNCT"])), with_tags=True)
    assert texts(page, "nav a")[2:] == ["Tag to tag", "Morphemes", "Interlinear text"]
    assert texts(page, ".igt-tag") == texts(page, ".line .tag") == ["NOUN", "VERB", "PUNCT"]


def test_guessed_glosses_are_compared_with_gold_ones(show):
    page = show(TEXT, gold=glossed("vuni vu-ni cat-PL, kalota ka-lota PST-sleep.3SG, zo"))
    assert rows(page, "#gold") == [
        ["breaks", "2", "100.0%", "50.0%", "100.0%"],
        ["glosses", "2", "50.0%", "50.0%", "100.0%"],
    ]


def test_a_long_text_is_sampled_and_comes_a_part_at_a_time(show, monkeypatch, tmp_path):
    monkeypatch.setattr(report_page, "MOST_BYTES", 200_000)
    page = show(glossed(*(f"w{n}ni w{n}-ni x-PL 0.5" for n in range(2000))))
    assert (tmp_path / "page.html").stat().st_size <= 200_000
    assert "holds a random" in page.inner_text("#interlinear")
    page.click("#more-examples")
    assert page.locator("#examples .igt").count() == 40
