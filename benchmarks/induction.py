"""Gimpel & Bansal's (2014) table of tag induction without a dictionary.

python -m benchmarks.induction FOLDER --languages da nl pt sl sv

Of every ten sentences, eight train, one selects and one is scored. Only the scorer sees labels.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

import bluejay
from benchmarks import experiments
from benchmarks.experiments import Figures, Results, print_table, unlabelled
from bluejay.data.tagsets import to_twelve
from bluejay.evaluation import metrics
from bluejay.published.headline import ALPHAS, BETAS

MEASURES = {"M-1": metrics.many_to_one, "1-1": metrics.greedy_one_to_one}


def systems(alphas: list[float], betas: list[float]) -> dict[str, dict[str, Any]]:
    """The arguments of `bluejay.train` for each row."""
    rows: dict[str, dict[str, Any]] = {
        "HMM, EM": {"method": "em"},
        "HMM, stepwise EM": {"method": "stepwise-em"},
        "Brown": {"method": "brown"},
        "exchange (mkcls)": {"method": "exchange"},
        "posterior regularization": {"method": "pr-log-linear"},
    }
    for name in "shuffle", "trans1":
        rows[name] = {"neighborhood": name}
        match = rows[name] | {"input_cost": "match", "alpha": alphas}
        rows[f"{name} + match"] = match | {"select": "objective"}
        for selection in "objective", "likelihood":
            chosen = {"input_cost": "match-lm", "select": selection}
            rows[f"{name} + match-lm, by {selection}"] = match | chosen
    rows["trans1 + universal"] = {"output_cost": "universal", "beta": betas, "select": "objective"}
    for vote in "naive", "aligned":
        rows[f"headline, {vote}"] = {"headline": True, "alpha": alphas, "beta": betas, "vote": vote}
    rows["four trans1 restarts, aligned"] = {"restarts": 4, "vote": "aligned"}
    return rows


@dataclass(frozen=True)
class Split:
    digest: str
    training: bluejay.Corpus
    held_out: bluejay.Corpus
    test: bluejay.Corpus

    @classmethod
    def of(cls, path: Path) -> "Split":
        corpus = bluejay.read(path)
        place = np.arange(len(corpus)) % 10
        parts = [corpus.take(np.flatnonzero(part)) for part in (place < 8, place == 8, place == 9)]
        return cls(experiments.digest(path.read_bytes()), *map(unlabelled, parts[:2]), parts[2])


def measure(split: Split, settings: dict[str, Any], options: Namespace) -> Figures:
    # Rows that need the same run find it in the folder of models.
    shared = {"runs_folder": options.runs / "models", "threads": options.threads}
    model = bluejay.train(split.training, held_out=split.held_out, **shared, **settings)
    gold, predicted = split.test.upos.map(to_twelve), model.predict(split.test.text).tags
    return {name: score(gold.codes, predicted) for name, score in MEASURES.items()}


def summary(seeds: list[list[Figures]]) -> list[str]:
    """Over the seeds: the mean and deviation of the languages' mean, then each language's mean."""
    cells = [str(len(seeds))]
    for name in MEASURES:
        means = [mean(figures[name] for figures in languages) for languages in seeds]
        cells.append(f"{mean(means):.1f}" + (f" ± {stdev(means):.1f}" if means[1:] else ""))
    for runs in zip(*seeds, strict=True):
        cells.append(" / ".join(f"{mean(run[name] for run in runs):.1f}" for name in MEASURES))
    return cells


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    experiments.add_common_options(parser, "induction")
    parser.add_argument("--languages", nargs="+", help="all in the folder by default")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--alphas", nargs="+", type=float, default=list(ALPHAS))
    parser.add_argument("--betas", nargs="+", type=float, default=list(BETAS))
    parser.add_argument("--rows", nargs="+", choices=list(systems([], [])), metavar="ROW")
    options = parser.parse_args(arguments)
    languages = options.languages or sorted(path.stem for path in options.folder.glob("*.conllu"))
    if not languages:
        parser.error(f"{options.folder} has no .conllu file")
    splits = {name: Split.of(options.folder / f"{name}.conllu") for name in languages}
    results, rows = Results(options.runs, options.report), systems(options.alphas, options.betas)

    done: dict[str, list[list[Figures]]] = {row: [] for row in options.rows or rows}
    for seed in options.seeds:
        for row, seeds in done.items():
            settings = rows[row] | {"seed": seed}
            figures = [
                results.get(
                    {"language": name, "data": split.digest, **settings},
                    partial(measure, split, settings, options),
                )
                for name, split in splits.items()
            ]
            if all(figures):
                seeds.append(figures)
    lines = ([row, *summary(seeds)] for row, seeds in done.items() if seeds)
    print_table(["system", "seeds", *MEASURES, *languages], lines)


if __name__ == "__main__":
    main()
