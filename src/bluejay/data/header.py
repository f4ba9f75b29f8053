"""What is known of a sentence as a whole."""

from typing import NamedTuple


class Note(NamedTuple):
    """A remark on a sentence, such as its reference in a notebook. It is carried along."""

    key: str
    value: str
    line: str = ""
    """As its file had it, if it came from one."""
    place: int = 0
    """After how many words it stood there."""


class MultiwordToken(NamedTuple):
    """One written token that stands for several words, as French `du` does."""

    start: int
    end: int
    """It has the words ``[start:end]`` of its sentence."""
    form: str
    spacing: str = " "
    notes: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    """The rest of its row, which is carried along."""


class EmptyNode(NamedTuple):
    """A word that enhanced dependencies supply, such as an elided verb."""

    id: str
    """`6.1` is the first one after word 6."""
    deps: str
    cells: tuple[str, ...]
    """The rest of its row, which is carried along."""

    @property
    def place(self) -> int:
        return int(self.id.partition(".")[0])


class Header(NamedTuple):
    """An unknown string is empty."""

    id: str = ""
    text: str = ""
    """As it was written."""
    speaker: str = ""
    translations: tuple[tuple[str, str], ...] = ()
    """Each after its language's code, or where that is unknown a name such as `translation`."""
    checked: bool = False
    """Whether a person has accepted its lemmas, tags, features and tree, blank cells too."""
    tokens: tuple[MultiwordToken, ...] = ()
    empty_nodes: tuple[EmptyNode, ...] = ()
    notes: tuple[Note, ...] = ()
