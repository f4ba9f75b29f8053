"""Rounds of small networks. Each guesses a word's tags from the last guesses for its relatives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bluejay.annotator.feedforward import Network, softmax
from bluejay.annotator.prior_file import PriorLike, prior_part
from bluejay.annotator.tag_prior.evidence import Evidence, normalized
from bluejay.annotator.tag_prior.profile import Profile
from bluejay.data.arrays import Floats
from bluejay.data.tagsets import UPOS
from bluejay.io.model_file import Record
from bluejay.threads import map_blocks, map_threads

POOLED_TRAITS = ("class 0", "class 2", "suffix 2", "nearest")
OWN_TRAITS = 14
"""Later rounds see only shape, frequency and length, so that they rely on the relatives."""
INERTIA = 0.3
"""The weight of the last guess in the next one. It keeps the rounds from drifting."""
KNOWN_WEIGHT = 4
"""In a pool, a word whose tag is known counts as so many more words."""


@dataclass(frozen=True, eq=False)
class Round:
    networks: Sequence[Network]
    """Each was fitted without some of the languages."""
    scaling: Floats
    """The mean, spread, least and greatest value of each input in the treebanks."""
    typical: Floats
    """Each tag's share of the words in the treebanks."""

    def scaled(self, inputs: Floats) -> Floats:
        mean, spread, least, greatest = self.scaling
        return (inputs.clip(least, greatest) - mean) / spread

    def is_sound(self) -> bool:
        with np.errstate(all="ignore"):
            scores = np.array([network(self.scaled(self.scaling)) for network in self.networks])
        fits = scores.shape[1:] == (4, len(UPOS)) and self.typical.shape == (len(UPOS),)
        return fits and bool(np.isfinite(scores).all() and (self.typical >= 0).all())

    def __call__(self, profile: Profile, evidence: Evidence, last: Floats | None) -> Floats:
        seen = inputs(profile, evidence, last)

        def judge(start: int, end: int) -> Floats:
            scaled = self.scaled(seen[start:end])
            return softmax(np.mean([network(scaled) for network in self.networks], axis=0))

        guess = np.concatenate(map_blocks(judge, len(seen), 2000))
        # A tag that the text seems to have more of than most languages is likely overguessed.
        counts = profile.text.counts
        found = counts @ evidence.revise(guess) / counts.sum()
        guess *= (self.typical + 0.01) / (found + 0.01)
        if last is not None:
            guess = guess ** (1 - INERTIA) * last**INERTIA
        return normalized(guess)


@dataclass(frozen=True, eq=False)
class TagPrior:
    rounds: Sequence[Round]

    def guess(self, profile: Profile, evidence: Evidence) -> Floats:
        """The share of each UPOS tag for each word, before the word's own evidence is counted."""
        guess = None
        for round_ in self.rounds:
            guess = round_(profile, evidence, guess)
        assert guess is not None
        return guess

    def record(self) -> Record:
        rounds = {
            str(number): Record(
                "round",
                arrays={"scaling": round_.scaling, "typical": round_.typical},
                parts={
                    str(fold): Record("network", arrays=network.arrays())
                    for fold, network in enumerate(round_.networks)
                },
            )
            for number, round_ in enumerate(self.rounds)
        }
        return Record("tag prior", parts=rounds)

    @classmethod
    def restore(cls, record: Record) -> "TagPrior":
        rounds = [
            Round([Network.restore(n.arrays) for n in part.parts.values()], **part.arrays)
            for part in record.parts.values()
        ]
        if not rounds or not all(round_.is_sound() for round_ in rounds):
            raise ValueError("its arrays do not fit together")
        return cls(rounds)

    @classmethod
    def load(cls, path: "PriorLike | None" = None) -> "TagPrior":
        return prior_part("tags", path, cls.restore)


def inputs(profile: Profile, evidence: Evidence, guess: Floats | None) -> Floats:
    """What a round sees: each word's traits, and its relatives' traits or last guesses."""
    if guess is None:
        pooled = map_threads(lambda name: profile.alike[name](profile.traits), POOLED_TRAITS)
        return np.hstack([profile.traits, *pooled])
    shares, known = evidence.revise(guess), evidence.known
    weight = 1 + KNOWN_WEIGHT * known
    votes = np.hstack([weight * shares, weight * known, weight, np.ones_like(weight)])

    def poll(name: str) -> Floats:
        total = profile.alike[name](votes).clip(0)
        return total[:, :-2] * (total[:, -1:] / (total[:, -2:-1] + np.float32(1e-4)))

    beside = [pool(shares) for pool in profile.beside]
    polled = np.sqrt(np.hstack([guess, *beside, *map_threads(poll, list(profile.alike))]))
    return np.hstack([profile.traits[:, :OWN_TRAITS], evidence.inside, polled])
