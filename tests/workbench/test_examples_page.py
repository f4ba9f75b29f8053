"""The dialog that makes examples, and its routes."""

import openpyxl
import pytest

from bluejay.errors import UsageError
from bluejay.workbench.workbench import Stale
from tests.workbench.person import expect

TEXT = "kalota <b>x</b> kalota\nאב גד\n"


@pytest.fixture
def bench(start):
    bench = start(TEXT, "story.tok")
    bench.guess_analyses({"kalota": ["ka-lota PST-sleep"], "אב": ["א-ב go-PL"]})
    return bench


def ids(bench):
    return bench.workbench.outline.ids.tolist()


def offer(person, chosen):
    script = "async (own) => (await import('./workbench/assets/examples.js')).offerExamples(own)"
    person.page.evaluate(script, chosen)


def test_hits_of_one_sentence_make_one_example_in_the_order_of_choosing(bench):
    first, second = ids(bench)
    chosen = [{"id": second, "words": []}, *({"id": first, "words": [at]} for at in (0, 2))]
    rows = bench.example_preview(chosen, "csv", ["glosses", "reference"])["rows"]
    assert [(row[0], row[1], *row[4:]) for row in rows[1:]] == [
        (1, "story.tok", "morphemes", "אב", "גד", ""),
        (1, "story.tok", "glosses", "go-PL", "", ""),
        (1, "story.tok", "guessed glosses", "go-PL", "", ""),
        (2, "story.tok", "morphemes", "kalota", "<b>x</b>", "kalota"),
        (2, "story.tok", "glosses", "PST-sleep", "", "PST-sleep"),
        (2, "story.tok", "guessed glosses", "PST-sleep", "", "PST-sleep"),
        (2, "story.tok", "hits", "kalota", "", "kalota"),
    ]


def test_a_changed_sentence_and_too_many_are_refused(bench):
    chosen = [{"id": ids(bench)[0], "words": []}]
    bench.edit(1, "translation", value="Asleep")
    with pytest.raises(Stale, match="choose it again"):
        bench.example_file(chosen, "docx", [])
    with pytest.raises(UsageError, match="at most 2,000"):
        bench.example_file([{"id": id, "words": []} for id in range(2001)], "docx", [])


def test_the_dialog_previews_copies_downloads_and_remembers(bench, visit, tmp_path):
    person = visit(bench, "search", permissions=["clipboard-read", "clipboard-write"])
    page = person.page
    offer(person, [{"id": id, "words": [0]} for id in ids(bench)])
    assert page.inner_text("#examples-title") == "2 examples"
    first = ".example:first-child .columns > div:first-child"
    assert person.texts(f"{first} > div") == ["ka-lota", "PST-sleep"]
    assert person.texts(f"{first} .is-label.is-guess.is-hit") == ["PST"]
    assert "<b>x</b>" in page.inner_text("#examples-preview")
    assert page.get_attribute(".example:nth-child(2)", "dir") == "rtl"
    assert "Guesses are underlined" in page.inner_text("#examples-note")

    page.check("#examples [value=expex]")
    person.click("#examples-copy")
    expect(page.locator("#examples-note")).to_contain_text("Copied 2 examples")
    assert r"\gla \textbf{\guess{ka-lota}}" in page.evaluate("navigator.clipboard.readText()")

    page.uncheck("#examples [value=morphemes]")
    page.check("#examples [value=xlsx]")
    expect(page.locator("#examples-download")).to_have_text("Download .xlsx")
    path = person.download("#examples-download", tmp_path)
    assert path.name == "story-examples.xlsx"
    assert openpyxl.load_workbook(path).active["F2"].value == "kalota"

    person.open("search")
    offer(person, [{"id": 10**6, "words": []}])
    ticked = page.eval_on_selector_all("#examples :checked", "(all) => all.map((b) => b.value)")
    assert ticked == ["xlsx", "text", "glosses", "translation", "reference"]
    assert "choose it again" in page.inner_text("#examples-note")
    assert page.is_disabled("#examples-download")
