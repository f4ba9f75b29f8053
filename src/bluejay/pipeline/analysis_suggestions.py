"""Which words a person should analyse next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.morphemes import GAP, Alternative, plain_line
from bluejay.data.notes import unacceptable
from bluejay.pipeline.model import Glosser
from bluejay.pipeline.suggestions import example

OFFERED = 4


class AnalysisSuggestion(NamedTuple):
    """A word that is worth analysing, with what was guessed where it is the most doubtful."""

    word: str
    occurrences: int
    """Those that no person has analysed."""
    mistakes: float
    """How many of them are expected to be wrong."""
    guess: str
    """Its morphemes and their glosses, as in `ka-lota [PST-go]`."""
    confidence: float
    alternatives: str
    sentence: str
    """The example's id, or else its number."""
    example: str
    translation: str


def words_to_analyse(
    draft: LayeredText, keys: Column, glosser: Glosser, count: int
) -> list[AnalysisSuggestion]:
    """The words with the most expected mistakes. `keys` are their `Lexicon.key`."""
    sure = np.nan_to_num(provenance.analysis_confidence(draft), nan=0)
    own = provenance.without_guesses(draft, ANALYSES)
    whole = own.morphemes.test(lambda ms: ms and all({"form", "gloss"} <= m.filled for m in ms))
    done = whole | (provenance.having(own, provenance.GIVEN, ANALYSES) & (sure == 0))
    done |= draft.by_word(unacceptable(draft))
    waiting = ~done & keys.test(lambda word: any(map(str.isalpha, word)))
    mistakes = np.bincount(keys.codes, (1 - sure) * waiting, len(keys.values))
    chosen = np.argsort(-mistakes, kind="stable")[: min(count, np.count_nonzero(mistakes))]
    if not len(chosen):
        return []

    sentence = row_of_each(draft.offsets)
    translated = np.array([bool(header.translations) for header in draft.headers])[sentence]
    uses = [np.flatnonzero((keys.codes == code) & waiting) for code in chosen]
    shown = np.array([tokens[(sure[tokens] - translated[tokens]).argmin()] for tokens in uses])
    examples = draft.take(sentence[shown])
    offered = glosser.alternatives(examples, OFFERED)
    places = examples.offsets[:-1] + draft.positions[shown] - 1

    def row(token: int, size: int, ranked: Sequence[Alternative]) -> AnalysisSuggestion:
        header = draft.headers[sentence[token]]
        guess = _written(Alternative(draft.morphemes[token], draft.gloss[token], 0))
        others = (f"{text} {a.probability:.2f}" for a in ranked if (text := _written(a)) != guess)
        return AnalysisSuggestion(
            *(draft.form[token], size, round(float(mistakes[keys.codes[token]]), 1)),
            *(guess, float(sure[token]), "; ".join(others)),
            header.id or str(sentence[token] + 1),
            example(draft, token),
            next((text for _, text in header.translations), ""),
        )

    return list(map(row, shown.tolist(), map(len, uses), (offered[at] for at in places)))


def _written(analysis: Alternative) -> str:
    forms, glosses = (plain_line(analysis.morphemes, cell) for cell in ("form", "gloss"))
    glosses = analysis.gloss if glosses == BLANK else glosses
    if forms == BLANK:
        return "" if glosses == BLANK else f"[{glosses}]"
    return f"{forms} [{GAP if glosses == BLANK else glosses}]"
