"""Putting a person's corrections in the place of the labels on an ELAN file's own tiers."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis, Field
from bluejay.io.interlinear.elan_layout import Layout
from bluejay.io.interlinear.elan_markup import DIVIDED, annotation, reference
from bluejay.io.interlinear.elan_tiers import Annotation, ElanTier
from bluejay.io.interlinear.fitting import FIELD_OF, as_one_cell, corrected, fitted, with_marks
from bluejay.io.interlinear.labels import Change, Labels
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.xml_tree import following, leaf, removing, replacing, without_attribute


class Source(NamedTuple):
    """The annotations that a word and its morphemes were read from, where they have any."""

    word: Annotation | None
    morphemes: Sequence[Annotation | None]


class Editor:
    """Collects the changes to a file's annotations."""

    def __init__(self, original: Original, root: Element) -> None:
        self.original = original
        self.wrappers = {own: outer for outer in root.iterfind("TIER/ANNOTATION") for own in outer}
        taken = {element.get("ANNOTATION_ID") for element in self.wrappers}
        self.ids = (new for number in count(1) if (new := f"bluejay{number}") not in taken)
        self.edits: list[Edit] = []
        self.added: dict[str, list[str]] = {}
        """The new annotations, by tier."""

    def add(self, tier: str, parent: str, value: str, previous: str = "") -> str:
        self.added.setdefault(tier, []).append(
            reference(new := next(self.ids), parent, value, previous)
        )
        return new

    def retype(self, old: Annotation, text: str) -> None:
        if old.value != text and (value := old.element.find("ANNOTATION_VALUE")) is not None:
            self.edits.append(replacing(self.original, value, leaf("ANNOTATION_VALUE", {}, text)))
            # ELAN would show the entry of the vocabulary that this names.
            self.edits += without_attribute(self.original, old.element, "CVE_REF")

    def remove(self, *gone: Annotation) -> None:
        self.edits += (removing(self.original, self.wrappers[own.element]) for own in gone)


class _Line(NamedTuple):
    field: Field
    is_of_word: bool
    tier: ElanTier
    cells: Sequence[Annotation | None]


def correct(change: Change, source: Source, layout: Layout, editor: Editor) -> Labels:
    """Returns what the file's own tiers then show."""
    shown, new, lines = change.shown, change.new, list(_lines(source, layout))
    pieces = [piece for piece in source.morphemes if piece]
    is_recut = [m.boundary for m in shown.morphemes] != [m.boundary for m in new.morphemes]
    if is_recut and pieces and shown.contradicts(new, "morphemes"):
        recut = _recut(shown, new.given, lines, pieces, layout, editor)
        shown = shown._replace(morphemes=recut or shown.morphemes)
    for field, is_of_word, _, own in lines:
        values = [cell.value if cell else "" for cell in own]
        cells, after = corrected(change, shown, field, values, is_of_word)
        if len(cells) == len(own):
            shown = after
            for cell, text in zip(own, cells, strict=True):
                if cell:
                    editor.retype(cell, text)
    return shown


def _lines(source: Source, layout: Layout) -> Iterator[_Line]:
    """Those of the tiers that were read, as far as ELAN ties them to the word or its morphemes."""
    pieces = [piece for piece in source.morphemes if piece]
    if layout.morphemes and pieces:
        yield _Line("form", False, layout.morphemes, pieces)
    for role, field in FIELD_OF.items():
        for level, tier in ((own.level, layout.tiers[own.name]) for own in layout.others[role]):
            if tier in layout.loose:
                continue
            if level == "word" and source.word:
                yield _Line(field, True, tier, source.word.related(tier))
            elif level == "morpheme" and pieces:
                below = [piece.related(tier) for piece in pieces]
                if not any(own[1:] for own in below):
                    yield _Line(field, False, tier, [own[0] if own else None for own in below])


def _recut(
    shown: Labels,
    new: Labels,
    lines: Sequence[_Line],
    pieces: Sequence[Annotation],
    layout: Layout,
    editor: Editor,
) -> Analysis:
    """The morphemes that the tiers then have, or none if they cannot be changed safely."""
    tier, old = pieces[0].tier, shown.morphemes
    filled = {field for field in FIELD_OF.values() if any(getattr(m, field) != BLANK for m in old)}
    if any(m.form == BLANK for m in new.morphemes) or tier is layout.words:
        return ()
    if not tier.is_divided:  # each line of the word is one annotation, as in `na-bit`
        own = {
            line.field: line.cells[0]
            for line in lines
            if line.cells and line.field in {"form", *filled}
        }
        before = {field: [cell.value if cell else ""] for field, cell in own.items()}
        cells, after = fitted(Change(shown, shown, new), before, as_one_cell)  # type: ignore[arg-type]
        for field, cell in own.items():
            if cell:
                editor.retype(cell, "".join(cells[field]))
        return after.morphemes
    below = [line for line in lines if not line.is_of_word and line.tier.parent is tier]
    is_plain = (
        tier.constraint == DIVIDED and tier.parent is layout.words and len(pieces) == len(old)
    )
    if not is_plain or not filled <= {line.field for line in below}:
        return ()
    left = dict(enumerate(m.form for m in old))
    places = [_taken(left, m.form) for m in new.morphemes]
    gone = [a for at in left for a in pieces[at].descendants()]
    if any(a.value and a.tier not in {line.tier for line in below} for a in gone):
        return ()
    editor.remove(*gone, *pieces)
    ids = _divide(pieces, places, _spelled(new.morphemes, "form", tier), editor)
    for field, _, own_tier, old_cells in below:
        texts = _spelled(new.morphemes, field, own_tier)
        for id, at, text in zip(ids, places, texts, strict=True):
            if cell := None if at is None else old_cells[at]:
                editor.retype(cell, text)
            elif text:
                editor.add(own_tier.name, id, text)
    fields = {"form", *(line.field for line in below)}
    absent = dict.fromkeys({*FIELD_OF.values()} - fields, BLANK)
    return tuple(m._replace(**absent) for m in new.morphemes)  # type: ignore[arg-type]


def _taken(left: dict[int, str], form: str) -> int | None:
    """The place of an old morpheme with this form, which is no longer left."""
    at = next((at for at, own in left.items() if own == form), None)
    if at is not None:
        del left[at]
    return at


def _divide(
    pieces: Sequence[Annotation], places: Sequence[int | None], forms: Sequence[str], editor: Editor
) -> list[str]:
    """A morpheme that stays keeps its id, and with that all that hangs from it."""
    ids, texts = list[str](), []
    for at, form in zip(places, forms, strict=True):
        links = {} if at is None else dict(pieces[at].element.attrib)
        links.pop("PREVIOUS_ANNOTATION", None)
        links = links or {"ANNOTATION_ID": next(editor.ids)}
        links["ANNOTATION_REF"] = pieces[0].element.get("ANNOTATION_REF", "")
        links |= {"PREVIOUS_ANNOTATION": ids[-1]} if ids else {}
        texts.append(annotation("REF_ANNOTATION", links, form))
        ids.append(links["ANNOTATION_ID"])
    last = editor.wrappers[pieces[-1].element]
    editor.edits.append(following(editor.original, last, "\n".join(texts)))
    return ids


def _spelled(analysis: Analysis, field: Field, tier: ElanTier) -> list[str]:
    """With hyphens if the tier has them. A gap is an empty cell."""
    cells = [getattr(m, field) for m in analysis]
    has_marks = field == "form" or tier.has_marks
    marked = with_marks(analysis, field, joins_stems=False) if has_marks else cells
    return [text * (cell != BLANK) for cell, text in zip(cells, marked, strict=True)]
