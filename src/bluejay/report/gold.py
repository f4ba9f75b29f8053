"""Comparing a result with gold labels, which may cover any of its sentences in any order."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.evaluation.glossing import GlossCounts, Interlinear
from bluejay.io.misc import lines_of
from bluejay.io.source import Source
from bluejay.report.tally import Pair, ShownLabels, shown


class Comparison:
    """Labels that were given to the tagger or parser are left out, as `score` leaves them out."""

    def __init__(self, gold: Source) -> None:
        self.name, self._gold = gold.name, gold.load()
        self.gold_sentences, self.found_sentences = len(self._gold), 0
        self.confusion = Counter[Pair]()
        self.agreeing = set[Pair]()
        """The gold tags and shown tags that mean the same."""
        self.right_tags = self.given_tags = self.heads = self.right_heads = 0
        self.glosses, self._lines = GlossCounts(), Interlinear.of(self._gold, lines_of(self._gold))
        column = self._gold.upos if self._gold.upos.annotated.any() else self._gold.xpos
        self._tags = column.map(shown)
        self._waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for sentence, words in enumerate(_sentences(self._gold)):
            self._waiting[words].append(sentence)

    def add(self, corpus: LayeredText, labels: ShownLabels) -> None:
        found = [
            (sentence, waiting.popleft())
            for sentence, words in enumerate(_sentences(corpus))
            if (waiting := self._waiting.get(words))
        ]
        if not found:
            return
        self.found_sentences += len(found)
        sentences, gold_sentences = np.array(found).T
        ours = take_rows(corpus.offsets, sentences)[0]
        theirs = take_rows(self._gold.offsets, gold_sentences)[0]
        # A chunk that was given whole has no record of ours.
        lines = Interlinear.of(corpus, lines_of(corpus))._replace(is_ours=True)
        self.glosses.add(self._lines, theirs, lines, ours)

        labelled = self._tags.take(theirs).annotated
        given = labels.source.take(ours).test(provenance.FROM_PERSON.__eq__)
        self.given_tags += int((labelled & given).sum())
        scored = labelled & ~given
        gold, tag = self._tags.take(theirs[scored]), labels.tag.take(ours[scored])
        # An induced class is X in UPOS, which does not make it a guess of X.
        upos = corpus.upos.take(ours[scored])
        right = gold.equals(tag) | (gold.equals(upos) & upos.test("X".__ne__))
        self.confusion.update(zip(gold, tag, strict=True))
        self.agreeing.update(zip(gold.take(right), tag.take(right), strict=True))
        self.right_tags += int(right.sum())

        source = provenance.source(corpus, "head").take(ours)
        heads = self._gold.heads[theirs]
        scored = source.annotated & source.test(provenance.FROM_PERSON.__ne__) & (heads >= 0)
        scored &= self._gold.upos.take(theirs).test("PUNCT".__ne__)
        self.heads += int(scored.sum())
        self.right_heads += int((scored & (heads == corpus.heads[ours])).sum())


def _sentences(corpus: LayeredText) -> Iterator[tuple[str, ...]]:
    return iter(corpus.text.respell(list(map(shown, corpus.text.vocabulary))))
