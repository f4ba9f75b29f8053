"""Reading FLEx, ELAN, Toolbox and CLDF."""

import logging
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay import InputError, UsageError, read
from bluejay.data import provenance
from bluejay.io import limits
from bluejay.io.comments import lines_of
from bluejay.io.interlinear import original
from tests.io.interlinear_files import TEXT, cldf, eaf, elan, flex, form_of, timed, toolbox

LAYOUTS = {
    "flex": flex,
    "older flex": partial(flex, phrase="word"),
    "elan": elan,
    "toolbox": toolbox,
    "toolbox by bytes": partial(toolbox, width=lambda cell: len(cell.encode())),
    "toolbox out of line": partial(toolbox, width=None),
    "cldf": cldf,
    "cldf retyped": lambda text: cldf(text).replace("Text,Analyzed_Word", "Text, Analyzed word"),
    "cldf with \\t": partial(cldf, tab="\\t"),
}
forms = st.text("aknŋɔú'", min_size=1, max_size=3).map("m{}a".format)
morphemes = st.tuples(forms, st.sampled_from(["go", "PL", "a<b&c"]), st.sampled_from(["n", "v"]))
words = st.tuples(st.sampled_from(["", "n", "v"]), st.lists(morphemes, min_size=1, max_size=3))
texts = st.lists(st.lists(words, min_size=1, max_size=4), max_size=3).map(TEXT.__add__)


def key(corpus, name):
    cells = (dict(item.partition("=")[::2] for item in misc.split("|")) for misc in corpus.misc)
    return [cell.get(name, "") for cell in cells]


def comments(corpus, sentence):
    lines = (line for _, line in lines_of(corpus.headers[sentence]))
    return [line for line in lines if not line.startswith(("# as_read", "# annotation_id"))]


@pytest.mark.parametrize("layout", LAYOUTS)
@given(text=texts)
def test_any_text_is_read_as_it_was_analysed(saved, layout, text):
    corpus = read(saved(LAYOUTS[layout](text)))
    assert list(corpus.text) == [tuple(form_of(own) for _, own in words) for words in text]
    words = [word for words in text for word in words]
    whole = [own[0][2] if len(own) == 1 and "cldf" not in layout else "_" for _, own in words]
    assert corpus.xpos.tolist() == [tag or own for (tag, _), own in zip(words, whole, strict=True)]
    for name, line in ("MSeg", 0), ("MGloss", 1), ("Gloss", 1):
        assert key(corpus, name) == ["-".join(m[line] for m in own) for _, own in words]
    if "cldf" not in layout:
        assert key(corpus, "StemTag") == [own[0][2] if own[1:] else "" for _, own in words]


@pytest.mark.parametrize("layout", ["flex", "elan", "toolbox"])
def test_translations_speakers_and_times(saved, validation_errors, layout):
    corpus = read(saved(LAYOUTS[layout](TEXT)))
    assert comments(corpus, 0)[-5:] == [
        "# sent_id = in-1",
        "# text = ka tolúmi",
        "# ref = r1",
        f"# {'text_en' if layout == 'flex' else 'translation'} = Free one 1",
        "# speaker_id = Ana",
    ]
    assert key(corpus, "AlignBegin") == ["1000", "", "2000", "", ""]
    assert key(corpus, "AlignEnd") == ["", "1500", "", "", "2500"]
    assert validation_errors(corpus) == []


@pytest.mark.parametrize(
    "content",
    [elan(TEXT * 2, "ref q1 q2 q3 q4 q5 q6 q7"), toolbox(TEXT * 2, "aa bb cc dd ee ft", wrap=9)],
    ids=["elan", "toolbox"],
)
def test_structure_and_content_do_without_names(saved, content):
    corpus, named = read(saved(content)), read(saved(elan(TEXT * 2)))
    assert corpus.xpos.tolist() == named.xpos.tolist()
    assert corpus.misc.tolist() == named.misc.tolist()
    assert "# translation = Free one 1" in comments(corpus, 0)


def test_the_choice_is_stated_and_can_be_overridden(saved, caplog):
    caplog.set_level(logging.INFO)
    read(path := saved(toolbox(TEXT)))
    assert "words=tx,morphemes=mb,gloss=ge,tag=wps,tag=ps,translation=ft" in caplog.text
    assert "read(tiers=" in caplog.text
    for file in path, saved(elan(TEXT), "in.eaf"):
        corpus = read(file, tiers="gloss=ps, tag=")
        assert key(corpus, "Gloss")[:2] == ["pro", "v-sfx"]
        assert not corpus.xpos.annotated.any()
        with pytest.raises(InputError, match=r"names mot, but this has only .*mb"):
            read(file, tiers="words=mot")
    with pytest.raises(UsageError, match="such as words=tx"):
        read(path, tiers="tx")


def test_tiers_that_cannot_be_told_apart_are_listed(saved):
    tiers = [(name, "", "", [timed(name, 1, 2, f"ka {name}.")]) for name in ("Ana", "Luis")]
    path = saved(eaf(tiers, [1, 2]))
    with pytest.raises(InputError, match=r"which tier .*: Ana, Luis\. .*read\(tiers="):
        read(path)
    assert list(read(path, tiers="words=Luis").text) == [("ka", "Luis", ".")]
    with pytest.raises(InputError, match=r"which marker .*: aa, bb\."):
        read(saved("\\aa ka mira tolu\n\\bb it goes\n\\aa ni soba\n\\bb a hut it is\n"))


def test_speakers_without_a_tier_of_words_take_turns(saved):
    tiers = [
        ("tx@A", "", "", [timed("a1", 1, 2, "Ka mira, (o)do."), timed("a2", 5, 6, "Peku?")]),
        ("tx@B", "", "", [timed("a3", 3, 4, "«Ta' ni»")]),
        ("gestures", "", "", [timed("a4", 1, 6, "left hand")]),
        ("translation", "", "", [timed("a5", 5, 6, "Well?")]),
    ]
    corpus = read(saved(eaf(tiers, range(1, 7))))
    assert list(map(" ".join, corpus.text)) == ["Ka mira , (o)do .", "« Ta' ni »", "Peku ?"]
    assert comments(corpus, 1)[1:] == ["# text = «Ta' ni»", "# speaker_id = B"]
    assert "# translation = Well?" in comments(corpus, 2)


def test_words_that_divide_the_time_of_their_utterance(saved):
    words = [timed("w3", "y", 5, "tolu"), timed("w1", 1, "x", "ka"), timed("w2", "x", "y", "mira")]
    tiers = [
        ("A", "", "", [timed("a1", 1, 5, "ka mira tolu"), timed("a2", 6, 9, "ni soba")]),
        (
            "B",
            "A",
            "Time_Subdivision",
            [timed("w5", 7, 9, "soba"), timed("w4", 6, 7, "ni"), *words],
        ),
    ]
    assert list(read(saved(eaf(tiers, range(10)))).text) == [("ka", "mira", "tolu"), ("ni", "soba")]


@pytest.mark.parametrize(
    ("lines", "segmented", "stems"),
    [
        (["kamira tolu", "ka mira tolu", "pro n v"], ["ka-mira", "tolu"], ["n", ""]),
        (["kami   tolu", "ka - mi tolu", "v - sfx v"], ["ka-mi", "tolu"], ["v", ""]),
        (["nabit tolu", "na=bite tolu", "pro=v adv"], ["na=bite", "tolu"], ["v", ""]),
        (["ka mirani tolu", "   mira -ni", "   n    -sfx"], ["", "mira-ni", ""], ["", "n", ""]),
    ],
)
def test_toolbox_lines_as_people_leave_them(saved, lines, segmented, stems):
    corpus = read(saved("\\t {}\n\\m {}\n\\p {}\n".format(*lines)))
    assert (key(corpus, "MSeg"), key(corpus, "StemTag")) == (segmented, stems)


def test_a_guess_in_flex_is_no_tag_of_the_linguists(saved):
    corpus = read(
        saved(flex(TEXT).replace('"pos" lang="en">n', '"pos" lang="en" analysisStatus="guess">n'))
    )
    assert corpus.xpos.tolist() == ["pro", "_", "n", "v", "adv"]
    assert provenance.without_guesses(corpus).xpos.tolist() == ["pro", "_", "_", "v", "adv"]


def test_a_folder_gives_its_texts_and_not_its_dictionaries(saved, tmp_path, caplog):
    files = {"a.xml": flex(TEXT), "b.eaf": elan(TEXT), "c.sfm": toolbox(TEXT), "d.csv": cldf(TEXT)}
    others = {"e.db": "\\lx ka\n\\ps n\n", "f.xml": "<session/>", "g.csv": "word,tag\nka,n\n"}
    for name, content in (files | others).items():
        saved(content, name)
    assert len(read(tmp_path)) == 8
    assert "e.db, f.xml, g.csv" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (flex(TEXT)[:-40], "line .*: the XML is damaged or cut short"),
        (flex(TEXT).replace("<doc", '<!DOCTYPE d [<!ENTITY a "b">]><doc'), "line 2: .*entities"),
        (flex(TEXT).replace("<paragraphs>", "<a>" * limits.XML_DEPTH), "nested over"),
        (elan(TEXT).replace('"ref@Ana" L', '"ref@Ana" PARENT_REF="tx@Ana" L'), "no root"),
        ("\\ref 1\n\\tx " + "a" * (limits.WORD_CHARACTERS + 1), "line 2: a word is over"),
        ("\\tx " + "a " * (limits.SENTENCE_WORDS + 1), "line 1: a sentence has over"),
        ("\\lx ka\n\\ps n\n", "Toolbox dictionary; give it as `lexicon`"),
    ],
    ids=range(7),
)
def test_damaged_and_oversized_files(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(content, "in.flextext" if "<doc" in content else "in.txt"))


def test_a_file_too_large_to_hold(saved, monkeypatch):
    monkeypatch.setattr(original, "MOST_CHARACTERS", 100)
    with pytest.raises(InputError, match="over 100 characters"):
        read(saved(flex(TEXT)))


@pytest.mark.parametrize(
    ("name", "sentences", "runs", "tokens"),
    [
        ("apalai.flextext", 61, 311, 311 + 93),
        ("vatlongos.xml", 468, 4625, 4625 + 1297),
        ("tuwariInterlinear.xml", 15, 107, 107 + 18),
        ("kakabe.txt", None, 7381, None),
        ("daakaka_examples.csv", 761, None, None),
        ("mc_arta_marry.eaf", 21, None, None),
        ("mc_arta_child.eaf", 127, None, None),
    ],
)
def test_published_files_give_their_counts(
    shared, validation_errors, name, sentences, runs, tokens
):
    """Runs are what white space separates."""
    corpus = read(shared / "data/interlinear" / name)
    assert sentences in (None, len(corpus))
    assert runs in (None, key(corpus, "SpaceAfter").count(""))
    assert tokens in (None, len(corpus.form))
    assert validation_errors(corpus.take(range(15))) == []
