"""The project file: resuming, reading it as a corpus, and what can go wrong with it."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bluejay import InputError, read
from bluejay.data.lexicon import Lexicon
from bluejay.io.project.database import StorageError
from bluejay.pipeline.editing.sentence import Refusal
from tests.workbench.bench import TEXT, Bench

pytestmark = pytest.mark.quick

DATA = Path(__file__).parents[1] / "saved"


def test_a_project_of_format_1_opens_whole(tmp_path):
    path = tmp_path / "old.bluejay"
    path.write_bytes(gzip.decompress((DATA / "format-1/project.bluejay.gz").read_bytes()))
    corpus = read(path)
    assert corpus.form[7:13] == ["His", "daughter", "did", "n't", "see", "it"]
    assert corpus.xpos[:6] == ["art", "_", "_", "_", "art", "_"]
    assert corpus.checked.tolist() == [False, False, True]
    with closing(Bench(path)) as bench:
        assert bench.status()["ownTags"] == {"n": "NOUN", "art": "DET"}
        assert bench.column(1, "head") == list("0123456")
        assert bench.progress()["scores"] == [[5, 3, 5, 5, 5]]
        assert bench.undo(back=False)["description"] == "the lemma of “saw”"
        assert bench.column(1, "lemma")[3] == "see"
        while bench.status()["undo"]:
            bench.undo()
        assert set(read(path).upos) == {"_"}


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_upgrading_keeps_the_old_file_and_every_step_of_history(name, tmp_path):
    def history(path):
        with closing(sqlite3.connect(path)) as connection:
            tables = "history", "edits", "texts", "sentences", "word_tags", "own_tags", "settings"
            return [connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables]

    old = gzip.decompress((DATA / name / "project.bluejay.gz").read_bytes())
    (path := tmp_path / "old.bluejay").write_bytes(old)
    words, before = read(path).form[:], history(path)
    assert path.read_bytes() == old
    for _ in range(2):
        Bench(path).close()
    (kept,) = tmp_path.glob("*.old-*")
    assert (kept.name, kept.read_bytes()) == ("old.old-1.bluejay", old) != path.read_bytes()
    assert (read(path).form[:], history(path)) == (words, before)


def test_a_project_of_format_2_opens_whole(tmp_path):
    path = tmp_path / "saved.bluejay"
    path.write_bytes(gzip.decompress((DATA / "format-3/project.bluejay.gz").read_bytes()))
    assert read(path).upos[:3] == ["DET", "NOUN", "_"]
    with closing(Bench(path)) as bench:
        review = bench.review(0)
        assert (review["disagreement"]["other"], review["rechecks"][0]["number"]) == ("PRON", 2)
        (reading,) = bench.files()["readings"]
        bench.read_again(reading["id"], "", "gloss=en")
        assert reading["options"] == {"tiers": "gloss=fr"}
        assert bench.accept("decline")["counts"] == [("label", 16, "labels changed")]
        assert bench.undo(back=False)["description"] == "the lemma of “tolu”"
        while bench.status()["undo"]:
            bench.undo()
        assert bench.column(2, "form")[1] == "keno"


def test_a_project_of_format_3_opens_whole(tmp_path):
    path = tmp_path / "saved.bluejay"
    path.write_bytes(gzip.decompress((DATA / "format-3/desk.bluejay.gz").read_bytes()))
    with closing(Bench(path)) as bench:
        project = bench.workbench.project
        assert (len(project.renamings()), len(project.dismissals())) == (1, 1)
        assert bench.column(2, "form") == ["su", "de", "le", "keno", "."]
        assert project.rows("SELECT count(*) FROM guessed_splits") == [(1,)]
        assert bench.column(3, "morphemeGlosses")[:2] == ["PAST-go", "PAST-go"]
        bench.undo()
        assert bench.column(3, "morphemeGlosses")[:2] == ["PST-go", "PST-go"]
    assert not list(tmp_path.glob("*.old-*"))


def test_an_upgraded_text_is_updated_from_its_first_reading(tmp_path):
    path = tmp_path / "old.bluejay"
    path.write_bytes(gzip.decompress((DATA / "format-1/project.bluejay.gz").read_bytes()))
    with closing(Bench(path)) as bench:
        before = bench.stored()
        assert [r["isStored"] for r in bench.files()["readings"]] == [False]
        bench.upload(TEXT.replace("old", "older").encode(), "new name.txt")
        assert bench.accept()["counts"] == [("words", 1, "sentence reworded")]
        assert bench.stored()[1:] == before[1:]  # with a multiword token that the file lacks
        assert (bench.column(1, "form")[1], bench.column(1, "xpos")[0]) == ("older", "art")


def test_running_again_resumes_and_adds_only_new_texts(start):
    start(lexicon=Lexicon({"man": ("n",)}, tag_map={"n": "NOUN"})).edit(1, "tag", 2, "n")
    assert start().status()["sentences"] == start(name="copy.txt").status()["sentences"] == 3
    bench = start("It rained, and rained.\n", "more.txt")
    assert (bench.status()["sentences"], bench.status()["ownTags"]) == (4, {"n": "NOUN"})
    assert bench.column(1, "xpos")[2] == "n"


def test_a_tag_map_alone_leaves_the_projects_lexicon_its_words(start):
    start(lexicon=Lexicon({"river": ("n",)}, tag_map={"n": "NOUN"}))
    lexicon = start(lexicon=Lexicon({}, tag_map={"cl": "DET"})).workbench.lexicon
    assert lexicon.lookup("river") == ("n",) and lexicon.tag_map == {"n": "NOUN", "cl": "DET"}


def test_texts_are_added_from_the_page(bench):
    with pytest.raises(InputError, match=r"^story\.txt"):
        bench.upload("Café closed, señor.".encode("cp1252"), "story.txt")
    assert bench.upload("Café closed, señor.".encode("cp1252"), "story.txt", "cp1252")
    assert (bench.sentence(4)["name"], bench.column(4, "form")[0]) == ("story-1.2", "Café")
    assert bench.uses("café", 5)["total"] == 1
    with pytest.raises(Refusal, match="has this text already"):
        bench.upload(TEXT.encode(), "../again.txt")
    bench.undo()
    assert bench.uses("café", 5)["total"] == 0


def test_a_long_text_can_be_searched_and_tagged_before_it_is_learned(bench):
    bench.upload("".join(f"a w{n}\n" for n in range(3100)).encode(), "long.tok")
    bench.tag_word("a", {"name": "DET"})
    assert bench.search(1, conditions=[["DET", "tag"]])["total"] == 3100
    assert bench.uses("w3099", 1)["lines"][0]["number"] == 3103


def test_a_drafts_guesses_are_not_taken_for_a_persons_labels(bench, tmp_path):
    bench.edit(1, "tag", 0, "DET")
    bench.edit(3, "check")
    (draft := tmp_path / "draft.conllu").write_bytes(bench.export("all"))
    with closing(Bench(tmp_path / "new.bluejay", draft)) as again:
        assert again.stored() == bench.stored()


def test_the_last_guesses_are_there_after_a_restart_unless_half_written(bench, start):
    data = bench.workbench.snapshot().whole.to_bytes()
    bench.workbench.cache_draft(data)
    bench = start()
    assert bench.column(1, "upos")[0] == "NOUN"
    bench.workbench.cache_draft(data[:-100])
    assert start().column(1, "upos")[0] == "_"


def test_a_second_workbench_is_refused_also_through_a_link(bench, run, tmp_path):
    (link := tmp_path / "link.bluejay").symlink_to(bench.path)
    for path in bench.path, link:
        outcome = run("annotate", path, "--no-browser")
        assert (outcome.status, "open in another" in outcome.err) == (1, True)


def test_a_full_disk_refuses_the_edit_and_keeps_the_others(bench):
    project = bench.workbench.project
    bench.edit(1, "tag", 0, "DET")
    before = bench.stored()
    project.rows("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="the disk is full"):
        bench.edit(1, "lemma", 0, "long" * 2000)
    assert (bench.stored(), bench.status()["undo"]) == (before, "the tag of “The”")
    project.rows("PRAGMA max_page_count = 100000")
    bench.edit(1, "lemma", 0, "long" * 2000)


def test_a_project_that_is_deleted_while_open_saves_nothing_silently(bench):
    bench.path.unlink()
    with pytest.raises(StorageError, match="moved or deleted"):
        bench.edit(1, "tag", 0, "DET")


def test_a_newer_project_and_another_file_are_refused(bench, run, tmp_path):
    with closing(sqlite3.connect(bench.path)) as connection:
        connection.execute("PRAGMA user_version = 4")
    with pytest.raises(InputError, match="a newer bluejay"):
        read(bench.path)
    text = tmp_path / "story.txt"
    assert "no bluejay project" in run("annotate", text, "--project", text).err
    assert text.read_text(encoding="utf-8") == TEXT


def test_a_bad_start_leaves_no_project(tmp_path, run):
    (text := tmp_path / "story.txt").write_text(TEXT, encoding="utf-8")
    (empty := tmp_path / "empty.txt").touch()
    for arguments in [
        [],
        [empty],
        [tmp_path / "missing.txt"],
        [tmp_path / "missing.bluejay"],
        [text, "--port", "70000"],
        [text, "--threads", "0"],
        [text, "--prior", empty],
        [text, "--encoder", tmp_path],
    ]:
        outcome = run("annotate", *arguments, "--no-browser")
        assert outcome.status in (1, 2) and outcome.err.splitlines()[-1].startswith("bluejay: ")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty.txt", "story.txt"]


def test_a_missing_encoder_extra_is_refused_before_the_start(tmp_path, run, monkeypatch):
    monkeypatch.setattr("bluejay.evidence.encoders.pretrained.find_spec", lambda _: None)
    (text := tmp_path / "story.txt").write_text(TEXT, encoding="utf-8")
    outcome = run("annotate", text, "--encoder", "any", "--no-browser")
    assert outcome.status == 1 and "bluejay[encoder]" in outcome.err
    assert list(tmp_path.iterdir()) == [text]


def test_no_command_writes_over_a_project(bench, run, tmp_path):
    before = bench.path.read_bytes()
    for corpus in bench.path, tmp_path / "story.txt":
        assert run("tag", corpus, "-o", bench.path).status == 2
    assert bench.path.read_bytes() == before


def test_comments_of_no_sentence_outlast_edits_and_are_exported(start):
    def sentence(*words):
        return "".join(f"{n}\t{w}" + "\t_" * 8 + "\n" for n, w in enumerate(words, 1)) + "\n"

    def outline():
        lines = bench.export("all").decode().splitlines()
        own = "# sent_id", "# text"
        return [line.split("\t")[:2][-1] for line in lines if not line.startswith(own)]

    text = f"# one\n\n{sentence('ka', 'mira')}# checked\n\n{sentence('ni', 'soba')}# end\n"
    bench = start(text, "story.conllu")
    bench.guess()
    bench.edit(2, "tag", 0, "DET")
    assert outline() == ["# one", "", "ka", "mira", "", "# checked", "", "ni", "soba", "", "# end"]
    bench = start(sentence("tolu"), "more.conllu")
    bench.guess()
    bench.edit(2, "break", 1)
    assert outline()[7:] == ["ni", "", "soba", "", "# end", "", "tolu", ""]
    for _ in range(2):
        bench.edit(1, "join")
    assert outline()[:5] == ["# one", "", "# checked", "", "ka"]
    assert outline()[-5:] == ["", "# end", "", "tolu", ""]
    assert not read(bench.path).checked.any()
