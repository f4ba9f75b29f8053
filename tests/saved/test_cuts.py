"""Saved models still cut words and clauses as they did, and a draft's breaks stay guesses."""

from pathlib import Path

import pytest

import bluejay
from bluejay.data.provenance import open_breaks

pytestmark = pytest.mark.quick

DATA = Path(__file__).parent / "format-3"
MORPHS = {"luponi": ("lupo", "ni"), "hamakta": ("hama", "kta"), "soba": ("soba",)}
WORDS = ["天水", "木", "火山石", "人口", "月", "田力", "木", "天水", "。"]


def test_a_segmenter():
    assert (
        bluejay.segment(dict.fromkeys(MORPHS, 1), model=DATA / "segmenter.model").morphs == MORPHS
    )


def test_a_glosser_that_learned_from_raw_words():
    (words,) = bluejay.gloss([list(MORPHS)], model=DATA / "raw-glosser.model")
    assert {word.form: tuple(m.form for m in word.morphemes) for word in words} == MORPHS


def test_word_breaks_and_their_draft():
    cut = bluejay.tag(bluejay.Corpus.from_text("".join(WORDS)), model=DATA / "word-breaks.model")
    draft = bluejay.read(DATA / "word-breaks.conllu")
    assert [word.form for word in cut[0]] == [word.form for word in draft[0]] == WORDS
    assert open_breaks(draft).all()
