"""Likely meanings in the workbench: shown as guesses, offered as glosses, and exported."""

import pytest
from openpyxl import load_workbook

from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.draft import Draft
from tests.translated import MEANINGS, translated
from tests.workbench.person import expect


@pytest.fixture
def learned(start):
    bench = start(translated(), "tale.conllu")
    bench.learn()
    return bench


def test_meanings_are_shown_chosen_and_exported(learned, visit, tmp_path):
    person = visit(learned, "words")
    page, forms = person.page, person.texts("#word-list .form")
    assert person.texts("#word-list small bdi") == [MEANINGS.get(form, "") for form in forms]
    shown = f"Guessed from the translations: {MEANINGS[forms[0]]} "
    expect(page.locator("#word-meanings")).to_contain_text(shown)

    person.open("sentences/1")
    first = learned.column(1, "form")[0]
    expect(page.locator("#likely-meanings bdi").first).to_have_text(MEANINGS[first])
    assert "gloss" in learned.sentence(1)["words"][0]["guessed"]
    person.press("g")
    page.fill("#prompt-input", "")
    expect(page.locator("#choice-1")).to_have_text(f"{MEANINGS[first]}likely meaning")
    person.press("ArrowDown", "Enter")
    word = learned.sentence(1)["words"][0]
    assert word["gloss"] == MEANINGS[first] and "gloss" not in word["guessed"]

    person.open("files")
    rows = [*load_workbook(person.download("#export-glossary", tmp_path)).active.values][1:]
    assert {row[0]: row[4] for row in rows} == MEANINGS and not any(row[1] for row in rows)


def test_meanings_are_kept_for_the_next_start_and_offered_for_a_stem(learned):
    whole = learned.workbench.latest.whole
    assert Draft.from_bytes(whole.to_bytes()).meanings == whole.meanings
    sentence = learned.gloss_page(1)["sentences"][0]
    word = sentence["words"][0]

    def ask(analysis, line, text=""):
        return learned.gloss_offers(sentence["id"], 0, analysis, line, text=text)

    blank = ask(ask(word["analysis"], "form", word["form"])["analysis"], "gloss", "?")["analysis"]
    for line in "gloss", "word":
        offer = ask(ask(blank, "word", "?")["analysis"], line)["offers"][0]
        cell = offer["analysis"] if line == "word" else offer["analysis"]["morphemes"][0]
        assert (offer["source"], cell["gloss"]) == ("likely meaning", MEANINGS[word["form"]])


def test_a_project_with_no_translation_has_no_glossary(bench):
    with pytest.raises(Refusal, match="There is no glossary: no sentence has a translation"):
        bench.export("glossary-lift")
