"""Smith & Eisner's (2005) tagging with a dictionary, whole and diluted.

A model learns from the first words of a treebank, and is scored on them. The dictionary comes from
all of the treebank, and its last 5,000 words are held out, without their labels.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from benchmarks.papers import published
from benchmarks.papers.corpora import first_words, tag_map
from benchmarks.papers.intervals import Estimate, over_sentences
from benchmarks.papers.series import Finished, Result, Series, Store, Table
from bluejay import Corpus, Lexicon
from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import Column
from bluejay.published.methods import METHODS
from bluejay.published.runs import Functions, Run, runs_of
from bluejay.published.settings import Dilution, TrainSettings
from bluejay.published.tagging.task import TaggingTask
from bluejay.published.tagging.trainer import TaggerLearner

CORPUS, HELD_OUT_WORDS = "wsj", 5000
TOLERANCE = 1e-5
GRID = ((1.0, 0.1), (0.1, 1.0), (10.0, 0.0), (0.0, 10.0), (0.3, 0.3), (3.0, 3.0))
"""C for the log-linear models, and λ for the HMMs."""

# The paper's 17 tags. Any other is N.
COARSE = tag_map({
    "ADJ": "CD JJ JJR JJS PRP$ $ #", "ADV": "RB RBR RBS", "CONJ": "CC", "DET": "DT PDT",
    "ENDPUNC": ".", "INPUNC": ", : LS SYM UH", "LPUNC": "`` -LRB-", "RPUNC": "'' -RRB-",
    "POS": "POS", "PREP": "IN", "PRT": "RP", "TO": "TO", "V": "MD VB VBD VBP VBZ", "VBG": "VBG",
    "VBN": "VBN", "W": "WDT WP WP$ WRB",
})  # fmt: skip

WHOLE: dict[str, dict[str, Any]] = {
    "supervised CRF": {"method": "crf"},
    "supervised HMM": {"method": "hmm"},
    "length": {"neighborhood": ("length",)},
    "length, as an HMM": {"neighborhood": ("length",), "normalized": True},
    "del-or-trans1": {"neighborhood": ("del-or-trans1",)},
    "trans1": {"neighborhood": ("trans1",)},
    "EM": {"method": "em"},
    "del1": {"neighborhood": ("del1",)},
    "del1-subsequence": {"neighborhood": ("del1-subsequence",)},
}
DILUTED: dict[str, dict[str, Any]] = {"EM": {"method": "em"}} | {
    name + " + spelling" * spelling: {"neighborhood": (name,), "spelling": spelling}
    for name in ("del-or-trans1", "trans1", "length")
    for spelling in (False, True)
}


@dataclass(frozen=True)
class Condition:
    """A column of a table. With Penn tags only ambiguous words count, and with coarse ones all."""

    words: int
    coarse: bool = False
    dilution: Dilution | None = None

    @property
    def heading(self) -> str:
        return (self.dilution or "whole") if self.coarse else f"{self.words // 1000}K"

    @property
    def name(self) -> str:
        return f"dictionary / {'17' if self.coarse else 'Penn'} tags / {self.heading}"

    @property
    def systems(self) -> dict[str, dict[str, Any]]:
        return DILUTED if self.coarse else WHOLE


# The sample has 94,000 words in all.
SIZES = [Condition(words) for words in (12_000, 24_000, 48_000, 88_000)]
DILUTIONS = [Condition(24_000, True, d) for d in (None, "first-500", "count-2", "count-3")]


def design() -> Iterator[Series]:
    for condition in *SIZES, *DILUTIONS:
        yield Series(condition.name, [CORPUS], GRID, partial(_round, condition))


@dataclass(frozen=True)
class Problem:
    condition: Condition
    treebank: Corpus

    @cached_property
    def tags(self) -> Column:
        xpos = self.treebank.xpos
        return xpos.map(lambda tag: COARSE.get(tag, "N")) if self.condition.coarse else xpos

    @cached_property
    def task(self) -> TaggingTask:
        """Without the labels."""
        entries = defaultdict(set)
        for word, tag in zip(self.treebank.form, self.tags, strict=True):
            entries[word].add(tag)
        listed = Lexicon({w: tuple(sorted(tags)) for w, tags in entries.items()}, casing="exact")
        text = first_words(self.treebank, self.condition.words).text
        return TaggingTask(text, listed, self.condition.dilution)

    @cached_property
    def choices(self) -> Ints:
        """How many tags each word of the text may take."""
        mask = self.task.mask(self.task.text.vocabulary, self.task.dictionary.tags)
        return (mask == 0).sum(axis=1)[self.task.text.words]

    def by_sentence(self, hits: Bools) -> list[int]:
        scored = hits & ((self.choices > 1) | self.condition.coarse)
        return np.add.reduceat(scored.astype(int), self.task.text.offsets[:-1]).tolist()

    def chance(self) -> float:
        """The expected accuracy of a random choice among the permitted tags."""
        return 100 * (1 / self.choices[(self.choices > 1) | self.condition.coarse]).mean()

    def measure(self, run: Run) -> Result:
        task, offsets = self.task, self.treebank.offsets
        gold = self.tags.take(slice(len(task.text.words)))
        last = np.arange(offsets.searchsorted(offsets[-1] - HELD_OUT_WORDS), len(self.treebank))
        if METHODS["tag", run.method].supervised:
            task = replace(task, gold=gold)
        tagger = TaggerLearner(task, self.treebank.take(last).text)(run)
        hits = gold.index_in(tagger.tags) == tagger.predict(task.text).tags
        return {"hits": self.by_sentence(hits), **tagger.training.held_out}


def _round(condition: Condition, store: Store, point: tuple[float, float]) -> Result:
    problem = Problem(condition, store.corpora[CORPUS])

    def outcome(settings: dict[str, Any]) -> Result:
        counting = "smoothing" in METHODS["tag", settings.get("method", "ce")].settings
        penalty = {"smoothing": point[1:]} if counting else {"l2": point[:1]}
        chosen = TrainSettings(**settings, **penalty, tolerance=TOLERANCE)
        (run,) = runs_of(chosen, Functions(), True, 0)
        key = [asdict(condition), asdict(run)]
        return store.get([CORPUS], key, partial(problem.measure, run))

    return {
        "runs": {name: outcome(settings) for name, settings in condition.systems.items()},
        "words": problem.by_sentence(problem.choices > 0),
        "chance": problem.chance(),
    }


def selected(rounds: Sequence[Result], system: str, oracle: bool = False) -> list[int]:
    """The hits of the run with the best held-out objective, or of the most accurate one."""
    runs = [result["runs"][system] for result in rounds]
    return max(runs, key=lambda run: sum(run["hits"]) if oracle else run["objective"])["hits"]


def gain(finished: Finished, condition: Condition, first: str, second: str) -> Estimate | None:
    """The accuracy of one system less that of another, both selected without labels."""
    if not (rounds := finished[condition.name]):
        return None
    gains = np.subtract(selected(rounds, first), selected(rounds, second))
    return over_sentences([(gains, np.array(rounds[0]["words"]))])


def tables(finished: Finished) -> list[Table]:
    return [
        _table(finished, "ambiguous words, Penn tags", SIZES, published.PENN_TAGS),
        _table(finished, "all words, 17 tags", DILUTIONS, published.COARSE_TAGS),
    ]


def _table(
    finished: Finished, title: str, conditions: Sequence[Condition], theirs: dict[str, str]
) -> Table:
    """A cell has the run selected without labels, the most accurate run, and the paper's cell."""

    def ours(rounds: Sequence[Result], system: str) -> str:
        if system == "chance":
            return f"{rounds[0]['chance']:.1f}"
        oracles = [True] if system.startswith("supervised") else [False, True]
        hits = (sum(selected(rounds, system, oracle)) for oracle in oracles)
        return "/".join(f"{100 * right / sum(rounds[0]['words']):.1f}" for right in hits)

    def cell(system: str, column: int) -> str:
        if not (rounds := finished[conditions[column].name]):
            return ""
        beside = f" ({theirs[system].split()[column]})" if system in theirs else ""
        return ours(rounds, system) + beside

    systems, columns = [*conditions[0].systems, "chance"], range(len(conditions))
    rows = ([system, *(cell(system, column) for column in columns)] for system in systems)
    return [[title, *(condition.heading for condition in conditions)], *rows]
