"""Which sentences and words of one version of a text are which of another.

Sentences are paired by their ids, then by their words where those are unique or follow a pair
(Heckel 1978), and last by likeness. That takes time in proportion to the text.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein

from bluejay.data.arrays import Ints, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.matching import Match, letter_changes, letters, share_a_script, word_matches
from bluejay.data.notes import GUID, STABLE_IDS

TELLING_WORDS = 3
"""A shorter sentence may well be said twice, so its words alone do not show which one it is."""
LEAST_LIKENESS = {"expected": 0.45, "near": 0.6, "far": 0.75, "meaning": 0.85}
"""For two sentences to be one, by how well their places agree; and for their translations."""
_ATTESTED = 3
"""In so many different words, a change of letters is one of orthography."""
_REACH = 3
_MOST_SENTENCES = 12
_NUMBER = "number"
"""A `sent_id` or a bare number may pass to another sentence, so it only shows where to look."""
_COUNTED = re.compile(r"[\d.]+")

Item = TypeVar("Item")
Key = TypeVar("Key")


class Correspondence(NamedTuple):
    sentences: list[Match]
    """Old ones with new ones, in the old order. Those that were split or joined go together."""
    words: Ints
    """For each new word its old one, or -1. Of a split or joined word, only the longest part."""
    recut: list[Match]
    """The words that were split or joined."""
    unchanged: Ints
    """For each new sentence, the old one if that has the same words, or else -1."""


def match_versions(old: LayeredText, new: LayeredText) -> Correspondence:
    """A word whose match is in doubt has none."""
    pairing = _Pairing(_Version(old), _Version(new))
    changed = pairing.run()
    same = list(pairing.same.items())
    sources, targets = np.array(same, np.int64).reshape(-1, 2).T
    words, recut = np.full(len(new.form), -1), []
    words[take_rows(new.offsets, targets)[0]] = take_rows(old.offsets, sources)[0]
    for group in changed:
        start, above = pairing.old.words(group.upper)
        first, below = pairing.new.words(group.lower)
        for upper, lower in word_matches(above, below):
            longest = max(lower, key=lambda at: len(below[at]))
            words[first + longest] = start + max(upper, key=lambda at: len(above[at]))
            if len(upper) != len(lower):
                recut.append(Match(_shifted(upper, start), _shifted(lower, first)))
    _link_respelled(pairing.old, pairing.new, changed, words)
    sentences = [*changed, *(_pair(*both) for both in same)]
    unchanged = np.full(len(new), -1)
    unchanged[targets] = sources
    return Correspondence(sorted(sentences, key=_first), words, recut, unchanged)


def _link_respelled(
    old: "_Version", new: "_Version", changed: Sequence[Match], words: Ints
) -> None:
    """In a new orthography a short word may keep few letters, but it changes as the others do."""
    linked, lost, taken = set[tuple[str, str]](), [], set(words.tolist())
    for upper, lower in changed:
        (start, above), (first, below) = old.words(upper), new.words(lower)
        for at, both in enumerate(zip(above, below, strict=False)):
            if words[first + at] == start + at:
                linked.add(both)
            elif len(above) == len(below) and words[first + at] < 0 and start + at not in taken:
                lost.append((start + at, first + at, both))
    if lost:
        counts = Counter(change for both in linked for change in letter_changes(*both))
        spellings = set(new.words(range(len(new.rows)))[1])
        for source, target, both in lost:
            changes = letter_changes(*both)
            if both[0] not in spellings and all(counts[own] >= _ATTESTED for own in changes):
                words[target] = source


class _Version:
    def __init__(self, text: LayeredText) -> None:
        self.headers, self._starts = text.headers, text.offsets.tolist()
        self.rows = list(text.text)
        self.free = set(range(len(text)))
        self._spelled = cache(lambda at: "".join(letters(w) or w for w in self.rows[at]))
        self.ids: dict[str, dict[int, str]] = {kind: {} for kind in (*STABLE_IDS, _NUMBER)}
        for at, header in enumerate(self.headers):
            for key, value, _, _ in header.notes:
                if key in STABLE_IDS and value:
                    self.ids[_NUMBER if _COUNTED.fullmatch(value) else key][at] = value
            if header.id:
                self.ids[_NUMBER].setdefault(at, header.id)

    def words(self, sentences: range) -> tuple[int, list[str]]:
        return self._starts[sentences.start], [word for at in sentences for word in self.rows[at]]

    def spelled(self, sentences: range) -> str:
        return "".join(map(self._spelled, sentences))


class _Pairing:
    def __init__(self, old: _Version, new: _Version) -> None:
        self.old, self.new = old, new
        self.same: dict[int, int] = {}
        """The sentences whose words are unchanged."""
        self._groups: list[Match] = []
        self._telling_ids: list[str] = []

    def run(self) -> list[Match]:
        """Fill `same`, and return the sentences whose words changed."""
        old, new = self.old, self.new
        evidence = self._unique(lambda side, at: side.rows[at]) + self._unique(_with_translation)
        kinds = [kind for kind in old.ids if self._is_stable(kind, evidence)]
        named = list[tuple[int, int]]()
        for kind in (kind for kind in kinds if kind != _NUMBER):
            self._take_same(self._unique(partial(_id_and_words, kind)))
            named += (pairs := self._unique(partial(_id, kind)))
            old.free.difference_update(at for at, _ in pairs)
            new.free.difference_update(other for _, other in pairs)
        self._take_same(self._unique(_with_translation))
        self._take_same(self._unique(_if_telling))
        if _NUMBER in kinds and old.rows != new.rows:
            self._take_same(self._unique(partial(_id_and_words, _NUMBER)))
        self._follow([*self.same.items(), *named, (-1, -1), (len(old.rows), len(new.rows))])
        self._take_repeated()
        for both in named:
            self._take(self._grown(_pair(*both)))
        # Ids that differ tell two sentences apart, unless the words show that all ids are new.
        is_renamed = 2 * len(self.same) >= min(len(old.rows), len(new.rows))
        self._telling_ids = [
            kind
            for kind in STABLE_IDS
            if (kind in kinds if self._shares_ids(kind) else not is_renamed)
        ]
        self._take_alike(self._unique(partial(_id, _NUMBER)) if _NUMBER in kinds else [])
        self._take_same(self._unique(_words_and_meaning))
        return list(self._fused())

    def _unique(self, key: Callable[..., Hashable]) -> list[tuple[int, int]]:
        """The free sentences whose key no other free one has, on either side. None is no key."""
        ours, theirs = (_sole({at: key(s, at) for at in s.free}) for s in (self.old, self.new))
        return [(at, theirs[own]) for own, at in ours.items() if own in theirs]

    def _is_stable(self, kind: str, evidence: Sequence[tuple[int, int]]) -> bool:
        """Ids are not if they were numbered again, or if two files only happen to share them."""
        ours, theirs = self.old.ids[kind], self.new.ids[kind]
        places = _sole(theirs)
        pairs = {at: places[id] for id, at in _sole(ours).items() if id in places}
        if kind == GUID:
            return bool(pairs)
        back = {other: at for at, other in pairs.items()}
        if any((pairs.get(i, j), back.get(j, i)) != (j, i) for i, j in evidence):
            return False
        alike = sum(self._is_alike(*both) for both in pairs.items())
        return bool(ours and theirs) and 2 * alike >= len(pairs)

    def _shares_ids(self, kind: str) -> bool:
        return not set(self.old.ids[kind].values()).isdisjoint(self.new.ids[kind].values())

    def _are_two(self, at: int, other: int, is_numbered_alike: bool) -> bool:
        """Whether alike sentences are known to be different ones, as those of a paradigm are."""
        ids = ((_id(kind, self.old, at), _id(kind, self.new, other)) for kind in self._telling_ids)
        if any(one and two and one != two for one, two in ids):
            return True
        meanings = dict(self.old.headers[at].translations)
        return not is_numbered_alike and any(
            Levenshtein.normalized_similarity(meanings[language], text) < LEAST_LIKENESS["meaning"]
            for language, text in self.new.headers[other].translations
            if language in meanings
        )

    def _is_alike(self, at: int, other: int) -> bool:
        above, below = self.old.rows[at], self.new.rows[other]
        if above == below or self._likeness(_pair(at, other)) > LEAST_LIKENESS["expected"]:
            return True
        return len(above) == len(below) and not share_a_script("".join(above), "".join(below))

    def _take_same(self, pairs: Iterable[tuple[int, int]]) -> None:
        for at, other in pairs:
            self.same[at] = other
            self.old.free.remove(at)
            self.new.free.remove(other)

    def _take(self, group: Match) -> None:
        at, other = _first(group)
        if group == _pair(at, other) and self.old.rows[at] == self.new.rows[other]:
            self.same[at] = other
        else:
            self._groups.append(group)
        self.old.free.difference_update(group.upper)
        self.new.free.difference_update(group.lower)

    def _follow(self, pairs: Sequence[tuple[int, int]]) -> None:
        """Pair the equal sentences that stand next to a pair."""
        old, new = self.old, self.new
        for step, (at, other) in product((1, -1), sorted(pairs) if old.free else ()):
            at, other = at + step, other + step
            while at in old.free and other in new.free and old.rows[at] == new.rows[other]:
                self._take_same([(at, other)])
                at, other = at + step, other + step

    def _take_repeated(self) -> None:
        """Long sentences that are equal, in their order."""
        waiting = defaultdict(list)
        for other in sorted(self.new.free, reverse=True):
            waiting[_if_telling(self.new, other)].append(other)
        for at in sorted(self.old.free):
            if at in self.old.free and (key := _if_telling(self.old, at)):
                left = waiting[key]
                while left and left[-1] not in self.new.free:
                    left.pop()
                if left:
                    self._take_same(pair := [(at, left.pop())])
                    self._follow(pair)

    def _take_alike(self, expected: Sequence[tuple[int, int]]) -> None:
        """The likest first. Each pair that is taken shows where to look for more."""
        old, new, queue, tried = self.old, self.new, list[tuple[float, int, int, str]](), set()
        numbered = set(expected)
        moved = {old.rows[at] for at in old.free} & {new.rows[at] for at in new.free}

        # Exact words come first, since tone marks alone may tell two sentences apart.
        twins = dict(self._unique(_words_and_meaning))
        spoken_for = set(twins.values())

        def offer(at: int, other: int, place: str) -> None:
            if at in old.free and other in new.free and (at, other, place) not in tried:
                tried.add((at, other, place))
                rows = {old.rows[at], new.rows[other]}
                is_free = len(rows) == 1 or not (
                    rows <= moved or at in twins or other in spoken_for
                )
                if is_free and (likeness := weighed(at, other, place)[0]):
                    heapq.heappush(queue, (-likeness, at, other, place))

        def weighed(at: int, other: int, place: str) -> tuple[float, Match]:
            """With 0 if they are not alike enough."""
            likeness = self._likeness(group := self._grown(_pair(at, other)))
            if likeness <= LEAST_LIKENESS[place] or (
                likeness < 1
                and group == _pair(at, other)
                and self._are_two(at, other, (at, other) in numbered)
            ):
                return 0, group
            return likeness, group

        def offer_beside(at: int, other: int, step: int) -> None:
            for down, across in product(range(_REACH), repeat=2):
                # The only free sentence between two pairs, on both sides
                is_sole = at + step not in old.free and other + step not in new.free
                place = "expected" if is_sole and not down + across else "near"
                offer(at + step * down, other + step * across, place)

        ends = (-1, -1), (len(old.rows), len(new.rows))
        for at, other in (*self.same.items(), *ends, *map(_first, self._groups)):
            for step in 1, -1:
                if at + step in old.free or other + step in new.free:
                    offer_beside(at + step, other + step, step)
        for place, pairs in ("expected", expected), ("far", self._sharing_rare_words()):
            for both in pairs:
                offer(*both, place)
        while queue:
            _, at, other, place = heapq.heappop(queue)
            if at in old.free and other in new.free:
                likeness, group = weighed(at, other, place)  # a neighbor may have been taken since
                if likeness:
                    self._take(group)
                    offer_beside(group.upper.stop, group.lower.stop, 1)
                    offer_beside(group.upper.start - 1, group.lower.start - 1, -1)

    def _sharing_rare_words(self) -> Iterator[tuple[int, int]]:
        ours, theirs = (
            _sole({(at, w): letters(w) for at in s.free for w in _if_telling(s, at) or ()})
            for s in (self.old, self.new)
        )
        return ((at, theirs[word][0]) for word, (at, _) in ours.items() if word in theirs)

    def _grown(self, group: Match) -> Match:
        """With the free neighbors that spell what one side lacks, as after a split or a join."""
        while len(group.upper) + len(group.lower) < _MOST_SENTENCES:
            if not (wider := next(self._wider(group), None)):
                break
            group = wider
        return group

    def _wider(self, group: Match) -> Iterator[Match]:
        sides = self.old, self.new
        for number, (name, own) in enumerate(group._asdict().items()):
            for at in sides[number].free & {own.stop, own.start - 1}:
                wider = group._replace(**{name: range(min(at, own.start), max(at + 1, own.stop))})
                parts = sides[number].spelled(range(at, at + 1)), sides[number].spelled(own)
                other = sides[1 - number].spelled(group[1 - number])
                gain = self._distance(group) - self._distance(wider)
                if 2 * gain >= len(parts[0]) and all(_is_in(part, other) for part in parts):
                    yield wider

    def _fused(self) -> Iterator[Match]:
        """Neighbors go together if words have passed from one to the other."""
        last = None
        for group in sorted(self._groups, key=_first):
            if last and (last.upper.stop, last.lower.stop) == _first(group):
                both = Match(*(range(a.start, b.stop) for a, b in zip(last, group, strict=True)))
                gain = self._distance(last) + self._distance(group) - self._distance(both)
                if gain > 1 and len(both.upper) + len(both.lower) <= _MOST_SENTENCES:
                    last = both
                    continue
            yield from [last] if last else ()
            last = group
        yield from [last] if last else ()

    def _distance(self, group: Match) -> int:
        return Levenshtein.distance(self.old.spelled(group.upper), self.new.spelled(group.lower))

    def _likeness(self, group: Match) -> float:
        spellings = self.old.spelled(group.upper), self.new.spelled(group.lower)
        return Levenshtein.normalized_similarity(*spellings)


def _sole(keys: Mapping[Item, Key]) -> dict[Key, Item]:
    """By each key that only one item has, that item."""
    counts = Counter(keys.values())
    return {key: item for item, key in keys.items() if key and counts[key] == 1}


def _is_in(part: str, whole: str) -> bool:
    """Whether half its runs of four letters are. Single letters of any sentence would be."""
    runs = [part[at : at + 4] in whole for at in range(max(len(part) - 3, 1))]
    return 2 * sum(runs) >= len(runs)


def _id(kind: str, side: _Version, at: int) -> str | None:
    return side.ids[kind].get(at)


def _id_and_words(kind: str, side: _Version, at: int) -> Hashable:
    return at in side.ids[kind] and (side.ids[kind][at], side.rows[at])


def _with_translation(side: _Version, at: int) -> Hashable:
    header = side.headers[at]
    return header.translations and (side.rows[at], header.translations, header.speaker)


def _words_and_meaning(side: _Version, at: int) -> Hashable:
    return side.rows[at], side.headers[at].translations


def _if_telling(side: _Version, at: int) -> tuple[str, ...] | None:
    row = side.rows[at]
    return row if sum(map(bool, map(letters, row))) >= TELLING_WORDS else None


def _pair(at: int, other: int) -> Match:
    return Match(range(at, at + 1), range(other, other + 1))


def _first(group: Match) -> tuple[int, int]:
    return group.upper.start, group.lower.start


def _shifted(items: range, by: int) -> range:
    return range(items.start + by, items.stop + by)
