"""Small interlinear texts, with guesses in them."""

from dataclasses import replace

import numpy as np

from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.morphemes import SURE_OF
from tests.language import with_misc


def glossed(*sentences, translation=""):
    """Each word is `form morphemes glosses confidence`, and may stop after any of them.

    Commas part the words. An analysis with a confidence is a guess.
    """
    rows = [[word.split() for word in sentence.split(", ")] for sentence in sentences]
    words = [[*word, "_", "_", "nan"][:3] + (word[3:] or ["nan"]) for row in rows for word in row]
    text = Corpus.from_sentences([[word[0] for word in row] for row in rows])
    text = with_misc(text, [f"MSeg={forms}|MGloss={glosses}" for _, forms, glosses, _ in words])
    if translation:
        headers = [h._replace(translations=(("en", translation),)) for h in text.headers]
        text = replace(text, headers=headers)
    sure = np.array([float(word[3]) for word in words])
    given = replace(text, morphemes=text.morphemes.only(np.isnan(sure), ()))
    guesses, blank = text.morphemes.only(~np.isnan(sure), ()), Column.filled(len(sure))
    return provenance.with_guessed_analyses(given, guesses, blank, dict.fromkeys(SURE_OF, sure))
