"""The DMV as a component, which also attaches punctuation and names the relations."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bluejay.data.column import Column
from bluejay.data.given_arcs import usable_heads, with_trees
from bluejay.data.layered_text import ARCS, LayeredText
from bluejay.data.punctuation import with_punctuation
from bluejay.data.record import Record, Training
from bluejay.published.parsing.arc_prior.relations import Labeller
from bluejay.published.parsing.arc_prior.scorer import ArcPrior
from bluejay.published.parsing.dmv_parser import DmvParser, decode
from bluejay.published.parsing.words import PUNCT, UNKNOWN, Words


@dataclass(frozen=True, eq=False)
class DmvTrees:
    kind: ClassVar = "parser"
    reads: ClassVar = frozenset(["form", "upos", "xpos"])
    writes: ClassVar = frozenset(ARCS)

    parser: DmvParser
    prior: ArcPrior | None = None
    """Only the parsers that 0.1.0's `parse` saved have one."""

    @property
    def training(self) -> Training:
        return self.parser.training

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        given, prior = usable_heads(text), self.prior
        words = Words.of(text, given)
        scores = prior.head_scores(words) if prior else None
        words = replace(words, heads=decode(self.parser, words, scores))
        heads = np.where(given == UNKNOWN, with_punctuation(text, words.tokens, words.heads), given)

        relations = (prior.labeller if prior else Labeller.shipped()).label(words)
        codes = np.full(len(heads), len(relations.values))
        labelled = (words.tags != PUNCT) | (words.heads == 0)
        codes[words.tokens[labelled]] = relations.codes[labelled]
        return with_trees(text, heads, Column.coded(codes, (*relations.values, "punct")))

    def record(self) -> Record:
        return replace(
            self.parser.record(), parts={"prior": self.prior.saved} if self.prior else {}
        )

    @classmethod
    def restore(cls, record: Record) -> "DmvTrees":
        prior = record.parts.get("prior")
        return cls(DmvParser.restore(record), ArcPrior.restore(prior) if prior else None)
