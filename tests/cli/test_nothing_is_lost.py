"""No command destroys an input or a person's work, and a failed write is never silent."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from bluejay.cli.outputs import check_outputs

pytestmark = pytest.mark.quick

TEXT = "ka mira tolu\nni soba sanu\n"
DRAFT = (
    "# sent_id = 1\n"
    "1\tka\t_\tDET\t_\t_\t_\t_\t_\tTagGuess=DET\n"
    "2\tmira\t_\tNOUN\t_\t_\t_\t_\t_\tTagGuess=NOUN\n\n"
    "1\ttolu\t_\tVERB\t_\t_\t_\t_\t_\tTagGuess=VERB\n\n"
)
CORRECTED = DRAFT.replace("\tNOUN\t", "\tADJ\t")
FILES = {
    "a.txt": TEXT,
    "texts/b.txt": TEXT,
    "draft.conllu": DRAFT,
    "other.conllu": DRAFT,
    "words.tsv": "ka\tdet\nmira\tn\ntolu\tideo\n",
    "map.tsv": "tag\tupos\nideo\tADV\n",
}


@pytest.fixture(autouse=True)
def _among_some_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for name, content in FILES.items():
        Path(name).write_text(content)


def files():
    return {path.as_posix(): path.read_text() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "cluster a.txt --classes 2 -o a.txt",
        "cluster texts --classes 2 -o texts/../texts/b.txt",
        "vote draft.conllu other.conllu -o other.conllu",
        "check a.txt --lexicon words.tsv --tag-map map.tsv --save-tag-map map.tsv",
        "tag a.txt -o a.txt",
        "tag a.txt --lexicon words.tsv --tag-map map.tsv -o map.tsv",
        "parse a.txt --lexicon words.tsv --tag-map map.tsv --save map.tsv",
        "suggest texts -o texts/b.txt",
        "prior draft.conllu other.conllu -o other.conllu",
        "train texts -o texts/b.txt",
        "tag texts --save texts/b.txt",
        "tag draft.conllu --report draft.conllu",
        "tag draft.conllu -o draft.conllu --output-format tagged",
        "parse draft.conllu other.conllu -o draft.conllu",
    ],
)
def test_no_output_replaces_an_input(run, command):
    outcome = run(*command.split())
    assert (outcome.status, files()) == (2, FILES)
    assert "is an input" in outcome.err


def test_no_output_replaces_a_project(run):
    Path("story.bluejay").write_text("corrections")
    assert "is a workbench project" in run("tag", "a.txt", "-o", "story.bluejay").err


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_to_an_input_is_that_input(run, link):
    link("a.txt", "link")
    assert "is an input" in run("cluster", "a.txt", "--classes", 2, "-o", "link").err


@pytest.mark.parametrize("output", ["-o texts/out.conllu", "--save texts/model"])
def test_an_output_that_would_join_the_corpus_is_refused(run, output):
    outcome = run("tag", "texts", *output.split())
    assert (outcome.status, files()) == (2, FILES)
    assert "the next run would read it" in outcome.err
    check_outputs(Path("texts/report.html"), corpus=[Path("texts")])


@pytest.mark.parametrize(
    ("output", "cause"),
    [("texts", "texts: Is a directory"), ("no/x", "no such folder"), ("a.txt/x", "be written")],
)
def test_an_output_that_cannot_be_written_is_refused_before_reading(run, output, cause):
    outcome = run("cluster", "absent.txt", "--classes", 2, "-o", output)
    assert outcome.status == 1
    assert cause in outcome.err


def test_a_draft_is_rewritten_in_place_and_a_rerun_from_the_text_keeps_it(run):
    Path("draft.conllu").write_text(CORRECTED)
    Path("draft.old-1.conllu").write_text("an earlier copy")
    assert run("tag", "draft.conllu", "-o", "draft.conllu", "--threads", 1).status == 0
    rewritten = Path("draft.conllu").read_text()
    assert "TagConfidence" in rewritten and "\tADJ\t" in rewritten
    assert not Path("draft.old-2.conllu").exists()
    assert "draft.old-2.conllu" in run("tag", "a.txt", "-o", "draft.conllu", "--threads", 1).err
    assert files()["draft.old-2.conllu"] == rewritten
    assert files()["draft.old-1.conllu"] == "an earlier copy"


def test_an_edited_tag_map_is_kept_and_an_untouched_one_is_not(run):
    command = "check", "a.txt", "--lexicon", "words.tsv", "--save-tag-map", "map.tsv"
    assert "map.old-1.tsv" in run(*command).err
    assert "map.old" not in run(*command).err
    assert files() == FILES | {
        "map.tsv": "tag\tupos\ndet\tDET\nideo\t\nn\tNOUN\n",
        "map.old-1.tsv": FILES["map.tsv"],
    }


WRITE = """
import os, resource, signal, sys
from bluejay.cli.terminal import reporting
from bluejay.io.files import output_stream
path, size, fault = sys.argv[1:]
if fault == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
with reporting(), output_stream(path) as stream:
    stream.write(b"x" * int(size))
    if fault != "full":
        os.kill(os.getpid(), getattr(signal, fault))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals and a limit on file size")
@pytest.mark.parametrize(
    ("arguments", "unbuffered", "status", "message"),
    [
        ("a.txt 200 SIGTERM", "", 143, "stopped"),
        ("a.txt 200 full", "", 1, "a.txt: File too large"),
        ("a.txt 100000 full", "", 1, "a.txt: File too large"),
        ("- 200 full", "", 1, "standard output: File too large"),
        ("- 200 full", "1", 1, "standard output: File too large"),
    ],
)
def test_a_write_that_fails_says_so_and_leaves_the_old_file(arguments, unbuffered, status, message):
    with tempfile.TemporaryFile() as output:
        done = subprocess.run(
            [sys.executable, "-B", "-c", WRITE, *arguments.split()],
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (done.returncode, done.stderr, files()) == (status, f"bluejay: {message}\n", FILES)


def test_an_input_folder_is_listed_at_most_once(tmp_path, monkeypatch):
    folder = tmp_path / "texts"
    listed, rglob = [], Path.rglob
    monkeypatch.setattr(Path, "rglob", lambda path, glob: listed.append(path) or rglob(path, glob))
    outputs = tmp_path / "new.conllu", tmp_path / "new.html"
    check_outputs(*outputs, corpus=[folder], draft=outputs[0])
    assert listed == []
    outputs[0].touch()
    check_outputs(*outputs, corpus=[folder], draft=outputs[0])
    assert listed == [folder]
