"""What the Gloss view is sent, as plain data, and the analyses that it sends back."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from bluejay.data import leipzig
from bluejay.data.arrays import Ints, offsets_of
from bluejay.data.column import BLANK
from bluejay.data.header import Header
from bluejay.data.morphemes import (
    CELLS,
    FIELDS,
    GUESSABLE,
    Kind,
    Morpheme,
    line,
    plain_line,
    with_kinds,
)
from bluejay.data.notes import REF
from bluejay.data.provenance import DOUBTFUL
from bluejay.io.glossed_html import marks
from bluejay.pipeline.editing.analysing import WORD_GLOSS, WordAnalysis
from bluejay.pipeline.editing.glossary import Glossary
from bluejay.pipeline.editing.labelling import typed
from bluejay.pipeline.editing.offers import Offering, Place
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord, Refusal
from bluejay.workbench import shown, views
from bluejay.workbench.outline import Outline
from bluejay.workbench.tally import Use, is_spelled, is_waiting
from bluejay.workbench.workbench import Workbench

PAGE_WORDS = 150
_SURE_OF = {
    "form": "morphemes",
    "gloss": "morpheme_glosses",
    "tag": "morpheme_tags",
    WORD_GLOSS: "gloss",
}


def page_around(outline: Outline, position: int) -> Ints:
    """The positions on one page. Pages keep to one text, and stay as they are under glossing."""
    rows = np.flatnonzero(outline.texts == outline.texts[position])
    pages = offsets_of(outline.words[rows])[:-1] // PAGE_WORDS
    return rows[pages == pages[position - rows[0]]]


def sentence_data(
    workbench: Workbench, glossary: Glossary, id: int, sentence: EditedSentence, goal: str
) -> dict[str, Any]:
    return {
        "id": id,
        "number": workbench.position(id) + 1,
        "speaker": sentence.header.speaker,
        "direction": views.direction(sentence),
        "translations": [text for _, text in sentence.header.translations],
        "guesses": shown.guesses(sentence),
        "words": [_word_data(workbench, glossary, word, goal) for word in sentence.words],
        "tokens": [
            {"form": token.form, "first": int(words[0].id) - 1, "size": len(words)}
            for token, words in sentence.tokens()
            if words[1:]
        ],
    }


def whereabouts(titles: Mapping[int, str], position: int, header: Header) -> dict[str, Any]:
    """A sentence's text, and what its own file calls it."""
    return {
        "text": titles[max(start for start in titles if start <= position)],
        "beginsText": position in titles,
        "name": header.note(REF),
    }


def _word_data(
    workbench: Workbench, glossary: Glossary, word: EditedWord, goal: str
) -> dict[str, Any]:
    own, offering = WordAnalysis.of(word), Offering(word, glossary)
    first = offering.first() if is_spelled(word.form) else own.given
    sure = {name: word.sure_of.get(layer) for name, layer in _SURE_OF.items() if first == own}
    return {
        "form": word.form,
        "key": glossary.key(word.form),
        "isSpelled": is_spelled(word.form),
        "isWaiting": is_waiting(Use(word.form, own.given), goal),
        "own": written(own.given),
        "isTagged": word.is_tagged,
        "unaligned": tuple(line for line in word.unaligned if line != BLANK),
        "uses": glossary.uses(word.form).total(),
        "analysis": analysis_data(first),
        "doubtful": [name for name, p in sure.items() if p is not None and p < DOUBTFUL],
        "confidence": sure.get(goal),
        "labels": views.shown_word(workbench, word),
    }


def offers_data(
    offering: Offering, analysis: Mapping[str, Any], place: Place, text: str
) -> dict[str, Any]:
    shown, text = analysis_from(analysis), typed(text)
    offers = offering.offers(shown, place, text)
    return {
        "analysis": analysis_data(offering.with_typed(shown, place, text) if text else shown),
        "offers": [o._asdict() | {"analysis": analysis_data(o.analysis)} for o in offers],
    }


def analysis_data(analysis: WordAnalysis) -> dict[str, Any]:
    """A blank cell is empty. Each morpheme has the marks that are shown before and after it."""
    morphemes = analysis.morphemes
    return {
        "morphemes": [
            m._asdict()
            | {field: _unblanked(getattr(m, field)) for field in FIELDS}
            | {"guessed": sorted(m.guessed), "marks": around, "typeset": _typeset(m.gloss)}
            for m, around in zip(morphemes, marks(with_kinds(morphemes)), strict=True)
        ],
        "breaks": _unblanked(line(morphemes, "form")),
        "gloss": _unblanked(analysis.gloss),
        "glossIsGuess": analysis.gloss_is_guess,
        "typeset": _typeset(analysis.gloss),
    }


def analysis_from(data: Mapping[str, Any]) -> WordAnalysis:
    def morpheme(cells: Mapping[str, Any]) -> Morpheme:
        texts: dict[str, Any] = {field: typed(cells[field]) or BLANK for field in FIELDS}
        edges = {name: cells[name] for name in ("boundary", "closing")}
        if not {*edges.values()} <= {"", *leipzig.BOUNDARIES}:
            raise Refusal("Morphemes are joined by -, = or ~.")
        kind = cells["kind"] if cells["kind"] in get_args(Kind) else None
        guessed = frozenset(cell for cell in GUESSABLE if cell in cells["guessed"])
        return Morpheme(**texts, **edges, kind=kind, guessed=guessed)

    gloss = typed(data["gloss"]) or BLANK
    return WordAnalysis(tuple(map(morpheme, data["morphemes"])), gloss, bool(data["glossIsGuess"]))


def written(analysis: WordAnalysis) -> str:
    """Its lines in a row, as in `ka-lota PST-go went`."""
    lines = (*(plain_line(analysis.morphemes, cell) for cell in CELLS), analysis.gloss)
    return " ".join(text for text in dict.fromkeys(lines) if text != BLANK)


def _typeset(gloss: str) -> list[tuple[str, bool]]:
    return leipzig.typeset(_unblanked(gloss))


def _unblanked(cell: str) -> str:
    return "" if cell == BLANK else cell
