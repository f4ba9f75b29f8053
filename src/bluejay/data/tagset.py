"""The tags that a tagger chooses among, and how they stand in the layers of a text."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.universal_tags import UPOS, as_upos, as_xpos


@dataclass(frozen=True)
class Tagset:
    tags: tuple[str, ...] = UPOS
    upos: tuple[str, ...] = UPOS
    """The universal name of each tag, or X."""
    own_spellings: tuple[str, ...] = ()
    """The UPOS tags that a person also uses as names of their own, in XPOS."""
    closed: tuple[str, ...] = ()
    """The names whose examples are too few to go by. Only those words may take them."""

    @classmethod
    def of(
        cls,
        own: Mapping[str, str],
        own_spellings: Collection[str] = (),
        closed: Collection[str] = (),
    ) -> "Tagset":
        """From a person's tags and their UPOS. A UPOS that has no open name stands for itself."""
        named = {upos for name, upos in own.items() if name not in closed}
        upos = {**{tag: tag for tag in UPOS if tag not in named}, **own}
        tags = tuple(sorted(upos))
        return cls(
            tags,
            tuple(map(upos.__getitem__, tags)),
            tuple(sorted(own_spellings)),
            tuple(sorted(closed)),
        )

    @classmethod
    def restore(cls, saved: Mapping[str, Any]) -> "Tagset":
        return cls(*(tuple(saved.get(field.name, ())) for field in fields(cls)))

    @cached_property
    def xpos(self) -> list[str]:
        return [
            BLANK if t in UPOS and t not in self.own_spellings else as_xpos(t) for t in self.tags
        ]

    @cached_property
    def columns(self) -> Ints:
        """The position of each tag's UPOS."""
        return np.array([UPOS.index(tag) for tag in self.upos])

    def merge(self, table: Floats) -> Floats:
        """From [row, tag] to the sums by [row, UPOS]."""
        if self.upos == UPOS:
            return table
        return table @ np.eye(len(UPOS), dtype=table.dtype)[self.columns]

    def numbers(self, names: Column) -> Ints:
        """The tag that each XPOS names, or -1."""
        return names.index_in(list(map(as_xpos, self.tags)))

    def allowed(self, upos: Column, xpos: Column) -> Bools:
        """[token, tag]: whether the tag agrees with the cells. An unknown name says nothing."""
        own, universal = np.array(list(map(as_xpos, self.tags))), np.array(self.upos)
        pairs = upos.combine(xpos, lambda *names: names)
        by_upos, by_xpos = (
            np.array(
                [(own == pair[at]) | (others == pair[at]) for pair in pairs.values], bool
            ).reshape(-1, len(own))
            for at, others in enumerate((universal, own))
        )
        allowed = np.where(by_xpos.any(axis=1, keepdims=True), by_xpos, by_upos)
        allowed[~allowed.any(axis=1)] = True
        return allowed.take(pairs.codes, axis=0)

    def tagged(
        self,
        text: LayeredText,
        tags: Ints,
        confidence: Floats,
        allowed: Bools,
        lexicon: Lexicon | None,
    ) -> LayeredText:
        """The text with these tags as guesses, wherever it has none."""
        cells = {"upos": Column.coded(tags, self.upos), "xpos": Column.coded(tags, self.xpos)}
        steered = text.upos.annotated | (text.xpos.annotated & cells["xpos"].annotated)
        steered |= narrowed(allowed) | text.by_word(text.checked)
        words = text.text
        listed = lexicon.table(words.vocabulary, self.tags)[words.words, tags] if lexicon else 0
        source = Column(np.where(steered, 2, listed).astype(np.int8), provenance.SOURCES)
        return provenance.with_guesses(text, cells, {"upos": confidence}, {"upos": source})


def narrowed(allowed: Bools) -> Bools:
    """The words whose given tag rules out some of the model's."""
    return np.zeros(len(allowed), bool) if allowed.all() else np.asarray(~allowed.all(axis=1))


def upos_numbers(text: LayeredText) -> Ints:
    """Each word's position in `UPOS`, or -1. Our guess stands in for a tag of another tagset."""
    numbers = text.upos.map(as_upos).index_in(UPOS)
    return np.where(numbers < 0, text.record("guesses", "upos").index_in(UPOS), numbers)
