"""What all views share, in a browser: double presses, other tabs, the typing box, the header."""

import re

from tests.workbench.exports import RIVER, flex
from tests.workbench.person import expect


def done(bench):
    status = bench.status()
    return status["checked"], status["taggedWords"]


def test_another_program_at_the_port_gets_no_work_and_cannot_say_saved(visit, bench):
    person, heard = visit(bench, "sentences/1"), []

    def pose(route):
        heard.append(route.request.post_data)
        route.fulfill(json={"result": None, "status": bench.status()}, headers={"Bluejay-Run": "x"})

    person.page.route("**/api/*", pose)
    person.look_again()
    expect(person.page.locator("#alarm")).to_contain_text("cannot reach bluejay")
    person.answer("g", "secret")
    assert (person.page.inner_text("#saved"), {*heard}) == ("Not saved", {"{}"})
    person.page.unroute_all(behavior="wait")
    person.press("Enter")
    assert (person.page.inner_text("#saved"), bench.column(1, "gloss")[0]) == ("✓ Saved", "secret")


def test_a_double_click_or_press_acts_once(visit, bench):
    person = visit(bench, "sentences/1")
    page = person.page
    person.stop_time()
    # The second click finds the next sentence already there.
    page.dblclick("#check", delay=80)
    person.settle()
    assert done(bench) == (1, 0)
    page.keyboard.press("t")
    page.keyboard.press("Enter")  # the first chooses a tag, and the second must not check
    page.keyboard.press("Enter")
    person.settle()
    assert done(bench) == (1, 0) and "upos" not in bench.column(2, "guessed")[0]
    page.dblclick("#reshaping >> text=Merge", delay=80)
    person.settle()
    assert bench.column(2, "form")[:2] == ["His daughter", "didn't"]

    person.press("2")
    page.dblclick("#word-accept", delay=80)
    person.settle()
    page.dblclick("#palette >> text=VERB", delay=80)
    person.settle()
    assert done(bench) == (1, 2)
    page.keyboard.type("jj")
    person.settle()
    assert done(bench) == (1, 3) and "nothing was done" in page.inner_text("#toast")


def test_a_second_tab_follows_edits_undos_and_preferences(visit, bench):
    first, second = visit(bench, "sentences/2"), visit(bench, "sentences/2")
    first.answer("l", "one")
    expect(second.page.locator("#stage .lemma").first).to_have_text("one")
    # An undo and another edit lead to the same place in the history.
    first.press("Control+z")
    first.answer("l", "two")
    second.look_again()
    expect(second.page.locator("#stage .lemma").first).to_have_text("two")

    second.page.keyboard.press("g")
    second.page.keyboard.type("hi")
    bench.edit(1, "break", 3)
    second.look_again()
    expect(second.page.locator("#where")).to_have_text("Sentence 3 of 4")
    second.page.keyboard.type("s")
    second.press("Enter")
    assert bench.column(3, "gloss")[0] == "his"

    first.page.select_option("#order", "text")
    first.page.uncheck("#trees")
    expect(second.page.locator("#trees")).not_to_be_checked()
    expect(second.page.locator("#stage .arc")).to_have_count(0)
    expect(second.page.locator("#order")).to_have_value("text")


def test_a_tab_that_has_not_heard_yet_saves_what_it_shows_and_keeps_the_typing(visit, bench):
    person = visit(bench, "sentences/3")
    person.page.evaluate("""() => {
      const real = fetch;
      fetch = (url, rest) => (url.endsWith("status") ? new Promise(() => {}) : real(url, rest));
    }""")
    bench.edit(3, "gloss", 0, "first")
    person.answer("g", "second")
    assert "another tab" in person.page.inner_text("#toast")
    assert person.texts("#stage .gloss")[0] == bench.column(3, "gloss")[0] == "first"
    expect(person.page.locator("#prompt-input")).to_have_value("second")
    person.press("Escape")
    bench.prefer(trees=False)
    person.press("Enter")
    assert bench.sentence(3)["checked"] and bench.column(3, "head") == list("01234")


def test_the_typing_box_loses_nothing(visit, bench):
    person = visit(bench, "sentences/1")
    page = person.page
    page.keyboard.press("l")
    page.mouse.click(5, 700)
    expect(page.locator("#prompt")).to_be_hidden()  # nothing was typed
    page.keyboard.press("l")
    person.compose("hon")
    person.press("Enter")  # this one is the input method's
    person.compose("ほん", "本")
    page.mouse.click(5, 700)
    page.keyboard.type("s")
    person.click("#prompt-save")
    assert bench.column(1, "lemma")[0] == "本s"

    person.answer("f", "zzz")
    assert "is no feature" in page.inner_text("#toast")
    expect(page.locator("#prompt-input")).to_have_value("zzz")
    page.mouse.click(5, 700)
    person.click("#prompt-cancel")
    page.keyboard.press("f")
    expect(page.locator("#prompt-input")).to_have_value("")


def test_a_half_filled_form_in_files_outlasts_another_tabs_edit(visit, bench):
    person = visit(bench, "files")
    person.click("#shelf summary")
    person.page.fill("#shelf .encoding", "cp12")
    bench.edit(1, "check")
    person.look_again()
    expect(person.page.locator("#shelf")).to_contain_text("1 checked")
    person.page.keyboard.type("51")
    assert person.page.input_value("#shelf .encoding") == "cp1251"


def test_a_glossed_project_opens_on_gloss_and_need_never_show_a_tree(visit, start):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.guess()
    person = visit(bench, "")
    assert person.page.inner_text("nav [aria-current]") == "Gloss"
    person.page.uncheck("#trees")
    person.settle()
    bench.edit(1, "check")
    for view in "gloss", "words", "sentences", "search", "consistency", "progress", "files":
        person.click(f"nav [href='#{view}']")
        shown = person.page.inner_text("main")
        assert not re.findall(r"(?i)\b(?:tree\w*|heads?|relations?|root|dep)\b", shown), view
    person.click("#show-help")
    assert not re.findall(r"(?i)\b(?:tree\w*|heads?|relations?)\b", person.page.inner_text("#help"))


def test_the_header_fits_any_window(visit, bench):
    page = visit(bench, "review").page
    for width in 1600, 1100, 760, 360:
        page.set_viewport_size({"width": width, "height": 700})
        cut = page.locator("nav a, .state > *").evaluate_all("""(parts) => parts.filter((part) => (
          part.getBoundingClientRect().right > innerWidth || part.scrollWidth > part.clientWidth
        )).map((part) => part.outerHTML)""")
        assert not cut, width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
