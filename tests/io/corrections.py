"""Seeded corrections of the labels that a corpus has, as a person makes them in a draft."""

import random
from dataclasses import replace

from bluejay.data import morphemes, provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.morphemes import Morpheme

KINDS = ("tag", "gloss", "lemma", "morpheme gloss", "morpheme tag", "split", "join")


def corrected(corpus, seed, share, kinds=KINDS):
    """Also returns the places of the words that changed."""
    draw, changed = random.Random(seed), []
    layers = {name: corpus.layer(name).tolist() for name in ("xpos", "gloss", "lemma", "morphemes")}
    for at, form in enumerate(corpus.form):
        if form.isalpha() and draw.random() < share:
            old = {name: cells[at] for name, cells in layers.items()}
            new = old | _correction(old, draw.choice(kinds), f"zq{draw.randrange(9)}", draw)
            for name, cell in new.items():
                layers[name][at] = cell
            changed += [at] * (new != old)
    corpus = corpus.with_layers({name: Column.of(cells) for name, cells in layers.items()})
    return replace(provenance.with_morpheme_tags(corpus), origin=corpus.origin), changed


def _correction(word, kind, label, draw):
    if kind in ("tag", "gloss", "lemma"):
        return {"xpos" if kind == "tag" else kind: label}
    new = list(old := word["morphemes"])
    if not old or any(m.form == BLANK or m.guessed for m in old):
        return {}
    own = old[at := draw.randrange(len(old))]
    if kind == "split" and len(own.form) > 3 and own.form.isalpha():
        suffix = Morpheme(own.form[-2:], label.upper(), own.tag, "suffix", "-")
        new[at : at + 1] = own._replace(form=own.form[:-2], closing=""), suffix
    elif kind == "join" and at and old[at - 1].kind == "stem":
        new[at - 1 : at + 1] = [old[at - 1]._replace(form=old[at - 1].form + own.form)]
    elif kind.startswith("morpheme"):
        cell = kind.split()[1]
        new[at] = own._replace(**{cell: label.upper() if own.gloss.isupper() else label})
    follows = {"gloss": morphemes.plain_line, "lemma": morphemes.lemma_of}
    follows["xpos"] = lambda analysis: BLANK if analysis[1:] else analysis[0].tag
    made = {name: said(tuple(new)) for name, said in follows.items() if word[name] == said(old)}
    return {name: cell for name, cell in made.items() if cell != BLANK} | {"morphemes": tuple(new)}
