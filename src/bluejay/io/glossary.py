"""A first glossary, as a table or as LIFT. Neither reads back as a person's glosses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bluejay.data.likely_meanings import MOST_MEANINGS, LikelyMeaning
from bluejay.io.files import PathLike, output_stream, suffix_of
from bluejay.io.interlinear.flex_export import Export
from bluejay.io.interlinear.new_files import VERNACULAR
from bluejay.io.interlinear.original import Original
from bluejay.io.lexicons.lift_writing import guessed_entry, lift_of_guesses
from bluejay.io.options import tiers_by_role
from bluejay.io.sheet import LIKELY, NOT_IN_XML, Cells, same_office_file, table_bytes
from bluejay.io.source import Source

_WIDTHS = (24, 18, 10, 12, *(18, 10) * MOST_MEANINGS, 16, 60)


class GlossaryEntry(NamedTuple):
    word: str
    occurrences: int
    meanings: tuple[LikelyMeaning, ...]
    sentence: str
    """The example's id, or else its number."""
    example: str
    translation: str


@dataclass(frozen=True, repr=False)
class FirstGlossary:
    """The words of a text with their likely meanings, the commonest first."""

    rows: Sequence[GlossaryEntry]
    language: str = VERNACULAR
    translated_into: str = "en"
    """These two are the writing systems of its LIFT."""

    def __iter__(self) -> Iterator[GlossaryEntry]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        meant = sum(bool(row.meanings) for row in self.rows)
        return f"<FirstGlossary of {len(self):,} words, {meant:,} with a likely meaning>"

    def write(self, path: PathLike | None = None) -> None:
        """Write TSV, or CSV, xlsx or LIFT if the name ends so."""
        data = glossary_bytes(self, suffix := suffix_of(path or ""))
        with output_stream(path, same_office_file if suffix == ".xlsx" else None) as stream:
            stream.write(data)


def glossary_bytes(glossary: FirstGlossary, suffix: str) -> bytes:
    if suffix == ".lift":
        languages = glossary.language, glossary.translated_into
        entries = (
            guessed_entry(row.word, row.meanings, (row.example, row.translation), *languages)
            for row in glossary
            if row.meanings
        )
        return lift_of_guesses(NOT_IN_XML.sub(" ", entry) for entry in entries)
    ranks = range(1, MOST_MEANINGS + 1)
    meanings = [f"{name} {rank}" for rank in ranks for name in (LIKELY, "strength")]
    header = ("word", "gloss", "tag", "occurrences", *meanings, "sentence", "example", "translated")
    return table_bytes([header, *map(_cells, glossary)], suffix, _WIDTHS)


def _cells(row: GlossaryEntry) -> Cells:
    meanings = [cell for meaning in row.meanings for cell in meaning]
    gaps = [""] * (2 * MOST_MEANINGS - len(meanings))
    return row.word, "", "", row.occurrences, *meanings, *gaps, *row[-3:]


def flex_writing_systems(source: Source) -> tuple[str, str] | None:
    """Those of the words and the glosses, in its first file from FLEx. No other names them."""
    for entry in (source.origin or source).files:
        if entry.format == "flex":
            original = Original.of(entry.file.as_xml())
            written = Export(original, tiers_by_role(source.options.tiers)).written
            return written["txt"], written["gls"]
    return None
