"""The default tagger, on an invented language whose tags are known."""

from dataclasses import replace

import numpy as np
import pytest

import bluejay
from benchmarks.invented import CLOSED
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.pipeline import sampling

FUNCTION_WORDS = {word: tag for tag, words in CLOSED.items() for word in words}


def accuracy(corpus, gold):
    return np.mean(np.array(corpus.upos.tolist()) == gold)


def tags_of(corpus, word, column="upos"):
    return [t for w, t in zip(corpus.form, getattr(corpus, column), strict=True) if w == word]


def commonest(language, tag):
    words = [word for word, its in zip(language[0].form, language[1], strict=True) if its == tag]
    return sorted(set(words), key=lambda word: (-words.count(word), word))


@pytest.fixture(scope="module")
def unaided(language):
    return bluejay.tag(language[0])


@pytest.fixture(scope="module")
def lexicon(language):
    content = {w: tag for tag in ("NOUN", "VERB", "ADJ") for w in commonest(language, tag)[:5]}
    return FUNCTION_WORDS | content


@pytest.fixture(scope="module")
def aided(language, lexicon):
    return bluejay.tag(language[0], lexicon=lexicon)


def test_real_tags_come_from_no_labels_and_a_lexicon_improves_them(language, unaided, aided):
    assert 0.5 < accuracy(unaided.corpus, language[1]) < accuracy(aided.corpus, language[1])
    assert accuracy(aided.corpus, language[1]) > 0.97


def test_wrong_tags_are_less_sure_than_right_ones(language, unaided):
    sure = provenance.confidence(unaided.corpus, "upos")
    right = np.array(unaided.corpus.upos.tolist()) == language[1]
    assert right[sure < np.median(sure)].mean() < right[sure >= np.median(sure)].mean() - 0.05


def test_ignoring_the_tags_reads_no_label_and_any_thread_count_gives_the_same_bytes(
    language, unaided, tmp_path
):
    labelled = replace(language[0], upos=Column.of(language[1]))
    unaided.model.save(tmp_path / "expected")
    for threads in 1, 3:
        bluejay.tag(labelled, ignore_labels="tags", threads=threads).model.save(tmp_path / "found")
        assert (tmp_path / "found").read_bytes() == (tmp_path / "expected").read_bytes()


def test_a_tag_that_the_lexicon_never_mentions_stays_available(language):
    tagged = bluejay.tag(language[0], lexicon=FUNCTION_WORDS).corpus
    assert {"NOUN", "VERB", "PUNCT"} <= set(tagged.upos)
    assert accuracy(tagged, language[1]) > 0.7  # the listed words and the marks are 0.55
    sources = dict(zip(tagged.form, provenance.source(tagged, "upos"), strict=True))
    assert (sources["ta"], sources["."]) == ("lexicon", "guess")


def test_context_chooses_among_listed_tags_and_only_strict_forbids_the_others(language, lexicon):
    verb, noun = commonest(language, "VERB")[0], commonest(language, "NOUN")[0]
    text = replace(language[0], form=language[0].form.map(lambda w: verb if w == noun else w))
    both = np.array([word in (verb, noun) for word in language[0].form])
    gold = np.array(language[1])[both]
    tagged = bluejay.tag(text, lexicon=lexicon | {verb: ["NOUN", "VERB"]}).corpus
    assert np.mean(np.array(tags_of(tagged, verb)) == gold) > 0.9
    strict = bluejay.tag(text, lexicon=lexicon | {verb: "ADV"}, strict=True).corpus
    assert set(tags_of(strict, verb)) == {"ADV"}


def test_own_tags_under_one_upos_are_told_apart_by_their_listed_words(language):
    nouns = commonest(language, "NOUN")
    kind = {noun: "pl" if noun.endswith("ns") else "sg" for noun in nouns}
    entries = {word: (tag,) for word, tag in FUNCTION_WORDS.items()}
    entries |= {noun: (kind[noun],) for noun in nouns[:30]}
    lexicon = bluejay.Lexicon(entries, tag_map={"sg": "NOUN", "pl": "NOUN"})
    tagged = bluejay.tag(language[0], lexicon=lexicon).corpus
    found = dict(zip(tagged.form, zip(tagged.upos, tagged.xpos, strict=True), strict=True))
    right = [found[noun][1] == kind[noun] for noun in nouns[30:] if found[noun][0] == "NOUN"]
    assert len(right) > 100 and np.mean(right) > 0.95


def test_a_tag_of_unknown_meaning_takes_the_upos_of_its_words(language, lexicon, caplog):
    caplog.set_level("INFO", "bluejay")
    entries = dict.fromkeys(commonest(language, "NOUN")[5:25], "zog")
    tagged = bluejay.tag(language[0], lexicon=lexicon | entries).corpus
    unlisted = commonest(language, "NOUN")[25]
    assert (tags_of(tagged, unlisted)[0], tags_of(tagged, unlisted, "xpos")[0]) == ("NOUN", "zog")
    assert "zog = NOUN" in caplog.text


def test_a_listed_affix_is_evidence_for_the_words_that_have_it(language, unaided):
    suffixes = {"lish": ("ADV",), "ly": ("ADV",)}
    tagged = bluejay.tag(language[0], lexicon=bluejay.Lexicon({}, suffixes=suffixes)).corpus
    having = tagged.form.test(lambda word: word.endswith(("lish", "ly")))
    before, after = (c.upos.take(having).tolist().count("ADV") for c in (unaided.corpus, tagged))
    assert before < 0.2 * having.sum() < 0.8 * having.sum() < after


def corrected(corpus, words, tag):
    return replace(corpus, upos=Column.filled(len(words), tag).where(words, corpus.upos))


def test_a_correction_survives_every_rerun_and_leaves_a_common_word_alone(aided, lexicon):
    one = np.arange(len(aided.corpus.form)) == aided.corpus.form.tolist().index("ta")
    edited = corrected(aided.corpus, one, "PRON")
    for _ in range(2):
        edited = bluejay.tag(edited, lexicon=lexicon).corpus
        given = provenance.source(edited, "upos").test("given".__eq__)
        assert given.tolist() == one.tolist()
        first, *others = tags_of(edited, "ta")
        assert (first, set(others)) == ("PRON", {"DET"})


def test_a_few_wholly_tagged_sentences_teach_their_words(language, unaided):
    words, gold = language
    tags = Column.of(gold).map(lambda tag: "PART" if tag == "DET" else tag)
    opening = np.arange(len(gold)) < words.offsets[5]
    tagged = bluejay.tag(replace(words, upos=tags.where(opening, words.upos))).corpus
    assert "PART" not in tags_of(unaided.corpus, "ta")
    assert set(tags_of(tagged, "ta")) == {"PART"}


def test_corrections_that_the_lexicon_lacks_are_kept_and_reported(caplog):
    caplog.set_level("INFO", "bluejay")
    text, lexicon = [["ka", "mira", "tolu"]] * 3, {"mira": "n", "tolu": "v"}
    first = bluejay.tag(text, lexicon=lexicon).corpus
    assert "9 words are too few" in caplog.text
    changes = Column.of(["ideo", "v", *["_"] * 7])
    edited = replace(first, xpos=changes.where(changes.annotated, first.xpos))
    again = bluejay.tag(edited, lexicon=lexicon).corpus
    assert (again.xpos[:2], again.upos[1]) == (["ideo", "v"], "VERB")
    assert "taking ideo = " in caplog.text
    assert "Your tags overrule the lexicon: mira is v, listed as n" in caplog.text
    assert bluejay.parse(again).corpus.xpos[0] == "ideo"
    assert bluejay.parse(replace(edited, xpos=again.xpos.map(str.upper))).corpus.xpos[1] == "V"
    parsed = bluejay.parse(edited).corpus
    assert (parsed.xpos[:2], parsed.upos[1]) == (["ideo", "v"], "VERB")


def test_even_a_tiny_model_knows_new_marks_and_numbers():
    model = bluejay.tag([["ka", "mira", "tolu"], ["ni", "soba", "sanu"]]).model
    tags = bluejay.tag([["ka", ";", "42", "$", "«"]], model=model).corpus.upos[1:]
    assert tags == ["PUNCT", "NUM", "SYM", "PUNCT"]


def test_a_saved_model_tags_unseen_words_by_their_spelling(aided, tmp_path):
    aided.model.save(tmp_path / "model")
    tagged = bluejay.tag(
        [["zuzuns"], ["zuzuved"], ["Ta", "zuzulish", "zuzuk", "zuzuved"]], model=tmp_path / "model"
    )
    assert tagged.corpus.upos.tolist() == ["NOUN", "VERB", "DET", "ADJ", "NOUN", "VERB"]


def test_the_draft_does_not_depend_on_where_chunks_are_cut(language, aided, tmp_path, monkeypatch):
    bluejay.tag(language[0], model=aided.model).write(tmp_path / "whole.conllu")
    monkeypatch.setattr("bluejay.io.source.CHUNK_WORDS", 1000)
    monkeypatch.setattr("bluejay.io.source._LEAST_CHUNK_WORDS", 1)
    result = bluejay.tag(language[0], model=aided.model)
    result.write(tmp_path / "cut.conllu")
    assert len(list(result.chunks())) > 2
    assert (tmp_path / "cut.conllu").read_bytes() == (tmp_path / "whole.conllu").read_bytes()


def test_a_large_corpus_is_learned_from_a_sample_and_tagged_whole(
    language, lexicon, monkeypatch, caplog
):
    caplog.set_level("INFO", "bluejay")
    monkeypatch.setattr(sampling, "MOST_WORDS", 2500)
    result = bluejay.tag(language[0], lexicon=lexicon)
    assert "Learning from a sample of 2,5" in caplog.text
    assert len(result.model.tagging.model.words.vocabulary) < len(language[0].text.vocabulary)
    assert accuracy(result.corpus, language[1]) > 0.95


def test_the_demo_finds_english_parts_of_speech_and_glosses_an_invented_language(run):
    outcome = run("demo")
    rows = {line.split()[0]: line.split()[2:] for line in outcome.out.split("\n\n")[1].split("\n")}
    assert outcome.status == 0
    assert "the" in rows["DET"] and "of" in rows["ADP"] and "object" in rows["NOUN"]
    examples = [part.split("\n") for part in outcome.out.split("\n\n") if part.endswith(".’")]
    assert [(len(lines), "new" in lines[3]) for lines in examples] == [(5, True)] * 3


@pytest.mark.parametrize("ignored", ["trees", "all"])
def test_tagging_keeps_the_trees_that_it_ignores(gold, parser_file, ignored):
    tagged = bluejay.tag(gold, model=parser_file, ignore_labels=ignored).corpus
    assert tagged.head.tolist() == gold.head.tolist()
    assert tagged.deprel.tolist() == gold.deprel.tolist()
    assert {word.status["upos"] for word in tagged[0]} == {
        "guessed" if ignored == "all" else "given"
    }
