"""The interlinear text of Toolbox and Shoebox: lines that each start with a backslash marker."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise, takewhile

from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.columns import Line, by_tabs
from bluejay.io.interlinear.document import Document, InterlinearFile
from bluejay.io.interlinear.lines import Lines, line_up
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.own_lines import own_line, take_own_lines
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, Role
from bluejay.io.interlinear.roles import PART_ROLES, Level, Wanted, translation_keys
from bluejay.io.interlinear.toolbox_markers import (
    OWN_MARKERS,
    RECORD_MARKER,
    Bundle,
    Markers,
    bundles_of,
    choose_markers,
)
from bluejay.io.interlinear.toolbox_writing import Place, bare_file, copy
from bluejay.io.text_file import TextFile
from bluejay.io.unsegmented import with_visible_gaps
from bluejay.io.words import check_sentence_size

_FIELD = re.compile(r"[\s\u200b-\u200f\u202a-\u202e]*\\([^\s\\{}]+)(?:\s|$)(.*)", re.DOTALL)
_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,2}):)?(\d{1,7}(?:\.\d{1,9})?)", re.ASCII)
_TITLES = ("id", "name", "title")
_BEGINS, _ENDS = ("ELANBegin", "begin", "start"), ("ELANEnd", "end")


class ToolboxFile(InterlinearFile):
    bare_file = staticmethod(bare_file)

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        if "\\" not in opening.head:
            return False
        marked = [bool(_FIELD.match(line)) for line in opening.head.split("\n") if line.strip()]
        return 2 * sum(marked) > len(marked) or (marked[0] and sum(marked) > 2)

    @classmethod
    def is_corpus(cls, opening: Opening) -> bool:
        text = opening.head or opening.data.decode("ascii", "ignore")
        return cls.recognizes(Opening(text)) and not re.search(r"(?m)^\\lx\s", text)

    def parse(self, wanted: Wanted) -> Document:
        original = Original.of(self.file)
        lines = list(map(_with_gaps, fields_of(self.file)))
        wanted = {role: [name.lstrip("\\") for name in names] for role, names in wanted.items()}
        for line in lines:
            check_sentence_size(len(line.tokens), line.number, self.file)
        markers = choose_markers(self.file, lines, wanted)
        records = [(record, _places(record, markers)) for record in _records(lines, markers)]
        for record, own in records:
            if size := sum(len(place.lines.text.tokens) for place in own):
                check_sentence_size(size, record[0].number, self.file)
        places = [place for _, own in records for place in own]
        line_up(analyses := [place.lines for place in places])
        take_own_lines(analyses)
        sentences, title = [], None
        for record, own in records:
            if own:
                sentences.append(_sentence(record, own, markers, title))
                title = None
            else:
                title = _first(record, [m for m in _TITLES if m not in markers.aligned]) or title
        chosen = {role: [tier.name for tier in tiers] for role, tiers in markers.tiers.items()}
        chosen |= {"words": [markers.words], "morphemes": list(filter(None, [markers.morphemes]))}
        unused = sorted(markers.aligned - {""})
        return Document(sentences, chosen, unused, partial(copy, original, markers, places))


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


def _with_gaps(line: Line) -> Line:
    text = with_visible_gaps(line.text)
    return line if text == line.text else line._replace(text=text, tokens=text.split())


def _records(lines: Sequence[Line], markers: Markers) -> Iterator[Sequence[Line]]:
    """The lines of each sentence, and between them any that belong to none."""
    refs = [tier.name for tier in markers.tiers["ref"]]
    first = next(line.marker for line in lines if not line.marker.startswith("_"))
    openers = {*refs, first, *_TITLES} - markers.aligned
    start = 0
    for end, line in enumerate([*lines, None]):
        is_header = line is not None and line.marker in _TITLES and lines[end - 1].marker in refs
        if line is None or (line.marker in openers and not is_header):
            yield from _sentences_in(lines[start:end], markers, bool(refs))
            start = end


def _sentences_in(
    record: Sequence[Line], markers: Markers, is_numbered: bool
) -> Iterator[Sequence[Line]]:
    """A record is one sentence, wrapped or not, unless its parts are translated one by one."""
    translations = {tier.name for tier in markers.tiers["translation"]}
    translated = [at for at, line in enumerate(record) if line.marker in translations]
    leading = {line.marker for line in takewhile(lambda f: f.marker != markers.words, record)}
    leading.discard("_sh")
    start, has_words, is_closed = 0, False, False
    for at, line in enumerate(record):
        if line.marker == markers.words:
            goes_on = is_numbered and (not translated or at > translated[-1])
            # Toolbox itself writes records. In a file without any, a blank line parts examples.
            is_parted = (
                not (leading or is_numbered) and line.number > record[at - 1].last_number + 1
            )
            if has_words and (is_closed or is_parted or not translated) and not goes_on:
                end = at
                while record[end - 1].marker in leading:  # such as the next speaker
                    end -= 1
                yield record[start:end]
                start = end
            has_words, is_closed = True, False
        is_closed = is_closed or line.marker in translations
    yield record[start:]


def _places(record: Sequence[Line], markers: Markers) -> list[Place]:
    """The morphemes may come before the line of words, or without it."""
    opening = (f.marker for f in record if f.marker in (markers.words, markers.morphemes))
    bundles = bundles_of(record, first := next(opening, ""))
    starts = [at for at, line in enumerate(record) if line.marker == first]
    return [
        Place(bundle, _lines(bundle, markers), record[start:end])
        for bundle, (start, end) in zip(bundles, pairwise([*starts, len(record)]), strict=True)
    ]


def _lines(bundle: Bundle, markers: Markers) -> Lines:
    text = bundle.get(markers.words) if markers.words != markers.morphemes else None
    text, cut = text or Line("", "", ()), bundle.get(markers.morphemes)
    roles: list[tuple[Role, Level, str]] = [
        (role, tier.level, tier.name) for role in PART_ROLES for tier in markers.tiers[role]
    ]
    below = [
        (role, level, by_tabs(cut if cut and level == "morpheme" else text, bundle[marker]))
        for role, level, marker in roles
        if marker in bundle
    ]
    own = {key: own_line(bundle[marker]) for key, marker in OWN_MARKERS.items() if marker in bundle}
    record = bundle[RECORD_MARKER].text if RECORD_MARKER in bundle else ""
    return Lines(text, cut, below, own=own, record=record)


def _without_failures(word: AnalysedWord, is_typed: bool) -> AnalysedWord:
    """Toolbox stars what it cannot parse. A star on a word that a person typed is a judgement."""
    for morph in word.morphemes:
        if re.match(r"\*\w", morph.form) and (morph.gloss + word.gloss)[:1] in ("", "*"):
            word.form = word.form if is_typed else word.form.removeprefix("*")
            morph.form = morph.form[1:] if word.morphemes[1:] else ""
            for item in morph, word:
                item.gloss, item.tag = ("" if c[:1] == "*" else c for c in (item.gloss, item.tag))
    return word


def _sentence(
    record: Sequence[Line], places: Sequence[Place], markers: Markers, title: str | None
) -> Phrase:
    names = {role: [tier.name for tier in tiers] for role, tiers in markers.tiers.items()}
    keys = translation_keys(markers.tiers["translation"])
    if record[0].marker in _TITLES and record[0].marker not in names["ref"]:
        title = record[0].text
    return Phrase(
        next(iter(places[0].bundle.values())).number,
        [
            _without_failures(word, bool(place.lines.text.tokens))
            for place in places
            for word in place.lines.words
        ],
        ref=_first(record, names["ref"]),
        translations=[
            (key, " ".join(line.text for line in record if line.marker == name))
            for key, name in zip(keys, names["translation"], strict=True)
        ],
        speaker=_first(record, names["speaker"]),
        begin=_milliseconds(_first(record, _BEGINS)),
        end=_milliseconds(_first(record, _ENDS)),
        title=title,
        judgement=_first(record, names["judgement"]),
        notes=[("note", line.text) for line in record if line.marker in names["note"]],
        unplaced=[cells for place in places for cells in place.lines.unplaced],
    )


def _first(record: Sequence[Line], markers: Sequence[str]) -> str:
    return next((line.text.strip() for line in record if line.marker in markers), "")


def _milliseconds(time: str) -> int | None:
    if not (found := _TIME.fullmatch(time.replace(",", "."))):
        return None
    hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return round(1000 * (3600 * hours + 60 * minutes + seconds))
