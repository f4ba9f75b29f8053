"""Smith & Eisner's (2005, 2006) parsers, on sentences of at most ten words besides punctuation.

Of every five sentences, four train and are scored, and one selects. Training sees no head.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from benchmarks.papers import published
from benchmarks.papers.series import Finished, Result, Series, Store, Table
from bluejay import Corpus
from bluejay.data.arrays import Bools, Ints
from bluejay.evaluation import metrics
from bluejay.published.parsing.dmv_parser import decode
from bluejay.published.parsing.trainer import ParserLearner
from bluejay.published.parsing.words import UNKNOWN, Words
from bluejay.published.runs import Functions, Run, runs_of
from bluejay.published.settings import TrainSettings

LIKE_THE_PAPERS = "function heads"
GROUPS = {
    LIKE_THE_PAPERS: ("wsj", "floresta", "da_cdt"),
    "UD heads": ("de", "en", "bg", "zh", "tr", "pt"),
}
SHARED = {"task": "parse", "initializer": ("zero", "harmonic", "local"), "tolerance": 1e-5}
SMOOTHINGS = (1.0, 0.0, 10.0, 0.1, 0.3, 3.0)
"""λ for EM, and C for CE."""
DISTANCES = (-0.6, -0.2, -1.0, 0.2, -0.4, -0.8, 0.0, -0.5, -0.1, -0.9, 0.1, -0.3, -0.7)
NEIGHBORHOODS = ("del-or-trans1", "del1", "trans1", "length", "dynasearch")
FIXED, ANNEALED = "EM, fixed δ", "EM, annealed δ"


def _biased(distances: Sequence[float], **more: float) -> list[dict[str, Any]]:
    return [
        {"method": "em", "smoothing": (smoothing,), "distance": (distance,), **more}
        for smoothing, distance in product(SMOOTHINGS, distances)
    ]


GRIDS: dict[str, list[dict[str, Any]]] = {
    "EM": [{"method": "em", "smoothing": (value,)} for value in SMOOTHINGS],
    FIXED: _biased(DISTANCES),
    ANNEALED: _biased((-1.0, -0.4, -0.2), anneal=3.0),
    **{n: [{"neighborhood": (n,), "l2": (c,)} for c in SMOOTHINGS] for n in NEIGHBORHOODS},
}
SYSTEMS = {LIKE_THE_PAPERS: [*GRIDS], "UD heads": ["EM", "del-or-trans1"]}


def design() -> Iterator[Series]:
    for group, corpora in GROUPS.items():
        for system in SYSTEMS[group]:
            yield Series(name_of(group, system), corpora, GRIDS[system], partial(_round, corpora))


def name_of(group: str, system: str) -> str:
    return f"parsing / {group} / {system}"


@dataclass(frozen=True)
class Problem:
    learner: ParserLearner
    gold: Words

    def measure(self, run: Run) -> Result:
        parser = self.learner(run)
        heads = decode(parser, replace(self.gold, heads=np.full(len(self.gold), UNKNOWN)))
        directed = metrics.directed_hits(self.gold.heads, heads)
        undirected = metrics.undirected_hits(self.gold.heads, heads, self.gold.text.offsets)
        return {
            **parser.training.held_out,
            "settings": parser.training.settings,
            "directed": self._by_sentence(directed),
            "undirected": self._by_sentence(undirected),
        }

    def baselines(self) -> Result:
        offsets, every = self.gold.text.offsets, np.ones(len(self.gold), bool)
        rules = {"attach left": metrics.attach_left, "attach right": metrics.attach_right}
        return {n: metrics.accuracy(self.gold.heads, f(offsets, every)) for n, f in rules.items()}

    def _by_sentence(self, hits: Bools) -> list[int]:
        return np.add.reduceat(hits.astype(int), self.gold.text.offsets[:-1]).tolist()


@cache
def problem_of(corpus: Corpus) -> Problem:
    """Over the treebank's own tags. A sentence needs one root, and no punctuation as a head."""
    words, labels = (
        Words.of(corpus, corpus.heads),
        "xpos" if corpus.xpos.annotated.all() else "upos",
    )
    lengths, roots = (
        words.text.lengths,
        np.add.reduceat(1 * (corpus.heads == 0), corpus.offsets[:-1]),
    )
    usable = np.flatnonzero(
        (lengths <= 10) & (lengths == Words.of(corpus).text.lengths) & (roots == 1)
    )
    gold, held_out = words.take(np.delete(usable, np.s_[4::5])), words.take(usable[4::5])
    return Problem(ParserLearner(gold.tags_in(labels), held_out=held_out, labels=labels), gold)


def _round(corpora: Sequence[str], store: Store, point: dict[str, Any]) -> Result:
    def treebank(name: str) -> Result:
        problem = problem_of(store.corpora[name])
        runs = runs_of(TrainSettings(**SHARED, **point), Functions(), False, 0)
        return {
            "runs": [
                store.get([name], ["parse", asdict(r)], partial(problem.measure, r)) for r in runs
            ],
            "words": problem.gold.text.lengths.tolist(),
            **problem.baselines(),
        }

    return {name: treebank(name) for name in corpora}


def selected(rounds: Sequence[Result], corpus: str, selection: str) -> Result:
    """The run that is best on the held-out sentences, by "objective" or by "oracle"."""
    runs = [run for result in rounds for run in result[corpus]["runs"]]
    return max(runs, key=lambda run: run[selection])


def gains(both: Sequence[Sequence[Result]], selection: str) -> list[tuple[Ints, Ints]]:
    """By treebank and sentence: one system's right heads less another's, and the words."""
    corpora = []
    for name, treebank in both[0][0].items():
        first, second = (selected(rounds, name, selection)["directed"] for rounds in both)
        corpora.append((np.subtract(first, second), np.array(treebank["words"])))
    return corpora


def table(finished: Finished, group: str, measure: str) -> Table:
    """Each cell has the run selected without labels, then with the held-out ones."""
    corpora = GROUPS[group]
    done = {s: rounds for s in SYSTEMS[group] if (rounds := finished[name_of(group, s)])}
    scores: dict[str, Any] = {}  # by treebank and selection
    if "EM" in done and measure == "directed":
        for rule in "attach left", "attach right":
            scores[rule] = np.array([[done["EM"][0][name][rule]] for name in corpora])
    for system, rounds in done.items():
        # Annealing always stops by the labels.
        selections = ["oracle"] if system == ANNEALED else ["objective", "oracle"]
        hits = [[sum(selected(rounds, n, s)[measure]) for s in selections] for n in corpora]
        scores[system] = 100 * np.array(hits) / [[sum(rounds[0][n]["words"])] for n in corpora]

    def row(system: str) -> list[str]:
        cells = (*scores[system], scores[system].mean(axis=0))
        ours = ("–/" * (system == ANNEALED) + "/".join(f"{x:.1f}" for x in cell) for cell in cells)
        return [system, *ours, published.PARSING[measure].get(system, "")]

    return [[f"{measure}, {group}", *corpora, "mean", "published mean"], *map(row, scores)]
