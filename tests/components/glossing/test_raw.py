"""Breaks with nothing analysed, and with the first few words."""

import unicodedata
from itertools import product

import numpy as np
import pytest

import bluejay
from bluejay import Corpus
from bluejay.data.morphemes import line
from tests.components.glossing.languages import in_sentences, paradigm_words, shown, text_of

pytestmark = pytest.mark.quick

WORDS = paradigm_words()
RAW = Corpus.from_sentences(in_sentences([word for word, _ in WORDS], 5))


@pytest.fixture(scope="module")
def result():
    return bluejay.gloss(RAW)


def share_right(corpus):
    found = [line(analysis, "form") for analysis in corpus.morphemes[-len(WORDS) :]]
    return np.mean([mine == right for mine, (_, right) in zip(found, WORDS, strict=True)])


def test_breaks_are_guessed_and_no_gloss_is(result):
    assert share_right(result.corpus) > 0.9
    morphemes = [m for analysis in result.corpus.morphemes for m in analysis]
    assert {(m.gloss, m.tag, m.status["form"]) for m in morphemes} == {("_", "_", "guessed")}
    assert not (result.corpus.gloss.annotated | result.corpus.lemma.annotated).any()


def test_the_first_alternative_is_the_guess_with_its_confidence(result):
    for at, word in enumerate(result[0]):
        offered = result.alternatives(0, at)
        chances = [each.probability for each in offered]
        assert offered[0].morphemes == word.morphemes
        assert word.confidences == {"morphemes": pytest.approx(chances[0], abs=0.01)}
        assert chances == sorted(chances, reverse=True) and sum(chances) <= 1
        assert len({line(each.morphemes, "form") for each in offered}) == len(offered)


def test_a_saved_model_cuts_the_same_and_cuts_new_words(result, tmp_path):
    result.model.save(path := tmp_path / "raw.model")
    assert bluejay.gloss(RAW, model=path).corpus.morphemes.equals(result.corpus.morphemes).all()
    words = ["Wojumbalta", "fenix=ni", "1984", ".", "x" * 61]
    found = [shown(word)[1] for word in bluejay.gloss([words], model=path)[0]]
    assert found == ["wo-jumbal-ta", "fenix=ni", "_", "_", "_"]


def test_no_break_is_offered_inside_a_letter_or_a_number(result):
    words = ["tolake\u0301ta", "mirunkʷta", "sobek'ni", "wo1984ta", "한국어를", "किताबें"]
    found = bluejay.gloss([words], model=result.model)
    for at, word in enumerate(words):
        for each in found.alternatives(0, at):
            forms = [m.form for m in each.morphemes]
            assert unicodedata.normalize("NFC", word) == unicodedata.normalize(
                "NFC", "".join(forms)
            )
            for form, mark in product(forms, "ʷ'984\u0301\u093f\u093e\u1161\u11ab"):
                assert not form.startswith(mark)


def test_one_analysed_word_is_kept_and_spoils_nothing(result):
    given = ("tolakta", "tolak-ta", "walk-PST")
    mixed = bluejay.gloss(Corpus.join([text_of([[given]]), RAW]))
    assert {shown(w) for sentence in mixed for w in sentence if w.form == "tolakta"} == {given}
    assert share_right(mixed.corpus) >= share_right(result.corpus)


def test_a_draft_teaches_nothing_until_it_is_corrected(result):
    assert bluejay.gloss(result.corpus).corpus.morphemes.equals(result.corpus.morphemes).all()


def test_only_a_change_of_words_or_breaks_is_learned_again():
    learner = bluejay.Learner(RAW, glosses=True, tags=False, trees=False)

    def cutter():
        return learner.learn().glosser.writer("morphemes").cutter

    first = cutter()
    learner.check(0)
    assert cutter() is first
    learner.correct_analysis(0, 0, WORDS[0][1])
    assert cutter() is not first


def test_guessed_breaks_leave_tags_and_trees_as_they_were():
    text = RAW.take(np.arange(20))
    plain, cut = (bluejay.Learner(text, glosses=each).learn().corpus for each in (False, True))
    assert cut.morphemes.test(bool).all()
    assert all(plain.layer(name).equals(cut.layer(name)).all() for name in ("upos", "head"))
