"""Precision and recall of the FEATS that glosses give, against treebanks that have both.

python -m benchmarks.gloss_features TREEBANK... [--guess-tags] [--errors N]

Each `Name=Value` of a word counts once. Precision is over the features whose names the treebank
uses, and again over all. A feature that the treebank leaves out on a word counts as wrong.
The words have their right UPOS tags, or with `--guess-tags` those that `parse` gives them.
"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

import bluejay
from benchmarks.experiments import print_table
from bluejay import Corpus
from bluejay.evidence.block import Sources
from bluejay.evidence.glosses.glossary import Glossary


def guessed(gold, guess_tags, threads):
    cells = {"form": gold.form, "gloss": gold.gloss}
    if guess_tags:
        return bluejay.parse(Corpus.of(gold.offsets, **cells), threads=threads).corpus.feats
    text = Corpus.of(gold.offsets, upos=gold.upos, **cells)
    return Glossary.of(text, Sources()).feats(text)


def measure(gold, feats):
    """The counts, and the wrong features by tag."""
    right, found = ([set(cell.split("|")) - {"_"} for cell in c] for c in (gold.feats, feats))
    names = {pair.partition("=")[0] for pairs in right for pair in pairs}
    counts, errors = Counter(), Counter()
    for tag, wanted, given in zip(gold.upos, right, found, strict=True):
        used = {pair for pair in given if pair.partition("=")[0] in names}
        counts.update(gold=len(wanted), given=len(given), used=len(used), right=len(used & wanted))
        other = {pair.partition("=")[0] for pair in wanted}
        for pair in used - wanted:
            clash = pair.partition("=")[0] in other
            counts["contradicted"] += clash
            errors[f"{pair} on {tag}{' (contradicted)' * clash}"] += 1
    return counts, errors


def row(name, counts):
    shares = ("right", "used"), ("right", "gold"), ("right", "given"), ("contradicted", "used")
    figures = (f"{100 * counts[a] / counts[b]:.1f}" if counts[b] else "" for a, b in shares)
    return [name, f"{counts['used']:,}", *figures]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--guess-tags", action="store_true")
    parser.add_argument("--errors", type=int, default=0, help="print the commonest")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    rows, total = [], Counter()
    for path in options.treebanks:
        gold, name = bluejay.read(path), path.name.partition(".")[0]
        counts, errors = measure(gold, guessed(gold, options.guess_tags, options.threads))
        rows.append(row(name, counts))
        total += counts
        for error, count in errors.most_common(options.errors):
            print(name, count, error)
    headings = "treebank", "features", "precision", "recall", "precision of all", "contradicted"
    print_table(headings, [*rows, row("together", total)])


if __name__ == "__main__":
    main()
