"""Pairing the words of two annotations of one text, as in the CoNLL 2018 shared task.

Tokens are spans of the text without its spaces. Plain words pair up when their spans are equal.
Where multiword tokens lie, words pair up by the longest common subsequence of their forms.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bluejay.data.arrays import Ints, find, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import compose
from bluejay.data.tokens import Tokens
from bluejay.data.trees import parents_of
from bluejay.data.universal_tags import LabelColumn
from bluejay.errors import InputError

LONGEST_STRETCH = 2000
"""The most words that overlapping multiword tokens may chain together."""


@dataclass(frozen=True, eq=False)
class Segmentation:
    """Where the tokens and sentences of a corpus lie in its text."""

    corpus: LayeredText
    tokens: Tokens
    text: str
    token_bounds: Ints

    @classmethod
    def of(cls, corpus: LayeredText) -> "Segmentation":
        tokens = Tokens.of(corpus)
        forms = tokens.form.map(_letters)
        lengths = np.array([len(form) for form in forms.values], np.int64)[forms.codes]
        return cls(corpus, tokens, "".join(forms), offsets_of(lengths))

    @property
    def sentence_bounds(self) -> Ints:
        return self.token_bounds[self.tokens.offsets]


@dataclass(frozen=True, eq=False)
class Alignment:
    gold: Segmentation
    predicted: Segmentation
    partners: Ints
    """For each gold word, the predicted word that it pairs with, or -1."""

    @classmethod
    def of(cls, gold: LayeredText, predicted: LayeredText, names: Sequence[str]) -> "Alignment":
        first, second = Segmentation.of(gold), Segmentation.of(predicted)
        alike = first.tokens.multiword.any() == second.tokens.multiword.any()
        if (first.text != second.text or not alike) and same_words(gold, predicted):
            # Some formats keep the words, but have no ranges or no spaces inside words.
            return cls(first, replace(first, corpus=predicted), np.arange(len(gold.form)))
        _check_same_text(first, second, names)
        return cls(first, second, _partners(first, second))

    def pairs(self) -> tuple[Ints, Ints]:
        """The gold words that have a partner, and their partners."""
        paired = np.flatnonzero(self.partners >= 0)
        return paired, self.partners[paired]

    def predicted_heads(self) -> Ints:
        """The head that each gold word's partner has, as a gold word's number. -1 if it is none."""
        gold, predicted = self.gold.corpus, self.predicted.corpus
        ours, theirs = self.pairs()
        in_gold = np.full(len(predicted.form) + 1, -1)  # the last place serves words with no head
        in_gold[theirs] = ours
        parents = in_gold[parents_of(predicted.heads, predicted.offsets)[theirs]]
        sentences = row_of_each(gold.offsets)
        inside = (parents >= 0) & (sentences[parents] == sentences[ours])
        heads = np.full(len(gold.form), -1)
        heads[ours[inside]] = (parents - gold.offsets[sentences[ours]] + 1)[inside]
        heads[ours[predicted.heads[theirs] == 0]] = 0
        return heads

    def predicted_cells(self, column: Column) -> Column:
        """A column of the predicted corpus, by gold word. It is blank for one with no partner."""
        blank = Column.filled(len(self.partners))
        return column.take(self.partners).where(self.partners >= 0, blank)


def equal_spans(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The spans that two lists of bounds share, as positions in each."""
    places = find(second, first)
    shared = np.flatnonzero((places[:-1] >= 0) & (np.diff(places) == 1))
    return shared, places[shared]


def _letters(form: str) -> str:
    return "".join(compose(form).split()) or " "


def _check_same_text(first: Segmentation, second: Segmentation, names: Sequence[str]) -> None:
    if first.text == second.text:
        return
    letters = enumerate(zip(first.text, second.text, strict=False))
    at = next((at for at, (ours, theirs) in letters if ours != theirs), None)
    if at is None:
        sizes = len(first.corpus.form), len(second.corpus.form)
        raise InputError(
            f"{names[0]} has {sizes[0]:,} words and {names[1]} {sizes[1]:,}, "
            "and one text goes on where the other ends"
        )
    ours, theirs = (
        side.tokens.form[int(np.searchsorted(side.token_bounds, at, "right")) - 1]
        for side in (first, second)
    )
    raise InputError(
        f"sentence {np.searchsorted(first.sentence_bounds, at, 'right')} of {names[0]} has "
        f"{ours!r} where {names[1]} has {theirs!r}; the two must have the same text"
    )


class _Cursor:
    """The next token of one side. Past the last one, it lies at infinity."""

    def __init__(self, side: Segmentation) -> None:
        bounds = pairwise([*side.token_bounds.tolist(), math.inf])
        self._rest = zip(
            bounds, side.tokens.words.tolist(), [*side.tokens.multiword, False], strict=True
        )
        self.advance()

    def advance(self) -> None:
        (self.start, self.end), self.word, self.multiword = next(self._rest)

    @property
    def done(self) -> bool:
        return self.end == math.inf

    def belongs_before(self, end: float) -> bool:
        return bool(self.start < end if self.multiword else self.end <= end)


def _partners(gold: Segmentation, predicted: Segmentation) -> Ints:
    partners = np.full(len(gold.corpus.form), -1)
    forms = [s.corpus.form.map(lambda f: _letters(f).lower()).tolist() for s in (gold, predicted)]
    ours, theirs = _Cursor(gold), _Cursor(predicted)
    while not (ours.done or theirs.done):
        if ours.multiword or theirs.multiword:
            first, second = _multiword_stretch(ours, theirs)
            for a, b in _common_subsequence(forms[0][first], forms[1][second]):
                partners[first.start + a] = second.start + b
        elif (ours.start, ours.end) == (theirs.start, theirs.end):
            partners[ours.word] = theirs.word
            ours.advance()
            theirs.advance()
        else:
            _earlier(ours, theirs).advance()
    return partners


def _multiword_stretch(ours: _Cursor, theirs: _Cursor) -> tuple[slice, slice]:
    """Move on until no multiword token of either side is cut, and give the words passed."""
    opening, other = (ours, theirs) if ours.multiword else (theirs, ours)
    if not other.multiword and other.start < opening.start:
        other.advance()
    firsts, end = (ours.word, theirs.word), opening.end
    while ours.belongs_before(end) or theirs.belongs_before(end):
        token = _earlier(ours, theirs)
        end = max(end, token.end) if token.multiword else end
        token.advance()
    return slice(firsts[0], ours.word), slice(firsts[1], theirs.word)


def _earlier(ours: _Cursor, theirs: _Cursor) -> _Cursor:
    return ours if ours.start <= theirs.start else theirs


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    """The positions of a longest one. Of several, the task takes that which skips gold words."""
    if max(len(first), len(second)) > LONGEST_STRETCH:
        raise InputError(f"multiword tokens overlap for more than {LONGEST_STRETCH:,} words")
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for a in reversed(range(len(first))):
        row, below = longest[a], longest[a + 1]
        for b in reversed(range(len(second))):
            row[b] = below[b + 1] + 1 if first[a] == second[b] else max(below[b], row[b + 1])
    a = b = 0
    while longest[a][b]:
        if first[a] == second[b]:
            yield a, b
            a, b = a + 1, b + 1
        elif longest[a + 1][b] == longest[a][b]:
            a += 1
        else:
            b += 1


def same_words(first: LayeredText, second: LayeredText) -> bool:
    """Whether two corpora have the same words in the same sentences."""
    return np.array_equal(first.offsets, second.offsets) and bool(
        first.form.map(_plain).equals(second.form.map(_plain)).all()
    )


def check_same_words(first: LayeredText, second: LayeredText, names: Sequence[str]) -> None:
    """Raise an error that says where two corpora first differ, if they do."""
    if not same_words(first, second):
        _check_same_text(Segmentation.of(first), Segmentation.of(second), names)
        cuts = zip(first.text, second.text, strict=False)
        at = next((at for at, (ours, theirs) in enumerate(cuts, 1) if ours != theirs), len(first))
        raise InputError(f"sentence {at} is cut otherwise in {names[1]} than in {names[0]}")


def main_column(upos: Column) -> LabelColumn:
    """Where a tagger put its result: in UPOS, unless that says nothing."""
    return "xpos" if upos.test(lambda tag: tag in (BLANK, "X")).all() else "upos"


def _plain(form: str) -> str:
    """A form as any output format would keep it."""
    return "_".join(compose(form).split())
