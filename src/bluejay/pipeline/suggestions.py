"""Which words a person should tag next, and which sentences to correct."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Floats, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.likely_meanings import LikelyMeanings
from bluejay.data.notes import unacceptable
from bluejay.io.sheet import Suggestion

EXAMPLES, CONTEXT = 3, 5
LEAST_DOUBT = 0.05
"""Even a sure guess may be wrong, and a known word also tells about its neighbors."""


class WordType(NamedTuple):
    """A word of a draft, with its commonest spelling and its likeliest tags."""

    key: str
    form: str
    tokens: Ints
    upos: str
    xpos: str
    confidence: float


def words_to_tag(draft: LayeredText, keys: Column, lexicon: Lexicon, count: int) -> list[WordType]:
    """The unlisted words with the most expected mistakes. `keys` are their `Lexicon.key`."""
    sure = np.nan_to_num(provenance.confidence(draft, "upos"), nan=0)
    lettered = keys.test(lambda word: any(map(str.isalpha, word)))
    doubt = np.where(lettered, 1 - sure + LEAST_DOUBT, (1 - sure) * (sure > 0) * (sure <= 0.8))
    doubt *= ~provenance.having(draft, provenance.GIVEN, TAGS)
    worth = np.bincount(keys.codes, doubt, len(keys.values))
    ranked = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)].tolist()
    unlisted = (keys.values[code] for code in ranked if not lexicon.lookup(keys.values[code]))
    return word_types(draft, keys, list(islice(unlisted, count)))


def word_types(draft: LayeredText, keys: Column, wanted: Sequence[str]) -> list[WordType]:
    """Those of the wanted words that the draft has."""
    sure, word = np.nan_to_num(provenance.confidence(draft, "upos"), nan=1), keys.index_in(wanted)
    tokens = np.flatnonzero(word >= 0)

    def commonest(column: Column, among: Ints) -> str:
        return column.values[np.bincount(column.codes[among]).argmax()]

    def described(key: str, own: Ints) -> WordType:
        votes = np.bincount(draft.upos.codes[own], sure[own] + 1e-6)
        agreeing = own[draft.upos.codes[own] == votes.argmax()]
        tags = commonest(draft.upos, agreeing), commonest(draft.xpos, agreeing)
        return WordType(
            key, commonest(draft.form, own), own, *tags, round(votes.max() / len(own), 3)
        )

    found = ((key, tokens[word[tokens] == at]) for at, key in enumerate(wanted))
    return [described(key, own) for key, own in found if len(own)]


def suggestions(
    draft: LayeredText, lexicon: Lexicon, meanings: LikelyMeanings, count: int
) -> list[Suggestion]:
    """`words_to_tag` as the rows of a sheet, with examples."""

    def row(word: WordType) -> Suggestion:
        spread = word.tokens[np.linspace(0, len(word.tokens) - 1, EXAMPLES).astype(int)]
        examples = tuple(dict.fromkeys(example(draft, token) for token in spread.tolist()))
        guess = word.upos if word.xpos == BLANK else word.xpos
        own = meanings.get(word.key, ())
        return Suggestion(word.form, len(word.tokens), guess, float(word.confidence), examples, own)

    return list(map(row, words_to_tag(draft, draft.form.map(lexicon.key), lexicon, count)))


def example(draft: LayeredText, token: int) -> str:
    """The word in brackets, among its neighbors."""
    after = np.searchsorted(draft.offsets, token, "right")
    first, end = draft.offsets[after - 1 : after + 1]
    start = max(token - CONTEXT, first)
    words = draft.form[start : min(token + CONTEXT + 1, end)]
    words[token - start] = f"[{words[token - start]}]"
    return " ".join(words)


def word_weights(draft: LayeredText) -> Floats:
    """By word of the vocabulary: how much a mistake in it matters. Common and unseen words most."""
    text = draft.text
    seen = np.bincount(text.words, provenance.status(draft, "upos") == provenance.GIVEN) > 0
    return np.sqrt(np.log1p(text.counts)) / (1 + seen)


def sentence_priorities(draft: LayeredText, seed: int, weights: Floats | None = None) -> Floats:
    """A sentence's expected mistakes for each word to read. A finished or starred one has 0.

    The seed only breaks ties. A part of a text needs the `word_weights` from the whole.
    """
    status = {layer: provenance.status(draft, layer) for layer in ("upos", "head")}
    text, size = draft.text, len(draft)
    doubt = np.zeros(len(text.words))
    for layer, cells in status.items():
        guessed = cells != provenance.GIVEN
        doubt += np.nan_to_num(1 - provenance.confidence(draft, layer)) * guessed
    doubt *= (word_weights(draft) if weights is None else weights)[text.words]
    sentence, last = row_of_each(draft.offsets), "head" if draft.head.annotated.any() else "upos"
    unfinished = np.bincount(sentence, status[last] != provenance.GIVEN, size) > 0
    unfinished &= ~unacceptable(draft)
    ties = 1e-6 * (1 + np.random.default_rng(seed).random(size))
    return (np.bincount(sentence, doubt, size) / (text.lengths + 2) + ties) * unfinished


class SentenceSuggestion(NamedTuple):
    sentence: int
    """Counted from 1."""
    sent_id: str
    words: int
    text: str


def sentences_to_correct(
    draft: LayeredText, priorities: Floats, count: int
) -> list[SentenceSuggestion]:
    chosen = np.argsort(-priorities, kind="stable")[: min(count, np.count_nonzero(priorities))]
    sentences, lengths = draft.take(chosen), np.diff(draft.offsets)[chosen].tolist()
    rows = zip(chosen.tolist(), sentences.headers, lengths, strict=True)
    return [SentenceSuggestion(at + 1, header.id, size, header.text) for at, header, size in rows]
