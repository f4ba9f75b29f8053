"""From a gloss to shares of tags: what the tables expect, revised by logistic regression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.record import Record
from bluejay.data.text import numbered
from bluejay.data.universal_tags import UPOS
from bluejay.engine.features import Features
from bluejay.evidence.glosses.english import phrase_shares
from bluejay.evidence.glosses.gloss import Gloss, Style
from bluejay.evidence.glosses.labels import KINDS, shares
from bluejay.nn.feedforward import softmax
from bluejay.nn.regression import added_weights

L2, LEAST_WEIGHT = 100.0, 0.01
COUNT_POWER, WORTH_OF_A_LANGUAGE = 0.5, 1000
SMOOTHING = 0.1

_ANY_WORD = shares(
    "NOUN 30, VERB 22, ADJ 7, ADV 8, PROPN 5, PRON 5, ADP 5, AUX 3, DET 3, PART 3, NUM 2, "
    "CCONJ 2, SCONJ 2, INTJ 2, X 1, SYM 0.1, PUNCT 0.1"
)
_RARE_WORD = shares("NOUN 10, VERB 2, ADJ 2, PROPN 2, INTJ 1, ADV 1, X 1")
_ANY_LABEL = shares("PART 5, AUX 3, ADP 2, PRON 2, DET 1, SCONJ 1, ADV 1, INTJ 1")
_NAME, _NUMERAL = shares("PROPN"), shares("NUM")


@lru_cache(maxsize=1 << 16)
def expected(gloss: Gloss, style: Style) -> Floats:
    """The shares of the tags by the tables alone."""
    kinds = [kind for kind in KINDS if not set(kind.labels).isdisjoint(gloss.labels)]
    if gloss.numeral:
        found = _NUMERAL
    elif not gloss.senses:
        found = leading([kind.alone for kind in kinds], 0.2) if kinds else _ANY_LABEL
    else:
        senses = [row for row in map(phrase_shares, gloss.senses) if row is not None]
        found = leading(senses, 0.7) if senses else _RARE_WORD
        trust = style.english ** (1 if senses else 4)
        found = trust * found + (1 - trust) * _ANY_WORD
    if gloss.capitalized:
        found = 0.2 * found + 0.8 * _NAME
    found = (1 - SMOOTHING) * found + SMOOTHING * _ANY_WORD
    if gloss.senses:
        found = found * np.prod([kind.beside for kind in kinds], axis=0)
    return found / found.sum()


def log_odds(found: Floats) -> Floats:
    """How much likelier these shares make each tag than it is for any word."""
    return np.log(found / _ANY_WORD)


def leading(rows: Sequence[Floats], decay: float) -> Floats:
    """A mean in which each row counts for less than the one before."""
    return np.average(rows, axis=0, weights=decay ** np.arange(len(rows)))


def feature_names(gloss: Gloss, style: Style, best: str) -> list[str]:
    """`best` is the tag that the tables expect. Saved weights depend on these names."""
    place = "beside" if gloss.senses else "alone"
    names = [f"{place} {label}" for label in dict.fromkeys(gloss.labels)]
    names += [f"{place} {k.name}" for k in KINDS if not set(k.labels).isdisjoint(gloss.labels)]
    names += ["clitic"] * gloss.clitic + ["capital"] * gloss.capitalized
    if gloss.senses and style.english == 1:
        names += [f"expected {best}", f"sense {' '.join(gloss.senses[0])}"]
    return names


@dataclass(frozen=True, eq=False)
class GlossModel:
    names: tuple[str, ...]
    weights: Floats
    """[name, UPOS]"""

    @classmethod
    def fit(cls, languages: Sequence[Mapping[str, Floats]]) -> "GlossModel":
        """From how often each gloss of each language has each tag."""
        offsets, names, targets = [], [], []
        for counts in languages:
            style = Style.of(counts)
            scores, described = _describe([Gloss.read(text, style) for text in counts], style)
            table = np.array(list(counts.values()), float)
            table *= table.sum(axis=1, keepdims=True) ** (COUNT_POWER - 1)
            offsets.append(scores)
            names += described
            targets.append(table * WORTH_OF_A_LANGUAGE / max(table.sum(), WORTH_OF_A_LANGUAGE))
        features, distinct = Features.named(names)
        weights = added_weights(features, np.concatenate(offsets), np.concatenate(targets), L2)
        kept = np.abs(weights).max(axis=1) >= LEAST_WEIGHT
        return cls(tuple(compress(distinct, kept)), weights[kept].astype(np.float16))

    def shares(self, glosses: Sequence[Gloss], style: Style) -> Floats:
        """[gloss, UPOS]"""
        scores, names = _describe(glosses, style)
        return softmax(scores + Features.known(names, numbered(self.names)).times(self.weights))

    def record(self) -> Record:
        return Record("gloss model", {"names": self.names}, {"weights": self.weights})

    @classmethod
    def restore(cls, record: Record) -> "GlossModel":
        names, weights = tuple(record.fields["names"]), record.arrays["weights"]
        if weights.shape != (len(names), len(UPOS)) or not np.isfinite(weights).all():
            raise ValueError("its arrays do not fit together")
        return cls(names, weights)


def _describe(glosses: Sequence[Gloss], style: Style) -> tuple[Floats, list[list[str]]]:
    scores = np.log([expected(gloss, style) for gloss in glosses]).reshape(-1, len(UPOS))
    best = [UPOS[tag] for tag in scores.argmax(axis=1)]
    return scores, [feature_names(g, style, tag) for g, tag in zip(glosses, best, strict=True)]
