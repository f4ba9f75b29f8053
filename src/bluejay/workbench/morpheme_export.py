"""A person's morphemes as a lexicon for other programs. No guess is among them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bluejay.data.column import BLANK
from bluejay.data.labels import persons_labels
from bluejay.data.lexeme import Allomorph
from bluejay.data.morpheme_list import MorphemeEntry, folded, morpheme_entries
from bluejay.io.glossary import flex_writing_systems
from bluejay.io.interlinear.new_files import VERNACULAR
from bluejay.io.lexicons.lift_writing import lift_of
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import readings, stored_file
from bluejay.io.sheet import Cells, table_bytes
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.projects.offers import Offer

_HEADER = ("form", "gloss", "tag", "kind", "headword", "homograph", "uses")


def exported_morphemes(path: Path, ending: str) -> bytes:
    with closing(ProjectReader(path)) as project:
        entries = morpheme_entries(persons_labels(project.corpus(project.sentence_versions())))
        if not entries:
            raise Refusal("No morpheme is yours yet. Accept or type some in Gloss first.")
        entries.sort(key=lambda entry: entry.key)
        if ending == ".lift":
            languages = writing_systems(project) or (VERNACULAR, "en")
            return lift_of([entry.lexeme() for entry in entries], *languages)
    return table_bytes([_HEADER, *_rows(entries)], ending, (20, 28, 14, 12, 20, 12))


def _rows(entries: Sequence[MorphemeEntry]) -> list[Cells]:
    """One for each form in each sense, which is how `--lexicon` reads a table."""
    rows: list[Cells] = []
    for entry in entries:
        forms = {folded(each.name): each.name for each in entry.cells("form")}
        counts = Counter[tuple[str, ...]]()
        for (morph, _), count in entry.uses.items():
            form = Allomorph(forms[folded(morph.form)], entry.kind).marked
            counts[form, morph.gloss, morph.tag, entry.kind, entry.headword, entry.homograph] += (
                count
            )
        rows += ((*(c * (c != BLANK) for c in cells), n) for cells, n in counts.most_common())
    return rows


def writing_systems(project: ProjectReader) -> tuple[str, str] | None:
    """Those of the forms and the glosses, which only FLEx's files name."""
    for reading in readings(project):
        if reading.format == "flex" and (data := stored_file(project, reading.digest)):
            with Offer(reading.name, data).opened(reading.options) as source:
                return flex_writing_systems(source)
    return None
