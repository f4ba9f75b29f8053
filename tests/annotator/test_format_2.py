"""Files of format 2, with very small networks that were fitted to the invented language."""

from pathlib import Path

import pytest

import bluejay
from tests.parsing.language import treebank, without

SAVED = Path(__file__).parents[1] / "data" / "format-2"


def test_a_parser_still_gives_every_column():
    """It holds a tuned network, own tags, a lexicon, glosses, lemmas, features and a splitter."""
    text = bluejay.Corpus.from_text("Bela kenot sanuk poka gorot.")
    words = bluejay.parse(text, model=SAVED / "parser.model")[0]
    assert [(w.form, w.lemma, w.upos, w.xpos, w.feats, w.head, w.deprel) for w in words] == [
        ("Bela", "bel", "ADJ", "myadj", "_", 2, "attr"),
        ("kenot", "keno", "NOUN", "mynou", "_", 3, "nsubj"),
        ("sanuk", "sanu", "VERB", "myver", "Tense=Past", 0, "root"),
        ("po", "po", "ADP", "myadp", "_", 3, "case"),
        ("ka", "ka", "DET", "mydet", "_", 6, "det:art"),
        ("gorot", "gorot", "ADP", "myadp", "_", 3, "obl"),  # a new word, and a wrong guess
        (".", ".", "PUNCT", "mypun", "_", 3, "punct"),
    ]
    assert [word.confidence for word in words][-2:] == pytest.approx([0.48, 0.99], abs=0.011)


def test_a_prior_still_gives_its_labels():
    """It was fitted with nouns and verbs swapped, so the shipped one cannot stand in for it."""
    gold = treebank(300)
    words = without(gold, "upos", "head", "deprel")
    result = bluejay.parse(words, prior=SAVED / "whole.prior").corpus
    assert result.upos[:] == [{"NOUN": "VERB", "VERB": "NOUN"}.get(tag, tag) for tag in gold.upos]
    assert result.head[:] == gold.head[:] and result.deprel[:] == gold.deprel[:]
