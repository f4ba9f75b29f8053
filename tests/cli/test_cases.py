"""The files in ../shared/cases give the results that its README states, through the commands."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bluejay import read, read_lexicon
from bluejay.data import provenance
from tests.workbench.bench import validate


@pytest.fixture(autouse=True)
def _among_the_cases(shared, monkeypatch):
    monkeypatch.chdir(shared / "cases")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.conllu"


@pytest.fixture
def tag(run, out):
    def tagged(*arguments):
        outcome = run("tag", *arguments, "-o", out)
        assert outcome.status == 0, outcome.err
        assert "=nan" not in out.read_text(encoding="utf-8")
        corpus = read(out)
        assert corpus.upos.annotated.all()
        return corpus

    return tagged


def lengths(corpus):
    return list(map(len, corpus.text))


def sizes(corpus):
    return len(corpus), len(corpus.form), len(corpus.text.vocabulary)


def sources(corpus):
    return provenance.source(corpus, "upos").tolist()


def tags_of(corpus, *words):
    pairs = set(zip(corpus.form, corpus.upos, strict=True))
    return {tag for word, tag in pairs if word in words}


def entries(lexicon):
    return {word: " ".join(tags) for word, tags in lexicon.entries.items()}


def in_new_process(*arguments, **variables):
    command = [sys.executable, "-m", "bluejay", *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, check=True)
    return done.stdout


@pytest.mark.parametrize(
    "arguments",
    [["01_windows.txt"], ["01_windows_utf16.txt"], ["01_windows_cp1252.txt", "--encoding=cp1252"]],
)
def test_01_windows_text(tag, out, arguments):
    assert sizes(tag(*arguments, "--lexicon", "01_windows.csv")) == (4, 12, 6)
    assert not set(out.read_bytes().decode()) & set("\r\ufeff\ufffd")


def test_01_unnamed_encoding_and_spreadsheet(run):
    outcome = run("tag", "01_windows_cp1252.txt")
    assert outcome.status == 1
    assert "01_windows_cp1252.txt, line 2" in outcome.err
    assert "--encoding" in outcome.err
    expected = {"mira": "n", "soba": "n", "tolu": "v", "nan": "v", "NA": "part", "null": "n"}
    assert entries(read_lexicon("01_windows.csv")) == expected
    assert "no tag: 'kena'" in run("check", "01_windows.txt", "--lexicon", "01_windows.csv").err


def test_02_combining_marks(tag):
    corpus = tag("02_marks.txt", "--lexicon", "02_marks.tsv")
    forms, tags = corpus.form.tolist(), corpus.upos.tolist()
    assert lengths(corpus) == [4, 4, 5, 3, 3]
    assert forms[:4] == forms[4:8] == list(corpus.text.vocabulary[:4])
    assert tags[:3] == tags[4:7] == ["NOUN", "VERB", "PART"]
    assert ["\u200c" in form for form in forms[-3:]] == [True, True, False]


def test_03_punctuation_as_letters(tag):
    corpus = tag("03_apostrophe.txt", "--lexicon", "03_apostrophe.tsv")
    expected = ["'ama k'olo ta' .", "Ta' ʻeli 7ats ka:n , ma-ma mo3 !", "’ama k’olo ta’ ."]
    assert list(map(" ".join, corpus.text)) == expected
    assert tags_of(corpus, "'ama", "’ama", "7ats") == {"NOUN"}
    assert tags_of(corpus, "ta'", "Ta'", "ta’") == {"PART"}


def test_04_turkish_casing(tag, out, tmp_path):
    (folder := tmp_path / "modèle ö").mkdir()
    arguments = "04_casing.txt", "--lexicon", "04_casing.tsv"
    corpus = tag(*arguments, "--casing", "turkish", "--save", folder / "m")
    firsts = [(corpus.form[at], corpus.xpos[at]) for at in corpus.offsets[:-1]]
    assert firsts == [
        ("Kır", "YER"), ("KIR", "YER"), ("KİR", "MADDE"), ("İnek", "İSİM"), ("Ilık", "形容詞"),
    ]  # fmt: skip
    again = in_new_process("tag", "04_casing.txt", "--model", folder / "m", LC_ALL="C")
    assert again == out.read_bytes()
    assert sources(tag(*arguments))[9] == "lexicon"  # İnek
    assert sources(tag(*arguments, "--casing", "exact"))[9] == "guess"


def test_05_words_that_look_like_syntax(tag):
    corpus = tag("05_reserved.txt")
    assert sizes(corpus) == (4, 16, 14)
    assert {"#", "_", "$", "<s>", "</s>", "<unk>", "UNK"} < set(corpus.form)
    corpus = tag("05_reserved.tagged")
    pairs = list(zip(corpus.form, corpus.xpos, strict=True))
    assert (len(pairs), pairs[3:6]) == (8, [("tolu", "v.tr"), ("1/2", "NUM"), ("/", "PUNCT")])


@pytest.mark.parametrize("options", [[], ["--ignore-labels", "tags"]])
def test_06_only_the_tags_and_our_keys_change(tag, run, out, shared, options):
    def rest(path):
        lines = path.read_text(encoding="utf-8").split("\n")
        # Measuring unchecks every sentence.
        rows = [line.split("\t") for line in lines if not (options and line == "# checked")]
        own = [[i for i in row[-1].split("|") if not i.startswith(("Tag", "_"))] for row in rows]
        return [row[:3] + row[5:9] for row in rows], own

    assert lengths(tag("06_roundtrip.conllu", *options)) == [7, 2]
    assert rest(out) == rest(shared / "cases/06_roundtrip.conllu")
    assert " 2␣000/" in run("tag", "06_roundtrip.conllu", "--output-format", "tagged").out
    assert "\t2␣000\t" in run("cluster", "06_roundtrip.conllu", "--classes", 2).out


def test_07_given_labels_are_kept(run, out):
    outcome = run("tag", "07_partial.conllu", "--lexicon", "07_partial.tsv", "-o", out)
    assert "mira is VERB, listed as NOUN" in outcome.err
    assert read(out).upos.tolist() == ["NOUN", "VERB", "NOUN", "NOUN", "VERB", "NOUN"]
    assert read(out).heads.tolist() == [-1, -1, -1, 2, 0, -1]
    flags = "--lexicon", "07_partial.tsv", "--ignore-labels", "tags"
    run("tag", "07_partial.conllu", *flags, "-o", out)
    assert '"scored": 2' in run("score", "07_partial.conllu", out, "--json").out


def test_08_one_long_line(tag):
    corpus = tag("08_one_line.txt")
    assert (*sizes(corpus), corpus.form[3000]) == (1, 3001, 10, "zuzu")


def test_09_too_little_data(tag, run, out, tmp_path):
    outcome = run("tag", "09_empty.txt", "-o", out)
    assert (outcome.status, outcome.err.count("\n"), out.exists()) == (1, 1, False)
    assert sizes(tag("09_tiny.txt")) == (4, 10, 4)
    for command in "train", "cluster":
        outcome = run(command, "09_tiny.txt", "--classes", 50, "-o", tmp_path / command)
        assert {"4", "50"} <= set(re.findall(r"\b\d+\b", outcome.err))
    run("train", "09_tiny.txt", "--classes", 2, "-o", tmp_path / "m")
    assert sizes(tag("09_tiny.txt", "--model", tmp_path / "m")) == (4, 10, 4)


def test_10_three_classes(tag, run, tmp_path):
    run("train", "10_train.txt", "--classes", 3, "-o", tmp_path / "m")
    corpus = tag("10_train.txt", "--model", tmp_path / "m")
    clustered = run(
        "cluster", "10_train.txt", "--classes", 3, "--output-format=clustercat"
    ).out.splitlines()
    for pairs in set(zip(corpus.form, corpus.xpos, strict=True)), list(map(str.split, clustered)):
        classes = {" ".join(sorted(w for w, c in pairs if c == name)) for _, name in pairs}
        assert classes == {"ka ni", "kena lupa mira soba", "peku sanu tolu"}


def test_10_seeds_unknown_words_and_repeatability(tag, out, tmp_path):
    arguments = "10_train.txt", "--lexicon", "10_seeds.tsv"
    corpus = tag(*arguments, "--save", tmp_path / "m")
    assert tags_of(corpus, "kena", "lupa") == {"NOUN"}
    assert tags_of(corpus, "sanu", "peku") == {"VERB"}
    learned = out.read_bytes()
    assert in_new_process("tag", *arguments, PYTHONHASHSEED="7") == learned
    tag("10_train.txt", "--model", tmp_path / "m")
    assert out.read_bytes() == learned
    corpus = tag("10_test.txt", "--model", tmp_path / "m")
    found = [(corpus.form[at], corpus.upos[at], sources(corpus)[at]) for at in (1, 7, 15)]
    assert found == [
        ("zinda", "NOUN", "guess"), ("fengu", "VERB", "guess"), ("wawa", "INTJ", "lexicon"),
    ]  # fmt: skip


def test_11_flex(tag):
    lexicon = read_lexicon("11_lexicon.lift")
    assert entries(lexicon) == {
        "mira": "Noun Verb", "tolu": "Transitive_verb", "ka": "Déterminant",
        "soba": "Noun Adverb", "sova": "Noun Adverb",
    }  # fmt: skip
    assert (list(lexicon.stems), list(lexicon.suffixes)) == (["tol", "tul"], ["ka"])
    assert all(repr(word) in lexicon.summary for word in ("kena", "lupa", "ni peku"))
    corpus = tag("10_train.txt", "--lexicon", "11_lexicon.lift")
    assert ("tolu", "VERB", "Transitive_verb") in zip(
        corpus.form, corpus.upos, corpus.xpos, strict=True
    )


def test_11_toolbox():
    lexicon = read_lexicon("11_lexicon.db")
    expected = {"mira": "n v", "mirani": "n", "mirasu": "adj", "soba": "n adv", "sova": "n adv"}
    assert (entries(lexicon), list(lexicon.suffixes)) == (expected, ["ka"])
    assert "no tag: 'kena'" in lexicon.summary


def test_12_dumps(tag):
    expected = {"toluka": "V", "tolumi": "V", "mirani": "N", "sobani": "N"}
    assert entries(read_lexicon("12_unimorph.tsv")) == expected
    lexicon = read_lexicon("12_kaikki.jsonl", language="qaa", ignore_stress=True)
    assert set(map(lexicon.key, lexicon.entries)) == {"мирак", "мираки", "толу", "а"}
    options = "--lexicon-language", "qaa", "--ignore-stress"
    corpus = tag("12_text.txt", "--lexicon", "12_kaikki.jsonl", *options)
    assert (corpus.xpos.tolist(), set(sources(corpus))) == (["noun", "conj", "verb"], {"lexicon"})


def test_13_invisible_characters_do_not_stop_a_match():
    lexicon = read_lexicon("13_invisible.tsv")
    forms = [form for form in read("13_invisible.txt").form if "rani" in form]
    assert [lexicon.lookup(form) for form in forms] == [("NOUN",), ("NOUN",)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tags_column.csv", {"miller": "n", "walked": "v", "old": "adj"}),
        ("entry_column.csv", {"miller": "n", "walk": "v", "old": "adj"}),
        ("excel.xlsx", {"kena": "NOUN", "sanu": "VERB"}),
        ("citation_only.lift", {"mira": "Noun", "tolu": "Verb"}),
        ("forms.jsonl", {"ko": "classifier", "tolu": "", "sanuli": "", "sanunes": ""}),
        ("mdf.db", {"soba": "n adj", "sova": "n adj", "kena": "n v", "mirani": "n", "miraku": "n"}),
    ],
)
def test_16_lexicons(name, expected):
    lexicon = read_lexicon(f"16_{name}")
    assert {word: " ".join(lexicon.lookup(word)) for word in expected} == expected


def test_field_linguists_lexicons(shared):
    sena, apalai, daakaka = (
        read_lexicon(shared / "data/interlinear" / name)
        for name in ("Sena.lift", "apalai.lift", "daakaka_dictionary.sfm")
    )
    assert not sena.lookup("b") and not sena.lookup("dz")
    assert (sena.stems["dz"], sena.glosses_of("mwadia")) == (("Verbo",), ("dugout canoe",))
    assert (apalai.lookup("taky"), apalai.glosses_of("taky")) == (("Noun",), ("bow",))
    assert daakaka.lookup("amuk") and daakaka.glosses_of("aba") == ("liana.species",)


def test_tagged_interlinear_texts_are_a_lexicon(shared):
    lexicon = read_lexicon(shared / "data/interlinear/apalai.flextext")
    assert "ADV" in map(lexicon.upos, lexicon.lookup("tuhke"))


def words_of(corpus):
    return [word for sentence in corpus for word in sentence]


def test_18_a_users_tag_may_be_spelled_like_a_upos_tag(tag):
    words = words_of(tag("18_upos_named.txt"))
    assert [(word.xpos, word.status["xpos"]) for word in words if word.form == "mi"] == [
        ("PRON", "given"),
        ("PRON", "guessed"),
    ]


def test_18_one_row_names_one_word(tag):
    story = Path(__file__).parents[2] / "examples/walkthrough/story.txt"
    words = words_of(tag(story, "--lexicon", "18_one_tag.csv"))
    assert {word.form.lower() for word in words if word.xpos == "n.anim"} == {"heron"}
    assert sum(word.upos == "NOUN" and word.xpos == "_" for word in words) > 50


def test_18_an_affix_is_no_stem():
    assert provenance.stem_tags(read("18_affix_as_stem.txt"))[1] in ("_", "RELN")


def test_18_a_check_as_people_type_it():
    assert read("18_checked.conllu").checked.tolist() == [True, True, False, False]


@pytest.mark.parametrize("flags", [[], ["--clean"]])
def test_18_a_cycle_is_broken_and_its_arc_is_kept(run, out, flags):
    outcome = run("parse", "18_cycle.conllu", "-o", out, *flags)
    words = list(read(out)[0])
    assert [word.deprel for word in words if word.head == 0] == ["root"]
    assert "HeadRejected" in outcome.err
    given = [
        (re.search("HeadRejected=([^|]*)", word.misc) or [0, f"{word.head}:{word.deprel}"])[1]
        for word in words[1:]
    ]
    assert given == ["3:acl", "2:iobj"]
    validate(out)


def test_18_what_flex_guessed_stays_a_guess(tag):
    for corpus in read("18_flex_guess.flextext"), tag("18_flex_guess.flextext"):
        mika, solita, penu, _, tomi = corpus[0]
        assert {s for m in mika.morphemes for s in m.status.values()} == {"given"}
        assert [m.status["gloss"] for m in solita.morphemes] == ["guessed"] * 2
        assert (solita.status["morphemes"], solita.status["gloss"]) == ("guessed", "guessed")
        assert (penu.gloss, penu.status["gloss"]) == ("fast", "guessed")
        assert penu.status["xpos"] != "given"
        assert tomi.status["gloss"] == "given"
