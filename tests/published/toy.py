"""A made-up language of three parts of speech, in which only "saw" and "duck" are ambiguous."""

from dataclasses import replace

import numpy as np

from bluejay import Corpus
from bluejay.data.column import Column

WORDS = {
    "DET": ["the", "a", "this"],
    "NOUN": ["dog", "cat", "bird", "fox", "saw", "duck", "hen", "owl"],
    "VERB": ["likes", "sees", "hears", "finds", "saw", "duck"],
}
DICTIONARY = {
    word: [tag for tag in WORDS if word in WORDS[tag]] for words in WORDS.values() for word in words
}


def corpus(sentences=120, seed=0):
    random = np.random.default_rng(seed)
    tags = [["DET", "NOUN", "VERB", "DET", "NOUN"][:n] for n in random.choice([3, 5], sentences)]
    words = [[str(random.choice(WORDS[tag])) for tag in sentence] for sentence in tags]
    return replace(Corpus.from_sentences(words), upos=Column.of([t for s in tags for t in s]))


def unlabelled(labelled):
    return Corpus.from_sentences(labelled.text)


def accuracy(model, gold):
    return (model.tagging.predict(gold.text).tags == gold.upos.index_in(model.tags)).mean()
