"""The routes of the Gloss view."""

import pytest

from bluejay.io.examples import USUAL_LINES
from bluejay.io.lexicons import lexicon_of
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench import tally
from bluejay.workbench.workbench import Stale
from tests.workbench.tale import flex_with_morphemes, own

SEEN = ["form", "gloss", "tag", "headword"]


@pytest.fixture
def tale(start):
    return start(flex_with_morphemes(), "tale.flextext")


class Word:
    """One word, as the page works on it."""

    def __init__(self, bench, number, index):
        sentences = bench.gloss_page(number)["sentences"]
        sentence = next(s for s in sentences if s["number"] == number)
        self.bench, self.id, self.index = bench, sentence["id"], index
        self.data = sentence["words"][index]
        self.analysis = self.data["analysis"]

    def type(self, line, text, at=0):
        self.analysis = self._ask(line, text, at)["analysis"]
        return self

    def offers(self, line, text="", at=0):
        return self._ask(line, text, at)["offers"]

    def _ask(self, line, text, at):
        return self.bench.gloss_offers(self.id, self.index, self.analysis, line, at, text)

    def save(self, accepted=SEEN):
        return self.bench.gloss_save(self.id, [(self.index, self.analysis)], accepted)

    def cells(self, *names):
        return [tuple(m[name] for name in names) for m in self.analysis["morphemes"]]


def lines(offers):
    analyses = (offer["analysis"] for offer in offers)
    return [
        f"{a['breaks']} {'-'.join(m['gloss'] or '?' for m in a['morphemes'])}" for a in analyses
    ]


def test_an_earlier_analysis_is_shown_as_a_guess_with_no_learning(tale):
    word = Word(tale, 5, 0)
    assert word.cells("form", "gloss", "headword") == [("ka", "PST", ""), ("lota", "go", "lotan")]
    assert word.cells("guessed")[0] == (["form", "gloss"],)
    assert word.cells("typeset") == [([("PST", True)],), ([("go", False)],)]
    assert (word.data["isWaiting"], word.data["uses"], word.data["own"]) == (True, 3, "")
    tale.guess_analyses({"Kalota": ["kal-ota fish-PL"]})
    assert Word(tale, 5, 0).analysis["breaks"] == "ka-lota"
    assert lines(Word(tale, 5, 0).offers("form")) == ["kal-ota fish-PL", "kalota ?"]


@pytest.mark.parametrize(
    ("typed", "breaks", "glosses"),
    [
        ("ka-sanu", "ka-sanu", ["PST", ""]),
        ("ka- sanu =mira", "ka-sanu=mira", ["PST", "", "woman"]),
        ("ka-lota-Ø", "ka-lota-Ø", ["PST", "go", ""]),
        ("k<as>anu", "k<as>anu", [""]),
        ("sa~sanu", "sa~sanu", ["", ""]),
    ],
)
def test_typed_breaks_get_their_known_glosses(tale, typed, breaks, glosses):
    word = Word(tale, 4, 1).type("form", typed)
    assert (word.analysis["breaks"], word.cells("gloss")) == (breaks, [(g,) for g in glosses])
    word.save(accepted=[])
    assert own(tale, 4)[1] == breaks


def test_a_morpheme_offers_its_glosses_commonest_first_with_their_entries(start, tmp_path):
    (words := tmp_path / "words.csv").write_text("word,pos,gloss\nlota,NOUN,path\n", "utf-8")
    sentences = {"ka-lota:PST-go:v lota:walk:vi lota:walk:vi mulota": "He will wander."}
    bench = start(flex_with_morphemes(sentences), "tale.flextext", lexicon=lexicon_of(words))
    word = Word(bench, 1, 3).type("form", "mu-lota")
    assert word.cells("gloss", "tag", "guessed")[1] == ("walk", "vi", ["gloss", "headword", "tag"])
    offers = word.offers("gloss", at=1)
    assert [(o["source"], o["uses"]) for o in offers] == [("yours", 1), ("lexicon", 0)]
    assert lines(offers) == ["mu-lota ?-go", "mu-lota ?-path"]
    assert lines(word.offers("gloss", "w", at=1))[:2] == ["mu-lota ?-walk", "mu-lota ?-will"]
    word.analysis = offers[0]["analysis"]
    word.save(accepted=[])
    saved = Word(bench, 1, 3).cells("gloss", "tag", "headword", "homograph", "guessed")
    assert saved[1] == ("go", "v", "lotan", "2", [])


def test_an_affix_is_completed_by_the_rest_of_the_word(tale):
    assert lines(Word(tale, 4, 1).offers("form", "ka-")) == ["ka-sanu PST-?"]
    assert lines(Word(tale, 4, 0).offers("form", "-ŋa")) == ["zuri-ŋa ?-?"]


@pytest.mark.parametrize(
    ("line", "text", "at", "stem"),
    [
        ("gloss", "walk", 1, ("lota", "walk", "v", "lotan", "2", "stem")),
        ("gloss", "PFV-walk", 0, ("lota", "walk", "v", "lotan", "2", "stem")),
        ("tag", "vi", 1, ("lota", "go", "vi", "lotan", "2", "stem")),
        ("word", "went", 0, ("lota", "go", "v", "lotan", "2", "stem")),
        ("form", "k-a-lota", 0, ("lota", "go", "v", "lotan", "2", "stem")),
        ("form", "ka-lot", 0, ("lot", "go", "v", "lotan", "2", "stem")),
    ],
)
def test_changing_one_cell_keeps_the_others(tale, line, text, at, stem):
    Word(tale, 1, 1).type(line, text, at).save(accepted=[])
    word = Word(tale, 1, 1)
    assert word.cells("form", "gloss", "tag", "headword", "homograph", "kind")[-1] == stem
    assert word.cells("guessed")[-1] == ([],)


def test_what_was_shown_is_saved_and_only_on_its_lines(tale):
    tale.guess()
    tale.guess_analyses({"sobati": ["soba-ti river-LOC riverward"]})
    word = Word(tale, 3, 2)
    tale.guess_analyses({"sobati": ["so-bati a-b c"]})
    answer = word.save(accepted=["form", "gloss"])
    assert own(tale, 3) == ["", "", "soba-ti river-LOC", ""]
    assert "upos" in Word(tale, 3, 2).data["labels"]["guessed"]
    assert not tale.sentence(3)["checked"]
    assert answer["progress"] == {"words": 17, "doneWords": 4, "sentences": 6, "doneSentences": 1}
    with pytest.raises(Stale):
        word.save()


def test_all_uses_in_one_step_which_spares_another_analysis(tale):
    word = Word(tale, 3, 1).type("gloss", "walk", 1)
    values = word.id, 1, word.analysis, SEEN
    found = tale.gloss_uses(*values)
    assert (found["open"], found["differing"]) == (1, [("ka-lota PST-go ?-v", 1)])
    assert tale.gloss_all(*values) == 2
    assert tale.status()["undo"] == "glossing 2 uses of “kalota”"
    assert (own(tale, 1)[1], own(tale, 5)[0]) == ("ka-lota PST-go ?-v", "ka-lota PST-walk ?-v")
    tale.undo()
    assert own(tale, 5)[0] == own(tale, 3)[1] == ""
    with pytest.raises(Stale):
        tale.gloss_all(*values, overwrite=found["revision"])
    assert tale.gloss_all(*values, overwrite=tale.status()["revision"]) == 3
    assert own(tale, 1)[1] == "ka-lota PST-walk ?-v"


def test_an_analysis_that_is_taken_back_is_offered_no_more(tale):
    tale.gloss_save(Word(tale, 1, 1).id, [(1, None)], [])
    assert Word(tale, 3, 1).cells("form", "gloss") == [("kalota", "")]
    tale.undo()
    assert Word(tale, 3, 1).analysis["breaks"] == "ka-lota"


def test_pages_of_a_long_text_and_the_order_of_work(start, monkeypatch):
    monkeypatch.setattr(tally, "MOST_EDITED", 10)
    bench = start("".join(f"ra {'mira' if n % 2 else f'w{n}'} lota\n" for n in range(120)), "a.tok")
    page = bench.gloss_page(60)
    assert [s["number"] for s in page["sentences"]] == [*range(51, 101)]
    assert bench._learning.watched[:2] + bench._learning.watched[-3:] == [59, 60, 100, 101, 102]
    assert [w["key"] for w in bench.gloss_useful(passed=["ra"])[:2]] == ["lota", "mira"]
    for index in range(3):
        Word(bench, 120, index).type("word", "x").save(accepted=[])
    assert bench.gloss_page(120, "word", unfinished=True)["number"] == 1
    assert bench.gloss_page(120, "gloss", unfinished=True)["number"] == 120


def test_bad_text_is_refused(tale):
    for text in "a\x00b", "a" * 100_000:
        with pytest.raises(Refusal):
            Word(tale, 3, 2).type("form", text)


def test_the_tag_that_a_word_has_from_its_one_morpheme_follows_that(tale):
    Word(tale, 1, 0).type("tag", "kin").save(accepted=[])
    assert tale.column(1, "xpos")[0] == "kin"


def test_words_that_are_partly_analysed(start):
    notes = ["MSeg=ka-lota", "MGloss=PST-go", "Gloss=went", "MSeg=ka-lota|MGloss=went"]
    rows = ["\t".join([str(n), "kalota", *"_______", own]) for n, own in enumerate(notes, 1)]
    bench = start("\n".join([*rows, "\n"]), "a.conllu")
    assert [Word(bench, 1, at).data["unaligned"] for at in range(4)] == [(), (), (), ("went",)]
    word = Word(bench, 1, 1).type("form", "ka-lota")
    assert word.cells("form", "gloss", "guessed") == [("ka", "PST", []), ("lota", "go", [])]
    assert bench.gloss_all(word.id, 1, word.analysis, SEEN) == 3
    assert own(bench, 1) == ["ka-lota PST-go"] * 2 + ["ka-lota PST-go went", "ka-lota"]


def test_a_text_has_one_name_in_every_view(start):
    notes = "# newdoc id = Tale\n", "", "# newdoc\n", "# newdoc = Song\n"
    bench = start("".join(note + "1\tka" + "\t_" * 8 + "\n\n" for note in notes), "a.conllu")
    bench.upload(b"Mira lota.", "b.txt")
    names = ["Tale", "Tale", "a.conllu", "Song", "b.txt"]
    pages = (*bench.gloss_page(1)["sentences"], *bench.gloss_page(5)["sentences"])
    assert [sentence["text"] for sentence in pages] == names
    examples = bench._examples([{"id": own["id"], "words": []} for own in pages], USUAL_LINES)
    assert [example.reference[0] for example in examples] == names
    for name in names:
        assert bench.search(9, conditions=[[f'"{name}"', "text"]])["total"] == names.count(name)


def test_the_texts_of_one_file_are_known_by_their_titles(start):
    second = flex_with_morphemes({"keno": "A heron.", "lupo:fish:n": "A fish."})
    second = second.replace("Tale", "Song").partition('<document version="2">')[2]
    bench = start(flex_with_morphemes().replace("</document>", second), "tale.flextext")
    Word(bench, 7, 0).type("gloss", "heron").save()
    assert bench.gloss_texts() == [{"name": "Tale", "first": 1}, {"name": "Song", "first": 7}]
    found = [(s["text"], s["beginsText"]) for s in bench.gloss_page(7)["sentences"][5:]]
    assert found == [("Tale", False), ("Song", True), ("Song", False)]
    (progress,) = bench.gloss_progress().values()
    assert progress == {"words": 19, "doneWords": 5, "sentences": 8, "doneSentences": 3}


def test_a_word_is_offered_its_own_hyphens_and_glosses(start):
    bench = start(flex_with_morphemes({"keno": "."}).replace("keno", "ke-no"), "tale.flextext")
    assert lines(Word(bench, 1, 0).offers("form")) == ["ke-no ?-?"]
    Word(bench, 1, 0).type("word", "heron-PL").save(accepted=[])
    word = Word(bench, 1, 0).type("form", "ke-no")
    assert [o["analysis"]["morphemes"][0]["gloss"] for o in word.offers("gloss")] == ["heron", "PL"]
    assert [o["analysis"]["gloss"] for o in word.type("gloss", "a-b").offers("word")] == ["a-b"]


def test_a_lemma_and_a_gloss_that_repeat_the_morphemes_follow_them(tale):
    Word(tale, 1, 1).type("word", "PST-go").type("headword", "lot", 1).save()
    assert Word(tale, 1, 1).data["labels"]["lemma"] == "lot"
    Word(tale, 1, 1).type("form", "k-al-ota").type("gloss", "a-b-c").save()
    assert Word(tale, 1, 1).analysis["gloss"] == "a-b-c"
    Word(tale, 1, 1).type("word", "?").save()
    assert Word(tale, 1, 1).analysis["gloss"] == ""
