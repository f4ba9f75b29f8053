"""Glosses for a stem that has none: a word of the translation, one like it, or itself."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.sparse import csr_array

from bluejay.components.glossing.analyses import as_written, letters_of
from bluejay.components.glossing.bilingual import Bilingual
from bluejay.components.glossing.counting import Counts
from bluejay.components.glossing.examples import STEM
from bluejay.components.glossing.keys import ALL, Tally, keys, mixed, totals
from bluejay.components.glossing.questions import Questions
from bluejay.components.glossing.ranker import Choices, best_of, highest, places
from bluejay.components.glossing.translations import plain, words_of_gloss
from bluejay.components.glossing.word_features import Named, logged
from bluejay.data import leipzig
from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import Column

LEAST_CHANCE = 0.02
"""Of a word's having a new stem, for glosses to be sought."""
MOST_TRANSLATED, MOST_CITED, MOST_ALIKE = 5, 4, 3
LEAST_LIKENESS = 0.66
KINDS = "translated", "cited", "known", "name", "copied", "copied name", "spelled alike"
TRANSLATED, CITED, KNOWN, NAME, COPIED, COPIED_NAME, ALIKE = range(len(KINDS))


class Offer(NamedTuple):
    question: int
    gloss: str
    kind: int
    pair: int = -1
    """Of the word with the translation's word that the gloss is made from."""
    chance: float = 0.0
    """Of making it so."""


class NewStems:
    """A question for each word that may well have one. Outcome 0 is that a row's gloss is right."""

    def __init__(self, questions: Questions, counts: Counts, bilingual: Bilingual) -> None:
        self.questions, self.counts, self.bilingual = questions, counts, bilingual
        new = questions.chance * questions.unglossed
        chance = np.add.reduceat(new, questions.offsets[:-1])
        self.words = np.flatnonzero(chance > LEAST_CHANCE)
        self.chance, self.view = chance[self.words], questions.view[self.words]
        self.stem = questions.stem[best_of(new, questions.offsets)[self.words]]
        self.pieces = [unit.piece for unit in questions.analyses.units.take(self.stem)]
        self.plains = [plain(word) for word in questions.pairs.words.take(self.words)]
        self.pair, self.pair_offsets = take_rows(questions.pairs.offsets, self.words)
        self.asker, self.token = (
            row_of_each(self.pair_offsets),
            questions.pairs.translated[self.pair],
        )
        self.theirs = questions.pairs.translations.small.words[self.token]
        self.is_gloss = counts.tally("gloss", "types")

    @cached_property
    def offers(self) -> tuple[Ints, Column, Ints, Ints, Floats]:
        """The fields of `Offer`, by row."""
        found = sorted(
            [*self._from_translation(), *self._from_spelling()], key=lambda o: o.question
        )
        question, listed, *rest = zip(*found, strict=True) if found else [()] * 5
        asker, glosses, kind = np.array(question, int), Column.of(listed), np.array(rest[0], int)
        # A gloss that only this word's own fold has must not give itself away.
        known = self.is_gloss(keys(glosses.values)[glosses.codes], self.view[asker]) > 0
        allowed = (
            known
            | glosses.test(self.bilingual.counts.__contains__)
            | ~np.isin(kind, (KNOWN, ALIKE))
        )
        allowed &= (kind == COPIED) | ~glosses.test(
            lambda g: leipzig.is_grammatical(g) and not g.isdigit()
        )
        pair, chance = np.array(rest[1], int), np.array(rest[2])
        return asker[allowed], glosses.take(allowed), kind[allowed], pair[allowed], chance[allowed]

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(np.bincount(self.offers[0]))

    @cached_property
    def choices(self) -> Choices:
        by_pair = (
            (name, np.append(values, 0)[self.offers[3]]) for name, values in self._of_pairs.items()
        )
        return Choices.of(
            self.offsets, [*by_pair, *self._of_offers(), *self._of_words(), *self._of_habits()]
        )

    @cached_property
    def _known_glosses(self) -> list[str]:
        inventory = self.counts.inventory
        stems = (entry for entry in inventory.numbers if inventory.is_stem(entry))
        return sorted({gloss for _, gloss in stems if words_of_gloss(gloss)})

    @cached_property
    def _of_pairs(self) -> dict[str, Floats]:
        pairs, bilingual, asker = self.questions.pairs, self.bilingual, self.asker
        translations, found, linked = pairs.translations, {}, np.zeros(len(asker))
        for view, (own, theirs) in enumerate(pairs.views):
            both = mixed(own[self.words][asker], theirs[self.token])
            forward, backward, count = bilingual.links[view].views(both).T
            linked += (strength := np.sqrt(forward * backward))
            found[f"link {view} forward"] = np.log(forward + 0.003) / 3 + 1
            found[f"link {view} backward"] = np.log(backward + 0.003) / 3 + 1
            found[f"link {view} count"] = np.log1p(count)
            found[f"link {view} share"] = 2 * strength / (totals(asker, strength) + 0.01)
        vocabulary, view = translations.small.vocabulary, self.view[asker]
        count = np.array([bilingual.counts.get(word, 1) for word in vocabulary])[self.theirs]
        word = keys(vocabulary)[self.theirs]
        glossed = (bilingual.glossed(word, view) + 0.4) / (bilingual.met(word, view) + 1)
        alike = _likeness(self.plains, asker, translations.plains, self.theirs)
        explained, distance = self._explained(), pairs.distance[self.pair]
        rough = (linked + 0.05) * (1.1 - np.minimum(explained, 1)) * glossed * np.exp(-distance)
        rough *= 1 + 20 * np.maximum(alike - 0.5, 0)
        rough /= totals(asker, rough)
        return found | {
            "distance": 2 * distance,
            "explained": explained,
            "translated count": np.log(count) / 4,
            "translated share": np.log(count / (bilingual.sentences + 1)) / 4 + 1,
            "translated length": np.minimum([*map(len, vocabulary)], 10)[self.theirs] / 5,
            "translated is a name": translations.named[self.token],
            "translated is alike": alike,
            "glossed elsewhere": np.log(glossed) / 2,
            "rough": rough,
            "rough log": np.log(rough) / 3 + 1,
        }

    def _explained(self) -> Floats:
        """By pair: how far the likeliest glosses of the other words account for its word."""
        questions, analyses = self.questions, self.questions.analyses
        best = questions.analysis[best_of(questions.chance, questions.offsets)]
        unit, offsets = take_rows(analyses.offsets, best)
        heads = analyses.units.map(lambda unit: (*words_of_gloss(unit.gloss), "")[0])
        glossed = csr_array(
            (np.ones(len(unit)), heads.codes[unit], offsets), (len(best), len(heads.values))
        )
        by_word = glossed @ questions.pairs.translations.likeness(heads.values)
        by_sentence = (
            csr_array((np.ones(len(best)), np.arange(len(best)), questions.text.offsets)) @ by_word
        )
        if not len(word := self.words[self.asker]):
            return np.zeros(0)
        return np.minimum(
            by_sentence[questions.sentence[word], self.theirs] - by_word[word, self.theirs], 1.5
        )

    def _from_translation(self) -> Iterator[Offer]:
        translations = self.questions.pairs.translations
        written, cited = translations.written, self._citing()
        order, place = places(self._of_pairs["rough"], self.pair_offsets)
        pairs = order[place < MOST_TRANSLATED]
        fields = pairs, self.asker[pairs], self.token[pairs], self.theirs[pairs]
        for pair, question, token, word in zip(*(f.tolist() for f in fields), strict=True):
            if translations.named[token]:
                yield Offer(question, written.vocabulary[written.words[token]], NAME, pair)
            for gloss, (kind, chance) in cited(translations.small.vocabulary[word]).items():
                yield Offer(question, gloss, kind, pair, chance)

    def _citing(self) -> Callable[[str], dict[str, tuple[int, float]]]:
        counts, known = self.bilingual.counts, set(self._known_glosses)
        containing = defaultdict[str, list[str]](list)
        for gloss in self._known_glosses:
            for word in words_of_gloss(gloss):
                containing[word].append(gloss)

        @cache
        def cited(word: str) -> dict[str, tuple[int, float]]:
            shorter = (word[:size] for size in range(max(len(word) - 3, 3), len(word)))
            forms = {s: 0.0 for s in shorter if s in counts} | self.bilingual.citation.forms(word)
            worth = {
                g: (p + 0.02) * (1 + 3 * (g in counts or g in known)) for g, p in forms.items()
            }
            best = sorted(forms, key=lambda gloss: -worth[gloss])[:MOST_CITED]
            found = {
                g: (KNOWN, forms[form]) for form in best[1::-1] for g in containing[plain(form)][:3]
            }
            return found | {g: (CITED, forms[g]) for g in best} | {word: (TRANSLATED, forms[word])}

        return cited

    def _from_spelling(self) -> Iterator[Offer]:
        """Names and borrowed words."""
        pool = sorted({*self.bilingual.counts, *self._known_glosses})
        words, plains, alike = (
            sorted(set(self.plains)),
            [*map(plain, pool)],
            defaultdict[str, list[str]](list),
        )
        for start in range(0, len(words) * bool(pool), 500):
            some = words[start : start + 500]
            table = process.cdist(
                some, plains, scorer=Indel.normalized_similarity, score_cutoff=LEAST_LIKENESS
            )
            row, column = np.nonzero(table)
            for at in np.argsort(-table[row, column], kind="stable").tolist():
                alike[some[row[at]]].append(pool[column[at]])
        for question, word in enumerate(self.questions.text.form.take(self.words)):
            yield Offer(question, copy := as_written(self.pieces[question], word), COPIED)
            if word[:1].isupper():
                yield Offer(question, copy[:1].upper() + copy[1:], COPIED_NAME)
            for gloss in alike[self.plains[question]][:MOST_ALIKE]:
                yield Offer(question, gloss, ALIKE)

    def _of_offers(self) -> Named:
        asker, glosses, kind, pair, chance = self.offers
        yield from ((name, kind == number) for number, name in enumerate(KINDS))
        yield "citation", chance
        yield "citation log", np.log(chance + 0.01) / 3 + 1
        gloss, count = keys(glosses.values)[glosses.codes], glosses.map(self.bilingual.counts.get)
        yield "gloss count", logged(self.is_gloss(gloss, self.view[asker]))
        yield "in translations", count.test(bool)
        yield "count in translations", logged(count.map(lambda n: n or 0).array(float)) / 1.5
        plains, is_copy = [*map(plain, glosses.values)], np.isin(kind, (COPIED, COPIED_NAME))
        alike = _likeness(self.plains, asker, plains, glosses.codes) * ~is_copy
        yield "like the word", alike
        yield (
            "like the stem",
            _likeness([*map(plain, self.pieces)], asker, plains, glosses.codes) * ~is_copy,
        )
        yield "most alike", highest(alike * (pair >= 0), self.offsets)
        rough, same = np.append(self._of_pairs["rough"], 0)[pair], mixed(gloss, asker)
        yield "best rough", highest(rough, self.offsets)
        yield "rough of gloss", totals(same, rough)
        yield "offered", np.log(totals(same, np.ones(len(same))))

    def _of_words(self) -> Named:
        questions, asker = self.questions, self.offers[0]
        word, types, inner = self.words[asker], questions.pairs.words.codes, ~questions.is_first
        yield "capital", (questions.is_capital & inner)[word]
        yield "first", questions.is_first[word]
        yield (
            "usual capital",
            ((totals(types, questions.is_capital & inner) + 0.1) / (totals(types, inner) + 0.5))[
                word
            ],
        )
        yield "word count", np.log(np.bincount(types))[types[word]] / 3
        yield "word length", np.log1p([min(len(each), 40) for each in self.plains])[asker] - 1.5
        yield "has letters", np.array([any(map(str.isalpha, each)) for each in self.plains])[asker]
        yield "translation length", np.log1p(np.diff(self.pair_offsets))[asker] / 3
        yield "stem is new", self.chance[asker]
        yield (
            "no affix",
            np.diff(questions.analyses.offsets)[questions.analyses.owner[self.stem]][asker] == 2,
        )

    def _of_habits(self) -> Named:
        """How this person glosses rare stems, and how glosses end beside such affixes."""
        (asker, glosses, *_), inventory, seen = self.offers, self.counts.inventory, self.counts.seen
        given, view = seen.analyses, self.view[asker]
        weights = inventory.weights * ((seen.side == STEM) & ~given.is_blank)[:, None]
        rare = weights * (inventory.counts[inventory.entries.codes, ALL] < 5)[:, None]
        copied = given.each(lambda unit: unit.form == letters_of(unit.gloss))
        translated = given.each(lambda unit: unit.gloss.lower() in self.bilingual.counts)
        yield "copies", (np.log((copied @ rare + 0.1) / (rare.sum(axis=0) + 2)) / 3 + 1)[view]
        yield "glosses in translations", ((translated @ rare + 1) / (rare.sum(axis=0) + 2))[view]
        for size in 1, 2:
            known = given.keys(lambda unit: unit.gloss[-size:])  # noqa: B023
            ending = keys(gloss[-size:] for gloss in glosses.values)[glosses.codes]
            usual = (Tally(known, weights)(ending, view) + 0.3) / (weights.sum(axis=0)[view] + 5)
            yield f"ending {size}", np.log(usual) / 3 + 1
            for step in -1, 1:
                beside, own = (
                    np.roll(seen.kind, -step),
                    self.questions.shortlist.kind[self.stem + step][asker],
                )
                both = Tally(mixed(known, beside), weights)(mixed(ending, own), view)
                yield (
                    f"ending {size} by {step}",
                    np.log((both / usual + 3) / (Tally(beside, weights)(own, view) + 3)) / 2,
                )


def _likeness(first: Sequence[str], left: Ints, second: Sequence[str], right: Ints) -> Floats:
    pairs = [first[at] for at in left.tolist()], [second[at] for at in right.tolist()]
    return process.cpdist(*pairs, scorer=Indel.normalized_similarity)
