"""`bluejay.search`: what a term means, tables of counts, and the ways out."""

import re
from pathlib import Path

import openpyxl
import pytest

import bluejay
from bluejay import Count, UsageError, search
from bluejay.data.search import counting, finding, layers, terms
from tests.glossed import glossed
from tests.workbench.bench import Bench
from tests.workbench.exports import MARKET, RIVER, flex

pytestmark = pytest.mark.quick

PAGE = (Path(__file__).parents[2] / "docs/search.md").read_text(encoding="utf-8")
TEXT = glossed(
    "Kalota ka-lota 3sg.nfut-go, ñu ñu crab, nu nu moon, tamoon tam-oon dog-PL",
    "nilota ni-lota 1sg.NFUT-go 0.4, kalota ka-lota 3sg.nfut-go 0.9, n\u0303u, "
    "kapeku ka-peku NEG-eat",
    "lota lota go.IMP, kalota ka-lota 3sg.nfut-go, ka\u0330ra, tamooni tam-oon-i dog-PL-ᴇʀɢ, -",
    translation="The crab goes.",
)
TREES = """\
# newdoc id = Crabs
# speaker = Ana
1 mira mira NOUN n Case=Acc,Nom 2 nsubj _ _
2 tolu tolu VERB _ _ 0 root _ _
3 soba soba NOUN n Case=Acc 2 obj _ _

1 sanu sanu VERB _ _ 0 root _ _
2 keno keno ADJ adj Case=Nom 1 nsubj:pass _ HeadGuess=1
3 wele wele ADJ _ _ _ _ _ _

# newdoc id = Notes
# judgement = *
1 soba soba NOUN n _ 2 obj _ _
2 tolu tolu VERB _ _ 0 root _ _

"""


@pytest.fixture
def trees(tmp_path):
    lines = (
        line if line[:1] == "#" else line.replace(" ", "\t") for line in TREES.splitlines(True)
    )
    (path := tmp_path / "trees.conllu").write_text("".join(lines), encoding="utf-8")
    return path


def forms(hits):
    return " ".join(hit.word.form for hit in hits)


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"gloss": "nfut"}, "Kalota nilota kalota kalota"),
        ({"gloss": "NFUT", "match_case": True}, "nilota"),
        ({"gloss": "fut"}, ""),
        ({"gloss": "erg"}, "tamooni"),
        ({"gloss": '"go"'}, "Kalota nilota kalota kalota"),
        ({"gloss": "dog-PL"}, "tamoon tamooni"),
        ({"gloss": ["dog", "ERG"]}, "tamooni"),
        ({"gloss": "go", "status": "guessed"}, "nilota kalota"),
        ({"morpheme": "ka", "without": {"gloss": "go"}}, "kapeku"),
        ({"morpheme": "ka", "gloss": "go", "same_morpheme": True}, ""),
        ({"morpheme": "ka", "gloss": "neg", "same_morpheme": True}, "kapeku"),
        ({"morpheme": "ni-lota"}, "nilota"),
        ({"word": "nu"}, "nu"),
        ({"word": "ñu"}, "ñu n\u0303u"),
        ({"word": "nu", "ignore_accents": True}, "ñu nu n\u0303u"),
        ({"word": "-oon"}, "tamoon"),
        ({"morpheme": "-oon"}, "tamoon tamooni"),
        ({"word": "ka-"}, "Kalota kalota kapeku kalota"),
        ({"word": "-oo-"}, "tamoon tamooni"),
        ({"word": "-"}, "-"),
        ({"word": ".*"}, ""),
        ({"word": "lota kalota"}, "lota"),
        ({"word": "^[kn].l", "pattern": True}, "Kalota nilota kalota kalota"),
        ({"word": "^n\u0303", "pattern": True}, "ñu n\u0303u"),
        ({"morpheme": "^_$", "pattern": True}, ""),
        ({"gloss": "go", "after": {"gloss": "go"}}, "nilota lota"),
        ({"word": "kalota", "without": {"before": {"gloss": "go"}}}, "Kalota"),
        ({"query": "-oon"}, "tamoon tamooni"),
        ({"query": "crab"}, "ñu"),
        ({"query": "goes", "word": "lota"}, "lota"),
    ],
)
def test_what_a_term_finds(asked, found):
    assert forms(search(TEXT, **asked)) == found


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"feature": "Case=Nom"}, "mira keno"),
        ({"relation": "nsubj", "head": {"lemma": "sanu"}}, "keno"),
        ({"relation": "obj", "order": "before"}, "soba"),
        ({"tag": "adj"}, "keno"),
        ({"tag": "ADJ"}, "keno wele"),
        ({"tag": "noun", "text": "notes"}, "soba"),
        ({"speaker": "Ana", "without": {"tag": "n"}}, "tolu"),
        ({"headword": "sanu"}, "sanu"),
    ],
)
def test_the_layers_of_a_treebank(trees, asked, found):
    assert forms(search(trees, **asked)) == found


def test_a_translation_without_spaces_is_searched_in_part():
    assert len(search(glossed("ka, mira", translation="女人看见河"), translation="看见")) == 2


def test_a_plain_query_says_where_it_was_found():
    assert search(TEXT, "crab").found_on == {"gloss": 1, "translation": 3}


def test_hits_are_indexed_and_printed():
    hits = search(TEXT, gloss="nfut")
    assert (hits[1].position, hits[1].status, hits[-1].status) == (1, "guessed", "checked")
    assert [morpheme.form for morpheme in hits[1].morphemes] == ["ni"]
    assert (len(hits.sentences), forms(hits[2:])) == (3, "kalota kalota")
    assert str(hits[:2]).splitlines() == [
        "2 hits in 2 sentences",
        "     0  [Kalota] ñu nu tamoon  ka-lota  3sg.nfut-go",
        "     1  [nilota] kalota n\u0303u kapeku  ni-lota  1sg.NFUT-go  (guessed)",
    ]
    assert hits._repr_html_().count("<mark") == 4


def test_a_paradigm():
    table = search(TEXT, stem="lota").count("grammar", words=True)
    assert {row: (table.words(row), table[row]) for row in table} == {
        "1sg.NFUT": (["nilota"], Count(guessed=1)),
        "3sg.nfut": (["kalota"], Count(checked=2, guessed=1)),
        "IMP": (["lota"], Count(checked=1)),
    }
    assert str(table).splitlines()[1:3] == [
        "1sg.NFUT             nilota (guessed) +1?",
        "3sg.nfut             kalota 2 +1?",
    ]
    assert search(TEXT, gloss="nfut").count("morpheme").rows == ["ka", "ni"]


def test_a_table_of_word_order_leaves_starred_sentences_out(trees):
    table = search(trees).count("relation", "order")
    assert (table.columns, table.starred) == (["before", "after", "root", "_"], 2)
    assert [table["obj", side].total for side in ("before", "after")] == [0, 1]
    assert table["nsubj:pass", "after"] == Count(guessed=1)
    assert table["_", "_"] == Count(blank=1)
    assert forms(table.hits("nsubj", "before")) == "mira"
    assert search(trees, judgement="*").count("head.word")["tolu"].checked == 1
    assert search(trees, tag="NOUN").count("feature:Case").rows == ["Acc", "Acc,Nom"]


def test_text_stays_text_in_a_table(tmp_path):
    table = search(bluejay.Corpus.from_sentences([["=1+1", "<i>", "=1+1"]])).count("word")
    table.write(tmp_path / "counts.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "counts.xlsx").active
    assert list(sheet.values) == [("Word", "checked", "guessed"), ("=1+1", 2, 0), ("<i>", 1, 0)]
    assert sheet["A2"].data_type == "s" and "<i>" not in table._repr_html_()
    assert table.to_pandas().loc["=1+1", "checked"] == 2


def test_no_hits_can_be_shown_and_counted():
    hits = search(TEXT, "zzz")
    table = hits.count("gloss", "head.morpheme", words=True)
    assert (str(hits), len(hits.sentences), table.rows) == ("0 hits in 0 sentences", 0, [])
    assert (str(table), table["go", "ka"], len(table.to_pandas())) == ("Gloss", Count(), 0)
    assert search(bluejay.Corpus.from_sentences([[]]), "ka").count("grammar").rows == []


def test_hits_become_examples_with_their_titles(trees, tmp_path):
    search(trees, word="keno").write(tmp_path / "a.tex", style="expex")
    written = (tmp_path / "a.tex").read_text(encoding="utf-8")
    assert re.search(r"sanu \\\w+\{keno\} wele", written) and "Crabs" in written


def test_files_projects_and_learners_are_searched_alike(tmp_path):
    (tmp_path / "a.flextext").write_text(flex(River=RIVER, Market=MARKET), encoding="utf-8")
    (tmp_path / "b.tok").write_text("ra ka\n", encoding="utf-8")
    files = [tmp_path / "a.flextext", tmp_path / "b.tok"]
    Bench(tmp_path / "all.bluejay", *files).close()
    for corpus in files, tmp_path / "all.bluejay":
        table = search(corpus, word="ra").count("text")
        assert {row: table[row].total for row in table} == {"Market": 2, "b.tok": 1}
    learner = bluejay.Learner(files[0])
    learner.tag_word("lupo", "NOUN")
    assert forms(search(learner, tag="NOUN", gloss="fish")) == "lupo lupo"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"glos": "go"}, "no layer: choose from word, morpheme"),
        ({"gloss": ""}, "nothing to search for"),
        ({"head": "VERB"}, "takes terms by layer"),
        ({"head": {"head": {"tag": "X"}}}, "cannot stand inside"),
        ({"status": "mine"}, "no status"),
        ({"word": "a" * 501}, "500 characters"),
        ({"word": ["a"] * 21}, "20 conditions"),
        ({"word": "(ka", "pattern": True}, "no valid pattern: missing \\)"),
        ({"word": "(a{9999}){9999}", "pattern": True}, "repeats are too large"),
        ({"word": "(" * 20 + "a" + ")+" * 20, "pattern": True}, "repeats are too large"),
        ({"word": "^(a|aa)+$", "pattern": True}, "takes too long"),
    ],
)
def test_bad_searches_are_refused(asked, message):
    with pytest.raises(UsageError, match=message):
        search(bluejay.Corpus.from_sentences([["a" * 90 + "b"]]), **asked)


def test_a_table_that_no_spreadsheet_holds_is_refused(tmp_path):
    hits = search(bluejay.Corpus.from_sentences([[f"w{n}"] for n in range(1001)]))
    with pytest.raises(UsageError, match="1,001 rows and 1,001 columns"):
        hits.count("word", "word").write(tmp_path / "counts.csv")


def test_the_manual_has_every_layer_and_limit():
    assert {*layers.LAYERS} <= {*re.findall(r"`(\w+)`", PAGE)}
    limits = terms.TERM_CHARACTERS, terms.MOST_REPEATS, finding.MOST_CONDITIONS
    for limit in *limits, counting.MOST_CELLS, counting.MOST_COLUMNS:
        assert f"{limit:,}" in PAGE


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    bluejay.write(TEXT, "texts.conllu")
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert "4 hits in 3 sentences" in capsys.readouterr().out
    assert {"nfut.docx", "lota.xlsx"} <= {path.name for path in tmp_path.iterdir()}


def test_a_label_is_found_in_a_real_flex_export(shared):
    text = bluejay.read(shared / "data/interlinear/vatlongos.xml")
    assert len(search(text, "nfut")) == len(search(text, gloss="NFUT")) == 728
