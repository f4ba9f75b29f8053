"""UniMorph: rows of a lemma, one of its forms and a bundle of features."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from bluejay.errors import InputError
from bluejay.io.lexicons.collector import Collector
from bluejay.io.options import LexiconOptions
from bluejay.io.tables import Row, delimited_rows
from bluejay.io.text_file import TextFile

_SAMPLE_ROWS = 2000
_PARTS_OF_SPEECH = frozenset(
    ["N", "PROPN", "ADJ", "PRO", "PRON", "CLF", "ART", "DET", "V", "ADV", "AUX", "ADP", "COMP",
     "CONJ", "NUM", "PART", "INTJ"]
)  # fmt: skip


def read_unimorph(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    """The forms are words. Lemmas are stems, since a lemma need not be a word by itself."""
    last = None
    for row in delimited_rows(file, unimorph_delimiter(file) or "\t"):
        lemma, form, features, *_ = *row.cells, "", ""
        if not features:
            reason = "without the three columns lemma, form and features"
            found.skip(reason, " ".join(row.cells), row.line)
            continue
        tags = _part_of_speech(features)
        found.add(form, tags, row.line)
        if tags and len(lemma.split()) == 1 and last != (lemma, tags):
            found.add(lemma, tags, row.line, "stem")
            last = lemma, tags


def unimorph_delimiter(file: TextFile) -> str | None:
    """A tab, unless the file has been through a spreadsheet. Bundles would mislead a guess.

    None if the file is not UniMorph.
    """
    for delimiter in "\t,;":
        with suppress(InputError):
            if _has_bundles(list(islice(delimited_rows(file, delimiter), _SAMPLE_ROWS))):
                return delimiter
    return None


def _has_bundles(rows: list[Row]) -> bool:
    bundles = [row.cell(2) for row in rows if _part_of_speech(row.cell(2))]
    inflected = [b for b in bundles if not set(b.replace(" ", "").split(";")) <= _PARTS_OF_SPEECH]
    return 2 * len(bundles) > len(rows) and 2 * sum(";" in b for b in inflected) > len(bundles)


@lru_cache(maxsize=1 << 14)
def _part_of_speech(features: str) -> tuple[str, ...]:
    """The first part of speech in the bundle, where V.PTCP counts as V."""
    heads = (feature.strip().partition(".")[0] for feature in re.split(r"[;|]", features))
    return next(((head,) for head in heads if head in _PARTS_OF_SPEECH), ())
