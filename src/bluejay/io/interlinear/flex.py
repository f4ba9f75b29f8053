"""The interlinear text that FieldWorks (FLEx) exports. Its tiers are writing systems."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from xml.etree.ElementTree import Element

from bluejay.data.leipzig import unsegmented
from bluejay.data.morphemes import Kind
from bluejay.io import limits
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear import xml_tree
from bluejay.io.interlinear.document import Document, InterlinearFile
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_tags import NewTag
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, is_filled, milliseconds
from bluejay.io.interlinear.roles import Wanted, check_wanted, listing
from bluejay.io.interlinear.tokens import words_and_marks
from bluejay.io.words import check_sentence_size

log = logging.getLogger(__name__)

_OUR_GUESS = "guessByStatisticalAnalysis"
_ROLES = {"txt": "words", "cf": "words", "gls": "gloss", "pos": "tag", "msa": "tag"}
_NOTES = {"note": "note", "lit": "literal_translation"}
_WORDS = re.compile(rb"<words[\s>]")


class FlexFile(InterlinearFile):
    is_plain_text = False
    is_typed = False
    takes_tags = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        is_named = xml_tree.root_name(opening) in ("document", "interlinear-text")
        return is_named and "<interlinear-text" in xml_tree.text_of(opening)

    def parse(self, wanted: Wanted) -> Document:
        _check_sizes(original := Original.of(self.file.as_xml()))
        export = _Export(original, wanted)
        sentences = list(export.sentences())
        chosen = {
            role: [name for name in names if name and (role, name) in export.read]
            for role, names in export.languages.items()
        }
        unused = [f"{role}={name}" for role, name in export.present - export.read]
        return Document(sentences, chosen, sorted(unused), export.with_tags)


def _check_sizes(original: Original) -> None:
    """Counting bytes is far quicker than parsing them."""
    if original.data.count(b"</word>") > limits.SENTENCE_WORDS:
        for start in (found.start() for found in _WORDS.finditer(original.data)):
            size = original.data.count(b"</word>", start, original.data.find(b"</words", start) + 1)
            original.check_sentence_size(size, start)


class _Export:
    def __init__(self, original: Original, wanted: Wanted) -> None:
        self.original, self.root = original, xml_tree.parse_xml(original.file, [original.data])
        if next(self.root.iter("interlinear-text"), None) is None:
            raise original.file.error(
                xml_tree.line_of(self.root), "FLEx's <interlinear-text> is missing"
            )
        self.present, self.read = set[tuple[str, str]](), set[tuple[str, str]]()
        """The roles and writing systems of the items in the file, and of those that were taken."""
        self.languages = self._writing_systems(wanted)
        self.translations = wanted.get("translation")
        self.elements: dict[AnalysedWord, Element | None] = {}
        """None for the words of a foreign run, which FLEx does not analyse."""

    def _writing_systems(self, wanted: Wanted) -> dict[str, list[str]]:
        """By role, those that the file uses. An item is read in the first that it has."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for words in self.root.iter("words"):
            for item in words.iter("item"):
                if (role := _ROLES.get(item.get("type", ""))) and (item.text or len(item)):
                    counts[role][item.get("lang", "")] += 1
        self.present = {(role, name) for role, names in counts.items() for name in names if name}
        known = dict.fromkeys(item.get("lang", "") for item in self.root.iter("item"))
        check_wanted(self.original.file, wanted, known, listing(known))
        languages = {}
        for role in "words", "gloss", "tag":
            used = [name for name, _ in counts[role].most_common()]
            used.sort(key=lambda name: bool(xml_tree.NOT_AN_ORTHOGRAPHY.search(name)))
            languages[role] = list(wanted.get(role, used))
        return languages

    def sentences(self) -> Iterator[Phrase]:
        for text in self.root.iter("interlinear-text"):
            title: str | None = _any_text(text, "title")
            about = [
                (f"meta::{item.get('type', '')}", _content(item))
                for item in text.iterfind("item")
                if _content(item) != title
            ]
            # Older exports call a phrase `word`.
            for phrase in (child for phrases in text.iter("phrases") for child in phrases):
                yield (sentence := self._sentence(phrase, title, about))
                title, about = None, [] if sentence.words else about

    def _sentence(
        self, phrase: Element, title: str | None, about: Sequence[tuple[str, str]]
    ) -> Phrase:
        words = [word for own in phrase.iterfind("words/word") for word in self._words(own)]
        text = self._text(phrase, "txt") or _any_text(phrase, "txt")
        check_sentence_size(len(text.split()), xml_tree.line_of(phrase), self.original.file)
        translations = [
            ("_".join(item.get("lang", "und").split()), _content(item))
            for item in _items(phrase, "gls")
            if self.translations is None or item.get("lang") in self.translations
        ]
        notes = [(key, _content(i)) for kind, key in _NOTES.items() for i in _items(phrase, kind)]
        return Phrase(
            xml_tree.line_of(phrase),
            words or list(map(AnalysedWord, words_and_marks(text))),
            _any_text(phrase, "segnum"),
            text,
            translations,
            phrase.get("speaker", ""),
            milliseconds(phrase.get("begin-time-offset", "")),
            milliseconds(phrase.get("end-time-offset", "")),
            title,
            notes=[*about, *notes],
        )

    def _words(self, element: Element) -> list[AnalysedWord]:
        """FLEx counts numbers and whole runs of another language as punctuation."""
        marks = _items(element, "punct")
        if not marks or _any_text(element, "txt"):
            return [self._word(element)]
        language = "_".join(marks[0].get("lang", "").split())
        is_foreign = self.languages["words"][:1] not in ([], [language])
        words = [
            AnalysedWord(form, language=language * (is_foreign and any(map(str.isalpha, form))))
            for form in words_and_marks(_any_text(element, "punct"))
        ]
        self.elements |= dict.fromkeys(words)
        return words

    def _word(self, element: Element) -> AnalysedWord:
        morphemes = [
            Morph(
                (self._text(morph, "txt") or _any_text(morph, "txt")).removeprefix("*"),
                "".join(self._text(morph, kind) for kind in ("glsPrepend", "gls", "glsAppend")),
                self._text(morph, "msa"),
                _kind(morph.get("type", "")),
                self._text(morph, "cf").removeprefix("*"),
                _any_text(morph, "hn"),
            )
            for morph in element.iterfind("morphemes/morph")
        ]
        word = AnalysedWord("", self._text(element, "gls"), morphemes=morphemes)
        word.form = self._text(element, "txt") or _any_text(element, "txt")
        word.form = word.form or unsegmented(word.line("form"))
        # A guessed analysis has a guessed gloss and tag, though older exports do not mark those.
        guessed = word.morphemes_are_guesses = any(map(_status, element.iterfind("morphemes")))
        if (item := self._item(element, "gls")) is not None:
            word.gloss_is_guess = guessed or bool(_status(item))
        if (item := self._item(element, "pos")) is not None:
            setattr(word, "guess" if guessed or _status(item) else "tag", _content(item))
        self.elements[word] = element
        return word

    def _item(self, element: Element, kind: str) -> Element | None:
        """The item of this type in the best writing system that has one."""
        role, items = _ROLES.get(kind, "gloss"), _items(element, kind)
        for language in self.languages[role] if items else ():
            for item in items:
                if item.get("lang", "") == language and _content(item):
                    self.read.add((role, language))
                    return item
        return None

    def _text(self, element: Element, kind: str) -> str:
        item = self._item(element, kind)
        return "" if item is None else _content(item)

    def with_tags(self, tags: Mapping[AnalysedWord, NewTag]) -> bytes:
        if unplaced := [word.form for word in tags if word not in self.elements]:
            log.warning(
                "%s: %d words, such as %r, get no tag until FLEx has cut their phrases into words",
                *(self.original.file.name, len(unplaced), unplaced[0]),
            )
        analysis = (
            n.get("lang", "") for n in self.root.iter("language") if "vernacular" not in n.attrib
        )
        language = next(iter([*self.languages["tag"], *self.languages["gloss"], *analysis]), "en")
        placed = ((self.elements.get(word), tag) for word, tag in tags.items())
        edits = [
            e for own, tag in placed if own is not None for e in self._edits(own, tag, language)
        ]
        return self.original.edited(edits, "xmlcharrefreplace")

    def _edits(self, word: Element, tag: NewTag, language: str) -> Iterator[Edit]:
        old = _items(word, "pos")
        # FLEx's own guesses repeat analyses that the linguist approved elsewhere, so they stay.
        kept = ("", "guess", "guessByHumanApproved") if tag.is_guess else ("",)
        if any(is_filled(_content(i)) and _status(i) in kept for i in old):
            return
        status = f' analysisStatus="{_OUR_GUESS}"' if tag.is_guess else ""
        new = f'<item type="pos" lang="{escape(language)}"{status}>{escape(tag.name, False)}</item>'
        same = [item for item in old if item.get("lang", "") == language]
        if same:
            yield xml_tree.replacing(self.original, same[0], new)
        else:
            yield xml_tree.following(self.original, word[-1], new)


def _items(element: Element, kind: str) -> list[Element]:
    return [child for child in element if child.get("type") == kind and child.tag == "item"]


def _content(item: Element) -> str:
    """An item holds text, or runs of it in different styles."""
    return "".join(run.text or "" for run in (list(item) or [item])).strip()


def _any_text(element: Element, kind: str) -> str:
    return next(filter(None, map(_content, _items(element, kind))), "")


def _status(item: Element) -> str:
    """Which kind of guess the item is. Empty if a person approved it."""
    status = item.get("analysisStatus", "")
    return status if status.startswith("guess") else ""


def _kind(morph_type: str) -> Kind | None:
    kinds: tuple[Kind, ...] = ("clitic", "prefix", "suffix", "infix")
    for kind in kinds:
        if kind in morph_type:
            return kind
    return "infix" if morph_type.endswith("fix") else "stem" if morph_type else None
