"""A person's labels that the model strongly doubts, when it has learned only from the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools
from bluejay.data.labels import shown_tag
from bluejay.data.layered_text import LayeredText
from bluejay.data.morpheme_list import folded
from bluejay.pipeline.consistency.inconsistency import Inconsistency, Kind, Variant, analysis_label

FEWEST_WORDS = 500
"""With fewer labelled ones, the model's opinion is worth too little."""
STRONG = 0.95
"""The model is so sure of another label where its doubt is likely to be right."""


class Doubt(NamedTuple):
    kind: Kind
    word: int
    """Counted from 0 through the text."""
    label: str
    """The person's."""
    expected: Variant
    probability: float


def can_be_judged(own: LayeredText) -> bool:
    return any(words.sum() >= FEWEST_WORDS for words in labelled(own))


def doubted(own: LayeredText, doubts: Iterable[Doubt]) -> Iterator[Inconsistency]:
    """One for each word and label. A doubt of a label that has changed since is left out."""
    groups = defaultdict[tuple[Kind, str, str, str], list[Doubt]](list)
    for doubt in doubts:
        if _given(own, doubt.kind, doubt.word).label == doubt.label:
            word = folded(own.form[doubt.word])
            groups[doubt.kind, word, doubt.label, doubt.expected.label].append(doubt)
    for (kind, word, *_), group in groups.items():
        variants = _given(own, kind, *(doubt.word for doubt in group)), group[0].expected
        # A label that was given again and again is more often meant.
        rank = max(doubt.probability for doubt in group) / len(group) ** 0.02
        yield Inconsistency(kind, word, variants, rank >= STRONG, rank)


def _given(own: LayeredText, kind: Kind, *words: int) -> Variant:
    at = words[0]
    if kind == "doubted tag":
        tags = own.upos[at], own.xpos[at]
        return Variant(shown_tag(*tags), np.array(words), tags=tags)
    analysis = own.morphemes[at], own.gloss[at]
    return Variant(analysis_label(*analysis), np.array(words), *analysis)


def labelled(own: LayeredText) -> tuple[Bools, Bools]:
    """The words with an analysis, and those with a tag."""
    return own.morphemes.test(bool) | own.gloss.annotated, own.upos.annotated | own.xpos.annotated
