"""Edit rules: what to cut from each end of a word, and what to add, to get its lemma."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

Edit: TypeAlias = tuple[int, str]
"""How many letters to cut from an end, and the letters to put there."""

LONGEST_ENDING = 7
SMOOTHING = 1.0
OTHER_TAGS = 0.25
"""The share of an edit's probability that comes from words of any tag."""
MOST_EDITS = 6
RAREST = 0.02
"""Less likely edits are dropped."""
_ANY_TAG = -1


class EditedForm(NamedTuple):
    word: str
    tag: int
    edit: Edit


@lru_cache(maxsize=1 << 16)
def edits_between(word: str, lemma: str) -> tuple[Edit, Edit] | None:
    """The edits before and after the longest shared stretch. None for a suppletive form."""
    start = size = 0
    for at in range(len(word)):
        while at + size < len(word) and word[at : at + size + 1] in lemma:
            start, size = at, size + 1
    if size < min(2, len(word), len(lemma)):
        return None
    found = lemma.index(word[start : start + size])
    return (start, lemma[:found]), (len(word) - start - size, lemma[found + size :])


class EndingEdits:
    """P(edit | tag, ending), with each ending smoothed toward the next shorter one.

    For the beginnings of words, give it the words backward.
    """

    def __init__(self, examples: Iterable[EditedForm]) -> None:
        self._seen: dict[tuple[int, str], list[Edit]] = defaultdict(list)
        self._smoothed: dict[tuple[int, str], dict[Edit, float]] = {}
        self._likeliest: dict[tuple[int, str], list[tuple[Edit, float]]] = {}
        for word, tag, edit in examples:
            for length in range(min(len(word), LONGEST_ENDING) + 1):
                ending = word[len(word) - length :]
                self._seen[tag, ending].append(edit)
                self._seen[_ANY_TAG, ending].append(edit)

    def likeliest(self, word: str, tag: int) -> list[tuple[Edit, float]]:
        ending = word[-LONGEST_ENDING:]
        while ending and (_ANY_TAG, ending) not in self._seen:
            ending = ending[1:]
        if (tag, ending) not in self._likeliest:
            mixed = {e: OTHER_TAGS * p for e, p in self._shares(_ANY_TAG, ending).items()}
            for edit, share in self._shares(tag, ending).items():
                mixed[edit] = mixed.get(edit, 0) + (1 - OTHER_TAGS) * share
            total = sum(mixed.values())
            best = sorted(mixed, key=mixed.__getitem__, reverse=True)[:MOST_EDITS]
            self._likeliest[tag, ending] = [(edit, mixed[edit] / total) for edit in best]
        return self._likeliest[tag, ending]

    def _shares(self, tag: int, ending: str) -> dict[Edit, float]:
        """Only edits that cut no more than the ending count, since only they are sure to fit."""
        if (tag, ending) not in self._smoothed:
            shares = self._shares(tag, ending[1:]) if ending else {(0, ""): 1.0}
            if seen := self._seen.get((tag, ending)):
                counts = Counter(seen)
                backoff = SMOOTHING * len(counts)
                total = len(seen) + backoff
                floor = RAREST * max(shares.values())
                shares = {e: p * backoff / total for e, p in shares.items() if p > floor}
                for edit, count in counts.items():
                    if edit[0] <= len(ending):
                        shares[edit] = shares.get(edit, 0) + count / total
            self._smoothed[tag, ending] = shares
        return self._smoothed[tag, ending]


class EditRules:
    """The edits of both ends, which are taken to be independent."""

    def __init__(self, triples: Iterable[tuple[str, int, str]]) -> None:
        """Learn from each distinct word, tag and lemma."""
        found = [(w, tag, edits) for w, tag, lemma in triples if (edits := edits_between(w, lemma))]
        self._front = EndingEdits(EditedForm(w[::-1], tag, edits[0]) for w, tag, edits in found)
        self._back = EndingEdits(EditedForm(w, tag, edits[1]) for w, tag, edits in found)

    def apply(self, word: str, tag: int) -> dict[str, float]:
        """The likely lemmas of a word, with their probabilities. The word itself is one."""
        lemmas = {word: 0.0}
        backs = self._back.likeliest(word, tag)
        for (start, prefix), front in self._front.likeliest(word[::-1], tag):
            for (cut, suffix), back in backs:
                if front * back < RAREST:
                    break
                if start + cut < len(word):
                    lemma = prefix + word[start : len(word) - cut] + suffix
                    lemmas[lemma] = lemmas.get(lemma, 0) + front * back
        return lemmas
