"""FEATS: a log-linear choice among the bundles of features that were seen with the word's tag.

A bundle scores the sum of its `Name=Value` pairs, so all bundles and tags share what is learned
about a pair, and no bundle is written that the person never used.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from bluejay.components.features.cues import Cues
from bluejay.components.lesson import FEWEST_OF_A_CLASS, FEWEST_WORDS
from bluejay.components.morphology.words import TaggedWords, folded, indicators
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.record import Record
from bluejay.data.text import numbered
from bluejay.data.universal_tags import UPOS

EPOCHS = 5
BATCH = 48
RATE = 0.5
MARGIN = 3.0
"""Every wrong bundle gets this head start in training: softmax-margin (Gimpel & Smith 2010)."""
MOST_STEPS = 2000
"""With many examples, fewer epochs do."""
MOST_CUES = 100_000
"""Only the commonest are kept, which bounds the memory and the model file."""
WORDS_IN_A_BLOCK = 100_000


@dataclass(frozen=True, eq=False)
class FeatureClassifier:
    bundles: Sequence[tuple[int, str]]
    """Each tag and FEATS that were seen together."""
    cues: Sequence[str]
    weights: Floats
    """[cue, pair]"""
    closed: Mapping[str, Sequence[str]]
    """The pairs whose examples are too few to go by, each with the only words that may take it."""

    @classmethod
    def learn(
        cls,
        words: TaggedWords,
        lemmas: Column | None,
        feats: Column,
        examples: Ints,
        fair: Bools,
        seed: int,
    ) -> "FeatureClassifier":
        """`fair` says which examples are from sentences whose features are complete."""
        given = feats.take(examples).compact().map(_in_order)
        labels = list(zip(words.tags[examples].tolist(), given, strict=True))
        numbers = numbered(sorted(labels))
        cues = Cues.of(words, lemmas, examples)
        bundles, names = list(numbers), cues.names
        right = np.array([numbers[label] for label in labels])
        matrix = cues.matrix(numbered(names))
        kept = np.sort(np.argsort(-np.bincount(matrix.indices), kind="stable")[:MOST_CUES])
        weights = _fit(matrix[:, kept], right, bundles, seed)
        return cls(
            bundles,
            [names[cue] for cue in kept.tolist()],
            weights,
            _closed(words.forms.take(examples).map(folded), labels, fair),
        )

    def predict(self, words: TaggedWords, lemmas: Column | None, otherwise: Column) -> Column:
        """A word that may take no bundle of its tag keeps its cell in `otherwise`."""
        pairs, tags = _pairs(self.bundles), np.array([tag for tag, _ in self.bundles])
        choices, forms = np.full(len(words.tags), -1), words.forms.map(folded)
        limits = [
            [set(self.closed[pair]) for pair in feats.split("|") if pair in self.closed]
            for _, feats in self.bundles
        ]
        for start in range(0, len(choices), WORDS_IN_A_BLOCK):
            block = np.arange(start, min(start + WORDS_IN_A_BLOCK, len(choices)))
            scores = Cues.of(words, lemmas, block).scores(self._columns, self.weights)
            for tag in np.unique(tags):
                options, rows = np.flatnonzero(tags == tag), words.tags[block] == tag
                totals, own = pairs[options] @ scores[rows].T, forms.take(block[rows]).compact()
                for row, limit in enumerate(limits[option] for option in options):
                    if limit:
                        totals[row, own.index_in(list(set.intersection(*limit))) < 0] = -np.inf
                choices[block[rows]] = np.where(
                    totals.max(axis=0) > -np.inf, options[totals.argmax(axis=0)], -1
                )
        chosen = Column.coded(choices, [feats for _, feats in self.bundles])
        return chosen.where(choices >= 0, otherwise)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return numbered(self.cues)

    def record(self) -> Record:
        fields = {"bundles": self.bundles, "cues": self.cues, "closed": self.closed}
        return Record("feature classifier", fields, {"weights": self.weights})

    @classmethod
    def restore(cls, record: Record) -> "FeatureClassifier":
        bundles = [(tag, feats) for tag, feats in record.fields["bundles"]]
        cues, weights = tuple(record.fields["cues"]), record.arrays["weights"]
        fits = (
            bundles
            and all(tag in range(len(UPOS)) for tag, _ in bundles)
            and weights.shape == (len(cues), _pairs(bundles).shape[1])
            and len(set(cues)) == len(cues)
        )
        if not fits or weights.dtype != np.float32 or not np.isfinite(weights).all():
            raise ValueError("its weights for features do not fit its cues")
        return cls(bundles, cues, weights, dict(record.fields.get("closed", {})))


def _closed(forms: Column, labels: Sequence[tuple[int, str]], fair: Bools) -> dict[str, list[str]]:
    """Words that a person picked out are examples only among enough others of their tag."""
    of_tag, bundles = defaultdict(set), defaultdict(set)
    for form, (tag, feats) in zip(forms, labels, strict=True):
        of_tag[tag].add(form)
        bundles[tag].add(feats)
    having, telling = defaultdict(set), defaultdict(set)
    for form, (tag, feats), is_fair in zip(forms, labels, fair, strict=True):
        for pair in feats.split("|") if feats != BLANK else ():
            having[pair].add(form)
            if is_fair or (len(of_tag[tag]) >= FEWEST_OF_A_CLASS and len(bundles[tag]) > 1):
                telling[pair].add(form)
    return {pair: sorted(own) for pair, own in having.items() if len(telling[pair]) < FEWEST_WORDS}


def _in_order(feats: str) -> str:
    """The pairs in the order that Universal Dependencies asks for."""
    return "|".join(sorted(set(feats.split("|")), key=lambda pair: (pair.lower(), pair)))


def _pairs(bundles: Sequence[tuple[int, str]]) -> csr_array:
    """[bundle, pair]"""
    rows = [feats.split("|") for _, feats in bundles]
    return indicators(rows, numbered(chain.from_iterable(rows)))


def _fit(cues: csr_array, right: Ints, bundles: Sequence[tuple[int, str]], seed: int) -> Floats:
    """AdaGrad with one step size for each cue. A step touches only the cues of its batch."""
    pairs, tags = _pairs(bundles), np.array([tag for tag, _ in bundles])
    by_pair = pairs.T.tocsr()
    weights = np.zeros((cues.shape[1], pairs.shape[1]), np.float32)
    squares = np.ones(cues.shape[1], np.float32)
    random = np.random.default_rng(seed)
    for _ in range(min(EPOCHS, math.ceil(MOST_STEPS * BATCH / len(right)))):
        order = random.permutation(len(right))
        for start in range(0, len(order), BATCH):
            chosen = order[start : start + BATCH]
            batch, answers = cues[chosen], (right[chosen], np.arange(len(chosen)))
            used, columns = np.unique(batch.indices, return_inverse=True)
            batch = csr_array((batch.data, columns, batch.indptr), shape=(len(chosen), len(used)))
            current = weights[used]
            scores = pairs @ (batch @ current).T
            scores[tags[:, None] != tags[right[chosen]]] = -np.inf
            scores[answers] -= MARGIN
            errors = np.exp(scores - scores.max(axis=0))
            errors /= errors.sum(axis=0)
            errors[answers] -= 1
            gradient = batch.T @ (by_pair @ errors).T
            squares[used] += np.einsum("cp,cp->c", gradient, gradient)
            gradient *= (RATE / np.sqrt(squares[used]))[:, None]
            weights[used] = current - gradient
    return weights
