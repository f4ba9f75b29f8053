"""What a person takes back leaves a copy of their file, and nothing else does."""

from dataclasses import replace

import pytest

from bluejay import Learner, read, write
from bluejay.data.column import Column
from bluejay.data.morphemes import CELLS, given_part, line
from tests.io import interlinear_files as files
from tests.io.flex_importer import Flex, Stored
from tests.workbench.analysed import analysed_flex
from tests.workbench.bench import copy_of
from tests.workbench.exports import RIVER, flex, toolbox
from tests.workbench.test_gloss import Word
from tests.workbench.test_morphemes import rename

pytestmark = pytest.mark.quick
SAVERS = {".flextext": files.flex, ".sfm": files.toolbox, ".eaf": files.elan, ".csv": files.cldf}


@pytest.fixture(params=SAVERS)
def ending(request):
    return request.param


def take_back(bench, number, index):
    bench.gloss_save(bench.sentence(number)["id"], [(index, None)], [])


def own(path):
    """A person's lines of each word."""
    return [[line(given_part(word), cell) for cell in CELLS] for word in read(path).morphemes]


def written(corpus, original, text=None):
    """The copy of a file, which may have been changed since."""
    if text:
        original.write_text(text, encoding="utf-8")
    write(corpus, copy := original.with_stem("copy"), original=original)
    return copy


@pytest.mark.parametrize("guess", [None, "tolú-mi go-PST", "to-lú-mi a-b-c"])
def test_an_analysis_that_was_taken_back_is_removed(guess, ending, start, tmp_path):
    bench = start(SAVERS[ending](files.TEXT), f"a{ending}")
    wanted = own(tmp_path / f"a{ending}")
    wanted[1] = ["_"] * 3
    Word(bench, 1, 1).type("gloss", "walk").save()  # the file still has what this corrected
    take_back(bench, 1, 1)
    bench.guess_analyses({"tolúmi": [guess]} if guess else {})
    assert own(copy := copy_of(bench, tmp_path)) == wanted
    assert line(read(copy).morphemes[1], "gloss") == (guess.split()[1] if guess else "_")
    bench.undo(), bench.undo()
    assert own(copy_of(bench, tmp_path)) == own(tmp_path / f"a{ending}")


def test_an_emptied_cell_is_removed_alone(ending, start, tmp_path):
    bench = start(SAVERS[ending](files.TEXT), f"a{ending}")
    wanted = own(tmp_path / f"a{ending}")
    wanted[2][1] = "river-?-LOC"
    Word(bench, 2, 0).type("gloss", "?", 1).save(accepted=[])
    assert own(copy_of(bench, tmp_path)) == wanted


def test_a_label_that_is_only_missing_stays(ending, start, tmp_path):
    bench = start(SAVERS[ending](files.TEXT), f"a{ending}")
    take_back(bench, 1, 1)
    corpus, original = read(bench.path), tmp_path / f"a{ending}"
    stripped = replace(corpus, morphemes=Column.filled(5, ()), gloss=Column.filled(5))
    wanted = own(original)
    assert own(written(replace(stripped, notes=Column.filled(5, ())), original)) == wanted
    assert own(written(stripped, original)) == [wanted[0], ["_"] * 3, *wanted[2:]]


def test_a_label_that_the_file_has_changed_since_stays(ending, start, tmp_path, caplog):
    bench = start(text := SAVERS[ending](files.TEXT), f"a{ending}")
    take_back(bench, 1, 1)
    later = text.replace("PST", "PFV")
    assert own(written(read(bench.path), tmp_path / f"a{ending}", later))[1][1] == "go-PFV"
    assert "the file's stays" in caplog.text
    bench.upload(later.encode(), f"a{ending}")
    bench.accept()
    assert own(copy_of(bench, tmp_path))[1][1] == "go-PFV"


def test_flex_imports_no_analysis_for_that_one_use(start, tmp_path):
    text = analysed_flex(["ka-lota/PST-go//went ka-lota/PST-go//went"])
    bench = start(text.replace("<word>", '<word guid="1">'), "a.flextext")
    take_back(bench, 1, 0)
    found = Flex(tmp_path / "a.flextext").import_text(copy_of(bench, tmp_path))
    assert (found[0], found[1].gloss) == (Stored(), "went")


@pytest.mark.parametrize("name", ["a.flextext", "a.sfm"])
def test_a_words_gloss_is_removed_in_the_language_that_was_read(name, start, tmp_path):
    bench = start(toolbox(RIVER) if name == "a.sfm" else flex(river=RIVER), name)
    bench.edit(1, "gloss", 1, "")
    assert not bench.write_back(bench.files()["readings"][0]["id"], False)["warnings"][1:]
    assert read(copy := copy_of(bench, tmp_path)).gloss[:3] == ["the", "_", "see"]
    assert (">WOMAN<" in copy.read_text()) == (name == "a.flextext")


def test_a_learner_takes_back_too(ending, tmp_path):
    (original := tmp_path / f"a{ending}").write_text(SAVERS[ending](files.TEXT), encoding="utf-8")
    (learner := Learner(original)).correct_analysis(1, 0, glosses="river-?-LOC")
    assert own(written(learner.corpus, original))[2][:2] == ["ŋɔ̀ra-ni-su", "river-?-LOC"]


def test_what_cannot_be_removed_safely_stays_whole_and_is_named(start, tmp_path):
    bench = start(text := "\\ref 1\n\\tx toba-k sanu-mi\n\\ge see-PST go-FUT\n", "a.sfm")
    take_back(bench, 1, 0)
    (warning,) = bench.write_back(bench.files()["readings"][0]["id"], False)["warnings"]
    assert "cannot be removed safely" in warning and "tobak" in warning
    assert copy_of(bench, tmp_path).read_text() == text


@pytest.mark.parametrize("ending", [".eaf", ".sfm", ".csv"])
def test_a_renamed_gloss_of_punctuation_reaches_the_copy(ending, start, tmp_path):
    text = SAVERS[ending]([[*files.TEXT[0], ("", [("…", "PAUSE", "")])], files.TEXT[1]])
    bench = start(text, f"a{ending}")
    rename(bench, "labels", "PAUSE", "BREAK")
    assert copy_of(bench, tmp_path).read_text("utf-8") == text.replace("PAUSE", "BREAK")
