"""USFM, CoNLL-U Plus, and the structured files that are refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay import InputError, read

pytestmark = pytest.mark.quick

BIBLE = r"""\id MAT A draft
\h Title
\mt1 Title
\ip An introduction.
\c 1
\s1 A heading
\p
\v 1 Ka \nd mi\nd*ra\f + \fr 1:1 \ft A \+w note\+w*.\f* tolu. Ni~soba
\q1 \w sanu|lemma="x"\w*,\x - \xo 1:1 \xt Luke 3\x*
\s Another heading
\q2 \zaln-s |x-strong="G1"\*\w peku|x-n="1"\w*\zaln-e\*. \v 2-3 \va 4\va* Lupa \fig A|a\fig*ni.
\c 2 \p \v 1 Kena!
"""
PLUS = (
    "# global.columns = ID FORM UPOS GLOSS MISC\n"
    "# sent_id = a\n1\tka\tDET\tthe\tA=b\n2\tni\t_\t*\t_\n"
)


def test_usfm_gives_its_verses_alone(saved, validation_errors):
    corpus = read(saved(BIBLE, "41MAT.SFM"))
    assert list(map(" ".join, corpus.text)) == [
        "Ka mira tolu .",
        "Ni soba sanu , peku .",
        "Lupa ni .",
        "Kena !",
    ]
    refs = [sentence.comments["ref"] for sentence in corpus]
    assert refs == ["MAT 1:1", "MAT 1:1", "MAT 1:2-3", "MAT 2:1"]
    assert validation_errors(corpus) == []


MARKUP = [
    "{}",
    "\\wj {}\\wj*",
    "\\w {}|a\\w*",
    "{}\\f + \\ft no\\f*",
    "\n\\s no\n\\p {}",
    "\\v 7 {}",
]


@given(st.lists(st.tuples(st.sampled_from(MARKUP), st.text("akŋ", min_size=1)), min_size=1))
def test_no_markup_adds_or_loses_a_word(saved, pieces):
    text = " ".join(markup.format(word) for markup, word in pieces)
    assert read(saved(f"\\id GEN\n\\c 1\n\\v 1 {text}")).form.tolist() == [w for _, w in pieces]


def test_conllu_plus_is_read_by_its_columns(saved):
    corpus = read(saved(PLUS))
    assert (corpus.form.tolist(), corpus.upos.tolist()) == (["ka", "ni"], ["DET", "_"])
    assert corpus.misc.tolist() == ["Gloss=the|A=b", "_"]
    assert corpus[0].comments == {"sent_id": "a"}
    with pytest.raises(InputError, match=r"line 5: global\.columns has 5 fields, and this 2"):
        read(saved(PLUS + "3\tsu\n"))


@given(st.permutations(["FORM", "UPOS", "HEAD", "X:Y"]))
def test_its_columns_may_come_in_any_order(saved, names):
    cells = {"FORM": "#", "UPOS": "SYM", "HEAD": "0", "X:Y": "z"}
    row = "\t".join(map(cells.get, names))
    corpus = read(saved(f"# global.columns = {' '.join(names)}\n{row}\n\n{row}\n"))
    assert (
        list(zip(corpus.form, corpus.upos, corpus.head, corpus.misc, strict=True))
        == [("#", "SYM", "0", "X:Y=z")] * 2
    )


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('{"text": "Ka mira, tolu."}\n{"text": "Ni."}\n', "JSON"),
        ('[\n  ["ka", "mira"]\n]', "JSON"),
        ("tx@A\tA\t00:00:00.000\t00:00:01.000\tKa mira.\n" * 2, "table that ELAN exported"),
        ("ka\tDET\nmira\tNOUN\n\nni\tDET\n", "a table"),
        ('id,text\n1,"Ka mira, tolu."\n2,Ni soba.\n', "a table"),
        ("id;text\n1;Ka mira, tolu.\n2;Ni soba.\n", "a table"),
        ('<?xml version="1.0"?>\n<lift version="0.13">', "LIFT"),
        ('<doc id="1">\nKa mira.\n</doc>', "XML"),
        ("<TEI><text>Ka mira.</text></TEI>", "XML"),
        ('File type = "ooTextFile"\nObject class = "TextGrid"', "TextGrid"),
        ("@UTF8\n@Begin\n*CHI:\tka mira .\n", "CHAT"),
        ("1\n00:00:01,000 --> 00:00:02,000\nKa mira.\n", "subtitles"),
        ("\\documentclass{article}\nKa mira.\n", "LaTeX"),
        ("( (S (NP (N ka)) (V tolu)))\n", "trees"),
    ],
)
def test_a_structured_file_is_refused_by_its_kind(saved, content, kind):
    with pytest.raises(InputError, match=f"{kind}.*format=.raw"):
        read(saved(content))
    assert len(read(saved(content), format="raw"))


@pytest.mark.parametrize(
    "content",
    [
        "<s> ka mira </s>\n<s> ni </s>\n",
        "<unk> <unk> mira\n",
        "\tKa mira, tolu.\n\tNi soba, sanu.\n\tKa, ni.\n",
        "[Ka] mira.\n",
        "(Ka (mira) tolu.)\n",
        "ka , mira\nni , soba\nsu , ka\n",
    ],
)
def test_prose_that_only_resembles_one_is_read(saved, content):
    assert len(read(saved(content))) == content.count("\n")
