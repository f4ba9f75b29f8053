"""What all the kinds of inconsistency have in common."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.morphemes import Analysis, plain_line

Kind: TypeAlias = Literal["labels", "analyses", "doubted analysis", "doubted tag"]


@dataclass(frozen=True)
class Variant:
    """One of the two ways in which something is labelled."""

    label: str
    words: Ints = field(default_factory=lambda: np.zeros(0, int), repr=False, compare=False)
    """Its uses, counted from 0 through the corpus. The model's opinion has none."""
    morphemes: Analysis = field(default=(), repr=False)
    gloss: str = field(default=BLANK, repr=False)
    """These two are the word's, where the label is an analysis."""
    tags: tuple[str, str] = field(default=(BLANK, BLANK), repr=False)
    """UPOS and XPOS, where it is a tag."""
    forms: tuple[str, ...] = field(default=(), repr=False)
    """If a label has other uses too, the morphemes on which it may mean what the other does."""

    def __str__(self) -> str:
        return f"{self.label} ({len(self.words):,})" if len(self.words) else self.label


@dataclass(frozen=True)
class Inconsistency:
    """Two labels on one morpheme, two analyses of one word, or a label that the model doubts."""

    kind: Kind
    subject: str
    """The morphemes, or the word."""
    variants: tuple[Variant, Variant]
    """The commoner first. Where the model doubts, the person's and then the model's."""
    is_likely: bool
    """Otherwise it looks like two senses or two homophones, or the doubt is a slight one."""
    rank: float = field(default=0, repr=False)

    @property
    def is_doubt(self) -> bool:
        return self.kind.startswith("doubted")

    @property
    def key(self) -> str:
        """It stays the same as the text grows, so that a dismissal lasts."""
        labels = [variant.label for variant in self.variants]
        labels = labels[:1] if self.is_doubt else sorted(labels)
        subject = "" if self.kind == "labels" else self.subject
        return json.dumps([self.kind, subject, *labels], ensure_ascii=False)

    def __str__(self) -> str:
        between = ", but expected " if self.is_doubt else " or "
        return f"{self.subject}: {between.join(map(str, self.variants))}"


def ranked(found: Iterable[Inconsistency]) -> list[Inconsistency]:
    return sorted(found, key=lambda one: (not one.is_likely, -one.rank, one.key))


def analysis_label(morphemes: Analysis, gloss: str) -> str:
    """Such as `ka-lota ‘PST-go’`. The gloss of the word stands in for its morphemes'."""
    forms, glosses = plain_line(morphemes, "form"), plain_line(morphemes)
    return f"{'' if forms == BLANK else forms} ‘{gloss if glosses == BLANK else glosses}’".strip()


class Uses:
    """Finds the words that have some of a column's values."""

    def __init__(self, column: Column[Any], words: Ints) -> None:
        """The column is of these words."""
        self._order = words[np.argsort(column.codes, kind="stable")]
        self.counts: list[int] = np.bincount(column.codes, minlength=len(column.values)).tolist()
        self._ends: Ints = np.cumsum(self.counts)

    def __call__(self, *groups: Iterable[int]) -> Ints:
        """Those of one group of values after another, each in the order of the text."""
        found = [self._order[:0]]
        for codes in groups:
            runs = (self._order[self._ends[at] - self.counts[at] : self._ends[at]] for at in codes)
            found.append(np.sort(np.concatenate([found[0], *runs])))
        return np.concatenate(found)
