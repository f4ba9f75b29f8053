"""Tokenized text, word/TAG, and telling the formats apart."""

import logging
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay import Corpus, InputError, read, write
from bluejay.data.provenance import shown_tags
from bluejay.io.corpus_file import Opening
from bluejay.io.formats import format_of
from bluejay.io.writing import serialize

pytestmark = pytest.mark.quick

letters = st.characters(
    codec="utf-8", exclude_categories=["Z", "Cc"], exclude_characters="\ufeff\u200b"
)
words = st.text(letters, min_size=1, max_size=4)
words |= st.sampled_from(["#", "_", "/", "1/2", "$", "<s>", "<unk>", "a|b"])
sentences = st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=4)


@given(sentences, st.sampled_from(["tokenized", "tagged", "conllu", "conllx"]))
def test_any_word_survives_any_format(saved, drawn, format):
    corpus = Corpus.from_sentences(drawn)
    again = read(saved(serialize(corpus, format)), format=format, tag_separator="/")
    assert again.form.tolist() == corpus.form.tolist()
    assert again.offsets.tolist() == corpus.offsets.tolist()


@pytest.mark.parametrize("mark", "/|_")
def test_a_pair_splits_at_its_last_separator_and_keeps_the_case_of_its_tag(saved, mark):
    corpus = read(saved("1/2/NUM //PUNCT tolu/v.tr\n".replace("/", mark)))
    assert corpus.form.tolist() == [f"1{mark}2", mark, "tolu"]
    assert corpus.upos.tolist() == ["NUM", "PUNCT", "_"]
    assert serialize(corpus, "tagged").decode() == f"1{mark}2/NUM {mark}/PUNCT tolu/v.tr\n"


@given(
    st.lists(st.text("a0{} ␣_\xa0", min_size=1), min_size=1),
    st.sampled_from(["tokenized", "tagged", "conllx"]),
)
def test_a_space_in_a_word_comes_back(saved, forms, format):
    written = serialize(Corpus.from_sentences([["2 000", *forms]]), format).decode()
    assert "2␣000" in written
    assert read(saved(written), format=format, tag_separator="/").form.tolist() == ["2 000", *forms]


@pytest.mark.parametrize("format", ["tagged", "conllx"])
@pytest.mark.parametrize("guessed", [False, True])
def test_any_tag_comes_back_as_whose_it_was(saved, format, guessed):
    tags = ["n?", "n(?)", "(?)", "?", "n(?)(?)", "v/n", "v|n", "n/", "/", "%2F", "n(%3F)", "5%"]
    corpus = read([[("ka", tag) for tag in tags]])
    corpus = replace(corpus, guesses={"xpos": corpus.xpos} if guessed else {})
    shown, guesses = shown_tags(read(saved(serialize(corpus, format), f"in.{format}")))
    assert (shown.tolist(), guesses.tolist()) == (tags, [guessed] * len(tags))


def test_a_word_without_its_tag_is_named(saved):
    with pytest.raises(InputError, match="line 2: 'mira' is not of the form word/TAG"):
        read(saved("ka/D ni/D so/N to/V\nka/D mira\n"))


@pytest.mark.parametrize(
    ("head", "format"),
    [
        ("Ka mira, ni tolu.\n", "raw"),
        ("Dr. Ka mira , ni tolu .\n", "tokenized"),
        ("ka mira and/or tolu\n", "tokenized"),
        ("ka/D mira/N\n", "tagged"),
        ("1\tka\t_\tDET\t_\t_\t0\troot\t_\t_\n", "conllu"),
        ("1\tka\t_\tPD\t_\t_\t0\tROOT\t_\t_\n", "conllx"),
    ],
)
def test_the_format_is_guessed(head, format):
    assert format_of(Opening(head)) == format


def test_the_guess_is_stated_and_can_be_overridden(saved, caplog):
    caplog.set_level(logging.INFO)
    path = saved("Ka mira, ni.\n")
    assert list(read(path, format="tokenized").text) == [("Ka", "mira,", "ni.")]
    assert not caplog.text
    assert list(read(path).text) == [("Ka", "mira", ",", "ni", ".")]
    assert "as raw text" in caplog.text
    assert "read(format=" in caplog.text


def test_conllu_from_decomposed_text_is_composed(saved, tmp_path):
    write(read(saved("ka be\u0301\n")), copy := tmp_path / "out.conllu")
    assert read(copy).form.tolist() == ["ka", "bé"]
    write(read(saved(decomposed := copy.read_text().replace("é", "e\u0301"))), copy)
    assert copy.read_text() == decomposed


@pytest.mark.parametrize("seed", range(3))
def test_a_large_block_is_split_as_a_small_one_is(seed, tmp_path, monkeypatch):
    spaces = [chr(point) for point in range(0x3001) if chr(point).isspace()]
    pieces = [*spaces, *"aaaabbé中𝐀   \n\n\ufeff\u00ad\u200e\u200b␣", "\r\n"]
    path = tmp_path / "text.tok"
    path.write_bytes("".join(random.Random(seed).choices(pieces, k=5000)).encode())
    small = read(path, format="tokenized")
    monkeypatch.setattr("bluejay.io.plain._WORTH_A_KERNEL", 0)
    large = read(path, format="tokenized")
    assert len(small) > 100 and large.offsets.tolist() == small.offsets.tolist()
    assert large.form.values == small.form.values and list(large.form) == list(small.form)
