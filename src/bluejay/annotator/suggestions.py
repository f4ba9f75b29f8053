"""Which words a person should tag next, and which sentences to correct."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bluejay.annotator.guesses import TagPosteriors
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints, row_of_each
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import fold_case
from bluejay.data.text import Text
from bluejay.io.sheet import Suggestion
from bluejay.published.tagging.tagger import Tagging

EXAMPLES, CONTEXT = 3, 5
LEAST_DOUBT = 0.05
"""Even a sure guess may be wrong, and a known word also tells about its neighbors."""


def words_to_tag(
    given: Corpus, posteriors: TagPosteriors, lexicon: Lexicon | None, count: int
) -> list[Suggestion]:
    """The unlisted words with the most expected mistakes, the most first."""
    (tags, probabilities), text = posteriors, given.text
    tagging = Tagging(probabilities.argmax(axis=1), probabilities.max(axis=1))
    casing = lexicon.casing if lexicon else "default"
    folded = text.respell([fold_case(word, casing) for word in text.vocabulary])
    open_tokens = ~given.upos.annotated & given.xpos.test(lambda tag: tag not in tags)
    worth = _worth(folded, tagging.confidence, open_tokens, lexicon)
    chosen = np.argsort(-worth, kind="stable")[: min(count, np.count_nonzero(worth))]
    by_word = np.argsort(folded.words, kind="stable")
    tokens = np.split(by_word, np.cumsum(folded.counts)[:-1])
    sentence = row_of_each(folded.offsets)
    return [_row(text, sentence, tokens[word], tagging, tags) for word in chosen]


def _worth(text: Text, confidence: Floats, open_tokens: Bools, lexicon: Lexicon | None) -> Floats:
    lettered = np.array([any(map(str.isalpha, word)) for word in text.vocabulary])
    doubt = 1 - confidence + LEAST_DOUBT * lettered[text.words]
    doubt[~lettered[text.words] & (confidence > 0.8)] = 0
    worth = np.bincount(text.words, doubt * open_tokens).astype(float)
    return worth * [not (lexicon and lexicon.lookup(word)) for word in text.vocabulary]


def _row(
    text: Text, sentence: Ints, tokens: Ints, tagging: Tagging, tags: Sequence[str]
) -> Suggestion:
    def example(token: int) -> str:
        first, end = text.offsets[sentence[token] : sentence[token] + 2]
        start = max(token - CONTEXT, first)
        words = [text.vocabulary[w] for w in text.words[start : min(token + CONTEXT + 1, end)]]
        words[token - start] = f"[{words[token - start]}]"
        return " ".join(words)

    spellings, counts = np.unique(text.words[tokens], return_counts=True)
    votes = np.bincount(tagging.tags[tokens], tagging.confidence[tokens])
    spread = tokens[np.linspace(0, len(tokens) - 1, EXAMPLES).astype(int)]
    return Suggestion(
        word=text.vocabulary[spellings[counts.argmax()]],
        occurrences=len(tokens),
        guess=tags[int(votes.argmax())],
        confidence=float(votes.max() / len(tokens)),
        examples=tuple(dict.fromkeys(map(example, spread.tolist()))),
    )


def sentence_priorities(draft: Corpus, seed: int) -> Floats:
    """A sentence's expected mistakes for each word to read. Common and unseen words count most.

    A finished sentence has 0. The seed only breaks ties.
    """
    status, text, size = provenance.status(draft), draft.text, len(draft)
    doubt = np.zeros(len(text.words))
    confidences = provenance.confidence(draft, "tag"), provenance.confidence(draft, "head")
    for field, sure in zip(("upos", "head"), confidences, strict=True):
        doubt += np.nan_to_num(1 - sure) * (status[field] != provenance.GIVEN)
    seen = np.bincount(text.words, status["upos"] == provenance.GIVEN) > 0
    doubt *= (np.sqrt(np.log1p(text.counts)) / (1 + seen))[text.words]
    sentence, last = row_of_each(draft.offsets), "head" if draft.head.annotated.any() else "upos"
    unfinished = np.bincount(sentence, status[last] != provenance.GIVEN, size) > 0
    ties = 1e-6 * (1 + np.random.default_rng(seed).random(size))
    return (np.bincount(sentence, doubt, size) / (text.lengths + 2) + ties) * unfinished


class SentenceSuggestion(NamedTuple):
    sentence: int
    """Counted from 1."""
    sent_id: str
    words: int
    text: str


def sentences_to_correct(draft: Corpus, priorities: Floats, count: int) -> list[SentenceSuggestion]:
    chosen = np.argsort(-priorities, kind="stable")[: min(count, np.count_nonzero(priorities))]
    return [
        SentenceSuggestion(
            at + 1, draft[at].comments.get("sent_id", ""), len(draft[at]), draft[at].text
        )
        for at in chosen.tolist()
    ]
