"""Strings with what is known of their cuts, every span that may be a segment, and its lattices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints, beside, offsets_of, row_of_each, take_rows
from bluejay.data.text import Text
from bluejay.engine.keys import keys, mixed
from bluejay.engine.lattices.packed import END, Lattices, counted_once

JOINED, OPEN, CUT = -1, 0, 1
"""What is known of the point after a letter."""
PREFIX, STEM, SUFFIX = range(3)
"""A span's role. If affixes are told from stems, each string has one stem."""
_BASE = 0x2545F4914F6CDD1D
_INVERSE = pow(_BASE, -1, 1 << 64)


@dataclass(frozen=True, eq=False)
class Strings:
    """Each is a sentence of letters, and has at least one. A letter may be any piece of text."""

    letters: Text
    fixed: Ints
    """By letter: what the script settles of the point after it. Nothing is learned from that."""
    given: Ints
    """By letter: what a person said of that point. It overrules `fixed`."""

    @classmethod
    def of(cls, strings: Iterable[Sequence[str]]) -> "Strings":
        return cls.uncut(Text.of(strings))

    @classmethod
    def uncut(cls, letters: Text) -> "Strings":
        return cls(letters, *np.full((2, len(letters.words)), OPEN, np.int8))

    def __len__(self) -> int:
        return len(self.letters)

    def take(self, strings: Ints) -> "Strings":
        letters = take_rows(self.letters.offsets, strings)[0]
        return Strings(self.letters.take(strings), self.fixed[letters], self.given[letters])

    @cached_property
    def known(self) -> Ints:
        return self.closed(np.where(self.given == OPEN, self.fixed, self.given))

    def closed(self, points: Ints) -> Ints:
        """With a cut at the end of each string."""
        points = points.copy()
        points[self.letters.offsets[1:] - 1] = CUT
        return points

    @cached_property
    def string(self) -> Ints:
        """By letter."""
        return row_of_each(self.letters.offsets)

    @cached_property
    def letter_keys(self) -> Ints:
        return keys(self.letters.vocabulary)[self.letters.words]

    @cached_property
    def keys(self) -> Ints:
        """By string: the key that it has as a span of any string."""
        return self.keys_between(self.letters.offsets[:-1], self.letters.offsets[1:])

    def keys_between(self, start: Ints, end: Ints) -> Ints:
        """Of ``letters.words[start:end]``: the same for the same letters, in every run."""
        sums, inverses = self._polynomial
        return ((sums[end] - sums[start]) * inverses[start]).view(np.int64)

    @cached_property
    def _polynomial(self) -> tuple[Ints, Ints]:
        size = len(self.letter_keys)
        powers, inverses = (np.full(size + 1, n, np.uint64).cumprod() for n in (_BASE, _INVERSE))
        terms = self.letter_keys.view(np.uint64) * powers[:-1]
        return np.append(np.uint64(0), terms.cumsum()), inverses

    def window(self, first: int, last: int, of: Ints | None = None) -> Ints:
        """By letter: a key for the letters from so many places on to so many, or for what `of`
        has by letter. The point after a letter lies between the places 0 and 1.
        """
        of = self.letter_keys if of is None else of
        places = (beside(of, self.letters.offsets, step, -1) for step in range(first, last + 1))
        return mixed(np.full(len(of), first), last, *places)


@dataclass(frozen=True, eq=False)
class Spans:
    """Span i is ``strings.letters.words[start[i]:end[i]]``. They are in order of their ends."""

    strings: Strings
    start: Ints
    end: Ints
    role: Ints | None = None

    @classmethod
    def of(cls, strings: Strings, longest: int, points: Ints | None = None) -> "Spans":
        """All that the points allow, which are the known ones unless others are given.

        A span has more letters than `longest` only if what is known leaves no cut inside it.
        """
        points = strings.known if points is None else points
        bounds = np.append(0, np.flatnonzero(points != JOINED) + 1)
        ends = bounds[1:]
        earliest = np.minimum(ends - longest, _last_before(strings.known != JOINED)[ends - 1])
        earliest = np.maximum(earliest, _last_before(points == CUT)[ends - 1])
        counts = np.maximum(np.arange(1, len(bounds)) - bounds.searchsorted(earliest), 1)
        offsets = offsets_of(counts)
        last = row_of_each(offsets)
        return cls(strings, bounds[last + offsets[last] - np.arange(len(last))], ends[last])

    def __len__(self) -> int:
        return len(self.start)

    def take(self, spans: Ints | Bools) -> "Spans":
        role = None if self.role is None else self.role[spans]
        return Spans(self.strings, self.start[spans], self.end[spans], role)

    def with_roles(self, longest_affix: int) -> "Spans":
        """Each as a stem, and as an affix where it is short or there is no other way.

        With no affix of any length, spans have no roles.
        """
        if not longest_affix:
            return self
        inside = offsets_of(self.strings.known != JOINED)
        may = (self.length <= longest_affix) | (inside[self.end - 1] == inside[self.start])
        roles = may & ~self.is_last, np.ones(len(self), bool), may & ~self.is_first
        span, role = np.nonzero(np.column_stack(roles))
        return replace(self.take(span), role=role)

    @cached_property
    def string(self) -> Ints:
        return self.strings.string[self.start]

    @cached_property
    def length(self) -> Ints:
        return self.end - self.start

    @cached_property
    def keys(self) -> Ints:
        return self.strings.keys_between(self.start, self.end)

    @cached_property
    def keys_with_roles(self) -> Ints:
        return self.keys if self.role is None else mixed(self.keys, self.role)

    @cached_property
    def is_first(self) -> Bools:
        return np.asarray(self.start == self.strings.letters.offsets[self.string])

    @cached_property
    def is_last(self) -> Bools:
        return np.asarray(self.end == self.strings.letters.offsets[self.string + 1])

    def sum(self, by_letter: Floats | Ints | Bools) -> Floats:
        sums = np.append(0.0, by_letter.cumsum(dtype=float))
        return np.asarray(sums[self.end] - sums[self.start])

    def agree_with(self, points: Ints) -> Bools:
        cuts = offsets_of(points == CUT)
        is_bound = np.append(True, points != JOINED)
        return (cuts[self.end - 1] == cuts[self.start]) & is_bound[self.start] & is_bound[self.end]

    def lattices(
        self, among: Bools | None = None, owner: Ints | None = None, weight: Floats | None = None
    ) -> Lattices:
        """Every way to cut each string, by those spans. A span's symbol is its number.

        Strings with one `owner`, which ascends, share a lattice, each with its log `weight`. A
        string with none of the spans is in no lattice.
        """
        chosen = np.arange(len(self)) if among is None else np.flatnonzero(among)
        string, offsets = self.string[chosen], self.strings.letters.offsets
        used = np.flatnonzero(np.bincount(string, minlength=len(self.strings)))
        lattice = np.unique(used if owner is None else owner[used], return_inverse=True)[1]
        # A string's states are the points after its letters, and it shares the start and the end.
        # With roles each point has two states, for before the stem and after it.
        role, width = (0, 1) if self.role is None else (self.role[chosen], 2)
        sizes = width * np.diff(offsets)[used]
        first_state = offsets_of(np.bincount(lattice, sizes).astype(np.int64) + 2)
        shift, first = np.zeros((2, len(self.strings)), np.int64)
        shift[used] = offsets_of(sizes)[:-1] + 2 * lattice + 1 - width * (offsets[used] + 1)
        first[used] = first_state[lattice]
        source = width * self.start[chosen] + (role == SUFFIX) + (shift - first)[string]
        last = width * (offsets[used + 1] + 1) - 1 + (shift - first)[used]
        source = np.append(np.where(self.is_first[chosen], 0, source), last)
        target = width * self.end[chosen] + (role != PREFIX) + shift[string]
        target = np.append(target, first_state[lattice + 1] - 1)
        order = np.argsort(target, kind="stable")
        ending = np.zeros(len(used)) if weight is None else weight[used]
        return Lattices(
            first_state,
            offsets_of(np.bincount(target, minlength=first_state[-1])),
            source[order].astype(np.int32),
            np.append(chosen, np.full(len(used), END))[order].astype(np.int32),
            np.append(np.zeros(len(chosen)), ending)[order],
            counted_once(first_state),
        )


def _last_before(is_bound: Bools) -> Ints:
    """By letter: where the run that holds it starts, if runs end after the marked letters."""
    return np.maximum.accumulate(np.append(0, np.where(is_bound, np.arange(len(is_bound)) + 1, 0)))
