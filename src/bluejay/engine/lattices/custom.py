"""A user's own neighborhood, made into minimal deterministic automata."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import offsets_of
from bluejay.data.text import Text
from bluejay.engine.lattices.building import check_size, pack
from bluejay.engine.lattices.packed import END, Lattices, counted_once
from bluejay.errors import UsageError


@dataclass(frozen=True)
class Lattice:
    """A set of sentences, as the paths of an automaton without cycles.

    States are any hashable values. Several paths may spell one sentence; it counts once.
    """

    arcs: Iterable[tuple[Hashable, str, Hashable]]
    """(state, word, next state)"""
    start: Hashable
    ends: Collection[Hashable]


Neighborhood: TypeAlias = Callable[[tuple[str, ...]], Iterable[Sequence[str]] | Lattice]

# For each state, the state that each word leads to. The word None ends a sentence.
_Automaton: TypeAlias = dict[Hashable, dict[str | None, Hashable]]
_FINAL = object()


def custom_lattices(neighborhood: Neighborhood, text: Text) -> Lattices:
    ids = {word: number for number, word in enumerate(text.vocabulary)}
    arcs: list[tuple[int, int, int]] = []
    sizes, states = [], 0
    for sentence in text:
        automaton, start = _determinize(neighborhood(sentence), sentence)
        leaving = _minimize(automaton, start)
        last = states + len(leaving) - 1
        for state, onward in enumerate(leaving):
            for word, target in onward:
                symbol = END if word is None else ids.setdefault(word, len(ids))
                arcs.append((last - state, last - target, symbol))
        sizes.append(len(leaving))
        states += len(leaving)
        check_size(len(arcs))
    first_state, new_words = offsets_of(sizes), tuple(ids)[len(text.vocabulary) :]
    sources, targets, symbols = np.array(arcs).T
    return pack(first_state, counted_once(first_state), sources, targets, symbols, None, new_words)


def _determinize(
    neighbors: Iterable[Sequence[str]] | Lattice, sentence: Sequence[str]
) -> tuple[_Automaton, Hashable]:
    """The subset construction, over the neighbors and the sentence itself."""
    leaving: dict[Hashable, list[tuple[str | None, Hashable]]] = defaultdict(list)
    starts: list[Hashable] = []
    strings = [sentence]
    if isinstance(neighbors, Lattice):
        starts.append(("state", neighbors.start))
        for source, label, target in neighbors.arcs:
            leaving["state", source].append((_words([label])[0], ("state", target)))
        for end in neighbors.ends:
            leaving["state", end].append((None, _FINAL))
    elif isinstance(neighbors, Iterable):
        strings.extend(map(_words, neighbors))
    else:
        raise UsageError(f"a neighborhood must give sequences of words, not {neighbors!r}")
    for number, string in enumerate(strings):
        starts.append((number, 0))
        for position, label in enumerate(string):
            leaving[number, position].append((label, (number, position + 1)))
        leaving[number, len(string)].append((None, _FINAL))

    start = frozenset(starts)
    automaton: _Automaton = {}
    waiting = [start]
    while waiting:
        subset = waiting.pop()
        if subset not in automaton:
            targets = defaultdict(set)
            for word, target in (arc for state in subset for arc in leaving[state]):
                targets[word].add(target)
            onward = {word: frozenset(states) for word, states in targets.items()}
            automaton[subset] = dict(sorted(onward.items(), key=lambda arc: arc[0] or ""))
            waiting.extend(automaton[subset].values())  # type: ignore[arg-type]
    automaton[start].pop(None, None)  # no neighborhood holds the empty sentence
    return automaton, start


def _words(string: object) -> Sequence[str]:
    if isinstance(string, Iterable) and not isinstance(string, str):
        words = tuple(string)
        if all(isinstance(word, str) for word in words):
            return words
    raise UsageError(f"a neighborhood must give sequences of words, not {string!r}")


def _minimize(automaton: _Automaton, start: Hashable) -> list[tuple[tuple[str | None, int], ...]]:
    """The arcs that leave each state, from the final state back to the start."""
    graph = {state: list(onward.values()) for state, onward in automaton.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError:
        raise UsageError("a neighborhood's lattice must have no cycles") from None
    numbers: dict[tuple[tuple[str | None, int], ...], int] = {(): 0}
    merged: dict[Hashable, int] = {frozenset([_FINAL]): 0}
    for state in order:
        onward = tuple((word, merged[to]) for word, to in automaton[state].items() if to in merged)
        if onward:  # otherwise it is the final state, or leads nowhere
            merged[state] = numbers.setdefault(onward, len(numbers))
    return list(numbers)[: merged[start] + 1]
