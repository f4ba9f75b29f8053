import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.engine.dmv import LONGEST_SENTENCE, DependencyModel
from bluejay.published.parsing.annotating import DmvTrees
from bluejay.published.parsing.dmv_parser import DmvParser
from tests.engine import tree_reference as reference
from tests.language import FORMS, corpus_of, edited, heads_by_sentence, without

TAGGER = Path(__file__).parents[1] / "saved" / "format-1" / "tagger.model"
WORDS = ["mirot/NOUN", "toluk/VERB", "po/ADP", *(f"{mark}/PUNCT" for mark in ',.()"')]


def parse(parser, *sentences):
    return bluejay.parse(corpus_of(*sentences), model=parser).corpus


def ud_tool(name, *arguments):
    command = [Path(sys.executable).with_name(name), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_language_that_the_prior_never_saw_is_parsed(gold, tagged, parser):
    parsed = bluejay.parse(tagged, model=parser).corpus
    scores = bluejay.score(gold, parsed)["trees"]["with_punctuation"]["all"]
    assert scores["given"] == 0
    assert scores["directed"] > 97
    assert scores["labelled"] > 90
    assert parser.training.curve[-1] > parser.training.curve[0]


def test_a_parser_with_no_tagger_cannot_tag(tagged):
    published = bluejay.train(tagged, task="parse", method="em", iterations=1)
    with pytest.raises(bluejay.InputError, match="not a tagger"):
        bluejay.tag(tagged, model=published)


def test_a_parser_from_tagged_text_can_tag_new_text(tagged, parser):
    assert bluejay.tag(without(tagged, "upos"), model=parser).corpus.upos[:] == tagged.upos[:]


def test_ignoring_the_trees_reads_no_head(gold, tagged, parser):
    result = bluejay.parse(gold, ignore_labels="trees")
    assert result.model.training.curve == parser.training.curve
    assert result.corpus.misc.tolist() == bluejay.parse(tagged, model=parser).corpus.misc.tolist()


def test_raw_text_becomes_a_valid_treebank(run, gold, tmp_path):
    text, out, model = (tmp_path / name for name in ("in.txt", "out.conllu", "saved.model"))
    text.write_text("".join(" ".join(words[:-1]) + ".\n" for words in gold.text))
    lexicon = tmp_path / "words.tsv"
    lexicon.write_text("".join(f"{w}\t{tag}\n" for tag in FORMS for w in FORMS[tag][:2]))
    extras = "--save", model, "--report", tmp_path / "page.html", "--lexicon", lexicon
    assert run("parse", text, "-o", out, *extras).status == 0
    ud_tool("udvalidate", "--lang", "ud", "--level", "2", out)
    assert bluejay.score(gold, out)["trees"]["without_punctuation"]["all"]["directed"] > 80
    assert run("parse", text, "--model", model, "--threads", 1).out == out.read_text()
    assert run("parse", out, "--model", model).out == out.read_text()
    assert (
        run("parse", text, "--model", model, "--lexicon", lexicon).err.count("a tagger is learned")
        == 1
    )
    assert run("tag", text, "--model", model, "-o", tmp_path / "tags.conllu").status == 0
    assert bluejay.read(tmp_path / "tags.conllu").upos.tolist() == bluejay.read(out).upos.tolist()
    assert "not a parser" in run("parse", text, "--model", TAGGER).err


def test_the_same_seed_gives_the_same_model_on_any_number_of_threads(tagged, tmp_path):
    for threads in 1, 3:
        many = Corpus.join([tagged] * 8)
        bluejay.parse(many, threads=threads).model.save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_only_words_that_lack_a_upos_tag_are_tagged(caplog):
    parser = bluejay.load(TAGGER.with_name("parser.model"))
    parsed = parse(parser, "mirot/VERB ni/X", "ka mirot toluk/VERB", "po/ADV", "mirot/n toluk .")
    assert " ".join(parsed.upos) == "VERB X DET NOUN VERB ADV n VERB PUNCT"
    assert "".join(str(code) for code in provenance.status(parsed, "upos")) == "221122211"
    assert parsed.deprel.tolist()[-3:] == ["nsubj", "root", "punct"]
    assert "'n' is no UPOS tag" in caplog.text


@pytest.mark.parametrize(
    ("sentence", "heads"),
    [
        ("a/NOUN/2 b/VERB/0 ,/PUNCT c/NOUN/5 d/VERB/2 ./PUNCT", [2, 0, 5, 5, 2, 2]),
        ("c/NOUN/2 d/VERB/5 ,/PUNCT a/NOUN/5 b/VERB/0", [2, 5, 2, 5, 0]),
        ("a/NOUN/6 (/PUNCT c/ADJ/4 d/NOUN/1 )/PUNCT b/VERB/0", [6, 4, 4, 1, 4, 0]),
        ('b/VERB/0 "/PUNCT c/VERB/1 !/PUNCT "/PUNCT ./PUNCT', [0, 3, 1, 3, 3, 1]),
        ("-/PUNCT a/NOUN", [2, 0]),
        ("!/PUNCT", [0]),
    ],
)
def test_punctuation_is_attached_as_ud_asks(parser, sentence, heads):
    parsed = parse(parser, sentence)
    assert parsed.heads.tolist() == heads
    assert parsed.deprel.test("root".__eq__).tolist() == [head == 0 for head in heads]
    assert set(parsed.deprel.take(parsed.upos.test("PUNCT".__eq__))) <= {"punct", "root"}


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), min_size=1, max_size=8))
def test_punctuation_is_a_leaf_and_crosses_no_arc(parser, sentences):
    parsed = parse(parser, *map(" ".join, sentences))
    for words, heads in zip(sentences, heads_by_sentence(parsed), strict=True):
        assert reference.is_tree(heads)
        assert reference.is_projective(heads)
        if any("PUNCT" not in word for word in words):
            assert all("PUNCT" not in words[head - 1] for head in heads if head)


def test_a_given_head_is_kept_and_constrains_the_rest(parser):
    assert parse(parser, "ka/DET mirot/NOUN toluk/VERB").heads.tolist() == [2, 3, 0]
    parsed = parse(parser, "ka/DET mirot/NOUN toluk/VERB/2/acl:relcl")
    assert parsed.heads.tolist() == [2, 0, 2]
    assert parsed.deprel.tolist() == ["det", "root", "acl:relcl"]
    assert parsed.misc[1].endswith("|HeadGuess=0:root|HeadSource=guess|DraftId=2")
    assert parsed.misc[2] == "HeadSource=given|DraftId=3"


def test_corrections_are_kept_and_guesses_are_made_again(parser):
    first = parse(parser, "ka/DET mirot/NOUN toluk/VERB sobot/NOUN")
    corrected = edited(
        first,
        head=Column.of(["2", "3", "2", "3"]),
        deprel=Column.of(["det", "nsubj", "root", "iobj"]),
    )
    second = bluejay.parse(corrected, model=parser).corpus
    assert second.heads.tolist() == [2, 0, 2, 3]
    assert (second.deprel[1], second.deprel[3]) == ("root", "iobj")
    assert second.deprel[2] != "root"
    assert " ".join(provenance.source(second, "head")) == "guess guess given given"
    assert bluejay.parse(second, model=parser).corpus.misc.tolist() == second.misc.tolist()


@pytest.mark.parametrize(
    ("sentence", "warning", "rejected"),
    [
        ("a/NOUN/3 b/NOUN/4 c/VERB d/VERB", "Given arcs cross", "_ _ _ _"),
        ("a/NOUN/2/obj b/NOUN/1 c/VERB", "form a cycle", "2:obj _ _"),
        ("a/NOUN/1 b/VERB", "form a cycle", "1 _"),
        ("a/VERB/0/root b/VERB/0/root", "Several roots", "_ 0:root"),
    ],
)
def test_given_heads_that_clash_are_reported(parser, caplog, sentence, warning, rejected):
    parsed = parse(parser, sentence)
    assert [warning in r.message and "s-1" in r.message for r in caplog.records] == [True]
    for corpus in parsed, bluejay.parse(parsed, model=parser).corpus:
        assert " ".join(corpus.rejected) == rejected


@given(size=st.sampled_from([2, 5, 9, 300]), share=st.floats(0, 1), seed=st.integers(0, 999))
def test_any_given_heads_end_in_a_tree_and_none_is_lost(parser, size, share, seed):
    random = np.random.default_rng(seed)
    heads = [
        str(random.integers(size + 1)) if random.random() < share else "_" for _ in range(size)
    ]
    parsed = parse(parser, " ".join(f"{random.choice(WORDS)}/{head}" for head in heads))
    assert reference.is_tree(parsed.heads.tolist())
    rejected = parsed.rejected
    if "_" not in heads and heads.count("0") > 1:  # as udapi writes unknown heads
        heads = ["_" if head == "0" else head for head in heads]
    for head, written, noted in zip(heads, parsed.head, rejected, strict=True):
        assert head in ("_", written, noted)


@pytest.mark.parametrize("decoding", ["viterbi", "posterior"])
def test_extreme_weights_on_a_long_sentence_give_a_tree(decoding):
    model, random = DependencyModel(2), np.random.default_rng(0)
    scores = model.tables(random.choice([-100.0, 100.0], model.size))
    parser = DmvParser(tags=("NOUN", "VERB"), scores=scores, distance=10, decoding=decoding)
    parsed = parse(
        bluejay.Parser((DmvTrees(parser),)), " ".join(random.choice(WORDS[:2], LONGEST_SENTENCE))
    )
    assert reference.is_tree(parsed.heads.tolist())


def test_a_very_long_sentence_is_parsed_in_pieces_under_one_root(gold, tagged, parser, caplog):
    line = replace(tagged, offsets=tagged.offsets[[0, -1]], headers=tagged.headers[:1])
    for model in parser, None:
        heads = bluejay.parse(line, model=model).corpus.heads
        assert reference.is_tree(heads.tolist())
        assert "in pieces" in caplog.text
        starts = np.repeat(gold.offsets[:-1], np.diff(gold.offsets))
        assert (heads == gold.heads + starts)[gold.upos.test("DET".__eq__)].mean() > 0.9


@pytest.mark.parametrize(
    "case", ["06_roundtrip.conllu", "07_partial.conllu", "08_one_line.txt", "09_tiny.txt"]
)
def test_awkward_files_give_trees_and_lose_nothing(run, shared, tmp_path, case):
    out = tmp_path / "out.conllu"
    assert run("parse", shared / "cases" / case, "-o", out).status == 0
    before, after = bluejay.read(shared / "cases" / case), bluejay.read(out)
    assert all(map(reference.is_tree, heads_by_sentence(after)))
    for name in "form", "lemma", "upos", "feats", "head", "deprel", "deps":
        column = getattr(before, name)
        assert column.equals(getattr(after, name))[column.annotated].all()


def test_an_empty_file_leaves_no_output(run, tmp_path):
    (tmp_path / "empty.txt").touch()
    assert run("parse", tmp_path / "empty.txt", "-o", tmp_path / "out").status == 1
    assert not (tmp_path / "out").exists()


def test_a_real_treebank_is_valid_and_udeval_agrees_with_score(shared, tmp_path):
    gold = bluejay.read(shared / "data" / "benchmark" / "de.conllu").take(np.arange(400))
    paths = tmp_path / "gold.conllu", tmp_path / "parsed.conllu"
    bluejay.write(gold, paths[0])
    bluejay.parse(without(gold, "head", "deprel")).write(paths[1])
    ud_tool("udvalidate", "--lang", "ud", "--level", "2", paths[1])
    rows = [line.split("|") for line in ud_tool("udeval", "-v", *paths).splitlines()]
    theirs = {row[0].strip(): float(row[3]) for row in rows if row[0].strip() in ("UAS", "LAS")}
    ours = bluejay.score(*paths)["trees"]["with_punctuation"]["all"]
    assert theirs == pytest.approx({"UAS": ours["directed"], "LAS": ours["labelled"]}, abs=0.006)
    assert ours["directed"] > 70
