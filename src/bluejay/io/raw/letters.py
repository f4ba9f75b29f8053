"""Which punctuation marks are letters, such as an apostrophe for a glottal stop."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import regex

from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import APOSTROPHES, compose, fold_case, straighten
from bluejay.io.unsegmented import SYLLABLE_MARKS

_LETTER = r"[\p{L}\p{M}]"
_MARK = r"[\p{P}\p{S}]"
_INNER = regex.compile(rf"(?<={_LETTER})({_MARK})(?=\p{{L}})")
_FIRST = regex.compile(rf"(?<![\w\p{{M}}])({_MARK})(?=\p{{L}})")
_LAST = regex.compile(rf"(?<={_LETTER})({_MARK})(?![\w\p{{M}}])")
_PLACES = (_FIRST, _INNER, _LAST)
_WORD = regex.compile(rf"{_LETTER}+(?:{_MARK}{_LETTER}+)*")
_QUOTE_AFTER_MARK = regex.compile(r"\p{P}'(?!\w)")
# Orthographies borrow : ! and ? as letters, but no other mark that ends a clause.
_PAUSE = r"(?![:!?])\p{Terminal_Punctuation}"
# Between letters these mean only that a space was left out, or join alternatives.
_NEVER_FROM_TEXT = regex.compile(
    rf"""{_PAUSE}|[.,;/\\"…\p{{Pd}}\p{{Ps}}\p{{Pe}}\p{{Pi}}\p{{Pf}}\p{{Pc}}]"""
    rf"|(?![{SYLLABLE_MARKS}])(?=\p{{P}})\p{{Line_Break=Break_After}}"  # these separate words
)
_NEVER_FROM_LEXICON = regex.compile(rf"{_PAUSE}|[.,;…\p{{Ps}}\p{{Pe}}\p{{Pd}}]")
_CLAUSE_ENDS = "!?"
_SHARE_OF_WORDS = 0.003
_LEXICON_SAMPLE = 50_000


class Letters(NamedTuple):
    """The marks that are letters at a word's start, inside it, and at its end."""

    first: str = ""
    inner: str = ""
    last: str = ""

    @classmethod
    def chosen(cls, marks: str) -> "Letters":
        marks = _joined(straighten("".join(marks.split())))
        return cls(marks, marks, marks)

    def without(self, marks: str) -> "Letters":
        return Letters(*(_joined(set(place) - set(marks)) for place in self))

    def __str__(self) -> str:
        places = list(zip(("first", "inside", "last"), self, strict=True))
        return ", ".join(
            f"{mark} ({', '.join(name for name, marks in places if mark in marks)})"
            for mark in _joined("".join(self))
        )


def with_lookalikes(marks: str) -> str:
    """The marks, where the ASCII apostrophe stands for every kind."""
    return marks.replace("'", APOSTROPHES)


def learn_letters(sample: str, lexicon: Lexicon | None = None) -> Letters:
    # Letters such as ʼ stay letters: they say nothing about what this text's quotes are.
    sample = regex.sub(r"[’‘´`′]", "'", fold_case(sample))
    counts = Counter(sample.split())
    least = _SHARE_OF_WORDS * counts.total()
    listed = _listed_letters(lexicon) if lexicon else Letters()
    inner = _joined([*listed.inner, *_inner_letters(sample, counts, least)])
    first, last = _edges(counts)
    opening = first.marked["'"].total()
    closing = last.marked["'"].total() + len(_QUOTE_AFTER_MARK.findall(sample))
    return Letters(
        _joined(_edge_letters(first, listed.first, inner, closing, least)),
        inner,
        _joined(_edge_letters(last, listed.last, inner, opening, least)),
    )


def _edge_letters(
    edge: "_Edge", listed: str, inner: str, quotes: int, least: float
) -> Iterator[str]:
    """The letters at one end of words, given how many apostrophes the other end has."""
    for mark in {"'", *inner, *listed}:
        count, (fixed, loose) = edge.marked[mark].total(), _fixed_and_loose(edge, mark)
        unpaired = mark == "'" and count > 3 * quotes
        if mark in listed:  # the lexicon is believed unless the text clearly disagrees
            is_letter = unpaired or loose <= 2 * fixed + 5
        else:
            is_letter = count >= least and (unpaired or fixed > loose) and mark not in _CLAUSE_ENDS
        if is_letter:
            yield mark


def _inner_letters(sample: str, counts: Counter[str], least: float) -> Iterator[str]:
    """The marks that often stand between letters, in more than one word."""
    tokens, types = Counter[str](), Counter[str]()
    for chunk, count in counts.items():
        for mark in set(_INNER.findall(chunk)) if "://" not in chunk else ():
            tokens[mark] += count
            types[mark] += 1
    for mark, count in tokens.items():
        often = types[mark] > 1 and count >= least and count >= 0.3 * sample.count(mark)
        if often and not _NEVER_FROM_TEXT.match(mark):
            yield mark


def _listed_letters(lexicon: Lexicon) -> Letters:
    """The marks that a fair share of the listed words have. Rarer ones need no rule."""
    step = len(lexicon.entries) // _LEXICON_SAMPLE + 1
    forms = [*islice(lexicon.entries, 0, None, step), *islice(lexicon.stems, _LEXICON_SAMPLE)]
    text = straighten(compose(" ".join(forms)))
    places = []
    for place in _PLACES:
        counts = Counter(place.findall(text))
        if place is _LAST:  # one listed "hey!" does not make the mark a letter
            counts.subtract(_CLAUSE_ENDS)
        often = (m for m, count in counts.items() if count > _SHARE_OF_WORDS * len(forms))
        places.append(_joined(mark for mark in often if not _NEVER_FROM_LEXICON.match(mark)))
    return Letters(*places)


class _Edge(NamedTuple):
    """The words of a text, and by mark those that have it at one of their ends."""

    words: Counter[str]
    marked: dict[str, Counter[str]]


def _edges(counts: Counter[str]) -> tuple[_Edge, _Edge]:
    words = Counter[str]()
    first, last = _Edge(words, defaultdict(Counter)), _Edge(words, defaultdict(Counter))
    for chunk, count in counts.items():
        for match in _WORD.finditer(chunk):
            word, (start, end) = match[0], match.span()
            words[word] += count
            first.marked[chunk[start - 1 : start]][word] += count
            last.marked[chunk[end : end + 1]][word] += count
    return first, last


def _fixed_and_loose(edge: _Edge, mark: str) -> tuple[int, int]:
    """How many marks are on a word that recurs with it, and how many on one that mostly lacks it.

    A letter belongs to its word, and a quotation mark lands on any word.
    """
    fixed = loose = 0
    for word, count in edge.marked[mark].items():
        if 2 * count < edge.words[word]:
            loose += count
        elif count > 1:
            fixed += count
    return fixed, loose


def _joined(marks: Iterable[str]) -> str:
    return "".join(sorted(set(marks)))
