"""Whose each cell is, after the edits that people and their editors make."""

import numpy as np
import pytest

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.layered_text import LABELS
from tests import language
from tests.language import corpus_of, with_misc

pytestmark = pytest.mark.quick


def statuses(corpus, field):
    return "".join("_gP"[code] for code in provenance.status(corpus, field))


def drafted(sentence, **more):
    """A draft in which all these labels are guesses."""
    labelled = corpus_of(sentence)
    cells = {field: getattr(labelled, field) for field in ("upos", "head", "deprel")}
    cells |= {field: Column.of(values) for field, values in more.items()}
    return provenance.with_guesses(Corpus.from_sentences([labelled.form[:]]), cells)


def edited(draft, origins, *sentences, old=False):
    """Other words and labels, each with the MISC of the draft's word of that id, or none for 0."""
    misc = [draft.misc[origin - 1] if origin else "_" for origin in origins]
    if old:  # as the first release wrote it
        misc = [cell.partition("|DraftId")[0] for cell in misc]
    return with_misc(corpus_of(*sentences), misc)


DRAFT = drafted("a/X/2/p b/X/0/root c/X/4/q d/X/2/r e/X/4/s")


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize(
    ("origins", "sentence", "heads"),
    [
        ([1, 2, 3, 4, 5], "a/X/2/p b/X/0/root c/X/2/q d/X/2/obj e/X/4/s", "ggPPg"),
        ([0, 1, 2, 3, 4, 5], "n a/X/3/p b/X/0/root c/X/5/q d/X/3/r e/X/5/s", "_ggggg"),
        # The person's new head has the number that the guessed one had.
        ([0, 1, 2, 3, 4, 5], "n a/X/3/p b/X/0/root c/X/5/q d/X/3/r e/X/4/s", "_ggggP"),
        ([1, 1, 2, 3, 4, 5], "a/X/3/p a/X/3/p b/X/0/root c/X/5/q d/X/3/r e/X/5/s", "gggggg"),
        ([1, 2, 3, 4, 4, 5], "a/X/2/p b/X/0/root c/X/4/q d/X/2/r d/X/2/r e/X/5/s", "gggggP"),
        ([1, 2, 3, 4], "a/X/2/p b/X/0/root c/X/4/q d/X/2/r", "gggg"),
    ],
)
def test_a_guessed_head_follows_its_word(old, origins, sentence, heads):
    assert statuses(edited(DRAFT, origins, sentence, old=old), "head") == heads


@pytest.mark.parametrize(
    ("origins", "sentences", "heads"),
    [
        ([2, 3, 4, 5], ["b/X/0/root c/X/3/q d/X/1/r e/X/3/s"], "gggg"),
        ([1, 2, 3, 5], ["a/X/2/p b/X/0/root c/X/2/q e/X/2/s"], "ggPP"),
        ([1, 2, 3, 4, 5], ["a/X/2/p b/X/0/root", "c/X/2/q d/X/0/root e/X/2/s"], "gggPg"),
        ([1, 2, 1, 2], ["a/X/4/p b/X/0/root a/X/4/p b/X/2/conj"], "PggP"),
        # Either part of d may be the original, so either dependent may have been moved.
        ([2, 3, 4, 4, 5], ["b/X/0/root c/X/3/q d/X/4/r d/X/1/r e/X/4/s"], "gPPgP"),
    ],
)
def test_deleting_splitting_and_joining(origins, sentences, heads):
    assert statuses(edited(DRAFT, origins, *sentences), "head") == heads


def test_a_copied_record_counts_only_until_a_person_works_on_the_new_word():
    split = "a/X/2/p b/X/0/root b/X/{}"
    assert statuses(edited(DRAFT, [1, 2, 2], split.format("0/root")), "upos") == "ggg"
    assert statuses(edited(DRAFT, [1, 2, 2], split.format("2/aux")), "upos") == "ggP"


def test_an_old_draft_with_a_deleted_word_keeps_the_doubtful_heads():
    moved = "b/X/0/root c/X/3/q d/X/1/r e/X/3/s f/X/4/t"
    draft = drafted("a/X/2/p b/X/0/root c/X/4/q d/X/2/r e/X/4/s f/X/4/t")
    assert statuses(edited(draft, [2, 3, 4, 5, 6], moved), "head") == "ggggP"
    assert statuses(edited(draft, [2, 3, 4, 5, 6], moved, old=True), "head") == "gPPPP"


def test_lemmas_and_features_are_recorded_whatever_they_hold():
    lemmas, feats = ["a|b=c", "%7C", "x y"], ["A=1|B=2", "A=1", "A=1"]
    draft = drafted("a b c", lemma=lemmas, feats=feats)
    assert statuses(draft, "lemma") == statuses(draft, "feats") == "ggg"
    changed = language.edited(
        draft, lemma=Column.of(["a|b=c", "|", "_"]), feats=Column.of(["B=2|A=1", "A=2", "_"])
    )
    for corpus in changed, provenance.without_guesses(changed):
        for _ in range(2):
            cells = {"lemma": Column.filled(3, "new"), "feats": Column.filled(3, "C=3")}
            corpus = provenance.with_guesses(corpus, cells)
            assert (corpus.lemma[:], corpus.feats[:]) == (["new", "|", "new"], ["C=3", "A=2", "_"])


def test_a_checked_sentence_changes_in_no_cell_even_if_it_is_no_tree():
    corpus = provenance.with_checked(corpus_of("a/X/2 b/_/1/obj c", "a b c"), [0])
    guesses = {field: Column.filled(6, "3") for field in LABELS}
    written = provenance.with_guesses(corpus, guesses, {"head": np.full(6, 0.456)})
    for field in LABELS:
        assert getattr(written, field)[:] == [*getattr(corpus, field)[:3], "3", "3", "3"]
        assert statuses(written, field) == "PPPggg"
    assert [word.head_confidence for word in written[0][:1] + written[1][:1]] == [0.46, 0.46]


def test_clean_removes_only_our_keys():
    draft = with_misc(DRAFT, map("Gloss=go|{}|SpaceAfter=No".format, DRAFT.misc))
    assert set(provenance.accepted(draft).misc) == {"Gloss=go|SpaceAfter=No"}
    assert statuses(provenance.accepted(draft), "head") == "PPPPP"


@pytest.mark.parametrize(
    ("sentence", "heads"),
    [("a/X/0 b/X/0", "__"), ("a/X/0 b/X/0/root", "_P"), ("a/X/2 b/X/0", "PP"), ("a b/X/0", "_P")],
)
def test_the_head_0_of_udapi_is_unknown(sentence, heads):
    assert statuses(corpus_of(sentence), "head") == heads


def test_case_17(shared, parser_file, caplog):
    def parsed(name):
        return bluejay.parse(shared / "cases" / f"17_{name}.conllu", model=parser_file).corpus

    assert statuses(bluejay.read(shared / "cases/17_split.conllu"), "head") == "ggPgggPggg"
    split = parsed("split")
    assert (statuses(split, "head"), split.head[6]) == ("ggPgggPggg", "4")
    assert set(statuses(parsed("zero_heads"), "head")) == {"g"}
    assert "roots" not in caplog.text and "sent_id" not in caplog.text
    parsed("duplicate_ids")
    assert "The sent_id '1' stands on several sentences" in caplog.text
