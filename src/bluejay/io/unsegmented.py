"""Finding clauses that would pass for words, in the scripts that are written without spaces."""

import re

import numpy as np
import regex

from bluejay.data.arrays import Floats
from bluejay.data.layered_text import LayeredText

SYLLABLE_MARKS = "\N{TIBETAN MARK INTERSYLLABIC TSHEG}\N{TIBETAN MARK DELIMITER TSHEG BSTAR}"
"""They stand inside words, and let a line break there."""

# The letters between which Unicode lets a line break (UAX #14), which it would not if spaces told
# it where. Each class has a number of characters that hardly a word reaches.
_PHONETIC = r"\p{Script_Extensions=Hiragana}\p{Script_Extensions=Katakana}\p{Bopomofo}"
_CLUSTERS = r"\p{lb=Complex_Context}\p{lb=Aksara}\p{lb=Aksara_Start}\p{lb=Aksara_Prebase}"
_SYLLABLES = r"[\p{lb=Ideographic}\p{lb=Nonstarter}]&&[\p{Lo}\p{Lm}]"
_CLASSES = {
    rf"[[{_SYLLABLES}]--[{_PHONETIC}\p{{Hangul}}]]": 6,
    rf"[[{_PHONETIC}]&&\p{{L}}]": 12,
    rf"[{_CLUSTERS}][{_CLUSTERS}\p{{M}}]*": 16,
    rf"[\p{{Tibetan}}&&[\p{{L}}\p{{M}}{SYLLABLE_MARKS}]]": 24,
}
_LETTERS = [(regex.compile(f"(?:{c})+", regex.V1), most) for c, most in _CLASSES.items()]
_ANY = regex.compile("|".join(_CLASSES), regex.V1)
_PERHAPS = re.compile("[^\0-\N{SINHALA PUNCTUATION KUNDDALIYA}\u1d00-\u2e7f]")
"""A far quicker test, which most alphabets fail."""
_PAUSE = regex.compile(r"\p{Terminal_Punctuation}+")
_TOKEN = regex.compile(r"\p{Terminal_Punctuation}+|[^\s\u200b\p{Terminal_Punctuation}]+")
# Some scripts are written both ways, so only the text can tell.
_ENDLESS = regex.compile(r"(?:\p{Lo}\p{M}*+){20,}")
_WINDOW = 20
_SAMPLE = 1 << 16
_GAP = regex.compile(f"\u200b(?:(?<=(?:{_ANY.pattern})\u200b)|(?={_ANY.pattern}))", regex.V1)


def with_visible_gaps(text: str) -> str:
    """In these scripts, a zero-width space parts words."""
    return _GAP.sub(" ", text) if "\u200b" in text else text


def clause_in_text(text: str, *, anywhere: bool = True) -> str | None:
    """A clause, if such make up most of the text, or with `anywhere` a stretch of it."""
    if text.isascii():
        return None
    runs = _ENDLESS.findall(start := text[:_SAMPLE])
    if 2 * sum(map(len, runs)) > len(start):
        return runs[0]
    if not has_unspaced_script(text):
        return None
    corpus = LayeredText.from_sentences(filter(None, map(_TOKEN.findall, text.split("\n"))))
    _, weights = _sizes_and_weights(corpus)
    lengths = corpus.form.map(lambda form: len(form) * (not _PAUSE.match(form))).array(int)
    if 2 * lengths[weights > 0].sum() > lengths.sum():
        return corpus.form[int((weights > 0).argmax())]
    return clause_among_words(corpus) if anywhere else None


def clause_among_words(corpus: LayeredText) -> str | None:
    """A clause from a stretch of them. One long name among short words is none."""
    if not has_unspaced_script("".join(corpus.form.values)):
        return None
    sizes, weights = _sizes_and_weights(corpus)
    words = np.flatnonzero(sizes)  # the text in other scripts says nothing
    sizes, weights = sizes[words], weights[words]
    if not weights.any():
        return None
    window = np.ones(min(_WINDOW, len(words)))
    whole, clauses, weight = (
        np.convolve(part, window, "valid") for part in (sizes, sizes * (weights > 0), weights)
    )
    found = weights >= 4
    for start in np.flatnonzero((3 * clauses > 2 * whole) & (weight >= 2))[:1]:
        found[start : start + _WINDOW] |= weights[start : start + _WINDOW] > 0
    return corpus.form[int(words[found.argmax()])] if found.any() else None


def has_unspaced_script(text: str) -> bool:
    return bool(_PERHAPS.search(text) and _ANY.search("".join(set(text))))


def _sizes_and_weights(corpus: LayeredText) -> tuple[Floats, Floats]:
    """Each word's size, where 1 is too long for a word, and how strongly it suggests a clause.

    One that fills a line, or all the room between two marks, needs less and counts double.
    """
    sizes = np.array(list(map(_size, corpus.form.values)))[corpus.form.codes]
    is_pause = corpus.form.test(lambda form: bool(_PAUSE.fullmatch(form)))
    is_edge = np.zeros(len(sizes) + 1, bool)
    is_edge[corpus.offsets] = True
    opens, is_closed = is_edge[:-1] | np.roll(is_pause, 1), np.roll(is_pause, -1) & ~is_edge[1:]
    is_alone = opens & (is_closed | is_edge[1:])
    least = np.where(is_alone, np.where(is_closed, 0.33, 0.5), 1)
    return sizes, sizes * (sizes >= least) * (1 + is_alone)


def _size(form: str) -> float:
    if not _PERHAPS.search(form):
        return 0.0
    return sum(len("".join(letters.findall(form))) / most for letters, most in _LETTERS)
