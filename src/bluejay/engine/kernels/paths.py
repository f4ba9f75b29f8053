"""Walks over the states of lattices that NumPy cannot vectorize."""

from bluejay.data.arrays import Ints
from bluejay.engine.kernels.jit import kernel


@kernel
def fill_depths(source: Ints, target: Ints, lowest: Ints, highest: Ints) -> None:
    """Find the fewest and the most arcs that lead to each state.

    Arcs come in order of target. `highest` starts as 0 for start states and -1 for the others,
    and stays -1 for a state that cannot be reached.
    """
    for arc in range(len(source)):
        before, state = source[arc], target[arc]
        if highest[before] >= 0:
            fewest = lowest[before] + 1
            lowest[state] = min(lowest[state], fewest) if highest[state] >= 0 else fewest
            highest[state] = max(highest[state], highest[before] + 1)
