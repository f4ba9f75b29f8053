"""The notes on a sentence that bluejay reads, besides carrying them along."""

import numpy as np

from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText

JUDGEMENT = "judgement"
"""The key of a speaker's verdict, such as `*`."""
UNPLACED = "unplaced_"
"""How the keys start of the cells that line up with no word, as in `unplaced_gloss`."""
_ACCEPTED = ("", "ok", "okay", "✓", "✔", "√", "good", "grammatical", "acceptable", "yes", "_")


def is_unacceptable(header: Header) -> bool:
    return any(n.key == JUDGEMENT and n.value.lower() not in _ACCEPTED for n in header.notes)


def acceptable(text: LayeredText) -> LayeredText:
    """The sentences that may be learned from. The others show what the language does not do."""
    kept = np.flatnonzero([not is_unacceptable(header) for header in text.headers])
    return text if len(kept) == len(text) else text.take(kept).compact()


def unplaced_in(header: Header) -> list[tuple[str, str]]:
    """Each run of such cells, after the name of its tier."""
    own = (note for note in header.notes if note.key.startswith(UNPLACED))
    return [(note.key.removeprefix(UNPLACED), note.value) for note in own]
