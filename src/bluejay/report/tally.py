"""What the report shows of each word, and counts that grow chunk by chunk in bounded memory."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import compose

SHOWN_CHARACTERS = 60

MOST_ENTRIES = 400_000

Pair: TypeAlias = tuple[str, str]


class ShownLabels(NamedTuple):
    word: Column
    tag: Column
    source: Column
    confidence: Floats
    """1 for a tag that we did not guess."""

    @classmethod
    def of(cls, corpus: LayeredText, own_tags: Collection[str]) -> "ShownLabels":
        """The tag is XPOS where that is the model's own or UPOS says nothing, and else UPOS."""
        is_own = corpus.xpos.test(own_tags.__contains__)
        is_own |= provenance.status(corpus, "xpos") == provenance.GUESSED
        unnamed = corpus.upos.test(lambda tag: tag == BLANK or tag == "X")
        tag = corpus.xpos.where(corpus.xpos.annotated & (is_own | unnamed), corpus.upos)
        source = provenance.source(corpus, "upos").map(
            lambda name: name if name in provenance.SOURCES else provenance.FROM_PERSON
        )
        confidence = np.nan_to_num(provenance.confidence(corpus, "upos"), nan=1)
        return cls(corpus.form.map(shown), tag.map(shown), source, confidence)


def shown(text: str) -> str:
    """Text in NFC, cut short if it would break the page's layout."""
    text = compose(text)
    return text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 1] + "…"


class Tally:
    def __init__(self) -> None:
        self.sentences = 0
        self.tags, self.sources = Counter[str](), Counter[str]()
        self.entries = Counter[Pair]()
        """How often each word has each tag."""
        self.transitions = Counter[Pair]()
        self.tag_confidence: dict[str, float] = {}
        self.entry_confidence: dict[Pair, float] = {}
        """Sums over the occurrences."""
        self.pruned = False
        """Whether rare entries were dropped, so that their counts are too low."""

    def add(self, labels: ShownLabels, offsets: Ints) -> None:
        self.sentences += len(offsets) - 1
        self.sources.update(labels.source)
        entries = labels.word.combine(labels.tag, lambda *entry: entry)
        counts, sums = (np.bincount(entries.codes, by).tolist() for by in (None, labels.confidence))
        for entry, count, confidence in zip(entries.values, counts, sums, strict=True):
            tag = entry[1]
            self.entries[entry] += count
            self.tags[tag] += count
            self.entry_confidence[entry] = self.entry_confidence.get(entry, 0) + confidence
            self.tag_confidence[tag] = self.tag_confidence.get(tag, 0) + confidence
        followed = np.delete(np.arange(offsets[-1]), offsets[1:] - 1)
        self.transitions.update(zip(*map(labels.tag.take, (followed, followed + 1)), strict=True))
        if len(self.entries) > MOST_ENTRIES:
            self.entries = Counter(dict(self.entries.most_common(MOST_ENTRIES // 2)))
            self.entry_confidence = {entry: self.entry_confidence[entry] for entry in self.entries}
            self.pruned = True
