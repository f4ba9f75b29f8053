"""The heads that a person gave: which a parser can use, and what is wrong with the others."""

import logging

import numpy as np

from bluejay.data import provenance, trees
from bluejay.data.arrays import Bools, Ints, any_in_row
from bluejay.data.corpus import Corpus
from bluejay.io.comments import SENT_ID
from bluejay.published.parsing.words import UNKNOWN

log = logging.getLogger(__name__)


def usable_heads(given: Corpus) -> Ints:
    """Some tree has all of these heads. The others are `UNKNOWN`."""
    return np.where(trees.impossible_heads(given.heads, given.offsets), UNKNOWN, given.heads)


def report_faulty_heads(given: Corpus) -> None:
    heads, offsets, checked = given.heads, given.offsets, provenance.checked(given)
    cycles = any_in_row(trees.cycle_breakers(heads, offsets), offsets)
    roots = any_in_row(trees.extra_roots(heads, offsets), offsets)
    moved = "one head is replaced, and kept in MISC as HeadRejected"
    warn_of(given, cycles & ~checked, f"The given heads form a cycle; {moved}")
    warn_of(given, roots & ~checked, f"Several roots are given; for each but the first, {moved}")
    faulty = (cycles | roots) & checked
    warn_of(given, faulty, "A checked sentence has a cycle or several roots; it is left as it is")
    heads = usable_heads(given)
    crossing = np.add.reduceat((heads != UNKNOWN).astype(int), offsets[:-1]) > 1
    for sentence in np.flatnonzero(crossing):
        crossing[sentence] = _cross(heads[offsets[sentence] : offsets[sentence + 1]].tolist())
    warn_of(given, crossing, "Given arcs cross; they are kept")


def warn_of(corpus: Corpus, sentences: Bools, message: str) -> None:
    """Say what is the matter with some sentences, and name the first few."""

    def name(sentence: int) -> str:
        found = (SENT_ID.match(line) for _, line in corpus.other_lines.get(sentence, ()))
        return next((match[1].strip() for match in found if match), str(sentence + 1))

    if chosen := np.flatnonzero(sentences).tolist():
        more = f" and {len(chosen) - 3:,} more" if chosen[3:] else ""
        log.warning("%s (sentence %s%s)", message, ", ".join(map(name, chosen[:3])), more)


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
