"""An invented language with trees, and short ways to write annotated sentences."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from bluejay import Corpus
from bluejay.data.column import Column
from bluejay.io import misc
from bluejay.io.comments import lines_of
from bluejay.io.options import COLUMNS

FORMS = {
    "DET": ["ka", "ni"],
    "ADJ": ["bela", "dura", "fina"],
    "NOUN": ["mirot", "sobot", "kenot", "lupot", "zindot"],
    "ADP": ["po", "su"],
    "VERB": ["toluk", "sanuk", "pekuk"],
    "PUNCT": ["."],
}


def corpus_of(*sentences):
    """Each word is FORM/UPOS/HEAD/DEPREL, or as much of that as it has."""
    rows = [[[*word.split("/"), "_", "_", "_"] for word in s.split()] for s in sentences]
    cells = list(zip(*(row for sentence in rows for row in sentence), strict=False))
    columns = {name: Column.of(cells[at]) for at, name in enumerate(("upos", "head", "deprel"), 1)}
    return replace(Corpus.from_sentences([[row[0] for row in s] for s in rows]), **columns)


def treebank(size, seed=0):
    """Subject, verb, object and prepositional phrase; a determiner and adjective before a noun."""
    random = np.random.default_rng(seed)

    def sentence():
        words = []

        def noun_phrase(relation, *first):
            optional = [("DET", "det"), ("ADJ", "amod")]
            before = [*first, *(word for word in optional if random.random() < 0.5)]
            noun = len(words) + len(before) + 1
            words.extend([*((tag, noun, name) for tag, name in before), ("NOUN", None, relation)])

        noun_phrase("nsubj")
        words.append(("VERB", 0, "root"))
        verb = len(words)
        if random.random() < 0.5:
            noun_phrase("obj")
        elif random.random() < 0.8:
            noun_phrase("obl", ("ADP", "case"))
        words.append(("PUNCT", None, "punct"))
        return " ".join(
            f"{random.choice(FORMS[tag])}/{tag}/{verb if head is None else head}/{relation}"
            for tag, head, relation in words
        )

    return corpus_of(*(sentence() for _ in range(size)))


def without(corpus, *names):
    return replace(corpus, **dict.fromkeys(names, Column.filled(len(corpus.form))))


def with_misc(corpus, cells):
    """The corpus as it is read from a file that has these cells in MISC."""
    bare = Corpus.of(corpus.offsets, corpus.headers, **{n: corpus.layer(n) for n in COLUMNS[:-1]})
    return misc.with_misc(bare, Column.of(list(cells)))


def edited(draft, **columns):
    """The draft once an editor has changed these columns, and left MISC alone."""
    return with_misc(replace(draft, **columns), draft.misc)


def lines(corpus, sentence):
    """A sentence's lines of CoNLL-U that are no words."""
    return [line for _, line in lines_of(corpus.headers[sentence])]


def heads_by_sentence(corpus):
    return [corpus.heads[start:end].tolist() for start, end in pairwise(corpus.offsets)]
