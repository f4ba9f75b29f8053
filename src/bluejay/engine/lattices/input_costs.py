"""Input costs: how bad each bigram of a damaged sentence is, as weights on a lattice's arcs."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints, find, offsets_of, row_of_each
from bluejay.data.text import Text
from bluejay.engine.lattices.building import in_pieces, split_by_last_word
from bluejay.engine.lattices.kneser_ney import KneserNey, bigram_keys, bigrams
from bluejay.engine.lattices.packed import ANY_WORD, END, Lattices
from bluejay.errors import UsageError

InputCost: TypeAlias = Callable[[tuple[str, ...], str | None, str | None], float]
"""(sentence, previous word, word) to a cost. None stands for the start or the end."""


def with_input_cost(
    lattices: Lattices,
    text: Text,
    cost: str | InputCost,
    alpha: float,
    language: Text | KneserNey | None = None,
) -> Lattices:
    """Add alpha times its cost to the log weight of each string.

    `language` is the language model of `match-lm`, or what joins the text in fitting one.
    """
    shared = len(lattices) != len(text) or lattices.multiplicity.max() > 1
    if shared or (lattices.symbol == ANY_WORD).any():
        raise UsageError(
            "an input cost depends on the sentence, so sentences cannot share a lattice"
        )
    text = replace(text, vocabulary=text.vocabulary + lattices.new_words)
    if isinstance(language, KneserNey):
        model = language
    elif cost == "match-lm":
        model = KneserNey.fit(_joined(text, language) if language else text)

    def weighted(sentences: Ints) -> Lattices:
        piece, arc, previous, word = _charged_bigrams(lattices.take(sentences))
        sentence = np.repeat(np.arange(len(piece)), piece.arc_counts)[arc]
        if not isinstance(cost, str):
            costs = _own_costs(cost, text.take(sentences), sentence, previous, word)
        else:
            costs = _unmatched(text.take(sentences), sentence, previous, word)
        if cost == "match-lm":
            costs[costs > 0] = -np.log(model.probability(previous[costs > 0], word[costs > 0]))
        weight = piece.weight + alpha * np.bincount(arc, costs, len(piece.weight))
        return replace(piece, weight=weight)

    return in_pieces(weighted, text)


def _charged_bigrams(lattices: Lattices) -> tuple[Lattices, Ints, Ints, Ints]:
    """Lattices in which each bigram of each path is known to one of its arcs, and those bigrams.

    The second arc knows it if one word enters the state between them, and the first arc if one
    arc leaves that state. Only a state with neither has to be split.
    """
    source, target = lattices.arc_ends
    leaving = np.bincount(source, minlength=len(lattices.multiplicity))
    lattices = split_by_last_word(lattices, (_last_words(lattices) == ANY_WORD) & (leaving > 1))
    source, target = lattices.arc_ends
    last_word = _last_words(lattices)
    next_word = np.zeros_like(last_word)
    next_word[source] = lattices.symbol
    second = np.flatnonzero(last_word[source] != ANY_WORD)
    first = np.flatnonzero(last_word[target] == ANY_WORD)
    previous = np.concatenate([last_word[source[second]], lattices.symbol[first]])
    word = np.concatenate([lattices.symbol[second], next_word[target[first]]])
    return lattices, np.concatenate([second, first]), previous, word


def _last_words(lattices: Lattices) -> Ints:
    """The word that enters each state: `END` at the start, and `ANY_WORD` where several do."""
    target = row_of_each(lattices.first_arc)
    last_word = np.full(len(lattices.multiplicity), END)
    last_word[target] = lattices.symbol
    last_word[target[last_word[target] != lattices.symbol]] = ANY_WORD
    return last_word


def _unmatched(text: Text, sentence: Ints, previous: Ints, word: Ints) -> Floats:
    """1 for each bigram that its sentence lacks, and 0 for the others."""
    words = len(text.vocabulary)
    known, real = np.unique(bigram_keys(*bigrams(text), words), return_inverse=True)
    in_sentences = np.sort(np.repeat(np.arange(len(text)), text.lengths + 1) * len(known) + real)
    bigram = find(known, bigram_keys(previous, word, words))
    return 1.0 * ((bigram < 0) | (find(in_sentences, sentence * len(known) + bigram) < 0))


def _joined(text: Text, extra: Text) -> Text:
    extra = extra.extending(text.vocabulary)
    offsets = offsets_of(np.concatenate([text.lengths, extra.lengths]))
    return Text(np.concatenate([text.words, extra.words]), offsets, extra.vocabulary)


def _own_costs(cost: InputCost, text: Text, sentence: Ints, previous: Ints, word: Ints) -> Floats:
    sentences, forms = list(text), (*text.vocabulary, None)
    triples = zip(sentence.tolist(), previous.tolist(), word.tolist(), strict=True)
    costs = np.array([cost(sentences[s], forms[p], forms[w]) for s, p, w in triples], float)
    if not np.isfinite(costs).all():
        raise UsageError("an input cost must be a finite number")
    return costs
