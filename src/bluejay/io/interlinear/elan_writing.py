"""Adding tags to an ELAN file, on tiers of their own."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import count
from textwrap import indent
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.io.interlinear.elan_layout import OWN_TAGS, OWN_WORDS
from bluejay.io.interlinear.elan_tiers import Annotation, ElanTier
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_tags import NewTag
from bluejay.io.interlinear.phrase import AnalysedWord
from bluejay.io.interlinear.xml_tree import following, replacing

_CONSTRAINTS = {OWN_WORDS: "Symbolic_Subdivision", OWN_TAGS: "Symbolic_Association"}
# The schema's order, up to the last kind of element that we add.
_ORDER = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")


class Utterance(NamedTuple):
    annotation: Annotation
    words: Sequence[AnalysedWord]
    places: Sequence[Annotation]
    """The annotation of each word. None at all if the utterance is not cut into words."""
    stale: Sequence[Annotation] = ()
    """Words that we added before its transcription was changed."""


def with_tags(
    original: Original,
    root: Element,
    utterances: Sequence[Utterance],
    tags: Mapping[AnalysedWord, NewTag],
) -> bytes:
    additions = _Additions(original, root)
    for utterance in utterances:
        if any(word in tags for word in utterance.words):
            additions.tag(utterance, tags)
    return original.edited(additions.edits(), "xmlcharrefreplace")


class _Additions:
    def __init__(self, original: Original, root: Element) -> None:
        self.original, self.root = original, root
        self.wrappers = {own: outer for outer in root.iterfind("TIER/ANNOTATION") for own in outer}
        taken = {element.get("ANNOTATION_ID") for element in self.wrappers}
        self.ids = (new for number in count(1) if (new := f"bluejay{number}") not in taken)
        self.tiers = {tier.get("TIER_ID", ""): tier for tier in root.iterfind("TIER")}
        self.new_tiers: dict[str, dict[str, str]] = {}
        self.annotations: dict[str, list[str]] = {}
        """The new ones, by tier."""
        self.changes: list[Edit] = []
        self.own = {
            (tier.get("LINGUISTIC_TYPE_REF"), tier.get("PARENT_REF")): name
            for name, tier in self.tiers.items()
        }

    def tag(self, utterance: Utterance, tags: Mapping[AnalysedWord, NewTag]) -> None:
        above = utterance.annotation.tier
        if utterance.places:
            word_tier = utterance.places[0].tier
            old = word_tier.child_of_type(OWN_TAGS)
            for word, place in zip(utterance.words, utterance.places, strict=True):
                if word in tags and (found := place.related(old)):
                    value = found[0].element.find("ANNOTATION_VALUE")
                    if value is not None:
                        self.changes.append(replacing(self.original, value, _value(tags[word])))
                elif word in tags:
                    self._add(self._tier(OWN_TAGS, word_tier.name, above), place.id, tags[word])
            return
        for old_word in utterance.stale:
            for gone in old_word, *old_word.related(old_word.tier.child_of_type(OWN_TAGS)):
                self.changes.append(replacing(self.original, self.wrappers[gone.element], ""))
        words, previous = self._tier(OWN_WORDS, above.name, above), ""
        for word in utterance.words:
            previous = self._add(words, utterance.annotation.id, word.form, previous)
            if cell := tags.get(word) or word.own_cell:
                self._add(self._tier(OWN_TAGS, words, above), previous, cell)

    def _tier(self, kind: str, parent: str, sentences: ElanTier) -> str:
        """The name of our tier of this type under a parent, which is added if it is new."""
        if (kind, parent) not in self.own:
            stem = f"{kind}@{sentences.speaker}" if sentences.speaker else kind
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            name = next(n for n in names if n not in self.tiers and n not in self.new_tiers)
            self.own[kind, parent] = name
            self.new_tiers[name] = {
                "LINGUISTIC_TYPE_REF": kind,
                "PARENT_REF": parent,
                **({"PARTICIPANT": sentences.speaker} if sentences.speaker else {}),
                "TIER_ID": name,
            }
        return self.own[kind, parent]

    def _add(self, tier: str, parent: str, value: NewTag | str, previous: str = "") -> str:
        new = next(self.ids)
        links = {"ANNOTATION_ID": new, "ANNOTATION_REF": parent}
        links |= {"PREVIOUS_ANNOTATION": previous} if previous else {}
        annotation = _element("ANNOTATION", {}, _element("REF_ANNOTATION", links, _value(value)))
        self.annotations.setdefault(tier, []).append(annotation)
        return new

    def edits(self) -> Iterator[Edit]:
        yield from self.changes
        for name, annotations in self.annotations.items():
            text, old = "\n".join(annotations), self.tiers.get(name)
            if old is None:
                yield self._appended("TIER", self.new_tiers[name], text)
            elif len(old):
                yield following(self.original, old[-1], text)
            else:
                yield replacing(self.original, old, _element("TIER", old.attrib, text))
        types = {t.get("LINGUISTIC_TYPE_ID") for t in self.root.iterfind("LINGUISTIC_TYPE")}
        constraints = {c.get("STEREOTYPE") for c in self.root.iterfind("CONSTRAINT")}
        used = {tier["LINGUISTIC_TYPE_REF"] for tier in self.new_tiers.values()} - types
        for kind in sorted(used):
            attributes = {"CONSTRAINTS": _CONSTRAINTS[kind], "GRAPHIC_REFERENCES": "false"}
            attributes |= {"LINGUISTIC_TYPE_ID": kind, "TIME_ALIGNABLE": "false"}
            yield self._appended("LINGUISTIC_TYPE", attributes)
        for constraint in sorted({_CONSTRAINTS[kind] for kind in used} - constraints):
            yield self._appended("CONSTRAINT", {"STEREOTYPE": constraint})

    def _appended(self, tag: str, attributes: Mapping[str, str], content: str = "") -> Edit:
        earlier = _ORDER[: _ORDER.index(tag) + 1]
        last = [element for element in self.root if element.tag in earlier][-1]
        return following(self.original, last, _element(tag, attributes, content))


def _value(value: NewTag | str) -> str:
    return f"<ANNOTATION_VALUE>{escape(str(value), False)}</ANNOTATION_VALUE>"


def _element(tag: str, attributes: Mapping[str, str], content: str = "") -> str:
    start = "".join([tag, *(f' {name}="{escape(value)}"' for name, value in attributes.items())])
    return f"<{start}>\n{indent(content, '    ')}\n</{tag}>" if content else f"<{start}/>"
