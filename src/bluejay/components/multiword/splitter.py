"""Splitting tokens into words, as a person did in finished sentences.

A known token is split as it usually was. For a new one, its joined words take the place
of a lemma: edit rules propose splits, and the ranker asks whether the host is a word of the text.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar
from unicodedata import combining

import numpy as np

from bluejay.components.lesson import Lesson
from bluejay.components.morphology.edits import RAREST, EditRules
from bluejay.components.morphology.ranking import (
    Candidates,
    Query,
    Solved,
    fit_ranker,
    named_weights,
)
from bluejay.components.morphology.words import commonest, finished, with_capitals
from bluejay.components.multiword.cuts import BETWEEN, BREAK, cuts_in, is_cut, words_of
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.header import MultiwordToken
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.record import Record
from bluejay.data.spelling import compose, fold_case
from bluejay.data.tokens import Tokens

EVIDENCE = {
    "rule": 1.1,
    "split": 0.0,
    "words": 0.5,
    "known host": 1.2,
    "known whole": 1.4,
    "host in the text": 1.2,
    "count of the host": 0.0,
    "count of the token": -0.3,
    "tokens with this host": 0.2,
    "tokens with the whole as host": 0.2,
    "short host": -1.0,
}
"""Each kind of evidence, with its weight before any example is seen: its usual one in treebanks."""


@dataclass(frozen=True, eq=False)
class Splitter:
    kind: ClassVar = "splitter"
    reads: ClassVar = frozenset(["upos"])
    writes: ClassVar = frozenset(["form"])

    examples: Sequence[tuple[str, str, int]]
    """Each token, its joined words, and how often the two were seen together."""
    vocabulary: Mapping[str, int]
    """How often each folded token was in the text that it learned from."""
    hosts: Counter[str]
    """How many of those tokens could be each word with something attached."""
    weights: Floats

    @classmethod
    def learn(cls, lesson: Lesson) -> "Splitter | None":
        """None unless the finished sentences have split tokens, and the others lack theirs."""
        corpus = lesson.given
        tokens, splits, sentences = cuts_in(corpus)
        chosen, several = finished(corpus)[sentences], splits.test(is_cut)
        if not several[chosen].any():
            return None
        if not chosen.all() and 2 * several[~chosen].mean() >= several[chosen].mean():
            return None
        seen = Counter(zip(tokens.take(chosen), splits.take(chosen), strict=True))
        examples = [(token, words, times) for (token, words), times in seen.items()]
        vocabulary, prior = Counter(tokens.map(fold_case)), np.array([*EVIDENCE.values()])
        solved = _solved(examples)
        hosts = _hosts(_rules(solved), vocabulary)

        def propose(known: Solved, queries: Sequence[Query]) -> Candidates:
            return _propose(known, queries, vocabulary, hosts)

        return cls(examples, vocabulary, hosts, fit_ranker(solved, propose, prior))

    def annotate(self, corpus: LayeredText, layers: Set[str]) -> LayeredText:
        """Split the tokens of running text. A sentence that is split loses its guesses."""
        free = corpus.by_word(_splittable(corpus))
        tokens = corpus.form.take(free).compact().values
        words = self._words_of(tokens, Counter(Tokens.of(corpus).form.map(fold_case)))
        splits = corpus.form.map(lambda token: words.get(token, token)).where(free, corpus.form)
        return _with_splits(corpus, splits) if words else corpus

    def _words_of(self, tokens: Sequence[str], counts: Mapping[str, int]) -> dict[str, str]:
        """The words of those tokens that have several."""
        found = {token: self._exact.get(token) or self._recalled(token) for token in tokens}
        if new := [token for token in tokens if not found[token]]:
            solved, queries = _solved(self.examples), [Query(fold_case(token)) for token in new]
            hosts = self.hosts + _hosts(_rules(solved), counts.keys() - self.vocabulary.keys())
            candidates = _propose(solved, queries, {**counts, **self.vocabulary}, hosts)
            for token, words in zip(new, candidates.best(self.weights), strict=True):
                found[token] = with_capitals(words, compose(token))
        return {token: words for token, words in found.items() if is_cut(words)}

    def _recalled(self, token: str) -> str:
        return with_capitals(self._folded.get(fold_case(token), ""), compose(token))

    @cached_property
    def _exact(self) -> dict[Hashable, str]:
        return commonest(self.examples)

    @cached_property
    def _folded(self) -> dict[Hashable, str]:
        return commonest((fold_case(t), fold_case(words), n) for t, words, n in self.examples)

    def record(self) -> Record:
        weights = dict(zip(EVIDENCE, self.weights.tolist(), strict=True))
        fields = {"examples": self.examples, "vocabulary": self.vocabulary, "hosts": self.hosts}
        return Record("splitter", {**fields, "weights": weights})

    @classmethod
    def restore(cls, record: Record) -> "Splitter":
        fields = record.fields
        examples = [(token, words, int(times)) for token, words, times in fields["examples"]]
        if not all(token.strip() and all(words_of(words)) for token, words, _ in examples):
            raise ValueError("it has an empty word among its multiword tokens")
        vocabulary = {token: int(count) for token, count in fields["vocabulary"].items()}
        hosts = Counter({host: int(count) for host, count in fields["hosts"].items()})
        return cls(examples, vocabulary, hosts, named_weights(fields["weights"], list(EVIDENCE)))


def _solved(examples: Iterable[tuple[str, str, int]]) -> Solved:
    return list(dict.fromkeys((Query(fold_case(t)), fold_case(words)) for t, words, _ in examples))


def _hosts(rules: EditRules, tokens: Iterable[str]) -> Counter[str]:
    splits = (words for token in tokens for words in _splits(rules, token))
    return Counter(_host(words) for words in splits if is_cut(words))


def _rules(examples: Solved) -> EditRules:
    return EditRules((query.word, 0, words) for query, words in examples)


def _splits(rules: EditRules, token: str) -> dict[str, float]:
    """The token itself, and the ways to split it, with their probabilities."""
    return {
        words: share
        for words, share in rules.apply(token, 0).items()
        if words == token or (is_cut(words) and all(map(_can_be_a_word, words_of(words))))
    }


def _can_be_a_word(piece: str) -> bool:
    return bool(piece) and piece == piece.strip() and not combining(piece[0])


def _host(words: str) -> str:
    """The word that the others are attached to."""
    return max(words_of(words), key=len)


def _propose(
    known: Solved, queries: Sequence[Query], counts: Mapping[str, int], hosts: Counter[str]
) -> Candidates:
    rules, known_words = _rules(known), {w for _, words in known for w in words_of(words)}
    proposed = [_splits(rules, query.word) for query in queries]
    rows = []
    for (token, *_), splits in zip(queries, proposed, strict=True):
        for words, share in splits.items():
            host = _host(words)
            tallies = counts.get(host, 0), counts.get(token, 0), hosts[host]
            rows.append((share, len(words_of(words)) - 1, host in known_words, len(host), *tallies))
    rule, cuts, is_known, length, count, token_count, support = np.array(rows, float).T
    split, whole = cuts > 0, cuts == 0
    evidence = (
        np.log1p(rule / RAREST),
        split,
        cuts,
        split * is_known,
        whole * is_known,
        split * (count > 0),
        split * np.log1p(count),
        split * np.log(token_count.clip(1)),
        split * np.log(support.clip(1)),
        whole * np.log1p(support),
        split * 4 / length,
    )
    answers = [words for splits in proposed for words in splits]
    return Candidates(offsets_of(list(map(len, proposed))), answers, np.stack(evidence, axis=1))


def _splittable(corpus: LayeredText) -> Bools:
    """By sentence: whether it is running text, and nothing in it depends on where its words end.

    A list of words, or a linguist's glossed words, are already cut as they are meant.
    """
    fixed = provenance.having(provenance.without_word_tags(corpus), provenance.GIVEN, LABELS)
    fixed |= corpus.deps.annotated | corpus.rejected.annotated | corpus.glosses.annotated
    running = [bool(h.text) and not h.tokens and not h.empty_nodes for h in corpus.headers]
    return np.array(running, bool) & ~corpus.any_word(fixed | corpus.morphemes.test(bool))


def _with_splits(corpus: LayeredText, splits: Column) -> LayeredText:
    """With these words for its tokens. Spacing and notes go to the token, or its last word."""
    sizes = splits.map(lambda words: len(words_of(words))).array(int)
    sentence, starts = row_of_each(corpus.offsets), offsets_of(sizes)
    offsets, origins, headers = starts[corpus.offsets], row_of_each(starts), list(corpus.headers)
    multiword = splits.test(lambda words: BETWEEN in words)
    for token in np.flatnonzero(multiword).tolist():
        header = headers[at := sentence[token]]
        start = int(starts[token] - offsets[sentence[token]])
        cells = corpus.form[token], corpus.spacing[token], corpus.notes[token]
        tokens = (*header.tokens, MultiwordToken(start, start + int(sizes[token]), *cells))
        headers[at] = header._replace(tokens=tokens)
    for at in np.flatnonzero(is_split := corpus.any_word(sizes > 1)).tolist():
        headers[at] = headers[at].with_notes_first()
    changed, plain = corpus.by_word(is_split), ~multiword[origins]
    last = np.arange(1, len(origins) + 1) == starts[origins + 1]
    corpus = provenance.blanked(provenance.without_word_tags(corpus, changed), LABELS, changed)
    split = corpus.with_words(origins, offsets, headers)
    form, guesses = Column.of(words_of(BREAK.join(splits))), dict(split.guesses)
    if "form" in guesses:  # or these words would pass for a person's
        guesses["form"] = form.only(split.form.equals(guesses["form"]))
    return replace(
        split,
        form=form,
        guesses=guesses,
        spacing=split.spacing.only(last, "").only(plain, " "),
        notes=split.notes.only(plain & last, ()),
    )
