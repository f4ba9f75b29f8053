"""Morphemes and glosses in FLEx, ELAN, Toolbox and CLDF files: copies and new ones."""

import csv
import random
import re
import unicodedata
from dataclasses import replace
from xml.etree.ElementTree import parse

import numpy as np
import pympi
import pytest

from bluejay import read, write
from bluejay.data import morphemes, provenance
from bluejay.data.column import Column
from bluejay.data.morphemes import SURE_OF, Morpheme
from bluejay.data.notes import unplaced_in
from bluejay.io.interlinear.columns import Line, columns_of, width_in_bytes
from tests.io.interlinear_files import TEXT, eaf, flex, table, timed, toolbox

pytestmark = pytest.mark.quick

SUFFIXES = [".flextext", ".eaf", ".sfm", ".csv"]
STEMS = [
    ("tolú", "go", "v"), ("ŋɔ̀ra", "river", "n"), ("sanu", "old hen", "n"), ("peku", "a<b&c", "q"),
    ("mirot", "_", "v"), ("zindo", "go-up", "tr v"), ("bela", "what?", "q"), ("lup", "to_eat", "v"),
]  # fmt: skip
AFFIXES = [("mi", "PST", "sfx"), ("ni", "3SG.POSS", "_"), ("su", "loc", "cl"), ("Ø", "SG", "sfx")]
ANALYSES = {
    "tolumi": "tolu-mi go-PST v-sfx",
    "kasanu": "ka=sanu 1SG=see pro=v",
    "pekuni": "peku-ni ?-PL ?-sfx",
}
BARE = [[("", [(form, "", "")]) for form in ANALYSES]]


def analysis_of(lines):
    forms, glosses, tags = (re.split("([-=~])", line.replace("?", "_")) for line in lines.split())
    cells = zip(forms[::2], glosses[::2], tags[::2], [None] * 9, ["", *forms[1::2]], strict=False)
    return morphemes.with_kinds(tuple(Morpheme(*own) for own in cells))


def glossed(corpus, analyses=None):
    """With these guesses, or else those of `ANALYSES`."""
    known = {form: analysis_of(lines) for form, lines in ANALYSES.items()}
    column = Column.of(analyses or [known.get(form, ()) for form in corpus.form])
    words = corpus.morphemes.combine(column, morphemes.with_guess).map(morphemes.plain_line)
    sure = dict.fromkeys(SURE_OF, np.full(len(column), 0.87))
    return provenance.with_guessed_analyses(corpus, column, words, sure)


def view(corpus):
    """Every label with its status."""
    tags, guessed = provenance.shown_tags(corpus)
    analyses = corpus.morphemes.map(
        lambda own: tuple((*m[:3], m.boundary, m.headword, m.homograph, m.guessed) for m in own)
    )
    statuses = (provenance.status(corpus, layer).tolist() for layer in ("gloss", "lemma"))
    columns = corpus.form, analyses, corpus.gloss, corpus.lemma, *statuses, tags, guessed.tolist()
    return list(zip(*columns, strict=True))


def given(corpus):
    """The forms and glosses that are a person's."""
    own = provenance.without_guesses(corpus, ["morphemes"]).morphemes
    return [" ".join(morphemes.line(one, cell) for cell in ("form", "gloss")) for one in own]


def unanalysed(suffix):
    return {
        ".flextext": re.sub("<morphemes>.*</morphemes>", "", flex(BARE)),
        ".eaf": eaf([("tx", "", "", [timed("a1", 1, 2, " ".join(ANALYSES))])], range(3)),
        ".sfm": f"\\ref 1\n\\tx {' '.join(ANALYSES)}\n\\ft They went.\n",
        ".csv": table(["ID", "Primary_Text"], ["1", " ".join(ANALYSES)]),
    }[suffix]


def random_word(draw):
    stem = Morpheme(*draw.choice(STEMS), "stem")
    found = [stem._replace(headword=stem.form + "k", homograph=draw.choice("_12"))]
    if draw.random() < 0.3:
        mark = draw.choice("-=~")
        first = Morpheme("ka", "1SG", "pro", "clitic" if mark == "=" else "prefix")
        found = [first, found[0]._replace(boundary=mark)]
    for cells in draw.sample(AFFIXES, draw.randrange(3)):
        mark = draw.choice("--=")
        kind = "clitic" if mark == "=" else draw.choice(["suffix", "suffix", "infix"])
        found.append(Morpheme(*cells, kind, mark))
    return "".join(m.form for m in found if m.form != "Ø"), tuple(found)


def random_corpus(seed):
    """Its words have nothing, a person's labels, or some of them. Also returns full analyses."""
    draw = random.Random(seed)
    sentences = [[random_word(draw) for _ in range(draw.randint(1, 9))] for _ in range(8)]
    analyses = [analysis for sentence in sentences for _, analysis in sentence]
    kept = [
        draw.choice([(), (), morphemes.GUESSABLE, ["form"], ["form", "gloss"]]) for _ in analyses
    ]
    own = Column.of([
        tuple(m.only({*cells}) for m in analysis) * bool(cells)
        for analysis, cells in zip(analyses, kept, strict=True)
    ])  # fmt: skip
    corpus = read([[form for form, _ in sentence] for sentence in sentences])
    words = Column.of([draw.choice(["_", "_", "_", "went on"]) for _ in analyses])
    gloss = words.where(words.annotated, own.map(morphemes.plain_line))
    corpus = replace(corpus, morphemes=own, gloss=gloss, lemma=own.map(morphemes.lemma_of))
    return provenance.with_morpheme_tags(corpus), analyses


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("seed", [*range(11), 18])
def test_labels_and_statuses_come_back_and_a_second_run_adds_nothing(
    tmp_path, caplog, seed, suffix
):
    corpus, analyses = random_corpus(seed)
    write(corpus, own := tmp_path / f"own{suffix}")
    assert view(read(own)) == view(corpus)
    draft = provenance.with_guesses(
        glossed(corpus, analyses), {"xpos": Column.filled(len(analyses), "v")}
    )
    for original in None, own:
        write(draft, copy := tmp_path / f"copy{suffix}", original=original)
        assert view(read(copy)) == view(draft)
    write(glossed(read(copy), analyses), again := tmp_path / f"again{suffix}")
    assert again.read_bytes() == copy.read_bytes()
    others = [(Morpheme(form, "other", kind="stem"),) for form in corpus.form]
    write(changed := glossed(read(copy), others), again)
    assert [row[:3] for row in view(read(again))] == [row[:3] for row in view(changed)]
    write(provenance.accepted(draft), clean := tmp_path / f"clean{suffix}", original=copy)
    assert view(read(clean)) == view(provenance.accepted(draft))
    assert not re.search(r"%\?|analysisStatus", clean.read_text("utf-8"))
    assert "will not read back" not in caplog.text
    if suffix == ".eaf":
        for path in own, copy, again, clean:
            assert_valid_eaf(path)


def assert_valid_eaf(path):
    document, root = pympi.Eaf(str(path)), parse(path).getroot()
    ids = [element.get("ANNOTATION_ID") for element in root.iterfind("TIER/ANNOTATION/*")]
    assert len(ids) == len(set(ids))
    for _, references, about, _ in document.tiers.values():
        constraint = document.linguistic_types[about["LINGUISTIC_TYPE_REF"]].get("CONSTRAINTS")
        assert constraint is None or constraint in document.constraints
        places = [(parent, previous) for parent, _, previous, _ in references.values()]
        assert len(places) == len(set(places))  # one first piece, and one after each
        for parent, previous in places:
            assert document.annotations[parent] == about["PARENT_REF"]
            assert not previous or references[previous][0] == parent
            assert not previous or constraint == "Symbolic_Subdivision"


@pytest.fixture
def edited(saved):
    """Gloss a text, make some replacements in the copy, and read it."""

    def edit(suffix, *replacements):
        path = saved(unanalysed(suffix), f"in{suffix}")
        write(glossed(read(path)), copy := path.with_stem("copy"))
        text = copy.read_text("utf-8")
        for old, new in replacements:
            text, count = re.subn(old, new, text, count=1)
            assert count
        return read(saved(text, f"edited{suffix}"))

    return edit


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_confidences_come_back_and_a_second_run_renews_them(edited, suffix, tmp_path):
    corpus = edited(suffix)
    assert provenance.confidence(corpus, "morpheme_glosses").tolist() == [0.87, 0.87, 0]
    surer = dict.fromkeys(SURE_OF, Column.filled(3, 0.99))
    write(replace(corpus, confidences=surer), again := tmp_path / f"again{suffix}")
    assert provenance.analysis_confidence(read(again)).tolist() == [0.99, 0.99, 0]
    assert given(read(again)) == ["_ _"] * 3


def test_deleting_the_status_confirms_a_flex_word_though_its_confidence_stays(edited):
    status = r'(<morphemes|type="gls"[^>]*) analysisStatus="\w+"', r"\1"
    assert given(edited(".flextext", status, status)) == ["tolu-mi go-PST", "_ _", "_ _"]


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_an_edited_cell_is_a_correction_and_accepts_the_breaks(edited, suffix, tmp_path):
    corpus = edited(suffix, (r"\bgo\b", "run"))
    assert given(corpus) == ["tolu-mi run-?", "_ _", "_ _"]
    assert corpus.gloss[0] == "run-PST"
    write(glossed(corpus), again := tmp_path / f"again{suffix}")
    assert view(read(again)) == view(corpus)


GAPS = ("go ", "*- go "), ("v    -", "*- v    -")


@pytest.mark.parametrize(
    ("suffix", "changes", "left"),
    [
        (".csv", [("tolu-mi", "to-lu-mi")], "to-lu-mi _"),
        (".csv", [("tolu-mi", "tolu=mi")], "tolu=mi _"),
        (".csv", [("go-PST", "***-PST")], "_ _"),
        (".sfm", [("tolumi", "tolumi   "), ("tolu ", "t- olu  "), *GAPS], "t-olu-mi _"),
        (".csv", [("tolu-mi", "to-lu-mi"), ("go-PST", "go-up-PST")], "to-lu-mi go-up-PST"),
        (".csv", [("go-PST", "PST-go")], "tolu-mi PST-go"),
    ],
)
def test_a_guessed_line_is_a_persons_only_if_they_changed_it(
    edited, tmp_path, suffix, changes, left
):
    corpus = edited(suffix, *changes)
    write(glossed(corpus), again := tmp_path / f"again{suffix}")
    for text in corpus, read(again):
        own = provenance.without_guesses(text, ["morphemes", "gloss"])
        assert given(text) == [left, "_ _", "_ _"] and own.glosses[0] == left.split()[1]
        assert {m.tag for m in own.morphemes[0]} <= {"_"}


@pytest.mark.parametrize("tags", ["", "\\ps v-sfx\n"])
@pytest.mark.parametrize(
    ("guess", "typed"),
    [
        ("tolu-mi go-PST v-sfx", "t-olu-m"),
        ("tolu-mi go-PST v-sfx", "tolumi "),
        ("tolumi go v", "tolu-m"),
    ],
)
def test_guessed_lines_with_a_cell_for_each_word_stay_guesses_under_new_breaks(
    saved, tags, guess, typed
):
    own = f"\\ref 0\n\\tx lupsu\n\\mb lup-su\n\\ge eat-LOC\n{tags}\n" * 3
    path = saved(own + "\\ref 1\n\\tx tolumi\n", "in.sfm")
    analyses = [(), (), (), analysis_of(guess)]
    write(glossed(read(path), analyses), copy := path.with_stem("copy"))
    text = copy.read_text().replace(f"mb {guess.split()[0]}", f"mb {typed}")
    corpus = read(saved(text, "edited.sfm"))
    write(glossed(corpus, analyses), again := path.with_stem("again"))
    for draft in corpus, read(again):
        left = provenance.without_guesses(draft, ["morphemes", "gloss", "xpos"])
        assert (left.misc[3], left.xpos[3]) == (f"MSeg={typed.strip()}", "_")


def test_a_persons_gloss_that_is_spelled_like_the_guess_outlasts_new_breaks(saved):
    own = "\\ref 0\n\\tx lupsu\n\\wg ate\n\\mb lup -su\n\\ge eat -LOC\n\n" * 3
    path = saved(own + "\\ref 1\n\\tx tolumi\n\\wg go\n", "in.sfm")
    write(glossed(read(path), [(), (), (), analysis_of("tolumi go v")]), path)
    corpus = read(saved(path.read_text().replace("mb tolumi", "mb tolu-mi"), "edited.sfm"))
    assert provenance.without_guesses(corpus, ["morphemes", "gloss"]).gloss[3] == "go"


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_deleting_the_question_mark_confirms_a_word(edited, suffix):
    assert given(edited(suffix, (r"87%\?", "87%"))) == ["tolu-mi go-PST", "_ _", "_ _"]


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_guesses_stay_guesses_without_their_record_or_their_confidence(edited, suffix):
    for lost in r"tolumi:\w+ kasanu:\w+ pekuni:\w+", r"87%\?":
        corpus = edited(suffix, (lost, ""))
        assert (given(corpus), corpus.gloss[1]) == (["_ _"] * 3, "1SG=see")


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
@pytest.mark.parametrize("text", ["zo tolumi kasanu", "tolumi kazanu"])
def test_guesses_follow_their_words_through_a_changed_text(edited, suffix, text):
    corpus = edited(suffix, ("tolumi +kasanu", text))
    assert corpus.gloss.tolist()[-2:] == ["1SG=see", "?-PL"]
    assert set(given(corpus)) == {"_ _"}


def test_guesses_that_lost_their_word_are_guesses_when_the_lines_are_mended(edited, saved):
    write(glossed(edited(".sfm", ("tolumi +kasanu", "kasanu"))), path := saved("", "again.sfm"))
    text = re.sub(r"tolu -mi +|go +-PST +|v +-sfx +(?=pro)", "", path.read_text())
    assert given(read(saved(text, "mended.sfm"))) == ["_ _"] * 2


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_a_correction_whose_word_is_gone_is_kept(edited, suffix, tmp_path):
    corpus = edited(suffix, (r"\bgo\b", "run"), ("tolumi +kasanu", "kasanu"))
    assert any("run" in cells for _, cells in unplaced_in(corpus.headers[0]))
    write(glossed(corpus), again := tmp_path / f"again{suffix}")
    assert "run" in again.read_text("utf-8")


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_an_edited_tag_is_a_correction_though_its_mark_stays(saved, suffix):
    path = saved(unanalysed(suffix), f"in{suffix}")
    tagged = provenance.with_guesses(read(path), {"xpos": Column.of(["vt", "n", "n"])})
    write(tagged, copy := path.with_stem("copy"))
    corpus = read(saved(copy.read_text().replace("vt?", "n?"), f"edited{suffix}"))
    assert provenance.without_guesses(corpus).xpos.tolist() == ["n", "_", "_"]


def test_toolbox_gets_its_own_markers_in_columns_of_bytes(saved):
    text = (
        toolbox(TEXT, "t wps m g p f", width_in_bytes) + "\n\\ref r3\n\\t ŋɔ̀ kasanu tolumi\n\\m\n"
    )
    write(glossed(read(path := saved(text, "in.sfm"))), copy := path.with_stem("copy"))
    assert copy.read_text("utf-8").split("\n")[-7:-2] == [
        "\\t ŋɔ̀ kasanu    tolumi",
        "\\m ***    ka=  sanu tolu -mi",
        "\\g ***    1SG= see  go   -PST",
        "\\p ***    pro= v    v    -sfx",
        "\\bjc _      87%?      87%?",
    ]


def test_toolbox_lines_are_padded_again_for_a_wide_cell(saved):
    path = saved("\\ref 1\n\\tx a i solita\n\\mb a i soli -ta\n\\ge 1 2 run  -PST\n", "in.sfm")
    tagged = provenance.with_guesses(read(path), {"xpos": Column.of(["pron", "pron", "v"])})
    write(tagged, copy := path.with_stem("copy"))
    for line in copy.read_text().split("\n")[1:5]:
        assert columns_of(Line("", line[4:], ()), len)[:3] == [0, 6, 12]
    assert "\\mb a     i     soli -ta\n\\ge 1     2     run  -PST\n" in copy.read_text()


def test_toolbox_lines_that_do_not_line_up_are_left_alone(saved):
    text = toolbox(TEXT) + "\n\\ref r3\n\\tx tolumi kasanu pekuni\n\\mb zzz yyy xxx www\n"
    write(draft := glossed(read(path := saved(text, "in.sfm"))), copy := path.with_stem("copy"))
    assert copy.read_text("utf-8").startswith(text + "\\bjm tolu-mi ka=sanu peku-ni\n")
    assert view(read(copy)) == view(draft)


def test_cldf_gets_the_standard_columns_and_keeps_the_other_rows(saved):
    text = 'ID;Primary_Text;Comment\r\n"1";"zo";"a\r\nb"\r\n2;tolumi zo pekuni;c\r\n'
    write(glossed(read(path := saved(text, "in.csv"))), copy := path.with_stem("copy"))
    assert b'\r\n"1";"zo";"a\r\nb";;;' in copy.read_bytes()
    row = list(csv.DictReader(copy.open(newline=""), delimiter=";"))[1]
    assert (row["Analyzed_Word"], row["Gloss"]) == ("tolu-mi\t?\tpeku-ni", "go-PST\t?\t?-PL")
    assert row["bluejay-confidence"] == "87%?\t_\t0%?"


def test_our_columns_are_known_however_a_spreadsheet_spells_them(edited):
    corpus = edited(
        ".csv", ("bluejay-confidence,bluejay-record", "Bluejay Confidence,BLUEJAY_RECORD")
    )
    assert given(corpus) == ["_ _"] * 3


def test_no_cell_of_a_new_table_is_a_formula(tmp_path):
    analysis = (Morpheme("ni", "+HUM", kind="clitic", boundary="="),)
    write(draft := glossed(read([["=ni"]]), [analysis]), path := tmp_path / "new.csv")
    cells = [cell for row in csv.reader(path.open(encoding="utf-8-sig")) for cell in row]
    assert {"'=ni", "'+HUM"} <= {*cells}
    assert view(read(path)) == view(draft)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_new_file_has_the_sentences_and_says_what_it_lacks(saved, caplog, suffix):
    rows = ["1\tKa\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No", "2\t!" + "\t_" * 8, ""]
    about = ["# speaker_id = Bo", "# text_es = Yo.", "# note = Slowly."]
    text = "\n".join([*about, *rows, "# judgement = *", "# speaker_id = Ana", *rows, ""])
    write(read(path := saved(text, "in.conllu")), new := path.with_suffix(suffix))
    first, second = (corpus := read(new)).headers
    assert corpus.form.tolist() == ["Ka", "!"] * 2
    assert (first.speaker, first.translations[0][1], second.speaker) == ("Bo", "Yo.", "Ana")
    assert (corpus[0].comments["note"], corpus[1].comments["judgement"]) == ("Slowly.", "*")
    assert "cannot hold trees" in caplog.text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_word_with_a_space_stays_one_word_of_a_new_file(tmp_path, suffix):
    glosses = ["at.noon", "1SG", "go", "hen"]
    corpus = replace(read([["mirotu zo", "ka", "tolu", "sanu"]]), gloss=Column.of(glosses))
    write(corpus, path := tmp_path / f"new{suffix}")
    assert read(path).gloss.tolist() == glosses


def test_each_speaker_of_an_elan_file_gets_a_tree(saved, tmp_path):
    tiers = [
        (f"tx@{name}", "", "", [timed(name, at, at + 1, "tolumi")]) for at, name in enumerate("AB")
    ]
    path = saved(eaf(tiers, range(3)), "in.eaf")
    write(glossed(read(path)), copy := path.with_stem("copy"))
    parents = {tier.get("TIER_ID"): tier.get("PARENT_REF") for tier in parse(copy).iter("TIER")}
    for name in "AB":
        assert parents[f"bluejay-glosses@{name}"] == f"bluejay-morphemes@{name}"
        assert parents[f"bluejay-morphemes@{name}"] == f"bluejay-words@{name}"
    write(replace(read(copy), origin=None), new := tmp_path / "new.eaf")
    document = pympi.Eaf(str(new))
    assert [own[2] for own in document.get_annotation_data_for_tier("B_morph-gls-en")] == [
        "go",
        "PST",
    ]


def test_an_annotation_that_the_linguist_hung_from_ours_keeps_its_parent(edited, tmp_path):
    note = '<REF_ANNOTATION ANNOTATION_ID="n" ANNOTATION_REF="bluejay2"><ANNOTATION_VALUE>Hm'
    tier = (
        '<TIER TIER_ID="notes" LINGUISTIC_TYPE_REF="x" PARENT_REF="bluejay-morphemes"><ANNOTATION>'
        f"{note}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>"
    )
    corpus = edited(".eaf", ("(?=<LINGUISTIC_TYPE )", tier))
    write(glossed(corpus, [analysis_of("to-lumi a-B v-v")] * 3), again := tmp_path / "again.eaf")
    assert again.read_bytes() == (tmp_path / "edited.eaf").read_bytes()


def imported(path):
    """What FLEx's importer would approve for each word: its morphs, gloss and category."""

    def items(element):
        return {item.get("type"): item for item in element.iterfind("item")}

    def text(item):
        assert item.text == unicodedata.normalize("NFD", item.text)
        return unicodedata.normalize("NFC", item.text)

    for word in parse(path).iterfind(".//words/word"):
        own, analysis = items(word), word.find("morphemes")
        if analysis is not None and analysis.get("analysisStatus"):
            own, analysis = {}, None
        morphs = [{kind: text(i) for kind, i in items(morph).items()} for morph in analysis or ()]
        gloss = text(own["gls"]) if "gls" in own and not own["gls"].get("analysisStatus") else "_"
        yield morphs, gloss, text(own["pos"]) if "pos" in own and (morphs or gloss != "_") else "_"


@pytest.mark.parametrize("seed", range(5))
def test_flex_would_import_a_persons_labels_and_no_guess(tmp_path, seed):
    corpus, analyses = random_corpus(seed)
    tags = {"xpos": Column.filled(len(analyses), "guessed")}
    write(provenance.with_guesses(glossed(corpus, analyses), tags), path := tmp_path / "a.flextext")
    rows = zip(imported(path), corpus.morphemes, corpus.gloss, strict=True)
    for (morphs, gloss, tag), analysis, own in rows:
        cells = [[m.get(kind, "_").strip("-=~") for kind in ("txt", "gls", "msa")] for m in morphs]
        assert cells == [[m.form, m.gloss, m.tag] for m in analysis]
        for morph, m in zip(morphs, analysis, strict=True):  # a new entry is named by its form
            assert morph.get("cf", "_").strip("-=~") in (m.headword, m.form * (m.headword == "_"))
        assert tag != "guessed"
        assert gloss == own or (gloss == "_" and "?" in own)


def test_flex_morphs_that_hold_only_an_entry_stay(saved):
    entry = '<morphemes><morph><item type="cf" lang="qaa">zo</item></morph></morphemes>'
    path = saved(re.sub("<morphemes>.*</morphemes>", entry, flex(BARE)), "in.flextext")
    write(draft := glossed(read(path)), copy := path.with_stem("copy"))
    assert (copy.read_text().count(entry), view(read(copy))) == (3, view(draft))


def test_flex_gets_marked_morphs_and_loses_the_guid_of_a_changed_analysis(saved):
    text = flex([[*TEXT[0], *BARE[0][1:2]]]).replace("<word>", '<word guid="g">')
    text = re.sub("<morphemes>.*kasanu.*</morphemes>", "", text)
    corpus = read(path := saved(text, "in.flextext"))
    clitic, stem = analysis_of("ka=sanu 1SG=sée pro=v")
    entries = clitic._replace(headword="ko", homograph="2"), stem
    draft = provenance.with_guesses(
        glossed(corpus, [(), (), entries]), {"xpos": Column.of([*"vvv"])}
    )
    write(draft, copy := path.with_stem("copy"))
    words = list(parse(copy).iter("word"))
    assert [word.get("guid") for word in words] == ["g", "g", "g"]
    assert [
        (m.get("type"), *((i.get("lang"), i.text) for i in m)) for m in words[2].iter("morph")
    ] == [
        ("proclitic", ("qaa", "ka="), ("qaa", "ko="), ("qaa", "2"), ("en", "1SG"), ("en", "pro")),
        ("stem", ("qaa", "sanu"), ("en", "se\u0301e"), ("en", "v")),
    ]
    write(provenance.accepted(draft), copy, original=path)
    assert [word.get("guid") for word in parse(copy).iter("word")] == ["g", None, None]
