import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay.cli import mkcls, wcluster
from bluejay.io import verbatim
from tests.clustering.reference import groups_of


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_in(path):
    return [line.split(b"\t") for line in Path(path).read_bytes().splitlines()]


def test_mkcls_as_moses_calls_it(corpus, word_groups):
    mkcls.main(["-c3", "-n2", f"-p{corpus}", "-Vout", "opt"])
    rows = rows_in("out")
    assert rows == sorted(rows)
    classes = {word.decode(): int(label) for word, label in rows}
    assert groups_of(classes) == set(map(frozenset, word_groups))
    assert set(classes.values()) == {2, 3, 4}


def test_mkcls_puts_rare_words_in_class_one_and_lists_the_categories():
    Path("train").write_text("x $ y\nx y x b\n")
    mkcls.main(["-c2", "-m2", "-Vout"])
    assert Path("out").read_text() == "$\t1\nb\t1\nx\t2\ny\t3\n"
    comment, *categories = Path("out.cats").read_text().splitlines()
    assert comment.startswith(";")
    assert categories == ["0:$,", "1:$,b,", "2:x,", "3:y,"]


def test_mkcls_ignores_the_tuning_flags(corpus, capfd):
    mkcls.main(["-c3", f"-p{corpus}", "-Vout"])
    tuning = "-v1 -aTA -eT 0.5 -iother start -kbest -wdet -l -y1 -N5 -O1 -ograph -s9 -M3"
    mkcls.main(["-c3", f"-p{corpus}", *tuning.split(), "opt"])
    assert capfd.readouterr().out == Path("out").read_text()


def test_mkcls_keeps_pinned_words_in_their_classes(corpus, word_groups, capfd):
    (first, *_), (second, *_), (rare, *others) = word_groups
    Path("pins").write_text(f"{first}\tB\n{second} B\n{others[0]} A\n{rare} 1\nabsent C\n")
    mkcls.main(["-c3", f"-p{corpus}", "-hpins", "-Vout"])
    classes = {word.decode(): int(label) for word, label in rows_in("out")}
    assert [classes[word] for word in (first, second, others[0], rare)] == [2, 2, 3, 1]
    assert "not in the corpus: 1" in capfd.readouterr().err
    with pytest.raises(SystemExit):
        mkcls.main(["-c1", f"-p{corpus}", "-hpins"])
    assert "pins has 2 classes" in capfd.readouterr().err


def test_wcluster_takes_the_originals_flags_and_names_its_result(capfd):
    Path("in").write_text("a b c a b c a")
    Path("some.txt").write_text("a c\n")
    flags = "--text in --c 2 --restrict some.txt --ncollocs 5 --max-ind-level 2 --no_prune"
    wcluster.main(flags.split())
    said = capfd.readouterr().err
    assert "--no_prune is ignored" in said
    assert said.endswith(f"2 words in 2 classes to {Path('in-c2-p1-Rsome.out/paths')}\n")
    wcluster.main([*flags.split(), "--paths", "mine", "--log", "log"])
    assert Path("mine").read_text() == "0\ta\t3\n1\tc\t2\n"
    assert "to mine" in Path("log").read_text()


def test_both_keep_every_byte_of_a_word():
    spellings = ["\ufeffa", "A", "é", "e\u0301", "1\xa0000", "x\u2028y", "it's."]
    words = sorted([*(word.encode() for word in spellings), b"caf\xe9", b"\x85"])
    Path("train").write_bytes(b" ".join(words) + b"\r\n")
    mkcls.main(["-c2", "-Vout"])
    wcluster.main(["--text", "train", "--c", "2"])
    assert [row[0] for row in rows_in("out")] == words
    assert sorted(row[1] for row in rows_in("train-c2-p1.out/paths")) == words


@pytest.mark.parametrize(
    ("command", "flags", "status", "cause"),
    [
        (mkcls, "-pempty -Vout", 1, "empty: there are no words"),
        (mkcls, "-pabsent -Vout", 1, "absent: No such file"),
        (mkcls, "-plong -Vout", 1, "long, line 2: a word is over"),
        (mkcls, "-pempty -Vabsent/out", 1, "absent/out: No such file"),
        (mkcls, "-c 50 -Vout", 2, "-c needs its value attached"),
        (mkcls, "-cmany -Vout", 2, "-c needs a whole number"),
        (mkcls, "-Pbigrams -Vout", 2, "-Pbigrams is no known argument"),
        (mkcls, "-plong -Vlong", 2, "long is an input"),
        (mkcls, "-plong -hempty -Vempty", 2, "empty is an input"),
        (wcluster, "--text long --paths long", 2, "long is an input"),
        (wcluster, "--text long --output_dir empty/new", 1, "cannot be written"),
        (wcluster, "--text empty", 1, "empty: there are no words"),
        (wcluster, "--text empty --c 0", 2, "from 1 to 10,000"),
        (wcluster, "--text empty --plen 2", 2, "--plen"),
    ],
)
def test_a_failure_leaves_no_file(command, flags, status, cause, capfd):
    Path("empty").write_text(" \n")
    Path("long").write_text("a\n" + "b" * 50_000)
    with pytest.raises(SystemExit) as stop:
        command.main(flags.split())
    assert stop.value.code == status
    assert cause in capfd.readouterr().err
    assert {path.name for path in Path().iterdir()} == {"empty", "long"}


def test_wcluster_groups_its_rows_by_path(corpus, word_groups):
    wcluster.main(["--text", str(corpus), "--c", "3", "--threads", "2", "--rand", "1"])
    rows = rows_in("in-c3-p1.out/paths")
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)
    paths = {word.decode(): path for path, word, _ in rows}
    assert groups_of(paths) == set(map(frozenset, word_groups))
    assert all(int(count) == corpus.read_bytes().split().count(word) for _, word, count in rows)


def test_wcluster_omits_rare_words_and_spares_other_files():
    Path("in.gz").write_bytes(gzip.compress(b"a b\na b a rare"))
    Path("kept").mkdir()
    Path("kept/notes").write_text("mine")
    wcluster.main(["--text", "in.gz", "--c", "2", "--min-occur", "2", "--output_dir", "kept"])
    assert Path("kept/paths").read_text() == "0\ta\t3\n1\tb\t2\n"
    assert {path.name for path in Path().rglob("*")} == {"in.gz", "kept", "notes", "paths"}


@given(st.lists(st.sampled_from([b" ", b"\n", b"\r\n", b"a"]) | st.binary(max_size=3)))
def test_reading_in_blocks_equals_splitting_the_whole(monkeypatch, pieces):
    monkeypatch.setattr(verbatim, "BLOCK_BYTES", 3)
    data = b"start" + b"".join(pieces)
    Path("in").write_bytes(data)
    for by_line, lines in ((True, data.split(b"\n")), (False, [data])):
        text = verbatim.read_verbatim("in", lines_are_sentences=by_line)
        sentences = [[word.encode(verbatim.BYTES_AS_TEXT) for word in words] for words in text]
        assert sentences == [line.split() for line in lines if line.split()]
