"""The lemmatizer: a known word keeps its lemma, and a new one takes its best candidate.

A log-linear model ranks the candidates, as in Müller, Cotterell, Fraser & Schütze (2015).
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.optimize import minimize

from bluejay.annotator.morphology.candidates import EVIDENCE, Candidates, Proposer, Query
from bluejay.annotator.morphology.words import Words, distinct_rows, folded
from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import compose
from bluejay.data.tagsets import UPOS
from bluejay.io.model_file import Record

FOLDS = 5
MOST_HELD_OUT = 2000
"""So many words are enough to fit the few weights of the ranker."""
L2 = 1.0
Value = TypeVar("Value")


class Example(NamedTuple):
    form: str
    tag: int
    gloss: str
    lemma: str
    times: int


@dataclass(frozen=True, eq=False)
class Lemmatizer:
    examples: Sequence[Example]
    vocabulary: Mapping[str, int]
    """How often each folded word was in the text that it learned from."""
    headwords: Mapping[str, str]
    """The lexicon's spelling of each folded headword."""
    weights: Floats

    @classmethod
    def learn(cls, words: Words, lemmas: Column, lexicon: Lexicon | None) -> "Lemmatizer | None":
        given = np.flatnonzero(lemmas.annotated)
        if not len(given):
            return None
        cells = words.forms.take(given), words.tags[given].tolist(), words.glosses.take(given)
        seen = Counter(zip(*cells, lemmas.take(given), strict=True))
        examples = [Example(*example, times) for example, times in seen.items()]
        listed = (*lexicon.stems, *lexicon.entries) if lexicon else ()
        headwords = {folded(headword): headword for headword in listed}
        untrained = cls(examples, _counts(words.forms), headwords, np.array([*EVIDENCE.values()]))
        return replace(untrained, weights=untrained._fitted_weights())

    def predict(self, words: Words, chosen: Ints) -> Column:
        """The lemmas of the chosen words. All others are blank."""
        codes = words.forms.codes, words.tags, words.glosses.codes
        first, rows = distinct_rows(*(column[chosen] for column in codes))
        first = chosen[first]
        cells = words.forms.take(first), words.tags[first].tolist(), words.glosses.take(first)
        types = list(zip(*cells, strict=True))
        lemmas = [self._recalled(*word) for word in types]
        new = [row for row, lemma in enumerate(lemmas) if not lemma]
        if new:
            queries = [self._query(*types[row]) for row in new]
            found = self._proposer.propose(queries, {**_counts(words.forms), **self.vocabulary})
            best = _best(found.offsets, (found.evidence * self.weights).sum(axis=1))
            for row, choice in zip(new, best.tolist(), strict=True):
                lemmas[row] = self._spelled(found.lemmas[choice], *types[row][:2])
        choices = np.full(len(words.tags), len(lemmas))
        choices[chosen] = rows
        return Column.coded(choices, [*lemmas, BLANK])

    def _fitted_weights(self) -> Floats:
        """Each word is ranked as if it were new, with candidates from the other folds."""
        pairs = self._pairs
        numbers = {word: n for n, word in enumerate(dict.fromkeys(q.word for q, _ in pairs))}
        held_out = []
        for fold in range(min(FOLDS, len(numbers))):
            inside = [pair for pair in pairs if numbers[pair[0].word] % FOLDS != fold]
            outside = [pair for pair in pairs if numbers[pair[0].word] % FOLDS == fold]
            queries, lemmas = zip(*outside[-MOST_HELD_OUT:], strict=True)
            found = Proposer(inside, self.headwords).propose(queries, self.vocabulary)
            asked = row_of_each(found.offsets).tolist()
            right = [lemma == lemmas[row] for lemma, row in zip(found.lemmas, asked, strict=True)]
            held_out.append((found, np.array(right)))
            if sum(len(found.offsets) for found, _ in held_out) > MOST_HELD_OUT:
                break
        return _fit_ranker(held_out, self.weights)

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
        plain = self.headwords.get(lemma) or compose(lemma)
        spelled = recase(plain, compose(form))
        return form if spelled == compose(form) else spelled

    @cached_property
    def _pairs(self) -> list[tuple[Query, str]]:
        return list(dict.fromkeys((self._query(*e[:3]), folded(e.lemma)) for e in self.examples))

    @cached_property
    def _proposer(self) -> Proposer:
        return Proposer(self._pairs, self.headwords)

    @cached_property
    def _memory(self) -> dict[Hashable, str]:
        return _commonest((k, e.lemma, e.times) for e in self.examples for k in self._keys(*e[:3]))

    @cached_property
    def _spellings(self) -> dict[Hashable, str]:
        return _commonest(((folded(e.lemma), e.tag), e.lemma, e.times) for e in self.examples)

    @cached_property
    def _casings(self) -> dict[Hashable, int]:
        """The usual way to capitalize a lemma, by tag and by whether the form has a capital."""
        return _commonest(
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
        weights = np.array([fields["weights"][name] for name in EVIDENCE], float)
        typed = all(tuple(map(type, e)) == (str, int, str, str, int) for e in examples)
        if not (typed and all(e.form and e.lemma and 0 <= e.tag < len(UPOS) for e in examples)):
            raise ValueError("its examples of lemmas are malformed")
        if weights.shape != (len(EVIDENCE),) or not np.isfinite(weights).all():
            raise ValueError("its weights for lemmas are not numbers")
        return cls(examples, vocabulary, {folded(h): h for h in fields["headwords"]}, weights)


def _like_the_form(lemma: str, form: str) -> str:
    """The lemma with the form's capitals, as far as the two start alike."""
    shared = 0
    while shared < min(len(lemma), len(form)) and folded(lemma[shared]) == folded(form[shared]):
        shared += 1
    return form[:shared] + lemma[shared:]


_CASINGS: tuple[Callable[[str, str], str], ...] = (
    lambda lemma, form: lemma,
    _like_the_form,
    lambda lemma, form: lemma[:1].upper() + lemma[1:],
)


def _counts(forms: Column) -> dict[str, int]:
    words = forms.map(folded)
    return dict(zip(words.values, np.bincount(words.codes).tolist(), strict=True))


def _commonest(votes: Iterable[tuple[Hashable, Value, int]]) -> dict[Hashable, Value]:
    """The value with the most votes for each key. A tie goes to the first."""
    tallies: dict[Hashable, dict[Value, int]] = defaultdict(dict)
    for key, value, count in votes:
        tallies[key][value] = tallies[key].get(value, 0) + count
    return {key: max(tally, key=tally.__getitem__) for key, tally in tallies.items()}


def _best(offsets: Ints, scores: Floats) -> Ints:
    """The position of the highest score in each row."""
    return np.lexsort((-scores, row_of_each(offsets)))[offsets[:-1]]


def _fit_ranker(held_out: Sequence[tuple[Candidates, Bools]], start: Floats) -> Floats:
    """Maximize the likelihood of the right candidates, with a Gaussian prior around `start`."""
    offsets = offsets_of(np.concatenate([np.diff(found.offsets) for found, _ in held_out]))
    right = np.concatenate([right for _, right in held_out])
    kept, offsets = take_rows(offsets, row_of_each(offsets)[right])
    if not len(kept):
        return start
    evidence = np.concatenate([found.evidence for found, _ in held_out])[kept]
    right, rows = right[kept], row_of_each(offsets)

    def loss(weights: Floats) -> tuple[float, Floats]:
        # Unlike BLAS, einsum gives the same sums at any thread count.
        scores = np.einsum("ck,k->c", evidence, weights)
        scores -= np.maximum.reduceat(scores, offsets[:-1])[rows]
        scores -= np.log(np.add.reduceat(np.exp(scores), offsets[:-1]))[rows]
        gradient = np.einsum("ck,c->k", evidence, np.exp(scores) - right)
        moved = weights - start
        return L2 / 2 * (moved**2).sum() - scores[right].sum(), gradient + L2 * moved

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x)
