"""A change to a project that is worked out whole, and can be looked at before it is made."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from bluejay.data.disagreements import Disagreement
from bluejay.data.merging.result import Change, Merged
from bluejay.io.project.editing import Edit, ProjectEditor
from bluejay.io.project.reading import ProjectReader
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.projects.holdings import fingerprint

Kind: TypeAlias = Literal["addition", "update", "rereading", "draft", "project", "removal"]
_DESCRIPTIONS: dict[Kind, str] = {
    "addition": "adding {}",
    "update": "the update from {}",
    "rereading": "reading {} again",
    "draft": "taking in {}",
    "project": "taking in {}",
    "removal": "removing {}",
}


@dataclass(eq=False)
class Proposal:
    kind: Kind
    name: str
    """Of the file, or of the text that is to be removed."""
    basis: int
    """The project's `fingerprint` when it was worked out."""
    texts: list[str] = field(default_factory=list)
    """The names of those that it changes."""
    merged: Merged | None = None
    """None if it only adds texts. For a removal, its changes are the work that would go."""
    disagreements: list[Disagreement] = field(default_factory=list)
    """The new ones, in the merged text."""
    added: list[tuple[str, int]] = field(default_factory=list)
    """The new texts, each with its number of sentences."""
    word_tags: list[tuple[str, str, str]] = field(default_factory=list)
    """Each word whose tag changes everywhere, with that tag before and after."""
    description: str = ""
    """How the file was read."""
    remarks: list[str] = field(default_factory=list)
    steps: list[Callable[[Edit], object]] = field(default_factory=list, repr=False)

    @property
    def changes(self) -> list[Change]:
        return self.merged.changes if self.merged else []

    def is_stale(self, project: ProjectReader) -> bool:
        return fingerprint(project) != self.basis

    def apply(self, project: ProjectEditor) -> int:
        """Make it as one edit, and return its number. The first cannot be undone."""
        if self.is_stale(project):
            raise Refusal("The project has changed since this was worked out.")
        description = _DESCRIPTIONS[self.kind].format(self.name) if project.position else ""
        with project.edit(description) as edit:
            for step in self.steps:
                step(edit)
        return edit.number


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
