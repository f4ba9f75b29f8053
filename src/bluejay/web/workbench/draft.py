"""The labels of many sentences as columns: what learning returns, and what is searched."""

import io
import json
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex

from bluejay.data.arrays import Bools, Floats, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.provenance import LABELS
from bluejay.data.spelling import fold_case, straighten
from bluejay.data.tagsets import UPOS
from bluejay.web.workbench.sentence import Sentence

_ACCENT = regex.compile(r"[\p{Diacritic}&&\p{M}]", regex.V1)
_BY_WORD = ("given_tag", "only_xpos", "tag_confidence", "head_confidence")


def bare(word: str) -> str:
    """The word without case and accents, as a search for part of a word sees it."""
    return _ACCENT.sub("", unicodedata.normalize("NFD", straighten(fold_case(word))))


def spellings(form: Column, lexicon: Lexicon) -> dict[str, Column]:
    form = form.compact()
    return {"form": form, "key": form.map(lexicon.key), "bare": form.map(bare)}


def given_tags(given: Corpus) -> tuple[Bools, Bools]:
    """A draft's `given_tag` and `only_xpos`."""
    upos, xpos = given.upos.annotated, given.xpos.annotated
    return upos | xpos, xpos & ~upos


class State(NamedTuple):
    """What a draft is learned from. Versions never change, so their ids are enough."""

    ids: Ints
    word_tags: Mapping[str, str]
    own_tags: Mapping[str, str]
    trees: bool


@dataclass(frozen=True, eq=False)
class Draft:
    ids: Ints
    """The project's version of each sentence."""
    offsets: Ints
    usefulness: Floats
    """By sentence: how much checking it should teach."""
    given_tag: Bools
    only_xpos: Bools
    """Where a person's tag came with no UPOS, as those of an interlinear text do."""
    tag_confidence: Floats
    head_confidence: Floats
    columns: Mapping[str, Column]
    """The `spellings` and the `LABELS`."""
    word_tags: Mapping[str, str]
    """Those that it was learned from."""

    @classmethod
    def of(cls, sentences: Mapping[int, Sentence], lexicon: Lexicon) -> "Draft":
        """Sentences that learning has not yet seen."""
        words = [word for sentence in sentences.values() for word in sentence.words]
        columns = {name: Column.of([getattr(w, name) for w in words]) for name in ("form", *LABELS)}
        return cls(
            ids=np.array(list(sentences)),
            offsets=offsets_of([len(sentence.words) for sentence in sentences.values()]),
            usefulness=np.full(len(sentences), -np.inf),
            given_tag=np.array([word.is_tagged for word in words]),
            only_xpos=np.array([word.is_tagged and word.is_open("upos") for word in words]),
            tag_confidence=np.array([word.tag_confidence for word in words]),
            head_confidence=np.array([word.head_confidence for word in words]),
            columns=columns | spellings(columns["form"], lexicon),
            word_tags={},
        )

    @classmethod
    def without_guesses(cls, ids: Ints, given: Corpus, lexicon: Lexicon) -> "Draft":
        sure = np.ones(len(given.form), np.float32)
        columns = {name: getattr(given, name) for name in LABELS} | spellings(given.form, lexicon)
        usefulness = np.full(len(ids), -np.inf)
        return cls(ids, given.offsets, usefulness, *given_tags(given), sure, sure, columns, {})

    @classmethod
    def join(cls, drafts: Sequence["Draft"]) -> "Draft":
        first, names = drafts[0], ("ids", "usefulness", *_BY_WORD)
        return cls(
            word_tags=first.word_tags,
            offsets=offsets_of(np.concatenate([np.diff(draft.offsets) for draft in drafts])),
            columns={n: Column.join([d.columns[n] for d in drafts]) for n in first.columns},
            **{name: np.concatenate([getattr(d, name) for d in drafts]) for name in names},
        )

    def take(self, rows: Ints) -> "Draft":
        words, offsets = take_rows(self.offsets, rows)
        return replace(
            self,
            ids=self.ids[rows],
            usefulness=self.usefulness[rows],
            offsets=offsets,
            columns={name: column.take(words) for name, column in self.columns.items()},
            **{name: getattr(self, name)[words] for name in _BY_WORD},
        )

    @cached_property
    def row_of_word(self) -> Ints:
        return row_of_each(self.offsets)

    @cached_property
    def text_tags(self) -> dict[str, str]:
        """The tag names that the texts brought, the commonest first, each with its usual UPOS."""
        if not self.only_xpos.any():
            return {}
        pairs = self.columns["xpos"].combine(self.columns["upos"], "{}\t{}".format)
        counts = Counter(dict(enumerate(np.bincount(pairs.codes[self.given_tag]).tolist())))
        tags: dict[str, str] = {}
        for code, _ in (+counts).most_common():
            name, upos = pairs.values[code].split("\t")
            if name not in (BLANK, *UPOS) and upos in UPOS:
                tags.setdefault(name, upos)
        return tags

    def guesses(self, id: int) -> list[dict[str, Any]] | None:
        """For `Sentence.take_guesses`, if this version of the sentence is here."""
        for row in np.flatnonzero(self.ids == id):
            words = slice(*self.offsets[row : row + 2])
            cells = zip(*(self.columns[name][words] for name in LABELS), strict=True)
            sure = np.stack([self.tag_confidence[words], self.head_confidence[words]], 1)
            return [
                {"cells": dict(zip(LABELS, labels, strict=True)), "confidence": confidence}
                for labels, confidence in zip(cells, sure.astype(float).round(2), strict=True)
            ]
        return None

    def with_tags(self, tags: Mapping[str, tuple[str, str]]) -> "Draft":
        """Put a UPOS and XPOS in place of each guessed tag of some words."""
        if not tags:
            return self
        if (retagged := self._last_retagged.get(key := frozenset(tags.items()))) is None:
            self._last_retagged.clear()
            retagged = self._last_retagged[key] = self._retagged(tags)
        return retagged

    @cached_property
    def _last_retagged(self) -> dict[object, "Draft"]:
        """The same tags are asked for after every edit, until learning catches up."""
        return {}

    def _retagged(self, tags: Mapping[str, tuple[str, str]]) -> "Draft":
        word = np.where(self.given_tag, -1, self.columns["key"].index_in(list(tags)))
        columns = dict(self.columns)
        for at, name in enumerate(("upos", "xpos")):
            cells = Column.coded(word, [*(pair[at] for pair in tags.values()), BLANK])
            columns[name] = cells.where(word >= 0, columns[name])
        sure = np.where(word >= 0, 1, self.tag_confidence)
        return replace(self, columns=columns, tag_confidence=sure)

    def to_bytes(self) -> bytes:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[:-2]}
        arrays |= {name: column.codes for name, column in self.columns.items()}
        strings = {name: column.values for name, column in self.columns.items()}
        arrays["strings"] = np.frombuffer(json.dumps([strings, self.word_tags]).encode(), np.uint8)
        np.savez_compressed(stream := io.BytesIO(), **arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Draft":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            strings, word_tags = json.loads(arrays["strings"].tobytes())
            return cls(
                **{field.name: arrays[field.name] for field in fields(cls)[:-2]},
                columns={n: Column(arrays[n], tuple(values)) for n, values in strings.items()},
                word_tags=word_tags,
            )
