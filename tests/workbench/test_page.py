"""The workbench as a person uses it, in Chromium, with real learning."""

import shutil
from pathlib import Path

import pytest

import bluejay
from benchmarks.workbench_client import Session
from tests.workbench.bench import validate
from tests.workbench.person import Person, expect

STORY = Path(__file__).parents[2] / "examples/walkthrough/story.txt"
MARKUP = ['"><i>', "<b>x</b>", "</script><i>", "&amp;", "__proto__"]
ARABIC = ["هٰذَا", "كِتَابٌ", "جَدِيدٌ"]
LONG = [f"wa\u0330\u0304\u0301{n}" for n in range(80)]
OTHERS = "".join(" ".join(words) + "\n" for words in (MARKUP, ARABIC, LONG))
MARKUP_AT, ARABIC_AT, LONG_AT = 64, 65, 66


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    shutil.copy(STORY, folder)
    (folder / "others.tok").write_text(OTHERS, encoding="utf-8")
    with Session("annotate", "story.txt", "others.tok", "--threads", 1, folder=folder) as session:
        session.wait()
        yield session


@pytest.fixture(scope="module")
def tab(browser, session):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda note: "Failed to load" in note.text or faults.append(note))
    page.on("request", lambda r: r.url.startswith(session.address) or faults.append(r))
    yield page, faults
    page.close()


@pytest.fixture
def person(tab, session):
    """The test fails if the page raises an error, or asks for anything from elsewhere."""
    page, faults = tab
    page.set_viewport_size({"width": 1300, "height": 800})
    faults.clear()
    yield Person(page, session)
    assert not faults


def test_from_raw_text_to_a_valid_treebank_by_keyboard(person, tmp_path):
    page = person.page
    person.open("")
    word = page.inner_text("#word-form")
    assert {key.lower() for key in person.texts("#word-lines .key")} == {word.lower()}
    person.answer("t", "my tag")
    page.keyboard.type("part")
    person.press("Enter")
    assert person.texts("#word-list .tag")[0] == "my tag" != page.inner_text("#word-form")
    person.press("Control+z", "d", "Enter")
    assert person.texts("#word-list .tag:not(.guessed)")[0] == "ADV"
    assert page.inner_text("#words-tagged") == "Tagged (2)"

    person.press("3")
    expect(page.locator("#stage .word").first).to_be_focused()
    person.answer("#", "8")
    assert person.texts("#stage .form") == ["Nobody", "needed", "the", "boat", "."]
    labels = [("pron", 2, "nsubj"), ("verb", 0, ""), ("det", 4, "det"), ("noun", 2, "obj")]
    for tag, head, relation in [*labels, ("punct", 2, "punct")]:
        person.answer("t", tag)
        person.answer("h", str(head))
        if relation:
            person.answer("r", relation)
        person.press("ArrowRight")
    person.press("Home", "ArrowRight")
    person.answer("l", "need")
    page.keyboard.press("f")
    page.keyboard.type("past")
    person.answer("Tab", "=fin")
    assert not person.texts("#remarks button") and page.inner_text("#saved") == "✓ Saved"
    person.press("Enter")
    assert "Sentence 8 " not in page.inner_text("#where")

    person.press("7")
    expect(page.locator("#totals dd").nth(1)).to_have_text("1")
    assert page.locator("#plot circle").count() == 3
    person.press("8")
    checked = person.export("checked", tmp_path)
    validate(checked, level=3)
    line = "2\tneeded\tneed\tVERB\t_\tTense=Past|VerbForm=Fin\t0\troot\t_\t_"
    assert line in checked.read_text(encoding="utf-8").splitlines()
    model = person.export("model", tmp_path)
    assert bluejay.parse([["Nobody", "needed", "it"]], model=model).corpus.heads.min() == 0
    validate(person.export("all", tmp_path))
    assert "ADV" in bluejay.read_lexicon(person.export("lexicon", tmp_path)).lookup(word)


def test_heads_are_dragged_and_words_split_with_the_mouse(person):
    person.open("sentences/4")
    person.drag(0, person.centre("#stage .form", 5))
    person.drag(3, (person.centre("#stage .form", 3)[0], person.centre("#written")[1]))
    heads = person.column(4, "head")
    assert (heads[0], heads[3], heads.count("0")) == ("6", "0", 1)
    person.page.click("#stage g[data-word-at='0'] text")
    person.page.click("#prompt-options >> text='nummod'")
    person.settle()
    person.page.click("#stage .word .tag >> nth=0")
    person.page.click("#prompt-options >> text='VERB'")
    expect(person.page.locator("#remarks")).to_contain_text("nummod should not be VERB")

    person.page.click("#written >> text=farmers")
    person.page.click("text=Split or respell the word")
    person.page.fill("#prompt-input", "farmer s")
    person.page.click("#prompt-options >> text=a multiword token")
    expect(person.page.locator(".token > bdi")).to_have_text("farmers")
    person.page.click("#undo")
    expect(person.page.locator(".token > bdi")).to_have_count(0)


def test_learning_never_redraws_the_sentence_that_is_open(person):
    person.open("sentences/5")
    person.answer("g", "3SG")
    before = person.page.inner_html("#stage")
    person.session.call("tag_word", word="hungry", tag={"name": "SYM"})
    person.session.wait()
    expect(person.page.locator("#refresh")).to_be_visible()
    assert person.page.inner_html("#stage") == before
    person.press("d")
    assert person.texts("#stage .word .tag")[-2] == "SYM"


def test_chosen_hits_are_retagged_together(person):
    person.open("search")
    person.page.keyboard.type("FERRY")
    person.press("Enter", " ", "ArrowDown", "ArrowDown", " ")
    person.answer("t", "intj")
    assert [tag == "INTJ" for tag in person.texts("#hits .tag")[:3]] == [True, False, True]
    person.page.select_option("#tag", "INTJ")
    expect(person.page.locator("#found")).to_have_text("2 lines")
    person.page.click("#hits a >> nth=0")
    expect(person.page.locator("#stage [aria-selected=true] .form")).to_have_text("Ferryman")


def test_a_stale_edit_from_a_second_tab_is_refused_visibly(person, session):
    person.open("sentences/6")
    session.change(session.call("sentence", number=6), "lemma", 0, "first")
    person.answer("l", "second")
    assert "another tab" in person.page.inner_text("#toast")
    assert person.texts("#stage .lemma")[0] == person.column(6, "lemma")[0] == "first"


def test_markup_stays_text(person):
    person.open(f"sentences/{MARKUP_AT}")
    person.answer("g", "<i>g")
    person.answer("e", "<i>t")
    assert person.texts("#stage .form") == MARKUP
    assert person.page.inner_text("#translation") == "<i>t"
    person.press("4")
    person.page.fill("#query", "<")
    expect(person.page.locator("#hits .key")).to_have_text(MARKUP[:3])
    assert person.page.locator("i, #stage b, #hits b").count() == 0


def test_right_to_left_text_and_input_methods(person):
    person.open(f"sentences/{ARABIC_AT}")
    places = [person.centre("#stage .form", at)[0] for at in range(3)]
    assert places == sorted(places, reverse=True)
    person.press("ArrowLeft")
    devtools = person.page.context.new_cdp_session(person.page)
    devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "م", "code": "KeyL"})
    composition = {"text": "hon", "selectionStart": 3, "selectionEnd": 3}
    devtools.send("Input.imeSetComposition", composition)
    person.press("Enter")  # this one is the input method's
    expect(person.page.locator("#prompt")).to_be_visible()
    devtools.send("Input.insertText", {"text": "本"})
    person.press("Enter")
    assert person.column(ARABIC_AT, "lemma")[1] == "本"
    person.session.change(person.session.call("sentence", number=ARABIC_AT), "respell", 2, "(")
    person.open(f"sentences/{ARABIC_AT}")
    expect(person.page.locator("#stage .form").last).to_have_css("direction", "rtl")


def test_an_80_word_sentence_in_a_narrow_window(person):
    person.page.set_viewport_size({"width": 400, "height": 800})
    person.open(f"sentences/{LONG_AT}")
    person.press("End")
    expect(person.page.locator("#stage .word").last).to_be_in_viewport()
    person.answer("h", "12")
    assert person.column(LONG_AT, "head")[79] == "12"
    for view in "13452":
        person.press("Escape", view)
        assert person.page.evaluate("document.documentElement.scrollWidth") <= 400
    edges = person.page.locator("#show-help").bounding_box()
    assert edges["x"] + edges["width"] <= 390


def test_a_pasted_text_is_added_and_trees_can_be_hidden(person):
    person.open("files")
    person.page.fill("#pasted", "The heron came back. It was spring.")
    person.page.click("#add-pasted")
    expect(person.page.locator("#arrivals")).to_contain_text("2 sentences, read as raw text")
    person.open("sentences/67")
    expect(person.page.locator("#stage .arc")).to_have_count(5, timeout=120_000)
    person.page.uncheck("#trees")
    expect(person.page.locator("#stage .arc")).to_have_count(0)
    person.press("Enter")
    assert person.column(67, "head") == ["_"] * 5


def test_a_lost_server_is_announced_and_nothing_is_shown_as_saved(person, session):
    person.open("sentences/7")
    session.stop()
    person.answer("l", "lost")
    assert "cannot reach bluejay" in person.page.inner_text("#alarm")
    assert person.page.inner_text("#saved") == "Not saved"
    assert "lost" not in person.page.inner_text("#stage")
