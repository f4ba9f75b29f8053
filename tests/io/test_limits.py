"""What lies at a limit is read, and what lies above it is refused with its place."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from openpyxl import Workbook

from bluejay import InputError, read, read_lexicon
from bluejay.io import limits
from bluejay.io.options import ReadOptions
from bluejay.io.source import Source

pytestmark = pytest.mark.quick

LAYOUTS = {
    "raw": " ".join,
    "tokenized": " ".join,
    "tagged": lambda words: " ".join(f"{word}/N" for word in words),
    "conllu": lambda words: "\n".join(f"{n}\t{w}" + "\t_" * 8 for n, w in enumerate(words, 1)),
}


@pytest.mark.parametrize("format", LAYOUTS)
@pytest.mark.parametrize(
    ("sentence", "limit", "cause"),
    [
        (lambda size: ["é" * size], limits.WORD_CHARACTERS, "a word is over 10,000 characters"),
        (lambda size: ["ka"] * size, limits.SENTENCE_WORDS, "a sentence has over 100,000 words"),
    ],
)
def test_words_and_sentences(saved, format, sentence, limit, cause):
    fitting = sentence(limit - len("/N") * (format == "tagged"))
    assert read(saved(LAYOUTS[format](fitting)), format=format).form.tolist() == fitting
    with pytest.raises(InputError, match=f"line 2: {cause}"):
        read(saved("\n" + LAYOUTS[format](sentence(limit + 1))), format=format)


@pytest.mark.parametrize("end", ["", "\n", "\nka\n"])
def test_a_line(saved, monkeypatch, end):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    assert len(read(saved("ka\n" + "kak " * 250 + end)).form) > 250
    with pytest.raises(InputError, match="line 2: a line is over 1,000 characters"):
        read(saved("ka\n" + "kak " * 250 + "a" + end))


def test_an_archive_that_unpacks_to_far_more_than_text_would(saved, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over 500 times"):
        read(saved(gzip.compress(b"\n" * 3_000_000)))


def test_a_workbook_that_unpacks_to_too_much(saved, monkeypatch):
    monkeypatch.setattr(limits, "XLSX_BYTES", 10**6)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * (10**6 + 1))
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read_lexicon(saved(data.getvalue(), "in.xlsx"))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ('<!DOCTYPE lift [\n<!ENTITY a "aa">]><lift>&a;</lift>', "in.lift", "entities"),
        ("<lift>\n" + "<sense>" * 100, "in.lift", "nested over 100 deep"),
        ("ka\tDET\n" + "é" * 10_001 + "\tNOUN", "in.tsv", "a word is over"),
        ('{"word": "ka"}\n' + "[" * 100_000, "in.jsonl", "one whole JSON object"),
    ],
    ids=["entity", "depth", "word", "json"],
)
def test_lexicons(saved, content, name, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_lexicon(saved(content, name))


@pytest.fixture
def nothing_is_parsed(monkeypatch):
    for reader in "running_text.read_passages", "plain._tokens_of", "tables.row_of":
        monkeypatch.setattr(f"bluejay.io.{reader}", None)


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress])
@pytest.mark.parametrize(("reader", "line"), [(read, "Ka mira.\n"), (read_lexicon, "ka\tNOUN\n")])
def test_an_archive_is_refused_before_it_is_read(
    saved, monkeypatch, nothing_is_parsed, pack, reader, line
):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 3_000_000)
    with pytest.raises(InputError, match="unpacks to over 500 times"):
        reader(saved(pack(line.encode() * 400_000)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_late_line_is_refused_before_the_others_are_read(
    saved, monkeypatch, nothing_is_parsed, pack
):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 3_000_000)
    with pytest.raises(InputError, match="line 200001: a line is over"):
        read(saved(pack(b"Ka mira.\n" * 200_000 + b"ka " * 1_000_001)))


@pytest.mark.parametrize("rows", [b"<row/>" * 11, b'<x:row s="1" r="11"/>'])
def test_rows_are_counted_before_a_workbook_is_parsed(saved, monkeypatch, rows):
    monkeypatch.setattr(limits, "XLSX_ROWS", 10)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", rows)
    with pytest.raises(InputError, match="a sheet has over 10 rows"):
        read_lexicon(saved(data.getvalue(), "in.xlsx"))


@pytest.mark.parametrize("format", LAYOUTS)
def test_an_endless_first_sentence_is_refused_as_its_file_is_opened(saved, format):
    with pytest.raises(InputError, match="line 1: a sentence has over"):
        Source.of(saved(LAYOUTS[format](["ka"] * 100_001)), ReadOptions(input_format=format))


def test_an_endless_verse(saved):
    with pytest.raises(InputError, match="line 3: a sentence has over"):
        Source.of(saved("\\id GEN\n\\c 1\n\\v 1 " + "ka ni\n" * 50_001))


def test_a_workbook_may_be_of_any_width(tmp_path):
    book = Workbook()
    for word, tag in ("word", "pos"), ("ka", "DET"), ("mira", "NOUN"):
        book.active.append({1: word, 9000: tag})
    book.save(tmp_path / "wide.xlsx")
    assert read_lexicon(tmp_path / "wide.xlsx").entries == {"ka": ("DET",), "mira": ("NOUN",)}
