"""The backup has every saved edit, and stands in for a project that is damaged."""

import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from bluejay import read
from bluejay.workbench.server import Server
from tests.workbench.bench import Bench

pytestmark = pytest.mark.quick


def contents(path):
    with closing(sqlite3.connect(path)) as project:
        return [line for line in project.iterdump() if 'INTO "draft"' not in line]


@pytest.fixture
def crashed(bench, tmp_path, monkeypatch):
    """The files as they lay on the disk after the last edit, with no orderly stop."""
    bench.edit(1, "tag", 0, "DET")
    bench.tag_word("river", {"name": "n", "upos": "NOUN"})
    bench.edit(3, "check")
    bench.undo()
    bench.prefer(trees=False)
    bench.edit(2, "lemma", 0, "he")
    (folder := tmp_path / "crashed").mkdir()
    for name in "story.txt", "story.bluejay", "story.bluejay.backup":
        shutil.copy(tmp_path / name, folder)
    monkeypatch.setattr(Server, "run", lambda server, routes: None)
    monkeypatch.setattr("bluejay.workbench.opening.Learning.ask", lambda learning: None)
    return folder / "story.bluejay"


@pytest.mark.parametrize("kept", [0, 50, 4096, 20_000])
def test_a_damaged_project_is_restored_with_every_edit_and_its_history(crashed, run, kept):
    sound = contents(crashed)
    crashed.write_bytes(damaged := crashed.read_bytes()[:kept])
    outcome = run("annotate", crashed.with_suffix(".txt"), "--no-browser")
    assert outcome.status == 1
    assert "is damaged" in outcome.err and "story.bluejay --restore" in outcome.err
    assert crashed.read_bytes() == damaged

    assert run("annotate", crashed, "--restore", "--no-browser").status == 0
    assert contents(crashed) == sound
    if kept:
        assert crashed.with_name("story.old-1.bluejay").read_bytes() == damaged
    with closing(Bench(crashed)) as bench:
        assert bench.undo()["description"] == "the lemma of “His”"


@pytest.mark.parametrize(("answer", "status"), [("", 0), ("n", 1)])
def test_a_person_at_the_terminal_is_asked(crashed, run, monkeypatch, answer, status):
    crashed.write_bytes(b"")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda *prompt: answer)
    outcome = run("annotate", crashed, "--no-browser")
    assert "its last edit is the lemma of “His”" in " ".join(outcome.out.split())
    assert outcome.status == status
    assert bool(crashed.stat().st_size) == (status == 0)


def test_a_new_project_does_not_replace_the_backup_of_a_deleted_one(crashed, run):
    crashed.unlink()
    assert "--restore" in run("annotate", crashed.with_suffix(".txt"), "--no-browser").err
    assert not crashed.exists()
    assert run("annotate", crashed, "--restore", "--no-browser").status == 0
    assert read(crashed).upos[0] == "DET"


def test_a_sound_project_is_never_replaced_by_its_backup(crashed, run):
    with closing(Bench(crashed)) as bench:
        earlier = crashed.with_name("story.bluejay.backup").read_bytes()
        bench.edit(1, "tag", 0, "PRON")
    crashed.with_name("story.bluejay.backup").write_bytes(earlier)
    assert run("annotate", crashed, "--restore", "--no-browser").status == 0
    assert read(crashed).upos[0] == "PRON"


def test_a_damaged_backup_is_no_way_out(crashed, run):
    for file in crashed, crashed.with_name("story.bluejay.backup"):
        file.write_bytes(file.read_bytes()[:5000])
    outcome = run("annotate", crashed, "--restore", "--no-browser")
    assert outcome.status == 1 and "story.bluejay.backup: the project is damaged" in outcome.err
    assert crashed.stat().st_size == 5000


def test_a_backup_that_is_deleted_comes_back_with_the_next_edit(bench):
    (backup := bench.path.with_name("story.bluejay.backup")).unlink()
    for tag in "DET", "PRON":
        bench.edit(1, "tag", 0, tag)
    assert contents(backup) == contents(bench.path)


def test_a_backup_is_kept_only_if_the_project_lacks_some_of_it(start, tmp_path):
    path = start().path
    earlier = path.read_bytes()
    for tag in "DET", "PRON":
        start().edit(1, "tag", 0, tag)
    start()
    assert not list(tmp_path.glob("*.old-*"))
    path.write_bytes(earlier)
    start()
    assert read(tmp_path / "story.old-1.bluejay.backup").upos[0] == "PRON"


def test_a_colleagues_damaged_project_is_no_reason_to_restore_ones_own(crashed, run, monkeypatch):
    (theirs := crashed.with_name("theirs.bluejay")).write_bytes(crashed.read_bytes()[:20_000])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda *prompt: pytest.fail("it offered to restore"))
    outcome = run("annotate", crashed, theirs, "--no-browser")
    assert outcome.status == 1 and "theirs.bluejay: the project is damaged" in outcome.err
