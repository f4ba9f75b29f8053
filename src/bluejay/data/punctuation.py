"""Attaching punctuation as Universal Dependencies asks: as leaves that cross no arc."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.trees import NONE, depths, heads_of, parents_of

WIDEST_PAIR = 200
COMMA, STOP, OPENING, CLOSING, QUOTE, DASH = range(6)
MARK_KINDS = 6


def mark_kinds(forms: Column) -> Ints:
    """What each punctuation mark does, as far as Unicode tells."""
    return forms.compact().map(lambda form: _kind(form or " ")).array(int)


def tree_words(is_mark: Bools, heads: Ints, offsets: Ints) -> Bools:
    """All but punctuation, which stays if a head needs it or its sentence has nothing else."""
    kept, parents = ~is_mark | (heads == 0), parents_of(heads, offsets)
    kept[parents[parents != NONE]] = True
    return kept | ~np.logical_or.reduceat(kept, offsets[:-1])[row_of_each(offsets)]


def heads_among(kept: Bools, heads: Ints, offsets: Ints) -> Ints:
    """The heads of the kept words, counted among those. One that is not kept becomes -1."""
    before, parents = offsets_of(kept), parents_of(heads, offsets)
    counted = before[parents + 1] - before[offsets[row_of_each(offsets)]]
    return np.where(heads > 0, np.where(kept[parents], counted, -1), heads)[kept]


def with_punctuation(corpus: LayeredText, tokens: Ints, heads: Ints) -> Ints:
    """The heads of all tokens, from those of the `tree_words`, which stand at `tokens`.

    A mark at either end of a sentence takes the root. One between two phrases takes the one that
    is subordinate, or the later conjunct. A pair takes the head of the phrase that it encloses.
    """
    offsets = np.searchsorted(tokens, corpus.offsets)
    parents = parents_of(heads, offsets)
    is_word = np.zeros(len(corpus.form), bool)
    is_word[tokens] = True
    marks = np.flatnonzero(~is_word)
    following, sentence = offsets_of(is_word)[marks], row_of_each(corpus.offsets)[marks]

    hosts = np.flatnonzero(parents == NONE)[sentence]
    inner = (following > offsets[sentence]) & (following < offsets[sentence + 1])
    hosts[inner] = _dependents_across(following[inner], parents)
    kinds = mark_kinds(corpus.form.take(marks))
    for opening, closing in reversed(list(_pairs(kinds, sentence))):  # the outermost first
        first, end, own = following[opening], following[closing], sentence[opening]
        if 0 < end - first <= WIDEST_PAIR:
            head = _phrase_head(parents, first, end, offsets[own], offsets[own + 1])
            at_edge = (following[opening : closing + 1] - first) % (end - first) == 0
            if head != NONE:
                hosts[opening : closing + 1][at_edge] = head

    attached = np.full(len(is_word), NONE)
    attached[tokens] = np.where(parents == NONE, NONE, tokens[parents])
    attached[marks] = tokens[hosts]
    return heads_of(attached, corpus.offsets)


def _kind(form: str) -> int:
    name, category = unicodedata.name(form[0], ""), unicodedata.category(form[0])
    if category in ("Pi", "Pf") or "QUOTATION" in name or form[0] in "'`":
        return QUOTE
    by_category = {"Ps": OPENING, "Pe": CLOSING, "Pd": DASH}
    return by_category.get(category, COMMA if "COMMA" in name else STOP)


def _dependents_across(following: Ints, parents: Ints) -> Ints:
    """The dependent of the lowest arc that passes over the gap before each of these words."""
    depth, ends = depths(parents), np.stack([following - 1, following])
    below, apart = ends.copy(), np.arange(len(following))
    while len(apart):
        deeper = (depth[ends[1, apart]] > depth[ends[0, apart]]).astype(int)
        below[deeper, apart] = ends[deeper, apart]
        ends[deeper, apart] = parents[ends[deeper, apart]]
        apart = apart[ends[0, apart] != ends[1, apart]]
    return np.where(ends[0] < following, below[1], below[0])


def _pairs(kinds: Ints, sentences: Ints) -> Iterator[tuple[int, int]]:
    """Brackets and quotes that match. Which quote opens differs between languages, so the first."""
    waiting: list[int] = []
    for mark in np.flatnonzero(np.isin(kinds, (OPENING, CLOSING, QUOTE))).tolist():
        if waiting and sentences[waiting[-1]] != sentences[mark]:
            waiting.clear()
        partner = {CLOSING: OPENING, QUOTE: QUOTE}.get(kinds[mark])
        if waiting and kinds[waiting[-1]] == partner:
            yield waiting.pop(), mark
        elif kinds[mark] != CLOSING:
            waiting.append(mark)


def _phrase_head(parents: Ints, first: int, end: int, low: int, high: int) -> int:
    """The one word from first to end that has arcs to the outside, if there is only one."""
    around = max(low, first - WIDEST_PAIR)
    ties = {
        word if first <= word < end else parent
        for word, parent in enumerate(
            parents[around : min(high, end + WIDEST_PAIR)].tolist(), around
        )
        if (first <= word < end) != (first <= parent < end)
    }
    return int(ties.pop()) if len(ties) == 1 else NONE
