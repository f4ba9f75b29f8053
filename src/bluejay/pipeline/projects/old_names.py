"""Telling a person that a file brings back a name which they have renamed."""

from bluejay.data.layered_text import LayeredText
from bluejay.data.renaming.kinds import Renaming
from bluejay.data.renaming.words import RenamedWords
from bluejay.io.project.reading import ProjectReader
from bluejay.pipeline.projects.proposal import counted


def old_name_remarks(
    project: ProjectReader, after: LayeredText, before: LayeredText | None = None
) -> list[str]:
    """A merge keeps the renamed words. New ones come as their file has them."""

    def uses(text: LayeredText | None, renaming: Renaming) -> int:
        return 0 if text is None else int(RenamedWords.of(text, renaming).is_given.sum())

    return [
        f"It brings {counted(more, 'word')} as before {renaming.description}. "
        "Do that again in Morphemes, to change them too."
        for renaming in map(Renaming.from_json, dict.fromkeys(project.renamings()))
        if (more := uses(after, renaming) - uses(before, renaming)) > 0
    ]
