"""UPOS accuracy when `tag` learns from a sample of the text, as the mean of three seeds.

python -m benchmarks.sample pt.conllu --mac-morpho mac_morpho.zip --words 200000 500000 1000000
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import bluejay
from benchmarks.experiments import unlabelled
from benchmarks.papers.corpora import read_mac_morpho
from bluejay import Corpus
from bluejay.pipeline import sampling

SEEDS = range(3)


def accuracy(gold: Corpus, text: Corpus, words: int, seed: int, threads: int | None) -> float:
    with patch.object(sampling, "MOST_WORDS", words):
        model = bluejay.tag(text, seed=seed, threads=threads).model
    tagged = bluejay.tag(unlabelled(gold), model=model, threads=threads).corpus
    return 100 * float(gold.upos.equals(tagged.upos).mean())


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--mac-morpho", type=Path, help="nltk_data's zip file, as further text")
    parser.add_argument("--words", nargs="+", type=int, default=[100_000, 200_000, 1_000_000])
    parser.add_argument("--threads", type=int, help="one for each core by default")
    options = parser.parse_args()
    gold = bluejay.read(options.treebank)
    more = read_mac_morpho(options.mac_morpho).text if options.mac_morpho else ()
    text = Corpus.from_sentences([*gold.text, *more])
    print(f"| sample of {len(text.form):,} words | UPOS | by seed |\n|---|---|---|")
    for words in options.words:
        found = [accuracy(gold, text, words, seed, options.threads) for seed in SEEDS]
        by_seed = " ".join(f"{figure:.1f}" for figure in found)
        print(f"| {words:,} | {mean(found):.1f} | {by_seed} |", flush=True)


if __name__ == "__main__":
    main()
