"""Every neighborhood, by name or as a user's function, and those that are not edits.

These list their strings, apart from `length`, which needs no list.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Ints, offsets_of, row_of_each, take_rows
from bluejay.data.text import Text
from bluejay.engine.lattices import edits
from bluejay.engine.lattices.building import check_size, in_pieces, pack
from bluejay.engine.lattices.custom import Neighborhood, custom_lattices
from bluejay.engine.lattices.packed import ANY_WORD, END, Lattices, counted_once
from bluejay.errors import UsageError

Partition: TypeAlias = Callable[[tuple[str, ...]], Hashable]

_TEMPLATES = {
    "del1": edits.del1,
    "trans1": edits.trans1,
    "del-or-trans1": edits.del_or_trans1,
    "del1-subsequence": edits.del1_subsequence,
    "dynasearch": edits.dynasearch,
}

SHUFFLES = 10


def neighborhood_lattices(
    neighborhood: str | Neighborhood,
    text: Text,
    seed: int = 0,
    partition: Partition = len,
    words_before: int = 0,
) -> Lattices:
    """A lattice for each sentence, or fewer for `length`, `corpus` and `partition`.

    A text that follows `words_before` words of a corpus gets the shuffles that it has there.
    """
    if not isinstance(neighborhood, str):
        return custom_lattices(neighborhood, text)
    if neighborhood in _TEMPLATES:
        return edits.edit_lattices(_TEMPLATES[neighborhood], text)
    match neighborhood:
        case "shuffle":
            return shuffle_lattices(text, seed, words_before)
        case "length":
            return length_lattice(text)
        case "corpus":
            return partition_lattices(text, [0] * len(text))
        case "partition":
            return partition_lattices(text, map(partition, text))
    raise UsageError(f"there is no neighborhood named {neighborhood!r}")


def shuffle_lattices(text: Text, seed: int, words_before: int) -> Lattices:
    """Each sentence with ten random permutations of it."""
    check_size((SHUFFLES + 1) * len(text.words))
    random = np.random.Generator(np.random.PCG64(seed).advance((SHUFFLES + 1) * words_before))
    return in_pieces(lambda sentences: _shuffled(text.take(sentences), random), text)


def _shuffled(text: Text, random: np.random.Generator) -> Lattices:
    owner = np.repeat(np.arange(len(text)), SHUFFLES + 1)
    tokens, offsets = take_rows(text.offsets, owner)
    string = row_of_each(offsets)
    chance = random.random(len(tokens)) * (string % (SHUFFLES + 1) > 0)
    shuffled = tokens[np.argsort(string + chance / 2, kind="stable")]
    return _unions(replace(text, words=text.words[shuffled], offsets=offsets), owner)


def partition_lattices(text: Text, cells: Iterable[Hashable]) -> Lattices:
    """One lattice for each cell, with its sentences, that counts once for each of them."""
    numbers: dict[Hashable, int] = {}
    cell = np.array([numbers.setdefault(name, len(numbers)) for name in cells])
    order = np.argsort(cell, kind="stable")
    lattices = _unions(text.take(order), cell[order])
    sentences = np.repeat(np.bincount(cell), lattices.sizes)
    return replace(lattices, multiplicity=lattices.multiplicity * sentences)


def length_lattice(text: Text) -> Lattices:
    """One path of any words, with an end state for each length that a sentence has."""
    lengths, sentences = np.unique(text.lengths, return_counts=True)
    words = np.arange(lengths[-1])
    ends = lengths[-1] + 1 + np.arange(len(lengths))
    multiplicity = np.pad(sentences, (lengths[-1] + 1, 0))
    return pack(
        np.array([0, len(multiplicity)]),
        multiplicity,
        source=np.concatenate([words, lengths]),
        target=np.concatenate([words + 1, ends]),
        symbol=np.repeat([ANY_WORD, END], [len(words), len(ends)]),
    )


def _unions(strings: Text, owner: Ints) -> Lattices:
    """A lattice for each owner, with a path for each of its distinct strings. Owners ascend."""
    data, bounds = strings.words.tobytes(), (strings.offsets * strings.words.itemsize).tolist()
    keys = zip(owner.tolist(), bounds, bounds[1:], strict=False)
    distinct = {(who, data[start:end]): index for index, (who, start, end) in enumerate(keys)}
    kept = np.array(list(distinct.values()))
    strings, owner = strings.take(kept), owner[kept]

    first_state = offsets_of(np.bincount(owner, strings.lengths).astype(np.int64) + 2)
    after_word = np.arange(len(strings.words)) + np.repeat(2 * owner + 1, strings.lengths)
    before_word = after_word - 1
    before_word[strings.offsets[:-1]] = first_state[owner]
    return pack(
        first_state,
        counted_once(first_state),
        source=np.concatenate([before_word, after_word[strings.offsets[1:] - 1]]),
        target=np.concatenate([after_word, first_state[owner + 1] - 1]),
        symbol=np.concatenate([strings.words, np.full(len(strings), END)]),
    )
