"""One sentence in the form that edits work on: a person's cells, and guesses in the others."""

import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from bluejay.data.column import BLANK
from bluejay.data.corpus import FIELDS
from bluejay.data.provenance import LABELS
from bluejay.io.project.reading import Version

SCORED = ("upos", "head", "deprel")
ROOT = "0"
_COMMENT = re.compile(r"#\s*([^=]*?)\s*=\s*(.*)")
_TRANSLATION = re.compile(r"text[_\[]([a-z]{2,3}\b.*)|translation.*")


class Refusal(Exception):
    """An edit that cannot be made. The page shows the message."""


@dataclass(eq=False)
class Word:
    """A line of CoNLL-U. Multiword tokens and empty nodes are such lines too."""

    id: str
    form: str
    lemma: str = BLANK
    upos: str = BLANK
    xpos: str = BLANK
    feats: str = BLANK
    head: str = BLANK
    deprel: str = BLANK
    deps: str = BLANK
    misc: str = BLANK
    guessed: set[str] = field(default_factory=set)
    drafted: dict[str, str] = field(default_factory=dict)
    """What was guessed for the `SCORED` columns. It outlasts a correction."""
    tag_confidence: float = 1.0
    head_confidence: float = 1.0
    token: "Word | None" = None
    """The multiword token that it is part of."""
    empty_nodes: list["Word"] = field(default_factory=list)
    """Those that follow it."""

    def is_open(self, column: str) -> bool:
        """Whether no person has filled the cell."""
        return column in self.guessed or getattr(self, column) == BLANK

    @property
    def is_tagged(self) -> bool:
        """Whether a person has tagged it, with a UPOS or only with a name of their own."""
        return not (self.is_open("upos") and self.is_open("xpos"))

    def give(self, column: str, value: str) -> None:
        setattr(self, column, value)
        self.guessed.discard(column)

    def guess(self, column: str, value: str) -> None:
        self.give(column, value)
        if value != BLANK:
            self.guessed.add(column)

    def note(self, key: str) -> str:
        """The value of a MISC key, or nothing."""
        items = (item.partition("=") for item in self.misc.split("|"))
        return next((value for name, _, value in items if name == key), "")

    def set_note(self, key: str, value: str) -> None:
        items = [
            item for item in self.misc.split("|") if item.partition("=")[0] not in (key, BLANK)
        ]
        self.misc = "|".join([*items, f"{key}={value}"] if value else items) or BLANK

    @property
    def space_after(self) -> bool:
        return self.note("SpaceAfter") != "No"

    def line(self) -> str:
        cells = (BLANK if name in self.guessed else getattr(self, name) for name in FIELDS)
        line = "\t".join([self.id, *cells])
        if line.count("\t") != len(FIELDS) or "\n" in line:
            raise Refusal("A label cannot hold a tab or a line break.")
        return line


@dataclass(eq=False)
class Sentence:
    comments: list[str]
    words: list[Word]
    checked: bool = False
    empty_nodes: list[Word] = field(default_factory=list)
    """Those before the first word."""

    @classmethod
    def of(cls, version: Version) -> "Sentence":
        sentence, token, last_of_token = cls([], [], bool(version.checked)), None, 0
        for line in filter(None, version.conllu.split("\n")):
            if line.startswith("#"):
                sentence.comments.append(line)
                continue
            word = Word(*line.split("\t"))  # type: ignore[arg-type]
            if "-" in word.id:
                token, last_of_token = word, int(word.id.partition("-")[2])
            elif "." in word.id:
                (sentence.words[-1] if sentence.words else sentence).empty_nodes.append(word)
            else:
                word.token = token if int(word.id) <= last_of_token else None
                sentence.words.append(word)
        if version.guesses:
            sentence.take_guesses(json.loads(zlib.decompress(version.guesses)))
        return sentence

    def version(self, text: int, place: float) -> Version:
        score = json.dumps(self.score()) if self.checked else None
        guesses = self.packed_guesses()
        return Version(text, place, len(self.words), self.checked, self.conllu(), guesses, score)

    def conllu(self) -> str:
        """A person's cells only."""
        lines = [*self.comments, *(node.line() for node in self.empty_nodes)]
        for token, words in self.tokens():
            if token is not words[0]:
                token.id = f"{words[0].id}-{words[-1].id}"
                lines.append(token.line())
            lines += (row.line() for word in words for row in (word, *word.empty_nodes))
        return "\n".join(lines) + "\n\n"

    def guesses(self) -> list[dict[str, Any]]:
        return [
            {
                "cells": {column: getattr(word, column) for column in sorted(word.guessed)},
                "drafted": word.drafted,
                "confidence": [word.tag_confidence, word.head_confidence],
            }
            for word in self.words
        ]

    def packed_guesses(self) -> bytes:
        """Every edit stores them again, and they would make up most of a project."""
        return zlib.compress(json.dumps(self.guesses()).encode())

    def take_guesses(self, guesses: Sequence[Mapping[str, Any]]) -> None:
        """Replace the guesses. A person's cells stay, as do the blanks of a checked sentence."""
        for word, guess in zip(self.words, guesses, strict=True):
            word.tag_confidence, word.head_confidence = map(float, guess["confidence"])
            for column in () if self.checked else filter(word.is_open, LABELS):
                word.guess(column, guess["cells"].get(column, BLANK))
            if "drafted" in guess:
                word.drafted = dict(guess["drafted"])
            else:
                open_to_error = word.guessed - {"upos"} if word.is_tagged else word.guessed
                word.drafted |= {c: getattr(word, c) for c in SCORED if c in open_to_error}

    def tokens(self) -> Iterator[tuple[Word, list[Word]]]:
        """Each written token with its words. Most are their own only word."""
        for token, words in groupby(self.words, lambda word: word.token or word):
            yield token, list(words)

    def written(self) -> str:
        return "".join(token.form + " " * token.space_after for token, _ in self.tokens()).rstrip()

    def head_of(self, word: Word) -> Word | None:
        return None if word.head in (BLANK, ROOT) else self.words[int(word.head) - 1]

    def ancestors(self, word: Word) -> list[Word]:
        """From its head upwards. A cycle, which a file may bring, is followed once."""
        found: list[Word] = []
        while (head := self.head_of(found[-1] if found else word)) and head not in found:
            found.append(head)
        return found

    def keyed_comments(self) -> dict[str, str]:
        return {found[1]: found[2] for found in map(_COMMENT.match, self.comments) if found}

    def set_comment(self, key: str, value: str) -> None:
        """Change a comment where it stands. An empty value removes it."""
        keys = [found and found[1] for found in map(_COMMENT.match, self.comments)]
        at = keys.index(key) if key in keys else len(keys)
        self.comments[at : at + 1] = [f"# {key} = {value}"] if value else []

    @property
    def translations(self) -> dict[str, str]:
        return {k: text for k, text in self.keyed_comments().items() if _TRANSLATION.fullmatch(k)}

    def score(self) -> list[int]:
        """How many tags were drafted and how many were right; then heads, and with relations."""

        def right(word: Word, column: str) -> bool:
            return word.drafted.get(column, getattr(word, column)) == getattr(word, column)

        tags = [right(word, "upos") for word in self.words if "upos" in word.drafted]
        arcs = [word for word in self.words if "head" in word.drafted and word.head != BLANK]
        heads = [word for word in arcs if right(word, "head")]
        return [len(tags), sum(tags), len(arcs), len(heads), sum(right(w, "deprel") for w in heads)]
