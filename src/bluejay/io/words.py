"""What the formats ask of words: sizes within the limits, and in some of them no spaces."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

import numpy as np

from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.universal_tags import as_xpos
from bluejay.io import limits
from bluejay.io.text_file import TextFile

PARAGRAPH_SEPARATOR = "\u2029"
_SPACE = re.compile(r"[\s␣]")
_ESCAPE = re.compile(r"␣(?:\{([0-9a-f]{1,4})\}|(?<=.␣)(?=.))")
_INVISIBLE = "[\xad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]"
_LONE_INVISIBLES = re.compile(rf"{_INVISIBLE}(?<!\S.){_INVISIBLE}*+(?!\S) ?")


def without_lone_invisibles(text: str) -> str:
    """A direction mark or the like that stands between spaces is no word."""
    return text if text.isascii() else _LONE_INVISIBLES.sub("", text)


def check_sentence_size(words: int, line: int, file: TextFile) -> None:
    """For a reader that would take long to get as far as `within_limits`."""
    if words > limits.SENTENCE_WORDS:
        raise file.error(line, limits.SENTENCE_TOO_LONG)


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


def without_spaces(corpus: LayeredText) -> LayeredText:
    """For the formats that allow none in a word. `with_spaces` undoes it, but for the tags."""
    changes = dict.fromkeys(("form", "lemma"), unspaced) | dict.fromkeys(TAGS, as_xpos)
    return _respelled(corpus, changes, _SPACE)


def with_spaces(corpus: LayeredText) -> LayeredText:
    return _respelled(corpus, dict.fromkeys(("form", "lemma"), _spaced), _ESCAPE)


def unspaced(word: str) -> str:
    """A space inside a word becomes ␣. Other white space, and ␣ itself, become ␣{a0} or so."""

    def escape(found: re.Match[str]) -> str:
        is_plain = found[0] == " " and found.start() and word[found.end() :][:1] not in "{"
        return "␣" if is_plain else f"␣{{{ord(found[0]):x}}}"

    return _SPACE.sub(escape, word)


def _spaced(word: str) -> str:
    def character(found: re.Match[str]) -> str:
        meant = chr(int(found[1] or "20", 16))
        return meant if _SPACE.match(meant) else found[0]

    return _ESCAPE.sub(character, word)


def _respelled(
    corpus: LayeredText, changes: Mapping[str, Callable[[str], str]], sign: re.Pattern[str]
) -> LayeredText:
    if not any(sign.search("".join(corpus.layer(name).values)) for name in changes):
        return corpus
    columns = {name: corpus.layer(name).map(change) for name, change in changes.items()}
    guesses = {name: cells.map(changes.get(name, str)) for name, cells in corpus.guesses.items()}
    return corpus.with_layers(columns | {"guesses": guesses})
