"""From settings, with their grids and their blanks, to the runs that they ask for."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from bluejay.data.arrays import Tables
from bluejay.data.text import Text
from bluejay.engine.lattices.custom import Neighborhood
from bluejay.engine.lattices.input_costs import InputCost, with_input_cost
from bluejay.engine.lattices.kneser_ney import KneserNey
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.errors import Option, UsageError, check_seed
from bluejay.published.methods import METHODS, WITH_DICTIONARY
from bluejay.published.settings import (
    GRID_FIELDS,
    Decoding,
    Initializer,
    MethodName,
    TrainSettings,
)

OutputCost: TypeAlias = Callable[[Sequence[str], Sequence[str]], Tables]
"""(the model's tags, its words) to costs, as arrays that broadcast to the model's tables."""

OWN = "own"
"""In a run, stands for the user's function."""


@dataclass(frozen=True, kw_only=True)
class Functions:
    """The user's own parts."""

    neighborhood: Neighborhood | None = None
    input_cost: InputCost | None = None
    output_cost: OutputCost | None = None
    features: Callable[[str], Iterable[str]] | None = None
    partition: Callable[[tuple[str, ...]], Hashable] | None = None

    @property
    def given(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name)]


@dataclass(frozen=True, kw_only=True)
class Run:
    """All that decides one trained model, besides the data. See `TrainSettings` for the names."""

    method: MethodName = "ce"
    classes: int = 12
    order: int = 2
    neighborhood: str = "trans1"
    input_cost: str | None = None
    alpha: float = 0.0
    output_cost: str | None = None
    beta: float = 0.0
    l2: float = 0.0
    smoothing: float = 0.0
    sparsity: float = 32.0
    normalized: bool = False
    spelling: bool = False
    clusters: bool = False
    initializer: Initializer = "zero"
    distance: float = 0.0
    anneal: float | None = None
    max_length: int = 10
    decoding: Decoding = "posterior"
    iterations: int = 100
    tolerance: float = 0.0
    judge: str = "trans1"
    """The neighborhood of the held-out objective, which all runs of a grid share."""
    seed: int = 0
    restart: int = 0

    def random(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.restart])

    def lattices(
        self,
        text: Text,
        own: Functions,
        language: Text | KneserNey | None = None,
        words_before: int = 0,
    ) -> Lattices:
        """The neighborhoods of the text, weighted by the input cost."""
        neighborhood = own.neighborhood if self.neighborhood == OWN else None
        lattices = neighborhood_lattices(
            neighborhood or self.neighborhood, text, self.seed, own.partition or len, words_before
        )
        if self.input_cost is None:
            return lattices
        cost = own.input_cost or self.input_cost
        return with_input_cost(lattices, text, cost, self.alpha, language)

    def simplified(self) -> "Run":
        """The same run without the costs of weight 0, so that grids can share it."""
        run = replace(self, input_cost=self.input_cost if self.alpha else None)
        return replace(run, output_cost=self.output_cost if self.beta else None)

    def for_held_out(self) -> "Run":
        """The run whose neighborhood, with no cost, gives the held-out objective."""
        return replace(self, neighborhood=self.judge, input_cost=None, alpha=0.0)


_EVERY_METHOD = {"task", "method", "restarts", "select", "labels"}
_MODELS = {"tag": "tagger", "parse": "parser", "segment": "segmenter"}


def runs_of(settings: TrainSettings, own: Functions, dictionary: bool, seed: int) -> list[Run]:
    """Every point of the grid, for each restart in turn."""
    _check(settings, own, dictionary, seed)
    defaults = {
        "neighborhood": Run.neighborhood,
        **METHODS[settings.task, settings.method].defaults,
    }
    defaults |= WITH_DICTIONARY if dictionary else {}
    values: dict[str, Any] = {
        name: (v,) if name in GRID_FIELDS else v for name, v in defaults.items()
    }
    values |= settings.chosen
    values |= {name: OWN for name in ("input_cost", "output_cost") if name in own.given}
    if own.neighborhood:
        values["neighborhood"] = (OWN,)
    beta = 0.03 if settings.output_cost == "size" else 1e-5
    for cost, weight, usual in ("input_cost", "alpha", 0.01), ("output_cost", "beta", beta):
        if weight in values and cost not in values:
            raise UsageError("%s weighs a cost, so it needs %s", Option(weight), Option(cost))
        values.setdefault(weight, (usual if cost in values else 0.0,))
    # The objectives of different neighborhoods cannot be compared; `length` is the widest.
    values["judge"] = values["neighborhood"][0] if len(values["neighborhood"]) == 1 else "length"
    grid = {name: dict.fromkeys(values.pop(name)) for name in GRID_FIELDS if name in values}
    fixed = {field.name: values[field.name] for field in fields(Run) if field.name in values}
    return [
        Run(**fixed, **dict(zip(grid, point, strict=True)), seed=seed, restart=restart)
        for restart in range(settings.restarts)
        for point in product(*grid.values())
    ]


def _check(settings: TrainSettings, own: Functions, dictionary: bool, seed: int) -> None:
    task, method = settings.task, settings.method
    if (task, method) not in METHODS:
        known = " or ".join(name for kind, name in METHODS if kind == task)
        raise UsageError(f"a {_MODELS[task]} is trained by {known}, not by {method}")
    record = METHODS[task, method]
    for name in (*settings.chosen, *own.given, *["dictionary"] * dictionary):
        if name not in record.settings | _EVERY_METHOD:
            chosen = Option("task", task), Option("method", method)
            raise UsageError("%s does not apply to %s %s", Option(name), *chosen)
    if task == "segment":
        _check_segmenter(settings, own)
    elif settings.output_cost == "size":
        raise UsageError("%s needs %s", Option("output_cost", "size"), Option("task", "segment"))
    if settings.dilution and not dictionary:
        raise UsageError("%s needs %s", Option("dilution"), Option("dictionary"))
    if settings.classes and dictionary:
        raise UsageError(
            "%s does not apply with a dictionary, which names the tags", Option("classes")
        )
    if task == "tag" and {"harmonic", "local"} & set(settings.initializer or ()):
        raise UsageError("a tagger starts from random or zero weights")
    if task == "parse" and settings.output_cost:
        raise UsageError("the universal output cost is for taggers; `parse` has a prior on arcs")
    if task == "parse" and settings.select in ("likelihood", "agreement"):
        raise UsageError("a parser is selected by objective or by oracle")
    if record.conditional and settings.select in ("objective", "likelihood"):
        raise UsageError(
            "%s gives text no probability, so use %s",
            Option("method", method),
            Option("select", "oracle"),
        )
    if own.partition and "partition" not in (settings.neighborhood or ()):
        raise UsageError('a partition needs neighborhood="partition"')
    check_seed(seed)


def _check_segmenter(settings: TrainSettings, own: Functions) -> None:
    if settings.several_runs or settings.select:
        raise UsageError("a segmenter is trained in one run, so give each setting one value")
    if own.given:
        raise UsageError("a segmenter takes no function of your own as %s", Option(own.given[0]))
    if settings.output_cost == "universal":
        raise UsageError("a segmenter's output cost is %s", Option("output_cost", "size"))
    for name in {"length", "corpus", "partition"}.intersection(settings.neighborhood or ()):
        raise UsageError("a segmenter needs a neighborhood for each word, and %s is shared", name)


def output_cost_tables(
    cost: OutputCost, tags: Sequence[str], words: Sequence[str], shapes: dict[str, tuple[int, ...]]
) -> Tables:
    """Call an output cost, and bring what it returns to the shapes of the model's tables."""
    tables, given = {}, cost(tags, words)
    if not isinstance(given, Mapping):
        raise UsageError(f"an output cost must give a dict with some of the keys {list(shapes)}")
    for name, table in given.items():
        if name not in shapes:
            raise UsageError(f"the output cost has a table {name!r}; choose from {list(shapes)}")
        try:
            tables[name] = np.broadcast_to(np.asarray(table, float), shapes[name])
        except ValueError:
            raise UsageError(
                f"the output cost's {name!r} has the shape {np.shape(table)}, not {shapes[name]}"
            ) from None
    return tables
