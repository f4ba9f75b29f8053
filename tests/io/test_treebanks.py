"""Real files, from the treebanks beside the checkout."""

import pytest

from benchmarks import tokenizing
from bluejay import Learner, read, write

WITH_SPACES = ["en_ewt-ud-dev.conllu", "tr_boun-ud-dev.conllu"]


@pytest.mark.parametrize("name", [*WITH_SPACES, "zh_gsd-ud-dev.conllu", "danish_ddt_test.conll"])
def test_reading_and_writing_changes_no_byte(shared, tmp_path, name):
    write(read(path := shared / "data/formats" / name), tmp_path / name)
    assert (tmp_path / name).read_bytes() == path.read_bytes()


def raw_text(shared, name):
    return "\n".join(s.text for s in tokenizing.gold_sentences(shared / "data/formats" / name))


@pytest.mark.parametrize("name", WITH_SPACES)
def test_raw_text_gives_the_treebanks_tokens_in_a_valid_file(
    shared, saved, validation_errors, name
):
    corpus = read(saved(raw_text(shared, name)))
    gold = tokenizing.gold_sentences(shared / "data/formats" / name)
    assert tokenizing.f1((token for s in gold for token in s.tokens), corpus.form) >= 97
    assert validation_errors(corpus) == []


def test_chinese_running_text_is_cut_into_the_treebanks_words(shared, saved, validation_errors):
    gold = tokenizing.gold_sentences(shared / "data/formats/zh_gsd-ud-dev.conllu")
    corpus = Learner(saved(raw_text(shared, "zh_gsd-ud-dev.conllu"))).corpus
    assert tokenizing.f1((token for s in gold for token in s.tokens), corpus.form) >= 55
    assert validation_errors(corpus) == []
