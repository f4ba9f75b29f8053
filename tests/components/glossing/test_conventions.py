"""A person's ways of analysing are carried to words that they never analysed."""

import unicodedata

import pytest

import bluejay
from bluejay.data.leipzig import atoms
from bluejay.data.morphemes import line
from tests.components.glossing.languages import (
    FUTURE,
    MANY_STEMS,
    PAST,
    STEMS,
    analysed,
    bare,
    guessed,
    in_sentences,
    paradigms,
    prefix,
    shown,
    suffix,
    text_of,
)

PLURAL = suffix("ni", "PL")


def infix(forms, glosses, at=1):
    """Two templates, of the stem's two parts and of its gloss."""

    def way(stem, gloss):
        marked = forms.format(stem[:at], stem[at:])
        return marked.replace("<", "").replace(">", ""), marked, glosses.format(gloss)

    return way


def voiced(stem, gloss):
    return (
        stem[:-1] + stem[-1].translate(str.maketrans("ktp", "gdb")) + "u",
        f"{stem}-u",
        f"{gloss}-IMP",
    )


WAYS = {
    "own labels": [suffix("ni", "3sg.Subj"), prefix("ka", "мн"), suffix("su", "I>II:erg")],
    "clitics": [prefix("ka", "DEF", "="), suffix("mu", "Q", "="), PLURAL],
    "clitic and affix": [lambda s, g: (f"ka{s}tamu", f"ka={s}-ta=mu", f"DEF={g}-PST=Q")],
    "infix glossed first": [infix("{}<um>{}", "<AV>{}")],
    "infix glossed last": [infix("{}<um>{}", "{}<AV>")],
    "infix after a syllable": [infix("{}<ho>{}", "<AV>{}", 2)],
    "infix before the last letter": [infix("{}<ho>{}", "{}<AV>", -1)],
    "two infixes": [infix("{}<um><in>{}", "<AV><PFV>{}"), infix("{}<in>{}", "<PFV>{}")],
    "infix in a prefix": [lambda s, g: (f"pina{s}", f"p<in>a-{s}", f"<PFV>CAUS-{g}")],
    "infix and affixes": [
        lambda s, g: (f"wo{s[0]}um{s[1:]}ta", f"wo-{s[0]}<um>{s[1:]}-ta", f"FUT-<AV>{g}-PST")
    ],
    "first syllable copied": [lambda s, g: (s[:2] + s, f"{s[:2]}~{s}", f"IPFV~{g}")],
    "last syllable copied": [lambda s, g: (s + s[-3:], f"{s}~{s[-3:]}", f"{g}~PL")],
    "whole copy": [lambda s, g: (s + s, f"{s}~{s}", f"{g}~PL")],
    "whole copy with a hyphen": [lambda s, g: (f"{s}-{s}", f"{s}~{s}", f"{g}~PL")],
    "copy glossed as its stem": [lambda s, g: (s + s, f"{s}~{s}", f"{g}~{g}")],
    "copy with no tilde": [lambda s, g: (s[:2] + s, f"{s[:2]}-{s}", f"RED-{g}")],
    "copy named RED": [lambda s, g: (s[:2] + s, f"RED~{s}", f"IPFV~{g}")],
    "copy with an infix": [
        lambda s, g: (f"{s[0]}um{s[1]}{s}", f"{s[0]}<um>{s[1]}~{s}", f"<AV>IPFV~{g}")
    ],
    "zero suffix": [lambda s, g: (f"ka{s}", f"ka-{s}-Ø", f"DEF-{g}-NOM")],
    "zero prefix": [lambda s, g: (f"{s}ni", f"0-{s}-ni", f"3-{g}-PL")],
    "two zeros": [lambda s, g: (f"ka{s}", f"ka-{s}-∅-∅", f"DEF-{g}-SG-NOM")],
    "underlying suffix": [lambda s, g: (f"{s}l{s[-2]}r", f"{s}-lAr", f"{g}-PL")],
    "sound change": [voiced],
    "lost vowel": [lambda s, g: (f"{s[:-2]}{s[-1]}im", f"{s}-im", f"{g}-1SG")],
    "written hyphen": [
        lambda s, g: (f"{s}-ni", f"{s}-ni", f"{g}-PL"),
        lambda s, g: (f"ka-{s}", f"ka={s}", f"DEF={g}"),
    ],
    "apostrophe": [suffix("’a", "PL"), prefix("k'", "DEF")],
    "circumfix": [lambda s, g: (f"ge{s}et", f"ge-{s}-et", f"PTCP-{g}-PTCP")],
}


@pytest.mark.parametrize("name", WAYS)
def test_a_way_of_analysing_is_carried_to_other_stems(name):
    given, asked = paradigms(*WAYS[name], stems=MANY_STEMS)
    assert analysed(given, asked) == asked


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("letter", ["ó", "o\u200c", "\ue000"])
def test_accents_and_unusual_letters_come_out_as_they_were_typed(form, letter):
    stems = {unicodedata.normalize(form, s[0] + letter + s[1:]): g for s, g in STEMS.items()}
    given, asked = paradigms(suffix(unicodedata.normalize(form, "ñé"), "PL"), voiced, stems=stems)
    assert analysed(given, asked) == asked


def test_another_encoding_or_apostrophe_is_the_same_morpheme():
    given, _ = paradigms(suffix("'é", "PL"))
    assert analysed(given, [("Pelok’e\u0301",)])[0][1:] == ("pelok-'é", "hunt-PL")


def test_a_new_stem_keeps_its_own_encoding():
    assert analysed(paradigms()[0], [("wohe\u0301’ux",)])[0][1:] == ("wo-he\u0301’ux", "FUT-?")


@pytest.mark.parametrize("first", [True, False])
def test_an_infix_may_be_a_morpheme_of_its_own(first, tmp_path):
    def way(stem, gloss):
        rows = [("-um-", "AV", "infix"), (stem, gloss, "stem")]
        return stem[0] + "um" + stem[1:], rows if first else rows[::-1]

    def word(form, rows=()):
        morphs = "".join(
            f'<morph type="{kind}"><item type="txt" lang="qaa">{own}</item>'
            f'<item type="gls" lang="en">{gloss}</item></morph>'
            for own, gloss, kind in rows
        )
        inside = f'<item type="txt" lang="qaa">{form}</item><morphemes>{morphs}</morphemes>'
        return f"<phrase><words><word>{inside}</word></words></phrase>"

    entries = list(STEMS.items())
    words = [word(stem, [(stem, gloss, "stem")]) for stem, gloss in entries]
    words += [word(*way(*entry)) for entry in entries[:-1]] + [word("pumelok")]
    (path := tmp_path / "text.flextext").write_text(
        "<document><interlinear-text><paragraphs><paragraph><phrases>"
        f"{''.join(words)}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )
    found = [(m.form, m.gloss, m.kind) for m in bluejay.gloss(path)[-1][0].morphemes]
    assert found == [(form.strip("-"), *rest) for form, *rest in way(*entries[-1])[1]]


@pytest.mark.parametrize("first", [True, False])
def test_an_infix_of_toolbox_is_a_morpheme_of_its_own(first, tmp_path):
    def record(stem, gloss):
        rows = [("-um-", "AV"), (stem, gloss)][:: 1 if first else -1]
        forms, glosses = ("".join(f"{row[at]:9}" for row in rows) for at in (0, 1))
        return f"\\ref 1\n\\tx {stem[0]}um{stem[1:]}\n\\mb {forms}\n\\ge {glosses}\n\n"

    records = [f"\\ref 1\n\\tx {s}\n\\mb {s}\n\\ge {g}\n\n" for s, g in STEMS.items()]
    records += [record(*entry) for entry in list(STEMS.items())[:-1]]
    (path := tmp_path / "text.sfm").write_text("".join(records) + "\\ref 2\n\\tx pumelok\n")
    found = [(m.form, m.gloss) for m in bluejay.gloss(path)[-1][0].morphemes]
    assert found == [("um", "AV"), ("pelok", "hunt")][:: 1 if first else -1]


def test_breaks_alone_teach_breaks():
    given, asked = paradigms(PLURAL)
    assert analysed([w[:2] for w in given], asked) == [(*w[:2], "_") for w in asked]


@pytest.mark.parametrize(
    "name", ["clitics", "infix glossed last", "first syllable copied", "zero suffix"]
)
def test_given_breaks_get_their_glosses(name):
    given, asked = paradigms(*WAYS[name])
    assert [shown(word) for word in guessed(given, [w[:2] for w in asked])] == asked


def test_given_cells_stay_and_blank_ones_are_filled():
    asked = [("pelokta", "pelok-ta", "chase-?"), ("wovadim", "wo-vadim", "IRR-?")]
    asked += [("rupesta", "", "?-PST"), ("tolakta", "tol-akta")]
    assert [shown(word)[1:] for word in guessed(paradigms()[0], asked)] == [
        ("pelok-ta", "chase-PST"),
        ("wo-vadim", "IRR-paint"),
        ("rupes-ta", "weave-PST"),
        ("tol-akta", "_"),
    ]


def test_a_partly_glossed_word_teaches_the_part():
    given, asked = paradigms(PLURAL)
    given = [(*w[:2], "?-PL") if w[0].endswith("ni") else w for w in given]
    assert analysed(given, asked) == asked


def test_word_glosses_that_are_lines_teach_breaks():
    given, asked = paradigms(PLURAL, prefix("ka", "DEF", "="))
    found = guessed([(w[0], "", "", w[2]) for w in given], [given[1][:1], *(w[:1] for w in asked)])
    assert [shown(word) for word in found] == [given[1], *asked]
    assert [word.gloss for word in found[1:]] == [word[2] for word in asked]


def test_breaks_that_we_cut_are_less_sure_than_a_word_left_whole():
    given = [(w[0], "", "", w[2]) for w in paradigms()[0]]
    whole, cut = (word.confidences["morphemes"] for word in guessed(given, given[:2]))
    assert cut < 0.7 < 0.9 < whole < 1


def test_free_word_glosses_are_repeated_and_give_no_sure_breaks():
    given = [(s + "ta", "", "", f"he did {g}") for s, g in STEMS.items()] * 3
    known, new = guessed(given, [("tolakta",), ("huxita",)])
    assert (known.gloss, new.gloss) == ("he did walk", "_")
    assert not known.morphemes or known.confidences["morphemes"] < 0.7


def test_free_word_glosses_beside_morphemes_are_kept_apart_from_them():
    given, asked = paradigms(PLURAL)
    given = [(*w, f"he did {w[2][:-4]}") if w[2].endswith("PST") else w for w in given]
    known, led, new = guessed(given, [("tolakta",), ("pelokni", "", "", "they hunt"), asked[0][:1]])
    assert (known.gloss, shown(known)) == ("he did walk", given[1][:3])
    assert (led.gloss, shown(led)) == ("they hunt", asked[-1])
    assert new.confidences["gloss"] < 0.5


def translated(asked, translations, name="{}"):
    """Each given sentence has a name and a verb. The glosses are in the second language."""
    names = ["Anu", "Belo", "Ciri", "Dano", "Emi", "Faru", "Gito"]
    sentences, lines = [], []
    for at, (stem, gloss) in enumerate(list(STEMS.items()) * 3):
        way, helper = [(bare, "can"), (PAST, "did"), (FUTURE, "will")][at // len(STEMS)]
        who = names[at % 7] + "nlrsmk"[at // 7]
        sentences.append([way(stem, gloss), (who, who, name.format(who))])
        lines.append({"xx": f"Zo {stem[::-1]} {who}", "en": f"Then {who} {helper} {gloss}."})
    text = text_of([*sentences, [(form,) for form in asked.split()]], [*lines, translations])
    return bluejay.gloss(text)


def test_a_new_stem_is_glossed_in_the_language_of_the_glosses_and_a_name_is_copied():
    result = translated("huxebta Jomi", {"xx": "Zo bexuh Jomi", "en": "Then Jomi did whistle."})
    assert [shown(word)[1:] for word in result[-1]] == [
        ("huxeb-ta", "whistle-PST"),
        ("Jomi", "Jomi"),
    ]


def test_a_name_is_copied_with_no_translation():
    assert shown(translated("tolakta Jomi", {})[-1][1]) == ("Jomi", "Jomi", "Jomi")


def test_a_stem_with_nothing_to_go_by_is_unknown():
    (word,) = guessed(paradigms()[0], [("huxebta",)])
    assert shown(word)[1:] == ("huxeb-ta", "?-PST")
    assert word.confidences["morpheme_glosses"] == 0


@pytest.mark.parametrize("label", ["ERG", "3SG", "3sg", "I"])
def test_no_label_is_invented(label):
    result = translated(f"huxebta {label} Jomi", {"en": f"Then Jomi {label} did {label}."})
    offered = {m.gloss for at in range(3) for a in result.alternatives(-1, at) for m in a.morphemes}
    found = [atom for gloss in offered for atom in atoms(gloss)]
    assert {a.text for a in found if a.text.isupper() or a.person_and_number} <= {"PST", "FUT"}


ENTRIES = [
    (["tolak", "tolg"], "stem", "", [("walk", "v")]),
    (["mirun"], "stem", "1", [("swim", "v")]),
    (["mirun"], "stem", "2", [("river", "n")]),
    (["sobek"], "stem", "", [("heron", "n"), ("tall man", "n")]),
    (["-ta", "-da"], "suffix", "", [("PST", "sfx")]),
    (["wo-"], "prefix", "", [("FUT", "pfx")]),
    (["=mu"], "enclitic", "", [("Q", "prt")]),
    (["ka="], "proclitic", "", [("DEF", "det")]),
    (["-um-"], "infix", "", [("AV", "ifx")]),
]


def lift(forms, kind, homograph, senses):
    def form(text):
        return f'<form lang="qaa"><text>{text.strip("-=")}</text></form>'

    trait = f'<trait name="morph-type" value="{kind}"/>'
    inside = f"<lexical-unit>{form(forms[0])}</lexical-unit>{trait}"
    inside += "".join(f"<variant>{form(other)}{trait}</variant>" for other in forms[1:])
    for gloss, tag in senses:
        inside += f'<sense><grammatical-info value="{tag}"/>'
        inside += f'<gloss lang="en"><text>{gloss}</text></gloss></sense>'
    order = f' order="{homograph}"' * bool(homograph)
    return f'<entry id="{forms[0]}{homograph}"{order}>{inside}</entry>'


def toolbox(forms, _, homograph, senses):
    lines = [f"\\lx {forms[0]}", *[f"\\hm {homograph}"] * bool(homograph)]
    lines += [f"\\a {form}" for form in forms[1:]]
    lines += [f"\\sn {n}\n\\ps {tag}\n\\ge {gloss}" for n, (gloss, tag) in enumerate(senses, 1)]
    return "\n".join(lines) + "\n\n"


def rows(forms, _, __, senses):
    return "".join(f"{form}\t{tag}\t{gloss}\n" for form in forms for gloss, tag in senses)


LEXICONS = {
    "words.lift": f'<lift version="0.13">{"".join(lift(*each) for each in ENTRIES)}</lift>',
    "words.sfm": "".join(toolbox(*each) for each in ENTRIES),
    "words.tsv": "word\ttag\tgloss\n" + "".join(rows(*each) for each in ENTRIES),
}


@pytest.mark.parametrize("name", LEXICONS)
def test_a_lexicon_is_enough_to_start_from(name, tmp_path):
    (path := tmp_path / name).write_text(LEXICONS[name])
    cases = [
        ("wotolakmu", "Will he walk?", "wo-tolak=mu", "FUT-walk=Q", "pfx-v=prt"),
        ("tolgda", "He walked.", "tolg-da", "walk-PST", "v-sfx"),
        ("mirunta", "He did swim.", "mirun-ta", "swim-PST", "v-sfx"),
        ("kamirun", "The river.", "ka=mirun", "DEF=river", "det=n"),
        ("kasobek", "The tall man.", "ka=sobek", "DEF=tall.man", "det=n"),
        ("sobekmu", "A heron?", "sobek=mu", "heron=Q", "n=prt"),
        ("tumolak", "He walks.", "um-tolak", "AV-walk", "ifx-v"),
    ]
    text = text_of([[case[:1]] for case in cases], [{"en": case[1]} for case in cases])
    words = [sentence[0] for sentence in bluejay.gloss(text, lexicon=path)]
    assert [(*shown(w)[1:], line(w.morphemes, "tag")) for w in words] == [c[2:] for c in cases]
    if name != "words.tsv":
        assert (words[1].lemma, words[1].morphemes[1].headword) == ("tolak", "ta")
        assert [words[2].morphemes[0].homograph, words[3].morphemes[1].homograph] == ["1", "2"]


def test_a_spreadsheet_beside_a_dictionary_is_used_too(tmp_path):
    (first := tmp_path / "words.lift").write_text(LEXICONS["words.lift"])
    (second := tmp_path / "more.tsv").write_text("word\ttag\tgloss\nhuxeb\tv\twhistle\n")
    found = analysed([], [("huxebta",)], lexicon=[first, second])
    assert found == [("huxebta", "huxeb-ta", "whistle-PST")]


def test_a_new_stem_takes_the_tag_that_its_affixes_show():
    entries = list(STEMS.items())
    given = [(*PAST(*entry), "", "v-sfx") for entry in entries[:6]]
    given += [(*PLURAL(*entry), "", "n-sfx") for entry in entries[6:]]
    text = text_of([*in_sentences(given), [("huxebta",), ("jaxomni",)]])
    assert [line(word.morphemes, "tag") for word in bluejay.gloss(text)[-1]] == ["v-sfx", "n-sfx"]


def test_a_free_gloss_among_cut_words_leaves_its_word_to_be_cut_and_is_repeated():
    given, _ = paradigms()
    given.remove(PAST("tolak", "walk"))
    words = guessed(given, [("tolakta", "", "", "they.walked"), ("tolakta",)])
    assert [(*shown(word)[1:], word.gloss) for word in words] == [
        ("tolak-ta", "walk-PST", "they.walked")
    ] * 2


@pytest.mark.parametrize(
    ("word", "translation", "wrong"),
    [(("tolakhuxeb", "tolak-huxeb"), "walk", "walk-walk"), (("huxeb",), "I", "i")],
)
def test_a_new_stem_takes_no_gloss_that_is_spoken_for(word, translation, wrong):
    given, _ = paradigms()
    sentences = [*in_sentences(given, 1), *[[word]] * 3]
    lines = [each[2].lower().replace("-", " ") for each in given] + [translation] * 3
    result = bluejay.gloss(text_of(sentences, [{"en": each} for each in lines]))
    offered = result.alternatives(len(given), 0)
    assert offered and wrong not in [line(each.morphemes, "gloss") for each in offered]


def test_a_word_gloss_that_is_a_line_has_the_boundaries_that_a_person_gave_that_word():
    given = [(*word, word[2]) for word in paradigms()[0]]
    assert guessed(given, [("tolakta", "tolak=ta")])[0].gloss == "walk=PST"
