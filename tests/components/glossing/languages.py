"""Invented languages of one process each. A word is (form, morphemes, glosses)."""

from dataclasses import replace

import numpy as np

import bluejay
from bluejay import Corpus
from bluejay.data.morphemes import line
from tests.language import with_misc

FORMS = "tolak mirun sobek kenip lupat zindor bagil dorem fesut gavon nikal rupes vadim pelok"
MEANINGS = "walk swim sing dance carry throw climb sleep laugh cook build weave paint hunt"
STEMS = dict(zip(FORMS.split(), MEANINGS.split(), strict=True))
MANY_STEMS = {
    a[:2] + "jxh"[n] + a[1:]: STEMS[a] + "yeo"[n] for a in STEMS for n in range(3)
} | STEMS


def bare(stem, gloss):
    return stem, stem, gloss


def suffix(form, label, mark="-"):
    return lambda stem, gloss: (stem + form, stem + mark + form, gloss + mark + label)


def prefix(form, label, mark="-"):
    return lambda stem, gloss: (form + stem, form + mark + stem, label + mark + gloss)


PAST, FUTURE = suffix("ta", "PST"), prefix("wo", "FUT")


def paradigms(*ways, stems=STEMS):
    """The words to learn from, and others: each way of the last three stems but the plain ones."""
    given, asked = [], []
    for at, entry in enumerate(stems.items()):
        given += [way(*entry) for way in (bare, PAST, FUTURE)]
        (given if at < len(stems) - 3 else asked).extend(way(*entry) for way in ways)
    return given, asked


def paradigm_words():
    """Most forms of each stem, with their breaks, in no order."""
    endings = ["", "-ta", "-ni", "-mus", "-mus-ta"]
    cuts = [f"{a}{stem}{b}" for stem in MANY_STEMS for a in ("", "wo-") for b in endings]
    chosen = np.random.default_rng(0).permutation(cuts)[:450].tolist()
    return [(cut.replace("-", ""), cut) for cut in chosen]


def misc(word):
    keys = zip(("MSeg", "MGloss", "Gloss", "MPos"), word[1:], strict=False)
    return "|".join(f"{key}={value}" for key, value in keys if value) or "_"


def text_of(sentences, translations=()):
    """A word may stop after any line, and may also have its own gloss and its tags."""
    text = Corpus.from_sentences([[word[0] for word in sentence] for sentence in sentences])
    text = with_misc(text, [misc(word) for sentence in sentences for word in sentence])
    lines = [*translations, *[{}] * len(text)]
    pairs = zip(text.headers, lines, strict=False)
    return replace(text, headers=[h._replace(translations=tuple(t.items())) for h, t in pairs])


def in_sentences(words, size=2):
    return [words[at : at + size] for at in range(0, len(words), size)]


def shown(word):
    return word.form, line(word.morphemes, "form"), line(word.morphemes, "gloss")


def guessed(given, asked, **options):
    """The asked words as they come out, each in a sentence of its own."""
    mixed = [given[at] for at in np.random.default_rng(0).permutation(len(given))]
    text = text_of([*in_sentences(mixed), *in_sentences(asked, 1)])
    return [sentence[0] for sentence in list(bluejay.gloss(text, **options))[-len(asked) :]]


def analysed(given, asked, **options):
    """From the forms alone."""
    return [shown(word) for word in guessed(given, [word[:1] for word in asked], **options)]
