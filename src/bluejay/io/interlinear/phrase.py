"""Sentences, words and morphemes in the cells of a linguist's file, whatever its format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bluejay.data import leipzig, morphemes
from bluejay.data.column import BLANK
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import CELLS, Analysis, Cell, Kind, Morpheme
from bluejay.data.spelling import compose

_PLACEHOLDER = re.compile(r"[-=~]?(\*+|\?+|_|<not sure>)?[-=~]?", re.IGNORECASE)


@dataclass(slots=True)
class Morph:
    form: str
    gloss: str = ""
    tag: str = ""
    kind: Kind | None = None
    """None where the file does not say."""

    @property
    def marked_kind(self) -> Kind | None:
        """What the hyphens of its cells say, as in `na-`, `-ni` and `=ko`."""
        for cell in filter(None, (self.form, self.gloss, self.tag)):
            before, after = _boundary(cell[0]), _boundary(cell[-1])
            if "=" in (before, after):
                return "clitic"
            if before or after:
                return "infix" if before and after else "suffix" if before else "prefix"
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

    def cells(self) -> Analysis:
        """A morpheme for each of its cells, though a cell such as `na-bit` may hold several."""
        found, boundary = list[Morpheme](), ""
        guessed = frozenset(CELLS if self.morphemes_are_guesses else ())
        marks_affixes = any(m.marked_kind for m in self.morphemes if m.form.strip(BOUNDARIES))
        for morph in self.morphemes:
            if morph.form and not morph.form.strip(BOUNDARIES):  # a hyphen in a cell of its own
                boundary = morph.form[0]
                continue
            usual = "=" if morph.kind == "clitic" else ""
            before = (_boundary(morph.form[:1]) or boundary or usual or "-") if found else ""
            kind = morph.kind or morph.marked_kind or ("stem" if marks_affixes else None)
            form, gloss, tag = map(_cell, (morph.form, morph.gloss, morph.tag))
            found.append(Morpheme(form, gloss, tag, kind, before, guessed))
            boundary = _boundary(morph.form[-1:]) or (usual if morph.form[:1] != "=" else "")
        return tuple(found) if any(cell != BLANK for m in found for cell in m[:3]) else ()

    def analysis(self) -> Analysis:
        cells = self.cells()
        if any(morph.kind for morph in self.morphemes):  # such a file has one in each cell
            return morphemes.with_kinds(cells)
        found = morphemes.with_kinds(tuple(m for c in cells for m in _parts(c, len(cells) == 1)))
        is_one_tag = len(cells) == 1 and len(leipzig.cut(cells[0].tag)) == 1
        return morphemes.with_stem_tag(found, cells[0].tag) if is_one_tag else found

    def line(self, cell: Cell) -> str:
        """One line of its cells, as in `na-bit` and `1SG-want`. Empty if it has none."""
        return "" if (line := morphemes.plain_line(self.cells(), cell)) == BLANK else line


@dataclass(slots=True)
class Phrase:
    line: int
    words: Sequence[AnalysedWord]
    ref: str = ""
    """The linguist's name or number for it."""
    text: str = ""
    """Its transcription, where the file has one apart from the words."""
    translations: dict[str, str] = field(default_factory=dict)
    """By their language, or else by a name that starts with `translation`."""
    speaker: str = ""
    begin: int | None = None
    end: int | None = None
    """In milliseconds."""
    title: str | None = None
    """That of the text which starts with this sentence."""
    is_misaligned: bool = False
    """Whether some of its analysis was left out because it does not line up with the words."""


@lru_cache(maxsize=1 << 14)
def is_filled(cell: str) -> bool:
    """Programs and people write `***`, `?` and the like for what is not analysed."""
    return not _PLACEHOLDER.fullmatch(cell)


def words_of(text: str) -> list[AnalysedWord]:
    return [AnalysedWord(form) for form in text.split()]


def group_by_hyphens(morphemes: Sequence[str]) -> list[range]:
    """The morphemes of each word, in a line such as `na- bit soba -ni`."""
    starts = [
        at
        for at, form in enumerate(morphemes)
        if not at or not (_boundary(form[:1]) or _boundary(morphemes[at - 1][-1:]))
    ]
    return list(map(range, starts, [*starts[1:], len(morphemes)]))


def hand_tags_to_morphemes(words: Sequence[AnalysedWord]) -> None:
    """Where `na-bit` is tagged `pfx-v` as a rule, the tags are those of the morphemes."""
    tagged = [word for word in words if word.tag]
    forms = [word.line("form") or word.form for word in tagged]
    sizes = [
        (len(leipzig.cut(f)), len(leipzig.cut(w.tag))) for f, w in zip(forms, tagged, strict=True)
    ]
    parallel = [pieces == tags for pieces, tags in sizes if pieces > 1]
    if 2 * sum(parallel) <= len(parallel):
        return
    for word, form, (pieces, tags) in zip(tagged, forms, sizes, strict=True):
        if pieces == tags:
            word.morphemes = [Morph(form, word.line("gloss") or word.gloss, word.tag)]
        if pieces == tags or tags > 1:
            word.tag = ""


def one_line(text: str) -> str:
    return compose(" ".join(text.split()))


def _cell(text: str) -> str:
    return (one_line(text.strip(BOUNDARIES)) if is_filled(text) else "") or BLANK


def _parts(cell: Morpheme, is_whole_word: bool) -> Iterator[Morpheme]:
    """The morphemes in one cell. Beside other cells, it is cut only if its lines agree."""
    forms, glosses, tags = lines = [leipzig.cut(text) for text in cell[:3]]
    agree = all(len(line) == len(forms) or line == [("", BLANK)] for line in lines)
    if len(forms) == 1 or not (agree or is_whole_word):
        yield cell
        return
    for at, (boundary, form) in enumerate(forms):
        gloss, tag = (
            _cell(own[at][1]) if len(own) == len(forms) else BLANK for own in (glosses, tags)
        )
        yield Morpheme(_cell(form), gloss, tag, None, boundary or cell.boundary, cell.guessed)


def _boundary(character: str) -> str:
    return character if character in BOUNDARIES else ""
