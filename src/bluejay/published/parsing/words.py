"""The words that a parser builds its trees over: punctuation is set aside, and attached later."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each, runs_of, take_rows
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.punctuation import COMMA, MARK_KINDS, STOP, heads_among, mark_kinds, tree_words
from bluejay.data.tagset import upos_numbers
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS, LabelColumn
from bluejay.engine.arcs import Arcs, heads_in_pieces, pieces
from bluejay.errors import InputError

PUNCT, OTHER = UPOS.index("PUNCT"), UPOS.index("X")
UNKNOWN = -1
WORDS_IN_A_BATCH = 4000


@dataclass(frozen=True, eq=False)
class Words:
    text: Text
    """The forms, in lower case."""
    tags: Ints
    """Positions in `UPOS`."""
    marks: Bools
    """[word, before or after it, kind]: the punctuation that was set aside."""
    heads: Ints
    """Counted from 1 among these words, with 0 for the root, or `UNKNOWN`."""
    tokens: Ints
    """Where each word is in the corpus."""
    xpos: Column

    @classmethod
    def of(cls, corpus: LayeredText, heads: Ints | None = None) -> "Words":
        tags, offsets = upos_numbers(corpus), corpus.offsets
        tags[tags == UNKNOWN] = OTHER
        heads = np.full(len(tags), UNKNOWN) if heads is None else heads
        sentence, kept = row_of_each(offsets), tree_words(tags == PUNCT, heads, offsets)

        tokens, kept_before = np.flatnonzero(kept), offsets_of(kept)
        aside = np.flatnonzero(~kept)
        kinds = mark_kinds(corpus.form.take(aside))
        marks = np.zeros((len(tokens), 2, MARK_KINDS), bool)
        for side in range(2):
            word = (kept_before[aside] - side).clip(0, len(tokens) - 1)
            beside = sentence[tokens[word]] == sentence[aside]
            beside &= (tokens[word] < aside) == side
            marks[word[beside], side, kinds[beside]] = True

        text = Text(corpus.text.words[tokens], kept_before[offsets], corpus.text.vocabulary)
        text = text.respell([form.lower() for form in text.vocabulary])
        heads = heads_among(kept, heads, offsets)
        return cls(text, tags[tokens], marks, heads, tokens, corpus.xpos.take(tokens).compact())

    def __len__(self) -> int:
        return len(self.tags)

    @cached_property
    def arcs(self) -> Arcs:
        return Arcs(self.text.offsets)

    def tags_in(self, labels: LabelColumn) -> Text:
        """The sentences with the tags of either column for words."""
        if labels == "upos":
            return Text(self.tags, self.text.offsets, UPOS)
        if not (tagged := self.xpos.annotated).all():
            word = self.text.vocabulary[self.text.words[tagged.argmin()]]
            raise InputError(f"this parser reads XPOS tags, and {word!r} has none")
        return Text(self.xpos.codes, self.text.offsets, self.xpos.values)

    def take(self, sentences: Ints) -> "Words":
        words, _ = take_rows(self.text.offsets, sentences)
        by_word = self.tags[words], self.marks[words], self.heads[words], self.tokens[words]
        return Words(self.text.take(sentences), *by_word, self.xpos.take(words))

    def batches(self) -> list["Words"]:
        """Runs of sentences whose arcs take little memory."""
        return list(map(self.take, runs_of(self.text.offsets, WORDS_IN_A_BATCH)))

    def in_pieces(self) -> "Words":
        """Cut each long sentence, at punctuation if it can be. A head across a cut is lost."""
        offsets = pieces(self.text.offsets, 2 * self.marks[:, 1, STOP] + self.marks[:, 1, COMMA])
        heads = heads_in_pieces(self.heads, self.text.offsets, offsets)
        return replace(self, text=replace(self.text, offsets=offsets), heads=heads)
