"""A word's morphemes as FLEx's `morph` elements."""

from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis, Kind, Morpheme, with_kinds
from bluejay.io.interlinear.fitting import with_marks
from bluejay.io.interlinear.flex_export import Export
from bluejay.io.interlinear.flex_items import GUESS, copied, new_item, standing_for
from bluejay.io.interlinear.flex_project import Link, Project, bare
from bluejay.io.interlinear.original import Edit
from bluejay.io.interlinear.xml_tree import branch, following, removing


class Morphs:
    def __init__(self, export: Export, project: Project) -> None:
        self.export, self.project = export, project

    @cached_property
    def known(self) -> dict[object, Element]:
        """FLEx's own morphs. A copy of one gives the importer its exact entry and variant."""
        found: dict[object, Element] = {}
        for word, element in self.export.elements.items():
            morphs, analysis = element.findall("morphemes/morph"), word.analysis()
            if len(morphs) == len(analysis):
                pairs = zip(_keys(analysis), morphs, strict=True)
                found |= ((key, morph) for key, morph in pairs if morph.get("guid"))
        return found

    def whole(self, analysis: Analysis, is_guess: bool) -> str:
        analysis = self._with_known_kinds(analysis)
        morphs = (self._morph(analysis, at, not is_guess) for at in range(len(analysis)))
        return branch("morphemes", GUESS if is_guess else {}, *morphs)

    def corrected(
        self, morphs: list[Element], old: Analysis, new: Analysis, renews: bool
    ) -> Iterator[Edit]:
        """Replace the morphs whose cells differ. With `renews`, also all that are not FLEx's."""
        new = self._with_known_kinds(new)
        for at, morph in enumerate(morphs):
            if spelled(old)[at] != spelled(new)[at] or (renews and not morph.get("guid")):
                before = morph if old[at].form == new[at].form else None
                yield removing(self.export.original, morph)
                yield following(self.export.original, morph, self._morph(new, at, True, before))

    def _with_known_kinds(self, analysis: Analysis) -> Analysis:
        """CoNLL-U does not say which morpheme is the stem, and its reader may take another."""
        kinds = list[Kind | None]()
        for m in analysis:
            known = self.project.kinds(m.form, m.gloss)
            kinds.append(m.kind if m.kind in known or len(known) > 1 else next(iter(known), None))
        if all(kind in (None, m.kind) for kind, m in zip(kinds, analysis, strict=True)):
            return analysis
        if kinds[0] == "suffix" or kinds[-1] == "prefix":
            return analysis
        return with_kinds(tuple(m._replace(kind=k) for m, k in zip(analysis, kinds, strict=True)))

    def _morph(
        self, analysis: Analysis, at: int, links: bool, before: Element | None = None
    ) -> str:
        if (known := self.known.get(_keys(analysis)[at])) is not None:
            return branch("morph", known.attrib, *map(copied, known.iterfind("item")))
        morpheme, form = analysis[at], with_marks(analysis, "form", "?", joins_stems=False)[at]
        cells = (cell * (cell != BLANK) for cell in _cells(morpheme))
        plain, gloss, tag, headword, number = cells
        lexeme = form.replace(plain, headword, 1) if plain and headword else headword
        ours = Link(plain, _morph_type(analysis, at), lexeme, number, gloss, tag)
        theirs = self.project.linked(ours, headword) if links else ours
        if bare(theirs.lexeme) == headword:
            ours = ours._replace(lexeme=theirs.lexeme)
        theirs = theirs._replace(homograph=theirs.homograph or "0" * bool(number))
        written = self.export.written
        # Other writing systems go first, since the importer takes the last item of each type.
        items = [
            copied(item)
            for item in ([] if before is None else before.iterfind("item"))
            if (kind := item.get("type")) in ("txt", "gls") and item.get("lang") != written[kind]
        ]
        items.append(new_item("txt", written["txt"], form))
        for kind, *both in zip(("cf", "hn", "gls", "msa"), theirs[2:], ours[2:], strict=True):
            items += standing_for(kind, written[kind], *both)
        return branch("morph", {"type": ours.morph_type} if ours.morph_type else {}, *items)


def spelled(analysis: Analysis) -> list[object]:
    """For comparing. Kinds are left out, since few formats hold them."""
    return [(m.boundary, *_cells(m)) for m in analysis]


def _cells(morpheme: Morpheme) -> tuple[str, ...]:
    return *morpheme[:3], morpheme.headword, morpheme.homograph


def _keys(analysis: Analysis) -> list[object]:
    forms = with_marks(analysis, "form", joins_stems=False)
    return [(form, m.kind, *_cells(m)) for form, m in zip(forms, analysis, strict=True)]


def _morph_type(analysis: Analysis, at: int) -> str:
    kind, form = analysis[at].kind, with_marks(analysis, "form")[at]
    if kind == "clitic" or (kind is None and "=" in (form[0], form[-1])):
        return "enclitic" if form[0] == "=" else "proclitic" if form[-1] == "=" else "clitic"
    if kind == "zero":
        return "prefix" if form.endswith("-") else "suffix"
    return kind or ""
