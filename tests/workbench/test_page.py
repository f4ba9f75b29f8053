"""The workbench as a person uses it, in Chromium, with real learning."""

import shutil
import signal
from pathlib import Path

import pytest

import bluejay
from benchmarks.workbench_client import Session
from tests.workbench.bench import validate
from tests.workbench.person import at_the_page, expect

STORY = Path(__file__).parents[2] / "examples/walkthrough/story.txt"
ARGUMENTS = ("annotate", "story.txt", "--threads", 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    shutil.copy(STORY, folder := tmp_path_factory.mktemp("job"))
    return folder


@pytest.fixture(scope="module")
def session(folder):
    with Session(*ARGUMENTS, folder=folder) as session:
        session.wait()
        yield session


@pytest.fixture
def person(browser, session):
    with at_the_page(browser, session) as person:
        yield person


def test_from_raw_text_to_a_valid_treebank_by_keyboard(person, tmp_path):
    page = person.page
    person.open("")
    word = page.inner_text("#word-form")
    assert {key.lower() for key in person.texts("#word-lines .key")} == {word.lower()}
    person.answer("t", "my tag")
    page.keyboard.type("part")
    person.press("Enter")
    assert person.texts("#word-list .tag")[0] == "my tag" != page.inner_text("#word-form")
    person.press("Control+z")
    person.await_guesses()
    person.press("d")
    person.await_guesses()
    person.press("Enter")
    assert person.texts("#word-list .tag:not(.guessed)")[0] == "ADV"
    assert page.inner_text("#words-tagged") == "Tagged (2)"

    person.await_guesses()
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
    checked = person.download("#export-checked", tmp_path)
    validate(checked, level=3)
    line = "2\tneeded\tneed\tVERB\t_\tTense=Past|VerbForm=Fin\t0\troot\t_\t_"
    assert line in checked.read_text(encoding="utf-8").splitlines()
    model = person.download("#export-model", tmp_path)
    assert bluejay.parse([["Nobody", "needed", "it"]], model=model).corpus.heads.min() == 0
    validate(person.download("#export-all", tmp_path))
    assert "ADV" in bluejay.read_lexicon(person.download("#export-lexicon", tmp_path)).lookup(word)


def test_a_pasted_text_is_added_and_trees_can_be_hidden(person):
    person.open("files")
    person.page.fill("#pasted", "The heron came back. It was spring.")
    person.page.dblclick("#add-pasted", delay=80)
    expect(person.page.locator("#arrivals")).to_contain_text("2 sentences, read as raw text")
    person.settle()
    assert person.session.call("status")["sentences"] == 65
    person.open("sentences/64")
    expect(person.page.locator("#stage .arc")).to_have_count(5, timeout=120_000)
    person.page.uncheck("#trees")
    expect(person.page.locator("#stage .arc")).to_have_count(0)
    person.await_guesses()
    person.press("Enter")
    assert person.column(64, "head") == ["_"] * 5


def test_a_page_outlives_its_server_with_what_was_being_typed(browser, person, session, folder):
    page = person.page
    person.open("sentences/7")
    person.answer("g", "kept")
    session.stop(signal.SIGKILL)
    person.answer("l", "typed")
    assert "go on in the new tab" in page.inner_text("#alarm")
    assert page.inner_text("#saved") == "Not saved" and "typed" not in page.inner_text("#stage")
    expect(page.locator("#prompt-input")).to_have_value("typed")
    with Session(*ARGUMENTS, folder=folder) as again, at_the_page(browser, again) as person:
        person.open("sentences/7")
        assert person.column(7, "gloss")[0] == "kept"
        person.press("Control+z")
        assert person.column(7, "gloss")[0] != "kept"
        expect(page.locator("#prompt-input")).to_have_value("typed")
