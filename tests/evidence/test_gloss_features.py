"""FEATS from glosses, and the gloss map."""

import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import bluejay
from bluejay import Corpus, InputError, read_lexicon
from bluejay.data.column import Column
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.block import Sources
from bluejay.evidence.glosses.glossary import Glossary
from bluejay.io.project.reading import ProjectReader
from bluejay.workbench.opening import open_workbench

pytestmark = pytest.mark.quick

FIRST, THIRD = "Number=Sing|Person=1", "Number=Sing|Person=3"
MINE = "Number[psor]=Sing|Person[psor]=1"
I_THEM = "Number=Sing|Number[obj]=Plur|Person=1|Person[obj]=3"


def text_of(words):
    """From such as "dog-PL/NOUN". A word with no tag is a verb."""
    cells = [
        word.rpartition("/") if word.rpartition("/")[2] in UPOS else (word, "", "VERB")
        for word in words.split()
    ]
    corpus = Corpus.from_sentences([[f"w{n}" for n in range(len(cells))]])
    glosses, _, tags = zip(*cells, strict=True)
    return replace(corpus, gloss=Column.of(glosses), upos=Column.of(tags))


def feats_of(words, lexicon=None):
    text = text_of(words)
    return Glossary.of(text, Sources(lexicon)).feats(text).tolist()


# The features are those of the first word. The others are the rest of the text.
@pytest.mark.parametrize(
    ("words", "feats"),
    [
        # The tag
        ("COM-swim", "_"),
        ("swim-COM", "_"),
        ("goat-COM/NOUN", "Case=Com"),
        ("cook-BEN", "_"),
        ("cook-DAT", "_"),
        ("cook-NMLZ-DAT", "Case=Dat"),
        ("goat-PST/NOUN", "_"),
        ("3s.dist-swim goat-pl/NOUN", THIRD),
        ("DEM.DIST/DET", "Deixis=Remt|PronType=Dem"),
        ("water-ART/NOUN", "_"),
        ("LOC/ADP", "_"),
        # The text's other labels
        ("swim-COM/NOUN INC-swim", "_"),
        ("swim-IMP", "Mood=Imp"),
        ("swim-IMP swim-IMPV", "_"),
        ("swim-PRF", "Aspect=Perf"),
        ("swim-PRF swim-PFV", "_"),
        ("swim-NOM/NOUN", "_"),
        ("goat-NOM/NOUN goat-ACC/NOUN", "Case=Nom"),
        ("goat-NSG/NOUN", "Number=Plur"),
        ("goat-NSG/NOUN goat-DU/NOUN", "_"),
        ("3-swim", "Person=3"),
        ("3-swim 7-goat/NOUN 9-hut/NOUN", "_"),
        ("3S-swim 7S-swim 9S-swim", "_"),
        ("3SG-swim 7S-swim 9S-swim", THIRD),
        ("swim-NOM/NOUN knife-INS/NOUN", "_"),
        ("swim-3P", "Number=Plur|Person=3"),
        ("see-3P swim-1sS", "Person[obj]=3"),
        ("see-3P swim-3PL", "_"),
        ("see-3SG 1SG-see-3PL 1SG-swim", "_"),
        # Possessors
        ("1SG-goat/NOUN", MINE),
        ("E1P-goat/NOUN", "Number[psor]=Plur|Person[psor]=1"),
        ("1SG-goat-PL/NOUN", f"Number=Plur|{MINE}"),
        ("goat-1SG-POSS/NOUN", MINE),
        ("1SG.GEN-goat/NOUN", MINE),
        ("goat-POSS.1SG.ACC/NOUN", f"Case=Acc|{MINE}"),
        ("A1S-goat/NOUN E3S-see", "_"),
        ("A1S-goat/NOUN B3S-swim", MINE),
        ("goat=1SG/NOUN", "_"),
        ("3-goat/NOUN", "_"),
        ("1SG.POSS/PRON", f"{FIRST}|Poss=Yes"),
        ("CL.GEN-1SG.POSS/ADJ", MINE),
        # Subjects and objects
        ("swim-PST-1SG", f"{FIRST}|Tense=Past"),
        ("A1S-swim E3S-see", FIRST),
        ("A3P-E1S-see", I_THEM),
        ("see-1SG>3PL", I_THEM),
        ("see-1SG.SBJ:3PL.OBJ", I_THEM),
        ("see-3PL.ACC-1SG", I_THEM),
        ("see-1SG-3PL", "_"),
        ("give-3SG.DAT", "_"),
        ("see-PL-3SG.OBJ", "Number[obj]=Sing|Person[obj]=3"),
        ("swim-3fs", f"Gender=Fem|{THIRD}"),
        ("1pl.excl/PRON", "Clusivity=Ex|Number=Plur|Person=1"),
        ("2PL.EXCL/PRON", "Number=Plur|Person=2"),
        ("NOM.SG.1/PRON", f"Case=Nom|{FIRST}"),
        # Cases
        ("hut-INESS/NOUN", "Case=Ine"),
        ("goat-ERG-DAT/NOUN", "Case=Dat"),
        ("1sg.ERG-DAT/PRON", f"Case=Dat|{FIRST}"),
        ("goat-ERG-ZZ/NOUN goat-ERG-DAT/NOUN", "_"),
        ("goat-ERG-FOC/NOUN goat-ERG-DAT/NOUN", "Case=Erg"),
        ("hut-IN.ABL/NOUN", "Case=Ela"),
        ("hut-APUD.ABL/NOUN", "_"),
        ("goat-GEN2/NOUN", "Case=Gen"),
        # Notation
        *((f"{gloss}/NOUN", "Number=Plur") for gloss in (
            "goat(PL)", "goat[PL]", "(PL)goat", "goat\\PL", "goat;PL", "goat:PL", "goat~PL",
            "goat-ᴘʟ", "goatPL", "goat-$pl", "goat-Pl", "goat-PLURAL", "goat+PL",
        )),
        ("‹PST›see", "Tense=Past"),
        ("<PST>see-1SG", f"{FIRST}|Tense=Past"),
        ("3SGFUT/AUX", f"{THIRD}|Tense=Fut"),
        ("3ACC/PRON", "Case=Acc|Person=3"),
        ("swim-PST/PRS", "_"),
        ("swim-PST?", "_"),
        # Words that look like labels
        ("go.past goat-pl/NOUN swim-fut", "_"),
        ("3sg-pass goat-pl/NOUN swim-fut", THIRD),
        ("see-pass goat-pl/NOUN swim-fut", "Voice=Pass"),
        ("Ben/PROPN goat-pl/NOUN", "_"),
        ("2/NUM", "_"),
        ("be1", "_"),
    ],
)  # fmt: skip
def test_a_label_is_read_with_the_tag_and_the_other_labels(words, feats):
    assert feats_of(words)[0] == feats


@given(st.text("aB13-.=>/()‹›?$ᴘSGPOLE", min_size=1, max_size=14), st.sampled_from(UPOS))
def test_any_gloss_gives_well_formed_features(gloss, tag):
    cell = feats_of(f"{gloss}/{tag} goat/NOUN")[0]
    assert cell == "_" or all(all(pair.split("=")) for pair in cell.split("|"))
    bluejay.check(text_of(f"{gloss}/{tag}"))


def test_brackets_give_the_tags_and_features_that_full_stops_do():
    def parsed(words):
        text = text_of(words)
        found = bluejay.parse(replace(text, upos=Column.filled(len(text.form)))).corpus
        return found.upos.tolist(), found.feats.tolist()

    right = ["NOUN", "VERB", "NOUN"], ["Number=Plur", "Tense=Past", "Case=Acc"]
    assert parsed("goat(PL) work(PST) work(ACC)") == parsed("goat.PL work.PST work.ACC") == right


TEXT = "COM-swim INC-E1S-see E1S-goat/NOUN goat-ERG-DAT/NOUN 3SG.DIST-swim DIST/DET =FOC/PART"


def test_check_gives_each_label_its_count_and_reading():
    found = bluejay.check(text_of(TEXT))
    rows = {(row.label, row.features): (row.words, row.applied) for row in found.labels}
    assert rows["COM", ""] == rows["DIST", ""] == rows["ERG", "Case=Erg"] == (1, 0)
    assert rows["E1S", FIRST] == rows["E1S", MINE] == rows["DIST", "Deixis=Remt"] == (1, 1)
    assert ["DIST", "1", "none,", "as", "in", "3SG.DIST-swim"] in map(
        str.split, str(found).splitlines()
    )


def test_check_names_the_labels_of_a_map_that_no_gloss_has():
    gloss_map = {"com": {"": "Aspect=Perf"}, "CMO": {"": "Aspect=Perf"}}
    found = bluejay.check(text_of(TEXT), lexicon=bluejay.Lexicon({}, gloss_map=gloss_map))
    assert found.warnings[1:] == ("labels of the gloss map that no gloss has: CMO",)


@pytest.mark.parametrize("name", ["map.tsv", "map.csv", "map.xlsx"])
def test_an_unedited_map_changes_nothing_and_holds_no_formula(tmp_path, name):
    bluejay.check(text_of(TEXT)).save_gloss_map(path := tmp_path / name)
    assert feats_of(TEXT, read_lexicon(gloss_map=path)) == feats_of(TEXT)
    if name.endswith("xlsx"):
        assert "f" not in {cell.data_type for row in load_workbook(path).active for cell in row}
    else:
        assert "'=FOC" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("table", "words", "feats"),
    [
        ("COM\tAspect=Perf\n", "COM-swim", "Aspect=Perf"),
        ("label;features\ndist;tense = fut\n", "3s.dist-swim", f"{THIRD}|Tense=Fut"),
        ("My map\n\nTags,Label,Features\nnoun,ZZ,Case=Abl\n", "goat-ERG-ZZ/NOUN", "Case=Abl"),
        ("label,features,tags\nZZ,Case=Abl,NOUN\n", "swim-ZZ", "_"),
        ("label,features\nPL,\n", "goat-PL/NOUN", "_"),
        ("label,features\n1SG,Person=1\n", "1SG-goat/NOUN", "Person=1"),
        ("label,features\nREM,Tense=Pqp\n", "swim-PST-REM", "Tense=Pqp"),
        ("label,features\nantes,Tense=Past\n", "nadar-antes", "Tense=Past"),
    ],
)
def test_a_map_outranks_the_usual_readings(tmp_path, table, words, feats):
    (path := tmp_path / "map.csv").write_text(table, encoding="utf-8")
    assert feats_of(words, read_lexicon(gloss_map=path)) == [feats]


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ("label,features\nPL,plural\n", "line 2: 'plural' is not written as features are"),
        ("label,features,tags\nPL,Number=Plur,n\n", "line 2: 'N' is not one of the UPOS tags"),
        ("label,features\nPL,Number=Plur\nPL,\n", "line 3: 'PL' is given two readings"),
        ("tag,upos\nn,NOUN\n", "needs the columns label and features"),
    ],
)
def test_a_faulty_map_is_refused(tmp_path, rows, error):
    (path := tmp_path / "map.csv").write_text(rows, encoding="utf-8")
    with pytest.raises(InputError, match=error):
        read_lexicon(gloss_map=path)


def test_an_edited_map_reaches_parse_its_model_and_a_project(run, tmp_path):
    text, table, model = (tmp_path / name for name in ("in.conllu", "map.tsv", "model"))
    bluejay.write(text_of(TEXT), text)
    run("check", text, "--save-gloss-map", table)
    rows = list(csv.reader(table.read_text("utf-8").splitlines(), delimiter="\t"))
    assert rows[0] == ["label", "features", "tags", "count", "example"]

    def edit(feats):
        edited = ([row[0], feats, *row[2:]] if row[0] == "COM" else row for row in rows)
        table.write_text("\n".join(map("\t".join, edited)), encoding="utf-8")

    def first_feats(*flags):
        outcome = run("parse", text, *flags, "-o", output := tmp_path / "out.conllu")
        assert "lexicon" not in str(outcome)
        return bluejay.read(output).feats[0]

    edit("Aspect=Perf")
    assert "Aspect=Perf" in str(run("check", text, "--gloss-map", table))
    assert first_feats("--gloss-map", table, "--save", model) == "Aspect=Perf"
    assert first_feats("--model", model) == "Aspect=Perf"
    edit("Tense=Past")
    assert first_feats("--model", model, "--gloss-map", table) == "Tense=Past"

    project, reading = tmp_path / "in.bluejay", bluejay.io.options.ReadOptions()
    words = bluejay.Lexicon({"w0": ("VERB",)})
    for lexicon in words, read_lexicon(gloss_map=table), words:
        open_workbench(project, [text], reading, lexicon).workbench.project.close()
    kept = (reader := ProjectReader(project)).given_lexicon()
    reader.close()
    assert kept.entries == {"w0": ("VERB",)}
    assert bluejay.parse(project).corpus.feats[0] == "Tense=Past"
