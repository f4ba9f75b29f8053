import numpy as np
import pytest

from bluejay.data.arrays import offsets_of
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.trees import depths, parents_of
from bluejay.pretraining.synthetic import order_of, synthetic


def treebank(*sentences):
    """Each word is `form/tag/head/relation`, and then perhaps `/lemma/feats`."""
    rows = [[*word.split("/"), "_", "_"][:6] for words in sentences for word in words.split()]
    names = "form", "upos", "head", "deprel", "lemma", "feats"
    layers = {
        name: Column.of(cells) for name, cells in zip(names, zip(*rows, strict=True), strict=True)
    }
    return LayeredText.of(offsets_of([len(words.split()) for words in sentences]), **layers)


VERB_MEDIAL = treebank(
    *[
        "Kimo/NOUN/2/nsubj tarusta/VERB/0/root/taru/Tense=Past nel/ADP/5/case "
        "buro/ADJ/5/amod wavot/NOUN/2/obj ./PUNCT/2/punct"
    ]
    * 8
)
VERB_FINAL = treebank(
    *["ha/NOUN/5/nsubj pe/NOUN/5/obj si/ADJ/2/amod o/ADP/2/case ku/VERB/0/root"] * 5
)


def languages(source=VERB_MEDIAL):
    order = order_of(VERB_FINAL)
    return [synthetic(source, order, np.random.default_rng(seed)) for seed in range(60)]


def test_an_order_says_on_which_side_and_how_far_out_a_relation_stands():
    assert order_of(VERB_FINAL) == {
        (False, "obj"): (1, 0.25),
        (False, "nsubj"): (1, 0.75),
        (True, "amod"): (0, 0.25),
        (True, "case"): (0, 0.75),
    }


def test_every_synthetic_sentence_is_a_tree_whose_arcs_join_the_same_tags():
    for text in languages():
        parents = parents_of(text.heads, text.offsets)
        assert (depths(parents) >= 0).all() and (text.heads == 0).sum() == len(text) == 8
        arcs = zip(text.upos, text.deprel, text.upos.take(parents), text.heads, strict=True)
        assert {arc[:3] for arc in arcs if arc[3]} <= {
            ("NOUN", "nsubj", "VERB"),
            ("NOUN", "obj", "VERB"),
            ("ADP", "case", "NOUN"),
            ("ADJ", "amod", "NOUN"),
            ("AUX", "aux", "VERB"),
            ("PUNCT", "punct", "VERB"),
        }


@pytest.mark.parametrize(
    "sentence",
    [
        "kimo tarusta nel buro wavot .",
        "kimo wavot buro nel tarusta .",
        "kimo wavotnel buro tarusta .",
        "kimo wavotnel tarusta .",
        "omik tovaw orub len atsurat .",
    ],
)
def test_languages_differ_in_order_affixes_modifiers_and_direction(sentence):
    assert sentence in {" ".join(words).lower() for text in languages() for words in text.text}


def test_an_inflection_can_become_one_function_word():
    analytic = [text for text in languages() if "AUX" in text.upos.tolist()]
    assert analytic
    for text in analytic:
        words = [*zip(text.upos, map(str.lower, text.form), strict=True)]
        assert len({form for tag, form in words if tag == "AUX"}) == 1
        assert {form for tag, form in words if tag == "VERB"} <= {"taru", "urat"}


def test_sentences_without_a_whole_tree_make_no_language():
    broken = treebank("a/NOUN/2/nsubj b/VERB/1/root", "a/NOUN/_/_ b/VERB/0/root")
    assert not any(map(len, languages(broken)))
