"""UniMorph: rows of a lemma, one of its forms and a bundle of features."""

import csv
import re
from contextlib import suppress
from functools import lru_cache

from bluejay.io.lexicons.collector import Collector
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import TextFile

_PARTS_OF_SPEECH = frozenset(
    ["N", "PROPN", "ADJ", "PRO", "PRON", "CLF", "ART", "DET", "V", "ADV", "AUX", "ADP", "COMP",
     "CONJ", "NUM", "PART", "INTJ"]
)  # fmt: skip


def read_unimorph(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    """The forms are words. Lemmas are stems, since a lemma need not be a word by itself."""
    last, delimiter = None, _delimiter(file.head()) or "\t"
    for line, text in file.lines():
        if not text.strip():
            continue
        lemma, form, features, *_ = *_cells(text, delimiter), "", ""
        if not features.strip():
            found.skip("without the three columns lemma, form and features", text.strip(), line)
            continue
        tags = _part_of_speech(features)
        found.add(form, tags, line)
        if tags and len(lemma.split()) == 1 and last != (lemma, tags):
            found.add(lemma, tags, line, "stem")
            last = lemma, tags


def is_unimorph(head: str) -> bool:
    return _delimiter(head) is not None


def _delimiter(head: str) -> str | None:
    """A tab, unless the file has been through a spreadsheet."""
    lines = [line for line in head.split("\n") if line.strip()]
    return next((d for d in "\t,;" if _has_bundles([_cells(line, d) for line in lines])), None)


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter, strict=True))
    return line.split(delimiter)


def _has_bundles(rows: list[list[str]]) -> bool:
    bundles = [row[2] for row in rows if len(row) > 2 and _part_of_speech(row[2])]
    inflected = [b for b in bundles if not set(b.replace(" ", "").split(";")) <= _PARTS_OF_SPEECH]
    return 2 * len(bundles) > len(rows) and 2 * sum(";" in b for b in inflected) > len(bundles)


@lru_cache(maxsize=1 << 14)
def _part_of_speech(features: str) -> tuple[str, ...]:
    """The first part of speech in the bundle, where V.PTCP counts as V."""
    heads = (feature.strip().partition(".")[0] for feature in re.split(r"[;|]", features))
    return next(((head,) for head in heads if head in _PARTS_OF_SPEECH), ())
