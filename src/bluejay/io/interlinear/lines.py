"""Giving words their analysis from lines of cells, where nothing in the file ties the two."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from bluejay.data import leipzig
from bluejay.data.matching import Match, letters, pieces_spelled_like, share_a_script
from bluejay.io.interlinear.alignment import Usage, morpheme_matches, one_cell
from bluejay.io.interlinear.columns import Line, by_hyphens, hyphenated, shared_columns
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Role, is_filled
from bluejay.io.interlinear.roles import Level


@dataclass(eq=False)
class Lines:
    """The words of a sentence, or of as much of it as fits a line, and the lines under them."""

    text: Line
    """Without cells if the words are known only by their morphemes."""
    cut: Line | None = None
    below: Sequence[tuple[Role, Level, Line]] = ()
    words: list[AnalysedWord] = field(default_factory=list)
    morphemes: list[Morph] = field(default_factory=list)
    """One for each cell of the text and of the cut, unless the reader has made them."""
    cells_are_words: bool = False
    """Whether the analysis says where words end, and not the spaces of the text."""
    unplaced: list[tuple[str, str]] = field(default_factory=list)
    own: Mapping[str, Line] = field(default_factory=dict)
    record: str = ""
    """The lines that we added, by key, and our record of the guesses."""

    def above(self, level: Level) -> tuple[Line, Sequence[Morph | AnalysedWord]]:
        """What a line of this level annotates."""
        if level == "morpheme" and self.cut:
            return self.cut, self.morphemes
        forms = Line("", "", [word.form for word in self.words])
        return self.text if self.text.tokens else forms, self.words

    def set_aside(self, cells: Sequence[tuple[str, str]]) -> None:
        """For a person's cells on our lines that have lost their word. Nothing goes over those."""
        self.unplaced += cells
        for word in self.words if cells else ():
            word.is_closed = True


def line_up(sentences: Sequence[Lines]) -> None:
    """Those of a whole file, since its clear lines help with the others."""
    for lines in sentences:
        _make_words(lines)
    cut = [(lines, lines.cut) for lines in sentences if lines.cut and lines.text.tokens]
    transliterated = {lines: (lines.text, own) for lines, own in cut if not _is_comparable(lines)}
    usage = Usage(transliterated.values())
    matches = {
        lines: (usage.matches if lines in transliterated else morpheme_matches)(lines.text, own)
        for lines, own in cut
    }
    for lines, found in matches.items():
        lines.below = [
            (role, level, line)
            for role, level, line in lines.below
            if level != "word" or not _follow_morphemes(lines, role, line, found)
        ]
    pairs: dict[tuple[Role, Level], list[tuple[Line, Line]]] = defaultdict(list)
    for lines in sentences:
        for role, level, line in lines.below:
            pairs[role, level].append((lines.above(level)[0], line))
    usages = {tier: Usage(own) for tier, own in pairs.items()}
    for lines in sentences:
        for role, level, line in lines.below:
            _annotate(lines, role, level, line, usages[role, level])
    for lines, found in matches.items():
        _give_morphemes(lines, found)


def _make_words(lines: Lines) -> None:
    """Where the text does not show the words, the morphemes spell them."""
    cells = lines.cut.tokens if lines.cut else ()
    lines.morphemes = lines.morphemes or list(map(Morph, cells))
    lines.words = lines.words or list(map(AnalysedWord, lines.text.tokens))
    if not cells:
        lines.cut = None
        return
    groups = by_hyphens(cells)
    if not lines.words or (
        lines.cells_are_words and len(groups) != len(lines.words) and not _is_comparable(lines)
    ):
        parts = [lines.morphemes[group.start : group.stop] for group in groups]
        lines.words = [AnalysedWord(_spelling(own), morphemes=own) for own in parts]
        lines.text = lines.text._replace(text="", tokens=())


def _spelling(morphemes: Sequence[Morph]) -> str:
    return leipzig.unsegmented("".join(morpheme.form for morpheme in morphemes))


def _is_comparable(lines: Lines) -> bool:
    cells = lines.cut.tokens if lines.cut else ()
    return share_a_script("".join(lines.text.tokens), "".join(cells))


def _annotate(lines: Lines, role: Role, level: Level, line: Line, usage: Usage) -> None:
    upper, items = lines.above(level)
    matches = usage.matches(upper, line) if items else []
    cells = [""] * len(items)
    for above, below in matches:
        cell = one_cell(line.tokens[below.start : below.stop])
        forms = upper.tokens[above.start : above.stop]
        cells[above.start : above.stop] = (
            usage.apart(forms[0], forms[1], cell) if forms[1:] else [cell]
        )
    for item, cell in zip(items, cells, strict=True):
        if cell and hasattr(item, role):
            setattr(item, role, cell)
    for run in _left_over(len(line.tokens), matches):
        own = [line.tokens[at] for at in run]
        if any(letters(c) and is_filled(c) for c in own):
            lines.unplaced.append((role, " ".join(own)))


def _follow_morphemes(lines: Lines, role: Role, line: Line, matches: Sequence[Match]) -> bool:
    """Where a text and its morphemes disagree, a line that fits the morphemes goes with them."""
    groups = by_hyphens([morpheme.form for morpheme in lines.morphemes])
    starts = (
        [g.start for g in groups]
        if len(groups) == len(line.tokens)
        else range(len(lines.morphemes))
    )
    if len(line.tokens) != len(starts) or len(matches) == len(lines.words) == len(starts):
        return False
    if lines.cut and len(shared_columns(lines.text, line)) > len(shared_columns(lines.cut, line)):
        return False
    cells = dict(zip(starts, line.tokens, strict=True))
    for above, below in matches:
        if hasattr(word := lines.words[above.start], role):
            setattr(word, role, hyphenated([cells.pop(at) for at in below if at in cells]))
    if left := [cell for cell in cells.values() if letters(cell) and is_filled(cell)]:
        lines.unplaced.append((role, " ".join(left)))
    return True


def _give_morphemes(lines: Lines, matches: Sequence[Match]) -> None:
    for run in _left_over(len(lines.morphemes), matches):
        lines.unplaced += _cells_of([lines.morphemes[at] for at in run])
    for above, below in reversed(matches):
        words, morphemes = (
            lines.words[above.start : above.stop],
            lines.morphemes[below.start : below.stop],
        )
        words[0].morphemes = morphemes
        if lines.cells_are_words and (words[1:] or morphemes[1:]):
            lines.words[above.start : above.stop] = _as_analysed(words, morphemes)


def _as_analysed(words: Sequence[AnalysedWord], morphemes: Sequence[Morph]) -> list[AnalysedWord]:
    """Join the words that share a cell, and cut a word that has the cells of several."""
    text = " ".join(word.form for word in words)
    parts = [morphemes[g.start : g.stop] for g in by_hyphens([m.form for m in morphemes])]
    forms = pieces_spelled_like(text, list(map(_spelling, parts)))
    if not all(map(letters, forms)) or words[0].gloss or words[0].tag:
        words[0].form = text
        return [words[0]]
    found = [
        AnalysedWord(form, morphemes=own, space_after=False)
        for form, own in zip(forms, parts, strict=True)
    ]
    found[-1].space_after = True
    return found


def cells_under(word: AnalysedWord) -> list[tuple[Role, str]]:
    return _cells_of(word.morphemes) + _cells_of(
        [Morph("", word.gloss, word.tag, lemma=word.lemma)]
    )


def _cells_of(morphemes: Sequence[Morph]) -> list[tuple[Role, str]]:
    """The lines of some morphemes that have no word. Punctuation needs none."""
    fields: dict[Role, str] = {
        "morphemes": "form",
        "gloss": "gloss",
        "tag": "tag",
        "lemma": "lemma",
    }
    cells = {role: [getattr(m, name) for m in morphemes] for role, name in fields.items()}
    return [
        (role, " ".join(cell or "_" for cell in own))
        for role, own in cells.items()
        if any(letters(cell) and is_filled(cell) for cell in own)
    ]


def _left_over(size: int, matches: Sequence[Match]) -> Iterator[list[int]]:
    """The runs of a lower line's cells that are in no match."""
    placed = {at for match in matches for at in match.lower}
    if len(placed) < size:
        runs = groupby(range(size), placed.__contains__)
        yield from (list(run) for is_placed, run in runs if not is_placed)
