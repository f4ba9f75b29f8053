"""What a search shows: its lines, and its table of counts."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from bluejay.data.column import BLANK
from bluejay.data.provenance import GUESSED
from bluejay.data.search.counting import Crosstab
from bluejay.data.search.finding import Matches
from bluejay.data.search.layers import SearchedText
from bluejay.io.glossed_html import marks
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord
from bluejay.workbench.snapshot import Snapshot
from bluejay.workbench.views import direction, shown_word
from bluejay.workbench.workbench import Workbench

CONTEXT_WORDS = 9
SENTENCES_AT_ONCE = 100
"""Edits can come between these batches of a concordance."""
SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_FORMS = 200, 30, 4

_SEARCHED = WeakKeyDictionary[Snapshot, SearchedText]()
"""While a person types, each layer is worked out only once."""


def searched_text(workbench: Workbench) -> tuple[Snapshot, SearchedText]:
    with workbench.lock:
        snapshot, files = workbench.snapshot(), workbench.file_names()
    if snapshot not in _SEARCHED:
        _SEARCHED[snapshot] = SearchedText(
            snapshot.whole.text, files, snapshot.lexicon.casing, snapshot.unaligned
        )
    return snapshot, _SEARCHED[snapshot]


def first_and_kept(matches: Matches, limit: int, kept: Sequence[tuple[int, int]]) -> Matches:
    """The first hits, and those at some places, so that new guesses push no chosen line away."""
    offsets = matches.searched.text.offsets
    words = [offsets[number - 1] + index for number, index in kept if 0 < number < len(offsets)]
    return matches.take((np.arange(len(matches)) < limit) | np.isin(matches.words, words))


def lines(workbench: Workbench, snapshot: Snapshot, matches: Matches) -> list[dict[str, Any]]:
    positions, indexes = (each.tolist() for each in matches.places)
    ids = snapshot.outline.ids[positions].tolist()
    distinct, sentences, made = list(dict.fromkeys(ids)), dict[int, EditedSentence](), []
    for start in range(0, len(distinct), SENTENCES_AT_ONCE):
        with workbench.lock:
            sentences |= workbench.sentences(distinct[start : start + SENTENCES_AT_ONCE])
    for at, (id, position, index) in enumerate(zip(ids, positions, indexes, strict=True)):
        sentence, word = sentences[id], int(matches.words[at])
        words = sentence.words
        after = words[index + 1 :] if matches.are_sentences else words[index + 1 :][:CONTEXT_WORDS]
        made.append({
            "id": id,
            "number": position + 1,
            "name": sentence.header.id,
            "index": index,
            "before": [_glossed(own) for own in words[max(index - CONTEXT_WORDS, 0) : index]],
            "key": _glossed(words[index], matches.morphemes_of(word)),
            "after": list(map(_glossed, after)),
            "word": shown_word(workbench, words[index]),
            "isGuessed": bool(matches.status[at] == GUESSED),
            "isStarred": bool(matches.searched.starred[word]),
            "checked": sentence.checked,
            "direction": direction(sentence),
            "translation": sentence.header.first_translation,
        })  # fmt: skip
    return made


def _glossed(word: EditedWord, met: Sequence[int] = ()) -> dict[str, Any]:
    """Each morpheme and gloss is its text, and whether that is a guess."""
    morphemes = [
        {
            "form": [m.form, "form" in m.guessed],
            "gloss": [m.gloss, "gloss" in m.guessed],
            "marks": own,
            "isMet": at in met,
        }
        for at, (m, own) in enumerate(zip(word.morphemes, marks(word.morphemes), strict=True))
    ]
    is_needed = word.gloss != BLANK and all(m.gloss == BLANK for m in word.morphemes)
    gloss = [word.gloss, "gloss" in word.guessed] if is_needed else None
    if (line := word.unaligned.gloss) != BLANK:
        gloss = [line, False]
    return {"form": word.form, "morphemes": morphemes, "gloss": gloss}


def shown_table(table: Crosstab, with_words: bool) -> dict[str, Any]:
    rows, columns = table.rows[:SHOWN_ROWS], table.columns[:SHOWN_COLUMNS]

    def cell(row: str, column: str) -> dict[str, Any] | None:
        if not (count := table.count(row, column)).total:
            return None
        forms = table.forms(row, column) if with_words else []
        return {**count._asdict(), "words": forms[:SHOWN_FORMS], "more": len(forms[SHOWN_FORMS:])}

    return {
        "titles": [axis.title for axis in table.axes],
        "rows": rows,
        "columns": columns,
        "cells": [[cell(row, column) for column in columns] for row in rows],
        "size": [len(table.rows), len(table.columns)],
        "starred": table.starred,
    }
