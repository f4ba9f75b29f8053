"""Test the claims of Smith & Eisner (2005, 2006) and Gimpel & Bansal (2014).

The experiments take turns, a seed or a grid point at a time, so the report is balanced wherever
they stop. The same command resumes them. Copies of it with different --only may share --runs.
"""

import math
import re
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from benchmarks.papers import dictionary, induction, parsing, report
from benchmarks.papers.corpora import Corpora
from benchmarks.papers.series import OutOfTimeError, Store, in_turn
from bluejay.threads import using_threads


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument("data", type=Path, help="has benchmark/CODE.conllu, papers/da_cdt.conllu")
    parser.add_argument("--nltk", type=Path, help="has the zip files of nltk_data's corpora")
    runs = Path(__file__).parents[1] / "runs" / "papers"
    parser.add_argument("--runs", type=Path, default=runs, help="where finished work is kept")
    parser.add_argument("--only", default="", help="run the series whose names match this pattern")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no run after this")
    parser.add_argument("--docs", type=Path, help="rewrite the tables and plot in this folder")
    parser.add_argument("--threads", type=int, help="one for each core by default")
    options = parser.parse_args(arguments)

    corpora = Corpora(options.data, options.nltk)
    store = Store(options.runs, corpora, time.monotonic() + 60 * options.minutes)
    design = [*parsing.design(), *dictionary.design(), *induction.design()]
    missing = {name for series in design for name in series.corpora if not corpora.path(name)}
    if missing:
        print("Skipping what needs", ", ".join(sorted(missing)), file=sys.stderr)
    chosen = [s for s in design if re.search(options.only, s.name) and not missing & {*s.corpora}]
    with using_threads(options.threads), suppress(OutOfTimeError):
        for series, point in in_turn(chosen):
            series.run(store, point)

    finished = {series.name: series.finished(store) for series in design}
    unfinished = [
        [series.name, f"{len(finished[series.name])} of {len(series.rounds)}"]
        for series in design
        if len(finished[series.name]) < len(series.rounds)
    ]
    tables = [*report.tables(finished), [["unfinished", "rounds"], *unfinished]]
    print("\n\n".join(report.markdown(table) for table in tables if table[1:]))
    if options.docs:
        report.update(options.docs, finished)


if __name__ == "__main__":
    main()
