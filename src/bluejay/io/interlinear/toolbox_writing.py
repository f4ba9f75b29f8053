"""Adding labels to a Toolbox file: on its own lines where that is safe, and otherwise on ours."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import accumulate, groupby, zip_longest
from typing import NamedTuple

from bluejay.data import leipzig
from bluejay.data.matching import letters
from bluejay.data.morphemes import Field
from bluejay.io.interlinear.columns import (
    WIDTHS,
    Layout,
    Line,
    Width,
    by_columns,
    by_hyphens,
    columns_of,
    pieces_of,
)
from bluejay.io.interlinear.fitting import (
    FIELD_OF,
    Cells,
    as_one_cell,
    corrected,
    fitted,
    with_marks,
)
from bluejay.io.interlinear.labels import Change, Labels
from bluejay.io.interlinear.lines import Lines
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_cells import own_cells, record_of
from bluejay.io.interlinear.own_lines import own_rows, with_old_checks
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, is_filled
from bluejay.io.interlinear.toolbox_markers import (
    ADDED,
    OWN_MARKERS,
    RECORD_MARKER,
    Bundle,
    Markers,
)

_GAP = "***"
_USUAL = {"form": "mb", "gloss": "ge", "tag": "ps"}
_LINE_WIDTH = 45
"""Of the words in a new file. With their analysis under them, they take up about twice that."""


class Place(NamedTuple):
    """Where the labels of some words go."""

    bundle: Bundle
    lines: Lines
    fields: Sequence[Line]
    """Those of the bundle as the file has them, with the empty ones."""


def bare_file(phrases: Sequence[Phrase]) -> str:
    lines = ["\\_sh v3.0  400  Text", ""]
    for phrase in phrases:
        lines += [f"\\id {phrase.title}", ""] if phrase.title else []
        lines.append(f"\\ref {phrase.ref}")
        times = {"ELANBegin": phrase.begin, "ELANEnd": phrase.end}
        lines += [f"\\{name} {time / 1000:.3f}" for name, time in times.items() if time is not None]
        lines += [f"\\ELANParticipant {phrase.speaker}"] * bool(phrase.speaker)
        forms = ["_".join(word.form.split()) for word in phrase.words]
        starts = accumulate((len(form) + 1 for form in forms), initial=0)
        for _, row in groupby(zip(starts, forms, strict=False), lambda at: at[0] // _LINE_WIDTH):
            lines += ["\\tx " + " ".join(form for _, form in row), ""]
        for at, (name, text) in enumerate(phrase.translations):
            suffix = "_".join(name.removeprefix("translation").strip("_").split())
            lines.append(f"\\ft{f'_{suffix}' * bool(at and suffix)} {text}")
        lines += [f"\\nt {text}" for _, text in phrase.notes]
        lines += [f"\\judgement {phrase.judgement}"] * bool(phrase.judgement)
        lines += [""] * bool(lines[-1])
    return "\n".join(lines)


def copy(
    original: Original,
    markers: Markers,
    places: Sequence[Place],
    changes: Mapping[AnalysedWord, Change],
    apart: Set[AnalysedWord],
) -> bytes:
    writer = _Writer(original, markers, places)
    changed = (place for place in places if any(word in changes for word in place.lines.words))
    return original.edited([e for place in changed for e in writer.edits(place, changes, apart)])


class _Writer:
    def __init__(self, original: Original, markers: Markers, places: Sequence[Place]) -> None:
        self.markers, self.width = markers, _usual_width(places, markers)
        self.stored = [b"", *original.data.splitlines(keepends=True)]
        self.starts = [0, *accumulate(map(len, self.stored))]
        """Both are by line number."""
        self.newline = re.search(rb"\r\n|\r|\n|\Z", original.data)[0].decode() or "\n"  # type: ignore[index]
        cells = [cell for _, lines, _ in places if lines.cut for cell in lines.cut.tokens]
        inner = sum(len(leipzig.cut(cell)) > 1 for cell in cells)
        is_joined = inner > sum(cell != cell.strip(leipzig.BOUNDARIES) for cell in cells)
        self.spell = as_one_cell if is_joined else with_marks
        self.usual = _usual_markers(places, markers)
        self.lines: list[tuple[str, Field, bool]] = [(markers.morphemes, "form", False)]
        """Each one's marker, what it holds, and whether it has a cell for each word."""
        for role, field in FIELD_OF.items():
            self.lines += ((t.name, field, t.level == "word") for t in markers.tiers[role])

    def edits(
        self, place: Place, changes: Mapping[AnalysedWord, Change], apart: Set[AnalysedWord]
    ) -> Iterator[Edit]:
        """Our lines go below the aligned ones, and all of those are padded together."""
        bundle, lines, fields = place
        words = lines.words
        grid = {} if all(word in apart for word in words) else self._grid(place)
        cells = []
        for at, word in enumerate(words):
            if change := changes.get(word):
                shown = change.shown
                if grid and word not in apart:
                    shown = self._fit(change, grid, at)
            cells.append(own_cells(change.new, shown) if change else word.own)
        ours = {OWN_MARKERS[key]: row for key, row in own_rows(cells).items()}
        texts = self._padded(grid | ours, place) if grid else self._under(ours, lines)
        if record := record_of(words, with_old_checks(lines, cells)):
            texts[RECORD_MARKER] = record
        _, block = next(groupby(bundle.values(), lambda line: line.marker in self.markers.aligned))
        end = self._end_of(list(block)[-1])
        for line in fields:
            if line.marker in ADDED:  # with the line break before it
                start = self._end_of(line._replace(last_number=line.number - 1))
                yield Edit(start, self._end_of(line), "")
            elif line.marker in texts and (line.tokens or line.marker not in bundle):
                if (text := texts.pop(line.marker)) != line.text.rstrip():
                    yield self._retyped(line, text)
                end = end if line.tokens else max(end, self._end_of(line))
        yield Edit(end, end, "".join(f"{self.newline}\\{m} {text}" for m, text in texts.items()))

    def _fit(self, change: Change, grid: dict[str, list[str]], at: int) -> Labels:
        """Put a word's labels on the file's own lines. Returns what those then show."""
        shown = change.shown
        old = {marker: row[at].split() for marker, row in grid.items()}
        cells: dict[str, Sequence[str]] = dict(old)
        for marker, field, is_of_word in self.lines if change.corrects else ():
            if marker in grid:
                own, shown = corrected(change, shown, field, old[marker], is_of_word)
                cells[marker] = [cell or _GAP for cell in own]
                if is_of_word and own != old[marker]:
                    grid[marker][at] = " ".join(cells[marker])
        usual = {key: cells.get(marker, []) for key, marker in self.usual.items()}
        new, shown = fitted(change._replace(shown=shown), usual, self.spell)
        if new != {key: old.get(marker, []) for key, marker in self.usual.items()}:
            self._put(new, grid, at)
        return shown

    def _grid(self, place: Place) -> dict[str, list[str]]:
        """By marker, what each word has on the aligned lines. Empty if any of that is in doubt."""
        bundle, lines, fields = place
        aligned = [f for f in fields if f.tokens and f.marker in self.markers.aligned]
        if lines.unplaced or len(lines.text.tokens) != len(lines.words):
            return {}
        grid = {}
        for line in aligned:
            is_as_typed = self.stored[line.number].rstrip(b"\r\n").endswith(line.text.encode())
            layout = _layout(lines, line)
            if line != bundle[line.marker] or not is_as_typed or "\t" in line.text or not layout:
                return {}
            pieces = pieces_of(line)
            grid[line.marker] = ["".join(pieces[own.start : own.stop]).rstrip() for own in layout]
        return {} if self._has_run_together(grid, lines.words) else grid

    def _has_run_together(
        self, grid: Mapping[str, list[str]], words: Sequence[AnalysedWord]
    ) -> bool:
        """Whether a word's gloss or tag was read from the cell of the word before."""
        return any(
            is_filled(own := getattr(morph, field)) and letters(own) not in letters(cell)
            for marker, field, is_of_word in self.lines
            if field in ("gloss", "tag") and not is_of_word
            for word, cell in zip(words, grid.get(marker, ()), strict=False)
            for morph in word.morphemes
        )

    def _put(self, cells: Cells, grid: dict[str, list[str]], at: int) -> None:
        """The morphemes of one word stand in columns too."""
        size = len(cells.get("form", ()))
        even = {key: own for key, own in cells.items() if len(own) == size and key != "word_gloss"}
        texts = self._in_columns(even)
        words = len(grid[self.markers.words])
        for key, own in cells.items():
            if (marker := self.usual[key]) in grid or any(map(is_filled, own)):
                row = grid.setdefault(marker, [_GAP] * words)
                if key in even or own != row[at].split():
                    row[at] = texts.get(key, " ".join(own)) or _GAP

    def _padded(self, rows: Mapping[str, Sequence[str]], place: Place) -> dict[str, str]:
        """No column gets narrower, so a group that has room for our cells keeps its bytes."""
        text = place.lines.text
        least = [self.width(piece) for piece in pieces_of(text)]
        margins = {m: len(own.text) - len(own.text.lstrip()) for m, own in place.bundle.items()}
        # People line up from the start of the line, and Toolbox from the end of the marker.
        is_typed = (
            len({margins[marker] for marker in rows if marker in self.markers.aligned & {*margins}})
            > 1
        )
        start = len(text.marker) + margins[text.marker]
        for marker in rows.keys() - (margins.keys() - {*ADDED}):
            margins[marker] = max(start - len(marker), 0) if is_typed else margins[text.marker]
        return {m: " " * margins[m] + row for m, row in self._in_columns(rows, least).items()}

    def _in_columns(
        self, rows: Mapping[str, Sequence[str]], least: Sequence[int] = ()
    ) -> dict[str, str]:
        widths = (1 + max(map(self.width, cells)) for cells in zip(*rows.values(), strict=True))
        sizes = list(map(max, zip_longest(widths, least, fillvalue=0)))
        return {key: _placed(row, [0, *accumulate(sizes)], self.width) for key, row in rows.items()}

    def _under(self, rows: Mapping[str, Sequence[str]], lines: Lines) -> dict[str, str]:
        """Where the other lines stay as they are, ours have the words' columns if there is room."""
        return self._in_columns(rows, [self.width(piece) for piece in pieces_of(lines.text)])

    def _retyped(self, line: Line, text: str) -> Edit:
        end = self._end_of(line)
        if line.tokens:
            return Edit(end - len(line.text.encode()), end, text)
        return Edit(self.starts[line.number], end, f"\\{line.marker} {text}")

    def _end_of(self, line: Line) -> int:
        return self.starts[line.last_number] + len(self.stored[line.last_number].rstrip(b"\r\n"))


def _usual_markers(places: Sequence[Place], markers: Markers) -> dict[str, str]:
    """By key, the file's marker for what we write. One with no analysis gets Toolbox's own."""
    if markers.aligned <= {markers.words, ""}:
        is_free = not markers.morphemes and markers.filled.isdisjoint(_USUAL.values())
        return _USUAL if is_free else {}
    found = {"form": markers.morphemes} if markers.morphemes else {}
    morphs = [m for place in places for word in place.lines.words for m in word.morphemes]
    for role, field in FIELD_OF.items():
        levels = {tier.level: tier.name for tier in markers.tiers[role]}
        # A line such as `1SG-want` has a cell for each word, and yet is of the morphemes.
        if "morpheme" not in levels and "word" in levels and any(getattr(m, role) for m in morphs):
            levels = {"morpheme": levels["word"]}
        if "morpheme" in levels and markers.morphemes:
            found[field] = levels["morpheme"]
        if "word" in levels and role == "gloss":
            found["word_gloss"] = levels["word"]
    return found


def _usual_width(places: Sequence[Place], markers: Markers) -> Width:
    """How this file measures its columns."""
    votes = Counter(
        width
        for bundle, lines, _ in [p for p in places if not p.lines.text.text.isascii()][:500]
        or places
        for marker, line in bundle.items()
        if marker in markers.aligned
        for width in WIDTHS
        if set(columns_of(lines.text, width)) <= set(columns_of(line, width))
    )
    return max(WIDTHS, key=votes.__getitem__)


def _layout(lines: Lines, line: Line) -> Layout:
    """The cells of each word on a line. Empty if neither columns nor counts tell."""
    text, size = lines.text, len(lines.words)
    if line.marker == text.marker:
        return [range(at, at + 1) for at in range(size)]
    if size == 1:
        return [range(len(line.tokens))]
    in_columns = list(by_columns(text, line)) if text.is_padded or line.is_padded else []
    counted = [by_hyphens(line.tokens), [range(at, at + 1) for at in range(len(line.tokens))]]
    if lines.cut and len(lines.cut.tokens) == len(line.tokens):
        ends = [0, *accumulate(len(word.morphemes) for word in lines.words)]
        counted += [list(map(range, ends, ends[1:]))] * (ends[-1] == len(line.tokens))
    elif lines.cut and line.is_padded and any(by_columns(lines.cut, line)):
        counted = []  # cells have run together or are missing, so a count fits only by chance
    layouts = *filter(all, in_columns), *counted, *in_columns
    return next((layout for layout in layouts if len(layout) == size), [])


def _placed(cells: Sequence[str], columns: Sequence[int], width: Width) -> str:
    text, used = "", 0
    for cell, column in zip(cells, columns, strict=False):
        text, used = text + " " * (column - used) + cell, column + width(cell)
    return text.rstrip(" ")
