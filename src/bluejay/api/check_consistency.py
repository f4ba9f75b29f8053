"""The part of `check` that finds inconsistent labels. It keeps only the sentences that it needs."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Ints, take_rows
from bluejay.data.labels import persons_labels
from bluejay.data.layered_text import ANALYSES, TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.io.project.reading import ProjectFile, ProjectReader
from bluejay.io.source import Source
from bluejay.pipeline.consistency.doubts import doubted
from bluejay.pipeline.consistency.inconsistency import Inconsistency, ranked
from bluejay.threads import serial_blas

MOST_JUDGED = 20_000
"""The model looks at so many words, so that `check` stays quick."""
MOST_PRINTED = 5
_TITLES = {
    "two labels": "one morpheme under two labels",
    "two analyses": "one word with two analyses",
    "doubted": f"by the model, in up to {MOST_JUDGED:,} words",
}

Placed = tuple[str, Inconsistency]
"""After the first sentence that has its rarer or doubted label."""


class LabelledSentences:
    def __init__(self) -> None:
        self._texts, self._places, self._words = list[LayeredText](), list[str](), list[Ints]()
        self._words_before = self._tagged = 0

    def add(self, chunk: LayeredText, name: str, sentences_before: int) -> None:
        kept = chunk.any_word(
            provenance.having(chunk, provenance.GIVEN, (*ANALYSES, "morpheme_glosses"))
        )
        if self._tagged < MOST_JUDGED:
            tagged = chunk.any_word(provenance.having(chunk, provenance.GIVEN, TAGS))
            kept, self._tagged = kept | tagged, self._tagged + int(chunk.by_word(tagged).sum())
        if len(rows := np.flatnonzero(kept)):
            self._texts.append(persons_labels(chunk.take(rows)).compact())
            self._words.append(self._words_before + take_rows(chunk.offsets, rows)[0])
            names = (chunk.headers[row].id or sentences_before + row + 1 for row in rows.tolist())
            self._places += (f"{name}, sentence {own}" for own in names)
        self._words_before += len(chunk.form)

    def inconsistencies(self, source: Source, lexicon: Lexicon) -> Iterator[Placed]:
        """Without those that were dismissed in a project."""
        if not self._texts:
            return
        # Text with no labels is checked without loading the model's code.
        from bluejay.pipeline.consistency.judging import doubts_in
        from bluejay.pipeline.consistency.survey import disagreeing_labels

        own, words = LayeredText.join(self._texts), np.concatenate(self._words)
        with serial_blas():
            doubts = ranked(doubted(own, doubts_in(own, lexicon, MOST_JUDGED)))
        dismissed = set(_dismissals(source))
        for one in *disagreeing_labels(own), *doubts:
            if one.key not in dismissed:
                first = one.variants[0 if one.is_doubt else 1].words[0]
                a, b = (replace(variant, words=words[variant.words]) for variant in one.variants)
                (row,), _ = own.places_of([first])
                yield self._places[row], replace(one, variants=(a, b))


def inconsistency_lines(found: Sequence[Placed]) -> Iterator[str]:
    """The likeliest few of each kind."""
    for name, title in _TITLES.items():
        own = [pair for pair in found if name == _heading(pair[1])]
        if own:
            likely = sum(one.is_likely for _, one in own)
            yield f"{name:<16}{title}: {len(own):,}, of which {likely:,} may well be slips"
        for place, one in own[:MOST_PRINTED]:
            yield f"  {one}{'' if one.is_likely else '; perhaps intended'}  [{place}]"
        if own[MOST_PRINTED:]:
            yield "  … `bluejay annotate` lists them all, under Consistency"


def _heading(one: Inconsistency) -> str:
    return "doubted" if one.is_doubt else f"two {one.kind}"


def _dismissals(source: Source) -> Iterator[str]:
    for entry in source.files:
        if isinstance(entry, ProjectFile):
            with closing(ProjectReader(entry.file.path)) as project:
                yield from project.dismissals()
