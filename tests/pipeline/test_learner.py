"""Learning from corrections, by the `Learner` and by running `parse` on a draft."""

from dataclasses import replace

import numpy as np
import pytest

import bluejay
from bluejay import Corpus
from bluejay.components.word_types.profile import Profile
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.layered_text import LABELS
from tests.language import corpus_of, treebank, with_misc, without

pytestmark = pytest.mark.quick

GOLD = treebank(60)
WORDS = without(GOLD, "upos", "head", "deprel")


@pytest.fixture(scope="module")
def draft():
    return bluejay.parse(WORDS, lexicon={"ka": "art", "mirot": "n"}).corpus


def labels(corpus):
    return [getattr(corpus, field).tolist() for field in LABELS]


def tags_of(corpus, form):
    return {(word.upos, word.xpos) for sentence in corpus for word in sentence if word.form == form}


def test_a_corrected_draft_teaches_as_much_as_clean_sentences():
    first, rest = GOLD[:15], WORDS[15:]
    clean = bluejay.parse(Corpus.join([first, rest])).corpus
    draft = bluejay.parse(WORDS).corpus
    corrected = provenance.with_checked(with_misc(first, draft[:15].misc), range(15))
    again = bluejay.parse(Corpus.join([corrected, draft[15:]])).corpus
    assert labels(again) == labels(clean)
    assert draft.upos.equals(GOLD.upos).mean() < 0.9 < again.upos.equals(GOLD.upos).mean()


def test_parse_keeps_what_the_lexicon_of_an_earlier_run_said(draft):
    tagged = bluejay.tag(WORDS, lexicon={"ka": "INTJ"}).corpus
    assert bluejay.parse(tagged).corpus.upos[:] == tagged.upos[:]
    corrected = replace(draft, upos=Column.of([*draft.upos[:-1], "SYM"]))
    result = bluejay.parse(corrected)
    assert result.model.tagger is not None
    assert tags_of(result.corpus, "mirot") == {("NOUN", "n")}


def test_ignored_tags_strict_and_clean(run, tmp_path):
    source, out, words = (tmp_path / name for name in ("in.conllu", "out.conllu", "words.tsv"))
    bluejay.write(provenance.with_checked(GOLD, [0]), source)
    words.write_text("ka\tINTJ\n")
    flags = "--lexicon", words, "--strict", "--ignore-labels", "tags", "--clean"
    for command in "tag", "parse":
        assert run(command, source, "-o", out, *flags).status == 0
        result = bluejay.read(out)
        assert tags_of(result, "ka") == {("INTJ", "_")}
        assert (set(result.misc), result.head[:]) == ({"_"}, GOLD.head[:])
        assert not result[0].checked


def test_a_learner_agrees_with_parse_and_compares_the_words_only_once(draft, monkeypatch):
    learner = bluejay.Learner(WORDS).learn()
    monkeypatch.setattr(Profile, "of", None)
    learner.tag_word("ka", "VERB")
    learner.tag_word("ka", "art")
    learner.tag_word("mirot", "n")
    learner.tag_word("po", "ADV")
    learner.tag_word("po", None)
    assert learner.learn().corpus.xpos[:] == draft.xpos[:]
    learner.lexicon = {"ka": "art", "mirot": "n"}  # now they are evidence, and no law
    assert labels(learner.learn().corpus) == labels(draft)
    learner.tag_word("bela", "quality", upos="ADJ")
    assert tags_of(learner.learn().corpus, "bela") == {("ADJ", "quality")}
    assert {"bela", "ka"}.isdisjoint(row.word for row in learner.suggest())
    tags, probabilities = learner.posteriors()
    assert probabilities.shape == (len(WORDS.form), len(tags))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    written = provenance.confidence(learner.corpus, "upos")
    np.testing.assert_allclose(probabilities.max(axis=1), written, atol=0.0051)


def test_a_label_that_is_withdrawn_needs_no_tuning_and_leaves_no_trace(monkeypatch):
    learner = bluejay.Learner(Corpus.join([GOLD[:10], WORDS[10:]])).learn()
    before = learner.corpus
    learner.replace(10, GOLD[10:11])
    assert learner.learn().corpus.confidences["upos"][:] != before.confidences["upos"][:]
    monkeypatch.setattr("bluejay.components.syntax.tuning.descend", None)
    learner.replace(10, WORDS[10:11])
    assert labels(learner.learn().corpus) == labels(before)
    assert learner.corpus.confidences["upos"][:] == before.confidences["upos"][:]


def test_corrections_show_at_once_and_outlast_learning(draft):
    learner = bluejay.Learner(draft)
    learner.correct(0, 0, upos=draft[0][0].upos, lemma="a b")
    learner.correct(0, -1, upos="INTJ", head=1, deprel="discourse")
    learner.correct(1, 0, upos="SYM")
    learner.correct(1, 0, upos="_")
    learner.check(2)
    learner.check(3)
    learner.uncheck(3)
    learner.replace(4, corpus_of("ka/PRON/2 toluk", "sanuk"))
    learner.add([[], ["ni", "new"]])
    assert learner.corpus[1][0].status["upos"] == "unknown"
    for corpus in learner.corpus, learner.learn().corpus:
        first, last = corpus[0][0], corpus[0][-1]
        assert (first.lemma, first.status["upos"], first.status["head"]) == (
            "a b",
            "given",
            "guessed",
        )
        assert (last.upos, last.head, last.deprel) == ("INTJ", 1, "discourse")
        assert labels(corpus[2:3]) == labels(draft[2:3])
        assert (corpus[2].checked, corpus[3].checked) == (True, False)
        assert corpus[3][0].status["upos"] == "guessed"
        assert (corpus[4][0].upos, corpus[4][0].head, corpus[5].text) == ("PRON", 2, "sanuk")
        assert [len(corpus), len(corpus[-2]), len(corpus[-1])] == [63, 0, 2]
    assert corpus[1][0].status["upos"] == corpus[-1][1].status["head"] == "guessed"


def test_a_checked_sentence_with_no_tree_gets_none():
    learner = bluejay.Learner(without(GOLD, "head", "deprel"))
    learner.check(0)
    assert [word.head for word in learner.learn().corpus[0]] == [None] * len(GOLD[0])
    assert None not in [word.head for word in learner.corpus[1]]


@pytest.mark.parametrize(
    ("place", "cells", "error"),
    [
        ((1, 0), {"upos": "X"}, IndexError),
        ((0, 2), {"upos": "X"}, IndexError),
        ((0, 0), {"head": 3}, bluejay.InputError),
        ((0, 0), {"head": 1}, bluejay.InputError),
        ((0, 0), {"upos": "X", "deprel": "a\tb"}, bluejay.InputError),
        ((0, 0), {"lemma": ""}, bluejay.InputError),
    ],
)
def test_an_impossible_correction_changes_nothing(place, cells, error):
    learner = bluejay.Learner([["ka", "mirot"]])
    with pytest.raises(error):
        learner.correct(*place, **cells)
    assert labels(learner.corpus) == [["_", "_"]] * 6


def test_an_edit_redoes_only_what_reads_it():
    learner = bluejay.Learner(Corpus.join([GOLD[:10], WORDS[10:]])).learn()
    network = learner.model.writer("head")
    learner.correct(0, 1, lemma="miro")
    assert learner.learn().model.writer("head") is network
    assert learner.corpus.lemma.annotated.all()
    learner.correct(20, 0, upos="INTJ")
    assert learner.learn().model.writer("head") is not network
