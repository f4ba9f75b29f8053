"""Whole projects, for `bluejay merge`. No project that exists is changed."""

import hashlib
import os
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bluejay.data.layered_text import LayeredText
from bluejay.data.word_tags import with_word_tags
from bluejay.errors import UsageError
from bluejay.io.project import copies, database
from bluejay.io.project.editing import ProjectEditor
from bluejay.io.project.readings import Reading
from bluejay.io.project.upgrading import in_memory
from bluejay.io.source import Source
from bluejay.pipeline.projects import colleagues
from bluejay.pipeline.projects.adding import addition
from bluejay.pipeline.projects.holdings import Holdings
from bluejay.pipeline.projects.offers import Arrival, Offer
from bluejay.pipeline.projects.proposal import Proposal
from bluejay.pipeline.projects.updating import INTERLINEAR, propose


class MergedProject(NamedTuple):
    proposal: Proposal
    corpus: LayeredText
    data: bytes
    """Our project with its history, and one more edit that takes in theirs."""


def merged_project(ours: Path, theirs: Source, base: LayeredText | None) -> MergedProject:
    with closing(ProjectEditor(ours, in_memory(ours))) as project:
        (proposal := _taking_in(Holdings(project), theirs, base)).apply(project)
        held = Holdings(project)
        return MergedProject(
            proposal, with_word_tags(held.corpus, held.lexicon), project.serialized()
        )


def new_project(text: LayeredText, name: str) -> bytes:
    """With one text of this name."""
    text = Source.of(text).with_comments().load()
    with closing(ProjectEditor(Path(name), database.empty())) as project:
        arrival = Arrival(Reading(name, "", "conllu"), text)
        addition(Holdings(project), [(arrival, None)]).apply(project)
        return project.serialized()


def write_project(data: bytes, output: Path) -> None:
    if os.path.lexists(output):
        raise UsageError(f"{output} exists, and a project replaces no file; choose a new name")
    copies.create(output, data)


def _taking_in(held: Holdings, theirs: Source, base: LayeredText | None) -> Proposal:
    name, digest = Path(theirs.name).name, ""
    if len(theirs.files) == 1:
        (entry,) = theirs.files
        if entry.format in INTERLINEAR and base is None:
            return propose(held, Offer.of(entry.file, name, theirs.options))
        digest = hashlib.sha256(entry.file.path.read_bytes()).hexdigest()
        if entry.format == "project":
            with colleagues.foreign_project(entry.file.path, name) as project:
                return colleagues.from_project(held, project, digest, base)
    arrival = Arrival(Reading(name, digest, "conllu"), theirs.with_comments().load())
    if related := held.shelf.related(arrival.text, held.named(name)):
        return colleagues.from_draft(held, arrival, related, base)
    return addition(held, [(arrival, None)])
