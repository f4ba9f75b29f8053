"""The guesses that a sentence was shown with. They are kept for undo, and to score the draft."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.layered_text import ANALYSES, LABELS
from bluejay.data.morphemes import SURE_OF, Analysis, Morpheme, with_guess
from bluejay.io.project.reading import Version, versions_of
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord, packed

SCORED = ("upos", "head", "deprel")
_NO_ANALYSIS: dict[str, Any] = {"morphemes": [], "gloss": BLANK, "sure": {}}


def guesses(sentence: EditedSentence) -> list[dict[str, Any]]:
    return [
        {
            "cells": {layer: getattr(word, layer) for layer in LABELS if layer in word.guessed},
            "drafted": word.drafted,
            "confidence": [word.confidence["upos"], word.confidence["head"]],
            "analysis": guessed_analysis(
                word.morphemes, word.gloss if "gloss" in word.guessed else BLANK, word.sure_of
            ),
        }
        for word in sentence.words
    ]


def guessed_analysis(
    morphemes: Analysis, gloss: str, sure_of: Mapping[str, float | None]
) -> dict[str, Any] | None:
    """A word's morphemes if they hold a guess, and its guessed gloss, as plain data."""
    morphemes = morphemes if any(morpheme.guessed for morpheme in morphemes) else ()
    if not morphemes and gloss == BLANK:
        return None
    sure = {line: p for line, p in sure_of.items() if p is not None}
    return {"morphemes": plain_analysis(morphemes), "gloss": gloss, "sure": sure}


def plain_analysis(analysis: Analysis) -> list[list[Any]]:
    return [[sorted(c) if isinstance(c, frozenset) else c for c in m] for m in analysis]


def analysis_of(plain: Sequence[Sequence[Any]]) -> Analysis:
    return tuple(Morpheme._make(frozenset(c) if type(c) is list else c for c in m) for m in plain)


def take_guesses(sentence: EditedSentence, guesses: Sequence[Mapping[str, Any]]) -> None:
    """Replace the guesses. A person's cells stay, as do the blank labels of a checked sentence."""
    for word, guess in zip(sentence.words, guesses, strict=True):
        word.confidence["upos"], word.confidence["head"] = map(float, guess["confidence"])
        for layer in () if sentence.checked else filter(word.is_open, LABELS):
            word.guess(layer, guess["cells"].get(layer, BLANK))
        if "analysis" in guess:
            _take_analysis(word, guess["analysis"] or _NO_ANALYSIS)
        if "drafted" in guess:
            word.drafted = dict(guess["drafted"])
        else:
            open_to_error = word.guessed - {"upos"} if word.is_tagged else word.guessed
            word.drafted |= {name: getattr(word, name) for name in SCORED if name in open_to_error}
            if "upos" in open_to_error:
                word.drafted["xpos"] = word.xpos


def _take_analysis(word: EditedWord, guess: Mapping[str, Any]) -> None:
    word.morphemes = with_guess(word.morphemes, analysis_of(guess["morphemes"]))
    if word.is_open("gloss"):
        word.guess("gloss", guess["gloss"])
    word.sure_of = {line: float(p) for line, p in guess["sure"].items() if line in SURE_OF}


def stored_guesses(sentence: EditedSentence) -> bytes:
    """Every edit stores them again, and they would make up most of a project."""
    return zlib.compress(json.dumps(guesses(sentence)).encode())


def take_stored_guesses(sentence: EditedSentence, stored: bytes | None) -> None:
    if stored:
        take_guesses(sentence, json.loads(zlib.decompress(stored)))


def versions(sentences: Sequence[EditedSentence]) -> list[Version]:
    given = provenance.without_guesses(packed(sentences), ANALYSES)
    return [
        version._replace(
            guesses=stored_guesses(s), score=json.dumps(_score(s)) if s.checked else None
        )
        for version, s in zip(versions_of(given), sentences, strict=True)
    ]


def _score(sentence: EditedSentence) -> list[int]:
    """How many tags were drafted and how many were right; then heads, and with relations."""

    def right(word: EditedWord, layer: str) -> bool:
        return word.drafted.get(layer, getattr(word, layer)) == getattr(word, layer)

    tags = [right(w, "upos") and right(w, "xpos") for w in sentence.words if "upos" in w.drafted]
    arcs = [word for word in sentence.words if "head" in word.drafted and word.head != BLANK]
    heads = [word for word in arcs if right(word, "head")]
    return [len(tags), sum(tags), len(arcs), len(heads), sum(right(w, "deprel") for w in heads)]
