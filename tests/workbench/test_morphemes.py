"""The lists of morphemes, labels and tag names; renaming in them; and their export."""

import pytest

from bluejay import read, read_lexicon, search
from bluejay.data.lexeme import Allomorph, Sense
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.workbench import Stale
from tests.workbench.analysed import SENTENCES, analysed_flex, lines
from tests.workbench.bench import copy_of

GUESSES = {"kalota": ["ka-lota PST-go"], "lusanu": ["lu-sanu 3dl.nfut-swim 3dl.nfut-swim"]}
LEXICON = "word,tag,gloss\nlu-,,3dl.nfut\nlal-,,3dl.fut\ntolu,vt,see\nhama,vt,go out\nlupo,n,fish\n"
LU, LO = ["lu", "_", "prefix"], ["lo", "_", "prefix"]


@pytest.fixture
def bench(start, tmp_path):
    (path := tmp_path / "words.csv").write_text(LEXICON, encoding="utf-8")
    bench = start(analysed_flex(), "story.flextext", lexicon=read_lexicon(path))
    bench.guess_analyses(GUESSES)
    return bench


def rename(bench, which, old=None, new=None, **more):
    wanted = {"which": which, **more} | ({"old": old, "new": new} if old else {})
    preview = bench.preview_renaming(wanted)
    bench.rename(wanted, preview["seal"])
    return preview


def counts(bench, which, **options):
    return {
        r["name"]: (r["given"], r["guessed"]) for r in bench.morpheme_list(which, **options)["rows"]
    }


def test_the_lists_count_guesses_apart_and_are_filtered_and_sorted(bench):
    found = counts(bench, "morphemes")
    assert list(found.items())[:2] == [("lu-", (3, 1)), ("lupo", (3, 0))]
    assert (found["-ni"], found["ka-"]) == ((2, 0), (0, 2))
    assert list(counts(bench, "morphemes", text="PL")) == ["-ni", "-ne"]
    assert list(counts(bench, "morphemes", text="lú", order="name")) == [
        "lu-",
        "lupo",
        "-ne",
        "tolu",
        "xalu",
    ]
    labels = counts(bench, "labels")
    assert (labels["3dl"], labels["3du"], labels["PST"]) == ((4, 1), (2, 0), (0, 2))
    assert counts(bench, "tags") == {"n": (6, 0), "vt": (3, 0), "pro": (1, 0), "vi": (1, 0)}


def test_a_label_is_renamed_inside_glosses_and_in_the_lexicon_in_one_step(bench):
    before, lexicon = bench.stored(), bench.workbench.lexicon
    preview = rename(bench, "labels", "3dl", "3du")
    assert [preview[n] for n in ("words", "sentences", "others", "entries", "taken")] == [
        4,
        4,
        1,
        2,
        2,
    ]
    assert preview["examples"][0] == {
        "word": "lutolu",
        "count": 2,
        "lines": [[name, "3dl.nfut-see", "3du.nfut-see"] for name in ("glosses", "word's gloss")],
    }
    assert lines(bench, 2) == "3du.nfut-eat fish 3du"
    assert bench.column(2, "gloss")[0] == "3du-eat"
    assert "3dl" not in str(bench.stored())
    assert bench.stored()[4] == before[4]  # it has only guesses
    assert bench.workbench.lexicon.glosses["lal-"] == ("3du.fut",)
    assert bench.undo()["description"] == "renaming “3dl” to “3du”"
    assert (bench.stored(), bench.workbench.lexicon) == (before, lexicon)


def test_a_guess_beside_a_renamed_word_stays_a_guess(bench):
    bench.guess_analyses({"kalota": ["ka-lota 3dl-go"]})
    rename(bench, "labels", "3dl", "3du")
    assert lines(bench, 3) == "3du.nfut-swim fish-PL 3du-go"
    assert counts(bench, "morphemes")["ka-"] == (0, 2)
    assert read(bench.path).morphemes.test(bool).sum() == 11


def test_learning_does_not_bring_the_old_name_back_even_after_a_restart(bench, start):
    bench.upload(b"lalsanu lutolu hama tolu\n", "more.txt")
    if bench.proposal():
        bench.accept()
    bench.prefer(trees=False)
    for which, old, new in ("labels", "3dl", "3du"), ("tags", "vt", "v.tr"):
        rename(bench, which, old, new)
    bench = start(analysed_flex(), "story.flextext")
    text = bench.learned()
    assert lines(bench, 6).split()[:2] == ["3du.fut-swim", "3du.nfut-see"]
    assert not {"3dl", "vt"} & {*counts(bench, "labels"), *counts(bench, "tags"), *text.xpos}


def test_a_morpheme_is_renamed_alone_and_its_words_keep_their_spelling(bench):
    names = [["form", "lu", "ru-"], ["gloss", "3dl.nfut", "DU"], ["tag", "_", "v:"]]
    assert rename(bench, "morphemes", key=LU, names=names)["words"] == 3
    assert [lines(bench, 1, cell).split()[0] for cell in ("form", "gloss", "tag")] == [
        "ru-tolu",
        "DU-see",
        "v:-vt",
    ]
    assert (bench.column(1, "form")[0], bench.column(1, "gloss")[0]) == ("lutolu", "DU-see")
    assert bench.column(2, "gloss")[0] == "3du-eat"  # it did not repeat the morpheme's
    assert lines(bench, 3).startswith("3dl.nfut-swim")
    glosses = bench.workbench.lexicon.glosses
    assert (glosses["ru-"], "lu-" in glosses) == (("DU",), False)


def test_merged_morphemes_are_allomorphs_of_one(bench):
    names = [["gloss", "PLUR", "PL"]]
    rename(bench, "morphemes", key=["ne", "_", "suffix"], into=["ni", "_", "suffix"], names=names)
    (row,) = bench.morpheme_list("morphemes", "PL")["rows"]
    assert (row["form"], row["gloss"]) == ([("ni", 2, 0), ("ne", 1, 0)], [("PL", 3, 0)])
    assert row["headword"] == [("ni", 3, 0)]
    assert bench.undo()["description"] == "merging “-ne” with “-ni”"
    assert len(counts(bench, "morphemes", text="PL")) == 2


def test_a_tag_name_is_renamed_wherever_it_is_and_a_check_stays(bench):
    bench.guess("VERB")
    bench.tag_word("kalota", {"name": "vx", "upos": "VERB"})
    bench.edit(1, "tag", 1, "vx")
    bench.edit(1, "check")
    before = bench.stored()
    preview = rename(bench, "tags", "vx", "light verb")
    assert (preview["words"], preview["wordTags"]) == (1, 1)
    assert bench.column(1, "xpos")[1] == bench.column(5, "xpos")[0] == "light_verb"
    assert bench.workbench.project.own_tags() == {"light_verb": "VERB"}
    assert bench.stored()[0][1]
    rename(bench, "tags", "light_verb", "n")
    assert (bench.column(1, "upos")[1], bench.column(5, "upos")[0]) == ("NOUN", "NOUN")
    rename(bench, "tags", "vt", "VERB")
    assert (bench.column(2, "upos")[0], bench.column(2, "xpos")[0]) == ("VERB", "_")
    assert bench.workbench.lexicon.entries["hama"] == ("VERB",)
    assert set(counts(bench, "tags")) == {"n", "pro", "vi"}
    for _ in range(3):
        bench.undo()
    assert (bench.stored(), bench.workbench.project.word_tags()) == (before, {"kalota": "vx"})


def test_a_stale_preview_is_not_applied_but_new_guesses_leave_it_good(bench):
    wanted = {"which": "labels", "old": "fish", "new": "eel"}
    seal = bench.preview_renaming(wanted)["seal"]
    bench.edit(1, "gloss", 2, "fish")
    before = bench.stored()
    with pytest.raises(Stale):
        bench.rename(wanted, seal)
    assert bench.stored() == before
    seal = bench.preview_renaming(wanted)["seal"]
    bench.guess_analyses({"kalota": ["kal-ota fish-PL"]})
    bench.rename(wanted, seal)
    assert bench.column(1, "gloss")[2] == "eel"


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"which": "labels", "old": "see", "new": " "}, "needs a name"),
        ({"which": "labels", "old": "see", "new": "look-at"}, "with a period"),
        ({"which": "labels", "old": "see", "new": "see"}, "changes nothing"),
        ({"which": "labels", "old": "PST", "new": "PAST"}, "Only guesses"),
        ({"which": "labels", "old": "se", "new": "x"}, "No word has"),
        ({"which": "tags", "old": "NOUN", "new": "nom"}, "universal"),
        ({"which": "morphemes", "key": LU, "names": []}, "changes nothing"),
        ({"which": "morphemes", "key": LU, "names": [], "into": ["ni", "_", "suffix"]}, "one kind"),
    ],
)
def test_what_cannot_be_renamed(bench, wanted, message):
    with pytest.raises(Refusal, match=message):
        bench.preview_renaming(wanted)


def test_a_new_name_is_plain_text_and_does_not_grow_twice(bench):
    rename(bench, "labels", "3du", "3du.nfut")
    rename(bench, "labels", "3dl.nfut", "3du.nfut")
    assert "3du.nfut.nfut" not in str(bench.stored())
    rename(bench, "labels", "see", r"\1|*")
    assert lines(bench, 1).startswith(r"3du.nfut-\1|* ")
    rename(bench, "labels", "go.out", "exit")  # the lexicon has `go out`
    assert bench.workbench.lexicon.glosses["hama"] == ("exit",)


def test_an_update_from_flex_keeps_a_renaming_and_tells_of_new_words_with_the_old_name(bench):
    rename(bench, "labels", "3dl", "3du")
    later = [own.replace("river", "stream") for own in SENTENCES]
    later[2] = later[2].replace("swim", "dive")
    later[3] = later[3].replace("3dl.nfut", "3pl.nfut")
    bench.upload(analysed_flex([*later, "lu-hama/3dl.nfut-buy/vt"]).encode(), "later.flextext")
    shown = bench.accept()
    assert lines(bench, 1) == "3du.nfut-see woman stream"
    assert lines(bench, 6) == "3dl.nfut-buy"
    assert (lines(bench, 3).split()[0], bench.column(3, "gloss")[0]) == ("3du.nfut-dive",) * 2
    assert "as before renaming “3dl” to “3du”" in str(shown)
    count = bench.status()["disagreements"]
    rename(bench, "labels", "nfut", "NFUT")  # it settles nothing
    assert bench.status()["disagreements"] == count > 0


@pytest.mark.parametrize("ending", [".lift", ".xlsx"])
def test_the_export_has_no_guess_and_reads_back(bench, tmp_path, ending):
    rename(bench, "morphemes", key=LO, into=LU, names=[])
    rename(bench, "labels", "river", "@<b>&")
    (path := tmp_path / f"out{ending}").write_bytes(bench.export_morphemes(ending))
    lexicon = read_lexicon(path)
    assert (lexicon.lookup("tolu"), lexicon.glosses["soba"]) == (("vt",), ("@<b>&",))
    assert lexicon.glosses["lo-"] == lexicon.glosses["lu-"] == ("3dl.nfut",)
    assert not {"lota", "ka-"} & {*lexicon.glosses}
    if ending == ".lift":
        (lu,) = (own for own in lexicon.lexemes if own.headword == "lu-")
        assert lu.allomorphs == (Allomorph("lu", "prefix"), Allomorph("lo", "prefix"))
        assert lu.senses == (Sense(("3dl.nfut",), ()),)
        assert b'lang="zzz"' in path.read_bytes()


def test_a_text_with_no_morphemes_has_nothing_to_export(start):
    bench = start()
    assert bench.morpheme_list("morphemes") == {"total": 0, "rows": []}
    with pytest.raises(Refusal, match="No morpheme"):
        bench.export_morphemes(".lift")


def test_a_tag_name_with_a_space_keeps_its_kind_and_is_not_doubled(start):
    (bench := start()).guess()
    project = bench.workbench.project
    for word, name in ("the", "def art"), ("his", "poss det"):
        bench.tag_word(word, {"name": name, "upos": "DET"})
    rename(bench, "tags", "def_art", "article")
    assert project.own_tags() == {"poss det": "DET", "article": "DET"}
    assert (bench.column(1, "upos")[0], bench.column(1, "xpos")[0]) == ("DET", "article")
    rename(bench, "tags", "article", "poss_det")
    assert project.own_tags() == {"poss det": "DET"}
    assert project.word_tags() == {"the": "poss det", "his": "poss det"}


def test_composed_and_decomposed_names_are_one(start):
    names = enumerate(["e\u0301", "é", "e"], 1)
    rows = (f"{id}\tka\t_\t_\t{name}\t_\t_\t_\t_\tGloss={name}\n" for id, name in names)
    bench = start("".join(rows) + "\n", "story.conllu")
    assert counts(bench, "labels") == counts(bench, "tags") == {"é": (2, 0), "e": (1, 0)}
    assert list(bench.inconsistencies("labels", 9)["counts"].values())[:2] == [1, 1]
    for which, column in ("labels", "gloss"), ("tags", "xpos"):
        rename(bench, which, "é", "x")
        assert bench.column(1, column) == ["x", "x", "e"]


def test_a_name_that_was_brought_back_is_no_old_name(bench):
    for old, new in ("see", "look"), ("look", "see"):
        rename(bench, "labels", old, new)
    for old, new in ("3dl.nfut", "DU"), ("DU", "3dl.nfut"):
        rename(bench, "morphemes", key=LU, names=[["gloss", old, new]])
    later = analysed_flex([*SENTENCES, "lu-tolu/3dl.nfut-see/vt hama/look"])
    bench.upload(later.encode(), "later.flextext")
    (remark,) = (own for own in bench.accept()["remarks"] if "as before" in own)
    assert "1 word as before renaming “look” to “see”" in remark


def test_lines_that_do_not_line_up_are_found_listed_and_renamed(start):
    notes = "MSeg=ka-lota|MGloss=PST-go-IRR|MPos=v:Tns-v-x|Gloss=went", "MSeg=ka-mi|MGloss=PST-be"
    rows = ("\t".join([str(n), "kalota", *"_______", own]) for n, own in enumerate(notes, 1))
    bench = start("\n".join(["# unplaced_gloss = big IRR", *rows, "\n"]), "a.conllu")
    found = bench.search(9, conditions=[["IRR", "gloss"]], axes=["grammar"])
    assert [line["key"]["gloss"] for line in found["lines"]] == [["PST-go-IRR", False]]
    assert (found["count"]["checked"], found["table"]["rows"]) == (1, ["PST-IRR"])
    assert bench.search(9, conditions=[["big"]])["foundOn"] == [["unplaced", 1, True]]
    assert (counts(bench, "labels")["PST"], counts(bench, "tags")["x"]) == ((2, 0), (1, 0))

    preview = rename(bench, "labels", "IRR", "FUT")
    assert preview["examples"][0]["lines"] == [["glosses", "PST-go-IRR", "PST-go-FUT"]]
    assert preview["unplaced"] == 1
    rename(bench, "tags", "v", "vb")
    names = [["gloss", "PST", "PFV"], ["gloss", "_", "PFV"]]
    rename(bench, "morphemes", key=["ka", "_", "prefix"], names=names)
    assert "MSeg=ka-lota|MGloss=PFV-go-FUT|MPos=vb:Tns-vb-x|Gloss=went" in bench.stored()[0][0]
    assert [hit.word.id for hit in search(bench.path, gloss="FUT")] == [1]


def test_a_files_glosses_that_do_not_line_up_follow_a_renamed_morpheme(start, tmp_path):
    record = "\\ref {}\n\\tx kalota\n\\mb ka-lota\n\\ge {}\n\n".format
    text = "".join(map(record, range(4), ["PST-go"] * 3 + ["PST-go-IRR"]))
    bench = start(text, "a.sfm")
    rename(bench, "morphemes", key=["ka", "_", "prefix"], names=[["gloss", "PST", "PFV"]])
    assert copy_of(bench, tmp_path).read_text() == text.replace("PST", "PFV")
