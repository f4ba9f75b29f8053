"""What speaks for each gloss that is offered for a new stem."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.sparse import csr_array

from bluejay.components.glossing.analyses import Unit, letters_of
from bluejay.components.glossing.examples import STEM
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.offers import ALIKE, COPIED, COPIED_NAME, KINDS, KNOWN, Offers
from bluejay.components.glossing.questions import Questions
from bluejay.components.glossing.ranker import Choices, Named, best_of, highest, logged, places
from bluejay.components.glossing.translations import words_of_gloss
from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.engine.keys import ALL, Tally, keys, mixed, totals
from bluejay.evidence.translations.words import plain

LEAST_CHANCE = 0.03
"""Of a word's having a new stem, for glosses to be sought."""
MOST_TRANSLATED = 5


class NewStems:
    """A question for each word that may well have one. Outcome 0 is that a row's gloss is right.

    A pair is of such a word with a word of its translation.
    """

    def __init__(self, questions: Questions, knowledge: Knowledge) -> None:
        self.questions, self.knowledge, pairs = questions, knowledge, questions.pairs
        new = questions.chance * questions.unglossed
        chance = np.add.reduceat(new, questions.offsets[:-1])
        self.words = np.flatnonzero(chance > LEAST_CHANCE)
        self.chance, self.view = chance[self.words], questions.view[self.words]
        self.stem = questions.stem[best_of(new, questions.offsets)[self.words]]
        self.pieces = questions.analyses.units.take(self.stem).compact().map(lambda u: u.piece)
        self.plains = questions.letters.take(self.words).compact().map(plain)
        self.pair, self.pair_offsets = take_rows(pairs.offsets, self.words)
        self.asker, self.token = row_of_each(self.pair_offsets), pairs.translated[self.pair]
        self.theirs = questions.translations.small.words[self.token]
        self.is_gloss = knowledge.counts.tally("gloss", "types")

    @cached_property
    def _offers(self) -> tuple[Offers, Ints]:
        """Those of each question in turn, with the pair that each was made from, or -1."""
        translations, offerer = self.questions.translations, self.knowledge.offerer
        order, place = places(self._of_pairs["rough"], self.pair_offsets)
        pairs = order[place < MOST_TRANSLATED]
        written = Column(translations.written.words, translations.written.vocabulary)
        named = written.combine(Column.flags(translations.named), lambda *both: both)
        first = offerer.from_translation(named.take(self.token[pairs]).compact())
        forms = self.questions.text.form.take(self.words)
        second = offerer.from_spelling(forms.combine(self.pieces, lambda *both: both))
        pair = np.append(pairs[first.source], np.full(len(second.source), -1))
        both = Offers(
            np.append(self.asker[pairs[first.source]], second.source),
            Column.join([first.glosses, second.glosses]),
            np.append(first.kind, second.kind),
            np.append(first.chance, second.chance),
        )
        # A gloss that only this word's own fold has must not give itself away.
        gloss = keys(both.glosses.values)[both.glosses.codes]
        allowed = (self.is_gloss(gloss, self.view[both.source]) > 0) | ~np.isin(
            both.kind, (KNOWN, ALIKE)
        )
        allowed |= both.glosses.test(self.knowledge.bilingual.counts.__contains__)
        # The word's other morphemes already stand for their own glosses.
        analyses = self.questions.analyses
        unit, offsets = take_rows(analyses.offsets, analyses.owner[self.stem])
        taken = np.isin(
            mixed(gloss, both.source), mixed(analyses.gloss[unit], row_of_each(offsets))
        )
        allowed &= ~taken | (both.kind == COPIED)
        # Inside a sentence, a capital belongs to the word, and so to its copy.
        inner = ~self.questions.is_first[self.words[both.source]]
        is_name = totals(both.source, allowed & (both.kind == COPIED_NAME)) > 0
        allowed &= ~(inner & is_name & (both.kind == COPIED))
        rows = np.flatnonzero(allowed)[np.argsort(both.source[allowed], kind="stable")]
        return both.take(rows), pair[rows]

    @property
    def offers(self) -> Offers:
        """The source of each is its question."""
        return self._offers[0]

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(np.bincount(self.offers.source))

    @cached_property
    def choices(self) -> Choices:
        return Choices.of(self.offsets, self._features())

    def _features(self) -> Named:
        for name, values in self._of_pairs.items():
            yield name, np.append(values, 0)[self._offers[1]]
        for name, by_question in self._of_words():
            yield name, np.asarray(by_question)[self.offers.source]
        yield from self._of_offers()
        yield from self._of_habits()

    @cached_property
    def _of_pairs(self) -> dict[str, Floats]:
        pairs, bilingual, asker = self.questions.pairs, self.knowledge.bilingual, self.asker
        translations, found, linked = self.questions.translations, {}, np.zeros(len(asker))
        for number, (own, theirs) in enumerate(pairs.views):
            both = mixed(own[self.words][asker], theirs[self.token])
            forward, backward, count = bilingual.links[number].views(both).T
            linked += (strength := np.sqrt(forward * backward))
            found[f"link {number} forward"] = np.log(forward + 0.003) / 3 + 1
            found[f"link {number} backward"] = np.log(backward + 0.003) / 3 + 1
            found[f"link {number} count"] = np.log1p(count)
            found[f"link {number} share"] = 2 * strength / (totals(asker, strength) + 0.01)
        vocabulary, view = translations.small.vocabulary, self.view[asker]
        count = np.array([bilingual.counts.get(word, 1) for word in vocabulary])[self.theirs]
        word = keys(vocabulary)[self.theirs]
        glossed = (bilingual.glossed(word, view) + 0.4) / (bilingual.met(word, view) + 1)
        alike = _likeness(self.plains.take(asker), translations.plains, self.theirs)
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
            "translated is a name": translations.named[self.token] * 1.0,
            "translated is alike": alike,
            "glossed elsewhere": np.log(glossed) / 2,
            "rough": rough,
            "rough log": np.log(rough) / 3 + 1,
        }

    def _explained(self) -> Floats:
        """By pair: how far the likeliest glosses of the other words account for its word."""
        questions, analyses, word = self.questions, self.questions.analyses, self.words[self.asker]
        if not len(word):
            return np.zeros(0)
        best = questions.analysis[best_of(questions.chance, questions.offsets)]
        unit, offsets = take_rows(analyses.offsets, best)
        heads = analyses.units.take(unit).compact().map(_in_translation)
        glossed = csr_array((np.ones(len(unit)), heads.codes.copy(), offsets))
        by_word = glossed @ questions.translations.likeness(heads.values)
        sentences = csr_array((np.ones(len(best)), np.arange(len(best)), questions.text.offsets))
        by_all = (sentences @ by_word)[questions.sentence[word], self.theirs]
        return np.minimum(by_all - by_word[word, self.theirs], 1.5)

    def _of_offers(self) -> Named:
        (asker, glosses, kind, chance), pair = self._offers
        yield from ((name, kind == number) for number, name in enumerate(KINDS))
        yield "citation", chance
        yield "citation log", np.log(chance + 0.01) / 3 + 1
        gloss, counts = keys(glosses.values)[glosses.codes], self.knowledge.bilingual.counts
        count = np.array([counts.get(each, 0) for each in glosses.values])[glosses.codes]
        yield "gloss count", logged(self.is_gloss(gloss, self.view[asker]))
        yield "in translations", count > 0
        yield "count in translations", logged(count) / 1.5
        plains, is_own = [*map(plain, glosses.values)], np.isin(kind, (COPIED, COPIED_NAME))
        word, stem = (
            _likeness(own.take(asker), plains, glosses.codes) * ~is_own
            for own in (self.plains, self.pieces.map(plain))
        )
        yield "like the word", word
        yield "like the stem", stem
        yield "most alike", highest(word * (pair >= 0), self.offsets)
        rough, same = np.append(self._of_pairs["rough"], 0)[pair], mixed(gloss, asker)
        yield "best rough", highest(rough, self.offsets)
        yield "rough of gloss", totals(same, rough)
        yield "offered", np.log(totals(same, np.ones(len(same))))

    def _of_words(self) -> Named:
        """By question."""
        questions, words, analyses = self.questions, self.words, self.questions.analyses
        types, inner = questions.letters.codes, ~questions.is_first
        capital = questions.is_capital & inner
        yield "capital", capital[words]
        yield "first", questions.is_first[words]
        yield (
            "usual capital",
            ((totals(types, capital) + 0.1) / (totals(types, inner) + 0.5))[words],
        )
        yield "word count", np.log(np.bincount(types)[types[words]]) / 3
        yield "word length", np.log1p(np.minimum(self.plains.map(len).array(int), 40)) - 1.5
        yield "has letters", self.plains.test(lambda word: any(map(str.isalpha, word)))
        yield "translation length", np.log1p(np.diff(self.pair_offsets)) / 3
        yield "stem is new", self.chance
        yield "no affix", np.diff(analyses.offsets)[analyses.owner[self.stem]] == 2

    def _of_habits(self) -> Named:
        """How this person glosses rare stems, and how glosses end beside such affixes."""
        (asker, glosses, *_), inventory = self.offers, self.knowledge.inventory
        seen, view = self.knowledge.counts.seen, self.view[asker]
        weights = inventory.weights * ((seen.side == STEM) & ~seen.analyses.is_blank)[:, None]
        rare = weights * (inventory.counts[inventory.entries.codes, ALL] < 5)[:, None]
        copied = seen.analyses.each(lambda unit: unit.form == letters_of(unit.gloss))
        found = seen.analyses.each(lambda u: u.gloss.lower() in self.knowledge.bilingual.counts)
        yield "copies", (np.log((copied @ rare + 0.1) / (rare.sum(axis=0) + 2)) / 3 + 1)[view]
        yield "glosses in translations", ((found @ rare + 1) / (rare.sum(axis=0) + 2))[view]
        given = seen.analyses.units.map(lambda unit: unit.gloss)
        for size in 1, 2:
            known, ending = (keys(g[-size:] for g in c.values)[c.codes] for c in (given, glosses))
            usual = (Tally(known, weights)(ending, view) + 0.3) / (weights.sum(axis=0)[view] + 5)
            yield f"ending {size}", np.log(usual) / 3 + 1
            for step in -1, 1:
                beside, own = (
                    np.roll(seen.kind, -step),
                    self.questions.shortlist.kind[self.stem + step],
                )
                both = Tally(mixed(known, beside), weights)(mixed(ending, own[asker]), view)
                total = Tally(beside, weights)(own, self.view)[asker]
                yield f"ending {size} by {step}", np.log((both / usual + 3) / (total + 3)) / 2


def _in_translation(unit: Unit) -> str:
    """The word that would stand for it. A new name or a borrowed stem stands for itself."""
    if unit.gloss == BLANK and len(unit.piece) > 2:
        return plain(unit.piece)
    return next(iter(words_of_gloss(unit.gloss)), "")


def _likeness(words: Column, others: Sequence[str], other: Ints) -> Floats:
    pairs = words.tolist(), Column(other, tuple(others)).tolist()
    return process.cpdist(*pairs, scorer=Indel.normalized_similarity)
