"""The lemmatizer: a known word keeps its lemma, and a new one takes its best candidate.

A log-linear model ranks the candidates, as in Müller, Cotterell, Fraser & Schütze (2015).
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from bluejay.components.lemmas.candidates import EVIDENCE, Proposer
from bluejay.components.lesson import Lesson
from bluejay.components.morphology.ranking import (
    Candidates,
    Query,
    Solved,
    fit_ranker,
    named_weights,
)
from bluejay.components.morphology.words import (
    TaggedWords,
    commonest,
    distinct_rows,
    folded,
    with_capitals,
)
from bluejay.data import provenance
from bluejay.data.arrays import Floats
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.spelling import compose
from bluejay.data.universal_tags import UPOS


class Example(NamedTuple):
    form: str
    tag: int
    gloss: str
    lemma: str
    times: int


@dataclass(frozen=True, eq=False)
class Lemmatizer:
    kind: ClassVar = "lemmatizer"
    reads: ClassVar = frozenset(["form", "upos", "gloss", "morphemes", "lexicon"])
    writes: ClassVar = frozenset(["lemma"])

    examples: Sequence[Example]
    vocabulary: Mapping[str, int]
    """How often each folded word was in the text that it learned from."""
    headwords: Mapping[str, str]
    """The lexicon's spelling of each folded headword."""
    weights: Floats

    @classmethod
    def learn(cls, lesson: Lesson) -> "Lemmatizer | None":
        if not (lemmatized := lesson.given.any_word(lesson.given.lemma.annotated)).any():
            return None
        text, lexicon = lesson.drafted(lemmatized, {"upos"}), lesson.sources.lexicon
        words = TaggedWords.of(text)
        lemmas = text.lemma
        given = np.flatnonzero(text.lemma.annotated)
        cells = words.forms.take(given), words.tags[given].tolist(), words.glosses.take(given)
        seen = Counter(zip(*cells, lemmas.take(given), strict=True))
        examples = [Example(*example, times) for example, times in seen.items()]
        listed = (*lexicon.stems, *lexicon.entries) if lexicon else ()
        headwords = {folded(headword): headword for headword in listed}
        vocabulary, prior = Counter(lesson.given.form.map(folded)), np.array([*EVIDENCE.values()])
        untrained = cls(examples, vocabulary, headwords, prior)

        def propose(known: Solved, queries: Sequence[Query]) -> Candidates:
            return Proposer(known, headwords).propose(queries, vocabulary)

        return replace(untrained, weights=fit_ranker(untrained._solved, propose, prior))

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        words = TaggedWords.of(text)
        first, rows = distinct_rows(words.forms.codes, words.tags, words.glosses.codes)
        cells = words.forms.take(first), words.tags[first].tolist(), words.glosses.take(first)
        types = list(zip(*cells, strict=True))
        lemmas = [self._recalled(*word) for word in types]
        new = [row for row, lemma in enumerate(lemmas) if not lemma]
        if new:
            queries = [self._query(*types[row]) for row in new]
            counts = {**Counter(words.forms.map(folded)), **self.vocabulary}
            best = self._proposer.propose(queries, counts).best(self.weights)
            for row, lemma in zip(new, best, strict=True):
                lemmas[row] = self._spelled(lemma, *types[row][:2])
        return provenance.with_guesses(text, {"lemma": Column.coded(rows, lemmas)})

    def _recalled(self, form: str, tag: int, gloss: str) -> str:
        for key in self._keys(form, tag, gloss):
            if lemma := self._memory.get(key):
                return lemma
        return ""

    def _keys(self, form: str, tag: int, gloss: str) -> list[Hashable]:
        """What a word is remembered by, the most exact first."""
        word = self._query(form, tag, gloss).word
        return [(form, tag, gloss), (word, tag, gloss, ""), (word, tag), word]

    def _query(self, form: str, tag: int, gloss: str) -> Query:
        return Query(folded(form).translate(self._dropped) or folded(form), tag, gloss)

    def _spelled(self, lemma: str, form: str, tag: int) -> str:
        """A folded lemma as the person would write it."""
        if known := self._spellings.get((lemma, tag)):
            return known
        recase = _CASINGS[self._casings.get((tag, form[:1].isupper()), 0)]
        plain = self.headwords.get(lemma) or compose(lemma).strip() or form
        spelled = recase(plain, compose(form))
        return form if spelled == compose(form) else spelled

    @cached_property
    def _solved(self) -> Solved:
        return list(dict.fromkeys((self._query(*e[:3]), folded(e.lemma)) for e in self.examples))

    @cached_property
    def _proposer(self) -> Proposer:
        return Proposer(self._solved, self.headwords)

    @cached_property
    def _memory(self) -> dict[Hashable, str]:
        return commonest((k, e.lemma, e.times) for e in self.examples for k in self._keys(*e[:3]))

    @cached_property
    def _spellings(self) -> dict[Hashable, str]:
        return commonest(((folded(e.lemma), e.tag), e.lemma, e.times) for e in self.examples)

    @cached_property
    def _casings(self) -> dict[Hashable, int]:
        """The usual way to capitalize a lemma, by tag and by whether the form has a capital."""
        return commonest(
            ((tag, form[:1].isupper()), number, 1)
            for form, tag, _, lemma, _ in self.examples
            for number, recase in enumerate(_CASINGS)
            if recase(compose(folded(lemma)), compose(form)) == compose(lemma)
        )

    @cached_property
    def _dropped(self) -> dict[int, None]:
        """The marks that lemmas go without, such as those of stress or chant."""
        in_forms = Counter("".join(folded(example.form) for example in self.examples))
        in_lemmas = Counter("".join(folded(example.lemma) for example in self.examples))
        marks = filter(unicodedata.combining, in_forms)
        return {ord(mark): None for mark in marks if in_forms[mark] > 20 * in_lemmas[mark] + 1}

    def record(self) -> Record:
        fields = {
            "examples": self.examples,
            "vocabulary": self.vocabulary,
            "headwords": list(self.headwords.values()),
            "weights": dict(zip(EVIDENCE, self.weights.tolist(), strict=True)),
        }
        return Record("lemmatizer", fields)

    @classmethod
    def restore(cls, record: Record) -> "Lemmatizer":
        fields = record.fields
        examples = [Example(*example) for example in fields["examples"]]
        vocabulary = {word: int(count) for word, count in fields["vocabulary"].items()}
        weights = named_weights(fields["weights"], list(EVIDENCE))
        typed = all(tuple(map(type, e)) == (str, int, str, str, int) for e in examples)
        if not (typed and all(e.form and e.lemma and 0 <= e.tag < len(UPOS) for e in examples)):
            raise ValueError("its examples of lemmas are malformed")
        return cls(examples, vocabulary, {folded(h): h for h in fields["headwords"]}, weights)


_CASINGS: tuple[Callable[[str, str], str], ...] = (
    lambda lemma, form: lemma,
    with_capitals,
    lambda lemma, form: lemma[:1].upper() + lemma[1:],
)
