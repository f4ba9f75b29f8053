"""Writing tags into a copy of a FLEx, ELAN or Toolbox file."""

import gzip
from dataclasses import replace
from difflib import SequenceMatcher
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bluejay import InputError, UsageError, read, write
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.io.interlinear.flex_items import STAMP
from tests.io.interlinear_files import TEXT as ANALYSED
from tests.io.interlinear_files import eaf, elan, flex, timed, toolbox

pytestmark = pytest.mark.quick

# The last two morphemes have no tags, or their words would have them too.
TEXT = [ANALYSED[0], [ANALYSED[1][0], ("", [("sanu", "see", "")]), ("", [("peku", "well", "")])]]
FILES = {".flextext": flex(TEXT), ".eaf": elan(TEXT), ".sfm": toolbox(TEXT)}
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}
tags = st.lists(
    st.sampled_from(["v", "adv", "a<b", "longer.than.its.word"]), min_size=5, max_size=5
)


def guessed(corpus, tags):
    return provenance.with_guesses(corpus, {"xpos": Column.of(tags)})


def only_adds(old, new):
    rest = iter(new)
    return all(byte in rest for byte in old)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("suffix", FILES)
@settings(max_examples=5)
@given(first=tags, second=tags)
def test_guesses_are_added_as_guesses_and_replaced_later(saved, suffix, saving, first, second):
    path = saved(data := SAVINGS[saving](FILES[suffix]), f"in{suffix}")
    before = corpus = read(path)
    write(corpus, path.with_stem("same"))
    assert path.with_stem("same").read_bytes() == data
    for number, drawn in enumerate([first, second]):
        write(guessed(corpus, drawn), copy := path.with_stem(f"copy{number}"))
        assert only_adds(data, copy.read_bytes())
        corpus = read(copy)
        assert corpus.xpos.tolist() == ["pro", drawn[1], "n", *drawn[3:]]
        for field in "form", "xpos", "misc":
            assert (
                getattr(provenance.without_guesses(corpus), field).tolist()
                == getattr(before, field).tolist()
            )
    if saving == "windows":
        assert b"\n" not in copy.read_bytes().replace(b"\r\n", b"")


@pytest.mark.parametrize("suffix", FILES)
def test_only_a_persons_tag_replaces_a_persons(saved, caplog, suffix):
    path = saved(FILES[suffix], f"in{suffix}")
    corrected = replace(read(path), xpos=Column.of(["dem", "vi", "n", "_", "_"]), origin=None)
    write(guessed(corrected, ["x"] * 5), copy := path.with_stem("copy"), original=path)
    assert "tag 'pro' is now 'dem'" in caplog.text
    retagged = guessed(provenance.without_labels(read(copy), ["xpos"]), ["y"] * 5)
    write(retagged, again := path.with_stem("again"))
    assert read(again).xpos.tolist() == ["dem", "vi", "n", "y", "y"]
    assert provenance.without_guesses(read(again)).xpos.tolist() == ["dem", "vi", "n", "_", "_"]


def added(path):
    write(guessed(read(path), ["v"] * 5), copy := path.with_stem("copy"))
    old, new = path.read_text().split("\n"), copy.read_text().split("\n")
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    assert {step[0] for step in steps} == {"equal", "insert"}
    return [line for step, _, _, start, end in steps if step == "insert" for line in new[start:end]]


def test_what_is_added(saved):
    status = 'analysisStatus="guessByStatisticalAnalysis"'
    item = f'  <item type="bluejay-tags" lang="en" {status}>v</item>'
    assert added(saved(flex(TEXT), "in.flextext"))[::2] == [*[item] * 3, STAMP]
    lines = added(saved(toolbox(TEXT), "in.sfm"))
    assert lines[::2] == ["\\bj _   v?", "\\bj _               v?", "\\bj v?"]
    assert [line.split()[0] for line in lines[1::2]] == ["\\bjr"] * 3
    parts = fromstring(f"<a>{''.join(added(saved(elan(TEXT), 'in.eaf')))}</a>")
    tier, record, _, kind, constraint = parts
    assert (tier.get("TIER_ID"), tier.get("PARENT_REF")) == ("bluejay-tags@Ana", "wd@Ana")
    assert (record.get("TIER_ID"), record.get("PARENT_REF")) == ("bluejay-record@Ana", "tx@Ana")
    assert [value.text for value in tier.iter("ANNOTATION_VALUE")] == ["v?"] * 3
    assert tier.get("LINGUISTIC_TYPE_REF") == kind.get("LINGUISTIC_TYPE_ID")
    assert kind.get("CONSTRAINTS") == constraint.get("STEREOTYPE") == "Symbolic_Association"


def test_utterances_get_a_tier_of_words_for_their_tags(saved):
    utterances = [timed("a1", 1, 2, "Ka mira, tolu."), timed("a2", 3, 4, "Ni")]
    corpus = read(path := saved(eaf([("Ana", "", "", utterances)], range(5)), "in.eaf"))
    for number in range(2):
        write(guessed(corpus, [f"t{number}"] * 6), copy := path.with_stem(f"copy{number}"))
        corpus = read(copy)
        assert corpus.form.tolist() == ["Ka", "mira", ",", "tolu", ".", "Ni"]
        assert corpus.xpos.annotated.tolist() == [True, True, False, True, False, True]
        assert corpus.xpos[0] == f"t{number}"
    assert copy.read_text().count("<TIER ") == 4


def test_so_do_those_that_the_linguist_has_not_yet_cut(saved):
    utterances = [timed("a1", 1, 2, "ka mira"), timed("a2", 3, 4, "ni soba")]
    words = [timed("w1", 1, "x", "ka"), timed("w2", "x", 2, "mira")]
    tiers = [("tx", "", "", utterances), ("wd", "tx", "Time_Subdivision", words)]
    path = saved(eaf(tiers, range(5)), "in.eaf")
    write(guessed(read(path), list("abcd")), copy := path.with_stem("copy"))
    assert read(copy).xpos.tolist() == list("abcd")


def test_tag_hands_back_the_file_or_refuses_before_learning(saved, run, tmp_path):
    path, copy = saved(flex(TEXT), "in.flextext"), tmp_path / "out.flextext"
    refused = run("tag", path, "--original", path, "-o", tmp_path / "out.eaf")
    assert (refused.status, "too few" in refused.err) == (2, False)
    assert "--original must name ELAN" in refused.err
    assert run("tag", path, "-o", copy, "--threads", "1").status == 0
    assert read(copy).xpos.annotated.sum() + read(copy).upos.annotated.sum() == 5
    assert provenance.without_guesses(read(copy)).xpos.tolist() == ["pro", "_", "n", "_", "_"]


def test_a_tag_gets_back_its_spaces_and_the_file_its_encoding(saved):
    text = flex([[("poss cl", [("ka", "é", "")]), ("", [("ni", "", "")]), ("", [("su", "", "")])]])
    path = saved(gzip.compress(text.replace("utf-8", "latin-1").encode("latin-1")), "in.xml.gz")
    write(guessed(read(path), ["poss_cl", "poss_cl", "ŋ"]), copy := path.with_name("copy.xml"))
    assert copy.read_text("latin-1").count(">poss cl<") == 2
    assert read(copy).xpos.tolist() == ["poss_cl", "poss_cl", "ŋ"]


def test_sentences_that_the_corpus_lacks_are_named(saved, caplog):
    path = saved(toolbox(TEXT), "in.sfm")
    write(guessed(read(path), ["v"] * 5).take([0]), path.with_stem("copy"), original=path)
    assert "line 20: nothing is added to a sentence" in caplog.text
    with pytest.raises(InputError, match="none of its sentences"):
        write(read([["zuzu"]]), path.with_stem("copy"), original=path)


@pytest.mark.parametrize("suffix", FILES)
def test_a_tag_may_end_in_a_question_mark(saved, suffix):
    path = saved(FILES[suffix], f"in{suffix}")
    corrected = replace(read(path), xpos=Column.of(["pro", "v?", "n", "_", "x?!"]))
    write(guessed(corrected, ["adv?"] * 5), copy := path.with_stem("copy"))
    assert read(copy).xpos.tolist() == ["pro", "v?", "n", "adv?", "x?!"]
    assert provenance.without_guesses(read(copy)).xpos.tolist() == ["pro", "v?", "n", "_", "x?!"]


@pytest.mark.parametrize("suffix", FILES)
def test_a_respelled_word_does_not_cost_its_sentence_the_tags(saved, suffix):
    path = saved(FILES[suffix], f"in{suffix}")
    respelled = replace(read(path), form=read(path).form.map(lambda f: f.replace("sanu", "sano")))
    write(guessed(respelled, list("abcde")), copy := path.with_stem("copy"))
    assert read(copy).xpos.tolist() == ["pro", "b", "n", "d", "e"]


def test_a_changed_transcription_wins_over_the_words_that_we_added(saved):
    path = saved(eaf([("Ana", "", "", [timed("a1", 1, 2, "mira tolu")])], range(3)), "in.eaf")
    write(replace(read(path), xpos=Column.of(["n", "v"])), copy := path.with_stem("copy"))
    copy.write_text(copy.read_text().replace(">mira tolu<", ">ka mira soba tolu<"))
    assert read(copy).xpos.tolist() == ["_", "n", "_", "v"]
    write(guessed(read(copy), ["x"] * 4), again := path.with_stem("again"))
    assert read(again).xpos.tolist() == ["x", "n", "x", "v"]
    assert again.read_text().count("<REF_ANNOTATION") == 9


@pytest.mark.parametrize("name", ["x.usfm", "x.json"])
def test_a_name_that_cannot_be_honoured_is_refused(saved, tmp_path, name):
    with pytest.raises(UsageError, match=r"\.conllu"):
        write(read(saved(toolbox(TEXT))), tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("with_lexicon", [False, True])
def test_a_tag_map_names_the_upos_of_a_texts_own_tags(saved, run, tmp_path, with_lexicon):
    text = saved("1\tka\t_\t_\tzz" + "\t_" * 5 + "\n2\tni" + "\t_" * 8 + "\n\n", "in.conllu")
    flags = ["--lexicon", saved("word,tag\nni,n\n", "words.csv")] * with_lexicon
    output, names = tmp_path / "out.conllu", saved("zz,SCONJ\n", "map.csv")
    assert run("tag", text, "--tag-map", names, *flags, "-o", output, "--threads", 1).status == 0
    assert read(output).upos[0] == "SCONJ"


def test_a_copy_of_one_of_several_inputs_says_how_to_name_it(saved, run, tmp_path):
    inputs = saved(elan(TEXT), "a.eaf"), saved(elan(TEXT), "b.eaf")
    outcome = run("tag", *inputs, "-o", tmp_path / "out.eaf")
    assert "there are 2; name it with --original" in outcome.err
