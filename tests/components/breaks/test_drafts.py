"""Word breaks are guesses until a person confirms them, in every front end."""

import pytest

import bluejay
from bluejay import Corpus, Learner
from bluejay.data.provenance import confirmed_breaks, open_breaks
from tests.io.interlinear_files import eaf, timed
from tests.unspaced import WORDS, sentences, words_of, written

GOLD = sentences(60)
LEXICON = dict.fromkeys(WORDS, "NOUN")
FIRST, SECOND = [word for word in WORDS if len(word) == 2][:2]
PAIRED = [[*words[:3], FIRST + SECOND, *words[3:]] for words in GOLD]
"""As a person would have it who makes one word of two."""


def conllu(corpus, path):
    bluejay.write(corpus, path)
    return path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def tagged():
    return bluejay.tag(Corpus.from_text(written(GOLD)))


def test_a_draft_records_its_breaks_and_learns_nothing_from_them(tagged, tmp_path):
    draft = conllu(tagged, path := tmp_path / "draft.conllu")
    assert all(f"FormGuess={form}|" in draft for form in tagged.corpus.form.values)
    assert open_breaks(bluejay.read(path)).all()
    assert words_of(tagged.corpus) != GOLD
    assert words_of(Learner(path).corpus) == words_of(tagged.corpus)
    assert words_of(Learner(path, lexicon=LEXICON).corpus) == GOLD
    clean = bluejay.tag(path, model=tagged.model, clean=True)
    assert "FormGuess" not in conllu(clean, tmp_path / "clean.conllu")


def test_a_label_keeps_its_sentence_and_confirms_its_word_and_a_check_confirms_all(tagged):
    before, learner = words_of(tagged.corpus), Learner(tagged, trees=False)
    one, other = [at for at, words in enumerate(before) if words != GOLD[at]][:2]
    learner.correct(one, 1, lemma="mine")
    learner.check(other)
    corpus = learner.corpus
    assert confirmed_breaks(corpus).sum() == 1 + len(before[other])
    learner.lexicon = LEXICON
    after = words_of(learner.learn().corpus)
    assert (after[one], after[other]) == (before[one], before[other])
    assert learner.corpus[one][1].lemma == "mine"
    assert sum(map(list.__eq__, after, GOLD)) > sum(map(list.__eq__, before, GOLD))
    assert learner.corpus.upos.annotated.all()


def test_a_break_that_is_moved_in_an_editor_is_learned(tmp_path):
    corpus = Learner(Corpus.from_text(written(PAIRED)), lexicon=LEXICON).corpus
    blocks = conllu(corpus, path := tmp_path / "draft.conllu").split("\n\n")
    for at in range(5):
        comments, rows = blocks[at].split("\n")[:2], blocks[at].split("\n")[2:]
        rows[3:5] = [rows[3].replace(f"\t{FIRST}\t", f"\t{FIRST}{SECOND}\t")]
        numbered = (f"{n}\t" + row.partition("\t")[2] for n, row in enumerate(rows, 1))
        blocks[at] = "\n".join([*comments, *numbered])
    path.write_text("\n\n".join(blocks), encoding="utf-8")
    assert open_breaks(bluejay.read(path)).tolist() == [False] * 5 + [True] * 55
    found = words_of(Learner(path, lexicon=LEXICON).corpus)
    assert found[:5] == PAIRED[:5]
    assert sum(FIRST + SECOND in words for words in found) > 55

    # In a merge, a person's breaks outrank guessed ones, whichever side has them.
    for sides in (corpus, path), (path, corpus):
        merged = bluejay.merge(*sides, base=Corpus.from_text(written(PAIRED)))
        assert words_of(merged.corpus) == words_of(bluejay.read(path))
        assert open_breaks(merged.corpus).tolist() == [False] * 5 + [True] * 55
        assert not merged.disagreements


def test_a_saved_model_cuts_as_it_did_whatever_else_the_text_holds(tagged, tmp_path):
    tagged.model.save(path := tmp_path / "model")
    for some in slice(None), slice(7, 8):
        again = bluejay.tag(Corpus.from_text(written(GOLD[some])), model=path)
        assert words_of(again.corpus) == words_of(tagged.corpus)[some]


def test_a_model_of_cut_text_cuts_new_text(tmp_path):
    analysed = "".join(
        "".join(
            f"{n}\t{w}" + "\t_" * 7 + f"\tMSeg={w}|MGloss=g{ord(w[0])}\n"
            for n, w in enumerate(s, 1)
        )
        + "\n"
        for s in GOLD
    )
    (path := tmp_path / "given.conllu").write_text(analysed, encoding="utf-8")
    bluejay.gloss(path).model.save(model := tmp_path / "model")
    corpus = bluejay.gloss(Corpus.from_text(written(new := sentences(3, 1))), model=model).corpus
    assert words_of(corpus) == new
    assert corpus.glosses[0] == f"g{ord(new[0][0][0])}"


def test_a_model_that_knows_no_breaks_learns_them_from_the_text(tagged):
    model = type(tagged.model)(tagged.model.components[1:])
    again = bluejay.tag(Corpus.from_text(written(GOLD)), model=model)
    assert words_of(again.corpus) == words_of(tagged.corpus)


def test_a_sentence_with_new_words_gets_a_new_tree(tagged):
    parsed = bluejay.parse(tagged.corpus[:20]).corpus
    corpus = bluejay.parse(parsed, lexicon=LEXICON).corpus
    assert words_of(parsed) != words_of(corpus) == GOLD[:20]
    assert (corpus.heads == 0).sum() == 20
    assert (corpus.heads >= 0).all()


def test_check_counts_words():
    findings = bluejay.check(Corpus.from_text(written(GOLD)), lexicon=LEXICON)
    assert (findings.words, findings.coverage.words) == (sum(map(len, GOLD)), 1)


def test_an_utterance_keeps_its_times_and_a_copy_says_what_it_lacks(tmp_path, caplog):
    text = eaf([("tx", "", "", [timed("a1", 1, 2, "".join(GOLD[0][:-1]))])], range(3))
    (path := tmp_path / "talk.eaf").write_text(text, encoding="utf-8")
    result = bluejay.tag(path, lexicon=LEXICON)
    times = [[n.partition("=")[0] for n in notes if "Align" in n] for notes in result.corpus.notes]
    assert times == [["AlignBegin"], *[[]] * (len(GOLD[0]) - 3), ["AlignEnd"]]
    result.write(tmp_path / "copy.eaf")
    assert "lacks those that bluejay cut" in caplog.text
