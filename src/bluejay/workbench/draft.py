"""Some sentences of a project with their guesses: what learning returns, and what is searched."""

import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.header import EmptyNode, Header, MultiwordToken, Note
from bluejay.data.layered_text import BLANKS, LABELS, TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.likely_meanings import LikelyMeanings, meanings_from_json
from bluejay.data.morphemes import SURE_OF, Alternative
from bluejay.data.universal_tags import UPOS
from bluejay.data.word_tags import with_word_tags
from bluejay.workbench.shown import analysis_of, guessed_analysis, plain_analysis

_RECORDS = ("guesses", "confidences", "sources")


@dataclass(frozen=True, eq=False)
class Draft:
    ids: Ints
    """The project's version of each sentence."""
    text: LayeredText
    usefulness: Floats
    """By sentence: how much checking it should teach."""
    keys: Column
    """Each word's `Lexicon.key`."""
    alternatives: Mapping[int, Sequence[tuple[Alternative, ...]]] = field(default_factory=dict)
    """By the version of a watched sentence, and by word."""
    asked: int = 0
    """It reflects the edits up to this call of `Learning.ask`."""
    is_partial: bool = False
    """Whether it has only the watched sentences, from a quick round."""
    meanings: LikelyMeanings = field(default_factory=dict)
    """By key. Only the draft of a whole round has them."""

    @classmethod
    def of(
        cls, ids: Ints, text: LayeredText, lexicon: Lexicon, usefulness: Floats | None = None
    ) -> "Draft":
        """Sentences that learning has not yet seen have no usefulness."""
        useful = np.full(len(ids), -np.inf) if usefulness is None else usefulness
        return cls(ids, text, useful, text.form.compact().map(lexicon.key))

    @classmethod
    def join(cls, drafts: Sequence["Draft"], rows: Ints) -> "Draft":
        """The chosen sentences of several drafts."""
        text = LayeredText.join([draft.text for draft in drafts])
        ids, useful = (
            np.concatenate([getattr(d, n) for d in drafts])[rows] for n in ("ids", "usefulness")
        )
        words, _ = take_rows(text.offsets, rows)
        keys = Column.join([draft.keys for draft in drafts]).take(words)
        return cls(ids, text.take(rows), useful, keys)

    def compact(self) -> "Draft":
        return replace(self, text=self.text.compact(), keys=self.keys.compact())

    @cached_property
    def given_tag(self) -> Bools:
        return provenance.having(self.text, provenance.GIVEN, TAGS)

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

    def guesses(self, id: int) -> list[dict[str, Any]]:
        """For `shown.take_guesses`, of a version that is here."""
        text, row, found = self.text, (self.ids == id).argmax(), []
        for at in range(*text.offsets[row : row + 2]):
            sure = {name: cells[at] for name, cells in text.confidences.items()}
            is_guess = "gloss" in text.guesses and text.guesses["gloss"][at] == text.gloss[at]
            lines = {name: sure.get(name) for name in SURE_OF}
            found.append({
                "cells": {name: text.layer(name)[at] for name in LABELS},
                "confidence": [1 if sure.get(n) is None else sure[n] for n in ("upos", "head")],
                "analysis": guessed_analysis(
                    text.morphemes[at], text.gloss[at] if is_guess else BLANK, lines
                ),
            })  # fmt: skip
        return found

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
        """For the project file, which may come from a stranger and so holds no pickle."""
        text = self.text
        columns = {"keys": self.keys} | {n: text.layer(n) for n in BLANKS}
        for kind in _RECORDS:
            columns |= {f"{kind} {name}": cells for name, cells in getattr(text, kind).items()}
        values = {name: column.values for name, column in columns.items()}
        values["morphemes"] = tuple(map(plain_analysis, text.morphemes.values))
        plain = json.dumps(
            {"values": values, "headers": text.headers, "meanings": self.meanings}
        ).encode()
        arrays: dict[str, Any] = {name: column.codes for name, column in columns.items()}
        arrays |= {"ids": self.ids, "usefulness": self.usefulness, "offsets": text.offsets}
        np.savez_compressed(stream := io.BytesIO(), plain=np.frombuffer(plain, "u1"), **arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Draft":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            plain = json.loads(arrays["plain"].tobytes())
            values = plain["values"]
            values["morphemes"] = map(analysis_of, values["morphemes"])
            values["notes"] = map(tuple, values["notes"])
            columns = {name: Column(arrays[name], tuple(own)) for name, own in values.items()}
            layers: dict[str, Any] = {name: columns[name] for name in BLANKS}
            for kind in _RECORDS:
                layers[kind] = {
                    n.split()[1]: c for n, c in columns.items() if n.startswith(f"{kind} ")
                }
            text = LayeredText(arrays["offsets"], list(map(_header_of, plain["headers"])), **layers)
            meanings = meanings_from_json(plain.get("meanings", {}))
            return cls(
                arrays["ids"], text, arrays["usefulness"], columns["keys"], meanings=meanings
            )


def _header_of(plain: list[Any]) -> Header:
    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if type(value) is list else value

    header = Header._make(map(frozen, plain))
    return header._replace(
        tokens=tuple(map(MultiwordToken._make, header.tokens)),
        empty_nodes=tuple(map(EmptyNode._make, header.empty_nodes)),
        notes=tuple(map(Note._make, header.notes)),
    )
