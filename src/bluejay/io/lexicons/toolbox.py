"""Toolbox and Shoebox dictionaries with the MDF markers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bluejay.io.lexicons.collector import Collector, by_hyphens
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import TextFile

_FIELD = re.compile(r"[ \t]*\\(\S+)\s*(.*)")
_HEADWORDS, _VARIANTS, _INFLECTIONS = ("lx", "se"), ("lc", "va"), ("pl", "sg")


@dataclass
class _Entry:
    """A record or one of its subentries."""

    forms: list[tuple[int, str, str | None]] = field(default_factory=list)
    """Each with its line, and the one tag that it is limited to, if any."""
    tags: list[str] = field(default_factory=list)
    national_tags: list[str] = field(default_factory=list)


def read_toolbox(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    for entry in _entries(file):
        for line, form, only_tag in entry.forms:
            bare, kind = by_hyphens(form)
            tags = [only_tag] if only_tag else entry.tags or entry.national_tags
            found.add(bare, tags, line, kind)


def _entries(file: TextFile) -> Iterator[_Entry]:
    entry = _Entry()
    for line, marker, value in _fields(file):
        if marker in _HEADWORDS:
            yield entry
            entry = _Entry([(line, value, None)])
        elif not entry.forms or not value:
            continue
        elif marker in ("ps", "pn"):
            (entry.tags if marker == "ps" else entry.national_tags).append(value)
        elif marker in _VARIANTS + _INFLECTIONS:
            # A plural belongs to the part of speech that it stands under.
            tag = entry.tags[-1] if marker in _INFLECTIONS and entry.tags else None
            entry.forms += [(line, form.strip(), tag) for form in re.split(r"[;,] ", value)]
    yield entry


def _fields(file: TextFile) -> Iterator[tuple[int, str, str]]:
    """Each field's line, marker and value. A line with no marker continues the field before."""
    start, marker, parts = 0, "", list[str]()
    for line, text in file.lines():
        if match := _FIELD.match(text):
            yield start, marker, " ".join(parts).strip()
            start, marker, parts = line, match[1], [match[2].strip()]
        elif text.strip():
            parts.append(text.strip())
    yield start, marker, " ".join(parts).strip()
