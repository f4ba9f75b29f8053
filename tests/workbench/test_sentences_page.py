"""The Sentences view in a browser."""

from itertools import combinations

import pytest

from tests.workbench.exports import RIVER, flex
from tests.workbench.person import expect

MARKUP = ['"><i>', "<b>x</b>", "</script><i>", "&amp;", "__proto__"]
ARABIC = ["هٰذَا", "كِتَابٌ", "جَدِيدٌ"]
LONG = [f"wa\u0330\u0304\u0301{n}" for n in range(83)]
PHONE = {"width": 400, "height": 700}


@pytest.fixture
def unusual(start):
    bench = start("".join(" ".join(words) + "\n" for words in (MARKUP, ARABIC, LONG)), "odd.tok")
    bench.guess()
    return bench


def test_heads_are_dragged_and_words_split_with_the_mouse(visit, bench):
    person = visit(bench, "sentences/1")
    page = person.page
    person.drag(6, person.centre("#stage .form", 3))
    person.drag(5, person.centre("#written span", 3))
    assert bench.column(1, "head") == list("0123444")
    for nowhere in person.centre("#where"), (1200, person.centre("#written")[1]):
        person.drag(4, nowhere)
    assert bench.column(1, "head") == list("0123444")
    person.drag(3, person.centre("#root-place"))
    assert bench.column(1, "head") == list("4120444")

    person.click("#stage g[data-word-at='1'] text")
    person.click("#prompt-options >> text='nummod'")
    person.click("#stage .word .tag >> nth=1")
    person.click("#prompt-options >> text='VERB'")
    expect(page.locator("#remarks")).to_contain_text("nummod should not be VERB")
    assert "“The” was the root" in page.inner_text("#aftermath")  # later edits leave it there

    person.click("#written >> text=river")
    person.click("text=Split or respell the word")
    page.fill("#prompt-input", "rive r")
    person.click("#prompt-options >> text=a multiword token")
    expect(page.locator(".token > bdi")).to_have_text("river")
    person.click("#undo")
    assert not page.locator(".token > bdi").count() and page.is_hidden("#aftermath")


def test_a_head_is_the_number_that_was_typed(visit, unusual):
    person = visit(unusual, "sentences/3/6")
    person.press("h", "1", "Backspace", "3", "Enter")
    assert unusual.column(3, "head")[5] == "3"
    person.press("h", "9", "1", "Enter")
    assert "there is no word 91" in person.page.inner_text("#hint")
    assert unusual.column(3, "head")[5] == "3"
    person.press("Backspace", "Backspace", "2", "Enter")
    assert unusual.column(3, "head")[5] == "2"


def test_any_other_edit_ends_the_choice_of_a_head(visit, bench):
    person = visit(bench, "sentences/1/7")
    person.press("h")
    person.click("text=Begin a new sentence here")
    assert person.texts("#stage .form")[-1] == "river" and not person.texts(".choosing")
    person.press("h")
    person.click("text=Split or respell the word")
    person.page.fill("#prompt-input", "riv er")
    person.press("Enter")
    assert person.texts("#stage .form")[-2:] == ["riv", "er"] and not person.texts(".choosing")


def test_a_swipe_scrolls_and_taps_choose_a_head(visit, unusual):
    person = visit(unusual, "sentences/3", viewport=PHONE, has_touch=True, is_mobile=True)
    page = person.page
    for part in "#written span >> nth=5", "#cells >> text=Head", "#written span >> nth=1":
        page.tap(part)
    expect(page.locator("#saved")).to_have_text("✓ Saved")
    assert unusual.column(3, "head")[5] == "2"
    person.press("Home")
    before = unusual.status()["revision"]
    devtools, (x, y) = page.context.new_cdp_session(page), person.centre("#stage .form", 3)
    for kind, moved in ("touchStart", 0), ("touchMove", 40), ("touchMove", 150), ("touchMove", 220):
        point = {"x": x - moved, "y": y}
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#stage .word").first).not_to_be_in_viewport()
    assert unusual.status()["revision"] == before


def test_the_chosen_word_stays_in_view_in_a_narrow_window(visit, unusual):
    person = visit(unusual, "sentences/3/70")
    person.page.set_viewport_size(PHONE)
    for key in "Shift", "Home", "End":
        person.press(key)
        for chosen in "#stage [aria-selected=true] .form", "#written .selected":
            expect(person.page.locator(chosen)).to_be_in_viewport(ratio=0.99)
    for view in "32478":
        person.press("Escape", view)
        assert person.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_long_relations_do_not_overlap(visit, bench):
    for word in range(1, 7):
        bench.edit(1, "relation", word, "compound:redup:intensive")
    labels = visit(bench, "sentences/1").page.locator("#stage text").all()[:6]
    for one, other in combinations([label.bounding_box() for label in labels], 2):
        assert abs(one["x"] - other["x"]) >= one["width"] > 100


def test_right_to_left_words_keep_their_places(visit, unusual):
    person = visit(unusual, "sentences/2")
    places = [person.centre("#stage .form", at)[0] for at in range(3)]
    assert places == sorted(places, reverse=True)

    def in_order(selector, *words):
        left_of = """(part, word) => {
          const [range, at] = [new Range(), part.textContent.indexOf(word)];
          range.setStart(part.firstChild, at);
          range.setEnd(part.firstChild, at + word.length);
          return range.getBoundingClientRect().left;
        }"""
        first, second = (person.page.locator(selector).evaluate(left_of, word) for word in words)
        return first < second

    person.press("ArrowLeft", "h", "3")
    assert in_order("#hint", *ARABIC[1:])
    person.press("Escape")
    # A key is found by its place, whatever it types.
    devtools = person.page.context.new_cdp_session(person.page)
    devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "م", "code": "KeyL"})
    person.compose("hon", "本")
    person.press("Enter")
    assert unusual.column(2, "lemma")[1] == "本"
    unusual.edit(2, "respell", 2, "(")
    person.look_again()
    expect(person.page.locator("#stage span.form")).to_have_css("direction", "rtl")


def test_markup_stays_text(visit, unusual):
    person = visit(unusual, "sentences/1")
    person.answer("g", "<i>g")
    person.answer("e", "<i>t")
    assert person.texts("#stage .form") == MARKUP
    assert person.page.inner_text("#translation") == "<i>t"
    assert person.page.locator("#sentences-view i, #stage b").count() == 0


def test_newer_guesses_never_redraw_a_sentence_that_is_being_worked_on(visit, bench):
    person = visit(bench, "sentences/1")
    person.answer("g", "DEF")
    before = person.page.inner_html("#stage")
    bench.guess("VERB")
    person.look_again()
    expect(person.page.locator("#refresh")).to_be_visible()
    assert person.page.inner_html("#stage") == before
    person.press("d")
    assert set(person.texts("#stage .word .tag")) == {"VERB"}
    # One that has only just come on screen takes them by itself.
    person.stop_time()
    person.press("PageDown")
    bench.guess("ADJ")
    person.look_again()
    expect(person.page.locator("#stage .renewed .tag").first).to_have_text("ADJ")


def test_back_returns_to_the_sentence_just_checked(visit, bench):
    person = visit(bench, "sentences/2")
    person.press("Enter", "n")
    for go, number in (person.page.go_back, 1), (person.page.go_back, 2):
        go()
        expect(person.page.locator("#where")).to_have_text(f"Sentence {number} of 3")
    assert person.page.is_visible("#checked-mark")
    person.page.go_forward()
    expect(person.page.locator("#where")).to_have_text("Sentence 1 of 3")


def test_analyses_are_shown_and_lead_to_gloss_and_to_an_example(visit, start):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.guess()
    bench.guess_analyses({"mira": ["mi-ra F-person"]})
    person = visit(bench, "sentences/4")
    assert person.texts("#stage .word bdi.guessed:not(.tag)") == ["mi-ra", "F-person"]
    assert person.texts("#stage .gloss:not(.guessed)") == ["woman", "go", "to", "house"]
    person.press("x")
    expect(person.page.locator("#examples-preview")).to_contain_text("The woman goes home.")
    person.press("Escape", "ArrowRight", "a")
    expect(person.page.locator("nav [aria-current]")).to_have_text("Gloss")
    assert person.page.url.endswith("#gloss/4/2")
