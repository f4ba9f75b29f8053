"""Gradient descent with dropout, as fitting to treebanks and tuning to a corpus both need it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Floats
from bluejay.nn.adam import Adam
from bluejay.nn.examples import Examples
from bluejay.nn.network import Network, Pass

_MASK_CELLS = 1 << 20


@dataclass(frozen=True)
class Descent:
    steps: int
    rate: float
    """The learning rate rises to this in the first twentieth of the steps, and falls to 0."""
    decay: float
    dropout: float
    input_dropout: float
    speeds: Mapping[str, float] = field(default_factory=dict)
    """Factors of the rate, by the name of the weights."""


class _Masks:
    """Dropout masks cut from one array, since drawing new ones would take much of a step."""

    def __init__(self, rate: float, random: np.random.Generator) -> None:
        self.random = random
        self.factors = (random.random(_MASK_CELLS, np.float32) >= rate) / np.float32(1 - rate)

    def __call__(self, table: Floats) -> Floats:
        start = self.random.integers(_MASK_CELLS - table.size)
        return self.factors[start : start + table.size].reshape(table.shape)


def descend(
    network: Network,
    batches: Iterator[Examples],
    settings: Descent,
    random: np.random.Generator,
    title: str,
) -> None:
    """Train a network in place."""
    names, steps = list(network.weights), settings.steps
    speeds = [settings.speeds.get(name, 1.0) for name in names]
    adam = Adam(list(network.weights.values()), settings.decay, speeds)
    dropout, input_dropout = (_Masks(r, random) for r in (settings.dropout, settings.input_dropout))
    with progress.stage(title, steps) as advance:
        for step, batch in zip(range(steps), batches, strict=False):
            noisy = replace(batch, inputs=batch.inputs * input_dropout(batch.inputs))
            _, gradients = Pass(network, noisy, dropout).loss()
            rate = settings.rate * min((step + 1) * 20 / steps, 1 - step / steps)
            adam.descend([gradients[name] for name in names], rate)
            advance(1)
