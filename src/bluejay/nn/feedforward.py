"""A small feed-forward network in single precision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bluejay.data.arrays import Floats


@dataclass(frozen=True, eq=False)
class FeedForward:
    """Linear layers with ReLU between them. A layer's last row is its bias."""

    layers: Sequence[Floats]

    @classmethod
    def random(cls, sizes: Sequence[int], random: np.random.Generator) -> "FeedForward":
        layers = [
            np.vstack([random.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)])
            for inputs, outputs in pairwise(sizes)
        ]
        return cls([layer.astype(np.float32) for layer in layers])

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(inputs)[-1]

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, and each layer's outputs."""
        values = [inputs]
        for layer in self.layers:
            if len(values) > 1:
                np.maximum(values[-1], 0, out=values[-1])
            values.append(affine(values[-1], layer))
        return values

    def gradients(self, activations: Sequence[Floats], gradient: Floats) -> list[Floats]:
        """Each layer's gradient, given that of the outputs."""
        gradients = []
        for depth in reversed(range(len(self.layers))):
            gradients.append(np.vstack([activations[depth].T @ gradient, gradient.sum(axis=0)]))
            if depth:
                gradient = (gradient @ self.layers[depth][:-1].T) * (activations[depth] > 0)
        return gradients[::-1]

    def arrays(self) -> dict[str, Floats]:
        """The layers by name, in half precision, for a file."""
        return {str(depth): layer.astype(np.float16) for depth, layer in enumerate(self.layers)}

    @classmethod
    def restore(cls, arrays: Mapping[str, Floats]) -> "FeedForward":
        return cls([arrays[str(depth)].astype(np.float32) for depth in range(len(arrays))])


def affine(inputs: Floats, layer: Floats) -> Floats:
    outputs = inputs @ layer[:-1]
    outputs += layer[-1]
    return outputs


def softmax(scores: Floats) -> Floats:
    # `max` and `sum` are several times slower along short rows.
    shares = scores - np.take_along_axis(scores, scores.argmax(axis=-1, keepdims=True), -1)
    np.exp(shares, out=shares)
    shares /= np.einsum("...i->...", shares)[..., None]
    return shares
