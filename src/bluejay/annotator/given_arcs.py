"""Telling a person's heads and relations from our own earlier guesses, and writing around them.

`HeadGuess` records what we wrote, as `HEAD:DEPREL` with `_` for a cell that was given. A cell that
still agrees with it is guessed again, and any other filled cell is given.
"""

import logging
from dataclasses import dataclass, replace

import numpy as np

from bluejay.data import marks
from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.trees import NONE, depths, parents_of
from bluejay.io.comments import SENT_ID
from bluejay.published.parsing.words import UNKNOWN

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class GivenArcs:
    corpus: Corpus
    heads: Ints
    """`UNKNOWN` where none is given. Some tree has all of them."""
    relations: Column
    in_cycle: Bools
    extra_root: Bools
    """The given heads that had to go, for either reason."""

    @classmethod
    def of(cls, corpus: Corpus) -> "GivenArcs":
        guess = marks.read_mark(corpus, marks.HEAD_GUESS)
        our_head = guess.map(lambda both: both.partition(":")[0])
        our_relation = guess.map(lambda both: both.partition(":")[2] or BLANK)
        labelled = corpus.deprel.annotated & ~corpus.deprel.equals(our_relation)
        # Whoever corrects a relation and leaves its head has accepted that head.
        kept = ~corpus.head.equals(our_head) | (labelled & our_relation.annotated)
        heads = np.where(kept, corpus.heads, UNKNOWN)

        roots, sentence = np.flatnonzero(heads == 0), row_of_each(corpus.offsets)
        extra_root = np.zeros(len(heads), bool)
        extra_root[roots[1:]] = np.diff(sentence[roots]) == 0
        in_cycle = _one_of_each_cycle(parents_of(heads, corpus.offsets))
        rejected = in_cycle | extra_root
        relations = corpus.deprel.where(labelled & ~rejected, Column.filled(len(heads)))
        return cls(corpus, np.where(rejected, UNKNOWN, heads), relations, in_cycle, extra_root)

    def report(self) -> None:
        corpus, starts = self.corpus, self.corpus.offsets[:-1]
        moved = f"one head is replaced, and kept in MISC as {marks.HEAD_REJECTED}"
        cycles, roots = (
            np.logical_or.reduceat(f, starts) for f in (self.in_cycle, self.extra_root)
        )
        warn_of(corpus, cycles, f"The given heads form a cycle; {moved}")
        warn_of(corpus, roots, f"Several roots are given; for each but the first, {moved}")
        crossing = np.add.reduceat((self.heads != UNKNOWN).astype(int), starts) > 1
        for sentence in np.flatnonzero(crossing):
            start, end = corpus.offsets[sentence : sentence + 2]
            crossing[sentence] = _cross(self.heads[start:end].tolist())
        warn_of(corpus, crossing, "Given arcs cross; they are kept")

    def filled(self, heads: Ints, relations: Column) -> Corpus:
        """The corpus with guesses wherever nothing is given, and each word marked in MISC."""
        corpus, known = self.corpus, self.heads != UNKNOWN
        blank = Column.filled(len(heads))
        guessed = Column.coded(heads, [str(head) for head in range(heads.max() + 1)])
        labelled = self.relations.annotated
        # A relation without a head cannot stay if only one of the two says that this is the root.
        misfit = labelled & ~known & (self.relations.test("root".__eq__) != (heads == 0))
        labelled &= ~misfit
        rejected, earlier = self.in_cycle | self.extra_root | misfit, marks.HEAD_REJECTED
        columns = {
            marks.HEAD_GUESS: blank.where(known, guessed).combine(
                blank.where(labelled, relations), _joined
            ),
            earlier: corpus.head.combine(corpus.deprel, _joined).where(
                rejected, marks.read_mark(corpus, earlier)
            ),
            marks.HEAD_SOURCE: Column.coded(known.astype(int), (marks.GUESS, marks.GIVEN)),
        }
        head, deprel = corpus.head.where(known, guessed), self.relations.where(labelled, relations)
        return marks.with_marks(replace(corpus, head=head, deprel=deprel), columns)


def warn_of(corpus: Corpus, sentences: Bools, message: str) -> None:
    """Say what is the matter with some sentences, and name the first few."""

    def name(sentence: int) -> str:
        found = (SENT_ID.match(line) for _, line in corpus.other_lines.get(sentence, ()))
        return next((match[1].strip() for match in found if match), str(sentence + 1))

    if chosen := np.flatnonzero(sentences).tolist():
        more = f" and {len(chosen) - 3:,} more" if chosen[3:] else ""
        log.warning("%s (sentence %s%s)", message, ", ".join(map(name, chosen[:3])), more)


def _joined(head: str, relation: str) -> str:
    return head if relation == BLANK else f"{head}:{relation.replace('|', '%7C')}"


def _one_of_each_cycle(parents: Ints) -> Bools:
    chosen, visitor = np.zeros(len(parents), bool), np.full(len(parents), NONE)
    for start in np.flatnonzero(depths(parents) < 0).tolist():
        word = start
        if visitor[word] == NONE:
            while visitor[word] == NONE:
                visitor[word], word = start, parents[word]
            chosen[word] |= visitor[word] == start
    return chosen


def _cross(heads: list[int]) -> bool:
    arcs = ((word, head) for word, head in enumerate(heads, 1) if head != UNKNOWN)
    open_ends: list[int] = []
    for left, minus_right in sorted((min(arc), -max(arc)) for arc in arcs):
        while open_ends and open_ends[-1] <= left:
            open_ends.pop()
        if open_ends and open_ends[-1] < -minus_right:
            return True
        open_ends.append(-minus_right)
    return False
