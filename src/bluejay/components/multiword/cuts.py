"""How a person has cut what is written as one: into a multiword token, or into separate words."""

import re

import numpy as np

from bluejay.data.arrays import Ints, offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.tokens import Tokens
from bluejay.io.unsegmented import has_unspaced_script

BETWEEN, BREAK = "\t", "\n"
"""They join the words of a multiword token, as in `du`, and separate ones, as in `l'homme`."""
MOST_ATTACHED = 3
"""A longer run of words with no space is of a script that has no spaces."""
words_of = re.compile(f"[{BETWEEN}{BREAK}]").split


def is_cut(words: str) -> bool:
    return BETWEEN in words or BREAK in words


def _may_be_cut(form: str) -> bool:
    """The breaks of a script without spaces are another component's."""
    return any(map(str.isalpha, form)) and not has_unspaced_script(form)


def cuts_in(text: LayeredText) -> tuple[Column, Column, Ints]:
    """Each stretch that the tokenizer would leave whole, its joined words, and its sentence."""
    tokens = Tokens.of(text)
    first, sentence = tokens.words[:-1], tokens.sentences
    plain = ~tokens.multiword & tokens.form.test(_may_be_cut)
    goes_on = np.zeros(len(first), bool)
    goes_on[1:] = plain[1:] & plain[:-1] & (sentence[1:] == sentence[:-1])
    goes_on[1:] &= text.spacing.test("".__eq__)[first[:-1]]
    sizes = np.bincount(np.cumsum(~goes_on) - 1)
    goes_on &= sizes[row_of_each(offsets_of(sizes))] <= MOST_ATTACHED
    starts = np.flatnonzero(~goes_on)
    bounds, written, joined = np.append(first[starts], len(text.form)), {}, {}
    for at in np.flatnonzero(np.diff(bounds) > 1).tolist():
        words = text.form[bounds[at] : bounds[at + 1]]
        is_multiword = tokens.multiword[starts[at]]
        joined[at] = (BETWEEN if is_multiword else BREAK).join(words)
        if not is_multiword:
            written[at] = "".join(words)
    forms = tokens.form.take(starts)
    return forms.with_cells(written), forms.with_cells(joined), sentence[starts]
