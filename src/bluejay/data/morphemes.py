"""A word's analysis: its morphemes in order, each with its gloss and tag."""

from collections.abc import Set
from functools import cache, lru_cache
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeAlias

from bluejay.data import leipzig
from bluejay.data.column import BLANK

Kind: TypeAlias = Literal["stem", "prefix", "suffix", "infix", "clitic", "zero"]
Cell: TypeAlias = Literal["form", "gloss", "tag"]
Guessable: TypeAlias = Cell | Literal["headword"]
Field: TypeAlias = Guessable | Literal["homograph"]
CELLS: tuple[Cell, ...] = ("form", "gloss", "tag")
GUESSABLE: tuple[Guessable, ...] = (*CELLS, "headword")
FIELDS: tuple[Field, ...] = ("form", "gloss", "tag", "headword", "homograph")
GAP = "?"
"""What a line of morphemes has for a blank cell."""


class Morpheme(NamedTuple):
    """An unknown cell is ``"_"``."""

    form: str
    """Its underlying form, with no hyphen."""
    gloss: str = BLANK
    tag: str = BLANK
    kind: Kind | None = None
    """None where it cannot be told."""
    boundary: str = ""
    """What joins it to the morpheme before. The first has one if it is bound, as `-ni` is."""
    guessed: frozenset[Guessable] = frozenset()
    """The cells that are no person's. A guessed form is a guessed break, and a guessed headword
    has a guessed homograph.
    """
    headword: str = BLANK
    homograph: str = BLANK
    """Its entry in the linguist's lexicon, and that entry's number among those spelled alike."""
    closing: str = ""
    """The mark after the last morpheme, if that is bound, as `ka=` is."""

    @property
    def status(self) -> dict[str, str]:
        """For its form, gloss and tag: ``"unknown"``, ``"guessed"`` or ``"given"``."""
        whose = {cell: "guessed" if cell in self.guessed else "given" for cell in CELLS}
        return {cell: "unknown" if getattr(self, cell) == BLANK else whose[cell] for cell in CELLS}

    @property
    def filled(self) -> frozenset[Guessable]:
        return _filled(
            self.form != BLANK, self.gloss != BLANK, self.tag != BLANK, self.headword != BLANK
        )

    def only(self, cells: Set[Guessable], rest: "Morpheme | None" = None) -> "Morpheme":
        """With these cells of its own. The others are blank, or those of another morpheme."""
        others = {*GUESSABLE} - cells
        fields = {*others, *["homograph"] * ("headword" in others)}
        taken: dict[str, Any] = {name: getattr(rest, name, BLANK) for name in fields}
        return self._replace(**taken, guessed=self.guessed - others)


@cache
def _filled(*flags: bool) -> frozenset[Guessable]:
    return frozenset(compress(GUESSABLE, flags))


Analysis: TypeAlias = tuple[Morpheme, ...]


class Unaligned(NamedTuple):
    """A person's lines that have more or fewer parts than their word has morphemes."""

    gloss: str = BLANK
    tag: str = BLANK


class Alternative(NamedTuple):
    """One way to analyse a word where it stands."""

    morphemes: Analysis
    gloss: str
    """Of the word as a whole."""
    probability: float


SURE_OF = ("morphemes", "morpheme_glosses", "morpheme_tags", "gloss", "lemma")
"""What a guessed analysis has a confidence for: each whole line of the word, the breaks first."""
LINES: dict[str, Cell] = dict(zip(SURE_OF, CELLS, strict=False))
"""Those of them that are made of the morphemes' cells."""


def given_part(analysis: Analysis) -> Analysis:
    """Without its guesses. Empty if a person gave it nothing."""
    if not any(m.filled - m.guessed for m in analysis):
        return ()
    return tuple(m.only({*GUESSABLE} - m.guessed) if m.guessed else m for m in analysis)


def is_glossed(analysis: Analysis) -> bool:
    """Whether it has morphemes, each with its form and its gloss."""
    return bool(analysis) and all({"form", "gloss"} <= m.filled for m in analysis)


def with_guess(analysis: Analysis, guess: Analysis) -> Analysis:
    """A person's cells, and in the others a guess, unless that has more or fewer morphemes."""
    if not (given := given_part(analysis)):
        return tuple(m._replace(guessed=m.filled) for m in guess)
    if len(given) != len(guess):
        return given
    return tuple(
        own.only(own.filled, new)._replace(kind=new.kind, guessed=new.filled - own.filled)
        for own, new in zip(given, guess, strict=True)
    )


def accepted(analysis: Analysis, cells: Set[Guessable] = frozenset(GUESSABLE)) -> Analysis:
    return tuple(m._replace(guessed=m.guessed - cells) for m in analysis)


@lru_cache(maxsize=1 << 16)
def line(analysis: Analysis, cell: Field) -> str:
    """One line of interlinear text, such as `ka-lota` or `PST-?`. Blank if all its cells are."""
    texts = [(text := getattr(morpheme, cell)).strip() or text for morpheme in analysis]
    if texts.count(BLANK) == len(texts):
        return BLANK
    cells = [(m.boundary, GAP if t == BLANK else t) for m, t in zip(analysis, texts, strict=True)]
    opening, closing = (cells[0][0], analysis[-1].closing) if cell == "form" else ("", "")
    cells[0] = "", cells[0][1]
    found = "".join(map("".join, cells))
    # Marks are escaped only where they would be misread, so `-` and `go-` stay as they were typed.
    edged = cell == "form" and leipzig.edges(opening + found + closing)[1] != found
    return (
        opening
        + (leipzig.joined(cells) if edged or leipzig.cut(found) != cells else found)
        + closing
    )


def bound_kind(before: str, after: str) -> Kind | None:
    """What the marks beside a morpheme say, as in `na-`, `-ni` and `=ko`."""
    if "=" in (before, after):
        return "clitic"
    return "infix" if before and after else "suffix" if before else "prefix" if after else None


def plain_line(analysis: Analysis, cell: Field = "gloss") -> str:
    """The line as people read it. That of the glosses stands in for the gloss of the word."""
    return _unescaped(line(analysis, cell))


@lru_cache(maxsize=1 << 16)
def _unescaped(line: str) -> str:
    return "".join(map("".join, leipzig.cut(line)))


def stem_of(analysis: Analysis) -> Morpheme | None:
    """Of a compound's stems, the longest with a lexical gloss. A lone morpheme is its word's."""
    stems = (m for m in analysis if m.kind == "stem" or len(analysis) == 1)
    return max(stems, key=_stem_likeness, default=None)


def lemma_of(analysis: Analysis) -> str:
    """The headword of its stem, or those of a compound's stems in a row."""
    stems = [m.headword for m in analysis if m.kind == "stem" or len(analysis) == 1]
    return BLANK if not stems or BLANK in stems else "".join(stems)


def stem_tag(analysis: Analysis) -> str:
    """The tag that a person gave the stem."""
    stem = stem_of(analysis)
    return BLANK if stem is None or "tag" in stem.guessed else stem.tag


def with_kinds(analysis: Analysis) -> Analysis:
    """Tell the unknown kinds from the glosses and the order. Labels alone show no stem."""
    kinds = [morpheme.kind for morpheme in analysis]
    if "stem" not in kinds:
        lexical = [
            at
            for at, morpheme in enumerate(analysis)
            if not morpheme.kind and not (analysis[1:] and leipzig.is_grammatical(morpheme.gloss))
        ]
        if not lexical:
            return analysis
        kinds[max(lexical, key=lambda at: _stem_likeness(analysis[at]))] = "stem"
    stem = kinds.index("stem")

    def usual(at: int) -> Kind:
        if analysis[at].form in leipzig.ZEROS:
            return "zero"
        if analysis[at + (at < stem)].boundary == "=":
            return "clitic"
        return "prefix" if at < stem else "suffix"

    return tuple(m._replace(kind=kinds[at] or usual(at)) for at, m in enumerate(analysis))


def with_stem_tag(analysis: Analysis, tag: str) -> Analysis:
    """For a file that has one tag under all of a word's morphemes."""
    stem = stem_of(analysis)
    return tuple(m._replace(tag=tag) if m is stem and m.tag == BLANK else m for m in analysis)


def _stem_likeness(morpheme: Morpheme) -> tuple[bool, int]:
    return not leipzig.is_grammatical(morpheme.gloss), len(morpheme.form)
