"""Paired differences with 95% intervals, and what they say about a claim."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from bluejay.data.arrays import Floats, Ints

RESAMPLES = 2000


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        interval = "" if np.isnan(self.low) else f" ({self.low:z.1f}, {self.high:z.1f})"
        return f"{self.mean:+z.1f}{interval}".replace("-", "−")

    def verdict(self, published: float | None) -> str:
        """On a claimed gain, whose size may not be known."""
        if np.isnan(self.low):
            return "undecided"
        smaller = published is not None and self.high < published
        if self.low > 0:
            return "holds, smaller" if smaller else "holds"
        if self.high < 0:
            return "reversed"
        return "not found" if smaller else "undecided"


def over_seeds(gains: Floats) -> Estimate:
    """The mean of gains by seed and language. The languages are fixed, and the seeds a sample.

    It is a t interval, with Welch and Satterthwaite's degrees of freedom.
    """
    (seeds, languages), mean = gains.shape, float(gains.mean())
    if seeds < 2:
        return Estimate(mean, np.nan, np.nan)
    variances = gains.var(axis=0, ddof=1) / seeds
    if not variances.any():
        return Estimate(mean, mean, mean)
    freedom = (seeds - 1) * variances.sum() ** 2 / (variances**2).sum()
    margin = stats.t.ppf(0.975, freedom) * np.sqrt(variances.sum()) / languages
    return Estimate(mean, mean - margin, mean + margin)


def over_sentences(corpora: Sequence[tuple[Ints, Ints]]) -> Estimate:
    """The mean gain in accuracy over corpora, by the bootstrap.

    A corpus gives, for each sentence, the gain in right words and the words that are scored.
    """
    random, resampled = np.random.default_rng(0), []
    for gains, words in corpora:
        drawn = random.integers(len(words), size=(RESAMPLES, len(words)))
        resampled.append(100 * gains[drawn].sum(axis=1) / words[drawn].sum(axis=1).clip(1))
    mean = np.mean([100 * gains.sum() / words.sum() for gains, words in corpora])
    return Estimate(float(mean), *np.percentile(np.mean(resampled, axis=0), [2.5, 97.5]))
