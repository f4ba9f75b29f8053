"""From a FLEx text to glossed examples in a paper, in each browser, with real learning.

Firefox's driver can neither touch nor compose, so there a script dispatches those events.
"""

import signal
from contextlib import ExitStack
from html import escape

import docx
import pytest

import bluejay
from benchmarks.workbench_client import Session
from bluejay.data.morphemes import plain_line
from tests.workbench.person import at_the_page, expect

STEMS = {"lota": "sleep", "sanu": "swim", "peku": "eat", "dako": "go"}
PERSONS = {"ni": "1SG", "su": "2SG", "mbe": "3PL"}
NEW = {"lotambe": "They sleep", "ŋɔrani": "I sing", "dakosu": "You go", "wele": "Far & wide, 100%"}
"""The words that are left to gloss, each in a sentence of its own."""
CURRENT = "#gloss-sentences .current"
COMPOSE = """([text, isFinished]) => {
  const box = document.activeElement;
  const send = (Kind, type, more) => box.dispatchEvent(new Kind(type, { bubbles: true, ...more }));
  if (!box.value) send(CompositionEvent, "compositionstart");
  box.value = text;
  send(CompositionEvent, isFinished ? "compositionend" : "compositionupdate", { data: text });
  send(InputEvent, "input", { inputType: "insertCompositionText", isComposing: !isFinished });
}"""


def flex_text():
    def item(kind, value):
        return f'<item type="{kind}" lang="{"qaa" if kind == "txt" else "en"}">{value}</item>'

    def word(*morphemes):
        morphs = "".join(
            f'<morph type="{"suffix" if at else "stem"}">'
            f"{item('txt', '-' * at + form)}{item('gls', gloss)}</morph>"
            for at, (form, gloss) in enumerate(morphemes)
        )
        form = item("txt", "".join(form for form, _ in morphemes))
        return f"<word>{form}<morphemes>{morphs}</morphemes></word>"

    sentences = [(f"<word>{item('txt', form)}</word>", said) for form, said in NEW.items()]
    sentences += [
        (word(stem, person), f"One may {stem[1]}")
        for stem in STEMS.items()
        for person in PERSONS.items()
        if stem[0] + person[0] not in NEW
    ]
    phrases = "".join(
        f'<phrase speaker="Ana">{item("segnum", number)}<words>{word(("ra", "now"))}{verb}'
        f"<word>{item('punct', '.')}</word></words>{item('gls', escape(said))}</phrase>"
        for number, (verb, said) in enumerate(sentences, 1)
    )
    return (
        f"<document><interlinear-text>{item('title', 'Evening')}<paragraphs><paragraph><phrases>"
        f"{phrases}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )


def is_firefox(person):
    return person.page.context.browser.browser_type.name == "firefox"


def compose(person, unfinished, finished=None):
    if is_firefox(person):
        person.page.evaluate(COMPOSE, [finished or unfinished, bool(finished)])
    else:
        person.compose(unfinished, finished)


def tap(person, selector):
    if is_firefox(person):
        for event in "pointerdown", "pointerup", "click":
            person.page.dispatch_event(selector, event, {"pointerType": "touch"})
    else:
        person.page.tap(selector)
    person.settle()


def download(person, downloads, name):
    """Firefox's driver tells of no download that a script starts, so the file is waited for."""
    if not is_firefox(person):
        return person.download("#examples-download", downloads)
    (downloads / name).unlink(missing_ok=True)  # the other browser's
    person.click("#examples-download")
    for _ in range(300):
        if (downloads / name).exists() and (downloads / name).stat().st_size:
            break
        person.page.wait_for_timeout(100)
    return downloads / name


def shown(person, word=CURRENT):
    """A word's morphemes and its glosses."""
    lines = (person.texts(f"{word} [data-line={line}]") for line in ("form", "gloss"))
    return tuple(map("".join, lines))


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_from_a_flex_text_to_examples(browser, downloads, tmp_path):
    (tmp_path / "evening.flextext").write_text(flex_text(), encoding="utf-8")
    with ExitStack() as stack:

        def annotate(file):
            return stack.enter_context(Session("annotate", file, "--threads", 1, folder=tmp_path))

        session = annotate("evening.flextext")
        person = stack.enter_context(at_the_page(browser, session))
        page = person.page

        # A word that was never seen is guessed from its parts, and one key accepts it.
        person.open("")
        person.await_guesses()
        expect(page.locator(f"{CURRENT} [data-line=gloss] .guess")).to_have_text(["sleep", "3PL"])
        assert shown(person) == ("lota-mbe", "sleep-3PL")
        person.read()
        person.press("Enter")

        # The Enter that belongs to an input method is not the page's.
        expect(page.locator("#gloss-word")).to_have_text("ŋɔrani")
        compose(person, "ngo")
        page.dispatch_event("#gloss-box", "keydown", {"key": "Enter", "isComposing": True})
        person.settle()
        assert page.input_value("#gloss-box") == "ngo"
        compose(person, "ŋo", "ŋɔ")
        page.keyboard.type("ra-ni")
        person.press("Enter")
        page.keyboard.type("sing")
        person.read()
        person.press("Enter")
        expect(page.locator("#gloss-word")).to_have_text("dakosu")

        # A second tab, on a touch screen, shows that work. Each tab sees what the other does.
        narrow = {"width": 500, "height": 800}
        other = stack.enter_context(at_the_page(browser, session, has_touch=True, viewport=narrow))
        other.open("gloss/2/2")
        other.await_guesses()
        assert shown(other) == ("ŋɔra-ni", "sing-1SG")
        assert not other.texts(f"{CURRENT} [data-line=gloss] .guess")
        tap(other, "[data-number='3'] [data-word='1'] .igt-written")
        assert shown(other) == ("dako-su", "go-2SG")
        other.read()
        tap(other, "#gloss-accept")
        page.bring_to_front()
        third = page.locator("[data-number='3'] [data-word='1'] [data-line=gloss]")
        expect(third.locator(".guess")).to_have_count(0)
        expect(third).to_have_text(["go", "-2SG"])

        # What is typed while the server is dead stays in sight. The work goes on in a new tab.
        person.click("[data-number='4'] [data-word='1'] .igt-written")
        page.keyboard.type("wele")
        person.press("Enter")
        session.stop(signal.SIGKILL)
        page.keyboard.type("far_away")
        person.press("Enter")
        expect(page.locator("#alarm")).to_contain_text("cannot reach bluejay")
        assert page.input_value("#gloss-box") == "far_away"
        person = stack.enter_context(at_the_page(browser, annotate("evening.bluejay")))
        page = person.page
        person.open("gloss/4/2")
        person.await_guesses()
        page.keyboard.type("wele")
        person.press("Enter")
        page.keyboard.type("far_away")
        person.press("Enter")
        expect(page.locator("#saved")).to_contain_text("Saved")

        # The hits of a search become examples.
        person.click("nav a[href='#search']")
        page.fill("#query", "3PL")
        expect(page.locator("#found")).to_contain_text("4 lines")
        person.click("#make-examples")
        expect(page.locator("#examples-title")).to_have_text("4 examples")
        document = docx.Document(download(person, downloads, "evening-examples.docx"))
        assert [[row.cells[2].text for row in table.rows] for table in document.tables] == [
            [f"{stem}-mbe.", f"{gloss}-3pl"] for stem, gloss in STEMS.items()
        ]
        person.press("Escape")
        page.fill("#query", "ra")
        expect(page.locator("#found")).to_contain_text("14 lines")
        person.click("#make-examples")
        page.check("#examples [value=gb4e]")
        expect(page.locator("#examples-download")).to_have_text("Download .tex")
        latex = download(person, downloads, "evening-examples.tex").read_text("utf-8")

    assert "\\guess" not in latex
    for line in (
        r"\gll \textbf{ra} ŋɔra-ni.\\",
        r"\textbf{now} sing-\textsc{1sg}\\",
        r"\textbf{now} far\_away\\",
        r"\glt ‘Far \& wide, 100\%’ (Evening, 4, Ana)",
    ):
        assert line in latex
    saved = bluejay.read(tmp_path / "evening.bluejay").morphemes.tolist()[1:12:3]
    assert list(map(plain_line, saved)) == ["sleep-3PL", "sing-1SG", "go-2SG", "far_away"]
