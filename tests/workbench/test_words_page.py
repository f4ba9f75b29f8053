"""The Words view in a browser, and the tag names that it gives."""

import pytest

from bluejay import read_lexicon
from bluejay.pipeline.editing.sentence import packed
from bluejay.workbench.draft import Draft
from tests.workbench.person import expect


def guess_name(bench, name, upos):
    bench.guess(upos)
    workbench = bench.workbench
    sentences = list(workbench.sentences(workbench.outline.ids.tolist()).values())
    for word in (word for sentence in sentences for word in sentence.words):
        word.guess("xpos", name)
    workbench.take_draft(Draft.of(workbench.outline.ids, packed(sentences), workbench.lexicon))


def test_accept_offers_the_newest_guess_and_never_one_that_was_not_seen(visit, bench):
    person = visit(bench, "words")
    page, order = person.page, person.texts("#word-list .form")
    person.press("ArrowDown")
    # Enter is pressed in the very moment in which the button changes.
    page.evaluate("""() => new MutationObserver((_, observer) => {
      observer.disconnect();
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    }).observe(document.getElementById("word-accept"), { childList: true })""")
    bench.guess("VERB", 0.7)
    person.look_again()
    expect(page.locator("#toast")).to_contain_text("That changed just now")
    assert "Accept VERB" in page.inner_text("#word-accept") and not bench.status()["taggedWords"]
    assert set(person.texts("#word-list .tag, #word-lines .tag")) == {"VERB"}
    assert person.texts("#word-list .form")[: len(order)] == order
    person.settle()
    person.press("Enter")
    assert [(word["form"], word["tag"]) for word in bench.words(True, 9)] == [(order[1], "VERB")]

    # Another tab's tag shows, and leaves the person at their word.
    bench.tag_word(order[0], {"name": "DET"})
    person.look_again()
    expect(page.locator("#word-list .tag").first).to_have_text("DET")
    assert page.inner_text("#word-form") == order[2]
    person.press("Control+z")
    assert page.inner_text("#word-form") == order[0]


@pytest.fixture
def listed(start, tmp_path):
    (path := tmp_path / "words.csv").write_text("word,tag\nsaw,zq\nthin,zr\n", encoding="utf-8")
    return start(lexicon=read_lexicon(path))


def test_a_lexicons_name_with_no_upos_is_shown_and_kept(visit, listed):
    guess_name(listed, "zq", "VERB")
    person = visit(listed, "sentences/3")
    assert person.texts("#stage .word .tag, #stage .kind")[:2] == ["zq", "VERB"]
    person.press("2")
    assert "Accept zq, a kind of VERB" in person.page.inner_text("#word-accept")
    assert person.page.inner_text("#word-form").lower() == "the"
    person.press("Enter")
    assert (listed.column(3, "upos")[0], listed.column(3, "xpos")[0]) == ("VERB", "zq")
    assert person.page.inner_text("#word-form") == "river"
    person.click("#palette >> text=zr")
    person.page.keyboard.type("adv")
    person.press("Enter")
    assert (listed.column(3, "upos")[1], listed.column(3, "xpos")[1]) == ("ADV", "zr")
