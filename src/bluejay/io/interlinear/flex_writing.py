"""Adding labels to a FLEx export, so that importing the copy approves a person's and no guess.

The importer skips `morphemes` and `gls` that have a guess's status. It takes no notice of that
status on `pos` or inside approved morphemes, and it drops a person's gloss beside guessed
morphemes. So in a word with labels of both kinds, those guesses are items of our own types.
"""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from xml.etree.ElementTree import Element

from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis, Field, given_part
from bluejay.io.interlinear.fitting import with_marks
from bluejay.io.interlinear.flex_items import content, items_of, status_of
from bluejay.io.interlinear.labels import Change, Label, Labels, beyond
from bluejay.io.interlinear.new_files import VERNACULAR, language_of
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_cells import NAMES, lines_of
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, is_filled, one_line
from bluejay.io.interlinear.xml_tree import branch, following, leaf, removing, without_attribute

log = logging.getLogger(__name__)

_GUESS = {"analysisStatus": "guessByStatisticalAnalysis"}
_TYPES: dict[Field, str] = {
    "form": "txt", "headword": "cf", "homograph": "hn", "gloss": "gls", "tag": "msa",
}  # fmt: skip


def bare_file(phrases: Sequence[Phrase]) -> str:
    named = (language_of(name, "") for phrase in phrases for name, _ in phrase.translations)
    codes = [code for code, _ in Counter(filter(None, named)).most_common()] or ["en"]
    languages = [branch("language", {"lang": code}) for code in codes if code != VERNACULAR]
    languages.append(branch("language", {"lang": VERNACULAR, "vernacular": "true"}))
    starts = [at for at, phrase in enumerate(phrases) if phrase.title is not None or not at]
    texts = []
    for start, end in zip(starts, [*starts[1:], len(phrases)], strict=False):
        title = [_item("title", codes[0], name)] if (name := phrases[start].title) else []
        own = (branch("phrases", {}, _phrase(phrase, codes[0])) for phrase in phrases[start:end])
        paragraphs = branch("paragraphs", {}, *(branch("paragraph", {}, one) for one in own))
        parts = *title, paragraphs, branch("languages", {}, *languages)
        texts.append(branch("interlinear-text", {}, *parts))
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n{branch("document", {"version": "2"}, *texts)}\n'
    )


def _phrase(phrase: Phrase, language: str) -> str:
    about = {"speaker": phrase.speaker} if phrase.speaker else {}
    if phrase.begin is not None and phrase.end is not None:
        about |= {"begin-time-offset": str(phrase.begin), "end-time-offset": str(phrase.end)}
    forms = ["*"] * bool(phrase.judgement) + [word.form for word in phrase.words]
    items = (_item("txt" if any(map(str.isalnum, f)) else "punct", VERNACULAR, f) for f in forms)
    return branch(
        "phrase",
        about,
        _item("segnum", language, phrase.ref),
        branch("words", {}, *(branch("word", {}, item) for item in items)),
        *(_item("gls", language_of(name, language), text) for name, text in phrase.translations),
        *(_item("note", language, text) for _, text in phrase.notes),
    )


def copy(
    original: Original,
    root: Element,
    languages: Mapping[str, Sequence[str]],
    elements: Mapping[AnalysedWord, Element],
    changes: Mapping[AnalysedWord, Change],
    apart: Set[AnalysedWord],
) -> bytes:
    if uncut := [word for word in changes if word not in elements and not word.is_closed]:
        log.warning(
            "%s: %d words, such as %r, get no labels until FLEx has cut their phrases into words",
            *(original.file.name, len(uncut), uncut[0].form),
        )
    for word in uncut:
        word.is_closed = True
    writer = _Writer(original, root, languages, elements)
    edits = [e for word in changes if word in elements for e in writer.edits(word, changes[word])]
    return original.edited(edits, "xmlcharrefreplace")


class _Writer:
    def __init__(
        self,
        original: Original,
        root: Element,
        languages: Mapping[str, Sequence[str]],
        elements: Mapping[AnalysedWord, Element],
    ) -> None:
        self.original, self.elements = original, elements
        listed = (n.get("lang", "") for n in root.iter("language") if n.get("vernacular") != "true")
        gloss = next(iter([*languages["gloss"], *languages["tag"], *listed]), "en")
        words, tag = next(iter(languages["words"]), VERNACULAR), next(iter(languages["tag"]), gloss)
        self.languages = dict.fromkeys(("form", "headword", "homograph", "lemma"), words)
        self.languages |= {"gloss": gloss, "word_gloss": gloss, "tag": tag, "word_tag": tag}

    @cached_property
    def known(self) -> dict[object, Element]:
        """The file's morphs. A copy of one gives the importer its exact entry and variant."""
        found: dict[object, Element] = {}
        for word, element in self.elements.items():
            morphs, analysis = element.findall("morphemes/morph"), word.analysis()
            if len(morphs) == len(analysis):
                found |= zip(_keys(analysis), morphs, strict=True)
        return found

    def edits(self, word: AnalysedWord, change: Change) -> Iterator[Edit]:
        element, (shown, old, new) = self.elements[word], change
        confidence = new.confidence * new.has_guessed_analysis
        is_stale = old.confidence not in ("", confidence)
        if new.says_the_same(old) and not is_stale:
            return
        guessed = word.morphemes_are_guesses
        is_whole = not new.says_the_same(old._replace(tag=new.tag))
        is_whole |= is_stale or (guessed and new.tag.is_given)
        kinds = {"pos", NAMES["word_tag"], *(["gls", *NAMES.values()] * is_whole)}
        items = [item for item in element.iterfind("item") if item.get("type") in kinds]
        if not is_whole and new.tag.is_guess and any(map(_is_flex_guess, items)):
            word.is_closed = True  # such a guess repeats what the linguist approved elsewhere
            return
        gone = [
            item
            for item in items
            if guessed or status_of(item) or item.get("type") in NAMES.values()
            or not is_filled(content(item))
        ]  # fmt: skip
        approved = (i for i in element.iterfind("item") if not (guessed or status_of(i)))
        kept = {item.get("type") for item in approved if is_filled(content(item))}
        given = given_part(new.morphemes)
        is_cut = not guessed and any(
            is_filled(content(i)) for i in element.iterfind("*/morph/item")
        )
        is_analysed = is_cut or bool(given) or new.gloss.is_given or "gls" in kept
        added, approves = list[str](), False
        if is_whole:
            is_mixed = is_analysed or new.tag.is_given or "pos" in kept
            analysis = given if is_mixed else new.morphemes
            if is_cut:
                yield from (more := list(self._completed(element, shown.morphemes, analysis)))
                is_new = bool(more)
            else:
                gone += element.findall("morphemes")
                added += [self._morphemes(analysis, not is_mixed)] * (is_new := bool(analysis))
            gloss = new.word_gloss  # without it, the importer doubles or loses analyses
            is_told = bool(new.gloss.text) or all(m.gloss != BLANK for m in new.morphemes)
            if "gls" not in kept and gloss.text and is_told:
                added.append(self._item("gls", "word_gloss", gloss))
                approves = gloss.is_given
            approves |= is_new or guessed
            rest = beyond(Labels(new.morphemes), Labels(analysis))
            lemma = Label() if new.lemma == Labels(analysis).word_lemma else new.lemma
            for key, line in lines_of(rest._replace(lemma=lemma)).items():
                is_guess = key != "lemma" or lemma.is_guess
                added.append(self._item(NAMES[key], key, Label(line, is_guess)))
            if percent := confidence.removesuffix("?"):
                added.append(self._item(NAMES["confidence"], "gloss", Label(percent, True)))
        if new.tag.text and "pos" not in kept:
            kind = NAMES["word_tag"] if new.tag.is_guess and is_analysed else "pos"
            added.append(self._item(kind, "word_tag", new.tag))
            approves |= new.tag.is_given
        if approves:  # with its guid, the importer would read only the word's gloss
            yield from without_attribute(self.original, element, "guid")
        yield from (removing(self.original, child) for child in gone)
        if added:
            yield following(self.original, element[-1], "\n".join(added))

    def _morphemes(self, analysis: Analysis, is_guess: bool) -> str:
        morphs = []
        for at, key in enumerate(_keys(analysis)):
            if (known := self.known.get(key)) is not None:
                items = [leaf("item", _unmarked(i), content(i)) for i in known.iterfind("item")]
                morphs.append(branch("morph", known.attrib, *items))
            else:
                items = list(self._cells(analysis, at).values())
                morphs.append(branch("morph", _morph_type(analysis, at), *items))
        return branch("morphemes", _GUESS if is_guess else {}, *morphs)

    def _completed(self, word: Element, old: Analysis, new: Analysis) -> Iterator[Edit]:
        """Add to a person's morphemes the cells that they lack."""
        morphs = word.findall("morphemes/morph")
        for at, morph in enumerate(morphs if len(morphs) == len(old) == len(new) else ()):
            cells = {f: c for f, c in self._cells(new, at).items() if getattr(old[at], f) == BLANK}
            for field in list(cells):
                same = items_of(morph, _TYPES[field])
                same = [item for item in same if item.get("lang") == self.languages[field]]
                if getattr(new[at], field) == BLANK or any(is_filled(content(i)) for i in same):
                    del cells[field]
                else:
                    yield from (removing(self.original, item) for item in same)
            if cells and len(morph):
                yield following(self.original, morph[-1], "\n".join(cells.values()))

    def _cells(self, analysis: Analysis, at: int) -> dict[Field, str]:
        morpheme, form = analysis[at], with_marks(analysis, "form", "?", joins_stems=False)[at]
        cells = {field: getattr(morpheme, field) for field in _TYPES}
        cells["form"] = form
        if BLANK not in (morpheme.form, morpheme.headword):
            cells["headword"] = form.replace(morpheme.form, morpheme.headword, 1)
        return {
            field: self._item(_TYPES[field], field, Label(cell))
            for field, cell in cells.items()
            if cell != BLANK
        }

    def _item(self, kind: str, key: str, label: Label) -> str:
        return _item(kind, self.languages[key], *label)


def _item(kind: str, language: str, text: str, is_guess: bool = False) -> str:
    attributes = {"type": kind, "lang": language, **(_GUESS if is_guess else {})}
    return leaf("item", attributes, unicodedata.normalize("NFD", one_line(text)))


def _unmarked(item: Element) -> dict[str, str]:
    return {name: value for name, value in item.items() if name != "analysisStatus"}


def _keys(analysis: Analysis) -> list[object]:
    forms = with_marks(analysis, "form", joins_stems=False)
    return [
        (form, *m[1:4], m.headword, m.homograph) for form, m in zip(forms, analysis, strict=True)
    ]


def _is_flex_guess(item: Element) -> bool:
    return (
        is_filled(content(item))
        and item.get("type") == "pos"
        and (status_of(item) != _GUESS["analysisStatus"])
    )


def _morph_type(analysis: Analysis, at: int) -> dict[str, str]:
    kind, form = analysis[at].kind, with_marks(analysis, "form")[at]
    if kind == "zero":
        return {"type": "prefix" if form.endswith("-") else "suffix"}
    if kind == "clitic":
        return {"type": "enclitic" if form[0] == "=" else "proclitic" if form[-1] == "=" else kind}
    return {"type": kind} if kind else {}
