"""The sentences and words of a merged text, and which ones of each version they are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.provenance import open_breaks
from bluejay.data.versions import Correspondence, match_versions

BASE, OURS, THEIRS = SIDES = range(3)
Triple = tuple[int, int, int]


class Passage(NamedTuple):
    """A merged sentence that not all versions have word for word."""

    sentences: tuple[list[int], ...]
    """By side, those that start in it."""
    words: list[Triple]
    worded_by: list[int]
    """For each word, the side that spells it. `BASE` leaves that to whichever changed it."""
    rival: str = ""
    """How their version has it, if both changed the same words."""
    is_deleted: bool = False
    """Whether one side deleted it, while the other worked on it."""


class Recut(NamedTuple):
    """Some words of one side, which the other has split or joined."""

    side: int
    words: list[int]
    other: int
    pieces: list[int]


class Wording(NamedTuple):
    """Each array has a row for each side, with -1 where that side has nothing."""

    offsets: Ints
    sentences: Ints
    words: Ints
    worded_by: Ints
    passages: dict[int, Passage]
    recuts: list[Recut]


class Versions:
    """The base, ours and theirs, with their words linked."""

    def __init__(self, texts: Sequence[LayeredText]) -> None:
        self.texts = base, ours, theirs = texts
        self.since = {side: match_versions(base, texts[side]) for side in (OURS, THEIRS)}
        self._from_base = {s: inverse(own.words, len(base.form)) for s, own in self.since.items()}
        self._new = [_unmatched(self.since[side], len(texts[side])) for side in (OURS, THEIRS)]
        self._added = _among_new(ours, theirs, self._new)
        to_ours = followed(self.since[THEIRS].words, self._from_base[OURS])
        to_ours = np.maximum(to_ours, self._added.words)
        self._across = {THEIRS: to_ours, OURS: inverse(to_ours, len(ours.form))}
        self._recut = {at for own in self.since.values() for m in own.recut for at in m.upper}
        self._rows = [row_of_each(text.offsets) for text in texts]
        self._open = [text.by_word(open_breaks(text)) for text in texts]

    def wording(self, worked_on: Mapping[int, Bools]) -> Wording:
        """`worked_on` has, by side, the sentences that must stay though the other deleted them."""
        plain = self._plain()
        passages = [p for chunk in self._chunks(plain) for p in self._passages(chunk, worked_on)]
        firsts = [[self._first(p, side) for side in SIDES] for p in passages]
        sentences = np.hstack([plain, np.array(firsts, np.int64).reshape(-1, 3).T])
        sizes = [np.append(np.diff(text.offsets), 0) for text in self.texts]
        lengths = np.maximum(sizes[OURS][plain[OURS]], sizes[THEIRS][plain[THEIRS]])
        words = np.full((3, lengths.sum()), -1)
        for side, text in enumerate(self.texts):
            has = plain[side] >= 0
            words[side, has.repeat(lengths)] = take_rows(text.offsets, plain[side, has])[0]
        worded_by = [BASE] * words.shape[1] + [side for p in passages for side in p.worded_by]
        more = np.array([word for p in passages for word in p.words], np.int64).reshape(-1, 3)
        offsets = offsets_of([*lengths.tolist(), *(len(p.words) for p in passages)])
        order = _order(sentences)
        places, offsets = take_rows(offsets, order)
        words = np.hstack([words, more.T])[:, places]
        # A side that lacks a word which stays has taken no label from it.
        words[BASE, (words[OURS] < 0) | (words[THEIRS] < 0)] = -1
        rows = inverse(order, len(order))[plain.shape[1] :].tolist()
        return Wording(
            offsets,
            sentences[:, order],
            words,
            np.array(worded_by, np.int8)[places],
            dict(zip(rows, passages, strict=True)),
            list(self._recuts()),
        )

    def _plain(self) -> Ints:
        """The sentences whose words no side has changed, and those that only one side has."""
        size = len(self.texts[BASE])
        ours, theirs = (inverse(own.unchanged, size) for own in self.since.values())
        kept = np.flatnonzero((ours >= 0) & (theirs >= 0))
        same = np.flatnonzero(self._added.unchanged >= 0)
        shared = [at for match in self._added.sentences for at in match.upper]
        parts: list[tuple[Ints | int, ...]] = [
            (kept, ours[kept], theirs[kept]),
            (-1, self._added.unchanged[same], same),
            (-1, np.setdiff1d(self._new[0], shared), -1),
            (
                -1,
                -1,
                np.intersect1d(self._new[1], _unmatched(self._added, len(self.texts[THEIRS]))),
            ),
        ]
        return np.hstack([np.stack(np.broadcast_arrays(*part)) for part in parts])

    def _chunks(self, plain: Ints) -> Iterator[list[list[int]]]:
        """By side, the other sentences that have words in common."""
        done, linked = set(plain[BASE].tolist()), defaultdict(list)
        for side, own in self.since.items():
            for match in own.sentences:
                for at in () if match.upper[0] in done else match.upper:
                    linked[at].append((side, match))
        for start in sorted(linked):
            chunk, waiting = [set[int](), set[int](), set[int]()], [start]
            while waiting:
                chunk[BASE].add(at := waiting.pop())
                for side, (upper, lower) in linked.pop(at, ()):
                    chunk[side].update(lower)
                    waiting += upper
            if chunk[OURS] or chunk[THEIRS]:
                yield list(map(sorted, chunk))
        for upper, lower in self._added.sentences:
            if self._added.unchanged[lower[0]] < 0:
                yield [[], list(upper), list(lower)]

    def _passages(
        self, chunk: list[list[int]], worked_on: Mapping[int, Bools]
    ) -> Iterator[Passage]:
        words = [self._words(side, own) for side, own in enumerate(chunk)]
        if not (chunk[OURS] and chunk[THEIRS]):
            side = OURS if chunk[OURS] else THEIRS
            for at in chunk[side] if worked_on[side][chunk[side]].any() else ():
                own = [self._triple(side, word) for word in self._words(side, [at])]
                alone = tuple([at] * (other == side) for other in SIDES)
                yield Passage(alone, own, [side] * len(own), is_deleted=True)
            return
        rows, clashes = list[list[tuple[Triple, int]]](), set[int]()
        for word, side, starts, is_clash in self._merged_words(words):
            if word is not None:
                if starts or not rows:
                    rows.append([])
                rows[-1].append((word, side))
            if is_clash:
                clashes.add(max(len(rows) - 1, 0))
        homes = [self._homes(side, own, rows) for side, own in enumerate(chunk)]
        rival = " / ".join(" ".join(self._forms(THEIRS, [at])) for at in chunk[THEIRS])
        for number, row in enumerate(rows):
            sentences = tuple([at for at in own if own[at] == number] for own in homes)
            triples, sides = map(list, zip(*row, strict=True))
            yield Passage(sentences, triples, sides, rival * (number in clashes))

    def _merged_words(
        self, words: Sequence[list[int]]
    ) -> Iterator[tuple[Triple | None, int, bool, bool]]:
        """Each word, who spells it, whether it starts a sentence, and whether the sides clash.

        As in diff3, each stretch between two words that all have comes from whoever changed it.
        """
        ends = len(words[BASE]), len(words[OURS]), len(words[THEIRS])
        for before, after in pairwise([(-1, -1, -1), *self._fixed_points(words), ends]):
            spans = [words[s][before[s] + 1 : after[s] + 1] for s in SIDES]
            gaps = [words[s][before[s] + 1 : after[s]] for s in SIDES]
            breaks = [[self._starts(s, word) for word in spans[s]] for s in SIDES]
            base, ours, theirs = ((breaks[s], [self._form(s, w) for w in gaps[s]]) for s in SIDES)
            side = THEIRS if ours == base != theirs else OURS
            guessed = self._only_guessed(gaps, breaks)
            if len(guessed) == 1:
                side = OURS + THEIRS - guessed[0]
            for at, word in enumerate(gaps[side]):
                triple = self._triple(side, word)
                if ours == theirs:
                    triple = triple[BASE], word, gaps[THEIRS][at]
                yield triple, side, breaks[side][at], False
            yield None, side, False, base != ours != theirs != base and not guessed
            if after != ends:
                triple = spans[BASE][-1], spans[OURS][-1], spans[THEIRS][-1]
                spellings = {self._form(s, word) for s, word in enumerate(triple)}
                yield triple, BASE, breaks[side][-1], len(spellings) == 3

    def _only_guessed(self, gaps: Sequence[list[int]], starts: Sequence[list[bool]]) -> list[int]:
        """The sides whose word breaks are guesses, in a stretch that differs in nothing else."""
        found = [s for s in (OURS, THEIRS) if gaps[s] and self._open[s][gaps[s]].all()]

        def written(side: int) -> str:
            forms = [*(self._form(side, word) for word in gaps[side]), ""]
            return "".join("\n" * new + f for new, f in zip(starts[side], forms, strict=False))

        return found if found and written(OURS) == written(THEIRS) else []

    def _fixed_points(self, words: Sequence[list[int]]) -> list[Triple]:
        """The places of the words that nobody has deleted, recut or moved."""
        ours, theirs = ({word: at for at, word in enumerate(own)} for own in words[1:])
        points = [
            (at, ours[one], theirs[other])
            for at, word in enumerate(words[BASE])
            if word not in self._recut
            and (one := self._from_base[OURS].item(word)) in ours
            and (other := self._from_base[THEIRS].item(word)) in theirs
        ]
        places = np.array(points, np.int64).reshape(-1, 3)
        in_order = np.maximum.accumulate(places) == np.minimum.accumulate(places[::-1])[::-1]
        return [point for point, kept in zip(points, in_order.all(axis=1), strict=True) if kept]

    def _homes(
        self, side: int, sentences: list[int], rows: Sequence[Sequence[tuple[Triple, int]]]
    ) -> dict[int, int]:
        """The merged sentence in which each of a side's starts."""
        homes = dict.fromkeys(sentences, 0)
        for number, row in reversed(list(enumerate(rows))):
            homes |= {self._rows[side].item(w[side]): number for w, _ in row if w[side] >= 0}
        return {at: homes[at] for at in sentences}

    def _first(self, passage: Passage, side: int) -> int:
        own = (self._rows[side].item(word[side]) for word in passage.words if word[side] >= 0)
        return next(iter(passage.sentences[side] or own), -1)

    def _recuts(self) -> Iterator[Recut]:
        for other, side in (OURS, THEIRS), (THEIRS, OURS):
            for upper, lower in self.since[other].recut:
                yield Recut(BASE, list(upper), other, list(lower))
                yield Recut(side, self._from_base[side][upper].tolist(), other, list(lower))
        for upper, lower in self._added.recut:
            yield Recut(THEIRS, list(lower), OURS, list(upper))

    def _triple(self, side: int, word: int) -> Triple:
        base, other = self.since[side].words.item(word), self._across[side].item(word)
        return (base, word, other) if side == OURS else (base, other, word)

    def _words(self, side: int, sentences: Sequence[int]) -> list[int]:
        offsets = self.texts[side].offsets
        return [word for at in sentences for word in range(*offsets[at : at + 2].tolist())]

    def _form(self, side: int, word: int) -> str:
        text = self.texts[side].text
        return text.vocabulary[text.words.item(word)]

    def _forms(self, side: int, sentences: Sequence[int]) -> list[str]:
        return [self._form(side, word) for word in self._words(side, sentences)]

    def _starts(self, side: int, word: int) -> bool:
        return bool(self.texts[side].offsets.item(self._rows[side].item(word)) == word)


def inverse(links: Ints, size: int) -> Ints:
    """For each of so many items, what is linked to it, or -1."""
    found, linked = np.full(size, -1), np.flatnonzero(links >= 0)
    found[links[linked]] = linked
    return found


def followed(first: Ints, second: Ints) -> Ints:
    """Two links in a row. -1 is none."""
    return np.append(second, -1)[first]


def _among_new(ours: LayeredText, theirs: LayeredText, new: Sequence[Ints]) -> Correspondence:
    """Of the sentences that both added. They are matched in their places among the others."""
    if not all(map(len, new)):
        return Correspondence([], np.full(len(theirs.form), -1), [], np.full(len(theirs), -1))
    found, (above, below) = match_versions(ours, theirs), (set(own.tolist()) for own in new)
    kept = [m for m in found.sentences if above.issuperset(m.upper) and below.issuperset(m.lower)]
    words = theirs.by_word(rows := np.isin(range(len(theirs)), [n for m in kept for n in m.lower]))
    recut = [match for match in found.recut if words[match.lower.start]]
    return Correspondence(
        kept, np.where(words, found.words, -1), recut, np.where(rows, found.unchanged, -1)
    )


def _unmatched(found: Correspondence, size: int) -> Ints:
    return np.setdiff1d(np.arange(size), [at for match in found.sentences for at in match.lower])


def _order(sentences: Ints) -> Ints:
    """Ours, unless only theirs has moved some. The other side's follow what they follow there."""

    def has_moved(side: int) -> bool:
        own = sentences[:, (sentences[BASE] >= 0) & (sentences[side] >= 0)]
        return bool((np.diff(own[BASE, np.lexsort(own[[BASE, side]])]) < 0).any())

    lead, other = (THEIRS, OURS) if has_moved(THEIRS) and not has_moved(OURS) else (OURS, THEIRS)
    places, shared = sentences[lead].astype(float), sentences[lead] >= 0
    rows = np.flatnonzero(sentences[other] >= 0)
    rows = rows[np.argsort(sentences[other, rows], kind="stable")]
    last = next((places[row] - 0.5 for row in rows if shared[row]), np.inf)
    for row in rows.tolist():
        places[row] = last = places[row] if shared[row] else last
    # The pieces of a split sentence have one place, and are in their order already.
    return np.lexsort([np.where(shared, -1, sentences[other]), places])
