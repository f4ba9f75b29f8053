"""The interlinear text of Toolbox and Shoebox: lines that each start with a backslash marker."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, groupby
from typing import NamedTuple

from bluejay.data.leipzig import unsegmented
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.alignment import WIDTHS, Line, Width, align, align_morphemes, columns_of
from bluejay.io.interlinear.document import Document, InterlinearFile, NewTag, read_own_cell
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, group_by_hyphens
from bluejay.io.interlinear.roles import Wanted, translation_keys
from bluejay.io.interlinear.toolbox_markers import (
    OWN_MARKER,
    Bundle,
    Markers,
    bundles_of,
    choose_markers,
)
from bluejay.io.text_file import TextFile

_FIELD = re.compile(r"[ \t]*\\([^\s\\{}]+)(?:\s|$)(.*)", re.DOTALL)
_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,2}):)?(\d{1,7}(?:\.\d{1,9})?)", re.ASCII)
_TITLES = ("id", "name", "title")
_BEGINS, _ENDS = ("ELANBegin", "begin", "start"), ("ELANEnd", "end")
_NO_TAG = "_"


class _Place(NamedTuple):
    """Where the tags of some words go."""

    bundle: Bundle
    words: Sequence[AnalysedWord]


class ToolboxFile(InterlinearFile):
    takes_tags = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        if "\\" not in opening.head:
            return False
        marked = [bool(_FIELD.match(line)) for line in opening.head.split("\n") if line.strip()]
        return 2 * sum(marked) > len(marked) or (marked[0] and sum(marked) > 2)

    @classmethod
    def is_corpus(cls, opening: Opening) -> bool:
        text = opening.head or opening.data.decode("ascii", "ignore")
        return cls.recognizes(Opening(text)) and "\n\\lx " not in f"\n{text}"

    def parse(self, wanted: Wanted) -> Document:
        original = Original.of(self.file)
        lines = list(fields_of(self.file))
        wanted = {role: [name.lstrip("\\") for name in names] for role, names in wanted.items()}
        markers = choose_markers(self.file, lines, wanted)
        sentences, places = [], []
        title = None
        for record in _records(lines, markers):
            analyses = [_Analysis(bundle, markers) for bundle in bundles_of(record, markers.words)]
            places += [_Place(analysis.bundle, analysis.words) for analysis in analyses]
            if not analyses:
                title = _first(record, [m for m in _TITLES if m not in markers.aligned]) or title
                continue
            sentences.append(_sentence(record, analyses, markers, title))
            title = None
        chosen = {role: [tier.name for tier in tiers] for role, tiers in markers.tiers.items()}
        chosen |= {"words": [markers.words], "morphemes": list(filter(None, [markers.morphemes]))}
        unused = sorted(markers.aligned - {""})
        return Document(sentences, chosen, unused, partial(_with_tags, original, markers, places))


def fields_of(file: TextFile) -> Iterator[Line]:
    """A line with no marker continues the field before it."""
    marker, texts, first, last = "", [""], 0, 0
    for number, text in chain(file.lines(), [(0, "\\end")]):
        if field := _FIELD.match(text):
            if marker:
                joined = " ".join(texts)
                yield Line(marker, joined, joined.split(), first, last)
            marker, texts, first, last = field[1], [field[2]], number, number
        elif text.strip():
            texts.append(text)
            last = number


def _records(lines: Sequence[Line], markers: Markers) -> Iterator[Sequence[Line]]:
    """The lines of each sentence, and between them any that belong to none."""
    refs = [tier.name for tier in markers.tiers["ref"]]
    translations = {tier.name for tier in markers.tiers["translation"]}
    first = next(line.marker for line in lines if not line.marker.startswith("_"))
    openers = {*refs, first, *_TITLES} - markers.aligned
    start = 0
    for end, line in enumerate([*lines, None]):
        is_header = line is not None and line.marker in _TITLES and lines[end - 1].marker in refs
        if line is None or (line.marker in openers and not is_header):
            yield from _sentences_in(lines[start:end], markers.words, translations, bool(refs))
            start = end


def _sentences_in(
    record: Sequence[Line], words: str, translations: set[str], is_numbered: bool
) -> Iterator[Sequence[Line]]:
    """A record is one sentence, wrapped or not, unless its parts are translated one by one."""
    translated = [at for at, line in enumerate(record) if line.marker in translations]
    is_one = is_numbered and not translated
    start, has_words, is_closed = 0, False, False
    for at, line in enumerate(record):
        if line.marker == words:
            goes_on = is_one or (is_numbered and at > translated[-1])
            if has_words and (is_closed or not translated) and not goes_on:
                yield record[start:at]
                start = at
            has_words, is_closed = True, False
        is_closed = is_closed or line.marker in translations
    yield record[start:]


class _Analysis:
    """The words of a bundle, with what stands under them."""

    def __init__(self, bundle: Bundle, markers: Markers) -> None:
        self.bundle, self.is_misaligned = bundle, False
        upper, cut = bundle[markers.words], bundle.get(markers.morphemes)
        morphemes = list(map(Morph, cut.tokens)) if cut else []
        if cut is upper:
            groups = group_by_hyphens(upper.tokens)
            forms = [unsegmented("".join(upper.tokens[at] for at in group)) for group in groups]
            upper = upper._replace(text=" ".join(forms), tokens=forms)
        else:
            groups = (align_morphemes(upper, cut) or []) if cut and upper.tokens else []
            self.is_misaligned = bool(cut) and not groups
        self.words = list(map(AnalysedWord, upper.tokens))
        for word, group in zip(self.words, groups, strict=False):
            word.morphemes = [morphemes[at] for at in group]
        for role in "gloss", "tag":
            for tier in markers.tiers[role]:
                above, items = (cut, morphemes) if tier.level == "morpheme" else (upper, self.words)
                for item, cell in zip(items, self._cells(above, tier.name), strict=False):
                    setattr(item, role, cell)
        for word, cell in zip(self.words, self._cells(upper, OWN_MARKER), strict=False):
            read_own_cell(word, cell)

    def _cells(self, upper: Line | None, marker: str) -> list[str]:
        lower = self.bundle.get(marker)
        if not lower or not upper or not upper.tokens:
            return []
        groups = align(upper, lower) or []
        self.is_misaligned |= not groups
        cells = (" ".join(lower.tokens[at] for at in group) for group in groups)
        return [re.sub(r" ?([-=]) ?", r"\1", cell) if " " in cell else cell for cell in cells]


def _sentence(
    record: Sequence[Line], analyses: Sequence[_Analysis], markers: Markers, title: str | None
) -> Phrase:
    names = {role: [tier.name for tier in tiers] for role, tiers in markers.tiers.items()}
    keys = translation_keys(markers.tiers["translation"])
    if record[0].marker in _TITLES and record[0].marker not in names["ref"]:
        title = record[0].text
    return Phrase(
        analyses[0].bundle[markers.words].number,
        [word for analysis in analyses for word in analysis.words],
        ref=_first(record, names["ref"]),
        translations={
            key: " ".join(line.text for line in record if line.marker == name)
            for key, name in zip(keys, names["translation"], strict=True)
        },
        speaker=_first(record, names["speaker"]),
        begin=_milliseconds(_first(record, _BEGINS)),
        end=_milliseconds(_first(record, _ENDS)),
        title=title,
        is_misaligned=any(analysis.is_misaligned for analysis in analyses),
    )


def _first(record: Sequence[Line], markers: Sequence[str]) -> str:
    return next((line.text.strip() for line in record if line.marker in markers), "")


def _milliseconds(time: str) -> int | None:
    if not (found := _TIME.fullmatch(time)):
        return None
    hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return round(1000 * (3600 * hours + 60 * minutes + seconds))


def _with_tags(
    original: Original,
    markers: Markers,
    places: Sequence[_Place],
    tags: Mapping[AnalysedWord, NewTag],
) -> bytes:
    """Each bundle with a new tag gets a line of our own, below its aligned lines."""
    stored = original.data.splitlines(keepends=True)
    starts = [0, 0, *accumulate(map(len, stored))]  # by line number
    newline = re.search(rb"\r\n|\r|\n|\Z", original.data)[0].decode() or "\n"  # type: ignore[index]
    width = _usual_width(places, markers)

    def end_of(line: Line) -> int:
        return starts[line.last_number] + len(stored[line.last_number - 1].rstrip(b"\r\n"))

    edits = []
    for bundle, words in places:
        if not any(word in tags for word in words):
            continue
        old, upper = bundle.get(OWN_MARKER), bundle[markers.words]
        groups = align(upper._replace(tokens=[w.form for w in words]), old) if old else []
        if groups is None or (old and len(groups) != len(words)):
            continue  # the line may hold a person's tags, and we cannot tell of which words
        cells = [" ".join(old.tokens[at] for at in group) for group in groups] if old else []
        cells = cells or [""] * len(words)
        cells = [str(tags.get(word, cell)) for word, cell in zip(words, cells, strict=True)]
        text = f"\\{OWN_MARKER} " + _in_columns(cells, columns_of(upper, width), width)
        if old:
            edits.append(Edit(starts[old.number], end_of(old), text))
        else:
            _, block = next(groupby(bundle.values(), lambda line: line.marker in markers.aligned))
            end = end_of(list(block)[-1])
            edits.append(Edit(end, end, newline + text))
    return original.edited(edits)


def _usual_width(places: Sequence[_Place], markers: Markers) -> Width:
    """How this file measures its columns."""
    votes = Counter(
        width
        for bundle, _ in places[:500]
        for marker, line in bundle.items()
        if marker in markers.aligned
        for width in WIDTHS
        if set(columns_of(bundle[markers.words], width)) <= set(columns_of(line, width))
    )
    return max(WIDTHS, key=votes.__getitem__)


def _in_columns(cells: Sequence[str], columns: Sequence[int], width: Width) -> str:
    """A cell that is too long pushes the next ones to the right."""
    text, used = "", 0
    for cell, column in zip(cells, columns, strict=False):
        piece = " " * max(column - used, bool(text)) + ("_".join(cell.split()) or _NO_TAG)
        text, used = text + piece, used + width(piece)
    return text
