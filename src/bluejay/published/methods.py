"""The table of methods. A new one takes a line here, and one in its task's `TRAINERS`.

`bluejay --help` reads this table, so it imports no trainer.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Method:
    settings: Set[str]
    """The settings that apply to it, besides those that apply to every method."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Where its defaults differ from those of `Run`."""
    supervised: bool = False
    conditional: bool = False
    """It models tags given words, so it cannot be selected by how well it models text."""
    spreads: bool = False
    """It reads a corpus only through a `TrainingCorpus`, so workers can share one run."""

    @property
    def contrastive(self) -> bool:
        return "neighborhood" in self.settings


ITERATIVE = {"iterations", "tolerance", "decoding"}
CHAIN = ITERATIVE | {"order", "vote", "dictionary", "dilution"}
INDUCED = CHAIN | {"classes", "initializer"}
FEATURES = {"spelling", "clusters", "features"}
CONTRAST = {"neighborhood", "partition", "input_cost", "alpha", "output_cost", "beta", "l2"}
TREES = ITERATIVE | {"initializer", "distance", "anneal", "max_length"}

RANDOM = {"initializer": "random"}
HARMONIC = {"initializer": "harmonic", "decoding": "viterbi"}


CLUSTERING = Method({"classes", "vote"}, {"smoothing": 0.1}, spreads=True)
BATCH = Method(
    CHAIN | FEATURES | {"l2"},
    {"spelling": True, "l2": 0.1},
    supervised=True,
    conditional=True,
    spreads=True,
)
ONLINE = Method(
    CHAIN | FEATURES,
    {"spelling": True, "iterations": 10, "decoding": "viterbi"},
    supervised=True,
    conditional=True,
)

METHODS = {
    ("tag", "ce"): Method(
        INDUCED | CONTRAST | FEATURES | {"normalized", "headline"},
        RANDOM | {"spelling": True, "clusters": True, "l2": 1e-4},
        spreads=True,
    ),
    ("tag", "em"): Method(INDUCED | {"smoothing"}, RANDOM | {"iterations": 500}, spreads=True),
    ("tag", "stepwise-em"): Method(INDUCED, RANDOM),
    ("tag", "pr"): Method(INDUCED | {"smoothing", "sparsity"}, RANDOM | {"iterations": 200}),
    ("tag", "pr-log-linear"): Method(
        INDUCED | FEATURES | {"l2", "sparsity"},
        RANDOM | {"iterations": 200, "spelling": True, "l2": 0.1},
    ),
    ("tag", "brown"): CLUSTERING,
    ("tag", "exchange"): CLUSTERING,
    ("tag", "hmm"): Method(
        CHAIN | {"smoothing"}, {"smoothing": 0.1}, supervised=True, spreads=True
    ),
    ("tag", "crf"): BATCH,
    ("tag", "softmax-margin"): BATCH,
    ("tag", "soft-ramp"): BATCH,
    ("tag", "hinge"): ONLINE,
    ("tag", "perceptron"): ONLINE,
    ("tag", "ramp"): ONLINE,
    ("parse", "ce"): Method(TREES | CONTRAST, HARMONIC, spreads=True),
    ("parse", "em"): Method(TREES | {"smoothing"}, HARMONIC, spreads=True),
    ("segment", "ce"): Method(
        CONTRAST - {"partition"} | {"iterations", "lexicon_weight", "corpus_weight"},
        {"iterations": 8, "l2": 3.0},
    ),
}
"""By task and name."""

WITH_DICTIONARY = {
    "order": 3, "l2": 1.0, "spelling": False, "clusters": False,
    "initializer": "zero", "decoding": "viterbi",
}  # fmt: skip
"""Smith & Eisner's defaults, which replace a method's own."""
