"""The report as a reader sees it in Chromium."""

from types import SimpleNamespace

import pytest

SENTENCES = [
    ["ka DET 0.99 2", "mira NOUN 0.90 3", "tolu VERB 0.80 0"],
    ["ka DET 0.99 2", "Míra NOUN 0.70 3", "mira VERB 0.20 0"],
    ["ni DET 0.95 2", "mirani NOUN 0.60 3", "tolu VERB 0.90 0"],
]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2


def test_each_tag_lists_its_words_and_opens_their_concordance(report, visit):
    page = visit(report(SENTENCES))
    assert texts(page, "#sizes dd") == ["9", "3", "6", "3", "100%"]
    assert texts(page, "#tags .word[data-tag=VERB]") == ["tolu", "mira"]
    page.click("#tags button[data-tag=VERB]:not(.word)")
    assert texts(page, ".line .key") == ["tolu", "mira", "tolu"]
    page.click("#tags .word[data-tag=VERB][data-word=mira]")
    assert texts(page, ".line > *") == ["ka Míra", "mira", "", "VERB", "20%"]
    page.click(".line")
    assert texts(page, "#lines .gloss .tag") == ["DET", "NOUN", "VERB"]
    page.click(".line")
    assert not texts(page, "#lines .gloss")


def test_search_puts_whole_words_first_and_overlooks_case_and_accents(report, visit):
    page = visit(report(SENTENCES))
    page.fill("#query", "MIRA")
    assert texts(page, ".line .key") == ["mira", "mira", "Míra", "mirani"]
    page.check("#doubt")
    assert texts(page, ".line small") == ["20%", "60%", "70%", "90%"]
    page.select_option("#tag", label="NOUN")
    page.check("#whole")
    assert texts(page, ".line small") == ["90%"]
    page.fill("#query", ".*")
    assert texts(page, "#status") == ["No lines."]


def test_long_lists_come_a_part_at_a_time(report, visit):
    page = visit(report([[f"w{n} NOUN 0.5 0"] for n in range(70)]))
    for button, item, before, after in [
        ("#more-lines", ".line", 50, 70),
        ("#matches .more", "#matches .pair", 20, 70),
        ("#more-trees", "#forest svg", 5, 10),
    ]:
        assert page.locator(item).count() == before
        page.click(button)
        assert page.locator(item).count() == after


def test_least_sure_words_come_first(report, visit):
    page = visit(report(SENTENCES))
    assert texts(page, "#unsure .word") == ["mira", "mirani", "Míra", "tolu", "ni", "ka"]
    assert texts(page, "#unsure tr:nth-child(2) .number") == ["2", "55%"]


def test_tags_follow_each_other_only_within_a_sentence(report, visit):
    page = visit(report(SENTENCES))
    cells = page.locator("#transitions td[title]").evaluate_all("all => all.map(c => c.title)")
    assert cells == ["DET followed by NOUN: 3", "NOUN followed by VERB: 3"]


@pytest.mark.parametrize(
    ("words", "direction"), [(["ka", "mira", "tolu"], 1), (["هذا", "كتاب", "جديد"], -1)]
)
def test_trees_and_concordances_run_in_the_direction_of_the_script(report, visit, words, direction):
    sentence = [f"{word} NOUN 0.5 {head}" for word, head in zip(words, [3, 0, 2], strict=True)]
    page = visit(report([sentence]))
    places = [centre(word) for word in page.locator("#forest .word").all()]
    assert places == sorted(places)[::direction]
    for word, head in [(0, 2), (2, 1)]:
        arrow = page.locator(f"#forest [data-word-at='{word}']")
        assert centre(arrow.locator(".tip")) == pytest.approx(places[word], abs=2)
        middle = (places[word] + places[head]) / 2
        assert centre(arrow.locator(".arc")) == pytest.approx(middle, abs=8)
    page.fill("#query", words[1])
    parts = [centre(page.locator(f".line {part}")) for part in (".before *", ".key", ".after *")]
    assert parts == sorted(parts)[::direction]


def test_markup_in_words_tags_and_names_stays_text(report, visit):
    words = ["<b>x</b>", "</script><i>", "<!--", '"><i>', "&amp;", "{{7*7}}", "__proto__", "'"]
    page = visit(report([[f"{word} <u>\"' 0.5 {n}" for n, word in enumerate(words)]], name="<i>"))
    for selector in "#tags .word", "#forest .word", ".line .key":
        assert texts(page, selector) == words
    assert texts(page, "#forest text")[0] == "<<u>\"'>"
    assert texts(page, "h1") == ["<i>"]
    for at, word in enumerate(words):
        page.locator("#tags .word").nth(at).click()
        assert texts(page, ".line .key") == [word]
    assert page.locator("b, i, u").count() == 0


def test_gold_sentences_are_found_in_any_order(report, visit):
    gold = [["ni DET _ 3", "mirani VERB _ 3", "tolu _ _ 0"], ["zu X"], SENTENCES[0]]
    page = visit(report(SENTENCES, gold=gold))
    summary = " ".join(page.inner_text("#gold p").split())
    assert summary.startswith("2 of the 3 sentences")
    assert "80.0% of 5 tags are right. 83.3% of 6 heads are right" in summary
    assert page.inner_text("#gold td[title='VERB tagged as NOUN: 1']") == "50"
    assert page.locator("#gold .agrees").count() == 3


def test_the_curve_rises_with_the_objective(report, visit):
    model = SimpleNamespace(tags=(), curves={"The model": [-9.0, -5.0, float("nan"), -1.0]})
    page = visit(report(SENTENCES, model))
    assert page.get_attribute("#training polyline", "points") == "0.0,170.0 186.7,85.0 560.0,0.0"


def test_what_does_not_apply_is_left_out_and_a_phone_needs_no_sideways_scrolling(report, visit):
    page = visit(report([["w" * 500 + " NOUN", "ka DET"]]))
    assert texts(page, "nav a") == ["Tags", "Least sure words", "Tag to tag"]
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400
