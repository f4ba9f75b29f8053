"""What is known of a sentence as a whole."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

DISAGREEMENT = "disagreement"
"""The key of a note that keeps the values of two people who differ."""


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
    before: str = ""
    after: str = ""
    """Lines of its file that belong to no sentence and say nothing of this one. They are carried
    along: those since the sentence before, and those after the file's last.
    """

    @property
    def first_translation(self) -> str:
        return self.translations[0][1] if self.translations else ""

    def note(self, key: str) -> str:
        """The value of the first note with this key."""
        return next((note.value for note in self.notes if note.key == key), "")

    def with_notes_first(self) -> "Header":
        """For other words than it had: a note that stood between two would land inside one."""
        return self._replace(notes=tuple(note._replace(place=0) for note in self.notes))


class FreeIds:
    """Hands out sentence ids. One that is taken gets a number, as in `s1.2`."""

    def __init__(self, taken: set[str]) -> None:
        """The set gains each id that is handed out."""
        self._taken, self._numbers = taken, defaultdict[str, Iterator[int]](lambda: count(2))

    def __call__(self, header: Header) -> Header:
        id = header.id
        while id in self._taken:
            id = f"{header.id}.{next(self._numbers[header.id])}"
        self._taken.add(id)
        return header._replace(id=id)


def set_off(lines: str) -> str:
    """Lines that belong to no sentence, ending in the blank one that keeps them from the next."""
    return lines and lines.rstrip("\n") + "\n\n"


def joined(own: Header, other: Header) -> Header:
    """Of two sentences in a row, apart from what counts their words. Notes of a kind join."""
    notes = list(map(as_part, own.notes))
    for note in map(as_part, other.notes):
        same = next((at for at, old in enumerate(notes) if old.key == note.key and old.value), None)
        if same is None or note.key == DISAGREEMENT:
            notes += [note] * (note not in notes and not note.key.startswith(("newdoc", "newpar")))
        elif notes[same].value != note.value:
            notes[same] = notes[same]._replace(value=_both(notes[same].value, note.value), line="")
    translations = dict(own.translations)
    for language, text in other.translations:
        translations[language] = _both(translations.get(language, ""), text)
    return own._replace(
        notes=(*notes,),
        translations=(*translations.items(),),
        speaker=_both(own.speaker, other.speaker),
        before=own.before + set_off(own.after) + other.before,
        after=other.after,
    )


def as_part(note: Note) -> Note:
    """Whether to delete a sentence is no longer a question about the whole of a joined one."""
    if note.key != DISAGREEMENT or not note.value.startswith("sentence:"):
        return note
    return Note(note.key, note.value.replace("sentence", "part", 1))


def _both(first: str, second: str) -> str:
    return " ".join(dict.fromkeys(filter(None, (first, second))))
