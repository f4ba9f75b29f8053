"""The tables and the plot of tag induction."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product
from pathlib import Path

import numpy as np

from benchmarks.papers import published
from benchmarks.papers.induction import (
    BASELINES,
    COSTS,
    FIVE,
    MEASURES,
    SELECTIONS,
    TEXTS,
    WHOLE,
    WITH_COSTS,
    gain,
    name_of,
    published_selection,
    scores,
    weights,
)
from benchmarks.papers.series import Finished, Result, Table

_VOTES = "headline, naive", "headline", "headline by agreement", "four plain restarts"
_COLORS = {"the five, 5K": "#E69F00", "the five, 20K": "#009E73", WHOLE: "#0072B2", "da_cdt": "0.3"}


def systems(finished: Finished) -> Table:
    """M-1 and 1-1 on the whole five, as means over the seeds."""
    rows = {name: (name, name) for name in BASELINES} | {"trans1": ("votes", "plain")}
    for cost, how in product(COSTS, SELECTIONS):
        if (title := f"trans1 + {cost}, by {how}") in published.INDUCTION or how == "agreement":
            rows[title] = f"trans1 + {cost}", how
    rows |= {vote: ("votes", vote) for vote in _VOTES}

    table = [["M-1/1-1", "seeds", *FIVE, "mean", "published mean"]]
    for title, (part, system) in rows.items():
        if rounds := finished[name_of(WHOLE, part)]:
            means = scores(rounds, system).mean(axis=0)
            cells = ("{:.1f}/{:.1f}".format(*pair) for pair in (*means, means.mean(axis=0)))
            table.append([title, str(len(rounds)), *cells, published.INDUCTION.get(title, "")])
    return table


def gains(finished: Finished, measure: str) -> Table:
    """The gain over no cost, with its weight selected as in the paper."""

    def cell(texts: str, part: str) -> str:
        rounds = finished.get(name_of(texts, part))
        selection = published_selection(WITH_COSTS[part][1])
        return str(gain(rounds, selection, "plain", measure)) if rounds else ""

    rows = ([texts, *(cell(texts, part) for part in WITH_COSTS)] for texts in TEXTS)
    return [[f"gain in {measure}", *WITH_COSTS], *rows]


def picks(finished: Finished) -> Table:
    """What each β does to trans1 on the whole five, and how often each way to select takes it."""
    betas = weights("universal")
    table = [["β", *(f"{beta:g}" for beta in betas)]]
    if rounds := finished[name_of(WHOLE, "trans1 + universal")]:
        for measure in MEASURES:
            cells = (str(gain(rounds, str(beta), "plain", measure)) for beta in betas)
            table.append([f"gain in {measure}", *cells])
        for how in SELECTIONS:
            picked = [language["picked"][how] for seed in rounds for language in seed.values()]
            table.append([f"picks by {how}", *(str(picked.count(beta)) for beta in betas)])
    return table


def _with_costs(finished: Finished) -> Iterator[tuple[str, str, str, Sequence[Result]]]:
    for texts, (part, (neighborhood, cost)) in product(TEXTS, WITH_COSTS.items()):
        if rounds := finished.get(name_of(texts, part)):
            yield texts, neighborhood, cost, rounds


def by_weight(finished: Finished) -> Table:
    """Every gain over no cost: at each weight, and under each way to select."""
    numbers = [f"{measure} {end}" for measure in MEASURES for end in ("gain", "low", "high")]
    table = [["text", "neighborhood", "cost", "weight", "seeds", *numbers]]
    for texts, neighborhood, cost, rounds in _with_costs(finished):
        for weight in *map(str, weights(cost)), *SELECTIONS:
            cells = (f"{x:z.1f}" for m in MEASURES for x in gain(rounds, weight, "plain", m))
            table.append([texts, neighborhood, cost, weight, str(len(rounds)), *cells])
    return table


def plot(table: Table, path: Path) -> None:
    """`by_weight`'s gains in accuracy against each cost's weight, with 95% intervals."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 9), layout="constrained")
    rows = list(product(("trans1", "shuffle"), MEASURES))
    panels = figure.subplots(len(rows), len(COSTS), sharex="col")
    for (texts, neighborhood, cost), lines in groupby(table[1:], lambda line: line[:3]):
        numbers = np.array([line[5:] for line in lines if line[3] not in SELECTIONS], float)
        for place, measure in enumerate(MEASURES if texts in _COLORS else ()):
            panel = panels[rows.index((neighborhood, measure)), list(COSTS).index(cost)]
            mean, low, _ = numbers[:, 3 * place : 3 * place + 3].T
            apart = np.array(weights(cost)) * 1.07 ** (list(_COLORS).index(texts) - 1.5)
            style = {"color": _COLORS[texts], "markersize": 3, "linewidth": 1}
            panel.errorbar(apart, mean, mean - low, fmt="o-", label=texts, **style)
    for panel in panels.flat:
        panel.axhline(0, color="0.6", linewidth=0.8)
        panel.set_xscale("log")
    for top, bottom, cost in zip(panels[0], panels[-1], COSTS, strict=True):
        top.set_title(cost)
        bottom.set_xlabel("β" if cost == "universal" else "α")
    for panel, (neighborhood, measure) in zip(panels[:, 0], rows, strict=True):
        panel.set_ylabel(f"{neighborhood}: gain in {measure}")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(path, dpi=100)
