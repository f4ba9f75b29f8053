"""What the objectives and optimizers need from a model."""

from typing import Protocol

from bluejay.data.arrays import Floats, Tables
from bluejay.engine.lattices.packed import Lattices


class Model(Protocol):
    """A log-linear model of strings with hidden structure."""

    @property
    def size(self) -> int:
        """The number of weights."""

    def factors(self, weights: Floats) -> Tables:
        """exp(score + bias) of each part of a structure, and 0 for a part that is forbidden.

        Raises FloatingPointError for weights too large to compute with.
        """

    def expect(self, factors: Tables, lattices: Lattices) -> tuple[float, Tables]:
        """Σ multiplicity × log Z over the end states, and its gradient in the log factors.

        That gradient is the expected count of each part, in new arrays.
        """

    def gradient(self, factors: Tables, counts: Tables) -> Floats:
        """Carry a gradient in the log factors back to the weights that gave those factors."""

    def normalize(self, counts: Tables, smoothing: float) -> Tables:
        """The M-step: the locally normalized factors that make the counts most likely."""
