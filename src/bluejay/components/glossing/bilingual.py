"""What the translations of a text teach about its glosses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.components.glossing.citation import Citation
from bluejay.components.glossing.examples import FOLDS
from bluejay.components.glossing.gathering import Gathered
from bluejay.components.glossing.stems import Stems
from bluejay.components.glossing.translations import FOUND, GlossSources, words_of_gloss
from bluejay.data.arrays import Floats, Ints, row_of_each, take_rows
from bluejay.data.column import Column
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.engine.keys import Tally, keys
from bluejay.evidence.translations.links import Pairs
from bluejay.evidence.translations.words import plain

VIEWS = 3
_TALLIES = "translated", "found", "met", "glossed"


def pairs_of(words: Column, sentences: Ints, translations: GlossSources, stems: Stems) -> Pairs:
    """A word is viewed whole, by its likeliest stem, and by its start. Saved models need these."""
    values, small = words.values, translations.small
    own = (values, 99), (map(stems.likeliest, values), 4), ((word[:4] for word in values), 5)
    views = [
        (keys(strings)[words.codes], keys(word[:size] for word in translations.plains)[small.words])
        for strings, size in own
    ]
    return Pairs(sentences, small.offsets, views)


def strongest_links(pairs: Pairs, links: Sequence[Tally]) -> tuple[Ints, Floats]:
    """By word: the translation's token that its stem is most likely linked to, and how likely."""
    found, words = pairs.keys(1), pairs.sentences[-1]
    strength = np.sqrt(links[1](found, 0) * links[1](found, 1)) * np.exp(-2 * pairs.distance)
    strength = pairs.agreed(strength, strength, 0.01)
    token, best = np.zeros(words, np.int64), np.zeros(words)
    np.maximum.at(best, pairs.word, strength)
    chosen = strength == best[pairs.word]
    token[pairs.word[chosen]] = pairs.translated[chosen]
    return token, best


@dataclass(frozen=True, eq=False)
class Bilingual:
    language: str
    sentences: int
    counts: Mapping[str, int]
    """In how many of the translated sentences each word is."""
    links: Sequence[Tally]
    citation: Citation
    translated: Tally
    found: Tally
    """By gloss: how often it was given in a translated sentence, and was in that translation."""
    met: Tally
    glossed: Tally
    """By word: how often it was in an analysed sentence's translation, and was a gloss there."""

    @classmethod
    def learn(
        cls, language: str, translations: GlossSources, pairs: Pairs, given: Gathered
    ) -> "Bilingual":
        analyses = given.examples.analyses
        small, sentence = translations.small, row_of_each(pairs.sentences)
        tokens = np.flatnonzero((given.example >= 0) & (small.lengths > 0)[sentence])
        unit, offsets = take_rows(analyses.offsets, given.example[tokens])
        glosses = analyses.units.map(lambda unit: unit.gloss)
        lexical = glosses.test(words_of_gloss)[unit]
        gloss, sentence = (
            glosses.codes[unit[lexical]],
            sentence[tokens][row_of_each(offsets)][lexical],
        )
        views = given.fold[:, None] != np.arange(FOLDS + 1)
        found = translations.overlap(glosses.values, gloss, sentence)[0] > FOUND

        whole = [plain(each) if each.isalpha() else "" for each in glosses.values]
        alike = (
            translations.likeness(whole)[gloss].multiply(translations.incidence[sentence]).tocsr()
        )
        matched = np.diff(alike.indptr) > 0
        word = alike.argmax(axis=1)[matched] if matched.any() else np.zeros(0, int)
        examples = zip(word.tolist(), gloss[matched].tolist(), strict=True)
        cited = {(small.vocabulary[w], glosses.values[g].lower()) for w, g in examples}
        theirs, analysed = (
            row_of_each(small.offsets),
            np.bincount(sentence, minlength=len(small)) > 0,
        )
        gloss_keys, word_keys = keys(glosses.values)[gloss], keys(small.vocabulary)
        counts = translations.incidence.sum(axis=0).astype(int).tolist()
        return cls(
            language,
            int((small.lengths > 0).sum()),
            dict(zip(small.vocabulary, counts, strict=False)),
            pairs.learn(),
            Citation.learn(sorted(cited)),
            translated=Tally(gloss_keys, views[sentence]),
            found=Tally(gloss_keys[found], views[sentence[found]]),
            met=Tally(word_keys[small.words], views[theirs] & analysed[theirs, None]),
            glossed=Tally(word_keys[word], views[sentence[matched]]),
        )

    def chance_of(self, glosses: Sequence[str]) -> Floats:
        """That each is found in any translation."""
        parts, words = Text.of(map(words_of_gloss, glosses)), self._words
        counts = (words.likeness(parts.vocabulary) > FOUND) @ np.array([*self.counts.values(), 0])
        rarest = np.full(len(glosses), float(self.sentences))
        np.minimum.at(rarest, row_of_each(parts.offsets), counts[parts.words])
        return (rarest + 1) / (self.sentences + 20)

    @cached_property
    def _words(self) -> GlossSources:
        return GlossSources(Text.of([[*self.counts]]))

    def record(self) -> Record:
        fields = {name: getattr(self, name) for name in ("language", "sentences", "counts")}
        tallies = {name: getattr(self, name) for name in _TALLIES}
        tallies |= {f"links {view}": links for view, links in enumerate(self.links)}
        arrays = {k: v for name, tally in tallies.items() for k, v in tally.arrays(name).items()}
        return Record("bilingual", {**fields, "citation": self.citation.rules}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "Bilingual":
        fields, arrays = record.fields, record.arrays
        return cls(
            str(fields["language"]),
            int(fields["sentences"]),
            {word: int(count) for word, count in fields["counts"].items()},
            [Tally.restore(arrays, f"links {view}", 3) for view in range(VIEWS)],
            Citation(
                {
                    old: {new: float(p) for new, p in rules.items()}
                    for old, rules in fields["citation"].items()
                }
            ),
            *(Tally.restore(arrays, name, FOLDS + 1) for name in _TALLIES),
        )
