"""A corpus as it was written: a multiword token such as French `du` stands for its words."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText


class Tokens(NamedTuple):
    form: Column
    words: Ints
    """Token i has the words from ``words[i]`` to ``words[i + 1]``."""
    multiword: Bools
    offsets: Ints
    """Sentence i has the tokens from ``offsets[i]`` to ``offsets[i + 1]``."""

    @classmethod
    def of(cls, corpus: LayeredText) -> "Tokens":
        size = len(corpus.form)
        starts, codes, ranged = np.ones(size + 1, bool), corpus.form.codes.copy(), []
        forms = list(corpus.form.values)
        for first, header in zip(corpus.offsets.tolist(), corpus.headers, strict=False):
            for token in header.tokens:
                starts[first + token.start + 1 : first + token.end] = False
                codes[first + token.start] = len(forms)
                forms.append(token.form)
                ranged.append(first + token.start)
        words = np.flatnonzero(starts)
        form = Column.coded(codes[words[:-1]], forms).compact()
        return cls(form, words, np.isin(words[:-1], ranged), np.searchsorted(words, corpus.offsets))

    @property
    def sentences(self) -> Ints:
        """The sentence of each token."""
        return row_of_each(self.offsets)


def written(corpus: LayeredText) -> list[str]:
    """Each sentence as its tokens and their spacing spell it."""
    words = corpus.form.combine(corpus.spacing, lambda form, gap: form + " " * bool(gap)).tolist()
    texts = []
    for header, (start, end) in zip(corpus.headers, pairwise(corpus.offsets.tolist()), strict=True):
        pieces = words[start:end]
        for token in reversed(header.tokens):
            pieces[token.start : token.end] = [token.form + " " * bool(token.spacing)]
        texts.append("".join(pieces).rstrip(" "))
    return texts
