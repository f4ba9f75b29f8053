"""Toolbox and Shoebox dictionaries with the MDF markers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bluejay.data import leipzig
from bluejay.data.lexeme import Allomorph, Sense
from bluejay.data.tag_names import mentions_affix, split_tags, words_of
from bluejay.io.interlinear.toolbox import fields_of
from bluejay.io.lexicons.collector import Collector, allomorph, is_bound
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import TextFile

_HEADWORD = re.compile("lx|se")
_VARIANT = re.compile("lc|va|a")
_INFLECTION = re.compile("pl|sg|rd|pdv|[1-4][sdp]|1[ie]")
_ALLOMORPH = re.compile("lx|se|va|a")
_GLOSS = ("ge", "de", "gn")
_KINDS = {
    name: names.split()[0]
    for names in (
        "prefix pfx pref", "suffix sfx suf suff", "infix ifx", "circumfix",
        "clitic clit", "proclitic procl", "enclitic encl",
    )
    for name in names.split()
}  # fmt: skip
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
    fields: list[tuple[str, str]] = field(default_factory=list)

    def values(self, *markers: str) -> list[str]:
        """Those of the first of these markers that it has."""
        found = ([value for name, value in self.fields if name == marker] for marker in markers)
        return next(filter(None, found), [])

    def senses(self, lone_tags: Collection[str]) -> list[Sense]:
        """A sense number begins a sense. So does a tag or a gloss, whichever comes first."""
        marker, groups = "ps" if self.values("ps") else "pn", [_Entry()]
        first = next((name for name, _ in self.fields if name in (marker, *_GLOSS)), None)
        for name, value in self.fields:
            last = groups[-1]
            if (name == "sn" or (name == first and last.values(marker))) and last.values(*_GLOSS):
                groups.append(_Entry())
            groups[-1].fields.append((name, value))
        senses, cells = [], list[str]()
        for group in groups:
            cells = group.values(marker) or cells
            tags = tuple(tag for cell in cells for tag in split_tags(cell, lone_tags))
            senses.append(Sense(tuple(group.values(*_GLOSS)), tags))
        return senses

    def allomorph(self, form: _Form, senses: Sequence[Sense]) -> Allomorph:
        """Its kind is told by its marks, or else by the headword's or by the part of speech."""
        morph = allomorph(form.spelling)
        named = [_KINDS.get("".join(words_of(tag))) for sense in senses for tag in sense.tags]
        if morph.kind == "bound stem":  # Toolbox writes infixes so too
            glosses = [gloss for sense in senses for gloss in sense.glosses]
            affix = any(mentions_affix(tag) for sense in senses for tag in sense.tags)
            if affix or (glosses and all(map(leipzig.is_grammatical, glosses))):
                return morph._replace(kind="infix")
        if morph.kind != "stem":
            clitic = {"prefix": "proclitic", "suffix": "enclitic"}.get(morph.kind)
            said = any(name and "clitic" in name for name in named)
            return morph._replace(kind=clitic) if clitic and said else morph
        if named and named[0] and len(set(named)) == 1:
            return morph._replace(kind=named[0])
        if form.marker == "a":  # Toolbox's parser finds these inside words
            kind = self.allomorph(self.forms[0], senses).kind
            return morph._replace(kind="bound stem" if kind == "stem" else kind)
        citations = (other.spelling for other in self.forms if other.marker == "lc")
        if _HEADWORD.fullmatch(form.marker) and any(is_bound(form.spelling, c) for c in citations):
            return morph._replace(kind="bound stem")
        return morph


def read_toolbox(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    entries = list(_entries(file))
    lone_tags = {cell for entry in entries for cell in entry.values("ps", "pn")}
    by_headword = defaultdict(list)
    for entry in entries:
        for name in {entry.forms[0].spelling + number for number in ("", *entry.values("hm"))}:
            by_headword[name].append(entry)
    for entry in entries:
        mains = [entry] if entry.values("ps", "pn") else _main_entries(entry, by_headword)
        senses = [sense for main in mains for sense in main.senses(lone_tags)]
        listed = tuple(tag for sense in senses for tag in sense.tags)
        if entry.values(*_GLOSS) and not entry.values("ps", "pn"):
            senses = [sense._replace(tags=listed) for sense in entry.senses(lone_tags)]
        glosses = [gloss for sense in senses for gloss in sense.glosses]
        allomorphs = []
        for form in entry.forms:
            tags = split_tags(form.part_of_speech, lone_tags) if form.part_of_speech else listed
            found.add_morph(morph := entry.allomorph(form, senses), tags, glosses, form.line)
            allomorphs += [morph] * bool(_ALLOMORPH.fullmatch(form.marker))
        headword = next((form for form in entry.forms if form.marker == "lc"), entry.forms[0])
        found.add_lexeme(headword.spelling, "".join(entry.values("hm")[:1]), allomorphs, senses)


def _main_entries(entry: _Entry, by_headword: Mapping[str, Sequence[_Entry]]) -> list[_Entry]:
    """The entries that a minor entry points to, perhaps by homonym number: `soba 2`."""
    names = (re.sub(r"[ _](?=\d+$)", "", name) for name in entry.values("mn"))
    return [main for name in names for main in by_headword.get(name, ())]


def _entries(file: TextFile) -> Iterator[_Entry]:
    entry = _Entry()
    for marker, _, tokens, line, _ in fields_of(file):
        value = " ".join(tokens)
        if _HEADWORD.fullmatch(marker):
            if entry.forms:
                yield entry
            entry = _Entry([_Form(line, marker, form, None) for form in _listed(value) or [value]])
        elif not entry.forms or not (value or marker == "sn"):
            continue
        elif _VARIANT.fullmatch(marker) or _INFLECTION.fullmatch(marker):
            above = entry.values("ps")[-1:] if _INFLECTION.fullmatch(marker) else []
            limit = above[0] if above else None
            entry.forms += [_Form(line, marker, form, limit) for form in _listed(value)]
        elif marker == "u" and entry.forms[-1].marker == "a" and len(tokens) > 1:
            entry.forms[-1] = entry.forms[-1]._replace(marker="u")  # a word of several morphemes
        else:
            entry.fields.append((marker, value))
    if entry.forms:
        yield entry


def _listed(value: str) -> list[str]:
    """The forms in a field such as `peku, peko (North)`."""
    return [form.strip() for form in re.split("[;,]", _REMARK.sub("", value)) if form.strip()]
