"""The words that meet some conditions, and whose the labels are that made each a hit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints, beside
from bluejay.data.layered_text import TAGS
from bluejay.data.provenance import DOUBTFUL, GIVEN, GUESSED
from bluejay.data.search.layers import (
    OF_MORPHEMES,
    OF_TREES,
    Cells,
    Place,
    SearchedText,
    layer_named,
)
from bluejay.data.search.terms import Strictness, Term
from bluejay.errors import UsageError, check_choice

ANY = "any"
MOST_CONDITIONS = 20
HitStatus: TypeAlias = Literal[
    "checked", "guessed", "given tag", "guessed tag", "doubtful tag", "given gloss",
    "guessed gloss", "checked sentence", "unchecked sentence",
]  # fmt: skip

_NO = np.int8(-1)
"""Where a status would stand, for what does not match. It is less than every status."""
_OF_FORMS = ("word", "morpheme")
_OF_LABELS = ("gloss", "headword", "tag", "feature", "relation")
_OF_SENTENCES = ("translation", "speaker", "text", "unplaced")


class Condition(NamedTuple):
    term: str
    layer: str = ANY
    place: Place = "word"
    negated: bool = False


class Search(NamedTuple):
    conditions: Sequence[Condition] = ()
    """All must hold. One with no term is passed over."""
    strictness: Strictness = Strictness()
    same_morpheme: bool = False
    """Whether the conditions on the morphemes of one word must hold of a single one."""
    status: HitStatus | None = None
    trees: bool = True
    """False leaves relations out of `ANY`."""


@dataclass(frozen=True, eq=False)
class Matches:
    searched: SearchedText
    words: Ints
    """The hits, as positions among all words."""
    status: Ints
    """By hit: the least status of the cells that made it one."""
    marked: Mapping[Place, Bools]
    """By morpheme of the text: whether it met a condition on that place."""
    layers: frozenset[str]
    """Those that decided which words are hits."""
    found_on: Mapping[str, int]
    """Of the first condition on any layer: how many words, or sentences, each layer has it in."""

    def __len__(self) -> int:
        return len(self.words)

    def take(self, hits: Ints | Bools | slice) -> "Matches":
        return replace(self, words=self.words[hits], status=self.status[hits])

    @property
    def places(self) -> tuple[Ints, Ints]:
        """Each hit's sentence, and its position there."""
        return self.searched.text.places_of(self.words)

    @property
    def are_sentences(self) -> bool:
        """Whether the conditions say nothing of words, so that no word stands out."""
        return {layer_named(name).kind for name in self.layers} == {"sentence"}

    def by_sentence(self) -> dict[int, list[int]]:
        """The sentences that have a hit, each with the positions of the words that stand out."""
        found: dict[int, list[int]] = {}
        for sentence, word in zip(*(each.tolist() for each in self.places), strict=True):
            found.setdefault(sentence, []).append(word)
        lengths = np.diff(self.searched.text.offsets)
        return {at: words if len(words) < lengths[at] else [] for at, words in found.items()}

    def morphemes_of(self, word: int) -> list[int]:
        """Which of a word's morphemes met a condition."""
        if "word" not in self.marked:
            return []
        start, end = self.searched.runs[word : word + 2]
        return np.flatnonzero(self.marked["word"][start:end]).tolist()

    def least_sure_first(self) -> "Matches":
        """By the guesses on the layers that were searched, or else by those of the tags."""
        text, kinds = self.searched.text, {layer_named(name).sure_of for name in self.layers}
        sure: list[Floats] = [
            provenance.analysis_confidence(text)
            if k == "analysis"
            else provenance.confidence(text, k)
            for k in list(filter(None, kinds)) or ["upos"]
        ]
        least = np.nan_to_num(np.fmin.reduce(sure)[self.words], nan=2)
        return self.take(np.argsort(least, kind="stable"))


class _Tried(NamedTuple):
    """One layer's cells, and which of them match a term."""

    layer: str
    cells: list[Cells]
    matched: list[Bools]


def find(searched: SearchedText, search: Search) -> Matches:
    check_choice("status", search.status, HitStatus)
    if len(search.conditions) > MOST_CONDITIONS:
        raise UsageError(f"a search may have {MOST_CONDITIONS} conditions at most")
    finder, status = _Finder(searched, search), searched.form.status
    conditions = [condition for condition in search.conditions if condition.term.strip()]
    for place in dict.fromkeys(condition.place for condition in conditions):
        check_choice("place", place, Place)
        own = [condition for condition in conditions if condition.place == place]
        status = np.minimum(status, finder.status_at(place, own))
    kept = (status != _NO) & _has_status(searched, status, search.status)
    filtered = {"tag", "gloss"}.intersection((search.status or "").split())
    words, layers = np.flatnonzero(kept), frozenset(finder.layers | filtered)
    return Matches(searched, words, status[words], finder.marked, layers, finder.found_on or {})


class _Finder:
    def __init__(self, searched: SearchedText, search: Search) -> None:
        self._searched, self._search = searched, search
        self.marked: dict[Place, Bools] = {}
        self._terms: dict[str, Term] = {}
        self.layers: set[str] = set()
        self.found_on: dict[str, int] | None = None

    def status_at(self, place: Place, conditions: Sequence[Condition]) -> Ints:
        """By word: whether the word at this place from it meets the conditions."""
        searched, together = self._searched, []
        status, is_needed = searched.form.status, False
        for condition in conditions:
            tried = self._tried(condition)
            self.layers |= {own.layer for own in tried}
            is_needed |= not condition.negated
            of_morphemes = [own for own in tried if own.layer in OF_MORPHEMES]
            if self._search.same_morpheme and of_morphemes:
                together.append(self._status(of_morphemes, condition.negated, by_morpheme=True))
                continue
            status = np.minimum(status, self._status(tried, condition.negated, by_morpheme=False))
            if of_morphemes and not condition.negated:
                marked = self._status(of_morphemes, False, by_morpheme=True) != _NO
                self.marked[place] = marked | self.marked.get(place, False)
        if together:
            joint = np.minimum.reduce(together)
            self.marked[place] = joint != _NO
            status = np.minimum(status, searched.to_words(np.maximum, joint))
        if place == "word":
            return status
        words, whose = searched.at(place)
        return np.minimum(whose, np.where(words >= 0, status[words], _NO if is_needed else GIVEN))

    def _status(self, tried: Sequence[_Tried], negated: bool, by_morpheme: bool) -> Ints:
        """One matching cell of a person's makes a hit theirs. An absence rests on all the cells."""

        def reduced(reduce: np.ufunc, cells: Cells, status: Ints) -> Ints:
            is_finer = cells.by_morpheme and not by_morpheme
            return self._searched.to_words(reduce, status) if is_finer else status

        found, absent = [], []
        for own in tried:
            for at, (cells, matched) in enumerate(zip(own.cells, own.matched, strict=True)):
                if by_morpheme and not cells.by_morpheme:
                    continue
                if at and not matched.any():
                    continue
                found.append(reduced(np.maximum, cells, np.where(matched, cells.status, _NO)))
                if negated:  # a layer's further cells are mostly blank, which says nothing
                    status = (
                        np.where(cells.status == GUESSED, GUESSED, GIVEN) if at else cells.status
                    )
                    absent.append(reduced(np.minimum, cells, status.astype(np.int8)))
        best = np.maximum.reduce(found)
        return np.where(best == _NO, np.minimum.reduce(absent), _NO) if negated else best

    def _tried(self, condition: Condition) -> list[_Tried]:
        """For any layer: the first group that has the term. A translation would drown the rest."""
        if condition.layer != ANY:
            return [self._try(condition.layer, condition.term)]
        labels = [name for name in _OF_LABELS if self._search.trees or name not in OF_TREES]
        groups: list[Sequence[str]] = [[*_OF_FORMS, *labels], ["word_gloss"], _OF_SENTENCES]
        if self._term(condition.term).is_affix:  # `-oon` is not meant to find the gloss "moon"
            groups[:1] = _OF_FORMS, labels
        tried = {name: self._try(name, condition.term) for group in groups for name in group}
        found = {name: count for name, own in tried.items() if (count := self._count(own))}
        if self.found_on is None:
            self.found_on = found
        chosen = ([tried[name] for name in group if name in found] for group in groups)
        return next(filter(None, chosen), [tried["word"]])

    def _count(self, tried: _Tried) -> int:
        if not any(matched.any() for matched in tried.matched):
            return 0
        words = self._status([tried], False, by_morpheme=False) != _NO
        is_whole = layer_named(tried.layer).kind == "sentence"
        return int((self._searched.text.any_word(words) if is_whole else words).sum())

    def _try(self, name: str, typed: str) -> _Tried:
        searched, layer, term = self._searched, layer_named(name), self._term(typed)
        cells = searched.cells(name)
        if layer.line and term.has_morphemes:
            cells += searched.cells(layer.line)
        matched = term.matches(layer.kind, [own.values for own in cells])
        if name == "word" and term.words[1:]:  # a phrase, whose first word is the hit
            each = (self._try(name, word).matched[0] for word in term.words)
            steps = [beside(own, searched.text.offsets, at, False) for at, own in enumerate(each)]
            matched[0] |= np.all(steps, axis=0)
        return _Tried(name, cells, matched)

    def _term(self, typed: str) -> Term:
        """One for all layers, since a pattern has its time only once."""
        if typed not in self._terms:
            self._terms[typed] = Term(typed, self._search.strictness, self._searched.casing)
        return self._terms[typed]


def _has_status(searched: SearchedText, status: Ints, wanted: HitStatus | None) -> Bools | bool:
    text = searched.text
    match wanted:
        case None:
            return True
        case "checked" | "guessed":
            return status == (GIVEN if wanted == "checked" else GUESSED)
        case "given gloss":
            return searched.glosses.status == GIVEN
        case "guessed gloss":
            return searched.to_words(np.maximum, searched.gloss.status == GUESSED) > 0
        case "checked sentence" | "unchecked sentence":
            return text.by_word(text.checked) == (wanted == "checked sentence")
    given = provenance.having(text, GIVEN, TAGS)
    if wanted == "doubtful tag":
        return ~given & (provenance.confidence(text, "upos") < DOUBTFUL)
    return given if wanted == "given tag" else ~given & provenance.having(text, GUESSED, TAGS)
