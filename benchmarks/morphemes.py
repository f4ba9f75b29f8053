"""Morphemes with few labels or none, beside Morfessor 2.0.

python -m benchmarks.morphemes peers CORPUS...    accuracy and time with no labels
python -m benchmarks.morphemes curve CORPUS...    `gloss` with the first few sentences analysed
python -m benchmarks.morphemes costs CORPUS...    the published method, by neighborhood and cost
python -m benchmarks.morphemes growth CORPUS      time against the size of the text

A CORPUS is as for benchmarks.glossing, or a glossed text, of which every word is scored.
"""

import random
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias
from unittest.mock import patch

import numpy as np

import bluejay
from benchmarks.experiments import print_table
from benchmarks.glossing import hidden, shared_task
from benchmarks.timing import median_seconds
from bluejay import Corpus
from bluejay.components.glossing.raw import cutter
from bluejay.io.misc import lines_of

Cutting: TypeAlias = Callable[[Corpus], Sequence[str]]
"""A text to each word's morphemes, with hyphens between them."""

CORPUS_WEIGHTS = 0.5, 0.75, 1.0, 1.5, 2.5
VARIANTS: dict[str, dict[str, Any]] = {
    "the defaults": {},
    "no contrast: the priors alone": {"iterations": 0},
    "no prior on the lexicon": {"lexicon_weight": 0},
    "no prior on the corpus": {"corpus_weight": 0},
    **{name: {"neighborhood": name} for name in ("del1", "del-or-trans1", "dynasearch", "shuffle")},
    **{
        f"{cost}, α = {alpha}": {"input_cost": cost, "alpha": alpha}
        for cost, alphas in (("match", (0.1, 1)), ("match-lm", (0.03, 0.3)))
        for alpha in alphas
    },
    **{f"size, β = {beta}": {"output_cost": "size", "beta": beta} for beta in (0.01, 0.03, 0.1)},
}


@cache
def gold_of(corpus: Path, split: str) -> tuple[Corpus, int]:
    """With its first scored sentence."""
    return (bluejay.read(corpus), 0) if corpus.is_file() else shared_task(corpus, split)


def f1(corpus: Path, split: str, cut: Cutting, given: int = 0) -> float:
    """Of the morphemes of the analysed words that have a letter."""
    gold, first = gold_of(corpus, split)
    right, found = lines_of(gold)["form"], cut(hidden(gold, given))
    scored = gold.form.test(lambda form: any(map(str.isalpha, form))) & right.annotated
    scored[: gold.offsets[first]] = False
    wanted, proposed = (
        Counter((at, m) for at in np.flatnonzero(scored) for m in each[at].lower().split("-"))
        for each in (right, found)
    )
    return 200 * (wanted & proposed).total() / (wanted.total() + proposed.total())


def by_gloss(text: Corpus, contrast: float = cutter.SCHEDULE.contrast) -> list[str]:
    with patch.object(cutter, "SCHEDULE", replace(cutter.SCHEDULE, contrast=contrast)):
        found = lines_of(bluejay.gloss(text, threads=1).corpus)["form"]
    return found.where(found.annotated, text.form).tolist()


def by_train(text: Corpus, **settings: Any) -> list[str]:
    counts = Counter(words := text.form.map(str.lower).tolist())
    model = bluejay.train(counts, task="segment", threads=1, **settings)
    morphs = bluejay.segment(counts, model=model).morphs
    return ["-".join(morphs[word]) for word in words]


def by_morfessor(text: Corpus, weight: float = 1.0) -> list[str]:
    """On word types, as its command does by default."""
    import morfessor

    morfessor.utils.show_progress_bar = False
    random.seed(0)
    words, model = text.form.map(str.lower).tolist(), morfessor.BaselineModel(corpusweight=weight)
    model.load_data([(1, word) for word in sorted(set(words))])
    model.train_batch()
    return ["-".join(model.segment(word)) for word in words]


def show(corpora: Sequence[Path], rows: Mapping[str, Sequence[float]], *more: str) -> None:
    def cells(row: Sequence[float]) -> list[str]:
        own, rest = row[: len(corpora)], row[len(corpora) :]
        return [f"{figure:.1f}" for figure in (*own, np.mean(own), *rest)]

    headings = ["morpheme F1", *(corpus.stem for corpus in corpora), "mean", *more]
    print_table(headings, ([name, *cells(row)] for name, row in rows.items()))


def peers(options: Namespace) -> None:
    """Morfessor's weight is tuned on each corpus's own dev labels, or else on the scored ones."""
    corpora, rows = options.corpora, dict[str, list[float]]()
    for corpus in corpora:
        weight = max(
            CORPUS_WEIGHTS, key=lambda w: f1(corpus, "dev", partial(by_morfessor, weight=w))
        )
        contenders: dict[str, Cutting] = {
            "no breaks": lambda text: text.form.tolist(),
            "Morfessor": by_morfessor,
            "Morfessor, tuned for each": partial(by_morfessor, weight=weight),
            "train --task segment": by_train,
            "gloss, without its contrastive term": partial(by_gloss, contrast=0),
            "gloss": by_gloss,
        }
        text = hidden(gold_of(corpus, options.split)[0], 0)
        by_gloss(text.take(np.arange(20)))  # loads the kernels
        for name, cut in contenders.items():
            start = time.process_time()
            found, row = cut(text), rows.setdefault(name, [0.0])
            row[-1] += time.process_time() - start
            row.insert(-1, f1(corpus, options.split, lambda _: found))  # noqa: B023
        print(f"Morfessor's corpus weight for {corpus.stem}: {weight}", flush=True)
    show(corpora, rows, "seconds for all")


def curve(options: Namespace) -> None:
    rows = {
        f"{size} sentences": [f1(c, options.split, by_gloss, size) for c in options.corpora]
        for size in (0, 1, 5, 20, 100)
    }
    show(options.corpora, rows)


def costs(options: Namespace) -> None:
    rows = {
        name: [f1(c, options.split, partial(by_train, **settings)) for c in options.corpora]
        for name, settings in VARIANTS.items()
    }
    show(options.corpora, rows)


def growth(options: Namespace) -> None:
    """Each further copy of the text has its letters shifted, so that its words are all new."""
    sentences = list(gold_of(options.corpora[0], options.split)[0].text)
    letters = sorted({c for words in sentences for word in words for c in word if c.islower()})
    shifts = (
        str.maketrans(dict(zip(letters, letters[n:] + letters[:n], strict=True))) for n in range(16)
    )
    copies = [[w.translate(shift) for w in words] for shift in shifts for words in sentences]
    rows = []
    for size in (len(copies) // share for share in (64, 16, 4, 1)):
        text = Corpus.from_sentences(copies[:size])
        jobs = {"gloss": partial(by_gloss, text), "train": partial(by_train, text)}
        seconds = median_seconds(jobs, 1, time.process_time).values()
        sizes = len(text.form), len(set(text.form))
        rows.append([*(f"{n:,}" for n in sizes), *(f"{each:.1f}" for each in seconds)])
    print_table(["words", "distinct", "seconds of gloss", "of train and segment"], rows)


def main() -> None:
    jobs = {job.__name__: job for job in (peers, curve, costs, growth)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    jobs[options.job](options)


if __name__ == "__main__":
    main()
