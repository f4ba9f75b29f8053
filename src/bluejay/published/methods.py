"""The table of methods. To add one, write its trainer and give it a line here.

A tagger's trainer takes a `TaggingTask` and a `Run`, and returns a `ChainTagger`. For a parser's,
see `parsing/trainer.py`. `bluejay --help` reads the table, so trainers are imported on use.
"""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, cast


@dataclass(frozen=True)
class Method:
    path: str
    """The trainer, as "module:function" within this package."""
    settings: Set[str]
    """The settings that apply to it, besides those that apply to every method."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Where its defaults differ from those of `Run`."""
    supervised: bool = False
    conditional: bool = False
    """It models tags given words, so it cannot be selected by how well it models text."""

    def trainer(self) -> Callable[..., Any]:
        return cast(Callable[..., Any], resolve_name(f"{__package__}.{self.path}"))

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


def _clustering(path: str) -> Method:
    return Method(path, {"classes", "vote"}, {"smoothing": 0.1})


def _batch(path: str) -> Method:
    defaults = {"spelling": True, "l2": 0.1}
    return Method(path, CHAIN | FEATURES | {"l2"}, defaults, supervised=True, conditional=True)


def _online(path: str) -> Method:
    defaults = {"spelling": True, "iterations": 10, "decoding": "viterbi"}
    return Method(path, CHAIN | FEATURES, defaults, supervised=True, conditional=True)


METHODS = {
    ("tag", "ce"): Method(
        "tagging.contrastive:train_contrastive",
        INDUCED | CONTRAST | FEATURES | {"normalized", "headline"},
        RANDOM | {"spelling": True, "clusters": True, "l2": 1e-4},
    ),
    ("tag", "em"): Method(
        "tagging.generative:train_em", INDUCED | {"smoothing"}, RANDOM | {"iterations": 500}
    ),
    ("tag", "stepwise-em"): Method("tagging.generative:train_stepwise", INDUCED, RANDOM),
    ("tag", "pr"): Method(
        "tagging.sparsity:train_multinomial",
        INDUCED | {"smoothing", "sparsity"},
        RANDOM | {"iterations": 200},
    ),
    ("tag", "pr-log-linear"): Method(
        "tagging.sparsity:train_log_linear",
        INDUCED | FEATURES | {"l2", "sparsity"},
        RANDOM | {"iterations": 200, "spelling": True, "l2": 0.1},
    ),
    ("tag", "brown"): _clustering("tagging.word_classes:train_brown"),
    ("tag", "exchange"): _clustering("tagging.word_classes:train_exchange"),
    ("tag", "hmm"): Method(
        "tagging.supervised:train_hmm", CHAIN | {"smoothing"}, {"smoothing": 0.1}, supervised=True
    ),
    ("tag", "crf"): _batch("tagging.supervised:train_batch"),
    ("tag", "softmax-margin"): _batch("tagging.supervised:train_batch"),
    ("tag", "soft-ramp"): _batch("tagging.supervised:train_batch"),
    ("tag", "hinge"): _online("tagging.supervised:train_online"),
    ("tag", "perceptron"): _online("tagging.supervised:train_online"),
    ("tag", "ramp"): _online("tagging.supervised:train_online"),
    ("parse", "ce"): Method("parsing.trainer:train_contrastive", TREES | CONTRAST, HARMONIC),
    ("parse", "em"): Method("parsing.trainer:train_em", TREES | {"smoothing"}, HARMONIC),
}
"""By task and name."""

WITH_DICTIONARY = {
    "order": 3, "l2": 1.0, "spelling": False, "clusters": False,
    "initializer": "zero", "decoding": "viterbi",
}  # fmt: skip
"""Smith & Eisner's defaults, which replace a method's own."""
