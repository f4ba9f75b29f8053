"""The project's current sentences in their order, kept in memory to find one's way quickly."""

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.io.project.reading import ProjectReader

_COLUMNS = np.dtype(
    [("id", int), ("place", float), ("text", int), ("words", int), ("checked", "?")]
)
_SELECT = f"SELECT {', '.join(_COLUMNS.names or ())} FROM"


class Outline:
    """It never changes, so a search can go on while an edit makes the next one."""

    def __init__(self, rows: "np.ndarray[tuple[int, ...], np.dtype[np.void]]") -> None:
        self._rows = rows[np.lexsort((rows["place"], rows["text"]))]
        self.ids: Ints = self._rows["id"]
        self.places = self._rows["place"]
        self.texts: Ints = self._rows["text"]
        self.words: Ints = self._rows["words"]
        self.checked: Bools = self._rows["checked"]
        self._positions = np.full(self.ids.max(initial=0) + 2, -1)
        self._positions[self.ids] = np.arange(len(rows))

    @classmethod
    def of(cls, project: ProjectReader) -> "Outline":
        return cls(np.array(project.rows(f"{_SELECT} current_sentences"), _COLUMNS))

    def __len__(self) -> int:
        return len(self.ids)

    def positions(self, ids: Ints | int) -> Ints:
        """Where each version stands, or -1 if it is not a current one."""
        return self._positions[np.clip(ids, -1, len(self._positions) - 1)]

    def nearest(self, text: int, place: float) -> int:
        """The position of the sentence that now covers a place in a text."""
        start, end = np.searchsorted(self.texts, [text, text + 1]).tolist()
        within = int(np.searchsorted(self.places[start:end], place, side="right"))
        return min(start + max(within - 1, 0), len(self) - 1)

    def after(self, project: ProjectReader, edit: int, undone: bool = False) -> "Outline":
        added, removed = (
            np.array(project.rows(f"{_SELECT} sentences WHERE {column} = ?", edit), _COLUMNS)
            for column in ("added_by", "removed_by")
        )
        if undone:
            added, removed = removed, added
        if not len(added) and not len(removed):
            return self
        return Outline(np.concatenate([self._rows[~np.isin(self.ids, removed["id"])], added]))
