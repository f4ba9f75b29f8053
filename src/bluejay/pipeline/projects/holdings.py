"""All that a project holds at one moment, read once for a proposal."""

from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import PurePosixPath

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.header import FreeIds
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.io.project.database import VERSIONED_TABLES
from bluejay.io.project.reading import ProjectReader, Version
from bluejay.io.project.readings import readings
from bluejay.pipeline.projects.recognising import Shelf


def fingerprint(project: ProjectReader) -> int:
    """It changes with any edit or undo. The position does not, if an edit follows an undo."""
    query = "SELECT group_concat(id) FROM current_{}"
    return hash(tuple(project.rows(query.format(table))[0] for table in VERSIONED_TABLES))


class Holdings:
    """A row is a sentence's position in the whole project."""

    def __init__(self, project: ProjectReader) -> None:
        self.project, self.basis = project, fingerprint(project)
        self.names, self.readings = project.texts(), readings(project)
        self.ids = project.sentence_versions()

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.project.lexicon(self.project.given_lexicon())

    @cached_property
    def versions(self) -> list[Version]:
        return list(self.project.versions(self.ids))

    @cached_property
    def corpus(self) -> LayeredText:
        return self.project.corpus_of(self.versions)

    @cached_property
    def _owners(self) -> Ints:
        return np.array([version.text for version in self.versions], int)

    def rows_of(self, text: int) -> Ints:
        return np.arange(*np.searchsorted(self._owners, [text, text + 1]))

    def text(self, number: int) -> LayeredText:
        return self.take(self.rows_of(number))

    def take(self, rows: Ints) -> LayeredText:
        """The rows are in their order."""
        return self.corpus if len(rows) == len(self.ids) else self.corpus.take(rows).compact()

    @cached_property
    def shelf(self) -> Shelf:
        shelf = Shelf()
        for number in self.names:
            shelf.add(number, self.text(number))
        return shelf

    def named(self, name: str) -> set[int]:
        """The texts that were read from a file of this name, in whatever folder."""
        pairs = chain(self.names.items(), ((n, r.name) for r in self.readings for n in r.texts))
        return {n for n, own in pairs if n in self.names and file_name(own) == file_name(name)}


def file_name(name: str) -> str:
    return PurePosixPath(name).name


def with_free_ids(text: LayeredText, taken: set[str]) -> LayeredText:
    """A taken id gets a number. The set gains the text's ids."""
    return replace(text, headers=list(map(FreeIds(taken), text.headers)))
