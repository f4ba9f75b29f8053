"""Smith & Eisner's table of parsers, under selection without labels and with them.

python -m benchmarks.parsing_published benchmark de en bg zh tr pt
"""

from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import asdict, replace
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

import bluejay
from benchmarks.experiments import Figures, Results, add_common_options, digest, print_table
from benchmarks.parsing import without_trees
from bluejay.published.parsing.trainer import ParserLearner
from bluejay.published.parsing.words import Words
from bluejay.published.runs import Functions, Run, runs_of
from bluejay.published.settings import TrainSettings
from bluejay.threads import thread_count, using_threads

NEIGHBORHOODS = ("del1", "trans1", "del-or-trans1", "length", "dynasearch")
ACROSS = "neighborhood selected too"
LONGEST = 10
SHARED = {"task": "parse", "initializer": ("zero", "harmonic", "local"), "tolerance": 1e-4}
EM = {"method": "em", "smoothing": (0.0, 1.0, 10.0)}
SYSTEMS: dict[str, dict[str, Any]] = {
    "EM": EM,
    "EM, δ = −0.6": EM | {"distance": (-0.6,)},
    "EM, δ from −0.6 to 0.1": EM | {"distance": (-0.6,), "anneal": 0.1},
    **{name: {"neighborhood": (name,), "l2": (0.0, 1.0, 10.0)} for name in NEIGHBORHOODS},
}


def split(path: Path, most: int) -> tuple[bluejay.Corpus, ...]:
    """The short sentences: of every five, three to train on, one to select on and one to test."""
    corpus = bluejay.read(path)
    short = np.flatnonzero(Words.of(corpus).text.lengths <= LONGEST)
    fifth = np.arange(len(short)) % 5
    training = np.random.default_rng(0).permutation(short[fifth < 3])[:most]
    held_out = np.random.default_rng(0).permutation(short[fifth == 3])[: most // 3]
    return tuple(corpus.take(np.sort(part)) for part in (training, held_out, short[fifth == 4]))


def measure(run: Run, training: Words, held_out: Words, test: bluejay.Corpus) -> Figures:
    """One run's scores. Selection reads "objective", "length" or "oracle", and never the rest."""
    learner = ParserLearner(training.tag_text, held_out=held_out)
    parser = learner(run)
    widest = learner.scores_on(parser, replace(run, judge="length"), held_out)["objective"]
    parsed = bluejay.parse(without_trees(test), model=parser, threads=thread_count()).corpus
    row = bluejay.score(test, parsed)["trees"]["without_punctuation"]["all"]
    return {**parser.training.held_out, "length": widest, **row}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_common_options(parser, "parsing-published")
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--sentences", type=int, default=1000, help="the most to train on")
    options = parser.parse_args()
    results = Results(options.runs, options.report)
    grids: dict[str, list[list[Figures | None]]] = defaultdict(list)
    for path in (options.folder / f"{language}.conllu" for language in options.languages):
        training, held_out, test = split(path, options.sentences)
        parts = Words.of(training), Words.of(held_out, held_out.heads), test
        data = {"corpus": digest(path.read_bytes()), "sentences": options.sentences}
        with using_threads(options.threads):
            for name, settings in SYSTEMS.items():
                runs = runs_of(TrainSettings(**SHARED, **settings), Functions(), False, 0)
                jobs = ((data | asdict(run), partial(measure, run, *parts)) for run in runs)
                grids[name].append([results.get(*job) for job in jobs])
        grids[ACROSS].append([run for name in NEIGHBORHOODS for run in grids[name][-1]])

    def row(title: str, system: str, name: str, selections: list[str]) -> list[str]:
        def selected(grid: list[Figures | None], selection: str) -> float:
            return max(grid, key=itemgetter(selection))[name] if all(grid) else np.nan

        table = np.array([[selected(grid, s) for s in selections] for grid in grids[system]])
        return [title, *(" / ".join(f"{x:.1f}" for x in cell) for cell in (*table, table.mean(0)))]

    for kind in "directed", "undirected":
        sides = ("left", "right") if kind == "directed" else ()
        rows = [row(f"attach {side}", "EM", f"attach_{side}", ["objective"]) for side in sides]
        for name in grids:
            rows.append(
                row(name, name, kind, ["length" if name == ACROSS else "objective", "oracle"])
            )
        print_table([kind, *options.languages, "mean"], rows)


if __name__ == "__main__":
    main()
