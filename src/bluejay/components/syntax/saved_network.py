"""A network with the layout of its inputs, as a prior or a model file holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bluejay.components.syntax.inputs import BLOCKS
from bluejay.components.syntax.network import Network
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS
from bluejay.data.universal_tags import UPOS


def rounded(network: Network) -> Network:
    """As in a file, so that saving a model changes none of its labels."""
    weights = {name: t.astype(np.float16).astype(np.float32) for name, t in network.weights.items()}
    return replace(network, weights=weights)


@dataclass(frozen=True, eq=False)
class NetworkPrior:
    layout: Mapping[str, int]
    network: Network

    def record(self) -> Record:
        arrays = {name: t.astype(np.float16) for name, t in self.network.weights.items()}
        return Record("sentence network", {"inputs": list(self.layout.items())}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "NetworkPrior":
        prior = cls.unchecked(record)
        inputs = len(prior.network.weights["input"]) - 1
        if not prior.network.is_sound(None) or inputs != sum(prior.layout.values()):
            raise ValueError("its arrays do not fit together")
        return prior

    @classmethod
    def unchecked(cls, record: Record) -> "NetworkPrior":
        weights = {name: table.astype(np.float32) for name, table in record.arrays.items()}
        network = Network(weights, np.arange(len(UPOS)), np.arange(len(RELATIONS)))
        return cls(BLOCKS.restore(record.fields["inputs"]), network)
