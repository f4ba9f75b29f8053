"""A dictionary's entries are kept whole, and a table's columns are chosen by their cells."""

import json

import pytest

from bluejay import InputError, Lexicon, read_lexicon

pytestmark = pytest.mark.quick


def entry(form, kind, senses, more=""):
    lexeme = f'<lexical-unit><form lang="qaa"><text>{form}</text></form></lexical-unit>'
    return f'<entry>{lexeme}<trait name="morph-type" value="{kind}"/>{more}{senses}</entry>'


def sense(tag, *glosses):
    texts = "".join(f'<gloss lang="en"><text>{gloss}</text></gloss>' for gloss in glosses)
    return f'<sense><grammatical-info value="{tag}"/>{texts}</sense>'


def variant(form, traits=""):
    return f'<variant><form lang="qaa"><text>{form}</text></form>{traits}</variant>'


BOUND = '<trait name="morph-type" value="bound stem"/>'
AFTER_A = '<trait name="environment" value="/ a _"/>'
LIFT = "".join([
    "<lift>",
    entry("wepa", "stem", sense("v", "jump", "hop") + sense("n", "frog"), variant("wep", BOUND)),
    entry("-ok", "suffix", sense("v", "FUT"), variant("-k", AFTER_A)),
    entry("=zi", "enclitic", sense("part", "FOC")),
    entry("ho=", "proclitic", sense("det", "DEF")),
    entry("-il-", "infix", sense("v", "PASS")),
    "</lift>",
])  # fmt: skip
TOOLBOX = (
    "\\lx wepa\n\\a wep\n\\a wepok\n\\u wepa -ok\n\\ps v\n\\ge jump\n\\ge hop\n"
    "\\ps n\n\\de frog\n\n\\lx -ok\n\\a k\n\\ps v\n\\ge FUT\n\n\\lx =zi\n\\ps part\n\\ge FOC\n\n"
    "\\lx ho=\n\\ps det\n\\ge DEF\n\n\\lx -il-\n\\ps v\n\\ge PASS\n"
)


@pytest.mark.parametrize("text", [LIFT, TOOLBOX], ids=["lift", "toolbox"])
def test_entries_keep_their_allomorphs_kinds_and_senses(tmp_path, text):
    (path := tmp_path / "words").write_text(text, encoding="utf-8")
    lexicon = read_lexicon(path)
    assert {x.headword: [morph[:2] for morph in x.allomorphs] for x in lexicon.lexemes} == {
        "wepa": [("wepa", "stem"), ("wep", "bound stem")],
        "-ok": [("ok", "suffix"), ("k", "suffix")],
        "=zi": [("zi", "enclitic")],
        "ho=": [("ho", "proclitic")],
        "-il-": [("il", "infix")],
    }
    assert lexicon.lexemes[0].senses == ((("jump", "hop"), ("v",)), (("frog",), ("n",)))
    assert lexicon.glosses_of("wepa") == ("jump", "hop", "frog")
    assert lexicon.lexemes[1].allomorphs[1].environments == (("/ a _",) if text is LIFT else ())
    assert lexicon.lookup("zi") == ("part",)
    assert "il" not in lexicon.stems
    assert "skipped" not in lexicon.summary
    assert Lexicon.from_json(json.loads(json.dumps(lexicon.to_json()))) == lexicon


@pytest.mark.parametrize(
    "fields",
    [
        "\\ps v\n\\sn 1\n\\ge jump\n\\ps n\n\\sn 2\n\\ge frog",
        "\\sn 1\n\\ps v\n\\ge jump\n\\sn 2\n\\ps n\n\\ge frog",
        "\\ge jump\n\\ps v\n\\ge frog\n\\ps n",
    ],
)
def test_a_toolbox_gloss_keeps_its_tag_in_any_order_of_fields(tmp_path, fields):
    (path := tmp_path / "words.db").write_text(f"\\lx wepa\n\\hm 2\n{fields}\n", encoding="utf-8")
    (lexeme,) = read_lexicon(path).lexemes
    assert (lexeme.homograph, lexeme.senses) == ("2", ((("jump",), ("v",)), (("frog",), ("n",))))


WORDS, TAGS, GLOSSES = "wepa,dulo,kimi,zaru", "v,n,n,adj", "jump,frog,hut,wet"


@pytest.mark.parametrize(
    "columns",
    [
        {"headword": WORDS, "pos": TAGS, "form": "past,singular,plural,base"},
        {"lemma": WORDS, "pos": TAGS, "form": "3sg.pst,sg,PL,1st person"},
        {"lemma": WORDS, "pos": TAGS, "form": "qa,qb,qa,qa"},
        {"lemma": WORDS, "pos": TAGS, "form": ",dulon,,"},
        {"word": "1,2,3,4", "lexeme": WORDS, "pos": TAGS},
        {"Tzij": WORDS, "pos": TAGS, "form": "past,singular,plural,base"},
        {"entry": "1,2,3,4", "Tzij": WORDS, "pos": TAGS},
        {"lemma": "wep,dul,kim,zar", "form": WORDS, "pos": TAGS},
        {"headword": WORDS, "pos": TAGS, "entry": "wepa_1,dulo_1,kimi_1,zaru_1"},
        {"word": TAGS, "pos": WORDS},
        {"word": WORDS, "pos": "1,2,3,4", "type": TAGS},
        {"word": WORDS, "category": "motion,animals,home,weather", "type": TAGS},
        {"word": WORDS, "gloss": TAGS},
        {"word": WORDS, "pos": TAGS, "gloss": ",,,", "meaning": GLOSSES},
        {"word": WORDS, "pos": TAGS, "english": "yes,no,no,yes", "meaning": GLOSSES},
        {"word": WORDS, "pos": TAGS, "meaning": "1,1,2,1", "definition": GLOSSES},
    ],
    ids=",".join,
)
def test_cells_outrank_a_heading_that_they_contradict(tmp_path, columns):
    rows = [columns, *zip(*(cells.split(",") for cells in columns.values()), strict=True)]
    (path := tmp_path / "words.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    lexicon = read_lexicon(path)
    assert lexicon.entries == {"wepa": ("v",), "dulo": ("n",), "kimi": ("n",), "zaru": ("adj",)}
    assert lexicon.glosses_of("dulo") == (("frog",) if GLOSSES in columns.values() else ())


def test_a_table_with_no_column_of_words_is_refused(tmp_path):
    (path := tmp_path / "words.csv").write_text("pos,form\nn,plural\nv,past\n", encoding="utf-8")
    with pytest.raises(InputError, match="line 1: no column holds words, only such as 'plural'"):
        read_lexicon(path)
