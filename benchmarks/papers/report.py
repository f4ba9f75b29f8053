"""The tables and the plot, from whatever has finished."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.papers import claims, dictionary, induction, parsing
from benchmarks.papers.series import Finished, Series


def markdown(design: Sequence[Series], finished: Finished) -> str:
    tables = [claims.table(finished)]
    tables += [induction.table(finished, group) for group in induction.GROUPS]
    tables += [induction.gains_table(finished, measure) for measure in induction.MEASURES]
    tables.append(induction.picks_table(finished))
    for corpus, columns in product(dictionary.CORPORA, (dictionary.sizes, dictionary.dilutions)):
        tables.append(dictionary.table(finished, columns(corpus)))
    for group, measure in product(parsing.GROUPS, ("directed", "undirected")):
        tables.append(parsing.table(finished, group, measure))
    progress = [[s.name, str(len(finished[s.name])), str(len(s.rounds))] for s in design]
    tables.append([["series", "rounds finished", "of"], *progress])
    return "\n\n".join(_markdown(*table) for table in tables if table[1:])


def _markdown(headings: Sequence[str], *rows: Sequence[str]) -> str:
    lines = headings, ["---"] * len(headings), *rows
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def plot(finished: Finished, path: Path) -> None:
    """The change in accuracy against each cost's weight, on the five, with 95% intervals."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 5.6), layout="constrained")
    panels = figure.subplots(len(induction.MEASURES), len(induction.COSTS), sharex="col")
    colors = dict(zip(induction.SIZES, ("#E69F00", "#009E73", "#0072B2"), strict=True))
    for (row, measure), (column, cost) in product(
        enumerate(induction.MEASURES), enumerate(induction.COSTS)
    ):
        panel, weights = panels[row, column], np.array(induction.weights(cost))
        panel.axhline(0, color="0.6", linewidth=0.8)
        for line, (name, size) in enumerate(product(induction.NEIGHBORHOODS, induction.SIZES)):
            if rounds := finished[induction.name_of(induction.FIVE, size, f"{name} + {cost}")]:
                gains = [induction.gain(rounds, str(w), "plain", measure) for w in weights.tolist()]
                mean, low, _ = np.array(gains).T
                panel.errorbar(
                    weights * 1.05 ** (line - 2),  # apart, so that the bars can be told apart
                    mean,
                    mean - low,
                    fmt="o-" if name == "trans1" else "s--",
                    color=colors[size],
                    markersize=3,
                    linewidth=1,
                    label=f"{name}, {size}, {len(rounds)} seed{'s' * (len(rounds) > 1)}",
                )
        panel.set_xscale("log")
        if row:
            panel.set_xlabel("β" if cost == "universal" else "α")
        else:
            panel.set_title(cost)
            if panel.containers:
                panel.legend(fontsize=7, frameon=False)
        if not column:
            panel.set_ylabel(f"{measure}, less that with no cost")
    figure.savefig(path, dpi=110)
