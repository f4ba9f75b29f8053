"""What a FLEx project is known to have, from its export and its LIFT lexicon.

The importer finds a morph's entry by its lexeme form and homograph number, and its sense by the
exact gloss. It creates neither, but it does create any category that it cannot find.
"""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.morphemes import Kind
from bluejay.data.tag_names import guess_upos
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.io.interlinear.flex_export import Export
from bluejay.io.interlinear.flex_items import OUR_GUESS, any_text, content, kind_of, status_of
from bluejay.io.interlinear.phrase import is_filled, one_line

# Induced classes, and what FLEx shows for an affix or for a sense with no category.
_NO_CATEGORY = re.compile(r"^C?\d+$|[:<>]|any[ _]category$")
_GUIDS = uuid.UUID("6f0d3b0e-5a57-4a0c-9f6b-b1ae7a700001")


class Link(NamedTuple):
    """A morph as the importer sees it. An unknown cell is empty."""

    form: str
    """Without marks."""
    morph_type: str
    lexeme: str
    """With marks."""
    homograph: str
    gloss: str
    tag: str

    @classmethod
    def of(cls, morph: Element, export: Export) -> "Link":
        items = (export.item(morph, kind) for kind in ("txt", "cf", "gls", "msa"))
        cells = ("" if item is None else one_line(content(item)) for item in items)
        form, lexeme, gloss, tag = (cell * is_filled(cell) for cell in cells)
        number = any_text(morph, "hn").lstrip("0")
        return cls(bare(form), morph.get("type", ""), lexeme, number, gloss, tag)


@dataclass(eq=False)
class _Entry:
    lexeme: str
    homograph: str
    morph_type: str
    guid: str = ""
    """Only LIFT gives it, and an import can add to no entry without."""
    forms: set[str] = field(default_factory=set)
    glosses: dict[str, str] = field(default_factory=dict)
    """The exact gloss for each way that we may have it, by `_loose`."""
    shown: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    listed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By gloss: the tags in the text, which are abbreviations, and the lexicon's full names."""


class Project:
    def __init__(self, export: Export | None, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon or NO_LEXICON
        self.by_name = defaultdict[str, list[_Entry]](list)
        """By lexeme form and citation form, without marks."""
        self.by_form = defaultdict[str, list[_Entry]](list)
        self.abbreviations: dict[str, str] = {}
        names = Counter(self._read(export) if export else ())
        for lexeme in self.lexicon.lexemes:
            if lexeme.guid:
                self._take(lexeme)
                names.update({t.replace("_", " "): 0 for s in lexeme.senses for t in s.tags})
        usable = (name for name, _ in names.most_common() if not _NO_CATEGORY.search(name))
        self.categories = {as_xpos(name): name for name in usable if is_filled(name)}
        """The commonest first, by our spelling."""

    def _read(self, export: Export) -> Iterator[str]:
        """Note the text's entries, and give the categories of its words and stems."""
        for word in export.words:
            if (tag := export.item(word, "pos")) is not None and status_of(tag) != OUR_GUESS:
                yield one_line(content(tag))
            analyses = (own for own in word.iterfind("morphemes") if status_of(own) != OUR_GUESS)
            for morph in chain.from_iterable(analyses):
                if kind_of((link := Link.of(morph, export)).morph_type) == "stem":
                    yield link.tag
                # Only FLEx gives a morph a guid: the others are ours, and perhaps not yet imported.
                if not (link.lexeme and morph.get("guid")):
                    continue
                entry = next(iter(self._numbered(link)), None) or self._added(link)
                self._add_form(entry, link.form)
                around = (any_text(morph, kind) for kind in ("glsPrepend", "glsAppend"))
                for gloss in link.gloss, link.gloss.join(around):
                    entry.glosses[_loose(gloss)] = link.gloss
                entry.shown[link.gloss][link.tag] = None

    def _take(self, lexeme: Lexeme) -> None:
        first = lexeme.allomorphs[0]
        first = first._replace(kind=lexeme.stated_kind or first.kind)
        link = Link(first.form, first.kind, first.marked, lexeme.homograph.lstrip("0"), "", "")
        entry = next((e for e in self._numbered(link) if not e.guid), None) or self._added(link)
        entry.guid, entry.morph_type = lexeme.guid, first.kind
        if (name := bare(lexeme.headword)) != first.form:
            self.by_name[name].append(entry)
        for allomorph in lexeme.allomorphs:
            self._add_form(entry, allomorph.form)
        for sense in lexeme.senses:
            whole = "; ".join(sense.glosses)
            whole = entry.glosses.get(_loose(whole), whole)
            for gloss in whole, *sense.glosses:
                entry.glosses.setdefault(_loose(gloss), whole)
            entry.listed[whole].append(next(iter(sense.tags), ""))
        for gloss, (name, *others) in entry.listed.items():
            if kind_of(first.kind) == "stem" and not others and len(entry.shown[gloss]) == 1:
                self.abbreviations[name] = next(iter(entry.shown[gloss]))

    def _numbered(self, link: Link) -> list[_Entry]:
        named = self.by_name[bare(link.lexeme)]
        return [e for e in named if (e.lexeme, e.homograph) == (link.lexeme, link.homograph)]

    def _added(self, link: Link) -> _Entry:
        entry = _Entry(link.lexeme, link.homograph, link.morph_type)
        self.by_name[bare(link.lexeme)].append(entry)
        self._add_form(entry, bare(link.lexeme))
        return entry

    def _add_form(self, entry: _Entry, form: str) -> None:
        if form not in entry.forms:
            entry.forms.add(form)
            self.by_form[form].append(entry)

    def category(self, tag: str) -> str:
        """What to call a word's tag in FLEx. Empty if it must not become a category."""
        if known := self.categories.get(as_xpos(tag)):
            return known
        if tag not in UPOS:
            return "" if _NO_CATEGORY.search(tag) else tag
        names = [
            name
            for key, name in self.categories.items()
            if (self.lexicon.upos(key) or guess_upos(name)) == tag != "X"
        ]
        # `v` is the name for VERB. Between `vi` and `vt` we cannot choose.
        general = (name for name in names if tag.startswith(name[:3].upper()) and " " not in name)
        return next(general, names[0] if len(names) == 1 else "")

    def kinds(self, form: str, gloss: str) -> set[Kind | None]:
        entries = (entry for entry in self.by_form[form] if _loose(gloss) in entry.glosses)
        return {kind_of(entry.morph_type) for entry in entries}

    def linked(self, link: Link, headword: str) -> Link:
        """The morph as it must be written to reach its sense, once `lacking` has been imported."""
        if not link.form or not (link.gloss or headword):
            return link
        found = self.by_name[headword] if headword else self.by_form[link.form]
        found = [entry for entry in found if kind_of(entry.morph_type) == kind_of(link.morph_type)]
        found.sort(key=lambda entry: entry.homograph != link.homograph)
        for entry in found:
            if (known := self._in_sense(entry, link)) is not None:
                return known._replace(lexeme=entry.lexeme, homograph=entry.homograph)
        named = [entry for entry in found if entry.homograph == link.homograph]
        if not (found := named or found * (len(found) == 1 and not link.homograph)):
            return link._replace(lexeme=Allomorph(headword or link.form, link.morph_type).marked)
        entry = found[0]
        gloss = entry.glosses.get(_loose(link.gloss), link.gloss)
        # Without a guid the sense needs a new entry, which has no number yet.
        number = entry.homograph if entry.guid else "0" * bool(link.homograph)
        return link._replace(lexeme=entry.lexeme, homograph=number, gloss=gloss)

    def _in_sense(self, entry: _Entry, link: Link) -> Link | None:
        """With the gloss and tag of the entry's sense for it, if the entry has one."""
        if not link.gloss:
            return link
        if (gloss := entry.glosses.get(_loose(link.gloss))) is None:
            return None
        shown, listed, tag = entry.shown[gloss], entry.listed[gloss], link.tag
        if tag and tag not in shown and as_xpos(tag) in listed:
            tag = next(iter(shown)) if len(shown) == 1 == len(listed) else tag
            tag = self.abbreviations.get(as_xpos(tag), tag)
        elif tag not in shown and self._grammar(link):
            tagged = [other for other in shown if other and not other.startswith("<")]
            if len(tagged) >= max(len(listed), len(shown), 1):
                return None  # the text shows every sense with this gloss, and all have other tags
        return link._replace(gloss=gloss, tag=tag)

    def _grammar(self, link: Link) -> str:
        """The tag for a new sense. Those of affixes, such as `sfx`, are seldom categories."""
        if kind_of(link.morph_type) == "stem":
            return self.category(link.tag) if link.tag else ""
        names = link.tag.partition(":")[0].split(">")
        if not all(as_xpos(name) in self.categories for name in names):
            return ""
        return ">".join(self.categories[as_xpos(name)] for name in names) + ":" * (":" in link.tag)

    def lacking(self, links: Iterable[Link], language: str) -> list[Lexeme]:
        """New entries for these morphs, and of old ones only the new allomorphs and senses."""
        added = defaultdict[_Entry, tuple[list[Allomorph], list[Sense]]](lambda: ([], []))
        for link in dict.fromkeys(links):
            found = self._numbered(link)
            if not (entry := next((e for e in found if self._in_sense(e, link)), None)):
                if not (entry := next((e for e in found if e.guid), None)):
                    entry = self._added(link._replace(morph_type=link.morph_type or "stem"))
                    # The same next time, so that a second import adds nothing.
                    entry.guid = str(uuid.uuid5(_GUIDS, " ".join([language, *link[2:]])))
                senses, tag = added[entry][1], self._grammar(link)
                if link.gloss:
                    senses.append(Sense((link.gloss,), (tag,) * bool(tag)))
                    entry.glosses[_loose(link.gloss)] = link.gloss
                    entry.shown[link.gloss][link.tag] = None
            if entry.guid and link.form and link.form not in entry.forms:
                added[entry][0].append(Allomorph(link.form, entry.morph_type))
                self._add_form(entry, link.form)
        return [
            Lexeme(
                "", e.homograph, (Allomorph(bare(e.lexeme), e.morph_type), *forms), (*own,), e.guid
            )
            for e, (forms, own) in added.items()
        ]


def bare(form: str) -> str:
    return form.removeprefix("*").strip(BOUNDARIES) or form


def _loose(gloss: str) -> str:
    """The glosser joins the words of a lexicon's gloss as the text does: `go.out`, `go_out`."""
    return re.sub(r"[\s._]+", " ", re.sub(r";\s*", ";", gloss.strip(BOUNDARIES)))
