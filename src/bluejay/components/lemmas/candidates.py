"""The possible lemmas of a new word, each with the evidence for it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from bluejay.components.morphology.edits import RAREST, EditRules
from bluejay.components.morphology.ranking import Candidates, Query, Solved
from bluejay.components.morphology.words import gloss_parts, indicators, unmarked
from bluejay.data.arrays import Floats, offsets_of, row_of_each
from bluejay.data.text import numbered

EVIDENCE = {
    "rule": 1.0,
    "no rule": -1.5,
    "rule without accents": 0.0,
    "unchanged": 0.5,
    "known": -2.0,
    "known with this tag": 2.5,
    "forms known": 1.0,
    "in the text": 0.8,
    "count in the text": 0.0,
    "headword": 2.0,
    "likeness": 1.5,
    "likeness squared": 3.0,
    "letters shared": 1.5,
    "gloss": 5.0,
    "ending": 0.2,
}
"""Each kind of evidence, with its weight before any example is seen: its usual one in treebanks."""
NEIGHBORS = 3
LEAST_LIKENESS = 0.25
MOST_LEMMAS_OF_A_GLOSS = 6
WORDS_IN_A_BLOCK = 500


class Proposer:
    """Proposes lemmas by edit rules, and from known words that are spelled or glossed alike."""

    def __init__(self, examples: Solved, headwords: Mapping[str, str]) -> None:
        triples = list(dict.fromkeys((query.word, query.tag, lemma) for query, lemma in examples))
        self._rules = EditRules(triples)
        self._headwords = headwords
        self._forms = Counter(lemma for *_, lemma in triples)
        self._tagged = {(lemma, tag) for _, tag, lemma in triples}
        self._endings = Counter((lemma[-2:], tag) for lemma, tag in self._tagged)
        self._tags = Counter(tag for _, tag in self._tagged)
        self._accented: dict[str, list[str]] = defaultdict(list)
        for lemma in dict.fromkeys(chain(self._forms, headwords)):
            self._accented[unmarked(lemma)].append(lemma)
        self._glossed: dict[str, Counter[str]] = defaultdict(Counter)
        for query, lemma in examples:
            for part in gloss_parts(query.gloss):
                self._glossed[part][lemma] += 1
        spellings = ((unmarked(w), lemma) for word, _, lemma in triples for w in (word, lemma))
        self._spellings = list(dict.fromkeys(spellings))

    def propose(self, queries: Sequence[Query], counts: Mapping[str, int]) -> Candidates:
        """`counts` says how often each folded word is in the text."""
        lemmas: list[str] = []
        sizes = []
        rows: list[float] = []
        for (word, tag, gloss), alike in zip(queries, self._spelled_alike(queries), strict=True):
            ruled, glossed = self._rules.apply(word, tag), self._glossed_alike(gloss)
            loosely: dict[str, float] = {}
            for lemma, share in ruled.items():
                for known in self._accented.get(unmarked(lemma), ()):
                    loosely[known] = loosely.get(known, 0) + share
            proposed = ruled | loosely | alike | glossed
            letters = set(word)
            for lemma in proposed:
                forms, changed = self._forms.get(lemma, 0), lemma != word
                rows += (
                    ruled.get(lemma, 0),
                    loosely.get(lemma, 0),
                    changed,
                    forms,
                    (lemma, tag) in self._tagged,
                    changed and counts.get(lemma, 0),
                    lemma in self._headwords,
                    alike.get(lemma, 0),
                    forms and len(letters.intersection(lemma)) / len(set(lemma)),
                    glossed.get(lemma, 0),
                    (self._endings.get((lemma[-2:], tag), 0) + 0.1) / (self._tags.get(tag, 0) + 1),
                )
            lemmas += proposed
            sizes.append(len(proposed))
        return Candidates(
            offsets_of(sizes), lemmas, _evidence(np.array(rows, float).reshape(len(lemmas), -1))
        )

    def _glossed_alike(self, gloss: str) -> dict[str, float]:
        """The largest P(lemma | part of the gloss)."""
        shares: dict[str, float] = {}
        for part in gloss_parts(gloss):
            counts = self._glossed.get(part)
            if counts and len(counts) <= MOST_LEMMAS_OF_A_GLOSS:
                for lemma, count in counts.items():
                    shares[lemma] = max(shares.get(lemma, 0), count / (counts.total() + 0.5))
        return shares

    def _spelled_alike(self, queries: Sequence[Query]) -> list[dict[str, float]]:
        """The lemmas of the nearest known spellings, by the cosine of TF-IDF over n-grams."""
        found: list[dict[str, float]] = [{} for _ in queries]
        if not self._spellings:
            return found
        grams = [_ngrams(spelling) for spelling, _ in self._spellings]
        columns = numbered(chain.from_iterable(grams))
        known = indicators(grams, columns)
        weights = np.log((len(grams) + 1) / known.sum(axis=0)).astype(np.float32)
        known.data *= weights[known.indices] / np.sqrt(known @ weights)[row_of_each(known.indptr)]
        known = known.T.tocsr()
        for start in range(0, len(queries), WORDS_IN_A_BLOCK):
            grams = [_ngrams(unmarked(q.word)) for q in queries[start : start + WORDS_IN_A_BLOCK]]
            asked = indicators(grams, columns)
            new = np.array([len(row) for row in grams]) - np.diff(asked.indptr)
            norms = np.sqrt(asked @ weights + new * weights.max())
            products, rows = (asked @ known).toarray(), np.arange(len(grams))
            for _ in range(NEIGHBORS):
                nearest = products.argmax(axis=1)
                cosines = products[rows, nearest] / norms
                products[rows, nearest] = 0
                for row in np.flatnonzero(cosines > LEAST_LIKENESS).tolist():
                    found[start + row].setdefault(self._spellings[nearest[row]][1], cosines[row])
        return found


@lru_cache(maxsize=1 << 15)
def _ngrams(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    grams = (padded[at : at + n] for n in (2, 3) for at in range(len(padded) - n + 1))
    return tuple(dict.fromkeys(grams))


def _evidence(rows: Floats) -> Floats:
    """The columns of `EVIDENCE`, from the counts and shares that `propose` gathers."""
    rule, loose, changed, forms, tagged, count, headword, likeness, letters, gloss, ending = rows.T
    columns = (
        np.log1p(rule / RAREST),
        rule == 0,
        np.log1p(loose / RAREST),
        1 - changed,
        forms > 0,
        tagged,
        np.log1p(forms),
        count > 0,
        np.log1p(count),
        headword,
        likeness,
        likeness**2,
        letters,
        gloss,
        np.log(ending),
    )
    return np.stack(columns, axis=1)
