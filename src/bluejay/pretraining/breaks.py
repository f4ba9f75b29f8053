"""Fitting the network that tells a word break from a text's statistics.

Few treebanks are written without spaces, so the others lose theirs, and have their letters grouped
as a syllabic script would have them. The network sees only counts, so it holds no word of theirs.
"""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import regex

from bluejay import progress
from bluejay.components.breaks.odds import PRIOR
from bluejay.components.breaks.runs import Runs
from bluejay.components.breaks.statistics import NgramStatistics
from bluejay.components.breaks.syllables import MARK, Syllabifier, Syllable
from bluejay.data.arrays import Floats, first_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.engine.segmenter.spans import CUT, OPEN, Strings
from bluejay.errors import InputError
from bluejay.io.unsegmented import has_unspaced_script
from bluejay.nn.adam import Adam
from bluejay.nn.feedforward import FeedForward

UNITS, STEPS, BATCH, RATE = 48, 6000, 256, 0.004
SIZES = {1_000: 500, 8_000: 1_000, 250_000: 3_000}
"""For a text of at most so many letters, how many of its points are learned from."""
LONGEST_MEAN = 3.0
"""A language whose words have more letters on average is not like those that have no spaces."""
REAL_WEIGHT = 6

_VOWELS = "aeiouyæøɛɔəıаеиоуыэюяіαεηιουω"
_V, _C = rf"(?:(?=[{_VOWELS}])\X)", rf"(?:(?![{_VOWELS}])\X)"
_OPEN_SYLLABLE = regex.compile(rf"{_C}?{_V}+|\X")
_SYLLABLE = regex.compile(rf"{_C}*{_V}+(?:{_C}+$|{_C}(?!{_V}))?|\X")


def fit_breaks(treebanks: Mapping[str, LayeredText], seed: int) -> dict[str, Record]:
    random, examples = np.random.default_rng(seed), list[tuple[Floats, Floats]]()
    with progress.stage("Removing spaces", len(treebanks)) as advance:
        for text in treebanks.values():
            for strings, weight in _variants(text):
                examples += _examples(strings, weight, random)
            advance(1)
    if not examples:
        raise InputError("no treebank has words as short as those of scripts without spaces")
    inputs, cuts = map(np.concatenate, zip(*examples, strict=True))
    network = FeedForward.random([inputs.shape[1], UNITS, 1], random)
    mean, adam = inputs.mean(axis=0), Adam(network.layers, 0.02)
    for step in range(STEPS):
        batch = random.integers(len(inputs), size=BATCH)
        values = network.activations(inputs[batch] - mean)
        errors = (1 + np.tanh(values[-1] / 2)) / 2 - cuts[batch, None]
        adam.descend(network.gradients(values, errors / BATCH), RATE * (1 - step / STEPS))
    network.layers[0][-1] -= mean @ network.layers[0][:-1]
    return {PRIOR: Record("network", arrays=network.arrays())}


def without_spaces(text: LayeredText, closed: bool) -> tuple[LayeredText, Syllabifier | None]:
    """Its bare words, and how to group their letters: into syllables that may be closed, or not."""
    words = LayeredText.of(text.offsets, form=text.form)
    if is_unspaced(text):
        return words, None
    return words, partial(_invented_syllables, _SYLLABLE if closed else _OPEN_SYLLABLE)


def is_unspaced(text: LayeredText) -> bool:
    return bool(text.form.test(has_unspaced_script).mean() > 0.5)


def _variants(text: LayeredText) -> Iterator[tuple[Strings, int]]:
    for closed in False, True:
        strings = Runs.of(*without_spaces(text, closed)).strings
        if len(strings) and is_unspaced(text):
            yield strings, REAL_WEIGHT
        elif len(strings) and LONGEST_MEAN * (strings.known == CUT).mean() > 1:
            yield strings, 1


def _invented_syllables(pattern: "regex.Pattern[str]", word: str) -> tuple[Syllable, ...]:
    if not any(map(str.isalpha, word)):
        return ((len(word), MARK),)
    is_cased = word.upper() != word.lower()
    word = unicodedata.normalize("NFD", word.lower()) if is_cased else word
    return tuple((len(piece), f"{piece} ") for piece in pattern.findall(word))


def _examples(
    strings: Strings, weight: int, random: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    for size, count in SIZES.items():
        order = np.roll(np.arange(len(strings)), random.integers(len(strings)))
        some = strings.take(first_rows(order, strings.letters.lengths, size))
        if len(points := np.flatnonzero(some.given != OPEN)):
            points = random.choice(points, count * weight)
            inputs = NgramStatistics.of(some).inputs(some)[points]
            yield inputs, (some.given[points] == CUT).astype(np.float32)
