"""The notes on a sentence that bluejay reads, besides carrying them along."""

from collections.abc import Mapping, Sequence

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import Column
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText

JUDGEMENT = "judgement"
"""The key of a speaker's verdict, such as `*`."""
TITLE = "newdoc id"
"""The key of a text's title, which its first sentence has."""
UNPLACED = "unplaced_"
"""How the keys start of the cells that line up with no word, as in `unplaced_gloss`."""
GUID, REF, ANNOTATION_ID = STABLE_IDS = ("guid", "ref", "annotation_id")
"""What its own file calls a sentence: FLEx's guid, a reference, and ELAN's id of its utterance."""
AS_READ = "as_read"
"""Checksums of the labels that it had in its own file, which show who has changed one since."""
_ACCEPTED = ("", "ok", "okay", "✓", "✔", "√", "good", "grammatical", "acceptable", "yes", "_")


def unacceptable(text: LayeredText) -> Bools:
    """By sentence: whether it shows what the language does not do."""
    found = [
        any(note.key == JUDGEMENT and note.value.lower() not in _ACCEPTED for note in header.notes)
        for header in text.headers
    ]
    return np.array(found, bool)


def acceptable(text: LayeredText) -> LayeredText:
    """The sentences that may be learned from."""
    starred = unacceptable(text)
    return text.take(np.flatnonzero(~starred)).compact() if starred.any() else text


def documents(text: LayeredText, starts: Ints | Sequence[int] = ()) -> Ints:
    """The number of each sentence's document. One also begins at each of the starts."""
    begins = np.array([title_in(header) is not None for header in text.headers], int)
    begins[[at for at in starts if at < len(text)]] = 1
    return np.cumsum(begins)


def title_in(header: Header) -> str | None:
    """That of the text which begins with this sentence, or None. Empty if the text has none."""
    if not any(note.key.startswith("newdoc") for note in header.notes):
        return None
    return header.note(TITLE) or header.note("newdoc")


def text_names(titles: Mapping[int, str | None], files: Mapping[int, str]) -> dict[int, str]:
    """What each text is called: its title, or else the name of its file.

    All three go by the position of a first sentence. `titles` has what `title_in` gives.
    """
    names, file = {}, ""
    for at in sorted({0, *files, *(at for at, title in titles.items() if title is not None)}):
        file = files.get(at, file)
        names[at] = titles.get(at) or file
    return names


def text_name_of_each(text: LayeredText, files: Mapping[int, str]) -> Column:
    """By sentence."""
    names = text_names(dict(enumerate(map(title_in, text.headers))), files)
    texts = np.searchsorted([*names], np.arange(len(text)), side="right") - 1
    return Column.coded(texts, [*names.values()])


def unplaced_in(header: Header) -> list[tuple[str, str]]:
    """Each run of such cells, after the name of its tier."""
    own = (note for note in header.notes if note.key.startswith(UNPLACED))
    return [(note.key.removeprefix(UNPLACED), note.value) for note in own]
