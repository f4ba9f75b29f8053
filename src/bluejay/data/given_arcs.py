"""The heads that a person gave: which a parser can use, and what is wrong with the others."""

import logging

import numpy as np

from bluejay.data import provenance, trees
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ARCS, LayeredText
from bluejay.errors import some_of

log = logging.getLogger(__name__)


def usable_heads(given: LayeredText) -> Ints:
    """Some tree has all of these heads. The others are -1."""
    return np.where(trees.impossible_heads(given.heads, given.offsets), -1, given.heads)


def with_faults_set_aside(given: LayeredText) -> LayeredText:
    """Move to `rejected` the arcs that no tree can hold, and say so."""
    heads, offsets, checked = given.heads, given.offsets, given.checked
    cycles = given.any_word(trees.cycle_breakers(heads, offsets))
    roots = given.any_word(trees.extra_roots(heads, offsets))
    moved = "one head is replaced, and a CoNLL-U output keeps it in MISC, as HeadRejected"
    warn_of(given, cycles & ~checked, f"The given heads form a cycle; {moved}")
    warn_of(given, roots & ~checked, f"Several roots are given; for each but the first, {moved}")
    faulty = (cycles | roots) & checked
    warn_of(given, faulty, "A checked sentence has a cycle or several roots; it is left as it is")

    usable = usable_heads(given)
    crossing = np.add.reduceat((usable >= 0).astype(int), offsets[:-1]) > 1
    for sentence in np.flatnonzero(crossing):
        crossing[sentence] = _cross(usable[offsets[sentence] : offsets[sentence + 1]].tolist())
    warn_of(given, crossing, "Given arcs cross; they are kept")
    return _set_aside(given, usable != heads)


def with_trees(
    given: LayeredText, heads: Ints, relations: Column, confidence: Floats | None = None
) -> LayeredText:
    """The text with these guessed arcs. A relation with no head gives way if one is the root's."""
    known, is_root = given.heads >= 0, heads == 0
    disagrees = ~known & given.deprel.annotated & (given.deprel.test("root".__eq__) != is_root)
    relations = Column(is_root.astype(int), ("dep", "root")).where(disagrees, relations)
    cells = {"head": Column(heads, tuple(map(str, range(heads.max() + 1)))), "deprel": relations}
    known |= given.by_word(given.checked)
    sure = {} if confidence is None else {"head": np.where(known, np.nan, confidence)}
    source = Column(known.astype(np.int8), (provenance.FROM_MODEL, provenance.FROM_PERSON))
    return provenance.with_guesses(_set_aside(given, disagrees), cells, sure, {"head": source})


def _set_aside(given: LayeredText, words: Bools) -> LayeredText:
    if not (words := words & ~given.by_word(given.checked)).any():
        return given
    arcs = given.head.combine(given.deprel, lambda h, name: h if name == BLANK else f"{h}:{name}")
    cells = {layer: given.layer(layer).only(~words) for layer in ARCS}
    return given.with_layers(cells | {"rejected": arcs.where(words, given.rejected)})


def warn_of(corpus: LayeredText, sentences: Bools, message: str) -> None:
    """Say what is the matter with some sentences, and name the first few."""
    chosen = np.flatnonzero(sentences).tolist()
    if names := [corpus.headers[at].id or str(at + 1) for at in chosen]:
        log.warning("%s (sentence %s)", message, some_of(names, 3))


def _cross(heads: list[int]) -> bool:
    arcs = ((word, head) for word, head in enumerate(heads, 1) if head >= 0)
    open_ends: list[int] = []
    for left, minus_right in sorted((min(arc), -max(arc)) for arc in arcs):
        while open_ends and open_ends[-1] <= left:
            open_ends.pop()
        if open_ends and open_ends[-1] < -minus_right:
            return True
        open_ends.append(-minus_right)
    return False
