"""A model of a FLEx project and of its two importers. It uses nothing of bluejay's."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import parse

MARKS = {
    "prefix": "{}-", "suffix": "-{}", "infix": "-{}-", "proclitic": "{}=", "enclitic": "={}",
    "bound stem": "*{}", "bound root": "*{}",
}  # fmt: skip


class Stored(NamedTuple):
    """An approved analysis. Each morph is its form, and the gloss of the sense that it reaches."""

    morphs: tuple = ()
    gloss: str = ""
    category: str = ""


@dataclass
class Entry:
    number: str
    guid: str = ""
    senses: dict = field(default_factory=dict)
    """Glosses, by the sense's id."""
    allomorphs: set = field(default_factory=set)


def nfd(text):
    return unicodedata.normalize("NFD", text)


def is_approved(element):
    return element.get("analysisStatus", "humanApproved") == "humanApproved"


def cells(element):
    return {item.get("type"): item.text or "" for item in element.iterfind("item")}


def categories_in(export):
    paths = (
        ".//word/item[@type='pos']",
        *(f".//*[@type='{kind}']/*[@type='msa']" for kind in ("stem", "root")),
    )
    return {nfd(item.text or "") for path in paths for item in export.iterfind(path)}


class Flex:
    """The project that these files were exported from."""

    def __init__(self, export, lift=None):
        self.entries, self.categories, self.made = defaultdict(list), set(), []
        if lift:
            self.import_lift(lift)
        root = parse(export).getroot()
        for morph in root.iter("morph"):
            if "cf" in (own := cells(morph)):
                alike, number = self.entries[nfd(own["cf"])], own.get("hn", "0")
                if not (found := [entry for entry in alike if entry.number == number]):
                    alike += (found := [Entry(number)])
                if (gloss := nfd(own.get("gls", ""))) not in found[0].senses.values():
                    found[0].senses[gloss] = gloss
        self.categories |= categories_in(root)
        for item in root.iter("item"):
            item.text = nfd(item.text or "")
        words = [word for word in root.iterfind(".//words/word") if "txt" in cells(word)]
        self.held = list(map(self.analysis, words))
        """What each word has before any import."""
        pairs = zip(words, self.held, strict=True)
        self.by_guid = {word.get("guid"): own for word, own in pairs if word.get("guid")}
        self.phrases = {phrase.get("guid") for phrase in root.iter("phrase")} - {None}
        self.texts = {text.get("guid") for text in root.iter("interlinear-text")} - {None}
        self.made.clear()

    def category(self, name):
        if name and name not in self.categories:
            self.categories.add(name)
            self.made.append(name)
        return name

    def import_lift(self, path):
        root = parse(path).getroot()
        assert root.get("version") == "0.13"
        for new in root.iterfind("entry"):
            kind = new.find("trait[@name='morph-type']").get("value")
            form = nfd(new.findtext("lexical-unit/form/text")).strip("*-=")
            alike = self.entries[MARKS.get(kind, "{}").format(form)]
            if not (entry := next((e for e in alike if e.guid == new.get("guid")), None)):
                alike.append(entry := Entry("0", new.get("guid")))
            entry.number = new.get("order", "0")  # even that of an old entry
            entry.allomorphs |= {nfd(text.text) for text in new.iterfind("variant/form/text")}
            for sense in new.iterfind("sense"):
                entry.senses[sense.get("id")] = nfd(sense.findtext("gloss/text", ""))
                for named in sense.iterfind("grammatical-info"):
                    self.category(nfd(named.get("value")))
                for named in sense.iterfind("*/trait[@name='from-part-of-speech']"):
                    self.category(nfd(named.get("value")))

    def import_text(self, path):
        """What each word of the texts has afterwards, apart from punctuation."""
        found = []
        for text in parse(path).iterfind("interlinear-text"):
            for phrase in text.iterfind("paragraphs/paragraph/phrases/phrase"):
                merges = text.get("guid") in self.texts
                assert not merges or phrase.get("guid") in self.phrases, "it would be doubled"
                words = (word for word in phrase.iterfind("words/word") if "txt" in cells(word))
                found += [self.word(word, merges) for word in words]
        return [self.by_guid[own] if isinstance(own, str) else own for own in found]

    def word(self, word, merges):
        if not merges or (guid := word.get("guid")) not in self.by_guid:
            return self.analysis(word)
        if (morphemes := word.find("morphemes")) is not None and (
            morphemes.get("analysisStatus") == "guess"
        ):
            return Stored()
        if gloss := self.gloss(word):  # every word with this guid gets it
            self.by_guid[guid] = self.by_guid[guid]._replace(gloss=gloss)
        return guid

    def gloss(self, word):
        items = filter(is_approved, word.iterfind("item[@type='gls']"))
        return nfd(next((item.text or "" for item in items), ""))

    def analysis(self, word):
        morphemes = word.find("morphemes")
        if morphemes is not None and not is_approved(morphemes):
            return Stored()
        morphs = tuple(self.morph(cells(morph)) for morph in word.iterfind("morphemes/morph"))
        if not (morphs or self.gloss(word)):
            return Stored()
        return Stored(morphs, self.gloss(word), self.category(nfd(cells(word).get("pos", ""))))

    def morph(self, own):
        entries = self.entries.get(own.get("cf"), [])
        entries = [entry for entry in entries if entry.number == own.get("hn", "0")] or entries
        is_found = any(own.get("gls") in entry.senses.values() for entry in entries)
        return own["txt"].strip("*-=~"), own["gls"].strip("-=") if is_found else ""
