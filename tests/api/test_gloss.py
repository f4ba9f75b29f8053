"""`gloss` as a command, as a function and in a `Learner`."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.header import Note
from bluejay.data.layered_text import ANALYSES
from bluejay.data.morphemes import line
from bluejay.io.source import Source
from bluejay.pipeline import sampling
from tests.language import treebank, with_misc

pytestmark = pytest.mark.quick

STEMS = {"mir": "river", "sob": "heron", "ken": "stone", "lup": "fish", "zind": "reed"}
STEMS |= {"tol": "go", "san": "see", "pek": "fall"}
WHOLE = {"ka": "DEF", "ni": "INDF", "bela": "white", "dura": "hard", "fina": "thin"}
WHOLE |= {"po": "on", "su": "under", ".": "."}
ANALYSED = 30


def misc(form):
    if form in WHOLE:
        return f"MGloss={WHOLE[form]}|MSeg={form}"
    stem, ending = form[:-2], form[-2:]
    label, tag = ("SG", "n") if ending == "ot" else ("PST", "v")
    entry = f"MHeadword={stem}a-{ending}"
    return f"MGloss={STEMS[stem]}-{label}|{entry}|MPos={tag}-sfx|MSeg={stem}-{ending}|StemTag={tag}"


GOLD = treebank(60)
FIRST = int(GOLD.offsets[ANALYSED])
WORDS = Corpus.from_sentences([[word.form for word in sentence] for sentence in GOLD])
TEXT = with_misc(WORDS, [misc(form) if at < FIRST else "_" for at, form in enumerate(WORDS.form)])


def one(*words):
    """A sentence of (form, MISC) pairs."""
    return with_misc(Corpus.from_sentences([[form for form, _ in words]]), [m for _, m in words])


def own(corpus):
    return provenance.without_guesses(corpus, ANALYSES).misc[:]


def lines(word):
    return line(word.morphemes, "form"), line(word.morphemes, "gloss")


@pytest.fixture(scope="module")
def result():
    return bluejay.gloss(Corpus.join([TEXT, one(("ka", "_"), ("toluk", "_"))]))


@pytest.fixture
def text(tmp_path):
    bluejay.write(TEXT, path := tmp_path / "text.conllu")
    return path


def test_every_line_is_filled_in_as_a_guess_with_a_confidence(result):
    word = result[-1][1]
    assert (*lines(word), line(word.morphemes, "tag")) == ("tol-uk", "go-PST", "v-sfx")
    assert (word.gloss, word.lemma, word.upos, word.xpos) == ("go-PST", "tola", "_", "_")
    assert {word.status[name] for name in ("morphemes", "gloss", "lemma")} == {"guessed"}
    assert len(word.confidences) == 5 and all(0.5 < p <= 1 for p in word.confidences.values())
    assert result[-1][0].lemma == "_" and "lemma" not in result[-1][0].confidences
    assert own(result.corpus) == [*TEXT.misc, "_", "_"]


def test_the_first_alternative_is_the_guess(result):
    ranked = result.alternatives(-1, 1)
    assert ranked[0].morphemes == result[-1][1].morphemes
    shares = [alternative.probability for alternative in ranked]
    assert min(shares) > 0 and sum(shares) < 1.001
    with pytest.raises(IndexError, match="no word 2"):
        result.alternatives(-1, 2)


def test_a_saved_model_glosses_as_it_did_and_does_no_other_job(result, run, text, tmp_path):
    result.model.save(model := tmp_path / "model")
    assert isinstance(bluejay.load(model), bluejay.Glosser)
    same = bluejay.gloss(TEXT, model=result.model).corpus
    assert bluejay.gloss(TEXT, model=model).corpus.misc[:] == same.misc[:]
    for command in "tag", "parse":
        assert "this is a glosser" in run(command, text, "--model", model).err


def test_another_model_or_a_lexicon_beside_a_model_is_refused(result, parser_file):
    with pytest.raises(bluejay.InputError, match="a parser, not a glosser"):
        bluejay.gloss(TEXT, model=parser_file)
    with pytest.raises(bluejay.UsageError, match="lexicon"):
        bluejay.gloss(TEXT, model=result.model, lexicon={"ka": "DET"})
    with pytest.raises(bluejay.UsageError, match="from 0 to 1"):
        bluejay.gloss(TEXT, accept_above=95)


def test_running_again_changes_nothing_and_keeps_no_copy(run, text):
    draft = text.with_name("draft.conllu")
    assert "confidence above 0.95" in run("gloss", text, "-o", draft).err
    before = draft.read_text()
    assert run("gloss", draft, "-o", draft).status == 0
    assert draft.read_text() == before and not list(text.parent.glob("*.old-*"))


def test_a_correction_in_a_draft_is_learned(run, text):
    draft = text.with_name("draft.conllu")
    bluejay.write(Corpus.join([TEXT, *[one(("ka", "_"), ("wemuk", "_"))] * 2]), text)
    run("gloss", text, "-o", draft)
    rows = draft.read_text().split("\n")
    cells = rows[-6].split("\t")
    kept = [item for item in cells[-1].split("|") if not item.startswith(("MSeg=", "MGloss=", "_"))]
    rows[-6] = "\t".join([*cells[:-1], "|".join(["MSeg=wem-uk|MGloss=swim-PST", *kept])])
    draft.write_text("\n".join(rows))
    assert run("gloss", draft, "-o", draft).status == 0
    corrected, other = (sentence[1] for sentence in bluejay.read(draft)[-2:])
    assert lines(corrected) == lines(other) == ("wem-uk", "swim-PST")
    assert (corrected.status["morphemes"], other.status["morphemes"]) == ("given", "guessed")


@pytest.mark.parametrize(
    "cell", ["MSeg=tol-uk|MGloss=went", "MSeg=tol-u-k|MGloss=go-PST", "MSeg=tol-|MGloss=go-???"]
)
def test_lines_that_do_not_fit_each_other_are_left_alone(result, cell):
    assert bluejay.gloss(one(("toluk", cell)), model=result.model).corpus.misc[0] == cell


def test_sure_words_are_accepted_only_on_request(result):
    sure = provenance.analysis_confidence(result.corpus)[FIRST:-2]
    least = np.sort(sure)[len(sure) // 2]
    model, asked = result.model, Corpus.join([TEXT, one(("ka", "_"), ("toluk", "_"))])
    draft = bluejay.gloss(asked, model=model, accept_above=least).corpus
    accepted = provenance.status(draft, "morphemes")[FIRST:-2] == provenance.GIVEN
    assert accepted.any() and accepted.tolist() == (sure > least).tolist()
    assert not any("Guess" in cell for cell in draft.misc.take(FIRST + np.flatnonzero(accepted)))
    clean = bluejay.gloss(asked, model=model, clean=True).corpus
    assert not any("Guess" in cell or "Confidence" in cell for cell in clean.misc)


def test_the_filled_words_are_counted_once(run, text, monkeypatch):
    monkeypatch.setattr("bluejay.io.source.CHUNK_WORDS", 100)
    outcome = run("gloss", text, "--report", text.with_suffix(".html"))
    assert outcome.err.count("Filled in") == 1 and f" of {len(TEXT.form)} words" in outcome.err


def test_an_output_that_would_lose_the_glosses_is_refused(run, text):
    outcome = run("gloss", text, "-o", text.with_name("out.tagged"))
    assert outcome.status == 2 and "cannot hold glosses" in outcome.err


def test_nothing_to_learn_from_is_explained(run, tmp_path):
    (path := tmp_path / "story.txt").write_text("Ka mirot toluk.\n")
    outcome = run("gloss", path)
    assert outcome.status == 0 and "only breaks" in outcome.err and "--lexicon" in outcome.err
    assert "MSegGuess=" in outcome.out and "Gloss" not in outcome.out
    path.write_text("1 2 3.\n")
    assert run("gloss", path).status == 1


def test_nothing_is_learned_from_a_starred_sentence():
    starred = one(("wemuk", "MSeg=wem-uk|MGloss=swim-FUT"))
    starred = replace(
        starred, headers=[starred.headers[0]._replace(notes=(Note("judgement", "*"),))]
    )
    draft = bluejay.gloss(Corpus.join([TEXT, starred, one(("wemuk", "_"))])).corpus
    assert "FUT" not in draft.misc[-1] and "swim-FUT" in draft.misc[-2]


def test_a_sample_for_glossing_takes_analysed_sentences_before_parsed_ones():
    drawn = sampling.sample(Source.of(Corpus.join([GOLD, TEXT])), FIRST, 0, glosses=True)
    assert len(drawn) == ANALYSED and drawn.morphemes.test(bool).all()


def test_tagging_and_parsing_leave_the_guessed_analyses_as_they_are(result):
    for draft in bluejay.tag(result).corpus, bluejay.parse(result).corpus:
        word = draft[-1][1]
        assert word.morphemes == result[-1][1].morphemes
        assert (word.lemma, word.confidences) == ("tola", result[-1][1].confidences)
        assert word.status["upos"] == "guessed" and word.status["xpos"] != "given"
        assert bluejay.gloss(draft, model=result.model).corpus.upos[:] == draft.upos[:]


def test_a_learner_takes_corrections_of_analyses():
    more = [one(("ka", "_"), ("wemuk", "_"))] * 2
    learner = bluejay.Learner(Corpus.join([TEXT, *more]), tags=False, trees=False, glosses=True)
    learner.learn().correct_analysis(-2, 1, "wem=uk", "swim=PST", gloss="swam")
    assert lines(learner.corpus[-2][1]) == ("wem=uk", "swim=PST")
    assert lines(learner.learn().corpus[-1][1]) == ("wem=uk", "swim=PST")

    learner.accept_analysis(-1, 1, learner.alternatives(-1, 1)[0])
    assert [word.status["morphemes"] for word in learner.corpus[-1]] == ["guessed", "given"]
    learner.accept_analysis(-1)
    assert "Guess" not in learner.corpus[-1][0].misc
    learner.correct_analysis(-1, 1, glosses="?=FUT")
    assert lines(learner.corpus[-1][1]) == ("wem=uk", "?=FUT")
    learner.correct_analysis(-1, 1, "_")
    assert learner.corpus[-1][1].morphemes == ()
    with pytest.raises(bluejay.InputError, match="one part for each morpheme"):
        learner.correct_analysis(-1, 1, "wem-uk", "swam")
    with pytest.raises(bluejay.InputError, match="no morphemes yet"):
        learner.correct_analysis(-1, 1, glosses="swam")


def test_a_learner_of_everything_starts_with_no_analysis_and_learns_the_first():
    learner = bluejay.Learner(WORDS, glosses=True).learn()
    assert {lines(word)[1] for sentence in learner.corpus for word in sentence} == {"_"}
    form = learner.corpus[0][0].form
    learner.correct_analysis(0, 0, form, "THAT")
    others = [w for sentence in learner.learn().corpus[1:] for w in sentence if w.form == form]
    assert {(lines(word), word.status["head"]) for word in others} == {((form, "THAT"), "guessed")}
    with pytest.raises(bluejay.UsageError, match="glosses=True"):
        bluejay.Learner(WORDS).alternatives(0, 0)


def test_the_commonest_unknown_word_is_the_first_to_analyse(run, text):
    unknown = one(("ka", "_"), ("=wawa", "_"))
    header = unknown.headers[0]._replace(id="s9", translations=(("en", "It rains."),))
    bluejay.write(Corpus.join([TEXT, *[unknown] * 20, replace(unknown, headers=[header])]), text)
    outcome = run("suggest", text, "--glosses", "-n", 3)
    first, *others = csv.DictReader(outcome.out.splitlines(), delimiter="\t")
    assert (first["word"], first["occurrences"], first["sentence"]) == ("'=wawa", "21", "s9")
    assert (first["example"], first["translation"]) == ("ka [=wawa]", "It rains.")
    assert len(others) <= 2
    assert run("suggest", text, "--glosses", "--sentences").status == 2
