"""A corpus as it was written: a multiword token such as French `du` stands for its words."""

import re
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})\t([^\t]+)\t")


class Tokens(NamedTuple):
    form: Column
    words: Ints
    """Token i has the words from ``words[i]`` to ``words[i + 1]``."""
    multiword: Bools
    offsets: Ints
    """Sentence i has the tokens from ``offsets[i]`` to ``offsets[i + 1]``."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Tokens":
        """A range that leaves its sentence or overlaps an earlier one is ignored."""
        size = len(corpus.form)
        starts, codes, ranged = np.ones(size + 1, bool), corpus.form.codes.copy(), []
        forms = list(corpus.form.values)
        for sentence, lines in corpus.other_lines.items():
            taken = 0
            for found in filter(None, (_RANGE.match(line) for _, line in lines)):
                start, end = corpus.offsets[sentence : sentence + 2].tolist()
                first, last = int(found[1]), int(found[2])
                if taken < first <= last <= end - start:
                    starts[start + first : start + last], taken = False, last
                    codes[start + first - 1] = len(forms)
                    forms.append(found[3])
                    ranged.append(start + first - 1)
        words = np.flatnonzero(starts)
        form = Column.coded(codes[words[:-1]], forms).compact()
        return cls(form, words, np.isin(words[:-1], ranged), np.searchsorted(words, corpus.offsets))

    @property
    def sentences(self) -> Ints:
        """The sentence of each token."""
        return row_of_each(self.offsets)


def range_line(first: int, last: int, form: str, misc: str) -> str:
    """The CoNLL-U line of a multiword token."""
    return "\t".join([f"{first}-{last}", form, *[BLANK] * 7, misc])
