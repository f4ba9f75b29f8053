"""Some sentences of a project with their guesses: what learning returns, and what is searched."""

import io
import json
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header
from bluejay.data.layered_text import LABELS, TAGS, LayeredText
from bluejay.data.lexicon import Entries, Lexicon
from bluejay.data.spelling import fold_case, straighten
from bluejay.data.universal_tags import UPOS
from bluejay.data.word_tags import with_word_tags

_ACCENT = regex.compile(r"[\p{Diacritic}&&\p{M}]", regex.V1)
_LAYERS = ("form", *LABELS, "featureless", "everywhere")
_RECORDS = ("guesses", "confidences", "sources")


def bare(word: str) -> str:
    """The word without case and accents, as a search for part of a word sees it."""
    return _ACCENT.sub("", unicodedata.normalize("NFD", straighten(fold_case(word))))


class State(NamedTuple):
    """What a draft is learned from. Versions never change, so their ids are enough."""

    ids: Ints
    word_tags: Entries
    own_tags: Mapping[str, str]
    trees: bool


@dataclass(frozen=True, eq=False)
class Draft:
    ids: Ints
    """The project's version of each sentence."""
    text: LayeredText
    usefulness: Floats
    """By sentence: how much checking it should teach."""
    keys: Column
    """Each word's `Lexicon.key`."""
    bare: Column

    @classmethod
    def of(
        cls, ids: Ints, text: LayeredText, lexicon: Lexicon, usefulness: Floats | None = None
    ) -> "Draft":
        """Sentences that learning has not yet seen have no usefulness."""
        useful = np.full(len(ids), -np.inf) if usefulness is None else usefulness
        form = text.form.compact()
        return cls(ids, text, useful, form.map(lexicon.key), form.map(bare))

    @classmethod
    def join(cls, drafts: Sequence["Draft"], rows: Ints) -> "Draft":
        """The chosen sentences of several drafts."""
        text = LayeredText.join([draft.text for draft in drafts])
        ids, useful = (
            np.concatenate([getattr(d, n) for d in drafts])[rows] for n in ("ids", "usefulness")
        )
        words, _ = take_rows(text.offsets, rows)
        spellings = (
            Column.join([getattr(d, n) for d in drafts]).take(words) for n in ("keys", "bare")
        )
        return cls(ids, text.take(rows), useful, *spellings)

    @cached_property
    def row_of_word(self) -> Ints:
        return row_of_each(self.text.offsets)

    @cached_property
    def given_tag(self) -> Bools:
        return provenance.having(self.text, provenance.GIVEN, TAGS)

    @cached_property
    def tag_confidence(self) -> Floats:
        return np.nan_to_num(provenance.confidence(self.text, "upos"), nan=1)

    @cached_property
    def text_tags(self) -> dict[str, str]:
        """The tag names that the texts brought, the commonest first, each with its usual UPOS."""
        if not (self.given_tag & (provenance.status(self.text, "upos") != provenance.GIVEN)).any():
            return {}
        named = provenance.status(self.text, "xpos") == provenance.GIVEN
        pairs = Counter(self.text.xpos.combine(self.text.upos, lambda *pair: pair).take(named))
        tags: dict[str, str] = {}
        for (name, upos), _ in pairs.most_common():
            if name not in (BLANK, *UPOS) and upos in UPOS:
                tags.setdefault(name, upos)
        return tags

    def guesses(self, id: int) -> list[dict[str, Any]] | None:
        """For `shown.take_guesses`, if this version of the sentence is here."""
        for row in np.flatnonzero(self.ids == id):
            words, text = slice(*self.text.offsets[row : row + 2]), self.text
            cells = zip(*(text.layer(name)[words] for name in LABELS), strict=True)
            sure = zip(
                *(text.record("confidences", name)[words] for name in ("upos", "head")), strict=True
            )
            return [
                {
                    "cells": dict(zip(LABELS, labels, strict=True)),
                    "confidence": [1 if p is None else p for p in both],
                }
                for labels, both in zip(cells, sure, strict=True)
            ]
        return None

    def with_word_tags(self, lexicon: Lexicon) -> "Draft":
        """With the words' present tags, which show before learning has caught up with them."""
        if (tags := dict(lexicon.everywhere)) != self._retagged.get("tags"):
            text = with_word_tags(provenance.without_word_tags(self.text), lexicon, self.keys)
            self._retagged.update(
                tags=tags, draft=self if text is self.text else replace(self, text=text)
            )
        return self._retagged["draft"]

    @cached_property
    def _retagged(self) -> dict[str, Any]:
        return {}

    def to_bytes(self) -> bytes:
        """Only what is searched and guessed. The project has the rest."""
        columns = {"keys": self.keys, "bare": self.bare} | {n: self.text.layer(n) for n in _LAYERS}
        for kind in _RECORDS:
            columns |= {f"{kind} {name}": cells for name, cells in getattr(self.text, kind).items()}
        values = json.dumps({name: column.values for name, column in columns.items()}).encode()
        arrays: dict[str, Any] = {name: column.codes for name, column in columns.items()}
        arrays |= {
            "ids": self.ids,
            "usefulness": self.usefulness,
            "values": np.frombuffer(values, "u1"),
        }
        np.savez_compressed(
            stream := io.BytesIO(), offsets=self.text.offsets, checked=self.text.checked, **arrays
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Draft":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            values = json.loads(arrays["values"].tobytes())
            columns = {name: Column(arrays[name], tuple(own)) for name, own in values.items()}
            layers: dict[str, Any] = {name: columns[name] for name in _LAYERS}
            for kind in _RECORDS:
                layers[kind] = {
                    n.split()[1]: c for n, c in columns.items() if n.startswith(f"{kind} ")
                }
            headers = Column.flags(arrays["checked"]).map(lambda checked: Header(checked=checked))
            text = LayeredText.of(arrays["offsets"], headers.tolist(), **layers)
            return cls(arrays["ids"], text, arrays["usefulness"], columns["keys"], columns["bare"])
