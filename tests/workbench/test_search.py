"""The Search view: its routes, and its page in a real browser. The tests supply the guesses."""

import io

import openpyxl
import pytest

from bluejay.data.morphemes import Morpheme, with_guess
from bluejay.workbench.shown import guessed_analysis
from tests.workbench.person import expect
from tests.workbench.tale import flex_with_morphemes

SENTENCES = [
    ("Kalota/ka-lota/3sg.nfut-go ñu/ñu/crab", "The crab went."),
    ("nilota/ni-lota/1sg.nfut-go nu/nu/moon", "I went to the moon."),
    ("tulota tamoon/tam-oon/dog-PL", "You go to the dogs."),
    ('"><i>/x/<i>g <b>x</b>', "<i>t"),
    ("هذا/هذا/this كتابي/كتاب-ي/book-1sg جديد/جديد/new", "This is my new book."),
    *((f"mira/mira/woman w{n}", "A woman.") for n in range(40)),
]


def conllu():
    for words, translation in SENTENCES:
        yield f"# text_en = {translation}\n"
        for at, (form, *lines) in enumerate((w.split("/") for w in words.split()), 1):
            form, lines = ("/".join([form, *lines]), []) if len(lines) == 1 else (form, lines)
            misc = "MSeg={}|MGloss={}".format(*lines) if lines else "_"
            yield "\t".join([str(at), form, *"_" * 7, misc]) + "\n"
        yield "\n"


def found(bench, *conditions, **boxes):
    return [
        line["word"]["form"] for line in bench.search(10, conditions=conditions, **boxes)["lines"]
    ]


@pytest.mark.parametrize(
    ("conditions", "status", "forms"),
    [
        ([["THE"]], None, ["The", "the", "The"]),
        ([["th-", "word"]], "unchecked sentence", ["The", "the"]),
        ([["-er", "word"]], None, ["river", "daughter", "river"]),
        ([["See", "lemma"]], None, ["saw"]),
        ([["VERB", "tag", "head"]], "guessed", ["the"]),
        ([["nmod"]], "checked", ["daughter"]),
        ([], "given tag", ["saw", "The", "river", "grew", "thin", "."]),
        ([], "doubtful tag", []),
    ],
)
def test_a_search_sees_edits_that_learning_has_not(bench, conditions, status, forms):
    bench.edit(3, "check")
    bench.edit(2, "relation", 1, "nmod:poss")
    bench.search(10)
    bench.edit(1, "tag", 3, "VERB")
    bench.edit(1, "lemma", 3, "see")
    assert found(bench, *conditions, status=status) == forms
    assert bench.search(1, conditions=conditions, status=status)["total"] == len(forms)


def test_hits_are_retagged_in_one_step(bench):
    hits = [(line["id"], line["index"]) for line in bench.uses("the", 10)["lines"]]
    bench.retag(hits, {"name": "DET"})
    assert found(bench, ["DET", "tag"], status="given tag") == ["The", "the", "The"]
    assert bench.undo()["description"] == "tagging 3 words as DET"
    assert found(bench, ["DET", "tag"]) == []


def test_the_least_sure_come_first_and_push_no_chosen_line_away(bench):
    bench.edit(1, "tag", 0, "DET")
    bench.guess(confidence=0.3)
    asked = {"conditions": [["the"]], "least_sure_first": True}
    for kept, places in ([], [(1, 4)]), ([(1, 0), (2, 0), (9, 9)], [(1, 4), (1, 0)]):
        lines = bench.search(1, kept, **asked)["lines"]
        assert [(line["number"], line["index"]) for line in lines] == places
    assert found(bench, ["the"], status="doubtful tag") == ["the", "The"]


@pytest.fixture
def person(start, visit):
    bench = start("".join(conllu()), "a.conllu")
    bench.guess()
    bench.guess_analyses({"tulota": ["tu-lota 2sg.nfut-go"]})
    person = visit(bench, "search")
    person.bench = bench
    return person


def look_for(person, term, row=0):
    person.page.locator("[name=term]").nth(row).fill(term)
    person.settle()
    return person.texts("#hits .target .spelled")


def ticks(person):
    return person.page.eval_on_selector_all(
        "#hits input", "boxes => boxes.flatMap((box, at) => box.checked ? [at] : [])"
    )


def test_from_a_gloss_to_a_paradigm_and_its_examples(person, tmp_path):
    page = person.page
    assert look_for(person, "NFUT") == ["Kalota", "nilota", "tulota"]
    assert person.texts("#found-on button") == ["Gloss 3"]
    assert page.inner_text("#found") == "3 lines: 2 checked, 1 guessed"
    assert person.texts("#hits .met")[:2] == ["ka-", "3sg.nfut-"]
    assert person.texts("#hits .target .guess") == ["tu", "lota", "2sg.nfut", "go"]
    assert person.texts("#hits .meaning")[0] == "The crab went."

    person.click("#paradigm")
    assert person.texts("#counts tbody th") == ["1sg.nfut", "2sg.nfut", "3sg.nfut"]
    assert person.texts("#counts td") == ["nilota1", "tulota+1", "kalota1"]
    sheet = person.download("#save-counts", tmp_path).read_bytes()
    assert list(openpyxl.load_workbook(io.BytesIO(sheet)).active.values)[::2] == [
        ("Grammatical glosses", "lota: words", "lota: checked", "lota: guessed"),
        ("2sg.nfut", "tulota (guessed)", 0, 1),
    ]
    person.click("#counts button >> nth=0")
    assert person.texts("#hits .target .spelled") == ["nilota"]
    person.click("#chosen-cell")
    person.click("#make-examples")
    expect(page.locator("#examples .example")).to_have_count(3)
    person.press("Escape")
    person.click("#hits input >> nth=1")
    person.press("e")
    expect(page.locator("#examples .example")).to_have_count(1)
    assert "moon" in page.inner_text("#examples .example")


def test_conditions_patterns_and_input_methods(person):
    page = person.page
    person.compose("nu")
    person.press("Enter")  # this one is the input method's
    expect(page.locator("#query")).to_be_focused()
    assert page.inner_text("#found") == "91 lines"
    page.fill("#query", "")
    person.compose("n~", "ñu")
    expect(page.locator("#hits .target .spelled")).to_have_text(["ñu"])
    person.click("#ignore-accents")
    assert person.texts("#hits .target .spelled") == ["ñu", "nu"]
    assert look_for(person, "-oon") == ["tamoon"]
    assert look_for(person, "moon") == ["nu"]
    person.click("#found-on button:has-text('Translation 1')")
    assert page.inner_text("#found") == "1 sentence"
    assert look_for(person, "went") == [] and page.inner_text("#found") == "2 sentences"

    page.select_option("[name=layer]", "any")
    look_for(person, "lota")
    person.click("#add-condition")
    page.select_option("[name=place] >> nth=1", "after")
    page.select_option("[name=negated] >> nth=1", "not")
    assert look_for(person, "crab", 1) == ["nilota", "tulota"]
    person.click("#pattern")
    assert look_for(person, "(lo") == []
    assert "no valid pattern" in page.inner_text("#search-problem")
    assert look_for(person, "^ni") == ["nilota"] and page.is_hidden("#search-problem")


def test_new_guesses_and_a_visit_keep_ticks_focus_and_scroll(person):
    page = person.page
    page.select_option("[name=layer]", "word")
    look_for(person, "mira")
    for line in 28, 30:
        person.click(f"#hits input >> nth={line}")
    place = person.centre("#hits input", 30)
    assert page.evaluate("scrollY") > 1000
    with person.bench.workbench.lock:
        person.bench.guess("VERB")
        person.bench.edit(6, "respell", 0, "mera")  # the first line goes
    person.look_again()
    expect(page.locator("#hits .tag")).to_have_text(["VERB"] * 39)

    def is_as_it_was():
        expect(page.locator("#hits input").nth(29)).to_be_focused()
        return ticks(person) == [27, 29] and person.centre("#hits input", 29) == pytest.approx(
            place, abs=1
        )

    assert is_as_it_was()
    person.press("s")
    expect(page.locator("#stage .form")).to_have_text(["mira", "w30"])
    person.answer("t", "adj")
    page.go_back()
    expect(page.locator("#hits .tag").nth(29)).to_have_text("ADJ")
    person.settle()
    assert is_as_it_was()

    person.answer("t", "intj")
    assert [at for at, tag in enumerate(person.texts("#hits .tag")) if tag == "INTJ"] == [27, 29]
    person.press("g")
    assert page.url.endswith("#gloss/36/1")
    person.click("nav a[href='#search']")
    expect(page.locator("#query")).to_be_focused()


def test_word_order_is_counted_only_with_trees(person):
    page = person.page
    person.click("#word-order")
    assert person.texts("#counts thead th")[1:] == ["after", "root"]
    assert person.texts("#counts td") == ["+46", "", "", "+45"]
    person.click("#add-condition")
    page.select_option("[name=place] >> nth=1", "head")
    assert look_for(person, "Kalota", 1) == ["ñu"]
    person.click("#trees")
    expect(page.locator(".condition")).to_have_count(1)
    assert look_for(person, "dep") == []
    look_for(person, "ñu")
    said = page.inner_text("#search-view") + "".join(person.texts("#search-view option"))
    assert not any(word in said for word in ("Relation", "its head", "Its head", "order", "dep"))


def test_markup_stays_text_and_lines_run_in_their_direction(person):
    assert look_for(person, "-<-") == ['"><i>', "<b>x</b>"]
    person.page.select_option("#count-rows", "word.glosses")
    expect(person.page.locator("#counts tbody th")).to_have_text(["<i>g", "none"])
    assert person.page.locator("#search-view :is(i, b)").count() == 0
    assert look_for(person, "book") == ["كتابي"]
    places = [person.centre("#hits .spelled", at)[0] for at in range(3)]
    assert places == sorted(places, reverse=True)


def test_guesses_hide_no_line_that_a_person_gave(start):
    rows = ["kalota\t" + "_\t" * 7 + misc for misc in ("Gloss=went", "MSeg=ka-lota")]
    bench = start(f"1\t{rows[0]}\n2\t{rows[1]}\n\n", "story.conllu")
    shown = bench.sentence(1)
    guess = guessed_analysis(
        with_guess((), (Morpheme("ka", "PST"), Morpheme("lota", "go", boundary="-"))), "_", {}
    )
    seen = [own | {"analysis": guess} for own in shown["guesses"]]
    bench.change(shown["id"], seen, "translation", value="They went.")
    assert bench.column(1, "guessed") == [["morphemeGlosses", "morphemes"], ["morphemeGlosses"]]
    for term, count in ("went", (1, 0, 0)), ("PST", (0, 2, 0)):
        assert (*bench.search(9, conditions=[[term, "gloss"]])["count"].values(),) == count


def test_a_paradigm_is_by_headword_where_most_words_have_one(start):
    bench = start(flex_with_morphemes(), "tale.flextext")
    assert bench.search_layers(trees=False)["paradigm"] == ("grammar", "lemma")
    bench.upload("".join(conllu()).encode(), "story.conllu")
    assert bench.search_layers(trees=False)["paradigm"] == ("grammar", "stem")
