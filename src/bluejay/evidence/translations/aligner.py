"""The links between a text and its translations, from the words alone."""

from typing import NamedTuple

from bluejay.data.arrays import Floats, Ints
from bluejay.data.text import Text
from bluejay.engine.keys import keys
from bluejay.evidence.translations.links import Pairs
from bluejay.evidence.translations.words import Translations, plain

VIEWS = slice(None), slice(5), slice(4), slice(-4, None)
"""The letters of a word that each view reads."""


class Links(NamedTuple):
    """In the order of the text's words."""

    word: Ints
    translated: Ints
    """A token of the text, and one of the translations."""
    posterior: Floats


def align(text: Text, translations: Translations) -> Links:
    own, small = [plain(word) for word in text.vocabulary], translations.small
    theirs = keys(word[:5] for word in translations.plains)[small.words]
    views = [(keys(word[letters] for word in own)[text.words], theirs) for letters in VIEWS]
    pairs = Pairs(text.offsets, small.offsets, views)
    return Links(pairs.word, pairs.translated, pairs.posteriors(pairs.learn()))
