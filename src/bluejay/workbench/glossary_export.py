"""The project's first glossary. A process of its own makes it, so that no edit waits."""

from contextlib import closing
from pathlib import Path

from bluejay.io.glossary import glossary_bytes
from bluejay.io.project.reading import ProjectReader
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.morpheme_export import writing_systems
from bluejay.workbench.process import WorkerProcess


def exported_glossary(path: Path, ending: str) -> bytes:
    with closing(WorkerProcess(_Compiler, path)) as worker:
        try:
            return worker.call("glossary", ending)
        except Refusal as refusal:
            raise Refusal(f"There is no glossary: {refusal}.") from None


class _Compiler:
    def __init__(self, path: Path, tell: object) -> None:
        self._path = path

    def glossary(self, ending: str) -> bytes:
        # The server needs none of the annotator.
        from bluejay.components.glossing.meanings import likely_meanings
        from bluejay.pipeline.first_glossary import first_glossary

        with closing(ProjectReader(self._path)) as project:
            text, flex = project.corpus(project.sentence_versions()), writing_systems(project)
            keys = text.form.compact().map(project.given_lexicon().key)
        return glossary_bytes(first_glossary(text, keys, likely_meanings(text, keys), flex), ending)
