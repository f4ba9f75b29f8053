"""Lexicons from FLEx, Toolbox, UniMorph, Wiktionary and tagged corpora."""

import json

import pytest

from bluejay import InputError, read_lexicon
from bluejay.data.tag_names import guess_upos

pytestmark = pytest.mark.quick


def form(text, language="qaa"):
    return f'<form lang="{language}"><text>{text}</text></form>'


def sense(tag, inside="", name="sense"):
    return f'<{name}><grammatical-info value="{tag}"/>{inside}</{name}>'


def entry(word, *parts, attributes=""):
    unit = f"<lexical-unit>{form('ipa', 'qaa-fonipa')}{form(word)}</lexical-unit>"
    return f"<entry {attributes}>{unit}{''.join(parts)}</entry>\n"


def morph(kind):
    return f'<trait name="morph-type" value="{kind}"/>'


VARIANT_OF_W = '<relation type="_component-lexeme" ref="w"><trait name="variant-type"/></relation>'
LIFT = "".join(
    [
        entry("wé<span>na</span>", sense("Nom", sense("Adv", "", "subsense")), attributes='id="w"'),
        entry("pilo", sense("Verbe", sense("Nom", form("eat", "en"), "reversal"))),
        entry("pilo", sense("Adv"), f"<variant>{form('pilu')}</variant>"),
        entry("wena", VARIANT_OF_W),
        entry("*dok", morph("bound stem"), sense("Verbe"), f"<citation>{form('doka')}</citation>"),
        entry("mu", morph("suffix"), sense("Verbe")),
        entry("old", sense("Nom"), attributes='dateDeleted="2020-01-01"'),
        entry("pilo wena", morph("phrase"), sense("Nom")),
        entry("bare"),
    ]
)  # fmt: skip


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_lift(saved, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><lift>\n{LIFT}</lift>'
    lexicon = read_lexicon(path := saved(text.encode(encoding)))
    assert lexicon.entries == {
        **dict.fromkeys(["wéna", "wena"], ("Nom", "Adv")),
        **{"pilo": ("Verbe", "Adv"), "pilu": ("Adv",), "doka": ("Verbe",)},
    }
    assert (lexicon.stems, lexicon.suffixes) == ({"dok": ("Verbe",)}, {"mu": ("Verbe",)})
    for skipped in "deleted: 'old' (line 8)", "of several words", "with no tag: 'bare'":
        assert f"skipped 1 {skipped}" in lexicon.summary
    assert list(read_lexicon(path, language="qaa-fonipa").entries) == ["ipa"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("\n<lift>\n<entry></lift>", "line 3: the XML is damaged"), ("<TEI/>", "as LIFT")],
)
def test_other_xml_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_lexicon(saved(text, "in.lift"))


def test_toolbox(saved):
    text = (
        "\\_sh v3.0 400 MDF\n\n\\lx wena\n\\va wina\n\\ps n\n\\pl wenat\n\\ge a gloss\ngoes on\n"
        "\n\\ps v\n\\se wenasu\n\\ps adj\n\\lx -mu\n\\ps sfx\n\\lx bare\n"
    )
    lexicon = read_lexicon(saved(text.replace("\n", "\r\n")))
    both = ("n", "v")
    assert lexicon.entries == {"wena": both, "wina": both, "wenat": ("n",), "wenasu": ("adj",)}
    assert lexicon.suffixes == {"mu": ()}
    assert "skipped 1 with no tag: 'bare' (line 15)" in lexicon.summary


@pytest.mark.parametrize("layout", ["{}\t{}\t{}\n\n", "{},{},{}\r\n", '"{}";"{}";"{}"\n'])
def test_unimorph_even_after_a_spreadsheet_has_saved_it(saved, layout):
    rows = [("dok", "doki", "V.PTCP;PST"), ("wen", "wenat", "PL;N"), ("dok", "ma doki", "V;NEG")]
    lexicon = read_lexicon(saved("".join(layout.format(*row) for row in rows)))
    assert lexicon.entries == {"doki": ("V",), "wenat": ("N",)}
    assert lexicon.stems == {"dok": ("V",), "wen": ("N",)}


def test_kaikki(saved):
    forms = [{"form": "ве́нат"}, {"form": "-"}, {"form": "vena", "tags": ["romanization"]}]
    entries = [
        {"word": "вена", "pos": "noun", "lang_code": "qaa", "forms": forms},
        {"word": "-му", "pos": "suffix", "lang_code": "qaa"},
        {"title": "вина", "redirect": "вена"},
        {"word": "док", "pos": "verb", "lang_code": "qab"},
    ]
    path = saved("\n".join(map(json.dumps, entries)))
    assert read_lexicon(path, language="qaa").entries == {"вена": ("noun",), "ве́нат": ("noun",)}
    with pytest.raises(InputError, match=r"line 4: .*language="):
        read_lexicon(path)


def test_a_tagged_corpus_lists_the_commonest_tag_first(saved):
    assert read_lexicon(saved("a/N a/V\na/V b/N\n")).entries == {"a": ("V", "N"), "b": ("N",)}
    path = saved("1\twenat\twena\tNOUN\tn" + "\t_" * 5)
    assert read_lexicon(path).entries == {"wenat": ("NOUN",)}
    assert read_lexicon(path, columns="lemma,xpos").entries == {"wena": ("n",)}


def test_several_files_make_one_lexicon_and_the_options_describe_the_first(saved):
    first = saved("1,wena,n\n2,pilé,v\n".encode("cp1252"), "first.csv")
    second = saved("\\lx pilé\n\\ps adv\n\\lx -mu\n\\ps v\n", "second.db")
    lexicon = read_lexicon([first, second], encoding="cp1252", columns="2,3")
    assert (lexicon.entries, lexicon.suffixes) == (
        {"wena": ("n",), "pilé": ("v", "adv")},
        {"mu": ("v",)},
    )
    assert lexicon.upos("adv") == "ADV"
    assert "first.csv as a table" in lexicon.summary
    assert "second.db as Toolbox" in lexicon.summary


def cited(word):
    return f"<citation>{form(word)}</citation>"


def test_a_lift_root_that_is_cited_in_another_form_is_a_stem(saved):
    entries = [
        entry("dz", morph("root"), cited("kudza"), f"<variant>{form('z')}</variant>", sense("v")),
        entry("ana", cited("mwana"), f'<field type="Plural">{form("wana")}</field>', sense("n")),
        entry("pilo", morph("stem"), cited("Pílo"), sense("n")),
        f"<entry>{cited('wena')}{sense('n')}</entry>",
    ]
    lexicon = read_lexicon(saved(f"<lift>{''.join(entries)}</lift>"))
    assert set(lexicon.entries) == {"kudza", "mwana", "wana", "pilo", "Pílo", "wena"}
    assert lexicon.stems == {"dz": ("v",), "z": ("v",), "ana": ("n",)}


def test_lift_glosses_are_english_where_there_is_a_choice(saved):
    def glossed(**glosses):
        inside = "".join(f'<gloss lang="{c}"><text>{g}</text></gloss>' for c, g in glosses.items())
        return f"<sense>{inside}</sense>"

    entries = [
        entry("wéna", glossed(pt="rio", en="river"), glossed(pt="mar"), attributes='id="w"'),
        entry("wena", VARIANT_OF_W),
        entry("mu", morph("suffix"), glossed(pt="PL", en="PL")),
        entry("pilo", f"<sense><definition>{form('to eat', 'en')}</definition></sense>"),
    ]
    lexicon = read_lexicon(saved(f"<lift>{''.join(entries)}</lift>"))
    river = ("river",)
    assert lexicon.glosses == {"wéna": river, "wena": river, "-mu": ("PL",), "pilo": ("to eat",)}


def test_toolbox_paradigms_minor_entries_and_glosses(saved):
    text = (
        "\\lx dok,dokk\n\\lc doka\n\\ps n/v\n\\ge dig ; hole\n\\3s dokan\n\\a dog\n"
        "\\lx wena\n\\hm 1\n\\ps adv\n\\lx wena\n\\hm 2\n\\ps n, adj\n\\de wet\n\\va wina (North)\n"
        "\\lx vena\n\\mn wena 2\n\\lx -mu\n\\ps poss.suf\n"
    )
    lexicon = read_lexicon(saved(text))
    assert lexicon.stems == dict.fromkeys(["dok", "dokk", "dog"], ("n", "v"))
    assert lexicon.entries == {
        **dict.fromkeys(["doka", "dokan"], ("n", "v")),
        **{"wena": ("adv", "n", "adj"), "wina": ("n", "adj"), "vena": ("n", "adj")},
    }
    assert (lexicon.glosses_of("dokan"), lexicon.glosses_of("vena")) == (("dig", "hole"), ("wet",))
    assert lexicon.suffixes == {"mu": ()}


def test_kaikki_forms_that_are_other_words(saved):
    kinds = {"ko": "classifier", "vena": "transliteration", "wenali": "adverb", "wenat": "plural"}
    forms = [{"form": form, "tags": [tag]} for form, tag in kinds.items()]
    path = saved(json.dumps({"word": "wena", "pos": "adj", "forms": forms}))
    assert list(read_lexicon(path).entries) == ["wena", "wenat"]


@pytest.mark.parametrize(
    ("upos", "names"),
    [
        ("CCONJ", "Connecteur coordonnant; Сочинительный союз; 连词; حرف ربط"),
        ("SCONJ", "Relativizer; conn.subord; Подчинительный союз; Относительный союз"),
        ("DET", "Démonstratif; Определённый артикль; Demonstrativo1; اسم اشاره"),
        ("PROPN", "Nom propre; Имя собственное; 고유명사; اسم خاص"),
        ("PRON", "Относительное местоимение; Pronom relatif; relpro"),
        ("NOUN", "n.rel; Classificateur nominal; Имя; 名词"),
        ("AUX", "Copulative verb; глагол-связка"),
    ],
)
def test_flex_s_categories_in_its_other_languages(upos, names):
    assert {guess_upos(name) for name in names.split("; ")} == {upos}
