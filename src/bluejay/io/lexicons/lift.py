"""LIFT, the XML that FieldWorks (FLEx) and WeSay export."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from bluejay.io import limits
from bluejay.io.lexicons.collector import PHRASE, Collector, Kind, by_hyphens
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import BOM, TextFile

_NOT_AN_ORTHOGRAPHY = re.compile(r"-(fonipa|fonxsamp|zxxx)|-x-(audio|etic|emic)", re.IGNORECASE)
_KINDS: dict[str, Kind] = {
    "bound stem": "stem", "bound root": "stem", "prefix": "prefix", "suffix": "suffix",
}  # fmt: skip


class _Form(NamedTuple):
    spellings: Mapping[str, str]
    """By writing system."""
    morph_type: str


class _Entry(NamedTuple):
    line: int
    ids: Sequence[str]
    forms: Sequence[_Form]
    """The headword, then its citation form and variants."""
    tags: Sequence[str]
    variant_of: Sequence[str]
    deleted: bool


def read_lift(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    entries = _parse(file.as_xml())
    language = _writing_system(entries, options.lexicon_language, found)
    by_id = {key: entry for entry in entries if not entry.deleted for key in entry.ids}
    for entry in entries:
        if entry.deleted:
            found.skip("deleted", entry.forms[0].spellings.get(language, ""), entry.line)
            continue
        forms = [form for form in entry.forms if language in form.spellings]
        if not forms:
            found.skip(f"with no form in {language!r}", line=entry.line)
        tags = _inherited_tags(entry, by_id)
        for form in forms:
            _add(form.spellings[language], form.morph_type, tags, entry.line, found)


def _add(form: str, morph_type: str, tags: Sequence[str], line: int, found: Collector) -> None:
    bare, kind = by_hyphens(form.removeprefix("*") if morph_type.startswith("bound") else form)
    if "phrase" in morph_type and " " in form:
        found.skip(PHRASE, form, line)
    elif morph_type.endswith("fix") and morph_type not in _KINDS:
        found.skip("that are affixes other than prefixes and suffixes", form, line)
    else:
        found.add(
            bare, tags, line, "word" if "clitic" in morph_type else _KINDS.get(morph_type, kind)
        )


def _inherited_tags(entry: _Entry, by_id: Mapping[str, _Entry]) -> Sequence[str]:
    """An entry's tags, or else those of the entries that it is a variant of, at any remove."""
    if entry.tags:
        return entry.tags
    tags, keys = list[str](), list(entry.variant_of)
    for key in keys:
        if main := by_id.get(key):
            tags += main.tags
            keys += [] if main.tags else [other for other in main.variant_of if other not in keys]
    return tags


def _writing_system(entries: Sequence[_Entry], chosen: str | None, found: Collector) -> str:
    counts = Counter(language for entry in entries for language in entry.forms[0].spellings)
    ranked = sorted(
        counts, key=lambda code: (bool(_NOT_AN_ORTHOGRAPHY.search(code)), -counts[code])
    )
    if chosen and ranked and chosen not in ranked:
        raise found.error(None, f"no headword is in {chosen!r}; choose from {ranked}")
    language = chosen or next(iter(ranked), "")
    others = [code for code in ranked if code != language]
    hint = f" (--lexicon-language chooses another: {', '.join(others)})" if others else ""
    found.notes.append(f"writing system {language}{hint}")
    return language


class _EntryBuilder(TreeBuilder):
    """Keeps only what it needs of each entry, so that examples and notes do not fill memory."""

    def __init__(self, file: TextFile) -> None:
        super().__init__()
        self.file, self.depth, self.entry_line = file, 0, 0
        self.entries: list[_Entry] = []
        self.parser = DefusedXMLParser(target=self)
        self._expat = self.parser.parser

    @property
    def line(self) -> int:
        return self._expat.CurrentLineNumber

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        tag, self.depth = tag.rpartition("}")[2], self.depth + 1
        if self.depth == 1 and tag != "lift":
            raise self.file.error(
                self.line, f"this XML is <{tag[:40]}>; export the lexicon as LIFT"
            )
        if self.depth > limits.XML_DEPTH:
            raise self.file.error(self.line, f"elements are nested over {limits.XML_DEPTH} deep")
        if self.depth == 2:
            self.entry_line = self.line
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        element, self.depth = super().end(tag.rpartition("}")[2]), self.depth - 1
        if self.depth == 1:
            if element.tag == "entry":
                self.entries.append(_entry(element, self.entry_line))
            element.clear()
        return element


def _parse(file: TextFile) -> list[_Entry]:
    builder, blank_lines, started = _EntryBuilder(file), 0, False
    try:
        for piece, _ in file.pieces():
            text = piece if started else piece.lstrip(BOM + " \t\n")
            blank_lines += piece.count("\n") - text.count("\n")
            started = started or bool(text)
            builder.parser.feed(text)
        builder.parser.close()
    except ParseError as error:
        line = error.position[0] + blank_lines
        raise file.error(line, f"this is not well-formed XML: {ErrorString(error.code)}") from None
    except DefusedXmlException:
        raise file.error(builder.line, "XML entities may not be declared") from None
    return builder.entries


def _entry(element: Element, line: int) -> _Entry:
    morph_type = _morph_type(element)
    forms = [_Form(_spellings(element.find("lexical-unit")), morph_type)]
    # The citation form of a bound stem is a whole word.
    cited_type = "stem" if morph_type.startswith("bound") else morph_type
    forms += [_Form(_spellings(cited), cited_type) for cited in element.findall("citation")]
    forms += [
        _Form(_spellings(v), _morph_type(v) or morph_type) for v in element.findall("variant")
    ]
    senses = list(_senses(element))
    return _Entry(
        line,
        [key for item in (element, *senses) for name in ("id", "guid") if (key := item.get(name))],
        forms,
        [info.get("value", "") for sense in senses for info in sense.findall("grammatical-info")],
        [
            relation.get("ref", "")
            for relation in element.findall("relation[@type='_component-lexeme']")
            if relation.find("trait[@name='variant-type']") is not None
        ],
        "dateDeleted" in element.attrib,
    )


def _senses(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag in ("sense", "subsense"):
            yield child
            yield from _senses(child)


def _morph_type(element: Element) -> str:
    trait = element.find("trait[@name='morph-type']")
    return "" if trait is None else trait.get("value", "").strip().lower()


def _spellings(element: Element | None) -> dict[str, str]:
    return {
        form.get("lang", ""): spelling
        for form in ([] if element is None else element.findall("form"))
        for text in form.findall("text")
        if (spelling := "".join(text.itertext()).strip())
    }
