"""Smith & Eisner's (2005) tables of tagging with a dictionary, whole and diluted.

python -m benchmarks.dictionary FOLDER --language en

A model learns from the first words of the treebank, and is scored on them. The dictionary comes
from the whole file. A cell has the run that is best on 5,000 further words without labels, then
the run that is most accurate (the oracle).
"""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

import bluejay
from benchmarks import experiments
from benchmarks.experiments import Figures, Results, print_table, unlabelled
from bluejay.data.lexicon import Lexicon
from bluejay.evaluation import metrics
from bluejay.published.tagging.tagger import listed_tags
from bluejay.published.tagging.task import TaggingTask

HELD_OUT_WORDS = 5000
TOLERANCE = 1e-5
SUPERVISED = {"supervised CRF": {"method": "crf"}, "supervised HMM": {"method": "hmm"}}
WHOLE = SUPERVISED | {
    "length": {"neighborhood": "length"},
    "length, locally normalized": {"neighborhood": "length", "normalized": True},
    "del-or-trans1": {"neighborhood": "del-or-trans1"},
    "trans1": {"neighborhood": "trans1"},
    "EM": {"method": "em"},
    "del1": {"neighborhood": "del1"},
    "del1-subsequence": {"neighborhood": "del1-subsequence"},
}
DILUTED = {"EM": {"method": "em"}} | {
    name + " + spelling" * spelling: {"neighborhood": name, "spelling": spelling}
    for name in ("del-or-trans1", "trans1", "length")
    for spelling in (False, True)
}


@dataclass(frozen=True)
class Problem:
    """One column of a table."""

    description: dict[str, Any]
    gold: bluejay.Corpus
    held_out: bluejay.Corpus
    dictionary: Lexicon
    labels: str
    dilution: str | None
    ambiguous_only: bool

    def allowed(self) -> np.ndarray:
        """By word of the text and tag: whether the dictionary permits it."""
        text = self.gold.text
        diluted = TaggingTask(text, self.dictionary, self.dilution).allowed
        listed = listed_tags(diluted, text.vocabulary, self.dictionary.tags)
        return (listed | ~listed.any(axis=1, keepdims=True))[text.words]

    def scored(self) -> np.ndarray:
        return self.allowed().sum(axis=1) > self.ambiguous_only

    def chance(self) -> float:
        """The expected accuracy of a random choice among the permitted tags."""
        return 100 * (1 / self.allowed()[self.scored()].sum(axis=1)).mean()

    def measure(self, settings: dict[str, Any], threads: int | None) -> Figures:
        supervised = {"method": settings.get("method")} in SUPERVISED.values()
        model = bluejay.train(
            self.gold if supervised else unlabelled(self.gold),
            dictionary=self.dictionary,
            dilution=self.dilution,
            held_out=self.held_out,
            labels=self.labels,
            threads=threads,
            **settings,
        )
        gold = getattr(self.gold, self.labels).index_in(model.tags)
        hits = gold == model.predict(self.gold.text).tags
        return {"accuracy": metrics.percent(hits[self.scored()]), **model.training.held_out}


def tables_of(path: Path, options: Namespace) -> list[tuple[str, dict, dict[str, Problem]]]:
    """The title, rows and columns of each table."""
    corpus, digest = bluejay.read(path), experiments.digest(path.read_bytes())
    start = max(*options.sizes, options.diluted_size)
    if len(corpus.form) < start + HELD_OUT_WORDS:
        raise SystemExit(f"{path} has fewer than {start + HELD_OUT_WORDS:,} words; use --sizes")
    held_out = np.arange(*corpus.offsets.searchsorted([start, start + HELD_OUT_WORDS]))
    dictionaries = {
        labels: bluejay.read_lexicon(path, columns=f"form,{labels}", casing="exact")
        for labels in {options.labels, "upos"}
    }

    def problem(words: int, labels: str, dilution: str | None, ambiguous_only: bool) -> Problem:
        description = {"data": digest, "words": words, "held_out_from": start, "labels": labels}
        description |= {"dilution": dilution, "ambiguous_only": ambiguous_only}
        gold = corpus.take(np.arange(corpus.offsets.searchsorted(words)))
        texts = gold, unlabelled(corpus.take(held_out))
        return Problem(description, *texts, dictionaries[labels], labels, dilution, ambiguous_only)

    sizes = {f"{n:,} words": problem(n, options.labels, None, True) for n in options.sizes}
    dilutions = {
        name or "whole": problem(options.diluted_size, "upos", name, False)
        for name in (None, "first-500", "count-2", "count-3")
    }
    return [
        (f"ambiguous words, {options.labels.upper()}", WHOLE, sizes),
        (f"all of {options.diluted_size:,} words, UPOS", DILUTED, dilutions),
    ]


def cell(runs: list[Figures], supervised: bool) -> str:
    if not runs:
        return "-"
    oracle = f"{max(run['accuracy'] for run in runs):.1f}"
    chosen = max(runs, key=lambda run: run["objective"])
    return oracle if supervised else f"{chosen['accuracy']:.1f} / {oracle}"


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    experiments.add_common_options(parser, "dictionary")
    parser.add_argument("--language", default="en")
    parser.add_argument("--labels", choices=["upos", "xpos"], default="xpos", help="first table")
    parser.add_argument("--sizes", nargs="+", type=int, default=[12_000, 24_000, 48_000, 96_000])
    parser.add_argument("--diluted-size", type=int, default=24_000)
    parser.add_argument("--l2", nargs="+", type=float, default=[1, 0.1, 10, 0, 0.3, 3])
    parser.add_argument("--smoothing", nargs="+", type=float, default=[0.1, 1, 0, 10, 0.3, 3])
    options = parser.parse_args(arguments)
    results = Results(options.runs, options.report)
    tables = tables_of(options.folder / f"{options.language}.conllu", options)
    cells = {
        (title, row, column): (settings, problem, [])
        for title, rows, columns in tables
        for row, settings in rows.items()
        for column, problem in columns.items()
    }
    # One value at a time over all cells, so that an unfinished grid still fills the tables.
    for l2, smoothing in zip_longest(options.l2, options.smoothing):
        for settings, problem, runs in cells.values():
            counting = settings.get("method") in ("em", "hmm")
            name, value = ("smoothing", smoothing) if counting else ("l2", l2)
            if value is not None:
                chosen = settings | {name: float(value), "tolerance": TOLERANCE}
                measure = partial(problem.measure, chosen, options.threads)
                runs += filter(None, [results.get(problem.description | chosen, measure)])

    for title, rows, columns in tables:
        lines = [
            [row, *(cell(cells[title, row, column][2], row in SUPERVISED) for column in columns)]
            for row in rows
        ]
        chance = ["random", *(f"{problem.chance():.1f}" for problem in columns.values())]
        print_table([title, *columns], [*lines, chance])


if __name__ == "__main__":
    main()
