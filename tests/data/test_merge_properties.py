"""Random edits on both sides, against what the words and labels know of their own origin."""

import re
from random import Random

import pytest

from bluejay.data import trees
from bluejay.data.disagreements import disagreements_in
from bluejay.io.conll import parse_conllu
from bluejay.io.corpus import Corpus
from bluejay.io.merging import merge_texts
from bluejay.io.writing import serialize
from tests.data import edited_texts as texts

pytestmark = pytest.mark.quick

LABEL = re.compile(r"x([\d.]+)x\d+")
SEEDS = range(40)


def versions(seed, common=()):
    random = Random(seed)
    base = texts.random_text(random, common)
    edits = (
        random.sample(random.choices(texts.REWORDING, k=4) + texts.LABELLING * 2, 22) for _ in "ab"
    )
    return base, *(texts.edited(base, random, own, common) for own in edits)


def merged(base, ours, theirs, guids):
    sides = [texts.corpus_of(t, side, guids) for t, side in ((ours, "Ours"), (theirs, "Theirs"))]
    found = merge_texts(*sides, base and texts.corpus_of(base, "", guids))
    return Corpus.like(parse_conllu(serialize(found.text).decode(), "merged"))


def origins(word, side=r"Ours|Theirs"):
    return {n for own in re.findall(rf"(?:{side})=([\d.]+)", word.misc) for n in own.split(".")}


def placed_labels(word):
    cells = word.xpos, word.lemma, word.gloss, word.deprel, *(m.gloss for m in word.morphemes)
    return list(LABEL.finditer(" ".join(cells)))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_label_is_lost_or_given_to_another_word(seed):
    base, ours, theirs = versions(seed, ["na", "ke", "i"] * (seed % 2))
    old, mine, yours = map(texts.labels_in, (base, ours, theirs))
    for known, wanted in (base, (mine | yours) - old), (None, mine | yours):
        text = merged(known, ours, theirs, guids=seed % 4 < 2)
        listed = " ".join(f"{one.kept} {one.other}" for one in disagreements_in(text))
        found = {label[0] for label in LABEL.finditer(listed)}
        for sentence in text:
            found |= set(" ".join(sentence.translations.values()).split())
            for word in sentence:
                both = origins(word, "Ours"), origins(word, "Theirs")
                assert not all(both) or both[0] & both[1], word
                for label in placed_labels(word):
                    assert origins(word) & set(label[1].split(".")), word
                    found.add(label[0])
                assert word.xpos != "guess" or word.status["xpos"] == "guessed"
        assert wanted <= found
        assert not trees.impossible_heads(text.heads, text.offsets).any()
        assert len({sentence.comments["sent_id"] for sentence in text}) == len(text)


@pytest.mark.parametrize("seed", SEEDS[:15])
def test_a_text_merged_with_itself_or_with_the_base_is_unchanged(seed):
    base, ours, _ = (texts.corpus_of(own, "", seed % 2) for own in versions(seed, ["na", "ke"]))
    for theirs, known in (ours, None), (ours, base), (ours, ours), (base, base):
        found = merge_texts(ours, theirs, known)
        assert serialize(found.text) == serialize(ours)
        assert found.unchanged.tolist() == list(range(len(ours)))
        assert found.changes == found.disagreements == []


@pytest.mark.parametrize("seed", SEEDS[:15])
def test_changes_on_their_side_alone_all_come_in(seed):
    base, _, theirs = (texts.corpus_of(own, "", seed % 2) for own in versions(seed, ["na", "ke"]))
    found = merge_texts(base, theirs, base)
    assert found.disagreements == []
    for one, other in zip(Corpus.like(found.text), theirs, strict=True):
        assert (one.translations, one.checked) == (other.translations, other.checked)
        assert [repr(word) for word in one] == [repr(word) for word in other]
        assert [(w.status, w.gloss) for w in one] == [(w.status, w.gloss) for w in other]


@pytest.mark.parametrize("edit", texts.REWORDING, ids=lambda edit: edit.__name__)
def test_labels_stay_on_their_words_through_the_other_sides_rewording(edit):
    """Listing every label as unplaced would lose none, so this asks for them in place."""
    for seed in range(6):
        base = texts.random_text(random := Random(seed))
        ours = texts.edited(base, random, [texts.label] * 120)
        theirs = texts.edited(base, random, [edit])
        text = merged(base, ours, theirs, guids=seed % 2)
        words = [word for sentence in text for word in sentence]
        found = {label[0] for word in words for label in placed_labels(word)}
        joined = {n for s in theirs for w in s.words if len(w.origins) > 1 for n in w.origins}
        kept = {n for s in theirs for w in s.words for n in w.origins} - joined
        for word in (word for sentence in ours for word in sentence.words):
            if word.origins <= kept:
                assert {word.labels.get("xpos"), word.labels.get("lemma")} - {None} <= found
        heads = {w.labels["deprel"]: w.head.origins for s in ours for w in s.words if w.head}
        for sentence in text:
            for word in (word for word in sentence if word.deprel in heads):
                assert origins(sentence[word.head - 1]) & set(map(str, heads[word.deprel]))
        if edit is not texts.delete_sentence:
            assert [[w.form for w in s] for s in text] == [
                [w.form for w in s.words] for s in theirs
            ]
