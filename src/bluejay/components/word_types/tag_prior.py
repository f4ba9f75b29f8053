"""Small networks that guess a word's tags again and again, from the guesses for its relatives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bluejay.components.word_types.inputs import BLOCKS, Seen
from bluejay.components.word_types.known_tags import KnownTags, normalized
from bluejay.components.word_types.profile import RELATIVES, Profile
from bluejay.data.arrays import Floats
from bluejay.data.record import Record
from bluejay.data.universal_tags import UPOS
from bluejay.nn.feedforward import FeedForward, softmax
from bluejay.threads import map_blocks

INERTIA = 0.3
"""The weight of the last guess in the next one. It keeps the iterations from drifting."""
NO_GUESS = np.zeros((0, len(UPOS)), np.float32)
_OWN = [("shape", 7), ("frequency", 4), ("length", 3)]
_CONTEXT = [("affixes", 10), ("capitals", 3), ("left", 17), ("right", 17), ("position", 6)]
_POOLED = ("class 0", "class 2", "suffix 2", "nearest")
_FIRST = [*_OWN, *_CONTEXT, *((f"traits by {name}", 67) for name in _POOLED)]
_LATER = [
    *_OWN,
    *[("listed parts", 17), ("last guess", 17), ("tags of neighbors", 68)],
    *((f"tags by {name}", 18) for name in RELATIVES),
]


@dataclass(frozen=True, eq=False)
class Iteration:
    layout: Mapping[str, int]
    networks: Sequence[FeedForward]
    """An ensemble, of which each member was fitted without some of the languages."""
    scaling: Floats
    """The mean, spread, least and greatest value of each input in the treebanks."""
    typical: Floats
    """Each tag's share of the words in the treebanks."""

    def scaled(self, inputs: Floats) -> Floats:
        mean, spread, least, greatest = self.scaling
        scaled = np.maximum(inputs, least)
        np.minimum(scaled, greatest, out=scaled)
        scaled -= mean
        scaled /= spread
        return scaled

    def is_sound(self) -> bool:
        with np.errstate(all="ignore"):
            scores = np.array([network(self.scaled(self.scaling)) for network in self.networks])
        fits = scores.shape[1:] == (4, len(UPOS)) and self.typical.shape == (len(UPOS),)
        fits &= self.scaling.shape[1] == sum(self.layout.values())
        return fits and bool(np.isfinite(scores).all() and (self.typical >= 0).all())

    def member(self, number: int) -> "Iteration":
        """The iteration with one of its networks."""
        return replace(self, networks=[self.networks[number % len(self.networks)]])

    def predict(self, inputs: Floats) -> Floats:
        def block(start: int, end: int) -> Floats:
            scaled = self.scaled(inputs[start:end])
            return softmax(np.mean([network(scaled) for network in self.networks], axis=0))

        return np.concatenate(map_blocks(block, len(inputs), 1000))

    def adjust(self, predicted: Floats, seen: Seen) -> Floats:
        """A tag that the text seems to have more of than most languages is likely overguessed."""
        counts = seen.profile.text.counts
        found = counts @ seen.evidence.revise(predicted) / counts.sum()
        guess = (predicted * ((self.typical + 0.01) / (found + 0.01))).astype(predicted.dtype)
        if len(seen.guess):
            guess = guess ** (1 - INERTIA) * seen.guess**INERTIA
        return normalized(guess)


@dataclass(frozen=True, eq=False)
class TagPrior:
    iterations: Sequence[Iteration]

    def first_prediction(self, profile: Profile) -> Floats:
        """It reads no evidence, so it holds as long as the text stays the same."""
        first, nothing = self.iterations[0], KnownTags.by_name(profile.text.vocabulary, None, UPOS)
        return first.predict(BLOCKS.inputs(first.layout, Seen(profile, nothing, NO_GUESS)))

    def guess(self, profile: Profile, evidence: KnownTags, first: Floats | None = None) -> Floats:
        """[word, UPOS]: each word's shares of the tags, before its own evidence is counted."""
        first = self.first_prediction(profile) if first is None else first
        guess = self.iterations[0].adjust(first, Seen(profile, evidence, NO_GUESS))
        for iteration in self.iterations[1:]:
            seen = Seen(profile, evidence, guess)
            guess = iteration.adjust(iteration.predict(BLOCKS.inputs(iteration.layout, seen)), seen)
        return guess

    def member(self, number: int) -> "TagPrior":
        """A quicker prior, with one network in each iteration."""
        return TagPrior([iteration.member(number) for iteration in self.iterations])

    def record(self) -> Record:
        iterations = {
            str(number): Record(
                "round",
                {"inputs": list(iteration.layout.items())},
                {"scaling": iteration.scaling, "typical": iteration.typical},
                {
                    str(fold): Record("network", arrays=network.arrays())
                    for fold, network in enumerate(iteration.networks)
                },
            )
            for number, iteration in enumerate(self.iterations)
        }
        return Record("tag prior", parts=iterations)

    @classmethod
    def restore(cls, record: Record) -> "TagPrior":
        iterations = [
            Iteration(
                BLOCKS.restore(part.fields.get("inputs") or first_layout(number)),
                [FeedForward.restore(network.arrays) for network in part.parts.values()],
                **part.arrays,
            )
            for number, part in enumerate(record.parts.values())
        ]
        if not iterations or not all(iteration.is_sound() for iteration in iterations):
            raise ValueError("its arrays do not fit together")
        return cls(iterations)


def first_layout(number: int) -> list[tuple[str, int]]:
    """The inputs of an iteration in a prior of format 1, which does not list them."""
    return [(f"{name} v1", width) for name, width in (_LATER if number else _FIRST)]
