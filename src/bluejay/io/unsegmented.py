"""Finding clauses that would pass for words, in the scripts that are written without spaces."""

import logging
import re
from dataclasses import replace

import numpy as np
import regex

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats, row_of_each
from bluejay.data.layered_text import LayeredText
from bluejay.errors import InputError
from bluejay.io import limits

log = logging.getLogger(__name__)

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
UNSPACED_LETTER = rf"[[[[{_SYLLABLES}]--\p{{Hangul}}]{_PHONETIC}{_CLUSTERS}\p{{Tibetan}}]&&\p{{L}}]"
UNSPACED_LETTER = f"[{UNSPACED_LETTER}\N{IDEOGRAPHIC NUMBER ZERO}]"
_LETTERS = [(regex.compile(f"(?:{c})+", regex.V1), most) for c, most in _CLASSES.items()]
_ANY = regex.compile("|".join(_CLASSES), regex.V1)
_PERHAPS = re.compile("[^\0-\N{SINHALA PUNCTUATION KUNDDALIYA}\u1d00-\u2e7f]")
"""A far quicker test, which most alphabets fail."""
_PAUSE = regex.compile(r"\p{Terminal_Punctuation}+")
_TOKEN = regex.compile(r"\p{Terminal_Punctuation}+|[^\s\u200b\p{Terminal_Punctuation}]+")
# Some scripts are written both ways, so only the text can tell.
_ENDLESS_RUN = 20
_ENDLESS = regex.compile(rf"(?:\p{{Lo}}\p{{M}}*+){{{_ENDLESS_RUN},}}")
_CASELESS = regex.compile(r"\p{Lo}")
_WINDOW, _FIRST_SENTENCES = 20, 100
_SAMPLE = 1 << 16
_GAP = regex.compile(f"\u200b(?:(?<=(?:{_ANY.pattern})\u200b)|(?={_ANY.pattern}))", regex.V1)


def with_visible_gaps(text: str) -> str:
    """In these scripts, a zero-width space parts words."""
    return _GAP.sub(" ", text) if "\u200b" in text else text


def with_open_breaks(corpus: LayeredText, name: str) -> LayeredText:
    """If it has clauses for words, the words of each sentence that nobody has cut are guesses."""
    forms = corpus.form.values
    if not has_unspaced_script("".join(forms)) and max(map(len, forms), default=0) < _ENDLESS_RUN:
        return corpus
    first = corpus.take(range(min(len(corpus), _FIRST_SENTENCES))).text
    if not (is_mostly_clauses("\n".join(map(" ".join, first))) or _has_clauses(corpus)):
        return corpus
    is_uncut, labelled = _uncut(corpus), provenance.labelled(corpus)
    if (
        kept := labelled & corpus.by_word(is_uncut) & corpus.form.test(lambda f: _size(f) >= 1)
    ).any():
        clause = corpus.form[int(kept.argmax())][:20]
        log.warning(
            "%s: %r looks like a clause, but has labels, so it stays one word", name, clause
        )
    words = corpus.by_word(
        is_uncut & corpus.any_word(~labelled & corpus.form.test(_CASELESS.search))
    )
    lengths = np.bincount(row_of_each(corpus.offsets), corpus.form.map(len).array(int) * words)
    if lengths.max() > limits.SENTENCE_WORDS:  # it might have as many words
        start = corpus.form[corpus.offsets[lengths.argmax()]][:20]
        raise InputError(f"{name}: the sentence that starts {start!r} {limits.UNCUT_TOO_LONG}")
    return replace(corpus, guesses={**corpus.guesses, "form": corpus.form.only(words)})


def refuse_uncut(corpus: LayeredText, name: str) -> None:
    """A draft's words may be guesses too, but most of them have no space before the next."""
    if not provenance.has_guessed_breaks(corpus):
        return
    guessed = provenance.status(corpus, "form") == provenance.GUESSED
    guessed &= corpus.form.test(_CASELESS.search)
    attached = guessed & np.roll(guessed, -1) & ~corpus.spacing.test(bool)
    attached[corpus.offsets[1:] - 1] = False
    if guessed.any() and not attached.any():
        raise InputError(
            f"{name}: this script is written without spaces, and text such as "
            f"{corpus.form[int(guessed.argmax())][:20]!r} is not cut into words; `tag` cuts it, "
            "so give what that writes"
        )


def is_mostly_clauses(text: str) -> bool:
    if text.isascii():
        return False
    runs = _ENDLESS.findall(start := text[:_SAMPLE])
    if 2 * sum(map(len, runs)) > len(start):
        return True
    if not has_unspaced_script(start):
        return False
    corpus = LayeredText.from_sentences(filter(None, map(_TOKEN.findall, start.split("\n"))))
    _, weights = _sizes_and_weights(corpus)
    lengths = corpus.form.map(lambda form: len(form) * (not _PAUSE.match(form))).array(int)
    return bool(2 * lengths[weights > 0].sum() > lengths.sum())


def _has_clauses(corpus: LayeredText) -> bool:
    """Whether it has a stretch of them. One long name among short words is none."""
    if not has_unspaced_script("".join(corpus.form.values)):
        return False
    sizes, weights = _sizes_and_weights(corpus)
    words = np.flatnonzero(sizes)  # the text in other scripts says nothing
    sizes, weights = sizes[words], weights[words]
    if not weights.any():
        return False
    window = np.ones(min(_WINDOW, len(words)))
    whole, clauses, weight = (
        np.convolve(part, window, "valid") for part in (sizes, sizes * (weights > 0), weights)
    )
    return bool((weights >= 4).any() or ((3 * clauses > 2 * whole) & (weight >= 2)).any())


def _uncut(corpus: LayeredText) -> Bools:
    """By sentence. One that is too short to tell is cut if those around it are."""
    sizes = corpus.form.map(_size).array(float)
    if not sizes.any():
        sizes = corpus.form.map(lambda f: len(_CASELESS.findall(f)) / _ENDLESS_RUN).array(float)
    parted = (sizes > 0) & (np.roll(sizes, -1) > 0) & corpus.spacing.test(bool)
    parted[corpus.offsets[1:] - 1] = False
    sentence = row_of_each(corpus.offsets)
    size, words, gaps = (np.bincount(sentence, n, len(corpus)) for n in (sizes, sizes > 0, parted))
    is_cut = (2 * size < words) & (2 * gaps >= np.maximum(words - 1, 1))
    clear = np.flatnonzero(np.where(is_cut, gaps > 1, corpus.any_word(sizes >= 1)))
    if len(clear):
        rows = np.arange(len(corpus))
        around = clear.searchsorted(rows), clear.searchsorted(rows, "right") - 1
        is_cut |= is_cut[clear.take(around, mode="clip")].all(axis=0)
    return np.asarray((words > 0) & ~is_cut)


def has_unspaced_script(text: str) -> bool:
    return not text.isascii() and bool(_PERHAPS.search(text) and _ANY.search("".join(set(text))))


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
