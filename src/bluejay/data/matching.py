"""Which items of one sequence go with which of another. A match that is in doubt is left out."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import Levenshtein


class Match(NamedTuple):
    """Some items of each sequence. Where one side is empty, the other goes with nothing."""

    upper: range
    lower: range


Cost: TypeAlias = Callable[[range, range], float]

MARGIN = 0.75
"""A match is in doubt if its items can be matched otherwise for less than this much more."""
UNLIKE = 0.35
"""Spellings with a lower `likeness` say nothing of each other."""
_DRIFT = 4
_MOST_STEPS = 400_000


def sure_matches(
    sizes: tuple[int, int], cost: Cost, widest: tuple[int, int], margin: float = MARGIN
) -> list[Match]:
    """Those of the cheapest way through both sequences, in order, with no empty side.

    One item may go with several, up to `widest` on each side.
    """
    steps = [(step, cost(*step)) for step in _steps(*sizes, widest)]
    before, after = {(0, 0): 0.0}, {sizes: 0.0}
    for (upper, lower), own in steps:
        end, total = (upper.stop, lower.stop), before.get((upper.start, lower.start), inf) + own
        before[end] = min(total, before.get(end, inf))
    for (upper, lower), own in reversed(steps):
        start, total = (upper.start, lower.start), after.get((upper.stop, lower.stop), inf) + own
        after[start] = min(total, after.get(start, inf))
    choices: list[set[Match]] = [set() for _ in range(sizes[0])]
    for step, own in steps:
        upper, lower = step
        total = before.get((upper.start, lower.start), inf) + own
        if total + after.get((upper.stop, lower.stop), inf) < before.get(sizes, -inf) + margin:
            for item in upper:
                choices[item].add(step)
    sure = dict.fromkeys(next(iter(own)) for own in choices if len(own) == 1)
    return [m for m in sure if m.lower and all(len(choices[item]) == 1 for item in m.upper)]


def _steps(uppers: int, lowers: int, widest: tuple[int, int]) -> Iterator[Match]:
    """Those that stay near the diagonal, and none if even they would take too long."""
    least, most = min(lowers - uppers, 0) - _DRIFT, max(lowers - uppers, 0) + _DRIFT
    shapes = [(1, 0), (0, 1), *((1, k + 1) for k in range(widest[1]))]
    shapes += [(k + 1, 1) for k in range(1, widest[0])]
    if min(uppers, lowers) and uppers * min(most - least, lowers) * len(shapes) <= _MOST_STEPS:
        for i in range(uppers + 1):
            for j in range(max(i + least, 0), min(i + most, lowers) + 1):
                for down, across in shapes:
                    if i + down <= uppers and j + across <= lowers:
                        yield Match(range(i, i + down), range(j, j + across))


def spelling_cost(upper: Sequence[str], lower: Sequence[str]) -> Cost:
    """In edits of one letter. Leaving a word out costs less than spelling it into another."""
    above, below = list(map(letters, upper)), list(map(letters, lower))

    def cost(words: range, others: range) -> float:
        one, other = above[words.start : words.stop], below[others.start : others.stop]
        if not one or not other:
            return sum(0.5 + 0.7 * len(word) for word in (*one, *other) if word)
        if not any(one) or not any(other):  # marks go with marks
            return -1.0 if one == other and len(one) == 1 else inf
        return Levenshtein.distance("".join(one), "".join(other))

    return cost


def matched_words(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """By its old place, the new one of each word that was not split or joined."""
    return {one[0]: other[0] for one, other in word_matches(old, new) if len(one) == len(other)}


def word_matches(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """The words of two versions of a passage, through respellings, splits, joins and moves."""
    if len(old) == len(new) and not share_a_script("".join(old), "".join(new)):
        return _one_by_one(0, 0, len(old))  # a transliteration
    counts = Counter(old), Counter(new)
    once = {word for word, count in counts[0].items() if count == 1 == counts[1][word]}
    blocks = Levenshtein.opcodes(old, new).as_matching_blocks()
    fixed = [(b.a + k, b.b + k) for b in blocks for k in range(b.size) if old[b.a + k] in once]
    found = [Match(range(i, i + 1), range(j, j + 1)) for i, j in fixed]
    for (i, j), (end, last) in pairwise([(-1, -1), *fixed, (len(old), len(new))]):
        if i + 1 < end and j + 1 < last:
            found += _matches_between(old[i + 1 : end], new[j + 1 : last], i + 1, j + 1)
    # A word that both have once has moved, and is not its look-alike respelled.
    moved = once - {old[i] for i, _ in fixed}
    found = [m for m in found if moved.isdisjoint((*_of(old, m.upper), *_of(new, m.lower)))]
    for word in moved:
        found += _one_by_one(old.index(word), new.index(word), 1)
    return sorted(found, key=lambda match: match.upper.start)


def _matches_between(old: Sequence[str], new: Sequence[str], i: int, j: int) -> list[Match]:
    """Of words that start at these places."""
    if [letters(word) or word for word in old] == [letters(word) or word for word in new]:
        return _one_by_one(i, j, len(old))
    spelling = spelling_cost(old, new)

    def cost(upper: range, lower: range) -> float:
        if len(upper) + len(lower) <= 2:
            return spelling(upper, lower)
        # Dearer than an added word, so that a short one is not taken for a piece of its neighbor.
        ends = old[upper[0]], old[upper[-1]], new[lower[0]], new[lower[-1]]
        return 0.3 + 2 * spelling(upper, lower) if all(map(letters, ends)) else inf

    is_one = len(old) == len(new) == 1
    found = _one_by_one(0, 0, 1) if is_one else sure_matches((len(old), len(new)), cost, (3, 3))
    return [
        Match(range(i + upper.start, i + upper.stop), range(j + lower.start, j + lower.stop))
        for upper, lower in found
        if _is_respelling("".join(_of(old, upper)), "".join(_of(new, lower)))
    ]


def _is_respelling(one: str, other: str) -> bool:
    return likeness(one, other) > 0.5


def _one_by_one(i: int, j: int, size: int) -> list[Match]:
    return [Match(range(i + k, i + k + 1), range(j + k, j + k + 1)) for k in range(size)]


def _of(words: Sequence[str], places: range) -> Sequence[str]:
    return words[places.start : places.stop]


def pieces_spelled_like(text: str, words: Sequence[str]) -> list[str]:
    """Cut a text that has no spaces into one piece for each word."""
    ends, cuts = list(accumulate(map(len, words)))[:-1], [0]
    blocks = Levenshtein.opcodes("".join(words).lower(), text.lower()).as_list()
    for end in ends:
        _, start, _, first, last = next((b for b in blocks if b[1] <= end < b[2]), blocks[-1])
        cuts.append(min(first + end - start, last))
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


@lru_cache(maxsize=1 << 16)
def letters(text: str) -> str:
    """Its small letters and digits, without accents, which analyses often add or drop."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text[:200].casefold())))


def letter_changes(old: str, new: str) -> set[tuple[str, str]]:
    """Each run of letters that is replaced, with what replaces it."""
    old, new = old.casefold(), new.casefold()
    blocks = [(0, 0, 0)]
    blocks += ((b.a, b.b, b.size) for b in Levenshtein.opcodes(old, new).as_matching_blocks())
    runs = ((old[a + size : i], new[b + size : j]) for (a, b, size), (i, j, _) in pairwise(blocks))
    return {run for run in runs if any(run)}


def likeness(one: str, other: str) -> float:
    """From 0, for spellings with nothing in common, to 1."""
    return Levenshtein.normalized_similarity(letters(one), letters(other))


def share_a_script(one: str, other: str) -> bool:
    """Whether two texts can be compared by spelling, as a text and its transliteration cannot."""
    return not _scripts(one).isdisjoint(_scripts(other))


def _scripts(text: str) -> set[str]:
    """Those of at least a third of its letters."""
    if text.isascii():
        return {"LATIN"}
    names = [unicodedata.name(letter, "").partition(" ")[0] for letter in letters(text)[:60]]
    return {name for name in set(names) if 3 * names.count(name) >= len(names)} or {"LATIN"}
