"""LIFT, the XML that FieldWorks (FLEx) and WeSay export."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.errors import InputError, Message, Option
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.xml_tree import NOT_AN_ORTHOGRAPHY, line_of, parse_xml, root_name
from bluejay.io.lexicons.collector import PHRASE, Collector, Kind, by_hyphens, is_bound
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import BOM, TextFile

_FREE_TYPES = ("", "root", "stem")
_ZERO_MORPH = re.compile(r"[-=]*(\^?0|[∅Ø])[-=]*")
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
    lexeme: _Form
    variants: Sequence[_Form]
    citation: Mapping[str, str]
    plural: Mapping[str, str]
    tags: Sequence[str]
    glosses: Sequence[Mapping[str, str]]
    """By sense, then by language."""
    variant_of: Sequence[str]
    deleted: bool


def read_lift(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    entries = _parse(file.as_xml())
    language = _writing_system(entries, options.lexicon_language, found)
    gloss_language = _gloss_language(entries, found)
    by_id = {key: entry for entry in entries if not entry.deleted for key in entry.ids}
    for entry in entries:
        if entry.deleted:
            found.skip("deleted", entry.lexeme.spellings.get(language, ""), entry.line)
            continue
        if not (forms := _forms(entry, language)):
            found.skip(f"with no form in {language!r}", line=entry.line)
        mains = _main_entries(entry, by_id)
        tags = [tag for main in mains for tag in main.tags]
        senses = entry.glosses or [sense for main in mains for sense in main.glosses]
        glosses = [sense.get(gloss_language, "") for sense in senses]
        for form, morph_type in forms:
            bare, kind = by_hyphens(form.removeprefix("*") if "bound" in morph_type else form)
            if "phrase" in morph_type and " " in form:
                found.skip(PHRASE, form, entry.line)
            elif morph_type.endswith("fix") and morph_type not in _KINDS:
                found.skip("that are affixes other than prefixes and suffixes", form, entry.line)
            elif not _ZERO_MORPH.fullmatch(form) or not morph_type.endswith("fix"):
                kind = "word" if "clitic" in morph_type else _KINDS.get(morph_type, kind)
                found.add(bare, tags, entry.line, kind, glosses=glosses)


def _forms(entry: _Entry, language: str) -> list[tuple[str, str]]:
    """The entry's spellings in one writing system, each with its morph type."""
    lexeme, citation = entry.lexeme.spellings.get(language), entry.citation.get(language)
    bound = bool(lexeme and citation and is_bound(lexeme, citation))
    forms = [
        (spellings[language], "bound stem" if bound and morph_type in _FREE_TYPES else morph_type)
        for spellings, morph_type in (entry.lexeme, *entry.variants)
        if language in spellings
    ]
    whole_word = entry.lexeme.morph_type.removeprefix("bound ")
    plural = entry.plural.get(language, "")
    forms[1:1] = [
        (word, whole_word) for word in (citation, "" if " " in plural else plural) if word
    ]
    return forms


def _main_entries(entry: _Entry, by_id: Mapping[str, _Entry]) -> Sequence[_Entry]:
    """The entry if it has tags, or else the entries that it is a variant of, at any remove."""
    if entry.tags:
        return [entry]
    mains, keys = list[_Entry](), list(entry.variant_of)
    for key in keys:
        if main := by_id.get(key):
            mains.append(main)
            keys += [] if main.tags else [other for other in main.variant_of if other not in keys]
    return mains


def _gloss_language(entries: Sequence[_Entry], found: Collector) -> str:
    """English, unless another language has far more glosses."""
    counts = Counter(code for entry in entries for sense in entry.glosses for code in sense)
    language = max(counts, key=lambda code: counts[code] * (1 + 3 * (code == "en")), default="")
    if len(counts) > 1:
        found.notes.append(f"glosses in {language}")
    return language


def _writing_system(entries: Sequence[_Entry], chosen: str | None, found: Collector) -> str:
    counts = Counter(
        language for entry in entries for language in entry.lexeme.spellings or entry.citation
    )
    ranked = sorted(counts, key=lambda code: (bool(NOT_AN_ORTHOGRAPHY.search(code)), -counts[code]))
    if chosen and ranked and chosen not in ranked:
        raise found.error(None, f"no headword is in {chosen!r}; choose from {ranked}")
    language = chosen or next(iter(ranked), "")
    others = [code for code in ranked if code != language]
    hint = Message(" (%s chooses another: %s)", Option("lexicon_language"), ", ".join(others))
    found.notes.append(Message("writing system %s%s", language, hint if others else ""))
    return language


def _parse(file: TextFile) -> list[_Entry]:
    """Only what is needed of each entry is kept, so that examples and notes do not fill memory."""
    if (root := root_name(Opening.of(file)).rpartition(":")[2]) not in ("", "lift"):
        raise InputError(f"{file.name}: this XML is <{root[:40]}>; export the lexicon as LIFT")
    entries = []

    def take(child: Element) -> None:
        for element in child.iter():
            element.tag = element.tag.rpartition(":")[2]  # without the prefix of a namespace
        if child.tag == "entry":
            entries.append(_entry(child, line_of(child)))
        child.clear()

    texts = (text for text, _ in file.pieces())
    # XML allows nothing before its declaration, but files that were edited have blank lines there.
    first = re.sub(r"\A(\s+)<\?xml[^>\n]*>", r"\1", next(texts, "").lstrip(BOM))
    parse_xml(file, (text.encode(errors="surrogatepass") for text in chain([first], texts)), take)
    return entries


def _entry(element: Element, line: int) -> _Entry:
    morph_type = _morph_type(element)
    variants = element.findall("variant")
    senses = list(_senses(element))
    return _Entry(
        line,
        [key for item in (element, *senses) for name in ("id", "guid") if (key := item.get(name))],
        _Form(_spellings(element.find("lexical-unit")), morph_type),
        [_Form(_spellings(variant), _morph_type(variant) or morph_type) for variant in variants],
        _spellings(element.find("citation")),
        _spellings(element.find("field[@type='Plural']")),
        [info.get("value", "") for sense in senses for info in sense.findall("grammatical-info")],
        [glosses for sense in senses if (glosses := _glosses(sense))],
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


def _glosses(sense: Element) -> dict[str, str]:
    return _spellings(sense.find("definition")) | _spellings(sense, "gloss")


def _spellings(element: Element | None, child: str = "form") -> dict[str, str]:
    """The text in each writing system."""
    return {
        form.get("lang", ""): spelling
        for form in ([] if element is None else element.findall(child))
        for text in form.findall("text")
        if (spelling := "".join(text.itertext()).strip())
    }
