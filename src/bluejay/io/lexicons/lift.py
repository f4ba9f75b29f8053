"""LIFT, the XML that FieldWorks (FLEx) and WeSay export."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.data.lexeme import Allomorph, Sense
from bluejay.data.lexicon import extend_entry
from bluejay.data.spelling import compose
from bluejay.errors import InputError, Message, Option
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.xml_tree import NOT_AN_ORTHOGRAPHY, line_of, parse_xml, root_name
from bluejay.io.lexicons.collector import Collector, allomorph, is_bound
from bluejay.io.lexicons.lift_writing import GUESS
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import BOM, TextFile

_FREE_TYPES = ("root", "stem")
_GUESSED = re.compile(rf"{GUESS}(\S+)")


class _Form(NamedTuple):
    spellings: Mapping[str, str]
    """By writing system."""
    morph_type: str
    environments: tuple[str, ...]


class _Sense(NamedTuple):
    glosses: Mapping[str, tuple[str, ...]]
    """By language."""
    tags: tuple[str, ...]
    was_guessed: bool


class _Entry(NamedTuple):
    line: int
    ids: Sequence[str]
    lexeme: _Form
    variants: Sequence[_Form]
    citation: Mapping[str, str]
    plural: Mapping[str, str]
    homograph: str
    senses: Sequence[_Sense]
    variant_of: Sequence[str]
    deleted: bool
    guid: str

    @property
    def tags(self) -> list[str]:
        return [tag for sense in self.senses for tag in sense.tags]


def read_lift(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    entries = _parse(file.as_xml())
    language = _writing_system(entries, options.lexicon_language, found)
    gloss_language = _gloss_language(entries, found)
    by_id = {key: entry for entry in entries if not entry.deleted for key in entry.ids}
    for entry in entries:
        if entry.deleted:
            found.skip("deleted", entry.lexeme.spellings.get(language, ""), entry.line)
            continue
        if entry.senses and all(s.was_guessed and not (s.glosses or s.tags) for s in entry.senses):
            found.skip(
                "with only guessed glosses", entry.lexeme.spellings.get(language, ""), entry.line
            )
            continue
        if not (forms := _allomorphs(entry, language)) and not _whole_words(entry, language):
            found.skip(f"with no form in {language!r}", line=entry.line)
        mains = _main_entries(entry, by_id)
        tags = [tag for main in mains for tag in main.tags]
        senses = [
            Sense(sense.glosses.get(gloss_language, ()), sense.tags)
            for sense in _senses_of(entry, mains)
        ]
        glosses = [gloss for sense in senses for gloss in sense.glosses]
        for morph in (*forms[:1], *_whole_words(entry, language), *forms[1:]):
            found.add_morph(morph, tags, glosses, entry.line)
        headword = entry.citation.get(language) or entry.lexeme.spellings.get(language)
        if forms := forms or _whole_words(entry, language)[:1]:
            in_flex = (entry.guid, entry.lexeme.morph_type) if entry.guid else ()
            found.add_lexeme(headword or forms[0].form, entry.homograph, forms, senses, *in_flex)


def _allomorphs(entry: _Entry, language: str) -> list[Allomorph]:
    """The lexeme form and its variants in one writing system."""
    lexeme, citation = entry.lexeme.spellings.get(language), entry.citation.get(language)
    bound = bool(lexeme and citation and is_bound(lexeme, citation))
    found = []
    for spellings, kind, environments in (entry.lexeme, *entry.variants):
        if form := spellings.get(language):
            morph = allomorph(form.removeprefix("*") if "bound" in kind else form, kind)
            kind = f"bound {morph.kind}" if bound and morph.kind in _FREE_TYPES else morph.kind
            found.append(Allomorph(morph.form, kind, environments))
    return found


def _whole_words(entry: _Entry, language: str) -> list[Allomorph]:
    """The citation form and the plural."""
    plural, kind = entry.plural.get(language, ""), entry.lexeme.morph_type.removeprefix("bound ")
    words = entry.citation.get(language), "" if " " in plural else plural
    return [allomorph(word, kind) for word in words if word]


def _senses_of(entry: _Entry, mains: Sequence[_Entry]) -> list[_Sense]:
    """A variant entry takes from its main entries the glosses or the tags that it lacks."""
    if not any(sense.glosses for sense in entry.senses):
        return [sense for main in mains for sense in main.senses]
    inherited = () if entry.tags else tuple(tag for main in mains for tag in main.tags)
    return [sense._replace(tags=sense.tags or inherited) for sense in entry.senses]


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
    counts = Counter(code for entry in entries for sense in entry.senses for code in sense.glosses)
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
        _Form(_spellings(element.find("lexical-unit")), morph_type, _environments(element)),
        [_Form(_spellings(v), _morph_type(v) or morph_type, _environments(v)) for v in variants],
        _spellings(element.find("citation")),
        _spellings(element.find("field[@type='Plural']")),
        element.get("order", ""),
        list(map(_sense, senses)),
        [
            relation.get("ref", "")
            for relation in element.findall("relation[@type='_component-lexeme']")
            if relation.find("trait[@name='variant-type']") is not None
        ],
        "dateDeleted" in element.attrib,
        element.get("guid", ""),
    )


def _senses(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag in ("sense", "subsense"):
            yield child
            yield from _senses(child)


def _morph_type(element: Element) -> str:
    trait = element.find("trait[@name='morph-type']")
    return "" if trait is None else trait.get("value", "").strip().lower()


def _environments(element: Element) -> tuple[str, ...]:
    return tuple(trait.get("value", "") for trait in element.findall("trait[@name='environment']"))


def _sense(sense: Element) -> _Sense:
    """A definition stands in for the glosses of a language that has none.

    A gloss is left out while a note records it as a guess.
    """
    notes = (text for note in sense.findall("note") for _, text in _texts(note, "form"))
    guesses = {guess for note in notes for guess in _GUESSED.findall(note)}
    glosses: dict[str, tuple[str, ...]] = {}
    for language, text in _texts(sense, "gloss"):
        if compose(text) not in map(compose, guesses):  # FLEx takes accents apart
            extend_entry(glosses, language, [text])
    defined = {language: (text,) for language, text in _texts(sense.find("definition"), "form")}
    tags = tuple(info.get("value", "") for info in sense.findall("grammatical-info"))
    return _Sense(defined | glosses, tags, bool(guesses))


def _spellings(element: Element | None) -> dict[str, str]:
    """The text in each writing system."""
    return dict(_texts(element, "form"))


def _texts(element: Element | None, child: str) -> Iterator[tuple[str, str]]:
    for form in [] if element is None else element.findall(child):
        for text in form.findall("text"):
            if spelling := "".join(text.itertext()).strip():
                yield form.get("lang", ""), spelling
