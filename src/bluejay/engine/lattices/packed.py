"""Many weighted acyclic automata in a few flat arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.text import Text

END = -1
"""The symbol of the arc that ends a string."""
ANY_WORD = -2
"""The symbol that stands for every word of the vocabulary."""


@dataclass(frozen=True, eq=False)
class Lattices:
    """Automata in which each string is one path.

    A lattice's states are numbered in topological order from its start state, and each lies on a
    path to an end state. Only `END` arcs enter an end state, and none leaves it. An end state's Z
    sums over the paths that reach it. Most lattices have one; `length` has one for each length.

    To save memory, integers may have a narrow type: widen them before any arithmetic.
    """

    first_state: Ints
    """Lattice i has the states ``first_state[i]`` to ``first_state[i + 1]``."""
    first_arc: Ints
    """The arcs ``first_arc[s]`` to ``first_arc[s + 1]`` enter state s."""
    source: Ints
    """By arc: the state that it leaves, counted from its lattice's start state."""
    symbol: Ints
    """By arc: a word id, `END` or `ANY_WORD`."""
    weight: Floats
    """By arc: a log weight."""
    multiplicity: Ints
    """By state: how many times an end state's log Z counts; 0 for the other states."""
    new_words: tuple[str, ...] = ()
    """The words whose ids follow those of the text's vocabulary."""

    @classmethod
    def of_sentences(cls, text: Text) -> "Lattices":
        """One lattice of one path for each sentence."""
        first_state = offsets_of(text.lengths + 2)
        entering = np.ones(first_state[-1] + 1, np.int32)
        entering[0] = entering[first_state[:-1] + 1] = 0
        symbol = np.insert(text.words, text.offsets[1:], END).astype(np.int32, copy=False)
        first = offsets_of(text.lengths + 1)
        source = narrowed(np.arange(len(symbol)) - np.repeat(first[:-1], text.lengths + 1))
        first_arc, weight = entering.cumsum(dtype=np.int32), np.zeros(len(symbol))
        return cls(first_state, first_arc, source, symbol, weight, counted_once(first_state))

    def __len__(self) -> int:
        return len(self.first_state) - 1

    @cached_property
    def sizes(self) -> Ints:
        """The number of states of each lattice."""
        return np.diff(self.first_state)

    @property
    def arc_ends(self) -> tuple[Ints, Ints]:
        """The state that each arc leaves and the one that it enters, counted over all lattices."""
        target = row_of_each(self.first_arc)
        return self.source + np.repeat(self.first_state[:-1], self.arc_counts), target

    @property
    def arc_counts(self) -> Ints:
        """The number of arcs of each lattice."""
        return np.diff(self.first_arc[self.first_state])

    @cached_property
    def with_factors(self) -> tuple[Ints, Ints, Ints, Ints, Floats]:
        """The arrays that the segment kernels take, with each weight as a factor."""
        offsets = (np.asarray(array, np.int64) for array in (self.first_state, self.first_arc))
        arcs = (np.asarray(array, np.int32) for array in (self.source, self.symbol))
        return *offsets, *arcs, np.exp(self.weight)  # type: ignore[return-value]

    def arcs_of(self, lattices: Ints) -> Ints:
        return take_rows(self.first_arc[self.first_state], lattices)[0]

    def take(self, lattices: Ints) -> "Lattices":
        states, first_state = take_rows(self.first_state, lattices)
        arcs, first_arc = take_rows(self.first_arc, states)
        return replace(
            self,
            first_state=first_state,
            first_arc=first_arc,
            source=self.source[arcs],
            symbol=self.symbol[arcs],
            weight=self.weight[arcs],
            multiplicity=self.multiplicity[states],
        )


def counted_once(first_state: Ints) -> Ints:
    """The multiplicities of lattices whose last state is their only end."""
    multiplicity = np.zeros(first_state[-1], np.uint8)
    multiplicity[first_state[1:] - 1] = 1
    return multiplicity


def narrowed(numbers: Ints) -> Ints:
    """Numbers that are not negative, in the smallest type that holds them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
