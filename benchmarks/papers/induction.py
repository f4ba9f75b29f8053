"""Gimpel & Bansal's (2014) tag induction without a dictionary.

Of every ten sentences, eight train, one selects and one is scored. Only the scorer sees labels.
All the systems of one seed start from the same weights, so their differences are paired.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from benchmarks.papers.corpora import first_words
from benchmarks.papers.intervals import Estimate, over_seeds
from benchmarks.papers.series import Result, Series, Store
from bluejay import Corpus
from bluejay.data.arrays import Floats, Ints
from bluejay.data.universal_tags import to_twelve
from bluejay.evaluation import metrics
from bluejay.published.grid import ALPHAS, BETAS, voters
from bluejay.published.runs import Functions, Run, runs_of
from bluejay.published.settings import Selection, TrainSettings
from bluejay.published.tagging.task import TaggingTask
from bluejay.published.tagging.trainer import TaggerLearner
from bluejay.published.tagging.voting import agreement, align, majority


class Texts(NamedTuple):
    treebanks: tuple[str, ...]
    words: int = 10**9
    """The most that train."""
    more: tuple[str, ...] = ()
    """Further text for the language model of `match-lm`."""


FIVE = "da", "nl", "pt", "sl", "sv"
WHOLE = "the five"
TEXTS = {
    "the five, 5K": Texts(FIVE, 5000),
    "the five, 20K": Texts(FIVE, 20_000),
    WHOLE: Texts(FIVE),
    "da_cdt": Texts(("da_cdt",)),
    "floresta": Texts(("floresta",)),
    "pt, 20K, large LM": Texts(("pt",), 20_000, ("mac_morpho",)),
    "pt, large LM": Texts(("pt",), more=("mac_morpho",)),
}
SEEDS = tuple(range(101, 111))
"""None of them was used to choose a setting."""
MEASURES = {"M-1": metrics.many_to_one, "1-1": metrics.greedy_one_to_one}
NEIGHBORHOODS = ("trans1", "shuffle")
COSTS: dict[str, dict[str, Any]] = {
    "match": {"input_cost": "match", "alpha": ALPHAS},
    "match-lm": {"input_cost": "match-lm", "alpha": ALPHAS},
    "universal": {"output_cost": "universal", "beta": BETAS},
}
WITH_COSTS = {f"{n} + {cost}": (n, cost) for n, cost in product(NEIGHBORHOODS, COSTS)}
SELECTIONS: tuple[Selection, ...] = ("objective", "likelihood", "agreement")
BASELINES: dict[str, dict[str, Any]] = {
    "EM": {"method": "em"},
    "stepwise EM": {"method": "stepwise-em"},
    "Brown": {"method": "brown"},
    "exchange": {"method": "exchange"},
    "PR": {"method": "pr-log-linear"},
    "shuffle": {"neighborhood": ("shuffle",)},
}

Scores: TypeAlias = dict[str, Any]
"""By system: its M-1 and 1-1."""


@dataclass(frozen=True)
class Split:
    learner: TaggerLearner
    test: Corpus

    def measure(self, run: Run) -> Result:
        tagger, texts = (
            self.learner(run),
            {"training": self.learner.task.text, "test": self.test.text},
        )
        tags = {name: _packed(tagger.predict(text).tags) for name, text in texts.items()}
        return {**tagger.training.held_out, **tags}


@lru_cache(maxsize=16)
def split_of(corpus: Corpus, words: int, lm_text: Corpus | None) -> Split:
    """Kept, since its task holds the clusterings that all runs share."""
    place = np.arange(len(corpus)) % 10
    training, held_out, test = (
        first_words(corpus.take(np.flatnonzero(part)), most)
        for part, most in ((place < 8, words), (place == 8, words // 4), (place == 9, words))
    )
    task = TaggingTask(training.text, lm_text=lm_text.text if lm_text else None)
    return Split(TaggerLearner(task, held_out.text), test)


@dataclass(frozen=True)
class Trial:
    """The runs of one seed on one text. Those that several experiments need are trained once."""

    store: Store
    corpora: tuple[str, ...]
    """The treebank, and any further text for `match-lm`."""
    words: int
    seed: int

    def split(self) -> Split:
        treebank, *more = (self.store.corpora[name] for name in self.corpora)
        return split_of(treebank, self.words, more[0] if more else None)

    def runs(self, **settings: Any) -> list[Run]:
        return runs_of(TrainSettings(**settings), Functions(), False, self.seed)

    def outcome(self, run: Run) -> Result:
        run = run.simplified()
        used = self.corpora if run.input_cost == "match-lm" else self.corpora[:1]
        return self.store.get(used, [self.words, asdict(run)], lambda: self.split().measure(run))

    def tags(self, runs: Sequence[Run], text: str) -> list[Ints]:
        return [_unpacked(self.outcome(run)[text]) for run in runs]

    def ranked(self, runs: Sequence[Run], selection: Selection) -> list[Run]:
        if selection == "agreement":
            scores = agreement(self.tags(runs, "training"))
        else:
            scores = [self.outcome(run)[selection] for run in runs]
        return [runs[position] for position in np.argsort(np.negative(scores), kind="stable")]

    def score(self, runs: Sequence[Run], aligned: bool = False) -> list[float]:
        """Of the runs' vote, or of one run."""
        votes = self.tags(runs, "test")
        if aligned:
            backbone, renamings = align(self.tags(runs, "training"))
            renamings[backbone] = np.arange(Run.classes)
            padded = (np.pad(r, (0, Run.classes), constant_values=-1) for r in renamings)
            votes = [renaming[tags] for renaming, tags in zip(padded, votes, strict=True)]
            votes.insert(0, votes.pop(backbone))
        gold = self.split().test.upos.map(to_twelve).codes
        return [measure(gold, majority(votes).tags) for measure in MEASURES.values()]


def baseline(name: str, trial: Trial) -> Scores:
    return {"plain": trial.score(trial.runs()), name: trial.score(trial.runs(**BASELINES[name]))}


def costs(neighborhood: str, cost: str, trial: Trial) -> Scores:
    """No cost, each of its weights, and the weight that each way to select picks."""
    runs = trial.runs(neighborhood=(neighborhood,), **COSTS[cost])
    best = {selection: trial.ranked(runs, selection)[0] for selection in SELECTIONS}
    return {
        "plain": trial.score(trial.runs(neighborhood=(neighborhood,))),
        **{str(run.alpha or run.beta): trial.score([run]) for run in runs},
        **{selection: trial.score([run]) for selection, run in best.items()},
        "picked": {selection: run.alpha or run.beta for selection, run in best.items()},
    }


def votes(trial: Trial) -> Scores:
    """The headline system, and the vote of as many plain runs from the voters' starts."""
    grid, restarts = trial.runs(**COSTS["match-lm"], **COSTS["universal"]), trial.runs(restarts=4)
    published, agreeing = (voters(grid, trial.ranked, how) for how in (None, "agreement"))
    return {
        "plain": np.mean([trial.score([run]) for run in restarts], axis=0).tolist(),
        "headline, naive": trial.score(published),
        "headline": trial.score(published, aligned=True),
        "headline by agreement": trial.score(agreeing, aligned=True),
        "four plain restarts": trial.score(restarts, aligned=True),
    }


PARTS: dict[str, Callable[[Trial], Scores]] = {
    **{name: partial(baseline, name) for name in BASELINES},
    **{part: partial(costs, *names) for part, names in WITH_COSTS.items()},
    "votes": votes,
}


_TRANS1 = [part for part in WITH_COSTS if part.startswith("trans1")]
DESIGN = {
    "the five, 5K": [*WITH_COSTS],
    "the five, 20K": [*WITH_COSTS],
    WHOLE: [*_TRANS1, "shuffle + match", "shuffle + match-lm", "votes", *BASELINES],
    "da_cdt": _TRANS1,
    "floresta": ["trans1 + universal"],
    "pt, 20K, large LM": ["trans1 + match-lm", "shuffle + match-lm"],
    "pt, large LM": ["trans1 + match-lm"],
}
"""The parts that are run on each text."""
FEWER_SEEDS = {"stepwise EM": 3, "PR": 3, "shuffle": 3}
"""The slowest baselines."""


def design() -> Iterator[Series]:
    for name, texts in TEXTS.items():
        for part in DESIGN[name]:
            seeds, measure = SEEDS[: FEWER_SEEDS.get(part)], partial(_round, texts, PARTS[part])
            yield Series(name_of(name, part), texts.treebanks + texts.more, seeds, measure)


def name_of(texts: str, part: str) -> str:
    return f"induction / {texts} / {part}"


def _round(texts: Texts, part: Callable[[Trial], Scores], store: Store, seed: int) -> Result:
    treebanks, words, more = texts
    return {name: part(Trial(store, (name, *more), words, seed)) for name in treebanks}


def scores(rounds: Sequence[Result], system: str) -> Floats:
    """By seed, language and measure."""
    return np.array([[language[system] for language in seed.values()] for seed in rounds])


def gain(rounds: Sequence[Result], first: str, second: str, measure: str) -> Estimate:
    gains = scores(rounds, first) - scores(rounds, second)
    return over_seeds(gains[..., list(MEASURES).index(measure)])


def weights(cost: str) -> Sequence[float]:
    return BETAS if cost == "universal" else ALPHAS


def published_selection(cost: str) -> Selection:
    return "objective" if cost == "universal" else "likelihood"


def _packed(tags: Ints) -> str:
    return b64encode(zlib.compress(tags.astype(np.uint8).tobytes(), 1)).decode()


def _unpacked(tags: str) -> Ints:
    return np.frombuffer(zlib.decompress(b64decode(tags)), np.uint8).astype(int)
