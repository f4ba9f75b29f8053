"""Klein & Manning's dependency model with valence (DMV), as a log-linear model over lattices."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import prod

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables, offsets_of, row_of_each
from bluejay.engine.kernels import trees
from bluejay.engine.kernels.trees import Automata, Parts, Symbols
from bluejay.engine.lattices.packed import ANY_WORD, Lattices
from bluejay.threads import map_threads

LARGEST_WEIGHT = 100.0
LONGEST_SENTENCE = 120
"""A longer one is parsed in pieces. Time is cubic in this, and memory quadratic."""
WORK_PER_PIECE, MOST_PIECES = 2_000_000, 16


@dataclass(frozen=True, eq=False)
class DependencyModel:
    """Weights for the root's tag, for each attachment, and for stopping and going on.

    The tables are named and laid out as in `Parts`. Those named "distance" and "pair" have no
    weights: they come from the bias alone, and "distance" needs lattices that are split by depth.
    """

    tags: int
    bias: Tables = field(default_factory=dict)
    symbols: Symbols | None = None
    """What the lattices' symbols stand for, if they are not the tags themselves."""

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        tags = self.tags
        return {
            "root": (tags,),
            "attach": (tags, 2, tags),
            "stop": (tags, 2, 2),
            "go": (tags, 2, 2),
        }

    @property
    def size(self) -> int:
        return sum(map(prod, self.shapes.values()))

    def tables(self, weights: Floats) -> Tables:
        pieces = np.split(weights, np.cumsum([prod(shape) for shape in self.shapes.values()]))
        return {
            name: piece.reshape(shape)
            for (name, shape), piece in zip(self.shapes.items(), pieces, strict=False)
        }

    def factors(self, weights: Floats) -> Tables:
        if not np.abs(weights).max() <= LARGEST_WEIGHT:
            raise FloatingPointError("the weights are too large")
        return self.biased(self.tables(np.exp(weights)))

    def biased(self, factors: Tables) -> Tables:
        return factors | {name: factors.get(name, 1) * np.exp(b) for name, b in self.bias.items()}

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        return self.flatten(counts)

    def flatten(self, tables: Tables) -> Floats:
        return np.concatenate([tables[name].ravel() for name in self.shapes])

    def normalize(self, counts: Tables, smoothing: float) -> Tables:
        return self.biased(probabilities(counts, smoothing))

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        total, counts, _ = self._sweep(factors, lattices, best=False)
        return total, counts

    def best(self, factors: Tables, lattices: Lattices) -> tuple[float, Ints]:
        """The summed scores of each lattice's best string and tree, and each arc's head.

        A head is an arc of the same lattice, counted from its first, or else `ROOT` or `UNUSED`.
        """
        total, _, heads = self._sweep(factors, lattices, best=True)
        return total, heads

    def _sweep(self, factors: Tables, lattices: Lattices, best: bool) -> tuple[float, Tables, Ints]:
        automata, symbols, parts = self._arguments(factors, lattices)
        heads = np.full(len(automata.symbol) if best else 0, trees.UNUSED, np.int32)
        pair_counts = np.zeros(len(parts.pair))  # shared: each sentence has cells of its own

        def count(piece: tuple[int, int]) -> tuple[float, Parts]:
            counts = Parts._make([*map(np.zeros_like, parts[:-1]), pair_counts])
            return trees.sweep(automata, piece, symbols, parts, counts, heads), counts

        results = map_threads(count, _pieces(automata))
        total = sum(value for value, _ in results)
        summed = Parts._make(
            [*map(sum, zip(*(c[:-1] for _, c in results), strict=True)), pair_counts]
        )
        if not np.isfinite(total + summed.attach.sum()):
            raise FloatingPointError("a sentence has no tree that can be computed with")
        return total, {name: getattr(summed, name) for name in factors}, heads

    def _arguments(self, factors: Tables, lattices: Lattices) -> tuple[Automata, Symbols, Parts]:
        """All in the one set of types that the kernels are compiled for."""
        lattices = _spell_out(lattices, self.tags)
        symbols = self.symbols or Symbols(np.arange(self.tags), *np.zeros((2, self.tags), int))
        tables = {"distance": np.ones(1), "pair": np.ones(0)} | factors
        types = np.int64, np.int64, np.int32, np.int32, np.float64, np.float64
        return (
            Automata._make(
                np.ascontiguousarray(getattr(lattices, name), dtype)
                for name, dtype in zip(Automata._fields, types, strict=True)
            ),
            Symbols._make(np.ascontiguousarray(array, np.int64) for array in symbols),
            Parts._make(np.ascontiguousarray(tables[name], np.float64) for name in Parts._fields),
        )


def distance_bias(per_word: float) -> Tables:
    scores = per_word * np.arange(LONGEST_SENTENCE)
    return {"distance": scores.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)} if per_word else {}


def probabilities(counts: Tables, smoothing: float) -> Tables:
    """The locally normalized tables under which the counts are most likely."""

    def shares(table: Floats) -> Floats:
        table = table + max(smoothing, 1e-30)  # so that held-out text always has a tree
        return table / table.sum(axis=-1, keepdims=True)

    decisions = shares(np.stack([counts["stop"], counts["go"]], axis=-1))
    return {
        "root": shares(counts["root"]),
        "attach": shares(counts["attach"]),
        "stop": decisions[..., 0],
        "go": decisions[..., 1],
    }


def _spell_out(lattices: Lattices, tags: int) -> Lattices:
    """Give each `ANY_WORD` arc a copy for each tag: a head's tag cannot be summed out early."""
    open_arcs = lattices.symbol == ANY_WORD
    if not open_arcs.any():
        return lattices
    first_copy = offsets_of(np.where(open_arcs, tags, 1))
    original = row_of_each(first_copy)
    copy = np.arange(len(original)) - first_copy[original]
    return replace(
        lattices,
        first_arc=first_copy[lattices.first_arc],
        source=lattices.source[original],
        symbol=np.where(open_arcs[original], copy, lattices.symbol[original]),
        weight=lattices.weight[original],
    )


def _pieces(automata: Automata) -> list[tuple[int, int]]:
    """Runs of lattices of about equal work."""
    arcs = np.diff(automata.first_arc[automata.first_state])
    work = offsets_of(arcs**2 * (np.diff(automata.first_state) + 30))
    count = min(1 + work[-1] // WORK_PER_PIECE, MOST_PIECES)
    cuts = np.searchsorted(work, np.linspace(0, work[-1], count + 1))
    return list(pairwise(cuts.tolist()))
