"""What `train` can be told. Each field of `TrainSettings` is also a flag of the command."""

import math
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from bluejay.data.universal_tags import MOST_TAGS, LabelColumn
from bluejay.errors import Option, UsageError, check_choice
from bluejay.published.methods import METHODS

Task: TypeAlias = Literal["tag", "parse", "segment"]
if TYPE_CHECKING:
    MethodName: TypeAlias = str
else:
    MethodName = Literal[tuple(name for _, name in METHODS)]
NeighborhoodName: TypeAlias = Literal[
    "trans1", "del1", "del-or-trans1", "del1-subsequence", "dynasearch",
    "length", "shuffle", "corpus", "partition",
]  # fmt: skip
InputCostName: TypeAlias = Literal["match", "match-lm"]
OutputCostName: TypeAlias = Literal["universal", "size"]
Initializer: TypeAlias = Literal["random", "zero", "harmonic", "local"]
Decoding: TypeAlias = Literal["posterior", "viterbi"]
Dilution: TypeAlias = Literal["first-500", "count-2", "count-3"]
Selection: TypeAlias = Literal["objective", "likelihood", "agreement", "oracle"]
Voting: TypeAlias = Literal["naive", "aligned"]

GRID_FIELDS = ("neighborhood", "alpha", "beta", "l2", "smoothing", "initializer", "distance")


@dataclass(frozen=True, kw_only=True)
class TrainSettings:
    """How to train. A setting with several values makes a grid. The defaults are the papers'.

    Parameters
    ----------
    task
        Learn a tagger, a dependency parser over the corpus's tags, or to cut words into morphs.
    method
        From `hmm` on, the methods are supervised: they read the corpus's tags.
    classes
        The number of tags to induce. 12 by default.
    order
        2 for tag bigrams and 3 for trigrams. By default 2, or 3 with a dictionary.
    neighborhood
        The damaged sentences that CE contrasts each real one with. `trans1` by default.
    input_cost
        How bad a damage is.
    alpha
        The weight of the input cost. 0.01 by default.
    output_cost
        How implausible a tag sequence is, or with `size` a way to cut a word.
    beta
        The weight of the output cost. 1e-5 by default, or 0.03 for `size`.
    lexicon_weight
        What a letter of the lexicon of morphs costs. 0.5 by default. More gives more cuts.
    corpus_weight
        What a word's morphs over its letters cost. 30 by default. More gives fewer cuts.
    l2
        C in the penalty (C/2)‖θ‖², which is 1 over the prior's variance.
    smoothing
        What EM and `hmm` add to every count.
    sparsity
        The weight of the penalty of posterior regularization. 32 by default.
    normalized
        Train CE with locally normalized weights, as an HMM has.
    spelling
        Use suffix, capital, hyphen and digit features. On by default, unless with a dictionary.
    clusters
        Use Brown cluster features. On by default for CE without a dictionary.
    dilution
        Keep only the dictionary's words that occur in the first 500 sentences, twice or thrice.
    initializer
        The start. `harmonic` and `local` are for parsers.
    distance
        A bias in training a parser, for each word of an arc's length. Below 0 it favors short arcs.
    anneal
        Move the distance bias to this value, in steps of 0.1, training at each. Oracle selection
        also picks the step to stop at.
    max_length
        Train a parser on the sentences with at most so many words besides punctuation. 10 by
        default.
    decoding
        Each word's likeliest tag or head (minimum risk), or the likeliest whole.
    iterations
        The most iterations, or passes over the corpus.
    tolerance
        Stop when an iteration changes the objective by less than this share of it.
    restarts
        Train each point of the grid from so many random starts.
    select
        How to choose among runs. Only `oracle` reads labels. `agreement` takes the tagger that
        agrees most with the others, and needs no held-out text. It is the default with several
        values of `--beta`; otherwise that is `objective`, or `oracle` if supervised.
    vote
        Let all runs vote. With `--select`, the best run of each restart votes.
    headline
        Gimpel & Bansal's best system: grids over both costs, selection and an aligned vote.
        It does better with `--select agreement`.
    labels
        The column of tags that parsers, supervised methods and oracle selection read.
    """

    task: Task = "tag"
    method: MethodName = "ce"
    classes: int | None = None
    order: Literal[2, 3] | None = None
    neighborhood: tuple[NeighborhoodName, ...] | None = None
    input_cost: InputCostName | None = None
    alpha: tuple[float, ...] | None = None
    output_cost: OutputCostName | None = None
    beta: tuple[float, ...] | None = None
    lexicon_weight: float | None = None
    corpus_weight: float | None = None
    l2: tuple[float, ...] | None = None
    smoothing: tuple[float, ...] | None = None
    sparsity: float | None = None
    normalized: bool | None = None
    spelling: bool | None = None
    clusters: bool | None = None
    dilution: Dilution | None = None
    initializer: tuple[Initializer, ...] | None = None
    distance: tuple[float, ...] | None = None
    anneal: float | None = None
    max_length: int | None = None
    decoding: Decoding | None = None
    iterations: int | None = None
    tolerance: float | None = None
    restarts: int = 1
    select: Selection | None = None
    vote: Voting | None = None
    headline: bool = False
    labels: LabelColumn = "upos"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            for value in self._values(name):
                check_choice(name.replace("_", " "), value, choices)
        for name, (lowest, highest) in _RANGES.items():
            for value in self._values(name):
                if not isinstance(value, int | float) or not lowest <= value <= highest:
                    limit = f"from {lowest} to {highest}" if highest < 1e9 else f"from {lowest} up"
                    raise UsageError("%s must be a number %s, not %r", Option(name), limit, value)
                if name in _WHOLE and not isinstance(value, int):
                    raise UsageError("%s must be a whole number, not %r", Option(name), value)

    def _values(self, name: str) -> tuple[str, ...]:
        value = getattr(self, name)
        return () if value is None else value if name in GRID_FIELDS else (value,)

    @property
    def several_runs(self) -> bool:
        grid = any(self._values(name)[1:] for name in GRID_FIELDS)
        return grid or self.restarts > 1 or self.headline

    @property
    def chosen(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}


_CHOICES = {
    "task": Task, "method": MethodName, "neighborhood": NeighborhoodName,
    "input_cost": InputCostName, "output_cost": OutputCostName, "dilution": Dilution,
    "initializer": Initializer, "decoding": Decoding, "select": Selection, "vote": Voting,
    "labels": LabelColumn,
}  # fmt: skip
_WHOLE = ("classes", "order", "iterations", "restarts", "max_length")
_FINITE = math.nextafter(math.inf, 0)
_RANGES = {
    "classes": (1, MOST_TAGS), "order": (2, 3), "distance": (-10, 10), "anneal": (-10, 10),
    "lexicon_weight": (0, 3), "corpus_weight": (0, 100),
    **dict.fromkeys(("alpha", "beta", "l2", "smoothing", "sparsity"), (0, _FINITE)),
    **dict.fromkeys(("iterations", "tolerance"), (0, _FINITE)),
    **dict.fromkeys(("restarts", "max_length"), (1, _FINITE)),
}  # fmt: skip
