"""Cutting words into one piece for each of their given morphemes, or for each of their glosses.

A cut is better if its pieces recur with the same morphemes in other words, which EM finds.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
from rapidfuzz.distance import Indel

from bluejay.data import leipzig
from bluejay.data.arrays import Floats, offsets_of
from bluejay.data.text import encode
from bluejay.engine.lattices.building import pack
from bluejay.engine.lattices.packed import END, counted_once
from bluejay.engine.segments import best_paths, expect_segments

EDIT = 1.2
"""What each added or dropped letter costs."""
SLACK = 2
"""A piece starts and ends within so many letters of where its form would."""

Labelled: TypeAlias = tuple[str, tuple[str, ...]]
"""A word, and the forms or the glosses of its morphemes."""
Span: TypeAlias = tuple[int, int, int]
"""A morpheme's number, and where its piece starts and ends."""


def cut_by_forms(words: Sequence[Labelled]) -> list[tuple[str, ...]]:
    """Forms are underlying ones, and often do not spell the word. Fewer edits are better.

    A form in capitals, such as `RED`, says nothing of its letters.
    """

    def prior(piece: str, form: str) -> float:
        edits = 3 * (not piece) if form.isupper() else Indel.distance(piece, form)
        return -EDIT * min(edits, 8)

    return _cut(words, _near_forms, prior, lambda counts: counts + 0.3, 2)


def cut_by_glosses(
    words: Sequence[Labelled], known: Container[tuple[str, str]]
) -> list[tuple[str, ...]]:
    """No piece is empty, so no word may have more glosses than letters.

    `known` has the pieces, each with a gloss, of words that a person cut.
    """

    def prior(piece: str, gloss: str) -> float:
        return 5 * ((piece, gloss) in known) - 0.5 * len(piece) * leipzig.is_grammatical(gloss)

    return _cut(words, _anywhere, prior, lambda counts: np.maximum(counts - 0.7, 0) + 0.1, 8)


def _near_forms(word: str, forms: Sequence[str]) -> Iterator[Span]:
    """The forms are laid out from either end, and a cut may lie anywhere near those two places."""
    ends = list(accumulate(map(len, forms), initial=0))
    surplus, slack = len(word) - ends[-1], SLACK * (word != "".join(forms))
    cuts = [
        range(
            max(end + min(surplus, 0) - slack, 0), min(end + max(surplus, 0) + slack, len(word)) + 1
        )
        for end in ends[1:-1]
    ]
    for at, (starts, stops) in enumerate(pairwise([range(1), *cuts, [len(word)]])):
        yield from ((at, start, end) for start in starts for end in stops if start <= end)


def _anywhere(word: str, glosses: Sequence[str]) -> Iterator[Span]:
    spare = len(word) - len(glosses)
    cuts = [range(at, at + spare + 1) for at in range(1, len(glosses))]
    for at, (starts, stops) in enumerate(pairwise([range(1), *cuts, [len(word)]])):
        yield from ((at, start, end) for start in starts for end in stops if start < end)


def _cut(
    words: Sequence[Labelled],
    spans_of: Callable[[str, Sequence[str]], Iterator[Span]],
    prior: Callable[[str, str], float],
    smoothed: Callable[[Floats], Floats],
    iterations: int,
) -> list[tuple[str, ...]]:
    """A state is a number of morphemes and of letters, and a symbol is a piece with a label."""
    if not words:
        return []
    spans = [(n, *span) for n, labelled in enumerate(words) for span in spans_of(*labelled)]
    symbols, pairs = encode([(words[n][0][a:b], words[n][1][at]) for n, at, a, b in spans])
    word, at, start, end = np.array(spans).T
    widths = np.array([len(letters) + 1 for letters, _ in words])
    first_state = offsets_of(widths * [len(labels) + 1 for _, labels in words] + 1)
    lattices = pack(
        first_state,
        counted_once(first_state),
        source=np.append(first_state[word] + at * widths[word] + start, first_state[1:] - 2),
        target=np.append(first_state[word] + (at + 1) * widths[word] + end, first_state[1:] - 1),
        symbol=np.append(symbols, np.full(len(words), END)),
    )
    usual, classes = np.exp([prior(*pair) for pair in pairs]), np.zeros(len(pairs) + 1, np.int64)
    counts: Floats = np.zeros(len(pairs))
    for _ in range(iterations):
        factors = {
            "emission": np.append(usual * smoothed(counts), 1),
            "transition": np.ones((1, 1)),
        }
        counts = expect_segments(factors, lattices, classes)[1]["emission"][:END]
    paths = best_paths(factors, lattices, classes)
    chosen = lattices.symbol[paths.arcs].tolist()
    return [
        tuple(pairs[symbol][0] for symbol in chosen[first : last - 1])
        for first, last in pairwise(paths.offsets.tolist())
    ]
