"""What a tagger knows about a word: its identity, its spelling and its clusters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, pairwise, repeat, zip_longest
from typing import TypeAlias
from unicodedata import category

import numpy as np

from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.text import encode, numbered
from bluejay.engine.kernels.linear import lanes_for, sum_listed_rows
from bluejay.engine.letters import KeyedNames, Letters
from bluejay.threads import map_threads

FeatureFunction: TypeAlias = Callable[[str], Iterable[str]]
"""A word to the names of its features. Each name gets one weight for each tag."""

ROWS_IN_A_BLOCK = 6000


def spelling_features(word: str) -> list[str]:
    """Suffixes of one to three characters, initial capital, hyphen and digit."""
    names = [f"suffix={word[-length:]}" for length in (1, 2, 3) if length <= len(word)]
    if word[:1].isupper():
        names.append("capital")
    if not word.isalpha():
        names += ["hyphen"] * ("-" in word) + ["digit"] * any(map(str.isdigit, word))
    return names


def form_features(word: str) -> list[str]:
    """Those, and more of a word's ends and shape. Saved models depend on these names."""
    names = spelling_features(word)
    lower = word.lower()
    names += [f"prefix={lower[:length]}" for length in (1, 2, 3) if length < len(lower)]
    if len(lower) > 4:
        names.append(f"suffix={lower[-4:]}")
    if not word.isalpha():
        kinds = {category(character)[0] for character in word}
        names.append(f"kinds={''.join(sorted(kinds))}")
    elif word.isupper():
        names.append("capitals")
    return names


def rows_of(words: Sequence[str], rows: Mapping[str, int], fold: Callable[[str], str]) -> Ints:
    """Each word's row, or -1. A new word may owe its capital to the start of a sentence."""
    found = _looked_up(words, rows)
    new = list(compress(words, (found < 0).tolist()))
    if (folded := fold(joined := " ".join(new))) != joined:  # in one call, which is far quicker
        spellings = folded.split(" ") if folded.count(" ") < len(new) else map(fold, new)
        found[found < 0] = _looked_up(spellings, rows)
    return found


def _looked_up(names: Iterable[str], numbers: Mapping[str, int]) -> Ints:
    return np.fromiter(map(numbers.get, names, repeat(-1)), np.int32)


@dataclass(frozen=True, eq=False)
class Features:
    """A sparse matrix of ones. Row i has the columns ``columns[offsets[i]:offsets[i + 1]]``."""

    offsets: Ints
    columns: Ints
    width: int

    @classmethod
    def named(cls, names: Sequence[Sequence[str]]) -> tuple["Features", tuple[str, ...]]:
        """The matrix of each row's feature names, and the name of each column."""
        columns, distinct = encode(list(chain.from_iterable(names)))
        return cls(offsets_of(list(map(len, names))), columns, len(distinct)), distinct

    @classmethod
    def known(cls, names: Sequence[Sequence[str]], columns: Mapping[str, int]) -> "Features":
        """The same over given columns, without the names that have none."""
        found = _looked_up(chain.from_iterable(names), columns)
        offsets = offsets_of(found >= 0)[offsets_of(list(map(len, names)))]
        return cls(offsets, found[found >= 0], len(columns))

    @classmethod
    def one_hot(cls, columns: Ints) -> "Features":
        """One column for each row, or none for -1."""
        width = int(columns.max(initial=-1)) + 1
        return cls(offsets_of(columns >= 0), columns[columns >= 0].astype(np.int32), width)

    @classmethod
    def of_groups(cls, groupings: Sequence[Ints]) -> "Features":
        """A column for each group of each way to group the rows."""
        return cls.side_by_side([cls.one_hot(grouping) for grouping in groupings])

    @classmethod
    def side_by_side(cls, blocks: Sequence["Features"]) -> "Features":
        starts = offsets_of([block.width for block in blocks]).tolist()
        rows = np.concatenate([row_of_each(block.offsets) for block in blocks])
        columns = np.concatenate([b.columns + s for b, s in zip(blocks, starts, strict=False)])
        offsets = np.sum([block.offsets for block in blocks], axis=0)
        return cls(offsets, columns[np.argsort(rows, kind="stable")], starts[-1])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: Ints) -> tuple["Features", Ints]:
        """These rows over only the columns that they use, and those columns."""
        entries, offsets = take_rows(self.offsets, rows)
        used, columns = np.unique(self.columns[entries], return_inverse=True)
        return Features(offsets, columns.astype(np.int32), len(used)), used

    @cached_property
    def transposed(self) -> "Features":
        rows = row_of_each(self.offsets)[np.argsort(self.columns, kind="stable")]
        offsets = offsets_of(np.bincount(self.columns, minlength=self.width))
        return Features(offsets, rows.astype(np.int32), len(self))

    def times(self, table: Floats, out: Floats | None = None) -> Floats:
        """The matrix product, on all threads."""
        product = np.empty((len(self), table.shape[1])) if out is None else out
        table = np.ascontiguousarray(table, np.float64)
        map_threads(lambda rows: self.fill(rows.start, table, product[rows]), self._blocks)
        return product

    @cached_property
    def _blocks(self) -> list[slice]:
        """Of about equal work, although a suffix's row can be a thousand times a word's."""
        work = self.offsets + np.arange(len(self.offsets))
        cuts = work.searchsorted(np.linspace(0, work[-1], 2 + len(self) // ROWS_IN_A_BLOCK))
        return [slice(*bounds) for bounds in pairwise(cuts.tolist())]

    def fill(self, start: int, table: Floats, out: Floats) -> None:
        """Some rows of the matrix product, in as many of its first columns as `out` has."""
        offsets = self.offsets[start : start + len(out) + 1]
        sum_listed_rows(lanes_for(out.shape[1]), offsets, self.columns, table, out)


class FormFeatures:
    """`form_features` over some known names, for many words at once."""

    _LABELS = "suffix=", "prefix="

    def __init__(self, names: Sequence[str]) -> None:
        self.columns = numbered(names)
        self._suffixes, self._prefixes = (KeyedNames.of(self.columns, own) for own in self._LABELS)

    def __call__(self, words: Sequence[str]) -> Features:
        letters, lower = Letters(words), Letters(list(map(str.lower, words)))
        affixes = [(self._suffixes[letters.suffixes(n)], n <= letters.lengths) for n in (1, 2, 3)]
        affixes += [(self._prefixes[lower.prefixes(n)], n < lower.lengths) for n in (1, 2, 3)]
        affixes.append((self._suffixes[lower.suffixes(4)], lower.lengths > 4))
        # The other features depend only on the kinds of character, so one word stands for many.
        _, firsts, kinds = np.unique(letters.kinds(), return_index=True, return_inverse=True)
        named = (form_features(words[at]) for at in firsts.tolist())
        others = [
            [self.columns.get(n, -1) for n in own if not n.startswith(self._LABELS)]
            for own in named
        ]
        by_kind = np.array(list(zip_longest(*others, fillvalue=-1)), np.int32).reshape(
            -1, len(others)
        )
        table = np.vstack(
            [*(np.where(has, found, -1) for found, has in affixes), by_kind[:, kinds]]
        )
        return Features(
            offsets_of((table >= 0).sum(axis=0)), table.T[table.T >= 0], len(self.columns)
        )
