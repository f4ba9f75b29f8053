"""Toolbox and Shoebox dictionaries with the MDF markers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bluejay.data.tag_names import split_tags
from bluejay.io.interlinear.toolbox import fields_of
from bluejay.io.lexicons.collector import Collector, by_hyphens, is_bound
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import TextFile

_HEADWORD = re.compile("lx|se")
_VARIANT = re.compile("lc|va|a")
_INFLECTION = re.compile("pl|sg|rd|pdv|[1-4][sdp]|1[ie]")
_REMARK = re.compile(r"\s+\(.*?\)")


class _Form(NamedTuple):
    line: int
    marker: str
    spelling: str
    part_of_speech: str | None
    """An inflected form belongs to the part of speech that it stands under."""


@dataclass
class _Entry:
    """A record or one of its subentries."""

    forms: list[_Form] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def parts_of_speech(self) -> list[str]:
        return self.fields["ps"] or self.fields["pn"]

    @property
    def glosses(self) -> list[str]:
        return self.fields["ge"] or self.fields["de"] or self.fields["gn"]

    def is_stem(self, form: _Form) -> bool:
        """Toolbox's parser finds alternates (`\\a`) inside words, so they need not be words."""
        citations = (other.spelling for other in self.forms if other.marker == "lc")
        is_headword = _HEADWORD.fullmatch(form.marker)
        return form.marker == "a" or bool(
            is_headword and any(is_bound(form.spelling, citation) for citation in citations)
        )


def read_toolbox(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    entries = list(_entries(file))
    lone_tags = {cell for entry in entries for cell in entry.parts_of_speech}
    by_headword = defaultdict(list)
    for entry in entries:
        for name in {entry.forms[0].spelling + number for number in ("", *entry.fields["hm"])}:
            by_headword[name].append(entry)
    for entry in entries:
        mains = [entry] if entry.parts_of_speech else _main_entries(entry, by_headword)
        listed = [cell for main in mains for cell in main.parts_of_speech]
        glosses = entry.glosses or [gloss for main in mains for gloss in main.glosses]
        for form in entry.forms:
            cells = [form.part_of_speech] if form.part_of_speech else listed
            tags = [tag for cell in cells for tag in split_tags(cell, lone_tags)]
            bare, kind = by_hyphens(form.spelling)
            kind = "stem" if kind == "word" and entry.is_stem(form) else kind
            found.add(bare, tags, form.line, kind, glosses=glosses)


def _main_entries(entry: _Entry, by_headword: Mapping[str, Sequence[_Entry]]) -> list[_Entry]:
    """The entries that a minor entry points to, perhaps by homonym number: `soba 2`."""
    names = (re.sub(r"[ _](?=\d+$)", "", name) for name in entry.fields["mn"])
    return [main for name in names for main in by_headword.get(name, ())]


def _entries(file: TextFile) -> Iterator[_Entry]:
    entry = _Entry()
    for marker, _, tokens, line, _ in fields_of(file):
        value = " ".join(tokens)
        if _HEADWORD.fullmatch(marker):
            if entry.forms:
                yield entry
            entry = _Entry([_Form(line, marker, form, None) for form in _listed(value) or [value]])
        elif not entry.forms or not value:
            continue
        elif _VARIANT.fullmatch(marker) or _INFLECTION.fullmatch(marker):
            above = entry.fields["ps"][-1:] if _INFLECTION.fullmatch(marker) else []
            limit = above[0] if above else None
            entry.forms += [_Form(line, marker, form, limit) for form in _listed(value)]
        else:
            entry.fields[marker].append(value)
    if entry.forms:
        yield entry


def _listed(value: str) -> list[str]:
    """The forms in a field such as `peku, peko (North)`."""
    return [form.strip() for form in re.split("[;,]", _REMARK.sub("", value)) if form.strip()]
