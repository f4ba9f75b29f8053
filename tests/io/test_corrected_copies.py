"""Corrections on the linguist's own tiers, lines and columns, or beside them."""

import re
from dataclasses import replace

import pympi
import pytest

from bluejay import read, write
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.notes import unplaced_in
from bluejay.io.interlinear.columns import Line, columns_of
from tests.io import interlinear_files
from tests.io.corrections import corrected
from tests.io.interlinear_files import TEXT, cldf, table, toolbox
from tests.io.test_glossed_copies import analysis_of, assert_valid_eaf, view

pytestmark = pytest.mark.quick


def elan(text):
    """With all that pympi-ling needs."""
    about = (
        'VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        'xsi:noNamespaceSchemaLocation="EAFv3.0.xsd"'
    )
    kinds = ("Symbolic_Subdivision", "Symbolic_Association")
    constraints = "".join(f'<CONSTRAINT DESCRIPTION="" STEREOTYPE="{kind}"/>' for kind in kinds)
    document = interlinear_files.elan(text).replace(">", f" {about}>", 1)
    return document.replace("</ANNOTATION_DOCUMENT>", f"{constraints}</ANNOTATION_DOCUMENT>")


SAVERS = {".eaf": elan, ".sfm": toolbox, ".csv": cldf}


def drafted(path, folder):
    """By way of CoNLL-U."""
    write(read(path), draft := folder / "draft.conllu")
    return read(draft)


def reanalysed(corpus, word, lines):
    analyses = corpus.morphemes.tolist()
    analyses[word] = analysis_of(lines)
    return replace(corpus, morphemes=Column.of(analyses))


def assert_comes_back(original, folder, seed, share):
    corpus, changed = corrected(drafted(original, folder), seed, share)
    suffix = original.suffix.replace(".txt", ".sfm")
    write(corpus, copy := folder / f"copy{suffix}", original=original)
    assert changed and view(read(copy)) == view(corpus)
    write(read(copy), again := folder / f"again{suffix}")
    assert again.read_bytes() == copy.read_bytes()
    if suffix == ".eaf":
        assert_valid_eaf(copy)


@pytest.mark.parametrize("suffix", SAVERS)
@pytest.mark.parametrize("seed", range(12))
def test_random_corrections_come_back(saved, tmp_path, caplog, suffix, seed):
    assert_comes_back(saved(SAVERS[suffix](TEXT * 4), f"in{suffix}"), tmp_path, seed, 0.6)
    assert "beside the old label" not in caplog.text


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("tuwariToolbox.txt", None),
        ("kakabe.txt", 900),
        ("daakaka_texts.sfm", 900),
        ("daakaka_examples.csv", 90),
        ("mc_arta_marry.eaf", None),
    ],
)
def test_random_corrections_of_real_files_come_back(shared, saved, tmp_path, name, lines):
    data = (shared / "data/interlinear" / name).read_bytes().splitlines(keepends=True)
    assert_comes_back(saved(b"".join(data[:lines]), name), tmp_path, 0, 0.3)


@pytest.mark.parametrize("suffix", SAVERS)
def test_a_correction_changes_only_its_own_bytes(saved, tmp_path, suffix):
    corpus = read(path := saved(SAVERS[suffix](TEXT), f"in{suffix}"))
    glosses = corpus.morphemes.map(
        lambda own: tuple(m._replace(gloss=m.gloss.replace("PST", "FUT")) for m in own)
    )
    tags = Column.of(["pro", "_", "q", *corpus.xpos[3:]])
    write(replace(corpus, morphemes=glosses, xpos=tags), copy := path.with_stem("copy"))
    expected = [[TEXT[0][0], ("", [TEXT[0][1][1][0], ("mi", "FUT", "sfx")])], list(TEXT[1])]
    expected[1][0] = "q", TEXT[1][0][1]
    assert copy.read_text("utf-8") == SAVERS[suffix](expected)


def test_a_row_with_a_cell_for_each_morpheme_is_corrected_in_place(saved):
    header = ["ID", "Primary_Text", "Analyzed_Word", "Gloss"]
    path = saved(table(header, ["1", "tolumi ka", "tolu\t-mi\tka", "go\t-PST\t1SG"]), "in.csv")
    write(reanalysed(read(path), 0, "to-lu-mi go-UP-PST ?-?-?"), copy := path.with_stem("copy"))
    row = ["1", "tolumi ka", "to\t-lu\t-mi\tka", "go\t-UP\t-PST\t1SG"]
    assert copy.read_text() == table(header, row)


def with_note_on(document, value):
    """The ELAN file with a tier that we do not read, and a note there under one morpheme."""
    parent = re.search(rf'ANNOTATION_ID="(\w+)"[^>]*><ANNOTATION_VALUE>{value}<', document)[1]
    tier = (
        '<TIER TIER_ID="comment" LINGUISTIC_TYPE_REF="Symbolic_Association" PARENT_REF="mb@Ana">'
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="n1" ANNOTATION_REF="{parent}">'
        "<ANNOTATION_VALUE>Ask Bo again.</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>"
    )
    return document.replace("<LINGUISTIC_TYPE ", tier + "<LINGUISTIC_TYPE ", 1)


@pytest.mark.parametrize(("noted", "is_safe"), [("-mi", True), ("tolú", False)])
def test_new_breaks_in_elan_orphan_nothing(saved, caplog, noted, is_safe):
    corpus = read(path := saved(with_note_on(elan(TEXT), noted), "in.eaf"))
    new = reanalysed(corpus, 1, "to-lú-mi go-UP-PST v-sfx-sfx")
    write(new, copy := path.with_stem("copy"))
    assert [row[1] for row in view(read(copy))] == [row[1] for row in view(new)]
    assert_valid_eaf(copy)
    document = pympi.Eaf(str(copy))
    assert document.tiers["mb@Ana"][1][document.tiers["comment"][1]["n1"][0]][1] == noted
    assert ("bluejay-morphemes" not in copy.read_text("utf-8")) == is_safe
    assert ("beside the old label" not in caplog.text) == is_safe


def test_a_corrected_annotation_no_longer_names_its_entry_of_a_vocabulary(saved):
    text = re.sub(r"(?=><ANNOTATION_VALUE>(go|-PST)<)", ' CVE_REF="e"', elan(TEXT))
    path = saved(text, "in.eaf")
    write(reanalysed(read(path), 1, "tolú-mi run-PST v-sfx"), copy := path.with_stem("copy"))
    assert re.findall(r'CVE_REF="e"><ANNOTATION_VALUE>([^<]*)', copy.read_text("utf-8")) == ["-PST"]


def test_a_correction_beside_a_label_counts_until_the_linguist_changes_that(saved):
    text = "\\ref 1\n\\tx tolumi\tka\n\\mb tolu-mi\tka\n\\ge go-PST\t1SG\n"
    path = saved(text, "in.sfm")
    write(reanalysed(read(path), 0, "tolu-mi run-PST ?-?"), copy := path.with_stem("copy"))
    assert copy.read_text().startswith(text) and read(copy).gloss[0] == "run-PST"
    later = read(saved(copy.read_text().replace("go-PST", "walk-PST"), "later.sfm"))
    assert (later.gloss[0], unplaced_in(later.headers[0])) == ("walk-PST", [("gloss", "run-?")])


def test_cells_that_have_run_together_are_not_padded_again(saved):
    usual = "\\ref 0\n\\tx a    sanuta\n\\mb a    sanu -ta\n\\ps pron v    mrph\n\n" * 9
    text = usual + "\\ref 1\n\\tx a   sanuta\n\\mb a   sanu -ta\n\\ps pronv     mrph\n"
    corpus = read(path := saved(text, "in.sfm"))
    tags = Column.of([*corpus.xpos[:-1], "a.long.tag"])
    write(replace(corpus, xpos=tags), copy := path.with_stem("copy"))
    assert copy.read_text().startswith(text) and view(read(copy)) == view(
        replace(corpus, xpos=tags)
    )


def last_tags(corpus):
    own = provenance.without_guesses(corpus)
    start = corpus.offsets[-2]
    return dict(zip(own.form[start:], own.xpos[start:], strict=True))


def test_confirmed_tags_stay_with_their_words_through_a_changed_text(shared):
    added, deleted = (read(shared / f"cases/21_word_{name}.txt") for name in ("added", "deleted"))
    assert last_tags(added) == {"na": "_", "wulo": "adj", "taka": "n", "lomi": "v"}
    assert last_tags(deleted) == {"taka": "_", "lomi": "v"}  # either of the others may be its tag
    assert [cells for _, cells in unplaced_in(deleted.headers[-1])] == ["adj n"]


def test_an_edit_that_leaves_the_question_mark_is_a_correction(shared, saved):
    text = (shared / "cases/21_question_mark.txt").read_text("utf-8")
    corpus = read(path := saved(text.replace("adj?", "n?"), "in.sfm"))
    write(corpus, copy := path.with_stem("copy"))
    edited = read(saved(copy.read_text("utf-8").replace("n?", "adj?"), "edited.sfm"))
    assert provenance.without_guesses(edited).xpos[8:11] == ["adj", "n", "_"]


@pytest.mark.parametrize(
    "name", ["narrow.txt", "stale_words.eaf", "blank_words.eaf", "no_constraints.eaf"]
)
def test_awkward_files_get_their_tags(shared, tmp_path, name):
    corpus = read(shared / f"cases/21_{name}")
    tags = Column.filled(len(corpus.form), "longer")
    draft = provenance.with_guesses(corpus, {"xpos": tags.only(corpus.form.test(str.isalpha))})
    write(draft, copy := tmp_path / name.replace(".txt", ".sfm"))
    assert view(read(copy)) == view(draft)
    if name == "narrow.txt":
        lines = dict(line.split(" ", 1) for line in copy.read_text().split("\n") if line)
        tx, bj = (columns_of(Line("", lines[marker], ()), len) for marker in ("\\tx", "\\bj"))
        assert tx == bj
    else:
        assert_valid_eaf(copy)
    if name == "stale_words.eaf":
        assert corpus.offsets[1] == 4
