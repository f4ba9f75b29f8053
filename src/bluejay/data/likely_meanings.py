"""What a word may mean, going by the translations. It is always a guess."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

MOST_MEANINGS = 3


class LikelyMeaning(NamedTuple):
    """A word of the translations that a word of the text is linked to."""

    text: str
    strength: float
    """From 0 to 1: about the chance that a linguist would gloss the word with a form of it."""


LikelyMeanings: TypeAlias = Mapping[str, tuple[LikelyMeaning, ...]]
"""By word, the strongest first. A word with none is left out."""


def in_one_cell(meanings: Iterable[LikelyMeaning]) -> str:
    return "; ".join(f"{text} {strength:.2f}" for text, strength in meanings)


def meanings_from_json(data: Mapping[str, Iterable[tuple[str, float]]]) -> LikelyMeanings:
    found = {w: tuple(LikelyMeaning(str(t), float(s)) for t, s in own) for w, own in data.items()}
    if not all(own and all(0 <= each.strength <= 1 for each in own) for own in found.values()):
        raise ValueError("its meanings are malformed")
    return found
