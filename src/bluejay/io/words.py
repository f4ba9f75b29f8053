"""What the formats ask of words: sizes within the limits, and in some of them no spaces."""

import logging
import re
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

import numpy as np

from bluejay.data.layered_text import LayeredText
from bluejay.io import limits
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

PARAGRAPH_SEPARATOR = "\u2029"
_SPACE = re.compile(r"\s")
_INVISIBLE = "[\xad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]"
_LONE_INVISIBLES = re.compile(rf"{_INVISIBLE}(?<!\S.){_INVISIBLE}*+(?!\S) ?")


def without_lone_invisibles(text: str) -> str:
    """A direction mark or the like that stands between spaces is no word."""
    return text if text.isascii() else _LONE_INVISIBLES.sub("", text)


def within_limits(corpus: LayeredText, lines: Iterable[int], file: TextFile) -> LayeredText:
    """The corpus, whose sentences start on the given lines, unless one is over a limit."""
    if (
        np.diff(corpus.offsets).max(initial=0) > limits.SENTENCE_WORDS
        or max(map(len, corpus.form.values), default=0) > limits.WORD_CHARACTERS
    ):
        words = corpus.form.tolist()
        for line, (start, end) in zip(lines, pairwise(corpus.offsets), strict=True):
            if end - start > limits.SENTENCE_WORDS:
                raise file.error(line, f"{limits.SENTENCE_TOO_LONG}; break it into lines")
            if max(map(len, words[start:end])) > limits.WORD_CHARACTERS:
                raise file.error(line, limits.WORD_TOO_LONG)
    return corpus


def without_spaces(corpus: LayeredText, format: str) -> LayeredText:
    names = ("form", "lemma", "upos", "xpos")
    if not any(_SPACE.search("".join(getattr(corpus, name).values)) for name in names):
        return corpus
    spaced = corpus.form.test(lambda form: bool(_SPACE.search(form)))
    if spaced.any():
        word = corpus.form[int(spaced.argmax())]
        log.warning("The %s format allows no space in a word such as %r: writing _", format, word)
    unspaced = partial(_SPACE.sub, "_")
    columns = {name: getattr(corpus, name).map(unspaced) for name in names}
    guesses = {name: cells.map(unspaced) for name, cells in corpus.guesses.items()}
    return corpus.with_layers(columns | {"guesses": guesses})
