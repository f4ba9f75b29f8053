"""Sentences, words, tables and pictures, as a notebook uses them."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bluejay
from bluejay.data.column import Column
from tests.glossed import glossed
from tests.language import corpus_of

pytestmark = pytest.mark.quick

MODEL = Path(__file__).parents[1] / "saved" / "format-1" / "parser.model"


def test_text_becomes_sentences_of_words():
    result = bluejay.parse(bluejay.Corpus.from_text("Ka mirot toluk. Ni sobot sanuk."), model=MODEL)
    assert [sentence.text for sentence in result] == ["Ka mirot toluk.", "Ni sobot sanuk."]
    word = result[-1][1]
    assert (word.id, word.form, word.upos, word.head, word.deprel) == (
        2,
        "sobot",
        "NOUN",
        3,
        "nsubj",
    )
    assert f"TagConfidence={word.confidence:.2f}" in word.misc
    assert (word.status["upos"], word.status["lemma"]) == ("guessed", "unknown")
    tags, probabilities = result.posteriors()
    assert [tags[best] for best in probabilities.argmax(axis=1)] == result.corpus.upos[:]
    with pytest.raises(IndexError):
        result[2]


def test_a_table_has_a_row_for_each_word():
    pandas = pytest.importorskip("pandas")
    table = corpus_of("a/X/0", "b c/NOUN/1/obj").to_pandas()
    assert table.iloc[2][["sentence", "id", "form", "head"]].tolist() == [1, 2, "c", 1]
    assert table["head"][1] is pandas.NA


@pytest.mark.parametrize("job", [bluejay.tag, bluejay.parse])
def test_an_empty_sentence_keeps_its_row(job, tmp_path):
    rows = [[], ["ka", "mirot"], [], ["sobot", "toluk", "."], []]
    result = job(rows, model=MODEL)
    assert [[word.form for word in sentence] for sentence in result] == rows
    assert result[3][1].upos == "VERB"
    result.write(tmp_path / "a.conllu")
    assert len(bluejay.read(tmp_path / "a.conllu")) == 2


def test_a_picture_shows_any_word_as_text():
    forms = ["<script>", "a&b\x01", '"]]>']
    corpus = replace(corpus_of("a/X/2/<i> b/X/0/root c"), form=Column.of(forms))
    picture = ElementTree.fromstring(corpus[0]._repr_svg_())
    assert {"<script>", "a&b\ufffd", '"]]>', "<i>", "root"} <= {shape.text for shape in picture}
    assert sum(shape.tag.endswith("path") for shape in picture) == 2


def test_a_result_does_not_follow_an_overwritten_input(tmp_path):
    path = tmp_path / "a.conllu"
    bluejay.write(corpus_of("ka mirot"), path)
    result = bluejay.tag(path, model=MODEL)
    result.write(path)
    assert next(result.chunks()).form[:] == ["ka", "mirot"]
    bluejay.write(corpus_of("ni sobot"), path)
    with pytest.raises(bluejay.InputError, match=r"a\.conllu has changed"):
        result.write(tmp_path / "b.conllu")
    assert not (tmp_path / "b.conllu").exists()


def test_a_sentence_with_an_analysis_is_interlinear_text_under_its_tree():
    corpus = glossed("kalota ka-lota PST-sleep", "zo")
    assert "sleep" in corpus[0]._repr_html_() and "<svg" not in corpus[0]._repr_html_()
    assert "<svg" in replace(corpus, head=Column.filled(2, "0"))[0]._repr_html_()
    assert corpus[1]._repr_html_() is corpus[1:]._repr_html_() is None


def test_the_result_of_gloss_shows_its_guesses():
    shown = bluejay.gloss(glossed("kalota ka-lota PST-sleep", "kalota"))._repr_html_()
    assert "<bdi>sleep</bdi>" in shown and '<bdi class="igt-guess">sleep</bdi>' in shown


def test_a_long_corpus_shows_its_first_guesses():
    shown = glossed(*["ka ka go"] * 20, *["ni ni come 0.5"] * 20)._repr_html_()
    assert (shown.count(">go<"), shown.count(">come<")) == (0, 10)
    assert "10 of 40 sentences" in shown
