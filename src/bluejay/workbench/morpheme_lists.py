"""The lists of the Morphemes view, as the page shows them."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from bluejay.data.column import BLANK
from bluejay.data.morpheme_list import (
    MorphemeEntry,
    NameCount,
    folded,
    label_counts,
    labels_in,
    morpheme_entries,
    tag_counts,
)
from bluejay.data.morphemes import GUESSABLE
from bluejay.data.spelling import without_accents
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.pipeline.editing.labelling import typed
from bluejay.workbench.snapshot import Snapshot
from bluejay.workbench.workbench import Stale

Row = dict[str, Any]

_ORDERS: dict[str, Callable[[Row], Any]] = {
    "given": lambda row: (-row["given"], -row["guessed"]),
    "guessed": lambda row: -row["guessed"],
    "name": lambda row: _plain(row["name"]),
    "kind": lambda row: row.get("kind") or "~",
    "gloss": lambda row: [_plain(each.name) for each in row.get("gloss", ())] or ["\U0010ffff"],
    "tag": lambda row: [_plain(each.name) for each in row.get("tag", ())] or ["\U0010ffff"],
    "senses": lambda row: -sum(bool(each.given) for each in row.get("gloss", ())),
    "form": lambda row: -len(row.get("form", ())),
}


class MorphemeLists:
    def __init__(self, snapshot: Snapshot, tag_kinds: Mapping[str, str | None]) -> None:
        """`tag_kinds` has the UPOS of a person's names, where that is known."""
        self.snapshot, self.tag_kinds = snapshot, {as_xpos(n): k for n, k in tag_kinds.items()}
        self._rows: dict[str, list[tuple[Row, set[str]]]] = {}

    def entry(self, key: Iterable[str]) -> MorphemeEntry:
        if (entry := self._entries.get(tuple(key))) is None:
            raise Stale("That morpheme", "since this list was made")
        return entry

    def rows(self, which: str, text: str, order: str) -> list[Row]:
        """Those that hold the text, in any capitals and accents. Whole matches come first."""
        if which not in self._rows:
            make = {"morphemes": self._morphemes, "labels": self._labels, "tags": self._tags}[which]
            rows = sorted(make(), key=_ORDERS["given"])
            self._rows[which] = [(row, _names(row)) for row in rows]
        wanted, key = _plain(text.strip()), _ORDERS[order]
        found = [pair for pair in self._rows[which] if any(wanted in name for name in pair[1])]
        found.sort(key=lambda pair: (bool(wanted) and wanted not in pair[1], key(pair[0])))
        return [row for row, _ in found]

    def uses(self, which: str, name: str) -> int:
        """How many words a person gave this label or tag name."""
        name = as_xpos(typed(name)) if which == "tags" else typed(name)
        return sum(row["given"] for row in self.rows(which, name, "given") if row["name"] == name)

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], MorphemeEntry]:
        return {entry.key: entry for entry in morpheme_entries(self.snapshot.whole.text)}

    def _morphemes(self) -> list[Row]:
        return [
            {
                "key": entry.key,
                "name": entry.name,
                "homograph": "" if entry.homograph == BLANK else entry.homograph,
                "kind": entry.kind,
                "given": entry.given,
                "guessed": entry.uses.total() - entry.given,
                **{cell: entry.cells(cell) for cell in GUESSABLE},
            }
            for entry in self._entries.values()
        ]

    def _labels(self) -> list[Row]:
        counts = label_counts(self.snapshot.whole.text, self.snapshot.unaligned)
        return [each._asdict() for each in counts]

    def _tags(self) -> list[Row]:
        lexicon = self.snapshot.lexicon
        unused = {*map(as_xpos, (*lexicon.tags, *lexicon.tag_map))} - {*UPOS}
        counts = {name: NameCount(name, 0, 0) for name in sorted(unused)}
        used = tag_counts(self.snapshot.whole.text, self.snapshot.unaligned)
        counts |= {each.name: each for each in used}
        return [
            each._asdict() | {"kind": self.tag_kinds.get(n) or ""} for n, each in counts.items()
        ]


def _plain(name: str) -> str:
    return without_accents(folded(name)).strip("-=") or name


def _names(row: Row) -> set[str]:
    names = [row["name"], row.get("kind", ""), *(e.name for c in GUESSABLE for e in row.get(c, ()))]
    labels = (label for each in row.get("gloss", ()) for label in labels_in(each.name))
    return {*map(_plain, (*names, *labels))}
