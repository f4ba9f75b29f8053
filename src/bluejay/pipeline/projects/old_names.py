"""Telling a person that a file brings back a name which they have renamed."""

from collections.abc import Sequence

from bluejay.data.layered_text import LayeredText
from bluejay.data.renaming.kinds import MorphemeRenaming, Renaming
from bluejay.data.renaming.words import RenamedWords
from bluejay.data.universal_tags import as_xpos
from bluejay.io.misc import unaligned_lines
from bluejay.io.project.reading import ProjectReader
from bluejay.pipeline.projects.proposal import counted


def old_name_remarks(
    project: ProjectReader, after: LayeredText, before: LayeredText | None = None
) -> list[str]:
    """A merge keeps the renamed words. New ones come as their file has them."""

    def uses(text: LayeredText | None, renaming: Renaming) -> int:
        if text is None:
            return 0
        return int(RenamedWords.of(text, unaligned_lines(text), renaming).is_given.sum())

    return [
        f"It brings {counted(more, 'word')} as before {renaming.description}. "
        "Do that again in Morphemes, to change them too."
        for renaming in _in_force(project.renamings())
        if (more := uses(after, renaming) - uses(before, renaming)) > 0
    ]


def _in_force(steps: Sequence[str]) -> list[Renaming]:
    """Without those whose old name a later one has brought back into use."""
    found = list[Renaming]()
    for later in map(Renaming.from_json, steps):
        found = [own for own in found if own != later and not _restores(later, own)] + [later]
    return found


def _restores(later: Renaming, earlier: Renaming) -> bool:
    if isinstance(later, MorphemeRenaming) and isinstance(earlier, MorphemeRenaming):
        return not {new for _, new in later.changes}.isdisjoint(old for old, _ in earlier.changes)
    return type(later) is type(earlier) and as_xpos(later.new) == as_xpos(earlier.old)
