"""The guessed heads of drafts by release 0.1.0, whose words do not record their own numbers."""

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.trees import NONE, parents_of


def heads_unchanged(corpus: LayeredText, misc: Column, guessed: Ints, marked: Bools) -> Bools:
    """Which words still hang on the word that had the number `guessed` in the draft.

    The draft may have numbered all of a sentence's words, or those `marked` with our keys, or
    those whose MISC is also no copy of the one before. The numbering that explains the most heads
    is taken. In a tie, a head must be unchanged under each.
    """
    sentence, starts = row_of_each(corpus.offsets), corpus.offsets[:-1]
    parents = parents_of(corpus.heads, corpus.offsets)
    copied = np.diff(misc.codes, prepend=-1) == 0
    copied[starts] = False
    candidates = []
    for counted in np.ones_like(marked), marked, marked & ~copied:
        before = offsets_of(counted)
        numbers = np.where(counted, before[1:] - before[starts][sentence], -1)
        heads = np.where(parents == NONE, corpus.heads, numbers[parents])
        unchanged = (heads == guessed) & (guessed >= 0)
        candidates.append(unchanged & ~_after_a_deletion(corpus, heads, guessed))
    explained = np.array([np.bincount(sentence, found, len(corpus)) for found in candidates])
    outdone = (explained < explained.max(axis=0))[:, sentence]
    return np.all(np.array(candidates) | outdone, axis=0)


def _after_a_deletion(corpus: LayeredText, heads: Ints, guessed: Ints) -> Bools:
    """The words whose guess is a number that seems to belong to another word by now.

    A deleted word leaves no trace, but most heads that come after it fall by one.
    """
    sentence, size = row_of_each(corpus.offsets), len(corpus)
    fell = (heads == guessed - 1) & (heads > 0)
    first = np.full(size, np.iinfo(np.int64).max)
    np.minimum.at(first, sentence[fell], heads[fell])
    later = guessed >= first[sentence]
    fallen, stayed = (np.bincount(sentence, w, size) for w in (fell, later & (heads == guessed)))
    return later & (fallen > np.maximum(stayed, 1))[sentence]
