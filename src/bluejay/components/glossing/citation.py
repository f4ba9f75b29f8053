"""From a word of the translation to the gloss that this person would make of it.

A translation has `walked` where the gloss has `walk`. Such endings are learned from their examples.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

LONGEST_ENDING = 6


@dataclass(frozen=True, eq=False)
class Citation:
    rules: Mapping[str, Mapping[str, float]]
    """By ending: each that the gloss has instead, and how often."""

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]]) -> "Citation":
        """From distinct pairs of a word and its gloss."""
        shown, chances = Counter[tuple[str, str]](), Counter[str]()
        for word, gloss in pairs:
            same = Prefix.similarity(word, gloss)
            for cut in range(max(len(word) - LONGEST_ENDING, 1), len(word) + 1):
                chances[word[cut:]] += 1
                if same - 2 <= cut <= same:
                    shown[word[cut:], gloss[cut:]] += 1
        rules = defaultdict[str, dict[str, float]](dict)
        for (old, new), count in shown.items():
            if count > 1:
                rules[old][new] = (count - 0.7) / (chances[old] + 1)
        return cls(dict(rules))

    def forms(self, word: str) -> dict[str, float]:
        found = {word: 0.0}
        for cut in range(len(word), max(len(word) - LONGEST_ENDING, 2) - 1, -1):
            if rules := self.rules.get(word[cut:]):
                trust = min(sum(rules.values()), 0.8)
                found = {form: chance * (1 - trust) for form, chance in found.items()}
                for new, chance in rules.items():
                    found[word[:cut] + new] = found.get(word[:cut] + new, 0) + chance
        return found
