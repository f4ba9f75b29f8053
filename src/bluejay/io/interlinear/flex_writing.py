"""Adding labels to a FLEx export, so that importing the copy approves a person's and no guess.

The importer skips `morphemes` and `gls` that have a guess's status. It takes no notice of that
status on `pos` or inside approved morphemes, and it drops a person's gloss beside guessed
morphemes. So those guesses are items of our own types.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import cast
from xml.etree.ElementTree import Element, fromstring

from bluejay.data.column import BLANK
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import given_part
from bluejay.data.universal_tags import as_xpos
from bluejay.io.interlinear.flex_export import Export
from bluejay.io.interlinear.flex_items import (
    NO_GLOSS,
    OUR_GUESS,
    STAMP,
    as_we_had_it,
    checks_of,
    content,
    copied,
    edited,
    items_of,
    new_item,
    standing_for,
    status_of,
    word_item,
)
from bluejay.io.interlinear.flex_morphs import Morphs, spelled
from bluejay.io.interlinear.flex_project import Project
from bluejay.io.interlinear.labels import Change, Label, Labels, beyond
from bluejay.io.interlinear.original import Edit
from bluejay.io.interlinear.own_cells import NAMES, RECORD, lines_of
from bluejay.io.interlinear.phrase import AnalysedWord, is_filled, one_line
from bluejay.io.interlinear.xml_tree import (
    Node,
    branch,
    following,
    removing,
    replacing,
    without_attribute,
)

_OWN = {*NAMES.values(), RECORD, "bluejay-pos"}
_WRITTEN_LIKE = {"gloss": "gls", "word_gloss": "gls", "tag": "msa", "word_tag": "pos"}


def copy(
    export: Export,
    lexicon: Lexicon | None,
    changes: Mapping[AnalysedWord, Change],
    apart: Set[AnalysedWord],
) -> bytes:
    morphs, edits = Morphs(export, Project(export, lexicon)), list[Edit]()
    importable = list(_importable(export))
    for word, element in export.elements.items():
        own, is_read = list[Edit](), not element.get("guid")
        if word in changes:
            changed = _Word(morphs, word, element, changes[word])
            own, is_read = list(changed.all_edits()), is_read or changed.approves
        edits += own
        importable += _decomposed(export, element, own) if is_read else ()
    for phrase, words in export.uncut.items():
        if not changes.keys().isdisjoint(words):
            edits += _cut(morphs, phrase, changes)
    if STAMP.encode() not in (data := export.original.data):
        line_end = data[len(data.rstrip(b"\r\n")) :].decode()
        importable.append(Edit(len(data), len(data), STAMP + line_end))
    return export.original.edited(edits and edits + importable, "xmlcharrefreplace")


def _decomposed(export: Export, word: Element, edits: Sequence[Edit]) -> Iterator[Edit]:
    """FLEx exports NFC, and finds a morph's entry only in NFD."""
    for item in word.iterfind("morphemes/morph/item[@type='cf']/../item"):
        if not unicodedata.is_normalized("NFD", item.text or ""):
            edit = replacing(export.original, item, copied(item))
            if not any(other.start <= edit.start < other.end for other in edits):
                yield edit


def _cut(morphs: Morphs, phrase: Element, changes: Mapping[AnalysedWord, Change]) -> Iterator[Edit]:
    """Words for a phrase that has only its text."""
    export, words = morphs.export, []
    for word, form in export.uncut[phrase].items():
        added = _Word(morphs, word, Element("word"), changes[word]).added if word in changes else []
        words.append(branch("word", {}, word_item(form, export.written["txt"]), *added))
    yield from (removing(export.original, empty) for empty in phrase.iterfind("words"))
    yield following(export.original, items_of(phrase, "txt")[-1], branch("words", {}, *words))


def _importable(export: Export) -> Iterator[Edit]:
    for text in export.root.iter("interlinear-text"):
        phrases = [cast(Node, phrase) for own in text.iter("phrases") for phrase in own]
        if phrases and not any(phrase.get("guid") for phrase in phrases):
            # A merge would find none of them, and put them all after the old ones.
            yield from without_attribute(export.original, text, "guid")
        for phrase in phrases:
            if phrase.tag == "word" and len(phrase):  # the importer skips the older name
                for start in phrase.start + len("<"), phrase.closing + len("</"):
                    yield Edit(start, start + len("word"), "phrase")


class _Word:
    """What must go from a word's element, and what must be added."""

    def __init__(
        self, morphs: Morphs, word: AnalysedWord, element: Element, change: Change
    ) -> None:
        self.morphs, self.export, self.element = morphs, morphs.export, element
        self.shown, old, self.new, _ = change
        self.gone, self.added, self.edits = list[Element](), list[str](), list[Edit]()
        self.is_touched = edited(element) is not None
        self.approves = False
        """Whether the importer must make or find another analysis for it."""
        self.status = next(filter(None, map(status_of, element.iterfind("morphemes"))), "")
        new = self.new
        confidence = new.confidence * new.has_guessed_analysis
        if (
            self.is_touched
            or old.confidence not in ("", confidence)
            or not new._replace(tag=new.tag.given).says_the_same(old._replace(tag=old.tag.given))
        ):
            self._rewrite(confidence.removesuffix("?"))
        elif new.says_the_same(old):
            return
        elif any(map(_is_flex_guess, self._open("pos"))):
            word.is_closed = True  # such a guess repeats what the linguist approved elsewhere
            return
        else:
            own = (item for kind in (NAMES["word_tag"], RECORD) for item in items_of(element, kind))
            self.gone += *self._open("pos"), *own
        if new.tag.is_guess:
            self._add_own("word_tag", new.tag)
        kept = (part for part in element if part not in self.gone)
        if checks := checks_of([*kept, *fromstring(f"<word>{''.join(self.added)}</word>")]):
            self.added.append(
                new_item(RECORD, self.export.written["gls"], " ".join(checks.values()))
            )

    def all_edits(self) -> Iterator[Edit]:
        original = self.export.original
        # With its guid, only the word's gloss is read, and FLEx's own guess would be approved.
        if self.approves or (
            self.status != OUR_GUESS and self._is_gone("morphemes[@analysisStatus]")
        ):
            yield from without_attribute(original, self.element, "guid")
        yield from self.edits
        yield from (removing(original, part) for part in self.gone)
        if self.added:
            yield following(original, self.element[-1], "\n".join(self.added))

    def _is_gone(self, path: str) -> bool:
        return self.element.find(path) in self.gone

    def _open(self, kind: str) -> list[Element]:
        """The items of this type that no person has approved."""
        items = items_of(self.element, kind)
        return [i for i in items if self.status or status_of(i) or not is_filled(content(i))]

    def _approved(self, kind: str) -> list[Element]:
        return [item for item in items_of(self.element, kind) if item not in self.gone]

    def _rewrite(self, confidence: str) -> None:
        self.gone += *self._open("gls"), *self._open("pos")
        self.gone += [item for item in self.element if item.get("type") in _OWN]
        new, given = self.new, given_part(self.new.morphemes)
        is_cut = not self.status and any(
            is_filled(content(item)) for item in self.element.iterfind("morphemes/morph/item")
        )
        is_mixed = bool(is_cut or given or new.gloss.is_given or new.tag.is_given)
        is_mixed |= bool(self._approved("gls") or self._approved("pos"))
        analysis = given if is_mixed else new.morphemes
        morphs, old = self.element.findall("morphemes/morph"), self.shown.morphemes
        if is_cut and len(morphs) == len(old) == len(given):
            self.edits += self.morphs.corrected(morphs, old, given, self.is_touched)
            self.approves = bool(self.edits)
        elif not is_cut or spelled(old) != spelled(given):
            self.gone += self.element.findall("morphemes")
            self.added += [self.morphs.whole(analysis, not is_mixed)] if analysis else []
            self.approves = is_cut or bool(given)
        is_analysed = bool(given or new.gloss.is_given or self._approved("gls"))
        self.approves |= self.is_touched and is_analysed
        tags = self._tags(is_analysed)
        self._add_gloss()
        self.added += tags or self._tag_of_morpheme()
        rest = beyond(Labels(new.morphemes), Labels(analysis))
        lemma = Label() if new.lemma == Labels(analysis).word_lemma else new.lemma
        for key, line in lines_of(rest._replace(lemma=lemma)).items():
            self._add_own(key, Label(line, key != "lemma" or lemma.is_guess))
        if confidence:
            self._add_own("confidence", Label(confidence, True))

    def _add_gloss(self) -> None:
        gloss, language = self.new.word_gloss, self.export.written["gls"]
        if (read := self.export.item(self.element, "gls")) in self._approved("gls"):
            assert read is not None
            if Label(one_line(content(read))) == gloss:
                return
            self.gone.append(read)
            self.approves, language = True, read.get("lang", language)
            if not gloss.is_given and self._approved("gls"):
                self.added.append(new_item(NO_GLOSS, language, BLANK))
        elif any(item.get("lang") == language for item in self._approved("gls")):
            return  # the reader was told to leave it
        # Without a gloss the importer doubles or loses analyses, so the morphemes' stands in.
        is_whole = all(morpheme.gloss != BLANK for morpheme in self.new.morphemes)
        if self.new.gloss.text or (gloss.text and is_whole and (self.approves or gloss.is_guess)):
            self.added.append(new_item("gls", language, *gloss))
            self.approves |= gloss.is_given

    def _tags(self, is_analysed: bool) -> list[str]:
        """The items for a person's tag, in place of any other's."""
        tag, old = self.new.tag.given.text, self._approved("pos")
        if (read := self.export.item(self.element, "pos")) in old:
            assert read is not None
            text = content(read)
            is_ours = as_we_had_it(self.element, "pos", text) != text
            if as_xpos(one_line(text)) == as_xpos(tag) and not is_ours:
                return []
            self.gone += old  # those in other writing systems name the same category
            self.approves |= is_analysed
        if not tag:
            return []
        language = self.export.written["pos"]
        if self._approved("pos") or not (name := self.morphs.project.category(tag)):
            return [new_item(NAMES["word_tag"], language, tag)]
        self.approves |= is_analysed
        return standing_for("pos", language, name, name if as_xpos(name) == as_xpos(tag) else tag)

    def _tag_of_morpheme(self) -> list[str]:
        """To us the tag of a word's only morpheme is the word's. FLEx must be told."""
        given = given_part(self.new.morphemes)
        if len(given) != 1 or self.new.tag.text or self._approved("pos") or not self.approves:
            return []
        project, tag = self.morphs.project, given[0].tag
        is_stem = given[0].kind == "stem" and tag != BLANK
        name = project.category(tag) if is_stem else project.categories.get(as_xpos(tag), "")
        return standing_for("pos", self.export.written["pos"], name, "")

    def _add_own(self, key: str, label: Label) -> None:
        kind = "gls" if key == "confidence" else _WRITTEN_LIKE.get(key, "txt")
        self.added.append(new_item(NAMES[key], self.export.written[kind], *label))


def _is_flex_guess(item: Element) -> bool:
    return is_filled(content(item)) and status_of(item) != OUR_GUESS
