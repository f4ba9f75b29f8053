"""What speaks for an analysis of a word in its sentence: the translation, and its place."""

import numpy as np

from bluejay.components.glossing.bilingual import Bilingual
from bluejay.components.glossing.questions import Questions
from bluejay.components.glossing.ranker import Named, highest
from bluejay.components.glossing.translations import FOUND, is_name, words_of_gloss
from bluejay.data.arrays import row_of_each, take_rows

EVIDENCE = "odds by translation"
"""A quarter of the log odds that the translation gives, if each gloss is taken by itself."""


def sentence_features(questions: Questions, bilingual: Bilingual) -> Named:
    analyses, translations, word = questions.analyses, questions.translations, questions.word
    glosses = analyses.units.map(lambda unit: unit.gloss)
    translated = (translations.small.lengths > 0)[questions.sentence[word]]
    unit, offsets = take_rows(analyses.offsets, questions.analysis)
    row = row_of_each(offsets)
    lexical = glosses.test(words_of_gloss)[unit] & translated[row]
    unit, row = unit[lexical], row[lexical]
    gloss, view, is_stem = (
        glosses.codes[unit],
        questions.view[word[row]],
        unit == questions.stem[row],
    )
    mean, best = translations.overlap(glosses.values, gloss, questions.sentence[word[row]])
    found, tried = (
        tally(analyses.gloss[unit], view) for tally in (bilingual.found, bilingual.translated)
    )
    usually, chance = (found + 0.6) / (tried + 1), bilingual.chance_of(glosses.values)[gloss]
    odds = np.where(mean > FOUND, np.log(np.maximum(usually / chance, 1)), np.log(1.02 - usually))
    by_unit = {
        "stem may be translated": is_stem,
        "stem is translated": is_stem * mean,
        "part of stem is translated": is_stem * best,
        "stem is translated exactly": is_stem * (mean == 1),
        "stem is usually translated": is_stem * usually,
        "stem's gloss is common": is_stem * np.log(chance) / 5,
        "rest is translated": ~is_stem * mean,
        "rest is not translated": ~is_stem * (1 - mean),
        EVIDENCE: odds / 4,
    }
    by_row = {name: np.bincount(row, values, len(word)) for name, values in by_unit.items()}
    yield from by_row.items()
    yield "translated", translated
    yield "best translated", highest(by_row["stem is translated"], questions.offsets)
    yield "best odds", highest(by_row[EVIDENCE], questions.offsets)
    named = glosses.test(is_name)[questions.stem]
    yield "capital", (questions.is_capital & ~questions.is_first)[word]
    yield "first", questions.is_first[word]
    yield "gloss is a name", named
    yield "name has a capital", named & questions.is_capital[word]
    yield "chance", np.log(questions.chance + 1e-6) / 5
