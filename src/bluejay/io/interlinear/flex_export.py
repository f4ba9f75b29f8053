"""The phrases and words of a FLEx export, with the elements that they were read from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from xml.etree.ElementTree import Element

from bluejay.data.leipzig import unsegmented
from bluejay.io.interlinear import own_cells, xml_tree
from bluejay.io.interlinear.flex_items import (
    NO_GLOSS,
    any_text,
    as_we_had_it,
    content,
    edited,
    items_of,
    kind_of,
    status_of,
)
from bluejay.io.interlinear.labels import Label
from bluejay.io.interlinear.new_files import VERNACULAR
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, milliseconds
from bluejay.io.interlinear.roles import Wanted, check_wanted, listing
from bluejay.io.interlinear.tokens import words_and_marks
from bluejay.io.words import check_sentence_size

_OWN = {name: key for key, name in own_cells.NAMES.items()}
_ROLES = {
    NO_GLOSS: "gloss",
    "txt": "words",
    "cf": "words",
    "gls": "gloss",
    "pos": "tag",
    "msa": "tag",
}
_NOTES = {"note": "note", "lit": "literal_translation"}


class Export:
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
        self.is_copy = b'type="bluejay-' in original.data
        self.elements: dict[AnalysedWord, Element] = {}
        self.uncut: dict[Element, dict[AnalysedWord, str]] = {}
        """The phrases that FLEx has not cut, with our words of them and their spellings."""

    @property
    def words(self) -> Iterator[Element]:
        return self.root.iterfind(".//words/word")

    @cached_property
    def written(self) -> dict[str, str]:
        """The writing system for a new item of each type."""
        listed = (n for n in self.root.iter("language") if n.get("vernacular") != "true")
        own = *self.languages["gloss"], *self.languages["tag"], *(n.get("lang", "") for n in listed)
        gloss = next(iter(own), "en")
        texts = (i.get("lang", "") for phrase in self.uncut for i in items_of(phrase, "txt"))
        words = next(iter([*self.languages["words"], *texts]), VERNACULAR)
        tag = next(iter(self.languages["tag"]), gloss)
        return {"txt": words, "cf": words, "hn": words, "gls": gloss, "msa": tag, "pos": tag}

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
        """Reading them fills `elements` and `uncut`."""
        for text in self.root.iter("interlinear-text"):
            title: str | None = any_text(text, "title")
            about = [
                (f"meta::{item.get('type', '')}", content(item))
                for item in text.iterfind("item")
                if content(item) != title
            ]
            # Older exports call a phrase `word`.
            for phrase in (child for phrases in text.iter("phrases") for child in phrases):
                yield (sentence := self._sentence(phrase, title, about))
                title, about = None, [] if sentence.words else about

    def _sentence(
        self, phrase: Element, title: str | None, about: Sequence[tuple[str, str]]
    ) -> Phrase:
        words = [word for own in phrase.iterfind("words/word") for word in self._words(own)]
        text = self._text(phrase, "txt") or any_text(phrase, "txt")
        check_sentence_size(len(text.split()), xml_tree.line_of(phrase), self.original.file)
        translations = [
            ("_".join(item.get("lang", "und").split()), content(item))
            for item in items_of(phrase, "gls")
            if self.translations is None or item.get("lang") in self.translations
        ]
        notes = [(key, content(i)) for kind, key in _NOTES.items() for i in items_of(phrase, kind)]
        if not words:
            self.uncut[phrase] = {AnalysedWord(form): form for form in words_and_marks(text)}
        return Phrase(
            xml_tree.line_of(phrase),
            words or list(self.uncut[phrase]),
            any_text(phrase, "segnum"),
            text,
            translations,
            phrase.get("speaker", ""),
            milliseconds(phrase.get("begin-time-offset", "")),
            milliseconds(phrase.get("end-time-offset", "")),
            title,
            notes=[*about, *notes],
            guid=phrase.get("guid", ""),
        )

    def _words(self, element: Element) -> list[AnalysedWord]:
        """FLEx counts numbers and whole runs of another language as punctuation."""
        marks = items_of(element, "punct")
        if not marks or any_text(element, "txt"):
            return [self._word(element)]
        language = "_".join(marks[0].get("lang", "").split())
        is_foreign = self.languages["words"][:1] not in ([], [language])
        words = [
            AnalysedWord(form, language=language * (is_foreign and any(map(str.isalpha, form))))
            for form in words_and_marks(any_text(element, "punct"))
        ]
        for word in words:
            word.is_closed = True  # FLEx does not analyse them
        return words

    def _word(self, element: Element) -> AnalysedWord:
        morphemes = [
            Morph(
                (self._text(morph, "txt") or any_text(morph, "txt")).removeprefix("*"),
                "".join(self._text(morph, kind) for kind in ("glsPrepend", "gls", "glsAppend")),
                self._text(morph, "msa"),
                kind_of(morph.get("type", "")),
                self._text(morph, "cf").removeprefix("*"),
                self._ours(morph, "hn", any_text(morph, "hn")),
            )
            for morph in element.iterfind("morphemes/morph")
        ]
        word = AnalysedWord("", self._text(element, "gls"), morphemes=morphemes)
        word.form = self._text(element, "txt") or any_text(element, "txt")
        word.form = word.form or unsegmented(word.line("form"))
        # A guessed analysis has a guessed gloss and tag, though older exports do not mark those.
        marked = [own for own in element.iterfind("morphemes") if status_of(own)]
        mended = edited(element) if self.is_copy else None
        if mended is not None:
            word.own[own_cells.GUESSED] = ""  # so that the next copy brings its marks up to date
        guesses = {own for own in element if marked or status_of(own)}.difference(mended or ())
        word.morphemes_are_guesses = not guesses.isdisjoint(marked)
        if (item := self.item(element, "gls")) is not None:
            word.gloss_is_guess = item in guesses
        if (item := self.item(element, "pos")) is not None:
            setattr(word, "guess" if item in guesses else "tag", self._text(element, "pos"))
        for item in (item for item in element if item.get("type") in _OWN):
            key, is_guess = _OWN[item.get("type", "")], bool(status_of(item)) and item in guesses
            cell = content(item)
            if key == "confidence":  # only the status tells whose a label is
                cell, is_guess = f"{cell}?", True
            word.own[key] = (
                own_cells.marked_tag(Label(cell, is_guess)) if key == "word_tag" else cell
            )
            if is_guess:
                word.own[own_cells.GUESSED] = f"{word.own.get(own_cells.GUESSED, '')} {key}"
        self.elements[word] = element
        return word

    def item(self, element: Element, kind: str) -> Element | None:
        """The item of this type in the best writing system that has one."""
        role, items = _ROLES.get(kind, "gloss"), items_of(element, kind)
        for language in self.languages[role] if items else ():
            for item in items:
                if item.get("lang", "") == language and content(item):
                    self.read.add((role, language))
                    return item
            if kind == "gls" and any(
                i.get("lang") == language for i in items_of(element, NO_GLOSS)
            ):
                break
        return None

    def _text(self, element: Element, kind: str) -> str:
        item = self.item(element, kind)
        return "" if item is None else self._ours(element, kind, content(item))

    def _ours(self, element: Element, kind: str, text: str) -> str:
        return as_we_had_it(element, kind, text) if self.is_copy else text
