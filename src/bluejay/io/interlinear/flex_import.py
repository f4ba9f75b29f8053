"""What FLEx needs before it imports a copy, and what the import will not bring in."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.data.lexeme import Lexeme
from bluejay.data.lexicon import Lexicon
from bluejay.data.universal_tags import as_xpos
from bluejay.errors import Option, some_of
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.in_memory import TextInMemory
from bluejay.io.interlinear.flex_export import Export
from bluejay.io.interlinear.flex_items import any_text, content, items_of, status_of
from bluejay.io.interlinear.flex_project import Link, Project
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.own_cells import NAMES
from bluejay.io.interlinear.phrase import is_filled, one_line
from bluejay.io.options import tiers_by_role

log = logging.getLogger(__name__)


class Needs(NamedTuple):
    lexemes: list[Lexeme]
    language: str
    gloss_language: str


class _Word(NamedTuple):
    """What a person has approved of it."""

    form: str
    gloss: str
    tag: str
    morphs: tuple[Link, ...]

    @property
    def is_analysed(self) -> bool:
        return bool(self.gloss or self.morphs)


def needs(data: bytes, name: str, source: CorpusFile | None, lexicon: Lexicon | None) -> Needs:
    """For a copy of the source, or a new file. Warns of all that will not arrive as it is."""
    wanted = tiers_by_role(source.options.tiers) if source else {}
    before = Export(Original.of(source.file.as_xml()), wanted) if source else None
    file = TextInMemory(Path(), name, source.file.encoding if source else None, data=data)
    copy, project = Export(Original.of(file.as_xml()), wanted), Project(before, lexicon)
    if before and copy.root.find(".//phrases/*[@guid]") is None:
        log.warning("%s: its phrases have no guids, so FLEx will import it as a new text", name)
    old = [word for own in before.words if (word := _approved(own, before))] if before else []
    known, new, links = set(old), list[_Word](), list[Link]()
    for element in copy.words:
        # Of a word that keeps its guid the importer reads only the gloss.
        if (word := _approved(element, copy)) and not (element.get("guid") and word.is_analysed):
            new += [word] * (word not in known)
            morphs = zip(word.morphs, element.iterfind("morphemes/morph"), strict=True)
            links += (link for link, morph in morphs if link.lexeme and not morph.get("guid"))
    _warn_of_losses(name, copy, old, new)
    lexemes = project.lacking(links, copy.written["txt"])
    tags = [word.tag for word in new if word.is_analysed]
    tags += [t for lexeme in lexemes for s in lexeme.senses for t in s.tags if ":" not in t]
    unknown = [t for t in tags if t and ">" not in t and as_xpos(t) not in project.categories]
    if before and unknown:
        log.warning(
            "%s: FLEx will create a category for each of these tags, unless the project has it: %s",
            *(name, some_of(list(dict.fromkeys(unknown)), 10)),
        )
    if before and lexemes and not any(lexeme.guid for lexeme in project.lexicon.lexemes):
        log.warning(
            "%s: a morpheme that the text did not have is taken to be new. To avoid doubled "
            "entries, export the project's lexicon as LIFT and give it as %s",
            *(name, Option("lexicon")),
        )
    return Needs(lexemes, copy.written["txt"], copy.written["gls"])


def _approved(word: Element, export: Export) -> _Word | None:
    if any(map(status_of, word.iterfind("morphemes"))):
        return None
    items = (export.item(word, kind) for kind in ("txt", "gls", "pos"))
    cells = ("" if item is None or status_of(item) else one_line(content(item)) for item in items)
    form, gloss, tag = (cell * is_filled(cell) for cell in cells)
    morphs = (Link.of(morph, export) for morph in word.iterfind("morphemes/morph"))
    return _Word(form, gloss, tag, tuple(morphs))


def _warn_of_losses(name: str, copy: Export, old: Sequence[_Word], new: Sequence[_Word]) -> None:
    alike = defaultdict[tuple[str, str], list[_Word]](list)
    for word in dict.fromkeys([*old, *new]):
        alike[word.form, word.gloss].append(word)
    losses = {
        "FLEx will drop the tag of a word that has no gloss or morphemes of yours": [
            word.form for word in new if word.tag and not word.is_analysed
        ],
        "FLEx will not get a tag for which the project shows no category": [
            one_line(any_text(word, "txt"))
            for word in copy.words
            if not all(map(status_of, items_of(word, NAMES["word_tag"])))
        ],
        "FLEx may lose or double the analysis of a word that has no gloss": [
            word.form for word in new if word.morphs and not word.gloss
        ],
        "FLEx may keep other morphemes for a word, since they have the same word gloss and tag": [
            word.form for word in new if word.gloss and _is_mistaken(word, alike[word[:2]])
        ],
    }
    for loss, forms in losses.items():
        if forms:
            examples = some_of([repr(form) for form in dict.fromkeys(forms)], 5)
            log.warning("%s: %s: %s (%d in all)", name, loss, examples, len(forms))


def _is_mistaken(word: _Word, alike: Sequence[_Word]) -> bool:
    """Whether the importer may take an earlier analysis. Of morphs it compares only the forms."""
    forms = [morph.form for morph in word.morphs]
    return bool(forms) and any(
        word.tag in ("", other.tag)
        and [m[2:] for m in other.morphs] != [m[2:] for m in word.morphs]
        and (max(len(other.morphs), 1) != len(forms) or [m.form for m in other.morphs] == forms)
        for other in alike[: alike.index(word)]
    )
