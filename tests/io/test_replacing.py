"""When a replaced file is kept, and that no failure loses it."""

import gzip
import os
from pathlib import Path

import pytest

import bluejay
from bluejay.io import files
from bluejay.io.files import output_stream
from bluejay.io.writing import write_pieces

pytestmark = pytest.mark.quick

FIRST = (
    "# sent_id = 1\n# text = ka mira\n"
    "1\tka\t_\tDET\t_\t_\t_\t_\t_\tTagGuess=DET\n"
    "2\tmira\t_\tNOUN\t_\t_\t_\t_\t_\tTagGuess=NOUN\n\n"
)
SECOND = "1\ttolu\t_\tVERB\t_\t_\t_\t_\t_\tTagGuess=VERB\n\n"
DRAFT = FIRST + SECOND
CORRECTED = DRAFT.replace("\tNOUN\t", "\tADJ\t")
CLEAN = (
    DRAFT.replace("TagGuess=DET", "_").replace("TagGuess=NOUN", "_").replace("TagGuess=VERB", "_")
)
EDITS = {
    "tag": CORRECTED,
    "accepted guess": DRAFT.replace("TagGuess=DET", "_"),
    "lemma": DRAFT.replace("mira\t_", "mira\tmir"),
    "head": DRAFT.replace("DET\t_\t_\t_", "DET\t_\t_\t2"),
    "enhanced arc": DRAFT.replace("_\tTagGuess=DET", "2:det\tTagGuess=DET"),
    "emptied features": DRAFT.replace("TagGuess=DET", "TagGuess=DET|FeatsGuess=none"),
    "tagged everywhere": DRAFT.replace("TagGuess=DET", "TagEverywhere=DET"),
    "rejected head": DRAFT.replace("TagGuess=DET", "TagGuess=DET|HeadRejected=2:det"),
    "gloss": DRAFT.replace("TagGuess=DET", "Gloss=the|TagGuess=DET"),
    "spacing": DRAFT.replace("TagGuess=DET", "SpaceAfter=No|TagGuess=DET"),
    "spelling": DRAFT.replace("\tmira", "\tmiraa"),
    "soft hyphen": DRAFT.replace("\tmira", "\tmi\u00adra"),
    "text": DRAFT.replace("= ka mira", "= Ka mira!"),
    "id": DRAFT.replace("sent_id = 1", "sent_id = story-1"),
    "checked": "# checked = yes\n" + DRAFT,
    "comment": "# text_en = the dog\n" + DRAFT,
    "comment between": FIRST + "# ask\n\n" + SECOND,
    "last comment": DRAFT + "# ask\n",
    "multiword token": DRAFT.replace("1\tka", "1-2\tkamira" + "\t_" * 8 + "\n1\tka"),
    "empty node": DRAFT.replace("2\tmira", "1.1\tni" + "\t_" * 8 + "\n2\tmira"),
    "deleted sentence": FIRST,
    "added sentence": DRAFT + SECOND,
    "moved sentence": SECOND + FIRST,
    "another text": SECOND.replace("tolu", "sanu"),
    "typing error": DRAFT.replace("\tmira\t", " mira "),
    "notes": "my notes\n",
    "comments alone": "# my notes\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {path.name: path.read_bytes().decode() for path in Path().iterdir()}


def replaced(old, new):
    Path("d.conllu").write_bytes(old.encode())
    write_pieces([new.encode()], "d.conllu", "conllu", None)
    return contents()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(pytest.param(edited, DRAFT, id=name) for name, edited in EDITS.items()),
        pytest.param(DRAFT, CLEAN, id="guesses made final"),
        pytest.param(SECOND.replace("TagGuess=VERB", "_").replace("VERB", "_"), CLEAN[-27:]),
        pytest.param(CORRECTED, DRAFT.replace("NOUN", "ADJ"), id="correction became a guess"),
        pytest.param(DRAFT, EDITS["comment"], id="deleted comment"),
        pytest.param(DRAFT, EDITS["lemma"], id="deleted lemma"),
    ],
)
def test_a_draft_that_differs_in_more_than_guesses_is_kept(old, new):
    assert replaced(old, new) == {"d.conllu": new, "d.old-1.conllu": old}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", DRAFT),
        (DRAFT, DRAFT.replace("NOUN", "ADJ")),
        (DRAFT, CORRECTED),
        ("\ufeff" + CORRECTED.replace("\n", "\r\n"), CORRECTED.replace("DET", "PRON")),
        (DRAFT + "# ask\n", DRAFT.replace("NOUN", "ADJ") + "# ask\n"),
        (DRAFT, FIRST + "# sent_id = 2\n# text = tolu\n" + SECOND),
    ],
)
def test_a_draft_that_differs_only_in_guesses_is_not(old, new):
    assert replaced(old, new) == {"d.conllu": new}


def test_long_drafts_are_compared_to_their_ends():
    old = DRAFT * 12_000
    new = old.replace("VERB", "X")  # so its blocks end elsewhere
    assert list(replaced(old, new)) == ["d.conllu"]
    assert replaced(old + CORRECTED, new + DRAFT)["d.old-1.conllu"] == old + CORRECTED


def test_rounds_of_correction_leave_no_copy_until_the_guesses_are_made_final(run, parser_file):
    (draft := Path("d.conllu")).write_text(DRAFT + "# ask\n")
    command = "parse", draft, "--model", parser_file, "-o", draft
    for old, new in ("", ""), ("mira\t_", "mira\tmir"), ("# text = tolu", "# checked"):
        draft.write_text(draft.read_text().replace(old, new))
        assert (run(*command).status, list(contents())) == (0, ["d.conllu"])
    last = draft.read_text()
    assert last.endswith("\n\n# ask\n")
    assert "d.old-1.conllu" in run(*command, "--clean").err
    assert contents()["d.old-1.conllu"] == last


def test_a_compressed_draft_is_compared_by_its_content():
    for old, names in (DRAFT, 1), (CORRECTED, 2):
        Path("d.conllu.gz").write_bytes(gzip.compress(old.encode()))
        write_pieces([DRAFT.replace("DET", "X").encode()], "d.conllu.gz", "conllu", None)
        assert len(list(Path().iterdir())) == names
    assert gzip.decompress(Path("d.old-1.conllu.gz").read_bytes()).decode() == CORRECTED


def test_copies_are_numbered_and_none_is_made_twice():
    for old in "one", "two", "one":
        found = replaced(old, DRAFT)
    assert found == {"d.conllu": DRAFT, "d.old-1.conllu": "one", "d.old-2.conllu": "two"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_a_link_stays_and_its_file_is_kept_as_private_as_it_was():
    Path("real.conllu").touch(0o600)
    Path("d.conllu").symlink_to("real.conllu")
    Path("real.old-1.conllu").symlink_to("real.conllu")
    assert replaced(CORRECTED, DRAFT)["real.old-2.conllu"] == CORRECTED
    assert Path("d.conllu").is_symlink()
    assert {path.stat().st_mode & 0o777 for path in Path().iterdir()} == {0o600}


def test_what_an_editor_saves_during_the_comparison_is_kept():
    Path("d").write_text("old")
    with output_stream("d", lambda old, new: old.write_text("edited")) as stream:
        stream.write(b"new")
    assert contents() == {"d": "new", "d.old-1": "edited"}


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize(
    ("owner", "step"),
    [
        *((files.os, "fsync"), (files.filecmp, "cmp"), (files.shutil, "copyfileobj")),
        *((Path, "rename"), (Path, "replace")),
    ],
)
def test_a_failure_at_any_step_leaves_the_old_file(monkeypatch, owner, step, fault):
    def fail(*_, **__):
        raise fault

    Path("d.conllu").write_bytes(CORRECTED.encode())
    with monkeypatch.context() as patch, pytest.raises(fault):
        patch.setattr(owner, step, fail)
        bluejay.write(bluejay.Corpus.from_sentences([["ka"]]), "d.conllu")
    assert "d.conllu" in contents() and set(contents().values()) == {CORRECTED}
