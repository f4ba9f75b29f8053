"""The strings of a neighborhood, listed, since a cut's features look at the letters around it."""

from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each
from bluejay.data.text import Text
from bluejay.engine.kernels.segments import arc_shares
from bluejay.engine.lattices.input_costs import with_input_cost
from bluejay.engine.lattices.neighborhoods import neighborhood_lattices
from bluejay.engine.lattices.packed import END, Lattices
from bluejay.engine.segmenter.spans import Strings


class Neighbors(NamedTuple):
    """Each real string, followed by its neighbors."""

    strings: Strings
    owner: Ints
    """By string: the number of the real one."""
    weight: Floats
    """By string: its input cost, and the log of how many neighbors it stands for."""

    @classmethod
    def of(
        cls, real: Text, neighborhood: str, most: int, input_cost: str | None, alpha: float
    ) -> "Neighbors":
        """All of a string's neighbors, or an even sample of about `most`."""
        lattices = neighborhood_lattices(neighborhood, real)
        if input_cost and alpha:
            lattices = with_input_cost(lattices, real, input_cost, alpha)
        owner, offsets, letters, weight = _paths(lattices, most + 1)
        words, offsets = np.append(real.words, letters), offsets[1:] + len(real.words)
        found = Strings.uncut(Text(words, np.append(real.offsets, offsets), real.vocabulary))
        damaged = np.flatnonzero(found.keys[len(real) :] != found.keys[owner])
        owner = np.append(np.arange(len(real)), owner[damaged])
        order = np.argsort(owner, kind="stable")
        kept = np.append(np.arange(len(real)), len(real) + damaged)[order]
        weight = np.append(np.zeros(len(real)), weight[damaged])
        return cls(found.take(kept), owner[order], weight[order])


def _paths(lattices: Lattices, most: int) -> tuple[Ints, Ints, Ints, Floats]:
    """Evenly spaced paths of each lattice: their lattices, offsets, letters and log weights."""
    *arrays, factor = lattices.with_factors
    ones = np.ones(lattices.symbol.max() + 1)
    log_paths, share = arc_shares((*arrays, np.ones(len(factor))), ones, False)  # type: ignore[arg-type]
    sizes = np.minimum(np.exp(np.minimum(log_paths, 30)).round(), most).astype(np.int64)
    lattice = row_of_each(first := offsets_of(sizes))
    weight = (log_paths - np.log(sizes))[lattice]
    # A path is a number from 0 to 1, which each arc's share of the paths narrows down.
    place = (np.arange(len(lattice)) - first[lattice] + 0.5) / sizes[lattice]
    below = np.append(0, share.cumsum())
    path, state = np.arange(len(lattice)), lattices.first_state[lattice + 1] - 1
    paths, letters = [], []
    while len(path):
        low, high = lattices.first_arc[state], lattices.first_arc[state + 1]
        at = below[low] + place
        arc = np.clip(below.searchsorted(at, "right") - 1, low, high - 1)
        place = np.where(high - low > 1, (at - below[arc]) / share[arc], place) % 1
        weight[path] += lattices.weight[arc]
        reads = lattices.symbol[arc] != END
        paths.append(path[reads])
        letters.append(lattices.symbol[arc[reads]])
        more = lattices.source[arc] > 0
        state = (lattices.first_state[lattice[path]] + lattices.source[arc])[more]
        path, place = path[more], place[more]
    path, letter = np.concatenate(paths)[::-1], np.concatenate(letters)[::-1]
    offsets = offsets_of(np.bincount(path, minlength=len(lattice)))
    return lattice, offsets, letter[np.argsort(path, kind="stable")], weight
