"""Patterns in place of paths, and the kept copies that no folder or pattern gives."""

from contextlib import closing
from pathlib import Path

import pytest

import bluejay
from bluejay import InputError, read
from bluejay.io.patterns import expanded, matches, would_match
from bluejay.io.project.reading import ProjectReader

pytestmark = pytest.mark.quick

LEFTOVERS = [
    *("a.old-1.tok", "a.old-12.tok", "a.old-1.old-1.tok", "gone.old-1.tok", ".bluejay-0a1b.part"),
    *("a.bluejay.backup", "a.bluejay-journal", ".a.bluejay.lock"),
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, content=None):
    """Each file has its name as its only word."""
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content or Path(name).name + "\n")


def words(corpus):
    return read(corpus, format="tokenized").form.tolist()


def test_a_pattern_gives_its_files_in_one_order():
    make("t/b.tok", "t/a.tok", "t/Z.tok", "t/a/c.tok", "t/.d.tok", "t/~$e.tok", "t/f.csv")
    assert words("t/*.tok") == words(Path("t/?.tok").absolute()) == ["Z.tok", "a.tok", "b.tok"]
    assert words("**/*.tok") == words("t/**")[:4] == ["Z.tok", "c.tok", "a.tok", "b.tok"]
    assert words(["t/[b].tok", "t/a.tok"]) == ["b.tok", "a.tok"]


def test_a_name_that_exists_is_no_pattern():
    make("a[1].tok", "a1.tok", "texts [2020]/b.tok", "my texts/c.tok")
    assert words("a[1].tok") == ["a[1].tok"]
    assert words("texts [2020]/*.tok") == ["b.tok"]
    assert words("my t*") == ["c.tok"]


def test_a_pattern_that_matches_nothing_is_an_error(run):
    outcome = run("check", "*.eaf")
    assert (outcome.status, outcome.err) == (
        1,
        "bluejay: *.eaf: no file has this name or matches it as a pattern\n",
    )
    with pytest.raises(InputError, match=r"no/\*\.tsv: no file"):
        bluejay.read_lexicon("no/*.tsv")


@pytest.mark.parametrize(
    "pattern", ["*.tok", "t/*", "*/*.tok", "**/a.tok", "t/**/?.tok", "[tu]/a*"]
)
def test_what_a_pattern_would_match_is_what_it_then_matches(pattern):
    names = list(map(Path, ["a.tok", ".a.tok", "t/a.tok", "t/b.html", "u/v/a.tok", ".w/a.tok"]))
    foreseen = {name for name in names if would_match(pattern, name)}
    make(*names)
    assert foreseen == set(filter(Path.is_file, matches(pattern)))


def test_leftovers_are_not_read_through_a_folder_or_any_pattern(caplog):
    make("a.tok", "b.tok", *LEFTOVERS)
    by_a_shell = sorted(Path().iterdir())
    for corpus in ".", "*", "*.tok", by_a_shell:
        assert words(corpus) == ["a.tok", "b.tok"]
    assert "a.old-1.tok" in caplog.text
    with pytest.raises(InputError, match="but for kept copies"):
        read("gone*")


def test_a_kept_copy_is_read_on_purpose():
    make("a.tok", "b.tok", *LEFTOVERS)
    for names in ["a.old-1.tok"], ["gone.old-1.tok"], ["a.old-1.tok", "a.old-12.tok", "b.tok"]:
        assert words(names) == expanded(names) == names


def test_lexicons_votes_scores_and_models_take_patterns(run, parser_file):
    make("a.tsv", content="ka\tDET\n")
    make("b.tsv", content="mira\tNOUN\n")
    make("a.old-1.tsv", content="ka\tX\n")
    assert bluejay.read_lexicon("*.tsv").entries == {"ka": ("DET",), "mira": ("NOUN",)}
    make("a.tagged", "a.old-1.tagged", "a.old-2.tagged", content="ka/ADV\n")
    make("b.tagged", "c.tagged", content="ka/DET\n")
    assert bluejay.vote("*.tagged", voting="naive").upos.tolist() == ["DET"]
    assert bluejay.vote(["[ab].tagged", read("c.tagged")], voting="naive").upos.tolist() == ["DET"]
    for files in ["*.tagged"], sorted(Path().glob("*.tagged")):
        assert "\tDET\t" in run("vote", *files, "--voting", "naive").out
    assert bluejay.score("b*.tagged", "c*")["tags"]["upos"]["accuracy"] == 100
    assert run("score", "a.tagged", "a.old-1.tagged").status == 0
    assert bluejay.load(parser_file.with_name("pars*.model")).tagger
    with pytest.raises(InputError, match="must match one file"):
        bluejay.load("*.tsv")


def test_a_flag_that_a_shell_gave_a_copy_and_its_original_takes_the_original(run):
    make("a.tok", "w.old-1.tsv", content="ka\tX\n")
    make("w.tsv", content="ka\tDET\n")
    assert "Read w.tsv" in run("check", "a.tok", "--lexicon", "w.old-1.tsv", "w.tsv").err
    assert "Read w.old-1.tsv" in run("check", "--lexicon", "w.old-1.tsv", "a.tok").err


def test_prior_and_annotate_take_patterns(run, monkeypatch):
    for number, name in enumerate(["a.tagged", "b.tagged", "b.old-1.tagged"]):
        make(name, content=f"ka{number}/DET\n")
    monkeypatch.setattr("bluejay.evidence.table.fit_blocks", lambda *_: {})
    monkeypatch.setattr("bluejay.pretraining.fitting.fit_prior", lambda *_: {})
    assert bluejay.prior("*.tagged").treebanks == ("a", "b")
    monkeypatch.setattr("bluejay.workbench.learning.Learning.ask", lambda *_: None)
    monkeypatch.setattr("bluejay.workbench.server.Server.run", lambda *_: None)
    for pattern in "*.tagged", "*":
        assert run("annotate", pattern, "--no-browser").status == 0
    with closing(ProjectReader(Path("a.bluejay"))) as project:
        assert project.rows("SELECT name FROM texts") == [("a.tagged",), ("b.tagged",)]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("cluster *.tok --classes 2 -o a.tok", "is an input"),
        ("tag a.tok --lexicon *.tsv --report words.tsv", "is an input"),
        ("tag *.tok -o out.tok", "the next run would read it"),
        ("tag t* -o texts/out.conllu", "the next run would read it"),
        ("suggest a.tok --lexicon *.tsv -o sheet.tsv", "the next run would read it"),
    ],
)
def test_an_output_that_a_pattern_matches_is_refused(run, command, cause):
    make("a.tok", "words.tsv", "texts/b.tok")
    outcome = run(*command.split())
    assert outcome.status == 2 and cause in outcome.err


def test_python_warns_of_such_an_output(caplog):
    make("a.tok")
    bluejay.write(read("*.tok"), "a.tok")
    bluejay.write(read("*.tok"), "out.conllu")
    assert "will be read" not in caplog.text
    bluejay.write(read("*.tok"), "out.tok")
    assert "out.tok will be read as part of *.tok" in caplog.text


def test_a_draft_that_a_pattern_matches_alone_is_rewritten_in_place(run, parser_file):
    make("d.conllu", "d.old-1.conllu", content="1\tka" + "\t_" * 8 + "\n\n")
    for files in ["*.conllu"], ["d.conllu", "d.old-1.conllu"]:
        assert run("tag", *files, "--model", parser_file, "-o", "d.conllu").status == 0
    assert read("d.conllu").form.tolist() == ["ka"]
