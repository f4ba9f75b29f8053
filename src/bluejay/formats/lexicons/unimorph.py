"""UniMorph: rows of a lemma, one of its forms and a bundle of features."""

import re
from functools import lru_cache

from bluejay.formats.decoding import TextFile
from bluejay.formats.lexicons.collector import Collector
from bluejay.options import LexiconOptions

_PARTS_OF_SPEECH = frozenset(
    ["N", "PROPN", "ADJ", "PRO", "PRON", "CLF", "ART", "DET", "V", "ADV", "AUX", "ADP", "COMP",
     "CONJ", "NUM", "PART", "INTJ"]
)  # fmt: skip


def read_unimorph(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    """The forms are words. Lemmas are stems, since a lemma need not be a word by itself."""
    last = None
    for line, text in file.lines():
        if not text.strip():
            continue
        lemma, form, features, *_ = *text.split("\t"), "", ""
        if not features.strip():
            found.skip("without the three columns lemma, form and features", text.strip(), line)
            continue
        tags = _part_of_speech(features)
        found.add(form, tags, line)
        if tags and len(lemma.split()) == 1 and last != (lemma, tags):
            found.add(lemma, tags, line, "stem")
            last = lemma, tags


def is_unimorph(head: str) -> bool:
    rows = [line.split("\t") for line in head.split("\n") if line.strip()]
    bundles = [row[2] for row in rows if len(row) > 2 and _part_of_speech(row[2])]
    inflected = [b for b in bundles if not set(b.replace(" ", "").split(";")) <= _PARTS_OF_SPEECH]
    return 2 * len(bundles) > len(rows) and 2 * sum(";" in b for b in inflected) > len(bundles)


@lru_cache(maxsize=1 << 14)
def _part_of_speech(features: str) -> tuple[str, ...]:
    """The first part of speech in the bundle, where V.PTCP counts as V."""
    heads = (feature.strip().partition(".")[0] for feature in re.split(r"[;|]", features))
    return next(((head,) for head in heads if head in _PARTS_OF_SPEECH), ())
