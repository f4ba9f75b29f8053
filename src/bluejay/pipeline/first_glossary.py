"""From a text and its words' likely meanings to a first glossary."""

import re
from collections import Counter

import numpy as np

from bluejay.data.arrays import offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.likely_meanings import LikelyMeanings
from bluejay.data.notes import unacceptable
from bluejay.data.spelling import fold_case
from bluejay.errors import InputError
from bluejay.evidence.translations.reader import FOR_MEANINGS, Reader
from bluejay.io.glossary import FirstGlossary, GlossaryEntry
from bluejay.io.interlinear.new_files import VERNACULAR

EXAMPLE_WORDS = 6
"""The best length for an example."""
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-\w+)*")


def first_glossary(
    text: LayeredText, keys: Column, meanings: LikelyMeanings, flex: tuple[str, str] | None = None
) -> FirstGlossary:
    """`keys` are the words' `Lexicon.key`, and `flex` has a FLEx project's writing systems."""
    if (reader := Reader.of(text, None, FOR_MEANINGS)) is None:
        raise InputError("no sentence has a translation, and a glossary is made from those")
    lines = reader.lines(text)
    sentence, small = row_of_each(text.offsets), [*map(fold_case, lines)]
    awkward = abs(np.diff(text.offsets) - EXAMPLE_WORDS) + 1e6 * ~np.array([*map(bool, lines)])
    is_word = keys.test(lambda key: key in meanings or any(map(str.isalpha, key)))
    tokens = np.flatnonzero(is_word & ~unacceptable(text)[sentence])
    tokens = tokens[np.lexsort((awkward[sentence[tokens]], keys.codes[tokens]))]
    counts = np.bincount(keys.codes[tokens], minlength=len(keys.values))
    starts, is_inner = offsets_of(counts), text.positions > 1

    def entry(code: int) -> GlossaryEntry:
        uses, own = tokens[starts[code] : starts[code + 1]], meanings.get(keys.values[code], ())
        # A capital at the start of a sentence says little.
        spelled = Counter(text.form.take(uses[is_inner[uses]] if is_inner[uses].any() else uses))
        rows, meant = sentence[uses].tolist(), fold_case(own[0].text) if own else ""
        row = next((row for row in rows if meant in small[row]), rows[0])
        header = text.headers[row]
        example = header.text or " ".join(text.form[text.offsets[row] : text.offsets[row + 1]])
        word = spelled.most_common(1)[0][0]
        return GlossaryEntry(word, len(uses), own, header.id or str(row + 1), example, lines[row])

    entries = [*map(entry, np.flatnonzero(counts).tolist())]
    entries.sort(key=lambda entry: (-entry.occurrences, fold_case(entry.word)))
    vernacular, glossed_in = flex or (VERNACULAR, reader.language)
    is_named = _LANGUAGE_CODE.fullmatch(name := reader.names[0])
    return FirstGlossary(entries, vernacular, name if is_named else glossed_in)
