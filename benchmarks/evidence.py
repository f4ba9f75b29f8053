"""What glosses and an encoder add to `parse` on untagged text, beside a run without them.

python -m benchmarks.evidence TREEBANK... [--glosses 1 0.2] [--guessed] [--encoder NAME]
                                          [--words N] [--sentences N]

`--glosses` lists shares of the sentences that keep their glosses. `--guessed` adds for each a run
on what `gloss` makes of that text. `--words` takes the start of each treebank. `--sentences` gives
so many finished ones, at random, and scores the others. FEATS is the F1 of the `Name=Value` pairs
whose names the treebank uses.
"""

import random
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import numpy as np

import bluejay
from benchmarks import gloss_features
from bluejay import Corpus
from bluejay.data.arrays import row_of_each
from bluejay.data.header import Header
from bluejay.data.relations import universal
from bluejay.data.universal_tags import to_twelve

COLUMNS = ("12 tags", "UPOS", "UAS", "LAS", "LAS of all words", "FEATS", "UPOS of `tag`")
LABELS = ("lemma", "upos", "feats", "head", "deprel")


def start_of(path, words):
    gold = bluejay.read(path)
    return gold.take(np.arange(min(gold.offsets.searchsorted(words or np.inf), len(gold))))


def shown(gold, finished, glossed):
    """The words, with the labels and the glosses of the chosen tokens."""
    labels = {name: gold.layer(name).only(finished) for name in LABELS}
    headers = [Header(translations=header.translations) for header in gold.headers]
    return Corpus.of(
        gold.offsets, headers, form=gold.form, gloss=gold.gloss.only(glossed), **labels
    )


def accuracies(gold, found, finished):
    """The first five of `COLUMNS`, outside the finished tokens."""
    sentence, heads = row_of_each(gold.offsets), found.heads == gold.heads
    arcs = heads & found.deprel.map(universal).equals(gold.deprel.map(universal))
    words = gold.upos.test("PUNCT".__ne__)
    in_trees = ~finished & (gold.heads >= 0)
    usual = in_trees & words & (np.bincount(sentence, words) <= 40)[sentence]
    hits = [
        found.upos.map(to_twelve).equals(gold.upos.map(to_twelve))[~finished],
        found.upos.equals(gold.upos)[~finished],
        heads[usual],
        arcs[usual],
        arcs[in_trees],
    ]
    return [100 * right.mean() if len(right) else np.nan for right in hits]


def measure(gold, sentences=0, glosses=0.0, guessed=False, **options):
    order = list(range(len(gold)))
    random.Random(0).shuffle(order)
    rank = np.argsort(order)[row_of_each(gold.offsets)]
    finished = rank < sentences
    text = shown(gold, finished, rank < glosses * len(gold))
    if guessed:
        text = bluejay.gloss(text, threads=options["threads"]).corpus
    text = replace(text, headers=[Header()] * len(text))  # only the glosser sees translations
    found = bluejay.parse(text, **options).corpus
    scored = np.flatnonzero(~gold.any_word(finished))
    pairs, _ = gloss_features.measure(gold.take(scored), found.take(scored).feats)
    return [
        *accuracies(gold, found, finished),
        200 * pairs["right"] / (pairs["used"] + pairs["gold"]) if pairs["gold"] else np.nan,
        100 * bluejay.tag(text, **options).corpus.upos.equals(gold.upos)[~finished].mean(),
    ]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--glosses", nargs="+", type=float, default=[])
    parser.add_argument("--guessed", action="store_true")
    parser.add_argument("--encoder")
    parser.add_argument("--words", type=int)
    parser.add_argument("--sentences", type=int, default=0)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    runs = {"none": {}} | {f"{share:.0%} glossed": {"glosses": share} for share in options.glosses}
    for share in options.glosses * options.guessed:
        runs[f"{share:.0%} glossed, the rest guessed"] = {"glosses": share, "guessed": True}
    if options.encoder:
        runs["encoder"] = {"encoder": options.encoder}

    def show(name, run, figures):
        print(f"| {name} | {run} |", *(f"{figure:.1f} |" for figure in figures), flush=True)

    print("| treebank | evidence |", *(f"{name} |" for name in COLUMNS))
    print("|---" * (2 + len(COLUMNS)) + "|")
    rows = {run: [] for run in runs}
    for path in options.treebanks:
        gold = start_of(path, options.words)
        for run, evidence in runs.items():
            rows[run].append(measure(gold, options.sentences, threads=options.threads, **evidence))
            show(path.name.partition(".")[0], run, rows[run][-1])
    for run, figures in rows.items():
        show("mean", run, np.nanmean(figures, axis=0))


if __name__ == "__main__":
    main()
