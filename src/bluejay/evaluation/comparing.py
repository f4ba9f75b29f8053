"""Setting annotations of the same words side by side."""

import numpy as np

from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import compose
from bluejay.data.universal_tags import LabelColumn
from bluejay.errors import InputError


def same_words(first: LayeredText, second: LayeredText) -> bool:
    """Whether two corpora have the same words in the same sentences."""
    return np.array_equal(first.offsets, second.offsets) and bool(
        first.form.map(_plain).equals(second.form.map(_plain)).all()
    )


def check_same_words(
    first: LayeredText, second: LayeredText, first_name: str, second_name: str
) -> None:
    """Raise an error that says where two corpora first differ, if they do."""
    size = min(len(first.form), len(second.form))
    forms = [corpus.form.take(slice(size)).map(_plain) for corpus in (first, second)]
    different = np.flatnonzero(~forms[0].equals(forms[1]))
    if len(different):
        word = int(different[0])
        sentence = np.searchsorted(first.offsets, word, side="right")
        raise InputError(
            f"sentence {sentence} of {first_name} has {first.form[word]!r} "
            f"where {second_name} has {second.form[word]!r}"
        )
    if len(first.form) != len(second.form):
        raise InputError(
            f"{first_name} has {len(first.form):,} words and {second_name} {len(second.form):,}"
        )
    if not np.array_equal(first.offsets, second.offsets):
        size = min(len(first), len(second)) + 1
        sentence = np.argmax(first.offsets[:size] != second.offsets[:size])
        raise InputError(
            f"sentence {sentence} ends elsewhere in {second_name} than in {first_name}"
        )


def main_column(upos: Column) -> LabelColumn:
    """Where a tagger put its result: in UPOS, unless that says nothing."""
    return "xpos" if upos.test(lambda tag: tag in (BLANK, "X")).all() else "upos"


def _plain(form: str) -> str:
    """A form as any output format would keep it."""
    return "_".join(compose(form).split())
