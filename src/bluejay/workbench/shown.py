"""The guesses that a sentence was shown with. They are kept for undo, and to score the draft."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from bluejay.data.column import BLANK
from bluejay.data.layered_text import LABELS
from bluejay.io.project.reading import Version, versions_of
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord, packed

SCORED = ("upos", "head", "deprel")


def guesses(sentence: EditedSentence) -> list[dict[str, Any]]:
    return [
        {
            "cells": {layer: getattr(word, layer) for layer in LABELS if layer in word.guessed},
            "drafted": word.drafted,
            "confidence": [word.confidence["upos"], word.confidence["head"]],
        }
        for word in sentence.words
    ]


def take_guesses(sentence: EditedSentence, guesses: Sequence[Mapping[str, Any]]) -> None:
    """Replace the guesses. A person's cells stay, as do the blanks of a checked sentence."""
    for word, guess in zip(sentence.words, guesses, strict=True):
        word.confidence["upos"], word.confidence["head"] = map(float, guess["confidence"])
        for layer in () if sentence.checked else filter(word.is_open, LABELS):
            word.guess(layer, guess["cells"].get(layer, BLANK))
        if "drafted" in guess:
            word.drafted = dict(guess["drafted"])
        else:
            open_to_error = word.guessed - {"upos"} if word.is_tagged else word.guessed
            word.drafted |= {name: getattr(word, name) for name in SCORED if name in open_to_error}


def stored_guesses(sentence: EditedSentence) -> bytes:
    """Every edit stores them again, and they would make up most of a project."""
    return zlib.compress(json.dumps(guesses(sentence)).encode())


def take_stored_guesses(sentence: EditedSentence, stored: bytes | None) -> None:
    if stored:
        take_guesses(sentence, json.loads(zlib.decompress(stored)))


def versions(sentences: Sequence[EditedSentence]) -> list[Version]:
    return [
        version._replace(
            guesses=stored_guesses(s), score=json.dumps(_score(s)) if s.checked else None
        )
        for version, s in zip(versions_of(packed(sentences)), sentences, strict=True)
    ]


def _score(sentence: EditedSentence) -> list[int]:
    """How many tags were drafted and how many were right; then heads, and with relations."""

    def right(word: EditedWord, layer: str) -> bool:
        return word.drafted.get(layer, getattr(word, layer)) == getattr(word, layer)

    tags = [right(word, "upos") for word in sentence.words if "upos" in word.drafted]
    arcs = [word for word in sentence.words if "head" in word.drafted and word.head != BLANK]
    heads = [word for word in arcs if right(word, "head")]
    return [len(tags), sum(tags), len(arcs), len(heads), sum(right(w, "deprel") for w in heads)]
