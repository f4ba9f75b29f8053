"""How well morpheme breaks and glosses agree with gold ones, by word and by morpheme."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from bluejay.data import leipzig, provenance
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.morphemes import GAP, LINES, Cell
from bluejay.data.provenance import GIVEN, GUESSED
from bluejay.data.spelling import compose, fold_case
from bluejay.evaluation.shared_task import f1_row

SURE = 0.95
"""Above this confidence, a user may accept guesses in bulk."""

_WORD_ROWS = {
    "breaks": "morphemes",
    "glosses": "morpheme_glosses",
    "morpheme_tags": "morpheme_tags",
    "word_glosses": "gloss",
}
"""The line that each one compares, as `provenance` names it."""
_MORPHEME_ROWS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "forms": ("breaks", bool),
    "glosses": ("glosses", bool),
    "stems": ("glosses", lambda gloss: not leipzig.is_grammatical(gloss)),
    "labels": ("glosses", leipzig.is_grammatical),
}
"""The line whose cells each one counts, and which of them."""


class Line(NamedTuple):
    """One line of interlinear text, by word."""

    cells: Column
    guessed: Bools
    """Whether we guessed all of it."""
    confidence: Floats


class Interlinear(NamedTuple):
    form: Column
    lines: Mapping[str, Line]
    is_ours: bool
    """Whether we have annotated the text, so that what we did not guess was given to us."""

    @classmethod
    def of(cls, text: LayeredText, written: Mapping[Cell, Column]) -> "Interlinear":
        """`written` has the morphemes' lines, with those too that do not fit each other."""
        cells = {name: written[cell] for name, cell in LINES.items()} | {"gloss": text.gloss}
        own = provenance.without_guesses(text, ANALYSES)
        lines = {
            row: Line(
                cells[name].map(fold_case if row == "breaks" else compose),
                (provenance.status(text, name) == GUESSED)
                & (provenance.status(own, name) != GIVEN),
                provenance.confidence(text, name),
            )
            for row, name in _WORD_ROWS.items()
        }
        records = *text.guesses.values(), *text.sources.values()
        is_ours = is_glossed_by_us(text) or any(column.annotated.any() for column in records)
        return cls(text.form, lines, is_ours)


def is_glossed_by_us(text: LayeredText) -> bool:
    return bool(provenance.having(text, GUESSED, _WORD_ROWS.values()).any())


class GlossCounts:
    """They grow as pieces of a text are added."""

    def __init__(self) -> None:
        self._words = defaultdict[str, Counter[str]](Counter)
        self._morphemes = defaultdict[str, Counter[str]](Counter)

    def add(self, gold: Interlinear, words: Ints, predicted: Interlinear, partners: Ints) -> None:
        """Count these gold words. One whose partner is -1 is wrong."""
        paired, forms = partners >= 0, gold.form.take(words)
        spelled = forms.test(lambda form: any(map(str.isalpha, form)))
        for name, (cells, guessed, confidence) in predicted.lines.items():
            if not cells.annotated.any():
                continue
            wanted, found = gold.lines[name].cells.take(words), cells.take(partners).only(paired)
            known = wanted.annotated & (spelled | (name != "breaks"))
            given = known & found.annotated & ~guessed[partners] & predicted.is_ours
            if name == "breaks":  # a word that was not cut is one morpheme
                found = found.where(found.annotated | ~paired, forms.map(fold_case))
            scored, sure = known & ~given, np.where(paired, confidence[partners], np.nan)
            right, is_sure = scored & wanted.equals(found), scored & (sure > SURE)
            flags = {"scored": scored, "given": given, "right": right, "sure": is_sure}
            flags |= {"sure and right": is_sure & right, "rated": scored & ~np.isnan(sure)}
            self._words[name].update({key: int(flag.sum()) for key, flag in flags.items()})
            lines = (
                column.take(known & spelled) for column in (wanted, found, Column.flags(given))
            )
            for pair, times in Counter(zip(*lines, strict=True)).items():
                for row, key, count in _morpheme_counts(name, *pair):
                    self._morphemes[row][key] += times * count

    @property
    def given(self) -> int:
        return sum(counts["given"] for counts in self._words.values())

    def by_word(self) -> dict[str, dict[str, Any]]:
        return {name: _word_row(counts) for name, counts in self._words.items() if counts["scored"]}

    def by_morpheme(self) -> dict[str, dict[str, Any]]:
        return {
            name: f1_row(counts["right"], counts["scored"], counts["found"])
            | {"given": counts["given"], "accuracy": 100 * counts["in place"] / counts["scored"]}
            for name in _MORPHEME_ROWS
            if (counts := self._morphemes[name])["scored"]
        }


def _morpheme_counts(
    line: str, wanted: str, found: str, given: bool
) -> Iterator[tuple[str, str, int]]:
    for row, (its_line, counts) in _MORPHEME_ROWS.items():
        if its_line != line:
            continue
        gold, predicted = (
            {(at, c) for at, (_, c) in enumerate(leipzig.cut(cells)) if _known(c) and counts(c)}
            for cells in (wanted, found)
        )
        yield row, "given" if given else "scored", len(gold)
        if not given:
            shared = Counter(c for _, c in gold) & Counter(c for _, c in predicted)
            yield row, "found", len(predicted)
            yield row, "right", shared.total()
            yield row, "in place", len(gold & predicted)


def _known(cell: str) -> bool:
    return cell not in (BLANK, GAP)


def _word_row(counts: Counter[str]) -> dict[str, Any]:
    scored, sure = counts["scored"], counts["sure"]
    return {
        "scored": scored,
        "given": counts["given"],
        "accuracy": 100 * counts["right"] / scored,
        "sure": 100 * sure / scored if counts["rated"] else None,
        "sure_accuracy": 100 * counts["sure and right"] / sure if sure else None,
    }
