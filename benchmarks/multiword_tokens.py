"""How well tokens are split into words, given some finished sentences of each treebank.

    python -m benchmarks.multiword_tokens TREEBANK... --sentences 100

The sentences are shuffled, and those after the 500th are scored, from their gold tokens.
"""

import argparse
from pathlib import Path
from statistics import mean

import numpy as np

import bluejay
from bluejay.components.lesson import Lesson, Settings
from bluejay.components.multiword.splitter import Splitter
from bluejay.data.tokens import Tokens
from bluejay.evidence.block import Sources
from bluejay.io.source import Source

MOST_GIVEN = 500


def unsplit(corpus: bluejay.Corpus) -> bluejay.Corpus:
    """As running text, which alone is split."""
    tokens = Tokens.of(corpus)
    words = Source.of(bluejay.Corpus.of(tokens.offsets, form=tokens.form))
    return bluejay.read(words.with_comments().load())


def word_scores(path: Path, sentences: int) -> tuple[float, float]:
    """The F1 of words, before and after splitting."""
    gold = bluejay.read(path)
    gold = gold.take(np.random.default_rng(0).permutation(len(gold)))
    given, rest = gold.take(range(sentences)), gold.take(range(sentences, len(gold)))
    text, settings = bluejay.Corpus.join([given, unsplit(rest)]), Settings({"form"})
    splitter = Splitter.learn(Lesson(text, Sources(), settings, lambda text, _: text, {}))
    scored = gold.take(range(MOST_GIVEN, len(gold)))
    raw = unsplit(scored)
    split = splitter.annotate(raw, {"form"}) if splitter else raw
    before, after = (bluejay.score(scored, c)["ud"]["words"]["f1"] for c in (raw, split))
    return before, after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--sentences", type=int, default=100)
    options = parser.parse_args()
    rows = {path.name: word_scores(path, options.sentences) for path in options.treebanks}
    rows["mean"] = mean(row[0] for row in rows.values()), mean(row[1] for row in rows.values())
    for name, (before, after) in rows.items():
        print(f"{name:16} unsplit {before:.1f}  split {after:.1f}")


if __name__ == "__main__":
    main()
