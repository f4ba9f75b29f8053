"""Which words a person should analyse next."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.likely_meanings import LikelyMeaning, LikelyMeanings, in_one_cell
from bluejay.data.morphemes import GAP, Alternative, is_glossed, plain_line
from bluejay.data.notes import unacceptable
from bluejay.io.sheet import LIKELY, Cells
from bluejay.pipeline.suggestions import example

if TYPE_CHECKING:  # the workbench's server loads none of the annotator
    from bluejay.pipeline.model import Glosser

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
    meanings: tuple[LikelyMeaning, ...] = ()


def analysis_rows(suggestions: Sequence[AnalysisSuggestion]) -> list[Cells]:
    """A header, and a row for each word. Any meanings stand before the example."""
    rows: list[Cells] = [AnalysisSuggestion._fields[:-1], *(s[:-1] for s in suggestions)]
    if not any(s.meanings for s in suggestions):
        return rows
    meanings = [f"{LIKELY}s", *(in_one_cell(s.meanings) for s in suggestions)]
    return [(*row[:-3], own, *row[-3:]) for row, own in zip(rows, meanings, strict=True)]


class DoubtfulWord(NamedTuple):
    token: int
    """Its most doubtful use, from a translated sentence if there is one."""
    occurrences: int
    mistakes: float
    confidence: float


def doubtful_words(
    draft: LayeredText, keys: Column, count: int, waiting: Bools | None = None
) -> list[DoubtfulWord]:
    """The words with the most expected mistakes. `keys` are their `Lexicon.key`.

    The uses that count are those `waiting`, or else those that no person has analysed.
    """
    sure = np.nan_to_num(provenance.analysis_confidence(draft), nan=0)
    if waiting is None:
        own = provenance.without_guesses(draft, ANALYSES)
        whole = own.morphemes.test(is_glossed)
        done = whole | (provenance.having(own, provenance.GIVEN, ANALYSES) & (sure == 0))
        done |= draft.by_word(unacceptable(draft))
        waiting = ~done & keys.test(lambda word: any(map(str.isalpha, word)))
    mistakes = np.bincount(keys.codes, (1 - sure) * waiting, len(keys.values))
    translated = draft.by_word(np.array([bool(header.translations) for header in draft.headers]))
    found = []
    for code in np.argsort(-mistakes, kind="stable")[: min(count, np.count_nonzero(mistakes))]:
        uses = np.flatnonzero((keys.codes == code) & waiting)
        token = int(uses[(sure[uses] - translated[uses]).argmin()])
        found.append(DoubtfulWord(token, len(uses), float(mistakes[code]), float(sure[token])))
    return found


def words_to_analyse(
    draft: LayeredText, keys: Column, glosser: "Glosser", meanings: LikelyMeanings, count: int
) -> list[AnalysisSuggestion]:
    """The `doubtful_words`, as rows of a sheet."""
    if not (chosen := doubtful_words(draft, keys, count)):
        return []
    sentence, shown = row_of_each(draft.offsets), np.array([word.token for word in chosen])
    examples = draft.take(sentence[shown])
    offered = glosser.alternatives(examples, OFFERED)
    places = examples.offsets[:-1] + draft.positions[shown] - 1

    def row(word: DoubtfulWord, ranked: Sequence[Alternative]) -> AnalysisSuggestion:
        token = word.token
        header = draft.headers[sentence[token]]
        guess = _written(Alternative(draft.morphemes[token], draft.gloss[token], 0))
        others = (f"{text} {a.probability:.2f}" for a in ranked if (text := _written(a)) != guess)
        return AnalysisSuggestion(
            *(draft.form[token], word.occurrences, round(word.mistakes, 1)),
            *(guess, word.confidence, "; ".join(others)),
            header.id or str(sentence[token] + 1),
            example(draft, token),
            header.first_translation,
            meanings.get(keys[token], ()),
        )

    return list(map(row, chosen, (offered[at] for at in places)))


def _written(analysis: Alternative) -> str:
    forms, glosses = (plain_line(analysis.morphemes, cell) for cell in ("form", "gloss"))
    glosses = analysis.gloss if glosses == BLANK else glosses
    if forms == BLANK:
        return "" if glosses == BLANK else f"[{glosses}]"
    return f"{forms} [{GAP if glosses == BLANK else glosses}]"
