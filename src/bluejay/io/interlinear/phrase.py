"""Sentences, words and morphemes in the cells of a linguist's file, whatever its format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, TypeAlias

from bluejay.data import leipzig, morphemes
from bluejay.data.column import BLANK
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import Analysis, Cell, Kind, Morpheme
from bluejay.data.spelling import compose

Role: TypeAlias = Literal["morphemes", "gloss", "tag", "lemma", "homograph"]
"""What a cell says of a word or morpheme."""

_PLACEHOLDER = re.compile(r"[-=~]?(\*+|\?+|_|…|\.\.\.|<not sure>)?[-=~]?", re.IGNORECASE)


@dataclass(slots=True)
class Morph:
    form: str
    gloss: str = ""
    tag: str = ""
    kind: Kind | None = None
    """None where the file does not say."""
    lemma: str = ""
    """Its headword."""
    homograph: str = ""

    @property
    def marked_kind(self) -> Kind | None:
        """What the hyphens of its cells say, as in `na-`, `-ni` and `=ko`."""
        for cell in filter(None, (self.form, self.gloss, self.tag)):
            if kind := morphemes.bound_kind(_boundary(cell[0]), _boundary(cell[-1])):
                return kind
        return None


@dataclass(slots=True, eq=False)
class AnalysedWord:
    form: str
    gloss: str = ""
    tag: str = ""
    """A person's."""
    guess: str = ""
    """A tag that a program guessed."""
    morphemes: Sequence[Morph] = ()
    gloss_is_guess: bool = False
    morphemes_are_guesses: bool = False
    lemma: str = ""
    language: str = ""
    """That of a foreign word."""
    space_after: bool = True
    own: dict[str, str] = field(default_factory=dict)
    own_morphemes: Sequence[Morph] = ()
    """What it has on the tiers that we added. `own_cells` lists the keys."""
    is_closed: bool = False
    """Whether a copy must leave it as it is."""

    def cells(self) -> Analysis:
        """A morpheme for each of its cells, though a cell such as `na-bit` may hold several."""
        found, boundary = list[Morpheme](), ""
        marks_affixes = any(m.marked_kind for m in self.morphemes if m.form.strip(BOUNDARIES))
        for morph in self.morphemes:
            if morph.form and not morph.form.strip(BOUNDARIES):  # a hyphen in a cell of its own
                boundary = morph.form[0]
                continue
            usual = "=" if morph.kind == "clitic" else ""
            before = (_boundary(morph.form[:1]) or boundary or usual or "-") if found else ""
            kind = morph.kind or morph.marked_kind or ("stem" if marks_affixes else None)
            form, gloss, tag = map(_cell, (morph.form, morph.gloss, morph.tag))
            entry = _cell(morph.lemma), _cell(morph.homograph)
            found.append(Morpheme(form, gloss, tag, kind, before, frozenset(), *entry))
            boundary = _boundary(morph.form[-1:]) or (usual if morph.form[:1] != "=" else "")
        if not any(cell != BLANK for morpheme in found for cell in morpheme[:3]):
            return ()
        if opening := leipzig.edges(self.morphemes[0].form)[0]:
            found[0] = found[0]._replace(boundary=opening)
        if closing := leipzig.edges(self.morphemes[-1].form)[2]:
            found[-1] = found[-1]._replace(closing=closing)
        return tuple(found)

    def analysis(self) -> Analysis:
        if not (cells := self.cells()):
            return ()
        if any(morph.kind for morph in self.morphemes):  # such a file has one in each cell
            return morphemes.with_kinds(cells)
        return morphemes.with_kinds(tuple(m for c in cells for m in _parts(c, len(cells) == 1)))

    def line(self, cell: Cell) -> str:
        """One line of its cells, as in `na-bit` and `1SG-want`. Empty if it has none."""
        if len(self.morphemes) == 1:  # as it was typed
            return own if is_filled(own := getattr(self.morphemes[0], cell)) else ""
        return "" if (line := morphemes.plain_line(self.cells(), cell)) == BLANK else line


@dataclass(slots=True)
class Phrase:
    line: int
    words: Sequence[AnalysedWord]
    ref: str = ""
    """The linguist's name or number for it."""
    text: str = ""
    """Its transcription, where the file has one apart from the words."""
    translations: Sequence[tuple[str, str]] = ()
    """Each after its language, or else after a name that starts with `translation`."""
    speaker: str = ""
    begin: int | None = None
    end: int | None = None
    """In milliseconds."""
    title: str | None = None
    """That of the text which starts with this sentence."""
    judgement: str = ""
    """The mark of an example that is not acceptable, such as `*`."""
    notes: Sequence[tuple[str, str]] = ()
    """Each after its kind, such as `note`."""
    unplaced: list[tuple[str, str]] = field(default_factory=list)
    """Cells that line up with no word."""
    guid: str = ""
    annotation_id: str = ""
    """What FLEx and ELAN call it, which stays when its words change."""


@lru_cache(maxsize=1 << 14)
def is_filled(cell: str) -> bool:
    """Programs and people write `***`, `?` and the like for what is not analysed."""
    return not _PLACEHOLDER.fullmatch(cell)


def milliseconds(time: str) -> int | None:
    """Some programs write them with decimals."""
    found = re.fullmatch(r"\s*([0-9]{1,12}([.,][0-9]*)?([eE]\+?[0-9])?)\s*", time)
    return round(float(found[1].replace(",", "."))) if found else None


def one_line(text: str) -> str:
    return compose(" ".join(text.split()))


def _cell(text: str) -> str:
    return (one_line(text.strip(BOUNDARIES)) if is_filled(text) else "") or BLANK


def _parts(cell: Morpheme, is_whole_word: bool) -> Analysis:
    """The morphemes in one cell. Beside other cells, it is cut only if its lines agree."""
    if len(forms := leipzig.cut(cell.form)) == 1:
        return (cell,)
    lines = [leipzig.cut(text) for text in (cell.gloss, cell.tag, cell.headword, cell.homograph)]
    deciding = lines[cell.gloss == BLANK]
    if not (is_whole_word or len(deciding) == len(forms) or deciding == [("", BLANK)]):
        return (cell,)
    found = []
    for at, (boundary, form) in enumerate(forms):
        gloss, tag, *entry = (
            _cell(own[at][1]) if len(own) == len(forms) else BLANK for own in lines
        )
        part = Morpheme(_cell(form), gloss, tag, None, boundary or cell.boundary)
        found.append(part._replace(headword=entry[0], homograph=entry[1]))
    found[-1] = found[-1]._replace(closing=cell.closing)
    if len(lines[1]) > 1 or cell.tag == BLANK:
        return tuple(found)
    return morphemes.with_stem_tag(morphemes.with_kinds(tuple(found)), cell.tag)


def _boundary(character: str) -> str:
    return character if character in BOUNDARIES else ""
