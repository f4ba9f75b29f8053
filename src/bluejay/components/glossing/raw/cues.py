"""What the segmenter looks at to find a morpheme."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bluejay.components.glossing.analyses import LONGEST_WORD
from bluejay.components.glossing.raw.vocabulary import Vocabulary
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.engine.segmenter.model import Traits
from bluejay.engine.segmenter.segmenter import Evidence
from bluejay.engine.segmenter.spans import STEM, SUFFIX, Spans

TRUST = {
    "whole word": 0.8,
    "whole word, by its count": 0.1,
    "stem of one letter": -4.3,
    "stem of two letters": -1.7,
    "stem of three letters": -0.6,
    "stem's letters": -0.2,
    "stem's letters that the lexicon has": 0.3,
    "stem's uses": 1.4,
    "stem occurs alone": 0.1,
    "stem has the word's contexts": 0.4,
    "affix": -0.8,
    "affix of one letter": -0.7,
    "affix inside the word": -0.4,
    "affix of a common word": -0.3,
    "affix's words": 0.6,
    "affix's pairs": 1.7,
    "affix keeps contexts": -5.2,
    "branching from the stem": 0.3,
    "branching from the affix": 0.9,
}
"""The weight of each evidence, chosen on Lezgi, Nyangbo, Tsez and Uspanteko together. Saved models
hold their own in this order.
"""


@dataclass(frozen=True, eq=False)
class MorphemeCues:
    vocabulary: Vocabulary

    longest: ClassVar = LONGEST_WORD
    trust: ClassVar = tuple(TRUST.values())

    def entries(self, spans: Spans) -> Ints:
        return spans.keys_with_roles

    def traits(self, spans: Spans) -> Traits:
        """Fewer letters around a break would learn which pairs are common, and cut them all."""
        return Traits([self.entries(spans)], [spans.strings.window(-1, 2)])

    def evidence(self, spans: Spans, real: Ints) -> Evidence:
        word, is_stem = self.vocabulary.find(real), np.asarray(spans.role == STEM)
        fixed = dict[str, Floats]()
        for among, describe in (is_stem, self._of_stems), (~is_stem, self._of_affixes):
            for name, values in describe(spans.take(among), word[among]).items():
                fixed[name] = np.zeros(len(spans), np.float32)
                fixed[name][among] = values

        def with_uses(uses: Floats, total: float) -> list[Floats]:
            named = fixed | {
                "stem's letters that the lexicon has": fixed["stem's letters"] * -np.expm1(-uses),
                "stem's uses": is_stem * np.log1p(uses),
            }
            return [named[name] for name in TRUST]

        return with_uses

    def _of_stems(self, stems: Spans, word: Ints) -> dict[str, Floats | Ints | Bools]:
        vocabulary, is_whole = self.vocabulary, stems.is_first & stems.is_last
        alone = np.where(is_whole, -1, vocabulary.find(stems.keys))
        count = np.maximum(vocabulary.count(word), 1)
        return {
            "whole word": is_whole,
            "whole word, by its count": is_whole * np.log(count),
            "stem of one letter": stems.length == 1,
            "stem of two letters": stems.length == 2,
            "stem of three letters": stems.length == 3,
            "stem's letters": stems.length,
            "stem occurs alone": alone >= 0,
            "stem has the word's contexts": vocabulary.likeness(alone, word),
        }

    def _of_affixes(self, affixes: Spans, word: Ints) -> dict[str, Floats | Ints | Bools]:
        vocabulary, strings, entries = self.vocabulary, affixes.strings, self.entries(affixes)
        words, pairs, by_chance, likeness = (tally(entries) for tally in vocabulary.affixes)
        is_suffix, offsets = affixes.role == SUFFIX, strings.letters.offsets
        # The break on the affix's side toward the stem, seen from each end of the word.
        point, at = np.where(is_suffix, affixes.start, affixes.end), np.arange(len(strings.string))
        firsts, lasts = vocabulary.branching
        forward = firsts(strings.keys_between(offsets[strings.string], at))[point]
        backward = lasts(strings.keys_between(at, offsets[strings.string + 1]))[point]
        share = np.maximum(vocabulary.count(word), 1) / (vocabulary.counts.sum() + 1000)
        return {
            "affix": np.ones(len(affixes)),
            "affix of one letter": affixes.length == 1,
            "affix inside the word": ~affixes.is_first & ~affixes.is_last,
            "affix of a common word": np.log1p(1000 * share),
            "affix's words": np.log((words + 1) / (len(vocabulary.words) + 100)),
            "affix's pairs": np.log((pairs + 2) / (by_chance + 2)),
            "affix keeps contexts": likeness / (pairs + 5),
            "branching from the stem": np.where(is_suffix, forward, backward),
            "branching from the affix": np.where(is_suffix, backward, forward),
        }
