"""What the default model learns from a person's labels, on invented languages."""

from dataclasses import replace

import numpy as np
import pytest

import bluejay
from bluejay.components.syntax import tuning
from bluejay.data.column import Column
from bluejay.io.model_file import write_record
from tests.language import corpus_of, treebank, with_misc, without

LABELS = "lemma", "upos", "xpos", "feats", "head", "deprel"


def shown(gold, words, *fields):
    blank = Column.filled(len(gold.form))
    return replace(
        gold, **{f: getattr(gold, f).where(words & (f in fields), blank) for f in LABELS}
    )


def first(gold, sentences):
    return np.arange(len(gold.form)) < gold.offsets[sentences]


def agreement(gold, result, field):
    return getattr(gold, field).equals(getattr(result, field)).mean()


@pytest.fixture(scope="module")
def gold():
    """With a subtype, a relation that UD lacks, own tags, lemmas and a feature."""
    plain, own = treebank(120), {"amod": "attr", "det": "det:art"}
    return replace(
        plain,
        deprel=plain.deprel.map(lambda name: own.get(name, name)),
        xpos=plain.upos.map(lambda tag: f"my{tag[:3].lower()}"),
        lemma=plain.form.map(lambda form: form[:-1] if len(form) > 3 else form),
        feats=plain.upos.map(lambda tag: "Tense=Past" if tag == "VERB" else "_"),
    )


@pytest.fixture(scope="module")
def taught(gold):
    return bluejay.parse(shown(gold, first(gold, 30), *LABELS))


@pytest.mark.parametrize("field", LABELS)
def test_finished_sentences_teach_every_column(gold, taught, field):
    assert agreement(gold, taught.corpus, field) > 0.95


def test_a_saved_model_gives_the_same_draft(gold, taught, tmp_path):
    taught.model.save(tmp_path / "model")
    text = replace(gold, form=gold.form.map(lambda form: f"z{form}" if len(form) > 3 else form))
    drafts = [
        bluejay.parse(without(text, *LABELS), model=model, threads=threads).corpus
        for model, threads in ((taught.model, 1), (tmp_path / "model", 3))
    ]
    assert drafts[0].misc[:] == drafts[1].misc[:]


def test_tags_alone_teach_and_a_column_with_no_examples_stays_blank(gold):
    result = bluejay.parse(shown(gold, first(gold, 30), "upos")).corpus
    assert agreement(gold, result, "upos") > 0.97 and agreement(gold, result, "head") > 0.9
    assert not any(getattr(result, field).annotated.any() for field in ("lemma", "xpos", "feats"))


def test_own_tags_guide_upos_without_a_lexicon(gold):
    own = replace(gold, xpos=gold.upos.map(lambda tag: {"NOUN": "n", "VERB": "v"}.get(tag, "_")))
    result = bluejay.tag(shown(own, first(gold, 40), "xpos")).corpus
    content = own.xpos.annotated
    assert result.xpos.equals(own.xpos)[content].mean() > 0.95
    assert result.upos.equals(gold.upos)[content].mean() > 0.95


def test_the_tags_of_stems_are_evidence_for_their_words(gold):
    stems = {"NOUN": "MSeg=stem-s|MPos=v-?|StemTag=v", "VERB": "MSeg=stem-s|MPos=n-?|StemTag=n"}
    misc = (stems.get(tag, "_") for tag in gold.upos)
    result = bluejay.tag(with_misc(without(gold, *LABELS), misc)).corpus
    assert np.mean(result.xpos.take(gold.upos.test("NOUN".__eq__)).test("v".__eq__)) > 0.9


def test_parts_of_sentences_teach(gold):
    some = np.random.default_rng(0).random(len(gold.form)) < 0.3
    result = bluejay.parse(shown(gold, some, "upos", "head", "deprel")).corpus
    assert result.deprel.equals(gold.deprel)[~some].mean() > 0.9


def test_crossing_arcs_are_guessed_once_they_were_given():
    crossing = "ka/DET/3/det toluk/VERB/0/root mirot/NOUN/2/obj"
    gold = corpus_of(*[crossing] * 40)
    result = bluejay.parse(shown(gold, first(gold, 39), *LABELS)).corpus
    assert result.heads[-3:].tolist() == [3, 0, 2]


def test_raw_text_is_split_as_the_finished_sentences_are(tmp_path):
    finished = (
        "# text = tolu dal mira\n1\ttolu\t_\tVERB\t_\t_\t0\troot\t_\t_\n2-3\tdal" + "\t_" * 8 + "\n"
        "2\tde\t_\tADP\t_\t_\t4\tcase\t_\t_\n3\tal\t_\tDET\t_\t_\t4\tdet\t_\t_\n"
        "4\tmira\t_\tNOUN\t_\t_\t1\tobl\t_\t_\n\n"
    )
    (tmp_path / "done.conllu").write_text(finished * 3)
    (tmp_path / "new.txt").write_text("Sanu dal soba.\n")
    result = bluejay.parse([tmp_path / "done.conllu", tmp_path / "new.txt"])
    assert [word.form for word in result[3]] == ["Sanu", "de", "al", "soba", "."]
    assert bluejay.tag([["sanu", "dal"]], model=result.model).corpus.form[:] == ["sanu", "dal"]


def test_a_learner_goes_on_from_where_it_was(gold, monkeypatch):
    steps, descend = [], tuning.descend
    monkeypatch.setattr(tuning, "descend", lambda *a: (steps.append(a[2].steps), descend(*a)))
    learner = bluejay.Learner(shown(gold, first(gold, 30), *LABELS)).learn()
    learner.learn().update(shown(gold, first(gold, 31), *LABELS))
    assert agreement(gold, learner.learn().corpus, "deprel") > 0.95
    assert len(steps) == 2 and steps[1] < steps[0] / 2


def test_a_word_that_is_tagged_everywhere_outranks_tuning(gold, tmp_path):
    finished, word = first(gold, 30), gold.form.test("pekuk".__eq__)
    learner = bluejay.Learner(shown(gold, finished, *LABELS)).learn()
    learner.tag_word("pekuk", "ideophone", upos="ADV")
    result = learner.learn().corpus
    assert set(result.upos.take(word & ~finished)) == {"ADV"}
    assert set(result.upos.take(word & finished)) == {"VERB"}
    learner.model.save(tmp_path / "model")
    assert bluejay.tag([["ka", "mirot", "Pekuk"]], model=tmp_path / "model")[0][2].upos == "ADV"
    learner.tag_word("pekuk", None)
    assert set(learner.learn().corpus.upos.take(word)) == {"VERB"}


def test_withdrawn_corrections_are_forgotten(gold):
    learner = bluejay.Learner(shown(gold, first(gold, 10), *LABELS))
    before = learner.learn().corpus
    articles = [
        (at, word.id - 1) for at in range(10, 18) for word in gold[at] if word.upos == "DET"
    ]
    for labels in (
        {"upos": "PRON", "deprel": "nmod"},
        dict.fromkeys(("upos", "head", "deprel"), "_"),
    ):
        for sentence, word in articles:
            learner.correct(sentence, word, **labels)
        after = learner.learn().corpus
        assert after.upos.equals(before.upos).all() == (labels["upos"] == "_")
    assert after.deprel[:] == before.deprel[:]


@pytest.mark.parametrize("sentences", [[["ka"]], [[".", ",", "!"], ["?"]], [[(".", "PUNCT")] * 6]])
def test_the_smallest_corpora_give_a_model_that_can_be_saved(sentences, tmp_path):
    bluejay.parse(sentences).model.save(tmp_path / "model")
    heads = bluejay.parse([["mirot", "toluk", "."]], model=tmp_path / "model").corpus.heads
    assert heads.min() == 0 and np.count_nonzero(heads) == 2


def test_only_unfinished_sentences_are_suggested(gold, run, tmp_path):
    bluejay.write(
        shown(gold.take(range(6)), first(gold, 4)[: gold.offsets[6]], *LABELS),
        tmp_path / "a.conllu",
    )
    header, *rows = run("suggest", tmp_path / "a.conllu", "--sentences").out.splitlines()
    assert header.split("\t") == ["sentence", "sent_id", "words", "text"]
    assert sorted(row.split("\t")[0] for row in rows) == ["5", "6"]


def test_a_fast_model_keeps_nearly_all_the_tags(gold, tmp_path):
    bluejay.tag(shown(gold, first(gold, 30), "upos"), fast=True).model.save(tmp_path / "fast")
    result = bluejay.tag(without(gold, *LABELS), model=tmp_path / "fast")
    assert [part.kind for part in result.model.components] == ["tagger"] and agreement(
        gold, result.corpus, "upos"
    ) > 0.95


@pytest.mark.parametrize(
    "path",
    ["transition", "word_order", "network/recurrent 1", "network/embeddings", "network/input",
     "words/tables/scores", "words/tables/left", "words/speller/weights"],
)  # fmt: skip
@pytest.mark.parametrize("damage", [lambda a: a[1:], lambda a: a[..., 1:], lambda a: a * np.nan])
def test_a_damaged_model_is_refused(taught, tmp_path, path, damage):
    def damaged(record, name, *rest):
        if rest:
            return replace(record, parts={**record.parts, name: damaged(record.parts[name], *rest)})
        return replace(record, arrays={**record.arrays, name: damage(record.arrays[name])})

    write_record(damaged(taught.model.record(), "0", *path.split("/")), tmp_path / "bad")
    with pytest.raises(bluejay.InputError, match="damaged"):
        bluejay.load(tmp_path / "bad")
