"""Each kind of awkward input, through the commands. Reading it is tested in formats/."""

from itertools import product
from pathlib import Path

import pytest

from bluejay import read
from bluejay.data import provenance
from tests.language import lines

NOUNS, VERBS = ["wena", "pilo", "dasu", "homi"], ["dok", "rin", "zet"]
TEXT = "".join(f"le {a} {verb} le {b} .\n" for a, verb, b in product(NOUNS, VERBS, NOUNS))
LEXICON = "le\tDET\nwena\tNOUN\npilo\tNOUN\ndok\tVERB\noho\tINTJ\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tag(run):
    def tagged(text, *options, lexicon=None):
        Path("in.txt").write_text(text, encoding="utf-8")
        if lexicon:
            Path("words.tsv").write_text(lexicon, encoding="utf-8")
            options += ("--lexicon", "words.tsv")
        outcome = run("tag", "in.txt", *options, "-o", "out.conllu")
        assert outcome.status == 0, outcome.err
        corpus = read("out.conllu")
        assert all(0 <= float(cell) <= 1 for cell in provenance.confidence(corpus, "upos"))
        return corpus, outcome.err

    return tagged


def row(number, form, upos="_", head="_", misc="_"):
    return f"{number}\t{form}\t_\t{upos}\t_\t_\t{head}\t_\t_\t{misc}\n"


@pytest.mark.parametrize("command", ["check", "tag", "suggest", "parse", "train", "cluster"])
@pytest.mark.parametrize(
    ("content", "start"),
    [
        (b"", "in.txt: there are no words"),
        (b"le wena\nle p\xe9lo\n", "in.txt, line 2: this is not UTF-8"),
        ((row(1, "le") + row(3, "wena")).encode(), "in.txt, line 2: the ID"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_old_output(run, command, content, start):
    Path("in.txt").write_bytes(content)
    Path("out").write_text(old := "word\ttag\nold\t\n")  # even `suggest` may replace this
    options = [] if command == "check" else ["-o", "out"]
    outcome = run(command, "in.txt", *options, *["--classes=2"] * (command == "cluster"))
    assert outcome.status == 1
    assert outcome.err.splitlines()[-1].startswith(f"bluejay: {start}")
    assert (Path("out").read_text(), len(list(Path().iterdir()))) == (old, 2)


def test_listed_words_teach_the_rest_and_a_saved_model_tags_new_ones(tag):
    corpus, _ = tag(TEXT, "--save", "m", lexicon=LEXICON)
    tags = set(zip(corpus.form, corpus.upos, strict=True))
    assert {upos for word, upos in tags if word in NOUNS} == {"NOUN"}
    assert {upos for word, upos in tags if word in VERBS} == {"VERB"}
    assert tag(TEXT, "--model", "m")[0].misc.tolist() == corpus.misc.tolist()
    corpus, _ = tag("le yaru dok le wena .\nle wena oho\n", "--model", "m")
    source = provenance.source(corpus, "upos")
    assert [(corpus.upos[at], source[at]) for at in (1, 8)] == [
        ("NOUN", "guess"),
        ("INTJ", "lexicon"),
    ]


def test_spelling_and_tag_names_come_back_unchanged(tag):
    lexicon = "sır\tİSİM\nsir\t動詞\nk'o\tmy tag\n"
    corpus, _ = tag("SIR, SİR k’o.\n", "--casing", "turkish", "--strict", lexicon=lexicon)
    pairs = list(zip(corpus.form, corpus.xpos, strict=True))
    assert [pairs[at] for at in (0, 2, 3)] == [("SIR", "İSİM"), ("SİR", "動詞"), ("k’o", "my_tag")]


def test_a_half_corrected_file_keeps_all_that_it_was_given(tag):
    rows = row("1-2", "lewena") + row(1, "le", misc="Gloss=the") + row(2, "wena", "VERB", 0)
    corpus, notes = tag("# note\n" + rows[:-1], lexicon=LEXICON)
    assert (corpus.upos.tolist(), corpus.heads.tolist()) == (["DET", "VERB"], [-1, 0])
    assert corpus.misc[0].startswith("Gloss=the|")
    assert lines(corpus, 0) == ["# note", row("1-2", "lewena")[:-1]]
    assert "wena is VERB, listed as NOUN" in notes


@pytest.mark.parametrize(
    "text", ["le", "le le le\n\n le\n", "# _ <s> </s> <unk> $", "le wena dok " * 1000], ids=len
)
def test_every_word_is_tagged_however_little_or_odd_the_text(tag, text):
    corpus, _ = tag(text, "--report", "page.html")
    assert corpus.form.tolist() == text.split()
    assert corpus.upos.annotated.all()
