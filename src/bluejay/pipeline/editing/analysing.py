"""A person's correction of a word's morphemes, their glosses and their tags."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from typing import NamedTuple

from bluejay.data import leipzig, morphemes
from bluejay.data.column import BLANK
from bluejay.data.morphemes import GAP, GUESSABLE, Analysis, Cell, Guessable, Morpheme
from bluejay.data.universal_tags import as_xpos
from bluejay.errors import InputError
from bluejay.io.interlinear.claims import notes_after_edit
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord, packed

WORD_GLOSS = "word"
"""The name of the line that glosses whole words, beside the morphemes' `GUESSABLE` lines."""


class WordAnalysis(NamedTuple):
    """All that glossing gives a word. Its morphemes name their own guessed cells."""

    morphemes: Analysis = ()
    gloss: str = BLANK
    gloss_is_guess: bool = False

    @classmethod
    def of(cls, word: EditedWord) -> "WordAnalysis":
        return cls(word.morphemes, word.gloss, "gloss" in word.guessed)

    @property
    def given(self) -> "WordAnalysis":
        gloss = BLANK if self.gloss_is_guess else self.gloss
        return WordAnalysis(morphemes.given_part(self.morphemes), gloss)

    @property
    def own_gloss(self) -> str:
        """The word's gloss, unless that only repeats its morphemes', as some readers make it."""
        return BLANK if self.gloss == morphemes.plain_line(self.morphemes) else self.gloss

    def accepted(self, lines: Set[str]) -> "WordAnalysis":
        """With the guesses on these lines as a person's."""
        cells = {cell for cell in GUESSABLE if cell in lines}
        is_guess = self.gloss_is_guess and WORD_GLOSS not in lines
        return WordAnalysis(morphemes.accepted(self.morphemes, cells), self.gloss, is_guess)


def set_analysis(word: EditedWord, analysis: WordAnalysis) -> None:
    """In the place of the word's own, whoever gave that. Its guessed cells stay guesses.

    A tag, a lemma or a gloss of the word that only repeated its morphemes follows them.
    """
    before, after = WordAnalysis.of(word).given, analysis.given.morphemes
    if not word.is_open("lemma") and word.lemma == morphemes.lemma_of(before.morphemes) != BLANK:
        word.give("lemma", morphemes.lemma_of(morphemes.with_kinds(after)))
    is_repeat = before.own_gloss != before.gloss != morphemes.plain_line(after)
    if is_repeat and analysis.gloss == BLANK and all(m.gloss != BLANK for m in after):
        analysis = WordAnalysis(analysis.morphemes, morphemes.plain_line(after))
    old, new = (
        as_xpos(morphemes.stem_tag(own)) if len(own) == 1 else BLANK
        for own in (word.morphemes, analysis.morphemes)
    )
    if word.xpos == old and BLANK not in (old, new) and word.is_open("upos"):
        word.give("xpos", new)  # the word had its one morpheme's tag
    word.morphemes = morphemes.with_kinds(analysis.morphemes)
    (word.guess if analysis.gloss_is_guess else word.give)("gloss", analysis.gloss)


@contextmanager
def noting_taken_back(sentence: EditedSentence) -> Iterator[None]:
    """Around a person's edit of its labels. What they empty is then removed from a copy."""
    before = packed([sentence])
    yield
    for word, notes in zip(
        sentence.words, notes_after_edit(before, packed([sentence])), strict=True
    ):
        word.notes = notes


def apply_analysis(
    words: Iterable[EditedWord], analysis: WordAnalysis, *, overwrite: bool = False
) -> None:
    """Give the analysis, without its guesses, to uses of one word.

    A use that a person analysed otherwise is passed over, unless `overwrite`. Even then it keeps
    the cells for which the analysis has nothing, on the morphemes that stay.
    """
    for word in words:
        own = WordAnalysis.of(word).given
        if (new := applied(own, analysis.given, overwrite=overwrite)) != own:
            set_analysis(word, new)


def applied(own: WordAnalysis, new: WordAnalysis, *, overwrite: bool = False) -> WordAnalysis:
    """What `apply_analysis` makes of one use. Neither has guesses."""
    if agree(own, new):
        first, second = own, new
    elif overwrite:
        first, second = new, own
    else:
        return own
    cells = first.morphemes or second.morphemes
    if _cells_agree(cells, second.morphemes, {"form"}):
        pairs = zip(cells, second.morphemes or cells, strict=True)
        cells = tuple(m.only(m.filled, other) if _same_gloss(m, other) else m for m, other in pairs)
    gloss = second.own_gloss if first.own_gloss == BLANK else first.own_gloss
    if gloss == BLANK and (own if own.morphemes else new).gloss != BLANK:
        gloss = morphemes.plain_line(cells)
    return WordAnalysis(cells, gloss)


def agree(one: WordAnalysis, other: WordAnalysis) -> bool:
    """Whether no cell that both fill differs."""
    glosses = {one.own_gloss, other.own_gloss} - {BLANK}
    return len(glosses) < 2 and _cells_agree(one.morphemes, other.morphemes, {*GUESSABLE})


def _cells_agree(one: Analysis, other: Analysis, cells: Set[Guessable]) -> bool:
    if not one or not other or len(one) != len(other):
        return not one or not other

    def value(m: Morpheme, cell: Guessable) -> object:
        special = {"form": m.form.casefold(), "headword": (m.headword, m.homograph)}
        return special.get(cell, getattr(m, cell))

    return all(
        value(a, cell) == value(b, cell)
        for a, b in zip(one, other, strict=True)
        for cell in a.filled & b.filled & cells
    )


def _same_gloss(one: Morpheme, other: Morpheme) -> bool:
    return len({one.gloss, other.gloss} - {BLANK}) < 2


def with_lines(analysis: Analysis, lines: Mapping[Cell, str]) -> Analysis:
    """With these typed lines as a person's, and so the breaks too. `?` hands a cell back.

    Other breaks than the word had leave nothing of its analysis, and `_` leaves no analysis.
    """
    for line in lines.values():
        check_cell(line)
    if lines.get("form") == BLANK:
        return ()
    if "form" in lines and lines["form"] != morphemes.line(analysis, "form"):
        analysis = cut_line(lines["form"])
    if not analysis:
        raise InputError("the word has no morphemes yet, so give those too")
    for cell in lines.keys() - {"form"}:
        line = lines[cell]
        cells = [BLANK] * len(analysis) if line == BLANK else [c for _, c in leipzig.cut(line)]
        if len(cells) != len(analysis):
            forms = morphemes.line(analysis, "form")
            raise InputError(f"{line!r} needs one part for each morpheme of {forms!r}")
        analysis = tuple(
            m._replace(**{cell: BLANK if text == GAP else text})  # type: ignore[arg-type]
            for m, text in zip(analysis, cells, strict=True)
        )
    return morphemes.with_kinds(morphemes.accepted(analysis, {"form", *lines}))


def check_cell(text: str) -> None:
    if not re.fullmatch(r"[^\t\n\r]+", text):
        raise InputError(f"{text!r} cannot be part of an analysis: it is empty or has a tab")


def cut_line(line: str) -> Analysis:
    """The morphemes of a line such as `ka-lota`, with nothing but their forms."""
    opening, forms, closing = leipzig.edges(line)
    *found, last = (Morpheme(form, boundary=mark or opening) for mark, form in leipzig.cut(forms))
    return *found, last._replace(closing=closing)
