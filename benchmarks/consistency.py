"""How many planted errors the model's doubts find, and how many of its doubts are planted.

python -m benchmarks.consistency CORPUS...

One labelled word in a hundred gets another word's tag, or has one morpheme's gloss replaced by
another morpheme's. Where the form has another gloss in the text, half of them get that one. A
doubt that was not planted may be a real error, so the share that is planted is a lower bound.
"""

import time
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.experiments import print_table
from bluejay.data import provenance
from bluejay.data.arrays import first_rows
from bluejay.data.column import BLANK
from bluejay.data.labels import persons_labels
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON
from bluejay.data.morphemes import plain_line
from bluejay.pipeline.consistency.doubts import STRONG
from bluejay.pipeline.consistency.judging import doubts_in
from bluejay.threads import serial_blas, using_threads

SHARE, WORDS = 0.01, 10_000
Planted = tuple[LayeredText, set[int]]


def _chosen(words: np.ndarray, random: np.random.Generator) -> list[int]:
    return random.choice(words, int(SHARE * len(words)), replace=False).tolist()


def with_wrong_glosses(text: LayeredText, random: np.random.Generator) -> Planted:
    senses, analyses, glosses = defaultdict(list), {}, {}
    for morpheme in (m for analysis in text.morphemes for m in analysis if m.gloss != BLANK):
        senses[morpheme.form].append(morpheme.gloss)
    everyones = [gloss for own in senses.values() for gloss in own]
    glossed = text.morphemes.test(lambda ms: ms and all(m.gloss != BLANK for m in ms))
    for word in _chosen(np.flatnonzero(glossed), random):
        analysis = list(text.morphemes[word])
        old = analysis[at := random.integers(len(analysis))]
        others = [gloss for gloss in senses[old.form] if gloss != old.gloss]
        if not others or random.random() < 0.5:
            others = [gloss for gloss in everyones if gloss != old.gloss]
        analysis[at] = old._replace(gloss=others[random.integers(len(others))])
        analyses[word] = tuple(analysis)
        glosses[word] = BLANK if text.gloss[word] == BLANK else plain_line(analyses[word])
    cells = {
        "morphemes": text.morphemes.with_cells(analyses),
        "gloss": text.gloss.with_cells(glosses),
    }
    return text.with_layers(cells), {*analyses}


def with_wrong_tags(text: LayeredText, random: np.random.Generator) -> Planted:
    """Of a treebank, only UPOS is kept."""
    layer = "upos" if text.upos.annotated.any() else "xpos"
    tags = text.layer(layer)
    tagged, wrong = np.flatnonzero(tags.annotated & (text.upos.index_in(["PUNCT"]) < 0)), {}
    for word in _chosen(tagged, random):
        wrong[word] = tags[int(random.choice(tagged[tags.codes[tagged] != tags.codes[word]]))]
    text = replace(text, xpos=text.xpos.only(~text.upos.annotated))
    return text.with_layers({layer: tags.with_cells(wrong)}), {*wrong}


def measured(path: Path) -> list[list[str]]:
    text = persons_labels(provenance.with_morpheme_tags(bluejay.read(path)))
    text = text.take(first_rows(np.arange(len(text)), np.diff(text.offsets), WORDS)).compact()
    random = np.random.default_rng(0)
    text, glosses = with_wrong_glosses(text, random)
    text, tags = with_wrong_tags(text, random)
    start = time.process_time()
    doubts, seconds, rows = list(doubts_in(text, NO_LEXICON)), time.process_time() - start, []
    for kind, planted in ("doubted analysis", glosses), ("doubted tag", tags):
        if planted:
            listed = {doubt.word for doubt in doubts if doubt.kind == kind}
            strong = {d.word for d in doubts if d.kind == kind and d.probability >= STRONG}
            counts = [len(text.form), len(planted), len(listed), len(listed & planted)]
            counts += len(strong), len(strong & planted)
            rows.append([path.name, kind.split()[1], *(f"{n:,}" for n in counts), f"{seconds:.1f}"])
    return rows


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    with using_threads(1), serial_blas():
        rows = [row for path in parser.parse_args().corpora for row in measured(path)]
    print_table(
        ["text", "label", "words", "errors", "listed", "planted", "strong", "planted", "seconds"],
        rows,
    )
