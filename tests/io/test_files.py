"""Encodings, line ends, archives, folders, and writing whole or not at all."""

import bz2
import gzip
import io
import lzma
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay import Corpus, InputError, UsageError, read, write
from bluejay.io.files import COMPRESSIONS
from bluejay.io.options import ReadOptions
from bluejay.io.source import Source
from bluejay.io.text_file import TextFile

pytestmark = pytest.mark.quick

TEXT = "ka mirá tolu\nñi soba\n"
SENTENCES = [("ka", "mirá", "tolu"), ("ñi", "soba")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_byte_order_mark_names_the_encoding_and_any_line_end_will_do(saved, encoding, line_end):
    joined = "\ufeffka\u00a0mirá  tolu\n\n\ufeffñi soba".replace("\n", line_end)
    assert list(read(saved(joined.encode(encoding))).text) == SENTENCES


def test_another_encoding_must_be_named(saved):
    path = saved(f"ka\r\n{TEXT}".encode("cp1252"))
    with pytest.raises(InputError, match=r"in\.txt, line 2: .*encoding="):
        read(path)
    assert list(read(path, encoding="cp1252").text)[1:] == SENTENCES
    with pytest.raises(UsageError, match="no known encoding"):
        read(path, encoding="rot13")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ka mira".encode("utf-16-le"), "utf-16-le"),
        (b"%PDF-1.7 ka", "PDF"),
        (b"PK\x03\x04ka", "office document"),
        (b"<?xml version='1.0'?>", "XML or HTML"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], "truncated"),
        (b"", "no words"),
        (b"\xef\xbb\xbf \r\n", "no words"),
    ],
)
def test_what_is_not_text_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=rf"in\.txt.*{cause}"):
        read(saved(content))


@pytest.mark.parametrize("archive", [gzip, bz2, lzma])
def test_archives_are_unpacked(saved, archive):
    assert list(read(saved(archive.compress(TEXT.encode()))).text) == SENTENCES


def test_an_archive_is_known_by_its_content_and_written_by_its_name(saved, tmp_path):
    assert list(read(saved(TEXT, "unpacked.txt.gz")).text) == SENTENCES
    for suffix in COMPRESSIONS:
        write(Corpus.from_sentences(SENTENCES), path := tmp_path / f"out.tok{suffix}")
        assert path.read_bytes() != TEXT.encode()
        assert list(read(saved(path.read_bytes())).text) == SENTENCES
        with pytest.raises(InputError, match="truncated or damaged"):
            read(saved(path.read_bytes()[:-9]))


def test_one_of_several_files_is_to_be_saved_again_since_a_flag_would_garble_the_others(saved):
    with pytest.raises(InputError, match=r"b\.txt, line 1: .*save this file as UTF-8$"):
        read([saved(TEXT, "a.txt"), saved(TEXT.encode("cp1252"), "b.txt")])


@given(st.text("aé𝔞 \r\n\u2028"), st.sampled_from(["utf-8-sig", "utf-16"]), st.integers(4, 12))
def test_blocks_may_be_cut_anywhere(saved, text, encoding, size):
    blocks = list(TextFile.at(saved(text.encode(encoding))).blocks(size))
    lines = [pair for b in blocks for pair in enumerate(b.text[:-1].split("\n"), b.line)]
    expected = [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]
    assert lines == list(enumerate(expected, 1))


def test_a_folder_is_one_corpus_with_ids_that_do_not_repeat(saved, tmp_path, caplog):
    for name in "b/story.txt", "a/story.txt", "a/empty.txt", ".hidden.txt", "words.csv":
        saved("" if "empty" in name else f"Ka {name[0]}{name[0]}.", name)
    corpus = read(tmp_path)
    assert list(corpus.text) == [("Ka", "aa", "."), ("Ka", "bb", ".")]
    ids = [f"# sent_id = {header.id}" for header in corpus.headers]
    assert ids == ["# sent_id = story-1", "# sent_id = story.2-1"]
    assert "words.csv" in caplog.text


def test_a_new_id_avoids_those_of_other_files(saved):
    old = saved("# sent_id = in-1\n1\tka" + "\t_" * 8, "old.conllu")
    assert read([saved("Ka mira."), old]).headers[0].id == "in-2"


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    source = Source.of("-", ReadOptions())
    assert list(source.load().text) == list(source.load().text) == SENTENCES


@pytest.mark.parametrize("name", ["out.conllu", "out.conllx", "out.tok", "out.tagged.gz"])
def test_the_name_of_a_file_chooses_its_format(tmp_path, name):
    write(Corpus.from_sentences(SENTENCES), tmp_path / name)
    assert list(read(tmp_path / name).text) == SENTENCES


@pytest.mark.parametrize("word", ["", "a\tb", "a\nb"])
def test_a_word_that_cannot_be_written_leaves_the_old_file(saved, tmp_path, word):
    chunks = [Corpus.from_sentences([["ka"]]), Corpus.from_sentences([[word]])]
    with pytest.raises(InputError, match="cannot write"):
        write(chunks, saved("old"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
