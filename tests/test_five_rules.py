"""The rules of docs/corrections.md, where a front end or a format could break them."""

from collections import Counter
from dataclasses import replace

import pytest

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.io.writing import serialize
from tests.io.interlinear_files import flex, toolbox
from tests.language import FORMS, corpus_of, treebank, without
from tests.workbench.bench import Bench

pytestmark = pytest.mark.quick

GOLD = treebank(60)
WORDS = without(GOLD, "upos", "head", "deprel")


def words_of(corpus, form=None):
    return [word for sentence in corpus for word in sentence if form in (None, word.form)]


def cells(corpus, *names):
    return [[(getattr(w, name), w.status[name]) for name in names] for w in words_of(corpus)]


@pytest.fixture
def start(tmp_path):
    opened = []

    def start_on(**options):
        bluejay.write(WORDS, text := tmp_path / "text.conllu")
        opened.append(Bench(tmp_path / "text.bluejay", text, **options))
        return opened[-1]

    yield start_on
    opened[-1].close()


@pytest.fixture(scope="module")
def draft():
    """One sentence is checked, one has a corrected word, and the rest is guessed."""
    learner = bluejay.Learner(WORDS).learn()
    learner.check(0)
    learner.correct(1, 0, upos="INTJ", head=len(WORDS[1]) - 1, deprel="discourse")
    return learner.learn().corpus


@pytest.mark.parametrize(
    "command", [["tag", "--retag"], ["parse", "--retag"], ["parse", "--retag", "--reparse"]]
)
def test_guessing_again_keeps_a_persons_labels(run, draft, tmp_path, command):
    bluejay.write(draft, path := tmp_path / "draft.conllu")
    assert run(command[0], path, *command[1:], "-o", path).status == 0
    again = bluejay.read(path)
    assert again[0].checked
    before, after = (provenance.without_guesses(corpus) for corpus in (draft, again))
    assert cells(after, "upos", "head", "deprel") == cells(before, "upos", "head", "deprel")
    assert after[1][0].upos == "INTJ"


def test_exceptions_do_not_weaken_a_word_that_is_tagged_everywhere(start):
    bench = start()
    bench.tag_word("toluk", {"name": "AUX"})
    places = [(n, w.id - 1) for n, s in enumerate(WORDS, 1) for w in s if w.form == "toluk"]
    bench.retag([(bench.sentence(n)["id"], at) for n, at in places[:3]], {"name": "VERB"})
    expected = [("VERB", "given")] * 3 + [("AUX", "given")] * (len(places) - 3)
    exported = bench.learned()
    for corpus in exported, bluejay.tag(exported).corpus, bluejay.tag(bench.path).corpus:
        assert [(w.upos, w.status["upos"]) for w in words_of(corpus, "toluk")] == expected
    shown = [bench.sentence(n)["words"][at] for n, at in places]
    assert [(word["upos"], "upos" in word["guessed"]) for word in shown] == [
        (tag, False) for tag, _ in expected
    ]


def test_an_exception_is_no_clash_with_a_lexicon(caplog):
    learner = bluejay.Learner(WORDS, trees=False)
    learner.tag_word(WORDS.form[0], "AUX")
    learner.correct(0, 0, upos="VERB")
    assert learner.learn().corpus.upos[0] == "VERB"
    assert "lexicon" not in caplog.text


def test_a_project_keeps_its_lexicon_for_the_commands(start):
    bench = start(lexicon=bluejay.Lexicon({"po": ("SCONJ",)}))
    tagged = words_of(bluejay.tag(bench.path, strict=True).corpus, "po")
    assert {(word.upos, word.status["upos"]) for word in tagged} == {("SCONJ", "guessed")}


@pytest.mark.parametrize("suffix", [".conllu", ".conllx", ".tagged"])
def test_a_guess_is_read_back_as_a_guess(draft, tmp_path, suffix):
    bluejay.write(draft, path := tmp_path / f"draft{suffix}")
    names = ["upos"] if suffix == ".tagged" else ["upos", "head", "deprel"]
    assert cells(bluejay.read(path), *names) == cells(draft, *names)


def test_check_counts_guesses_apart(draft):
    found, given = bluejay.check(draft), len(draft[0]) + 1
    assert (found.tagged_words, found.words_with_heads) == (given, given)
    assert found.guessed_tags == found.guessed_heads == len(draft.form) - given


def test_one_example_of_a_name_stays_with_its_word(start):
    bench = start()
    bench.tag_word("mirot", {"name": "n.anim", "upos": "NOUN"})
    for corpus in bench.learned(), bluejay.tag(WORDS, lexicon={"mirot": "n.anim"}).corpus:
        assert {word.form for word in words_of(corpus) if word.xpos == "n.anim"} == {"mirot"}
        assert sum(word.upos == "NOUN" and word.xpos == "_" for word in words_of(corpus)) > 20


def test_a_name_in_finished_sentences_goes_to_other_words():
    named = replace(GOLD, xpos=GOLD.upos.map(lambda tag: "n" if tag == "NOUN" else "_"))
    taught = [n for n in range(30) if "zindot" not in named.take([n]).form]
    tagged = bluejay.tag(Corpus.join([named.take(taught), WORDS[30:]])).corpus
    assert {word.xpos for word in words_of(tagged, "zindot")} == {"n"}


def test_one_example_of_a_feature_stays_with_its_word():
    learner = bluejay.Learner(without(GOLD, "head", "deprel"))
    noun = next(word for word in GOLD[0] if word.upos == "NOUN")
    learner.correct(0, noun.id - 1, feats="Animacy=Anim")
    assert {w.form for w in words_of(learner.learn().corpus) if w.feats != "_"} == {noun.form}


def test_stems_teach_the_tags_of_words_and_no_seen_word_is_lost(tmp_path):
    """The tags are spelled like UPOS tags, and only the morphemes have them."""
    own = {"DET": "PRON", "ADP": "PART", "NOUN": "S", "VERB": "VT", "ADJ": "ADJ"}

    def analysis(word):
        stem = word.form[:-2] if word.upos in ("NOUN", "VERB") else word.form
        suffix = [(word.form[-2:], "SG", "SUF")] * (stem != word.form)
        return "", [(stem, "?", own[word.upos]), *suffix]

    analysed = [[analysis(word) for word in s if word.upos != "PUNCT"] for s in GOLD[:30]]
    (path := tmp_path / "text.sfm").write_text(toolbox(analysed), encoding="utf-8")
    tagged = bluejay.tag(Corpus.join([bluejay.read(path), WORDS[30:]])).corpus
    right = {form: own[upos] for upos in own for form in FORMS[upos]}
    wrong = [w.form for w in words_of(tagged) if w.form in right and w.xpos != right[w.form]]
    assert Counter(wrong) == {}


def test_a_morphemes_tag_replaces_our_old_guess_in_a_copy(tmp_path):
    item = '<item type="pos" lang="en" analysisStatus="guess">adj</item></word>'
    content = flex([[("", [("bela", "stone", "n")])]]).replace("</word>", item)
    (path := tmp_path / "in.flextext").write_text(content, encoding="utf-8")
    bluejay.tag(path).write(copy := tmp_path / "copy.flextext")
    assert ">adj<" not in copy.read_text(encoding="utf-8")
    assert cells(bluejay.read(copy), "xpos") == [[("n", "given")]]


def test_the_warning_names_the_tag_that_the_person_gave(caplog):
    text = Corpus.join([corpus_of("bela/NOUN"), WORDS])
    bluejay.tag(text, lexicon={"bela": "adj", **dict.fromkeys(FORMS["NOUN"], "n")}).corpus  # noqa: B018
    assert "Your tags overrule the lexicon: bela is NOUN, listed as adj (1)" in caplog.text


def test_guessed_glosses_survive_conllu_until_they_are_corrected(tmp_path):
    guessed = provenance.with_guesses(corpus_of("ka ni"), {"gloss": Column.of(["a|b", "the"])})
    path = tmp_path / "draft.conllu"
    path.write_bytes(serialize(guessed).replace(b"Gloss=the", b"Gloss=this"))
    assert cells(bluejay.read(path), "gloss") == [[("a|b", "guessed")], [("this", "given")]]
