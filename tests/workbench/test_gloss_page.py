"""The Gloss view in a real browser. Its guesses are supplied, and not learned."""

from contextlib import closing

import pytest

from benchmarks import keystrokes
from bluejay.pipeline.editing.analysing import with_lines
from bluejay.workbench import interlinear
from bluejay.workbench.workbench import PREFERENCES
from tests.workbench.bench import Bench
from tests.workbench.person import at_the_page, expect
from tests.workbench.served import served
from tests.workbench.tale import flex_with_morphemes, own

GUESSES = {
    "keno": ["keno heron"],
    "lupo": ["lu-po a-b", "lupo fish"],
    "sobati": ["soba-ti ?-LOC"],
    "zuriŋa": ["zuri-ŋa child-PL"],
}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    (text := tmp_path_factory.mktemp("tale") / "tale.flextext").write_text(
        flex_with_morphemes(), "utf-8"
    )
    with closing(Bench(text.with_suffix(".bluejay"), text)) as bench, served(bench) as session:
        yield session


@pytest.fixture
def bench(session):
    """As it was at first."""
    bench = session.bench
    start = bench.status()["position"]
    with bench.workbench.lock:
        bench.workbench.preferences = dict(PREFERENCES)
        bench.guess()
        bench.guess_analyses(GUESSES)
    yield bench
    while bench.status()["position"] > start:
        bench.undo()


@pytest.fixture(scope="module")
def tab(browser, session):
    with at_the_page(browser, session) as person:
        person.page.set_default_timeout(10_000)
        person.page.on("dialog", lambda dialog: dialog.accept())
        yield person


@pytest.fixture
def person(tab, bench):
    yield tab
    tab.page.goto("about:blank")


def look_at(person, place):
    person.open(place)
    person.read()


def chosen(person):
    return person.page.inner_text(".igt-word.current .igt-written")


def rush(person, *steps):
    """Keys, and texts in lists, with no waiting."""
    keyboard = person.page.keyboard
    for step in steps:
        keyboard.type(*step) if isinstance(step, list) else keyboard.press(step)


def news(person, bench, analyses):
    with bench.workbench.lock:
        bench.guess_analyses(GUESSES | analyses)
    person.look_again()


def test_a_flex_text_is_glossed_by_keyboard(person, bench):
    look_at(person, "gloss")
    assert chosen(person) == "keno"
    assert person.texts("[data-number='2'] [data-line=gloss] .guess") == ["heron", "a", "b"]
    assert person.texts("[data-number='1'] .label") == ["PST"]
    person.press("Enter")
    person.read()
    person.press("ArrowDown", "Enter")
    assert own(bench, 2) == ["keno heron", "ka-peku PST-eat ?-v", "lupo fish", ""]
    person.read()
    person.press("Control+Enter")
    assert chosen(person) == "sobati"
    rush(person, "Enter", ["ri"], "ArrowDown", "Enter")
    person.settle()
    assert own(bench, 3) == ["mira woman n", "ka-lota PST-go ?-v", "soba-ti river-LOC", ""]
    assert person.texts(".igt-number small")[:4] == ["✓", "✓", "✓", "0/4"]
    assert person.page.inner_text("#gloss-done") == "8 of 17 words glossed"
    assert "upos" in bench.sentence(2)["words"][0]["guessed"]

    person.press("Control+z")
    assert (chosen(person), own(bench, 3)[2]) == ("sobati", "")
    person.press("ArrowLeft", "Delete")
    assert own(bench, 3)[:2] == ["mira woman n", ""]
    rush(person, "Shift+Tab")
    person.settle()
    rush(person, "Control+a", ["She waded."], "Shift+Tab", ["verb"], "Tab")
    person.settle()
    assert bench.sentence(3)["translations"] == ["She waded."]
    word = bench.sentence(3)["words"][1]
    assert word["upos"] == "VERB" and "upos" not in word["guessed"]


def test_typing_far_ahead_of_the_server_lands_on_its_words(person, bench):
    look_at(person, "gloss/4/1")
    with bench.workbench.lock:
        rush(person, ["zu-riŋa"], "Tab", ["a-b"], "Enter", ["kasa-nu"], "Enter", ["c"], "Enter")
        rush(person, ["d"], "Enter", "Tab", ["lady"], "ArrowLeft", ["."], "Enter")
    person.settle()
    assert own(bench, 4)[:4] == ["zu-riŋa a-b", "kasa-nu c-d", "", "mira lad.y n"]


def test_typed_text_outlasts_guesses_clicks_and_another_tab(person, bench, browser, session):
    look_at(person, "gloss/4/1")
    rush(person, "Tab", ["kid"])
    news(person, bench, {"zuriŋa": ["z-uriŋa x-y"], "kasanu": ["ka-sanu PST-swim"]})
    expect(person.page.locator("[data-number='4']")).to_contain_text("swim")
    with at_the_page(browser, session) as other:
        look_at(other, "gloss/4/2")
        other.press("Enter")
    person.look_again()
    expect(person.page.locator("[data-number='4'] .igt-number")).to_contain_text("1/4")
    person.click("#gloss-done")
    assert person.page.input_value("#gloss-box") == "kid"
    person.click("[data-number='2'] .igt-written >> nth=0")
    assert own(bench, 4)[:2] == ["zuri-ŋa kid-?", "ka-sanu PST-swim"]
    rush(person, "Tab", ["egret"])
    person.click("nav [href='#words']")
    assert own(bench, 2)[0] == "keno egret"


def test_typed_text_outlasts_a_lost_server(person, bench):
    look_at(person, "gloss/2/3")
    person.page.route("**/api/gloss_save", lambda route: route.abort())
    rush(person, ["lupo"], "Tab", ["carp"], "Enter")
    person.settle()
    assert "carp" in person.page.inner_text(".igt-word.unsaved")
    person.page.route("**/api/gloss_offers", lambda route: route.abort())
    rush(person, ["mi-ra"], "Tab", ["a-b"], "Enter")
    person.settle()
    assert (chosen(person), person.page.input_value("#gloss-box")) == ("mira", "mi-ra a-b")
    person.page.unroute_all()
    person.press("Escape")
    person.click(".igt-word.unsaved .igt-written")
    person.press("Enter")
    assert own(bench, 2)[2] == "lupo carp"


def test_a_guess_that_changes_by_itself_takes_as_long_to_see_as_in_other_views(person, bench):
    person.open("gloss/2/1")
    person.stop_time()
    news(person, bench, {"keno": ["keno crane"]})
    expect(person.page.locator(".igt-word.current")).to_contain_text("crane")
    for milliseconds, saved in (699, ""), (1, "keno crane"):
        person.read(milliseconds)
        person.press("Enter", "ArrowLeft", "ArrowLeft")
        assert (chosen(person), own(bench, 2)[0]) == ("keno", saved)


def test_nothing_unseen_is_accepted(person, bench):
    look_at(person, "gloss/2/1")
    person.page.evaluate(
        """() => new MutationObserver((_, observer) => {
          if (!document.querySelector(".igt-word.current").textContent.includes("crane")) return;
          observer.disconnect();
          document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    news(person, bench, {"keno": ["keno crane"]})
    expect(person.page.locator("#toast")).to_contain_text("was not accepted")
    person.read()
    assert (chosen(person), own(bench, 2)[0]) == ("lupo", "")
    for _ in range(4):
        person.page.keyboard.down("Enter")
    person.page.keyboard.up("Enter")
    person.read()
    assert (own(bench, 2)[2], own(bench, 3)[0]) == ("lu-po a-b", "")
    person.page.dblclick("#gloss-accept")
    person.settle()
    assert own(bench, 3)[:2] == ["mira woman n", ""]


def test_an_input_method_composes_from_the_first_key(person, bench):
    look_at(person, "gloss/2/3")
    person.compose("る")
    composing = {"key": "Enter", "isComposing": True, "bubbles": True}
    person.page.dispatch_event("#gloss-box", "keydown", composing)
    news(person, bench, {"keno": ["keno crane"]})
    expect(person.page.locator("[data-number='2']")).to_contain_text("crane")
    person.compose("るぽ", "ルポ")
    assert person.page.input_value("#gloss-box") == "ルポ"
    person.press("Tab")
    person.compose("´", "é")
    person.press("Enter")
    assert own(bench, 2)[2] == "ルポ é"
    person.compose("み")
    person.click("[data-number='1'] .igt-written >> nth=0")
    assert (own(bench, 3)[0], person.page.input_value("#gloss-box")) == ("み", "")


def test_all_uses_ask_before_replacing_an_analysis(person, bench):
    look_at(person, "gloss/3/2")
    rush(person, "Tab", "Tab", ["walk"], "Shift+Enter")
    expect(person.page.locator("#prompt")).to_contain_text("1 use of “kalota” otherwise")
    person.press("Enter")
    assert (own(bench, 1)[1], own(bench, 5)[0]) == ("ka-lota PST-go ?-v", "ka-lota PST-walk ?-v")
    assert "2 uses" in person.page.inner_text("#toast")


def test_by_touch_in_a_narrow_window_with_a_hidden_line(browser, session, bench):
    window = {"width": 380, "height": 700}
    with at_the_page(browser, session, has_touch=True, viewport=window) as person:
        person.open("gloss")
        for selector in (
            "#gloss-lines summary",
            "#gloss-lines [value=tag]",
            "#gloss-done",
            "text=lupo",
        ):
            person.page.tap(selector)
        person.read()
        person.page.tap("[data-offer='0']")
        person.read()
        assert chosen(person) == "mira"
        person.page.tap("#gloss-accept")
        person.settle()
        assert (own(bench, 2)[2], own(bench, 3)[0]) == ("lupo fish", "mira woman")
        assert person.page.evaluate("document.documentElement.scrollWidth") <= 380
    assert bench.workbench.project.setting("preferences")["shows tag"] is False


def test_right_to_left_text_and_markup(person, bench):
    person.open("gloss/6/1")
    rush(person, "ArrowLeft", ["ספר-ים"], "Tab", ["<b>book</b>-PL"], "Enter")
    person.settle()
    assert own(bench, 6) == ["", "ספר-ים <b>book</b>-PL", ""]
    cells = "[data-number='6'] [data-word='1'] [data-line={}]"
    forms, glosses = (
        [person.centre(cells.format(line), at)[0] for at in (0, 1)] for line in ("form", "gloss")
    )
    assert forms == glosses and forms[0] > forms[1]
    assert person.page.locator("#gloss-view :is(b, i)").count() == 0
    assert "<b>x</b>" in person.texts(".igt-written")


def test_pages_the_most_useful_word_and_the_ways_out(person, bench, monkeypatch):
    monkeypatch.setattr(interlinear, "PAGE_WORDS", 7)
    look_at(person, "gloss/2/3")
    rush(person, "Enter", "Enter")
    person.settle()
    assert (person.page.inner_text("#gloss-where"), chosen(person)) == ("3–4 of 6", "kalota")
    assert (own(bench, 2)[2], own(bench, 3)[:2]) == ("lu-po a-b", ["", ""])
    person.click("#gloss-previous")
    assert (person.page.inner_text("#gloss-where"), chosen(person)) == ("1–2 of 6", "mira")
    person.page.select_option("#gloss-order", "useful")
    person.settle()
    assert chosen(person) == "mira"
    person.press("Space")
    assert chosen(person).lower() == "kalota"
    person.page.select_option("#gloss-order", "")
    person.settle()
    person.answer("Control+g", "4")
    expect(person.page.locator("#gloss-word")).to_have_text("zuriŋa")
    person.press("Control+e")
    expect(person.page.locator("dialog[open]")).to_contain_text("zuri")
    person.press("Escape")
    person.click("#gloss-search")
    expect(person.page.locator("#search-view")).to_be_visible()


def test_the_benchmark_counts_the_keys_that_the_page_takes(person, bench):
    right = {
        2: ["keno egret", "ka-peku PST-eat", "lupo fish"],
        3: ["mira woman", "ka-lota-Ø PST-go-3SG", "soba-ti river-LOC"],
        4: ["zuri-ŋa child-PL", "ka-sanu PST-swim", "_", "mira woman", "ke-peku PST-eat"],
    }
    gold = [
        [with_lines((), dict(zip(("form", "gloss"), w.split(), strict=False))) for w in words]
        for words in (right.get(number, []) for number in range(1, 5))
    ]
    start = bench.status()["position"]
    words = list(keystrokes.replay(bench, gold, lambda number: None))
    while bench.status()["position"] > start:
        bench.undo()
    assert {"Backspace", "F2", "ArrowDown", "Tab"} & {key for word in words for key in word.keys}
    look_at(person, "gloss/2/1")
    for word in words:
        for at, key in enumerate(word.keys, 1):
            if at == len(word.keys):
                person.read()
            person.page.keyboard.type(key) if len(key) == 1 else person.page.keyboard.press(key)
        person.settle()
    for number, analyses in right.items():
        found = [" ".join(text.split()[:2]) or "_" for text in own(bench, number)]
        assert found[:-1] == analyses


def test_a_newcomer_is_told_where_the_gloss_goes_and_what_was_saved(person, bench):
    look_at(person, "gloss/2/1")
    page = person.page
    assert person.texts(".igt-title") == ["Tale"]
    page.mouse.click(2, 300)
    rush(person, ["bird"])
    expect(page.locator("#gloss-caution.warning")).to_contain_text("is not like the word")
    rush(person, "Escape", "Tab", ["bird"])
    person.click("nav [href='#progress']")
    expect(page.locator("#toast")).to_contain_text("Saved what you typed")
    expect(page.locator("#gloss-totals dd")).to_have_text(["23%", "4", "1"])


def test_undoing_all_uses_returns_to_where_they_were_glossed(person, bench):
    look_at(person, "gloss/3/2")
    person.press("Shift+Enter")
    person.press("Control+z")
    assert person.texts("[data-number='3'] .current .igt-written") == ["kalota"]
