"""The interlinear text that FieldWorks (FLEx) exports. Its tiers are writing systems."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element

from bluejay.data.leipzig import unsegmented
from bluejay.data.morphemes import Kind
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear import xml_tree
from bluejay.io.interlinear.document import Document, InterlinearFile, NewTag
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, is_filled
from bluejay.io.interlinear.roles import Wanted, check_wanted, listing

log = logging.getLogger(__name__)

_OUR_GUESS = "guessByStatisticalAnalysis"
_ROLES = {"txt": "words", "gls": "gloss", "pos": "tag", "msa": "tag"}
# The words and marks of a phrase that FLEx has not yet cut.
_PIECE = re.compile(
    r"""[.,;!?"«»“”()]{1,9}(?!\S)|(?<!\S)["«“(]+|\S+?(?=[.,;!?"«»“”()]{0,9}(?!\S))"""
)


class FlexFile(InterlinearFile):
    is_plain_text = False
    splits_punctuation = False
    takes_tags = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        is_named = xml_tree.root_name(opening) in ("document", "interlinear-text")
        return is_named and "<interlinear-text" in xml_tree.text_of(opening)

    def parse(self, wanted: Wanted) -> Document:
        export = _Export(Original.of(self.file.as_xml()), wanted)
        sentences = list(export.sentences())
        chosen = {role: names[:1] for role, names in export.languages.items() if any(names)}
        unused = [name for names in export.languages.values() for name in names[1:]]
        return Document(sentences, chosen, unused, export.with_tags)


class _Export:
    def __init__(self, original: Original, wanted: Wanted) -> None:
        self.original, self.root = original, xml_tree.parse_xml(original.file, [original.data])
        if next(self.root.iter("interlinear-text"), None) is None:
            raise original.file.error(
                xml_tree.line_of(self.root), "FLEx's <interlinear-text> is missing"
            )
        self.languages = self._writing_systems(wanted)
        self.translations = wanted.get("translation")
        self.elements: dict[AnalysedWord, Element] = {}

    def _writing_systems(self, wanted: Wanted) -> dict[str, list[str]]:
        """By role, those that the file uses, and first the one to read."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for words in self.root.iter("words"):
            for item in words.iter("item"):
                if (role := _ROLES.get(item.get("type", ""))) and (item.text or len(item)):
                    counts[role][item.get("lang", "")] += 1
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
            # Older exports call a phrase `word`.
            for phrase in (child for phrases in text.iter("phrases") for child in phrases):
                yield self._sentence(phrase, title)
                title = None

    def _sentence(self, phrase: Element, title: str | None) -> Phrase:
        words = list(map(self._word, phrase.iterfind("words/word")))
        text = self._text(phrase, "txt") or _any_text(phrase, "txt")
        translations = {
            "_".join(item.get("lang", "und").split()): _content(item)
            for item in _items(phrase, "gls")
            if self.translations is None or item.get("lang") in self.translations
        }
        return Phrase(
            xml_tree.line_of(phrase),
            words or list(map(AnalysedWord, _PIECE.findall(text))),
            _any_text(phrase, "segnum"),
            text,
            translations,
            phrase.get("speaker", ""),
            _offset(phrase, "begin"),
            _offset(phrase, "end"),
            title,
        )

    def _word(self, element: Element) -> AnalysedWord:
        morphemes = [
            Morph(
                (self._text(morph, "txt") or _any_text(morph, "txt")).removeprefix("*"),
                "".join(self._text(morph, kind) for kind in ("glsPrepend", "gls", "glsAppend")),
                self._text(morph, "msa"),
                _kind(morph.get("type", "")),
            )
            for morph in element.iterfind("morphemes/morph")
        ]
        word = AnalysedWord("", self._text(element, "gls"), morphemes=morphemes)
        word.form = self._text(element, "txt") or _any_text(element, "txt")
        word.form = word.form or _any_text(element, "punct") or unsegmented(word.line("form"))
        # A guessed analysis has a guessed gloss and tag, though older exports do not mark those.
        guessed = word.morphemes_are_guesses = any(map(_status, element.iterfind("morphemes")))
        if (item := self._item(element, "gls")) is not None:
            word.gloss_is_guess = guessed or bool(_status(item))
        if (item := self._item(element, "pos")) is not None:
            setattr(word, "guess" if guessed or _status(item) else "tag", _content(item))
        self.elements[word] = element
        return word

    def _item(self, element: Element, kind: str) -> Element | None:
        """The item of this type in the writing system that is read."""
        language = self.languages[_ROLES.get(kind, "gloss")][:1]
        return next((i for i in _items(element, kind) if i.get("lang", "") in language), None)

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
        placed = ((self.elements[word], tag) for word, tag in tags.items() if word in self.elements)
        edits = [edit for element, tag in placed for edit in self._edits(element, tag, language)]
        return self.original.edited(edits, "xmlcharrefreplace")

    def _edits(self, word: Element, tag: NewTag, language: str) -> Iterator[Edit]:
        old = _items(word, "pos")
        # FLEx's own guesses repeat analyses that the linguist approved elsewhere, so they stay.
        kept = ("", "guess", "guessByHumanApproved") if tag.is_guess else ("",)
        if _items(word, "punct") or any(is_filled(_content(i)) and _status(i) in kept for i in old):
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


def _offset(phrase: Element, side: str) -> int | None:
    time = phrase.get(f"{side}-time-offset", "")
    return int(time) if re.fullmatch("[0-9]{1,12}", time) else None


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
