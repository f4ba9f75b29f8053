"""Which glosses go with which surroundings in this language: a weight for each pair of them.

One model learns from all the examples, and one for each fold without it. The ranker then learns
how far to trust the first from how the others did.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from bluejay.components.glossing.bilingual import strongest_links
from bluejay.components.glossing.examples import FOLDS
from bluejay.components.glossing.questions import Questions
from bluejay.components.glossing.ranker import best_of, highest
from bluejay.data.arrays import Bools, Floats, Ints, beside, offsets_of, row_of_each, take_rows
from bluejay.engine.kernels.hashing import LANES, rank_by_pairs
from bluejay.engine.keys import Tally, distinct, key, keys, mixed, sequence_keys

MOST_WEIGHTS = 1 << 19
EPOCHS = 2
RATE = 0.1
REACH = 4
MOST_TRANSLATED = 32
HOPELESS = 5.5
"""A row whose log score is so far behind is not worth scoring."""


class Context:
    """The rows among which a word's surroundings might decide, and those surroundings."""

    def __init__(self, questions: Questions, base: Floats, links: Sequence[Tally]) -> None:
        """`base` is each row's log score so far."""
        self.questions, self.links, analyses = questions, links, questions.analyses
        self.frame = sequence_keys(
            np.where(questions.shortlist.is_open, 0, analyses.gloss), analyses.offsets
        )
        self.best = best_of(base, questions.offsets)
        live = base > highest(base, questions.offsets) - HOPELESS
        sizes = np.bincount(questions.word, live).astype(int)
        self.words = np.flatnonzero(sizes > 1)
        self.rows = np.flatnonzero(live & (sizes > 1)[questions.word])
        self.base, self.choices = base[self.rows], self._choices(offsets_of(sizes[self.words]))
        named = (
            (mixed(found[self.words], key(name), 0), np.broadcast_to(value, len(found))[self.words])
            for name, found, value in self._cues()
        )
        cues, values = zip(
            *((k.astype(np.int32), v.astype(np.float32)) for k, v in named), strict=True
        )
        self.cues = np.stack(cues, axis=1), np.stack(values, axis=1)

    def learn(self, right: Bools, random: np.random.Generator) -> tuple[Floats, Floats]:
        """The weights, and each row's score by the model of its view."""
        size = min(1 << (256 * len(self.rows)).bit_length(), MOST_WEIGHTS)
        weights, view = np.zeros((size, LANES), np.float32), self.questions.view
        rates = (view[self.words, None] != np.arange(FOLDS + 1)) * np.float32(RATE)
        taught = np.flatnonzero(highest(right, self.questions.offsets)[self.best[self.words]])
        order = np.concatenate([random.permutation(taught) for _ in range(EPOCHS)])
        rank_by_pairs(order, self.cues, self.choices, self.base, right[self.rows], rates, weights)
        scores = self._scores(weights, view[self.questions.word[self.rows]])
        return weights[:, FOLDS].astype(np.float16), scores

    def scores(self, weights: Floats) -> Floats:
        return self._scores(weights.astype(np.float32)[:, None].repeat(LANES, axis=1), 0)

    def _scores(self, weights: Floats, view: Ints | int) -> Floats:
        """By row, less the highest of its word."""
        order, right = np.arange(len(self.words)), np.zeros(len(self.rows), bool)
        rates = np.zeros((len(order), FOLDS + 1), np.float32)
        scores = rank_by_pairs(order, self.cues, self.choices, self.base, right, rates, weights)
        own, found = scores[np.arange(len(scores)), view], np.full(len(self.questions.word), np.nan)
        found[self.rows] = own - highest(own, self.choices[0])
        # The rows that were not scored keep their distance from the best.
        return np.nan_to_num(
            np.where(np.isnan(found), found[self.best][self.questions.word], found)
        )

    def _choices(self, offsets: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        """A row's traits are its glosses and its frame, but for those that all the rows have."""
        analyses = self.questions.analyses
        names = np.where(analyses.is_end, self.frame[analyses.owner], analyses.gloss)
        unit, starts = take_rows(analyses.offsets, self.questions.analysis[self.rows])
        question = row_of_each(offsets)[row_of_each(starts)]
        first, trait = distinct(mixed(names[unit], question))
        differs = np.bincount(trait) != np.diff(offsets)[question[first]]
        first_trait = offsets_of(np.bincount(question[first[differs]], minlength=len(self.words)))
        kept = differs[trait]
        own = (np.cumsum(differs) - 1)[trait[kept]] - first_trait[question[kept]]
        return offsets, first_trait, names[unit[first[differs]]], offsets_of(kept)[starts], own

    def _cues(self) -> Iterator[tuple[str, Ints, Floats | float]]:
        """Each kind's name, and by word its key and its strength."""
        questions, analyses = self.questions, self.questions.analyses
        offsets, words = (
            questions.text.offsets,
            keys(questions.letters.values)[questions.letters.codes],
        )
        before = questions.text.positions - 1
        yield "any", 0 * words, 0.5
        yield "word", words, 0.5
        yield "words before", np.minimum(before, 3), 1.0
        yield "words after", np.minimum(np.diff(offsets)[questions.sentence] - 1 - before, 4), 1.0
        yield "capital", mixed(questions.is_capital, questions.is_first), 0.5

        # The neighbors have their likeliest analyses.
        analysis, stem = questions.analysis[self.best], questions.stem[self.best]
        first, last = analyses.offsets[analysis], analyses.offsets[analysis + 1] - 2
        gloss = np.where(analyses.is_blank, 0, analyses.gloss)
        affixes = (
            np.where(at == stem, 0, gloss[at]) for at in (first, last, np.maximum(last - 1, stem))
        )
        glosses = [gloss[stem], *affixes]
        for step in (*range(-REACH, 0), *range(1, REACH + 1)):
            near, strength = [beside(each, offsets, step, 0) for each in glosses], 1 / abs(step)
            yield from (
                (f"gloss on side {step > 0}", g, (g != 0) * 0.5 * strength**0.3) for g in near
            )
            if abs(step) <= 2:
                yield from ((f"gloss {step}", g, (g != 0) * strength) for g in near)
                yield f"word {step}", beside(words, offsets, step, 0), strength
                yield (
                    f"frame {step}",
                    beside(self.frame[analysis], offsets, step, 0),
                    0.7 * strength,
                )
            if abs(step) == 1:
                yield f"first {step}", beside(analyses.form[first], offsets, step, 0), 0.7
                yield f"last {step}", beside(analyses.form[last], offsets, step, 0), 0.7
                yield f"pair {step}", mixed(words, beside(words, offsets, step, 0)), 0.5
        if len(questions.pairs.translated):
            yield from self._translated_cues()

    def _translated_cues(self) -> Iterator[tuple[str, Ints, Floats | float]]:
        translations, sentence = self.questions.translations, self.questions.sentence
        small, incidence = translations.small, translations.incidence
        starts = keys(word[:5] for word in translations.plains)[incidence.indices]
        first, size = incidence.indptr[sentence], np.diff(incidence.indptr)[sentence]
        for place in range(min(size.max(), MOST_TRANSLATED)):
            yield (
                "translation",
                starts.take(first + place, mode="clip"),
                (place < size) * 3 / np.sqrt(size + 2),
            )

        # The word's own translation, and the words around that, often show its grammar.
        token, chance = strongest_links(self.questions.pairs, self.links)
        strength = np.sqrt(chance) * (chance > 0.15)
        for step in range(-2, 3):
            around = beside(keys(small.vocabulary)[small.words], small.offsets, step, 0)
            yield f"linked {step}", around[token], strength * (0.6 if abs(step) == 2 else 1)
        for letters in 1, 2:
            endings = keys(word[-letters:] for word in small.vocabulary)
            yield f"linked ending {letters}", endings[small.words[token]], 0.7 * strength
